//! Taking finished games: adding them up, storing them, and showing how far the run has come.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use super::plan::{Plan, Queue};
use crate::played::Played;
use crate::ratings::{Test, only_repeats};
use crate::tally::Tally;
use crate::{Error, Settings};

/// A run that is killed loses the games of about this long.
pub(crate) const COMMIT_PERIOD: Duration = Duration::from_millis(250);

/// Games, and their places in the order of play.
#[derive(Default)]
pub(super) struct Batch {
    pub places: Vec<u64>,
    pub games: Vec<Played>,
}

pub(super) struct Collector<'a> {
    plan: &'a Plan,
    settings: &'a Settings,
    tally: Tally,
    /// A sequential test takes its games in the order of play, so that it ends alike whatever the
    /// threads are. These are those that came early, and the place that it waits for.
    early: BTreeMap<u64, Played>,
    awaited: u64,
    test: Option<Test>,
    started: Instant,
    committed: Instant,
}

impl<'a> Collector<'a> {
    pub(super) fn new(plan: &'a Plan, tally: Tally, settings: &'a Settings) -> Self {
        let (started, early) = (Instant::now(), BTreeMap::new());
        let mut collector =
            Collector { plan, settings, tally, early, awaited: 0, test: None, started, committed: started };
        collector.retest();
        collector.show_progress();
        collector
    }

    /// Whether a sequential test has its verdict, or has given up.
    pub(super) fn is_decided(&self) -> bool {
        self.test.is_some_and(|test| {
            test.accepted.is_some() || only_repeats(self.tally.games, self.tally.distinct.count().0)
        })
    }

    fn retest(&mut self) {
        self.tally.distinct.flush();
        self.test = self.settings.sprt.zip(self.tally.pairs()).map(|(sprt, pairs)| sprt.test(&pairs));
    }

    pub(super) fn take(&mut self, Batch { places, mut games }: Batch, queue: &Queue) -> Result<(), Error> {
        if self.test.is_some() {
            self.early.extend(places.into_iter().zip(games.drain(..)));
            while !self.is_decided() {
                self.awaited = (self.awaited..queue.games)
                    .find(|&place| queue.get(place).is_some())
                    .unwrap_or(queue.games);
                let Some(game) = self.early.remove(&self.awaited) else { break };
                self.awaited += 1;
                self.tally.add(&game);
                self.retest();
                games.push(game);
            }
        } else {
            games.iter().for_each(|game| self.tally.add(game));
        }
        if !games.is_empty()
            && let Some(store) = &self.plan.store
        {
            store.add(&games)?;
        }
        if self.committed.elapsed() >= COMMIT_PERIOD {
            self.commit()?;
            self.show_progress();
        }
        Ok(())
    }

    fn seconds(&self) -> f64 {
        self.plan.header.number("seconds").unwrap_or(0.0) + self.started.elapsed().as_secs_f64()
    }

    fn commit(&mut self) -> Result<(), Error> {
        self.plan.store.iter().try_for_each(|store| store.commit(self.seconds()))?;
        self.committed = Instant::now();
        Ok(())
    }

    fn show_progress(&self) {
        let (tally, games) = (&self.tally, self.tally.games);
        let leader = (0..if games > 0 { tally.players.len() } else { 0 })
            .max_by(|&a, &b| tally.players[a].score().total_cmp(&tally.players[b].score()));
        let lead = leader.map(|leader| {
            let name = plyforge_core::quoted(&self.plan.header.roster[leader].name);
            format!(", {name} leads with {:.1}%", 100.0 * tally.players[leader].score())
        });
        let count = match self.test {
            Some(Test { llr, lower, upper, .. }) => {
                format!("{games} games, LLR {llr:.2} in ({lower:.2}, {upper:.2})")
            }
            None if self.settings.shard.is_some() => format!("{games} games of this shard"),
            None => format!("{games} of {} games", self.plan.games.max(games)),
        };
        self.settings.watch.set_note(count + &lead.unwrap_or_default());
    }

    /// The totals, and the time that all the games have taken.
    pub(super) fn finish(mut self) -> Result<(Tally, f64), Error> {
        self.commit()?;
        let seconds = self.seconds();
        Ok((self.tally, seconds))
    }
}
