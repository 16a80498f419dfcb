//! Self-play on a cluster. A game depends only on its number and the round's weights, so a run learns the
//! same wherever its games are played.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use plyforge_cluster::{Cluster, PackedPlayer, TaskScheduler, Throughput, WorkerContext, Workload};
use plyforge_core::{Error, Result, input_error};
use plyforge_registry::{AnyGame, PlayerSpec};
use plyforge_selfplay::{Round, Settings};
use serde::{Deserialize, Serialize};

use crate::networks::learning;

/// The work of playing one round's games.
#[derive(Serialize, Deserialize)]
pub struct SelfPlayWorkload {
    settings: Settings,
    other_player: Option<PackedPlayer>,
    weights: Vec<u8>,
}

impl Workload for SelfPlayWorkload {
    const KIND: &str = "self-play";
    type Part = Range<u64>;
    /// The first game's number, and the examples.
    type Answer = (u64, Vec<u8>);

    fn run(self, games: Range<u64>, worker: &WorkerContext) -> Result<Self::Answer> {
        let game = AnyGame::new(&self.settings.game)?;
        let other_player = self.other_player.map(|player| player.unpack(worker)).transpose()?;
        let other_player = other_player.map(|spec| {
            let game = game.clone();
            move || game.build(&spec, 1)
        });
        let mut learning = learning(&game, &self.settings, None)?;
        learning.adopt(&self.weights)?;
        let round = Round {
            settings: &self.settings,
            other_player: other_player.as_ref().map(|make| make as _),
            watch: worker.watch,
            is_over: &|| worker.watch.is_stopped(),
        };
        // A task is given one core.
        let thread = rayon::ThreadPoolBuilder::new().num_threads(1).build();
        let thread = thread.map_err(|error| input_error!("cannot start a thread: {error}"))?;
        Ok((games.start, thread.install(move || learning.play_to_bytes(&round, games))?.1))
    }
}

/// The cluster that plays a run's games.
pub(crate) struct RemoteSelfPlay {
    pub cluster: Arc<dyn Cluster>,
    pub other_player: Option<PlayerSpec>,
    pub throughput: Throughput,
}

impl RemoteSelfPlay {
    /// The examples of these games, in their order. A task gets whole batches, as a thread would.
    pub fn play(
        &mut self,
        round: &Round,
        weights: Vec<u8>,
        mut games: Range<u64>,
        batch: u64,
    ) -> Result<Vec<Vec<u8>>, Error> {
        let other_player = self.other_player.as_ref().map(PackedPlayer::of).transpose()?;
        let workload = SelfPlayWorkload { settings: round.settings.clone(), other_player, weights };
        let (mut scheduler, mut answers) =
            (TaskScheduler::open(&self.cluster, &workload, 1)?, BTreeMap::new());
        scheduler.throughput = self.throughput;
        while !(games.is_empty() && scheduler.is_idle() || (round.is_over)()) {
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
