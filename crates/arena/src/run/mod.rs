//! Running a tournament. Worker threads or a cluster play the games; the caller's thread adds them up and stores them.

mod collector;
mod entrant;
mod plan;
mod referee;
mod remote;
mod workers;

use std::sync::Arc;

use plyforge_cluster::{Cluster, TaskScheduler};
use plyforge_core::{InputError, Result, quoted};
use plyforge_protocols::Cause;
use plyforge_registry::AnyGame;
use plyforge_search::running_time::PauseDetector;
use plyforge_search::{AnyPosition, Request};

pub(crate) use self::collector::COMMIT_PERIOD;
use self::collector::Collector;
pub use self::entrant::{Entrant, numbered_names, roster_names};
use self::entrant::{Resources, Seated};

use self::plan::{Plan, Terms, Warn};
pub(crate) use self::referee::Referee;
pub use self::remote::TournamentWorkload;
pub(crate) use self::workers::WorkerPool;
use crate::openings::Openings;
use crate::standings::Heading;
use crate::store::skipped;
use crate::{Error, Settings, Standings};

/// Where the games are played.
enum Executor<'a> {
    Local(WorkerPool),
    Cluster(&'a Arc<dyn Cluster>),
}

/// A tournament to be played, or a match, which is one of a single table.
pub struct Tournament {
    /// The game.
    pub game: AnyGame,
    /// The players.
    pub entrants: Vec<Entrant>,
    /// The positions that games begin from, if not the start.
    pub openings: Option<Vec<AnyPosition>>,
    /// Everything else.
    pub settings: Settings,
}

impl Tournament {
    /// Plays the games that the results file, if there is one, does not have yet.
    pub fn run(&self, warn: &dyn Fn(&str)) -> Result<Standings, Error> {
        let (game, settings) = (&self.game, &self.settings);
        settings.adjudication.check_game(game)?;
        let mut openings = Openings::new(game, self.openings.as_deref(), settings.random_plies)?;
        let members = entrant::members(&self.entrants, settings.file.is_some())?;
        let needs = Vec::from_iter(self.entrants.iter().map(Entrant::needs));
        let executor = match &settings.cluster {
            Some(cluster) => Executor::Cluster(cluster),
            None => Executor::Local(WorkerPool::new(
                &needs,
                game.seats(),
                game.plugin.threads(settings.threads),
                warn,
            )?),
        };
        let terms = Terms {
            game,
            openings: openings.fingerprint(),
            plies: openings.plies,
            starts: &openings.starts,
            lengths: &|seed| openings.lengths(seed),
        };
        let mut plan = Plan::new(settings, &terms, &members, &|| self.check_entrants(warn), warn)?;
        let tally = plan.tally_stored_games(game, settings)?;
        openings.seed(plan.seed);

        let mut entrants = vec![(&self.entrants[0], ""); plan.header.roster.len()];
        for (index, &number) in plan.order.iter().enumerate() {
            entrants[usize::from(number)] = (&self.entrants[index], members[index].name.as_str());
        }
        let referee = Referee { game, entrants, openings: &openings, seed: plan.seed, settings };
        let mut collector = Collector::new(&plan, tally, settings);
        let queue = plan.queue(settings);
        let _pauses = PauseDetector::start();
        let played = match &executor {
            Executor::Local(pool) => {
                pool.work(&queue, &mut collector, &|slot| referee.game_player(pool.cores_of(slot)))
            }
            Executor::Cluster(cluster) => {
                let workload = TournamentWorkload::of(&referee, self.openings.as_deref())?;
                let scheduler =
                    TaskScheduler::open(cluster, &workload, Resources::cores(&needs, game.seats()).1)?;
                remote::work(scheduler, &queue, &mut collector, &settings.watch)
            }
        };

        // The games that were finished are kept, whatever ended the run.
        let finished = collector.finish();
        let (tally, seconds) = played.and(finished)?;
        let players = plan.order.iter().copied().zip(members.into_iter().map(|member| member.name)).collect();
        let (seats, counts_points) = (game.seat_names(), game.plugin.counts_points);
        let skipped = skipped(&settings.submissions);
        let heading =
            Heading { players, skipped, seats, seed: plan.seed, seconds, sprt: settings.sprt, counts_points };
        Ok(Standings::new(tally, heading))
    }

    /// Refuses a player that cannot play at all, and warns of a bot that fails its handshake. A classroom bot is
    /// not told the time, so it is also asked for a move.
    fn check_entrants(&self, warn: Warn) -> Result<()> {
        let start = [self.game.start()];
        let openings = self.openings.as_deref().unwrap_or(&start);
        let Settings { log, watch, time, clock, .. } = &self.settings;
        let mut request = Request::watched(watch);
        (request.time, request.clock) = (*time, *clock);
        for entrant in &self.entrants {
            let name = quoted(entrant.name());
            let whose = |error: InputError| error.at(&name);
            let Seated::Bot(mut bot, protocol) = entrant.seat(&self.game).map_err(whose)? else { continue };
            openings.iter().try_for_each(|it| protocol.check_position(it)).map_err(whose)?;
            let label = format!("[handshake] {}", entrant.name());
            bot.prepare(0, Vec::new(), log.as_ref().map(|log| log.labelled(&label)));
            if matches!(entrant, Entrant::Spec(_, true)) {
                continue;
            }
            let warning = match bot.probe(&openings[0], watch).map_err(whose)? {
                Err(fault) => format!("fails the handshake, and will forfeit its games: {fault}"),
                Ok(()) if protocol.is_classroom() => match bot.try_move(&openings[0], &request) {
                    Err(fault) if fault.cause == Cause::Time => {
                        let advice = if bot.can_be_given_a_depth() { "; give it a depth=" } else { "" };
                        format!("may search without limit, and lose on time: in a trial, {fault}{advice}")
                    }
                    _ => continue,
                },
                Ok(()) => continue,
            };
            if !watch.is_stopped() {
                warn(&format!("{name} {warning}"));
            }
        }
        Ok(())
    }
}
