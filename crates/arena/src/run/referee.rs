//! One game: the turns, the clocks, the forfeits and the adjudication.

use std::time::Duration;

use itertools::Itertools;
use plyforge_core::{InputError, MAX_SEATS, Payoffs, Result, Rng, Seat};
use plyforge_plugin::catch_rules_failure;
use plyforge_protocols::{Cause, Fault};
use plyforge_registry::AnyGame;
use plyforge_search::running_time::Stopwatch;
use plyforge_search::{AnyPlayer, AnyPosition, PlayError, Request};

use super::entrant::{Entrant, Seated};
use super::workers::GamePlayer;
use crate::Settings;
use crate::adjudication::{Adjudicator, score_of};
use crate::openings::Openings;
use crate::played::{Line, Played, SlowestMove};
use crate::schedule::ScheduledGame;

/// How far one of our own players may overstep its clock. A bot has its `margin`.
const MARGIN: Duration = Duration::from_millis(250);

/// The slowest move of one of our own players is not kept if it is quicker, so that fast games stay cheap to store.
const QUICK: Duration = Duration::from_millis(1);

/// What all games of a run have in common.
pub(crate) struct Referee<'a> {
    pub game: &'a AnyGame,
    /// With their names, by their numbers in the roster.
    pub entrants: Vec<(&'a Entrant, &'a str)>,
    pub openings: &'a Openings,
    pub seed: u64,
    pub settings: &'a Settings,
}

/// A game in progress.
struct Game {
    scheduled: ScheduledGame,
    position: AnyPosition,
    thinking: [Thinking; MAX_SEATS],
    rng: Rng,
}

/// The time that a seat has thought in a game.
#[derive(Default)]
struct Thinking {
    total: Duration,
    /// The longest for one move, and the moves before that one.
    longest: Duration,
    ply: usize,
}

impl Thinking {
    fn add(&mut self, spent: Duration, ply: usize) {
        self.total += spent;
        if spent > self.longest {
            (self.longest, self.ply) = (spent, ply);
        }
    }
}

fn microseconds(time: Duration) -> u64 {
    (time.as_nanos() as u64 + 500) / 1000
}

/// How a game ends.
enum Ending {
    Over(Payoffs),
    Adjudicated(Payoffs),
    Forfeit(Seat, Fault),
    Stopped,
    /// One of our own players has refused the position, which ends the run.
    Failed(InputError),
}

/// One worker's players, by number. Each is made when it is first needed.
type Players = [Option<Seated>];

impl Referee<'_> {
    /// Plays games on one thread. Its bots have these cores.
    pub(crate) fn game_player<'a>(&'a self, cores: &'a [usize]) -> GamePlayer<'a> {
        let mut players: Vec<_> = self.entrants.iter().map(|_| None).collect();
        let mut request = Request::watched(&self.settings.watch);
        request.time = self.settings.time;
        Box::new(move |scheduled| {
            catch_rules_failure(|| self.play(scheduled, &mut players, &mut request, cores))?
        })
    }

    fn play(
        &self,
        scheduled: &ScheduledGame,
        players: &mut Players,
        request: &mut Request,
        cores: &[usize],
    ) -> Result<Option<Played>> {
        let (start, position) = self.openings.of(scheduled.id);
        let (seats, rng) = (position.seats(), Rng::stream(self.seed, scheduled.id.0));
        let mut game = Game { scheduled: *scheduled, position, thinking: Default::default(), rng };
        let ending = match self.seat(players, &mut game, cores)? {
            Some(ending) => ending,
            None => self.take_turns(players, &mut game, request),
        };
        for &player in &scheduled.players[..seats] {
            if let Some(Seated::Bot(bot, _)) = &mut players[usize::from(player)] {
                bot.end(&game.position);
            }
        }
        let is_adjudicated = matches!(ending, Ending::Adjudicated(_));
        let (payoffs, forfeit) = match ending {
            Ending::Failed(error) => return Err(error),
            // A search that is stopped plays a move that it would not have, and a bot seems late.
            _ if request.watch.is_stopped() => return Ok(None),
            Ending::Stopped => return Ok(None),
            Ending::Over(payoffs) | Ending::Adjudicated(payoffs) => (payoffs, None),
            Ending::Forfeit(seat, fault) => {
                let payoffs: [f64; MAX_SEATS] =
                    std::array::from_fn(|other| if other == seat.index() { -1.0 } else { 1.0 });
                (Payoffs::new(&payoffs[..seats]), Some(Box::new((seat, fault))))
            }
        };
        let slowest = |(seat, it): (usize, &Thinking)| {
            let is_bot = matches!(players[usize::from(scheduled.players[seat])], Some(Seated::Bot(..)));
            let is_kept = it.longest >= QUICK || is_bot && !it.longest.is_zero();
            is_kept.then(|| SlowestMove {
                seat: Seat::new(seat),
                ply: it.ply as u32,
                microseconds: microseconds(it.longest),
            })
        };
        let slowest = game.thinking[..seats].iter().enumerate().filter_map(slowest).collect();
        let thinking = game.thinking.map(|it| microseconds(it.total));
        let (&ScheduledGame { id, players, .. }, line) = (scheduled, Line::of(&game.position));
        Ok(Some(Played {
            id,
            number: None,
            players,
            payoffs,
            thinking,
            slowest,
            start,
            line,
            forfeit,
            is_adjudicated,
        }))
    }

    /// Gets the players ready. A bot that fails its handshake ends the game there.
    fn seat(&self, players: &mut Players, game: &mut Game, mut cores: &[usize]) -> Result<Option<Ending>> {
        let table = &game.scheduled.players[..game.position.seats()];
        for (seat, &number) in table.iter().enumerate() {
            let ((entrant, name), player) =
                (self.entrants[usize::from(number)], &mut players[usize::from(number)]);
            let player = match player {
                Some(player) => player,
                None => player.insert(entrant.seat(self.game)?),
            };
            match player {
                Seated::InProcess(player) => player.new_game(game.rng.bits()),
                Seated::Bot(bot, _) => {
                    let log = self.settings.log.as_ref().map(|log| {
                        let names =
                            table.iter().map(|&player| self.entrants[usize::from(player)].1).join(" v ");
                        log.labelled(&format!("[round {}: {names}] {name}", game.scheduled.id.round() + 1))
                    });
                    let own = cores.split_off(..entrant.needs().threads).unwrap_or_default();
                    bot.prepare(game.rng.bits(), own.to_vec(), log);
                    let seat = Seat::new(seat);
                    if let Err(fault) = bot.begin(&game.position, seat, &self.settings.watch)? {
                        return Ok(Some(Ending::Forfeit(seat, fault)));
                    }
                }
            }
        }
        Ok(None)
    }

    fn take_turns(&self, players: &mut Players, game: &mut Game, request: &mut Request) -> Ending {
        let Game { scheduled, position, thinking, rng } = game;
        let mut clocks = [self.settings.clock; MAX_SEATS];
        let mut adjudicator = Adjudicator::new(self.settings.adjudication);
        let ending = position.play_to_end(rng, |position, seat, _| {
            if request.watch.is_stopped() {
                return Err(Ending::Stopped);
            }
            if let Some(payoffs) = adjudicator.result() {
                return Err(Ending::Adjudicated(payoffs));
            }
            // Few players search a forced move, so it neither adds to a streak of scores nor ends one.
            let is_scored = self.settings.adjudication.is_on() && position.count_moves() > 1;
            let player =
                players[usize::from(scheduled.players[seat.index()])].as_mut().ok_or(Ending::Stopped)?;
            let clock = &mut clocks[seat.index()];
            request.clock = *clock;
            let (spent, score) = match player {
                Seated::Bot(bot, _) => {
                    let name = bot.ask(position, request);
                    thinking[seat.index()].add(bot.spent(), position.plies());
                    let name = name.map_err(|fault| Ending::Forfeit(seat, fault))?;
                    position.play(&name).map_err(Ending::Failed)?;
                    (bot.spent(), bot.score())
                }
                Seated::InProcess(player) => {
                    let played = if is_scored {
                        play_with_score(player, position, request)
                    } else {
                        player.play(position, request).map(|spent| (spent, None))
                    };
                    let (spent, score) = played.map_err(|error| match error {
                        PlayError::Illegal(error) => {
                            Ending::Forfeit(seat, Fault::new(Cause::Illegal, error.to_string()))
                        }
                        PlayError::Failed(error) => Ending::Failed(error),
                    })?;
                    thinking[seat.index()].add(spent, position.plies() - 1);
                    if clock.is_some_and(|clock| spent > clock.left + MARGIN) {
                        position.undo();
                        return Err(Ending::Forfeit(seat, Fault::new(Cause::Time, "its clock ran out")));
                    }
                    (spent, score)
                }
            };
            if is_scored {
                adjudicator.note(seat, position.plies() - 1, score);
            }
            if let Some(clock) = clock {
                clock.left = clock.left.saturating_sub(spent) + clock.increment;
            }
            Ok(())
        });
        ending.map_or_else(|cut_short| cut_short, Ending::Over)
    }
}

/// Plays a player's move, and gives the time that it thought and its score. This is slower than
/// [`AnyPlayer::play`], which names no moves.
fn play_with_score(
    player: &mut AnyPlayer,
    position: &mut AnyPosition,
    request: &Request,
) -> Result<(Duration, Option<f64>), PlayError> {
    let stopwatch = Stopwatch::start();
    let analysis = player.choose(position, request).map_err(PlayError::Failed)?;
    let spent = stopwatch.elapsed();
    position.play(&analysis.best).map_err(PlayError::Illegal)?;
    Ok((spent, analysis.verdict.map(score_of)))
}
