//! Self-play on a cluster. A game depends only on its number and the round's weights, so a run learns the
//! same wherever its games are played.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use plyforge_core::InputError;
use plyforge_engine::catalogue;
use plyforge_engine::cluster::{Cluster, Job, PackedPlayer, TaskScheduler, Throughput, WorkerContext};
use plyforge_search::{GameVisitor, Playable};
use serde::{Deserialize, Serialize};

use crate::learning::{Learning, RoundSettings};
use crate::{Error, Settings, run};

/// The job of playing one round's games.
#[derive(Serialize, Deserialize)]
pub struct SelfPlay {
    settings: Settings,
    against: Option<PackedPlayer>,
    weights: Vec<u8>,
}

impl Job for SelfPlay {
    const KIND: &str = "self-play";
    type Part = Range<u64>;
    /// The first game's number, and the examples.
    type Answer = (u64, Vec<u8>);

    fn run(self, games: Range<u64>, worker: &WorkerContext) -> Result<Self::Answer, InputError> {
        self.against.as_ref().map(|player| player.unpack(worker)).transpose()?;
        let mut learning = catalogue::visit(&self.settings.game, Untrained(&self.settings))??;
        learning.adopt(&self.weights)?;
        let is_over = &|| worker.watch.is_stopped();
        let round_settings = RoundSettings {
            settings: &self.settings,
            callbacks: worker.callbacks,
            watch: worker.watch,
            is_over,
        };
        // A task is given one core.
        let thread = rayon::ThreadPoolBuilder::new().num_threads(1).build();
        let thread = thread.map_err(|error| InputError::new(format!("cannot start a thread: {error}")))?;
        Ok((games.start, thread.install(move || learning.play_for_another(&round_settings, games))?))
    }
}

struct Untrained<'a>(&'a Settings);

impl GameVisitor for Untrained<'_> {
    type Output = Result<Box<dyn Learning>, InputError>;

    fn visit<G: Playable>(self, game: G) -> Self::Output {
        run::learning(game, self.0, None)
    }
}

/// The cluster that plays a run's games.
pub(crate) struct RemoteSelfPlay {
    pub cluster: Arc<dyn Cluster>,
    pub throughput: Throughput,
}

impl RemoteSelfPlay {
    /// The examples of these games, in their order. A task gets whole batches, as a thread would.
    pub fn play(
        &mut self,
        round_settings: &RoundSettings,
        weights: Vec<u8>,
        mut games: Range<u64>,
        batch: u64,
    ) -> Result<Vec<Vec<u8>>, Error> {
        let against = round_settings
            .settings
            .against
            .as_ref()
            .map(|spec| PackedPlayer::of(&round_settings.callbacks.player(spec)?));
        let job =
            SelfPlay { settings: round_settings.settings.clone(), against: against.transpose()?, weights };
        let (mut scheduler, mut answers) = (TaskScheduler::open(&self.cluster, &job, 1)?, BTreeMap::new());
        scheduler.throughput = self.throughput;
        while !(games.is_empty() && scheduler.is_idle() || (round_settings.is_over)()) {
            while let Some(batches) = scheduler.next_batch((games.end - games.start).div_ceil(batch)) {
                let end = games.end.min(games.start + batches * batch);
                scheduler.submit(batches, &(std::mem::replace(&mut games.start, end)..end))?;
            }
            answers.extend(scheduler.wait()?);
        }
        self.throughput = scheduler.throughput;
        Ok(answers.into_values().collect())
    }
}
