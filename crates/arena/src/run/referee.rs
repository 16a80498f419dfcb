//! One game: the turns, the clocks and the forfeits.

use std::time::Duration;

use plyforge_core::{InputError, MAX_SEATS, Payoffs, Position, Rng, Seat, quoted};
use plyforge_protocols::{Cause, Fault};
use plyforge_search::running_time::Stopwatch;
use plyforge_search::{AnyPosition, Playable, Request};

use super::entrant::{Entrant, Seated};
use super::workers::GamePlayer;
use crate::Settings;
use crate::openings::Openings;
use crate::played::{Line, Played};
use crate::schedule::Fixture;

/// How far one of our own players may overstep its clock. A bot has its `margin`.
const MARGIN: Duration = Duration::from_millis(250);

/// What all games of a run have in common.
pub(super) struct Referee<'a, G: Playable> {
    /// With their names, by their numbers in the roster.
    pub entrants: Vec<(&'a Entrant<G>, &'a str)>,
    pub openings: &'a Openings<G>,
    pub seed: u64,
    pub settings: &'a Settings,
}

/// A game in progress.
struct Game<G: Playable> {
    position: Position<G>,
    line: Line,
    thinking: [Duration; MAX_SEATS],
    rng: Rng,
}

/// How a game ends.
enum Ending {
    Over(Payoffs),
    Forfeit(Seat, Fault),
    Stopped,
    /// One of our own players has refused the position, which ends the run.
    Failed(InputError),
}

/// One worker's players, by number. Each is made when it is first needed.
type Players<G> = [Option<Seated<G>>];

impl<G: Playable> Referee<'_, G> {
    /// Plays games on one thread. Its bots have these cores.
    pub(super) fn game_player<'a>(&'a self, cores: &'a [usize]) -> GamePlayer<'a> {
        let mut players: Vec<_> = self.entrants.iter().map(|_| None).collect();
        let mut request = Request::default();
        (request.watch, request.time) = (self.settings.watch.clone(), self.settings.time);
        Box::new(move |fixture| self.play(fixture, &mut players, &mut request, cores))
    }

    fn play(
        &self,
        fixture: &Fixture,
        players: &mut Players<G>,
        request: &mut Request,
        cores: &[usize],
    ) -> Result<Option<Played>, InputError> {
        let (start, position) = self.openings.of(fixture.id);
        let (seats, rng) = (position.game().seats(), Rng::stream(self.seed, fixture.id.0));
        let mut game = Game { line: Line::of(&position), position, thinking: Default::default(), rng };
        let ending = match self.seat(fixture, players, &mut game, cores)? {
            Some(ending) => ending,
            None => self.take_turns(fixture, players, &mut game, request),
        };
        for &player in &fixture.players[..seats] {
            if let Some(Seated::Bot(bot, _)) = &mut players[usize::from(player)] {
                bot.end(&AnyPosition::erase(game.position.clone()));
            }
        }
        let (payoffs, forfeit) = match ending {
            Ending::Failed(error) => return Err(error),
            // A search that is stopped plays a move that it would not have, and a bot seems late.
            _ if request.watch.is_stopped() => return Ok(None),
            Ending::Stopped => return Ok(None),
            Ending::Over(payoffs) => (payoffs, None),
            Ending::Forfeit(seat, fault) => {
                let payoffs: [f64; MAX_SEATS] =
                    std::array::from_fn(|other| if other == seat.index() { -1.0 } else { 1.0 });
                (Payoffs::new(&payoffs[..seats]), Some(Box::new((seat, fault))))
            }
        };
        let thinking = game.thinking.map(|time| (time.as_nanos() as u64 + 500) / 1000);
        Ok(Some(Played {
            id: fixture.id,
            number: None,
            players: fixture.players,
            payoffs,
            thinking,
            start,
            line: game.line,
            forfeit,
        }))
    }

    /// Gets the players ready. A bot that fails its handshake ends the game there.
    fn seat(
        &self,
        fixture: &Fixture,
        players: &mut Players<G>,
        game: &mut Game<G>,
        mut cores: &[usize],
    ) -> Result<Option<Ending>, InputError> {
        let table = &fixture.players[..game.position.game().seats()];
        for (seat, &number) in table.iter().enumerate() {
            let ((entrant, name), player) =
                (self.entrants[usize::from(number)], &mut players[usize::from(number)]);
            let player = match player {
                Some(player) => player,
                None => player.insert(entrant.seat(game.position.game())?),
            };
            match player {
                Seated::Inside(player) => player.new_game(game.rng.bits()),
                Seated::Bot(bot, _) => {
                    let log = self.settings.log.as_ref().map(|log| {
                        let names: Vec<&str> =
                            table.iter().map(|&player| self.entrants[usize::from(player)].1).collect();
                        log.labelled(&format!(
                            "[round {}: {}] {name}",
                            fixture.id.round() + 1,
                            names.join(" v ")
                        ))
                    });
                    let own = cores.split_off(..entrant.needs().threads).unwrap_or_default();
                    bot.prepare(game.rng.bits(), own.to_vec(), log);
                    let (position, seat) = (AnyPosition::erase(game.position.clone()), Seat::new(seat));
                    if let Err(fault) = bot.begin(&position, seat, &self.settings.watch)? {
                        return Ok(Some(Ending::Forfeit(seat, fault)));
                    }
                }
            }
        }
        Ok(None)
    }

    fn take_turns(
        &self,
        fixture: &Fixture,
        players: &mut Players<G>,
        game: &mut Game<G>,
        request: &mut Request,
    ) -> Ending {
        let Game { position, line, thinking, rng } = game;
        let (mut clocks, mut recorded) = ([self.settings.clock; MAX_SEATS], position.moves().len());
        let ending = position.play_to_end(rng, |position, seat, _| {
            line.push_rolls(position, recorded);
            recorded = position.moves().len();
            let player = players[usize::from(fixture.players[seat.index()])].as_mut();
            let player = player.filter(|_| !request.watch.is_stopped()).ok_or(Ending::Stopped)?;
            let clock = &mut clocks[seat.index()];
            request.clock = *clock;
            let (chosen, spent, margin) = ask(player, position, request).map_err(Ending::Failed)?;
            thinking[seat.index()] += spent;
            let forfeit = |fault| Ending::Forfeit(seat, fault);
            if let Some(clock) = clock {
                if spent.saturating_sub(margin) > clock.left {
                    return Err(forfeit(Fault::new(Cause::Time, "its clock ran out")));
                }
                clock.left = clock.left.saturating_sub(spent) + clock.increment;
            }
            let mv = chosen.map_err(forfeit)?;
            if line.push(position.game(), position.state(), mv, true).is_none() {
                let detail = format!("{} is not a legal move", quoted(&format!("{mv:?}")));
                return Err(forfeit(Fault::new(Cause::Illegal, detail)));
            }
            recorded += 1;
            Ok(mv)
        });
        line.push_rolls(position, recorded);
        ending.map_or_else(|cut_short| cut_short, Ending::Over)
    }
}

/// A player's move or its fault, the time that it took, and how far it may overstep its clock.
type Reply<M> = (Result<M, Fault>, Duration, Duration);

#[inline]
fn ask<G: Playable>(
    player: &mut Seated<G>,
    position: &Position<G>,
    request: &Request,
) -> Result<Reply<G::Move>, InputError> {
    Ok(match player {
        Seated::Bot(bot, _) => (bot.ask(position, request), bot.spent(), Duration::MAX),
        // With dice most turns have no choice, and asking would take most of the time.
        Seated::Inside(_) if let Some(mv) = only_move(position) => (Ok(mv), Duration::ZERO, MARGIN),
        Seated::Inside(player) => {
            let stopwatch = Stopwatch::start();
            let best = player.choose(position, request)?.best;
            (Ok(best), stopwatch.elapsed(), MARGIN)
        }
    })
}

#[inline]
fn only_move<G: Playable>(position: &Position<G>) -> Option<G::Move> {
    let (mut count, mut last) = (0, None);
    position.game().moves(position.state(), |mv| (count, last) = (count + 1, Some(mv)));
    last.filter(|_| count == 1)
}
