//! Solving on a cluster. Each task has a solver of its own, and takes a few positions that follow each other.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use plyforge_cluster::{Cluster, PackedPosition, TaskScheduler, WorkerContext, Workload};
use plyforge_core::{Error, InputError, Result};
use plyforge_search::solve::Solution;
use plyforge_search::{AnyPosition, Watch};
use serde::{Deserialize, Serialize};

use super::pool::{Answer, Index, PositionSolver, SolveSettings, SolverPool, Upcoming, not_yet_started};

/// The work of solving positions on a cluster.
#[derive(Serialize, Deserialize)]
pub struct SolveWorkload(SolveSettings);

impl Workload for SolveWorkload {
    const KIND: &str = "solving";
    type Part = Vec<(Index, PackedPosition)>;
    type Answer = Vec<(Index, Result<Solution<String>, String>)>;

    fn run(self, positions: Self::Part, worker: &WorkerContext) -> Result<Self::Answer> {
        let position_solver = PositionSolver::new(&self.0, worker.watch)?;
        let mut solver = position_solver.game.solver(self.0.threads, self.0.hash)?;
        let mut solve = |packed: PackedPosition| {
            position_solver.solve(&mut solver, &packed.unpack(&position_solver.game)?)
        };
        let answer = |(index, packed)| (index, solve(packed).map_err(|error: InputError| error.to_string()));
        Ok(positions.into_iter().map(answer).collect())
    }
}

pub struct ClusterPool {
    scheduler: TaskScheduler<SolveWorkload>,
    watch: Watch,
    /// The last index that has been taken on, and those that no task has yet.
    last: Index,
    waiting: VecDeque<(Index, PackedPosition)>,
    answers: BTreeMap<Index, Result<Solution<String>, String>>,
}

impl ClusterPool {
    pub fn new(cluster: &Arc<dyn Cluster>, settings: &SolveSettings, watch: &Watch) -> Result<Self, Error> {
        let scheduler = TaskScheduler::open(cluster, &SolveWorkload(settings.clone()), settings.threads)?;
        Ok(ClusterPool {
            scheduler,
            watch: watch.clone(),
            last: None,
            waiting: VecDeque::new(),
            answers: BTreeMap::new(),
        })
    }

    fn take_on(&mut self, position: &AnyPosition, index: Index) {
        self.waiting.push_back((index, PackedPosition::of(position)));
        self.last = index;
    }
}

impl SolverPool for ClusterPool {
    fn solve(&mut self, position: &AnyPosition, index: Index, upcoming: &Upcoming) -> Result<Answer, Error> {
        if index.is_none() || index > self.last {
            self.take_on(position, index);
        }
        not_yet_started(upcoming, self.last).for_each(|(position, index)| self.take_on(position, index));
        loop {
            if let Some(answer) = self.answers.remove(&index) {
                return Ok(answer.map_err(InputError::new));
            }
            if self.watch.is_stopped() {
                return Err(Error::Failed("interrupted".to_owned()));
            }
            while let Some(batch) = self.scheduler.next_batch(self.waiting.len() as u64) {
                self.scheduler.submit(batch, &self.waiting.drain(..batch as usize).collect())?;
            }
            self.answers.extend(self.scheduler.wait()?.into_iter().flatten());
        }
    }
}
