//! Work on other machines. We cut it into tasks and put their answers together; the cluster decides
//! where each runs, and runs it again if its worker dies. A task answers once and changes nothing
//! else, so nothing is lost or counted twice.
//!
//! This crate is internal to plyforge and may change in any release. Depend on `plyforge`.

mod packed;

use std::marker::PhantomData;
use std::sync::Arc;

use plyforge_core::{Error, InputError, Instant, Result};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

pub use crate::packed::{PackedPlayer, PackedPosition, WorkerContext};

const VERSION: &str = env!("CARGO_PKG_VERSION");
/// A task should last about this long: enough to hide what it costs to start one.
const TASK_SECONDS: f64 = 2.0;
/// A task has no more items than this, and at most this many times as many as any that has ended.
const LARGEST_BATCH: u64 = 20_000;
const GROWTH: u64 = 4;

/// A cluster that has been reached.
pub trait Cluster: Send + Sync {
    /// Gets ready for tasks that share a workload, each of which takes so many cores.
    fn open(&self, workload: &[u8], cores: usize) -> Result<Box<dyn Tasks>, Error>;
}

/// Reaches the cluster at an address. Only the Python package has one.
pub type Connect = Box<dyn Fn(&str) -> Result<Arc<dyn Cluster>, Error> + Send + Sync>;

/// The tasks of one workload. Dropping it cancels those that are left.
pub trait Tasks: Send {
    /// How many can run at once.
    fn slots(&mut self) -> Result<usize, Error>;

    /// Has a worker [perform](Workload::perform) this part.
    fn submit(&mut self, part: &[u8]) -> Result<(), Error>;

    /// Waits a moment, and gives the replies that have come.
    fn wait(&mut self) -> Result<Vec<Vec<u8>>, Error>;
}

/// A kind of work. The value holds all that its tasks have in common.
pub trait Workload: Serialize + DeserializeOwned {
    /// Tells it from the other kinds.
    const KIND: &str;
    /// What one task is given.
    type Part: Serialize + DeserializeOwned;
    /// What it gives back.
    type Answer: Serialize + DeserializeOwned;

    /// Does one task.
    fn run(self, part: Self::Part, worker: &WorkerContext) -> Result<Self::Answer>;

    /// The reply to a task, if it is of this kind.
    fn perform(workload: &[u8], part: &[u8], worker: &WorkerContext) -> Result<Option<Vec<u8>>, Error> {
        let ((version, kind), workload) =
            postcard::take_from_bytes::<(&str, &str)>(workload).map_err(garbled)?;
        if version != VERSION {
            let message = format!("a node of the cluster has plyforge {VERSION}, not {version}");
            return Err(Error::Failed(message));
        }
        if kind != Self::KIND {
            return Ok(None);
        }
        let (started, (items, part)) = (Instant::now(), decode(part)?);
        let answer = decode::<Self>(workload)?.run(part, worker).map_err(|error| error.to_string());
        encode(&Reply { items, seconds: started.elapsed().as_secs_f64(), answer }).map(Some)
    }
}

#[derive(Serialize, Deserialize)]
struct Reply<A> {
    items: u64,
    seconds: f64,
    answer: Result<A, String>,
}

fn garbled(error: postcard::Error) -> Error {
    Error::Failed(format!("a task is garbled: {error}"))
}

fn encode(value: &impl Serialize) -> Result<Vec<u8>, Error> {
    postcard::to_stdvec(value).map_err(garbled)
}

fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, Error> {
    postcard::from_bytes(bytes).map_err(garbled)
}

/// How long items have lately taken, which decides how many a task gets.
#[derive(Clone, Copy, Debug, Default)]
pub struct Throughput {
    items: f64,
    seconds: f64,
    largest: u64,
}

impl Throughput {
    fn note(&mut self, items: u64, seconds: f64) {
        let fade = 0.8;
        (self.items, self.seconds) = (fade * self.items + items as f64, fade * self.seconds + seconds);
        self.largest = self.largest.max(items);
    }

    /// Tasks shrink toward the end, so that the slots finish together.
    fn batch(&self, left: u64, slots: usize) -> u64 {
        let in_time = (TASK_SECONDS * self.items / self.seconds.max(1e-9)) as u64;
        in_time.min(GROWTH * self.largest).min(left.div_ceil(2 * slots as u64)).clamp(1, LARGEST_BATCH)
    }
}

/// A workload in progress.
pub struct TaskScheduler<J> {
    /// What has been learned of its items.
    pub throughput: Throughput,
    tasks: Box<dyn Tasks>,
    slots: usize,
    pending: usize,
    workload: PhantomData<fn(J)>,
}

impl<J: Workload> TaskScheduler<J> {
    /// Opens a workload whose tasks take so many cores each.
    pub fn open(cluster: &Arc<dyn Cluster>, workload: &J, cores: usize) -> Result<TaskScheduler<J>, Error> {
        let mut tasks = cluster.open(&encode(&(VERSION, J::KIND, workload))?, cores)?;
        Ok(TaskScheduler {
            throughput: Throughput::default(),
            slots: tasks.slots()?.max(1),
            tasks,
            pending: 0,
            workload: PhantomData,
        })
    }

    /// How many of the items that are `left` the next task should have, if there is room for one.
    /// Each slot has a second task waiting, so that it never idles.
    pub fn next_batch(&self, left: u64) -> Option<u64> {
        (left > 0 && self.pending < 2 * self.slots).then(|| self.throughput.batch(left, self.slots))
    }

    /// Starts a task of so many items.
    pub fn submit(&mut self, items: u64, part: &J::Part) -> Result<(), Error> {
        self.pending += 1;
        self.tasks.submit(&encode(&(items, part))?)
    }

    /// Whether every task has answered.
    pub fn is_idle(&self) -> bool {
        self.pending == 0
    }

    /// Waits a moment, and gives the answers that have come, in any order.
    pub fn wait(&mut self) -> Result<Vec<J::Answer>, Error> {
        let replies = self.tasks.wait()?;
        self.slots = self.tasks.slots()?.max(1);
        let read = |reply: &Vec<u8>| {
            let Reply { items, seconds, answer } = decode(reply)?;
            self.pending -= 1;
            self.throughput.note(items, seconds);
            Ok(answer.map_err(InputError::new)?)
        };
        replies.iter().map(read).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn batches_grow_until_they_fill_a_tasks_time_and_shrink_toward_the_end() {
        let (mut throughput, mut batches) = (Throughput::default(), Vec::new());
        for _ in 0..6 {
            let batch = throughput.batch(1_000_000, 2);
            throughput.note(batch, batch as f64 / 64.0);
            batches.push(batch);
        }
        assert_eq!(batches, [1, 4, 16, 64, 128, 128]);
        assert_eq!([40, 1].map(|left| throughput.batch(left, 2)), [10, 1]);
    }
}
