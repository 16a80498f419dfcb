//! Sharing a node's moves among threads.
//!
//! A node's first move is searched alone, because it usually cuts. If it does not, the rest very
//! likely all need searching, and idle threads may steal them (Feldmann's "young brothers wait", on
//! a work-stealing pool as in Kuszmaul's Jamboree search, 1994).

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicI64, AtomicU64, AtomicUsize};

use plyforge_core::{Result, input_error};
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::{Meter, Stopped};

const SMALLEST_SPLIT: u64 = 1000;

/// Searches the move with this index.
type SearchOfMove<'a> = dyn Fn(usize, &mut Meter, &Cancel) -> Result<i32, Stopped> + Sync + 'a;

/// A solver's threads.
pub struct SolverThreads(Option<ThreadPool>);

impl SolverThreads {
    /// This many threads. One thread is the caller's own.
    pub fn new(threads: usize) -> Result<SolverThreads> {
        let pool =
            (threads > 1).then(|| ThreadPoolBuilder::new().num_threads(threads).stack_size(16 << 20).build());
        pool.transpose()
            .map(SolverThreads)
            .map_err(|error| input_error!("cannot start {threads} threads: {error}"))
    }

    /// The calling thread's index in the pool. The pool's own caller has the first, since it only waits
    /// while the others work.
    pub fn thread_index(&self) -> usize {
        self.0.as_ref().and_then(ThreadPool::current_thread_index).unwrap_or(0)
    }

    /// Runs `work` once on each thread, which it is told the index of.
    pub fn on_each(&self, work: &(dyn Fn(usize) + Sync)) {
        match &self.0 {
            Some(pool) => drop(pool.broadcast(|thread| work(thread.index()))),
            None => work(0),
        }
    }

    /// Whether to share the moves after one that took `nodes`. Less would not repay waking a thread.
    #[inline(always)]
    pub fn should_split(&self, nodes: u64) -> bool {
        self.0.is_some() && nodes >= SMALLEST_SPLIT
    }

    /// Searches moves `0..count`, in order and as many at once as there are idle threads, until one
    /// reaches `threshold`. Each search gets a meter of its own; `meter` learns of their nodes.
    /// Returns the highest score and its move.
    pub fn split(
        &self,
        count: usize,
        threshold: i32,
        meter: &mut Meter,
        parent: &Cancel,
        search: &SearchOfMove,
    ) -> Result<(i32, usize), Stopped> {
        let (clock, cancel) = (meter.clock(), Cancel { cut: AtomicBool::new(false), parent: Some(parent) });
        let (next, nodes) = (AtomicUsize::new(0), AtomicU64::new(0));
        let (best, stopped) = (AtomicI64::new(i64::MIN), AtomicBool::new(false));
        let work = || {
            let mut meter = clock.meter();
            for index in
                std::iter::repeat_with(|| next.fetch_add(1, Relaxed)).take_while(|&index| index < count)
            {
                let go_on = if clock.is_out() { Err(Stopped) } else { cancel.check() };
                let Ok(score) = go_on.and_then(|()| search(index, &mut meter, &cancel)) else {
                    stopped.store(true, Relaxed);
                    break;
                };
                best.fetch_max(i64::from(score) << 32 | index as i64, Relaxed);
                if score >= threshold {
                    cancel.cut.store(true, Relaxed);
                }
            }
            nodes.fetch_add(meter.nodes(), Relaxed);
        };
        match &self.0 {
            Some(pool) => pool.install(|| offer(count.min(pool.current_num_threads()), &work)),
            None => work(),
        }

        meter.add_reported(nodes.into_inner());
        let best = best.into_inner();
        let (score, index) = ((best >> 32) as i32, best as u32 as usize);
        if stopped.into_inner() && score < threshold { Err(Stopped) } else { Ok((score, index)) }
    }
}

/// Tells a thread that its work is no longer needed, because a node above it has been cut.
#[derive(Default)]
pub struct Cancel<'a> {
    cut: AtomicBool,
    parent: Option<&'a Cancel<'a>>,
}

impl Cancel<'_> {
    /// Fails if this node or one above it has been cut.
    #[inline]
    pub fn check(&self) -> Result<(), Stopped> {
        let cut =
            std::iter::successors(Some(self), |cancel| cancel.parent).any(|cancel| cancel.cut.load(Relaxed));
        if cut { Err(Stopped) } else { Ok(()) }
    }
}

/// Does the work, and leaves it open for up to `workers - 1` others to join.
fn offer(workers: usize, work: &(dyn Fn() + Sync)) {
    if workers > 1 {
        rayon::join(work, || offer(workers - 1, work));
    } else {
        work();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn run(
        threshold: i32,
        search: impl Fn(usize) -> Result<i32, Stopped> + Sync,
    ) -> Result<(i32, usize), Stopped> {
        let clock = crate::Clock::unlimited();
        SolverThreads::new(3).unwrap().split(
            5,
            threshold,
            &mut clock.meter(),
            &Cancel::default(),
            &|index, _, _| search(index),
        )
    }

    #[test]
    fn without_a_cut_the_highest_score_comes_back() {
        assert_eq!(run(0, |index| Ok([-9, -4, -2, -8, -3][index])), Ok((-2, 2)));
    }

    #[test]
    fn an_unfinished_move_spoils_the_result_unless_another_cuts() {
        assert_eq!(run(0, |index| if index == 4 { Err(Stopped) } else { Ok(-1) }), Err(Stopped));
        assert_eq!(run(0, |index| if index == 0 { Ok(7) } else { Err(Stopped) }), Ok((7, 0)));
    }
}
