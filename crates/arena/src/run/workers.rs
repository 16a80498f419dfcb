//! The threads that play the games, and the cores that their bots get.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{RecvTimeoutError, SyncSender, sync_channel};
use std::time::{Duration, Instant};

use plyforge_core::{MAX_THREADS, Result, bail, cores};
use plyforge_protocols::usable_cores;
use plyforge_search::memory;

use super::collector::{Batch, Collector};
use super::entrant::Resources;
use super::plan::{Queue, Warn};
use crate::Error;
use crate::played::Played;
use crate::schedule::ScheduledGame;

/// A worker hands its games over when it has this many, or has held them this long.
const BATCH: usize = 512;
const BATCH_TIME: Duration = Duration::from_millis(20);

/// Plays a game. One that is stopped is no game, and gives `None`.
pub(crate) type GamePlayer<'a> = Box<dyn FnMut(&ScheduledGame) -> Result<Option<Played>> + 'a>;

pub(crate) struct WorkerPool {
    pub threads: usize,
    /// The cores that one game may need.
    width: usize,
    /// None, if there are too few to go round.
    cores: Vec<usize>,
}

impl WorkerPool {
    pub(crate) fn new(
        needs: &[Resources],
        seats: usize,
        threads: Option<usize>,
        warn: Warn,
    ) -> Result<WorkerPool> {
        let (for_bots, width) = Resources::cores(needs, seats);
        let threads = threads.unwrap_or(cores() / width).clamp(1, MAX_THREADS);
        memory::check(threads * needs.iter().map(|needs| needs.hash).sum::<usize>())
            .map_err(|error| error.at(format!("{threads} games at once")))?;

        let mut usable = usable_cores();
        if threads * width > cores() {
            usable.clear();
            if for_bots > 0 {
                let need = format!("the bots need {} cores to have their own", threads * width);
                warn(&format!("{need}, and there are {}; they may lose on time", cores()));
            }
        }
        // Runs side by side on a large machine should not all begin at its first core.
        let first = std::process::id() as usize * threads * width % usable.len().max(1);
        usable.rotate_left(first);
        Ok(WorkerPool { threads, width, cores: usable })
    }

    /// The cores for the bots of one worker.
    pub(crate) fn cores_of(&self, slot: usize) -> &[usize] {
        self.cores.chunks_exact(self.width).nth(slot).unwrap_or_default()
    }

    /// Plays the queue, until it ends, the collector has had enough, or something fails.
    pub(super) fn work<'a>(
        &self,
        queue: &Queue,
        collector: &mut Collector,
        table: &(dyn Fn(usize) -> GamePlayer<'a> + Sync),
    ) -> Result<(), Error> {
        let next = &AtomicU64::new(if collector.is_decided() { queue.games } else { 0 });
        std::thread::scope(|scope| {
            let (sender, batches) = sync_channel(self.threads);
            for slot in 0..self.threads.min(queue.games as usize) {
                let sender = sender.clone();
                let started = std::thread::Builder::new()
                    .spawn_scoped(scope, move || play(queue, next, table(slot), &sender));
                // A thread that the system refuses only leaves the others more to do.
                if let (Err(error), 0) = (started, slot) {
                    bail!("cannot start a thread: {error}");
                }
            }
            drop(sender);
            let mut collect = || {
                while !collector.is_decided() {
                    match batches.recv_timeout(5 * BATCH_TIME) {
                        Ok(batch) => collector.take(batch?, queue)?,
                        Err(RecvTimeoutError::Timeout) => collector.take(Batch::default(), queue)?,
                        Err(RecvTimeoutError::Disconnected) => break,
                    }
                }
                Ok(())
            };
            let collected = collect();
            next.store(queue.games, Relaxed);
            collected
        })
    }
}

fn play(queue: &Queue, next: &AtomicU64, mut table: GamePlayer, collector: &SyncSender<Result<Batch>>) {
    let places =
        std::iter::repeat_with(|| next.fetch_add(1, Relaxed)).take_while(|&place| place < queue.games);
    let (mut batch, mut since, mut failure) = (Batch::default(), Instant::now(), None);
    for (place, scheduled) in places.filter_map(|place| Some((place, queue.get(place)?))) {
        match table(&scheduled) {
            Ok(Some(game)) => batch.games.push(game),
            ended => {
                failure = ended.err();
                break;
            }
        }
        batch.places.push(place);
        if batch.games.len() == BATCH || since.elapsed() > BATCH_TIME {
            let fresh = Batch {
                places: Vec::with_capacity(batch.games.len()),
                games: Vec::with_capacity(batch.games.len()),
            };
            if collector.send(Ok(std::mem::replace(&mut batch, fresh))).is_err() {
                return;
            }
            since = Instant::now();
        }
    }
    // If nobody listens any more, there is nobody to tell.
    let _ = [Ok(batch)].into_iter().chain(failure.map(Err)).try_for_each(|message| collector.send(message));
}
