//! Running a tournament. Worker threads or a cluster play the games; the caller's thread adds them up and stores them.

mod collector;
mod entrant;
mod named;
mod plan;
mod referee;
mod remote;
mod workers;

use std::sync::Arc;

use plyforge_core::{InputError, Position, Seat, quoted};
use plyforge_engine::cluster::{Cluster, TaskScheduler};
use plyforge_search::running_time::PauseDetector;
use plyforge_search::{AnyPosition, GameVisitor, Playable};

use self::collector::Collector;
pub use self::entrant::Entrant;
use self::entrant::Seated;
pub use self::named::AnyTournament;
use self::plan::{Plan, Terms};
use self::referee::Referee;
pub use self::remote::TournamentJob;
use self::workers::{Resources, WorkerPool};
use crate::openings::Openings;
use crate::played::Replaying;
use crate::standings::Heading;
use crate::{Error, Settings, Standings};

/// Is told of what the user should know, and that does not stop the run.
pub(crate) type Warn<'a> = &'a dyn Fn(&str);

/// Where the games are played.
enum Executor<'a> {
    Local(WorkerPool),
    Cluster(&'a Arc<dyn Cluster>),
}

/// A tournament to be played, or a match, which is one of a single table.
pub struct Tournament<G: Playable> {
    /// The game.
    pub game: G,
    /// The players.
    pub entrants: Vec<Entrant<G>>,
    /// The positions that games begin from, if not the start.
    pub openings: Option<Vec<Position<G>>>,
    /// Everything else.
    pub settings: Settings,
}

impl<G: Playable> Tournament<G> {
    /// Plays the games that the results file, if there is one, does not have yet.
    pub fn run(&self, warn: &dyn Fn(&str)) -> Result<Standings, Error> {
        let (game, settings) = (&self.game, &self.settings);
        let mut openings = Openings::new(game, self.openings.as_deref(), settings.random_plies)?;
        let members = entrant::members(&self.entrants, settings.file.is_some())?;
        let needs = Vec::from_iter(self.entrants.iter().map(Entrant::needs));
        let executor = match &settings.cluster {
            Some(cluster) => Executor::Cluster(cluster),
            None => Executor::Local(WorkerPool::new(&needs, game.seats(), settings.threads, warn)?),
        };
        let terms = Terms {
            game: game.spec(),
            seats: game.seats(),
            openings: openings.fingerprint(),
            plies: openings.plies,
            starts: &openings.starts,
            lengths: &|seed| openings.lengths(seed),
        };
        let mut plan = Plan::new(settings, &terms, &members, &|| self.check_entrants(warn), warn)?;
        let tally = plan.recall(|starts| Replaying(starts).visit(game.clone()), settings)?;
        openings.seed(plan.seed);

        let mut by_number = vec![0; plan.header.roster.len()];
        plan.order.iter().enumerate().for_each(|(index, &number)| by_number[usize::from(number)] = index);
        let entrants = by_number
            .into_iter()
            .map(|index| (&self.entrants[index], members[index].name.as_str()))
            .collect();
        let referee = Referee { entrants, openings: &openings, seed: plan.seed, settings };
        let mut collector = Collector::new(&plan, tally, settings);
        let queue = plan.queue(settings);
        let _pauses = PauseDetector::start();
        let played = match &executor {
            Executor::Local(pool) => {
                pool.work(&queue, &mut collector, &|slot| referee.game_player(pool.cores_of(slot)))
            }
            Executor::Cluster(cluster) => {
                let (job, cores) =
                    (TournamentJob::of(self, &referee)?, Resources::cores(&needs, game.seats()).1);
                remote::work(
                    TaskScheduler::open(cluster, &job, cores)?,
                    &queue,
                    &mut collector,
                    &settings.watch,
                )
            }
        };

        // The games that were finished are kept, whatever ended the run.
        let finished = collector.finish();
        let (tally, seconds) = played.and(finished)?;
        let players = plan.order.iter().copied().zip(members.into_iter().map(|member| member.name)).collect();
        let seats = (0..game.seats()).map(|seat| game.seat_name(Seat::new(seat))).collect();
        Ok(Standings::new(
            tally,
            Heading {
                players,
                seats,
                seed: plan.seed,
                seconds,
                sprt: settings.sprt,
                counts_points: game.counts_points(),
            },
        ))
    }

    /// Refuses a player that cannot play at all, and warns of a bot that fails its handshake.
    fn check_entrants(&self, warn: Warn) -> Result<(), InputError> {
        let start = [Position::new(self.game.clone())];
        let openings = self.openings.as_deref().unwrap_or(&start);
        for entrant in &self.entrants {
            let whose = |error: InputError| error.at(quoted(entrant.name()));
            if let Seated::Bot(mut bot, protocol) = entrant.seat(&self.game).map_err(whose)? {
                openings
                    .iter()
                    .try_for_each(|it| protocol.check_position(&AnyPosition::erase(it.clone())))
                    .map_err(whose)?;
                let log = self
                    .settings
                    .log
                    .as_ref()
                    .map(|log| log.labelled(&format!("[handshake] {}", entrant.name())));
                bot.prepare(0, Vec::new(), log);
                if !entrant.has_shaken_hands
                    && let Err(fault) = bot
                        .probe(&AnyPosition::erase(openings[0].clone()), &self.settings.watch)
                        .map_err(whose)?
                    && !self.settings.watch.is_stopped()
                {
                    warn(&format!(
                        "{} fails the handshake, and will forfeit its games: {fault}",
                        quoted(entrant.name())
                    ));
                }
            }
        }
        Ok(())
    }
}
