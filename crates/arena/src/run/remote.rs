//! Playing a tournament's games on a cluster. They come back to the same collector as a thread's do.

use std::time::Duration;

use plyforge_core::{InputError, MAX_SEATS, Payoffs, Seat};
use plyforge_engine::cluster::{Job, PackedPlayer, TaskScheduler, WorkerContext};
use plyforge_engine::{AnyGame, PackedPosition, catalogue};
use plyforge_protocols::{Cause, Fault};
use plyforge_search::{AnyPosition, GameClock, GameVisitor, Playable, Watch};
use serde::{Deserialize, Serialize};

use super::collector::Collector;
use super::plan::Queue;
use super::referee::Referee;
use super::workers::Batch;
use super::{Entrant, Tournament};
use crate::openings::Openings;
use crate::played::{Line, Played};
use crate::schedule::Fixture;
use crate::{Error, Settings};

/// The job of playing a tournament's games: all that a referee knows.
#[derive(Serialize, Deserialize)]
pub struct TournamentJob {
    game: String,
    /// With their names, by their numbers in the roster.
    entrants: Vec<(PackedPlayer, String)>,
    openings: Option<Vec<PackedPosition>>,
    plies: u32,
    seed: u64,
    time: Option<Duration>,
    clock: Option<(Duration, Duration)>,
}

/// A game, with its place in the order of play.
#[derive(Serialize, Deserialize)]
pub struct QueuedGame(u64, Fixture);

/// How a game went.
#[derive(Serialize, Deserialize)]
pub struct RemoteResult {
    queued: QueuedGame,
    payoffs: Vec<f64>,
    thinking: [u64; MAX_SEATS],
    start: u32,
    line: Line,
    /// The seat, the cause, the detail and the error output.
    forfeit: Option<(usize, [String; 3])>,
}

impl RemoteResult {
    fn of(
        queued: QueuedGame,
        Played { payoffs, thinking, start, line, forfeit, .. }: Played,
    ) -> RemoteResult {
        let forfeit = forfeit.map(|forfeit| {
            let (seat, Fault { cause, detail, errors }) = *forfeit;
            (seat.index(), [cause.name().to_owned(), detail, errors])
        });
        RemoteResult { queued, payoffs: payoffs.as_slice().to_vec(), thinking, start, line, forfeit }
    }

    fn read(self) -> (u64, Played) {
        let RemoteResult {
            queued: QueuedGame(place, Fixture { id, players, .. }),
            thinking,
            start,
            line,
            ..
        } = self;
        let forfeit = self.forfeit.map(|(seat, [cause, detail, errors])| {
            Box::new((
                Seat::new(seat),
                Fault { cause: Cause::named(&cause).unwrap_or(Cause::Crash), detail, errors },
            ))
        });
        let payoffs = Payoffs::new(&self.payoffs);
        (place, Played { id, number: None, players, payoffs, thinking, start, line, forfeit })
    }
}

impl TournamentJob {
    pub(super) fn of<G: Playable>(
        tournament: &Tournament<G>,
        referee: &Referee<G>,
    ) -> Result<TournamentJob, InputError> {
        let pack = |&(entrant, name): &(&Entrant<G>, &str)| {
            let spec =
                entrant.spec().ok_or_else(|| InputError::new("a cluster needs players that have specs"))?;
            Ok((PackedPlayer::of(spec)?, name.to_owned()))
        };
        let openings = tournament.openings.as_ref().map(|positions| {
            positions
                .iter()
                .map(|position| PackedPosition::of(&AnyPosition::erase(position.clone())))
                .collect()
        });
        Ok(TournamentJob {
            game: tournament.game.spec(),
            entrants: referee.entrants.iter().map(pack).collect::<Result<_, InputError>>()?,
            openings,
            plies: referee.openings.plies,
            seed: referee.seed,
            time: referee.settings.time,
            clock: referee.settings.clock.map(|clock| (clock.left, clock.increment)),
        })
    }
}

impl Job for TournamentJob {
    const KIND: &str = "fixtures";
    type Part = Vec<QueuedGame>;
    type Answer = Vec<RemoteResult>;

    fn run(self, games: Vec<QueuedGame>, worker: &WorkerContext) -> Result<Vec<RemoteResult>, InputError> {
        catalogue::visit(&self.game, Task(&self, games, worker))?
    }
}

struct Task<'a>(&'a TournamentJob, Vec<QueuedGame>, &'a WorkerContext<'a>);

impl GameVisitor for Task<'_> {
    type Output = Result<Vec<RemoteResult>, InputError>;

    fn visit<G: Playable>(self, game: G) -> Self::Output {
        let (Task(job, games, worker), any) = (self, AnyGame::new(&game.spec())?);
        let unpack = |packed: &PackedPosition| {
            packed
                .unpack(&any)?
                .typed()
                .cloned()
                .ok_or_else(|| InputError::new("an opening is of another game"))
        };
        let given = job.openings.as_ref().map(|all| all.iter().map(unpack).collect::<Result<Vec<_>, _>>());
        let mut openings = Openings::new(&game, given.transpose()?.as_deref(), Some(job.plies))?;
        openings.seed(job.seed);
        let entrants = job.entrants.iter().map(|(player, _)| player.unpack(worker).map(Entrant::listed));
        let entrants = entrants.collect::<Result<Vec<_>, _>>()?;
        let settings = Settings {
            time: job.time,
            clock: job.clock.map(|(left, increment)| GameClock::new(left, increment)),
            watch: worker.watch.clone(),
            ..Settings::default()
        };
        let referee = Referee {
            entrants: entrants.iter().zip(job.entrants.iter().map(|entrant| entrant.1.as_str())).collect(),
            openings: &openings,
            seed: job.seed,
            settings: &settings,
        };
        let mut table = referee.game_player(&[]);
        let play = |queued: QueuedGame| {
            let game = table(&queued.1)?.ok_or_else(|| InputError::new("a task was stopped"))?;
            Ok(RemoteResult::of(queued, game))
        };
        games.into_iter().map(play).collect()
    }
}

/// Plays the queue, until it ends, the collector has had enough, or something fails.
pub(super) fn work(
    mut scheduler: TaskScheduler<TournamentJob>,
    queue: &Queue,
    collector: &mut Collector,
    watch: &Watch,
) -> Result<(), Error> {
    let mut places = 0..queue.games;
    while !collector.is_decided() && !watch.is_stopped() {
        while let Some(batch) = scheduler.next_batch(places.end - places.start) {
            let open = places.by_ref().filter_map(|place| Some(QueuedGame(place, queue.get(place)?)));
            let games = Vec::from_iter(open.take(batch as usize));
            if !games.is_empty() {
                scheduler.submit(games.len() as u64, &games)?;
            }
        }
        if scheduler.is_idle() {
            break;
        }
        let (places, games) = scheduler.wait()?.into_iter().flatten().map(RemoteResult::read).unzip();
        collector.take(Batch { places, games }, queue)?;
    }
    Ok(())
}
