//! Playing a tournament's games on a cluster. They come back to the same collector as a thread's do.

use std::time::Duration;

use plyforge_cluster::{PackedPlayer, PackedPosition, TaskScheduler, WorkerContext, Workload};
use plyforge_core::{InputError, Result};
use plyforge_registry::AnyGame;
use plyforge_search::{AnyPosition, GameClock, Watch};
use serde::{Deserialize, Serialize};

use super::Entrant;
use super::collector::{Batch, Collector};
use super::plan::Queue;
use super::referee::Referee;
use crate::openings::Openings;
use crate::played::Played;
use crate::schedule::ScheduledGame;
use crate::{Adjudication, Error, Settings};

/// The work of playing a tournament's games: all that a referee knows.
#[derive(Serialize, Deserialize)]
pub struct TournamentWorkload {
    game: String,
    /// With their names, by their numbers in the roster.
    entrants: Vec<(PackedPlayer, String)>,
    openings: Option<Vec<PackedPosition>>,
    plies: u32,
    seed: u64,
    time: Option<Duration>,
    clock: Option<(Duration, Duration)>,
    adjudication: Adjudication,
}

impl TournamentWorkload {
    pub(super) fn of(referee: &Referee, openings: Option<&[AnyPosition]>) -> Result<TournamentWorkload> {
        let pack = |&(entrant, name): &(&Entrant, &str)| {
            let spec =
                entrant.spec().ok_or_else(|| InputError::new("a cluster needs players that have specs"))?;
            Ok((PackedPlayer::of(spec)?, name.to_owned()))
        };
        Ok(TournamentWorkload {
            game: referee.game.spec().to_owned(),
            entrants: referee.entrants.iter().map(pack).collect::<Result<_>>()?,
            openings: openings.map(|positions| positions.iter().map(PackedPosition::of).collect()),
            plies: referee.openings.plies,
            seed: referee.seed,
            time: referee.settings.time,
            clock: referee.settings.clock.map(|clock| (clock.left, clock.increment)),
            adjudication: referee.settings.adjudication,
        })
    }
}

impl Workload for TournamentWorkload {
    const KIND: &str = "fixtures";
    /// Games, each with its place in the order of play.
    type Part = Vec<(u64, ScheduledGame)>;
    type Answer = Vec<(u64, Played)>;

    fn run(self, games: Self::Part, worker: &WorkerContext) -> Result<Self::Answer> {
        let game = AnyGame::new(&self.game)?;
        let given =
            self.openings.map(|all| all.iter().map(|it| it.unpack(&game)).collect::<Result<Vec<_>, _>>());
        let mut openings = Openings::new(&game, given.transpose()?.as_deref(), Some(self.plies))?;
        openings.seed(self.seed);
        let entrants =
            self.entrants.iter().map(|(player, _)| Ok(Entrant::Spec(player.unpack(worker)?.into(), true)));
        let entrants = entrants.collect::<Result<Vec<_>>>()?;
        let settings = Settings {
            time: self.time,
            clock: self.clock.map(|(left, increment)| GameClock::new(left, increment)),
            adjudication: self.adjudication,
            watch: worker.watch.clone(),
            ..Settings::default()
        };
        let referee = Referee {
            game: &game,
            entrants: entrants.iter().zip(self.entrants.iter().map(|entrant| entrant.1.as_str())).collect(),
            openings: &openings,
            seed: self.seed,
            settings: &settings,
        };
        let mut table = referee.game_player(&[]);
        let play = |(place, scheduled)| {
            Ok((place, table(&scheduled)?.ok_or_else(|| InputError::new("a task was stopped"))?))
        };
        games.into_iter().map(play).collect()
    }
}

/// Plays the queue, until it ends, the collector has had enough, or something fails.
pub(super) fn work(
    mut scheduler: TaskScheduler<TournamentWorkload>,
    queue: &Queue,
    collector: &mut Collector,
    watch: &Watch,
) -> Result<(), Error> {
    let mut places = 0..queue.games;
    while !collector.is_decided() && !watch.is_stopped() {
        while let Some(batch) = scheduler.next_batch(places.end - places.start) {
            let open = places.by_ref().filter_map(|place| Some((place, queue.get(place)?)));
            let games = Vec::from_iter(open.take(batch as usize));
            if !games.is_empty() {
                scheduler.submit(games.len() as u64, &games)?;
            }
        }
        if scheduler.is_idle() {
            break;
        }
        let (places, games) = scheduler.wait()?.into_iter().flatten().unzip();
        collector.take(Batch { places, games }, queue)?;
    }
    Ok(())
}
