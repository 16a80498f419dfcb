//! When a search must stop, and how others watch it.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use plyforge_core::Instant;

use crate::running_time;

/// No search looks further ahead than this.
pub const MAX_DEPTH: u32 = 200;

/// A meter counts this many nodes before its first look at the clock.
const FIRST_INTERVAL: u64 = 8;
/// It counts at most this many between two looks.
const LONGEST_INTERVAL: u64 = 4096;
/// It aims to look this often, however long a node takes.
const POLL_PERIOD: Duration = Duration::from_micros(100);

/// What a search may spend on a move. It stops at whichever limit comes first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Limits {
    /// Moves to look ahead.
    pub depth: Option<u32>,
    /// Time to think.
    pub time: Option<Duration>,
    /// Nodes to visit, or simulations to run.
    pub nodes: Option<u64>,
}

impl Limits {
    /// These limits, or a second a move if there are none.
    pub fn or_one_second(self) -> Limits {
        if self == Limits::default() { Limits { time: Some(Duration::from_secs(1)), ..self } } else { self }
    }

    /// The tighter of each two limits.
    pub(crate) fn within(self, other: Limits) -> Limits {
        fn least<T: Ord>(a: Option<T>, b: Option<T>) -> Option<T> {
            a.into_iter().chain(b).min()
        }
        Limits {
            depth: least(self.depth, other.depth),
            time: least(self.time, other.time),
            nodes: least(self.nodes, other.nodes),
        }
    }

    /// No more of `megabytes` than a timed search can use. The first touch of each page of a table
    /// is a pause that the clock cannot interrupt, and a large table has many.
    pub(crate) fn usable_hash(&self, megabytes: usize, threads: usize) -> usize {
        let usable = self.or_one_second().time.map(|time| (time.as_millis() as usize * threads).div_ceil(8));
        megabytes.min(usable.unwrap_or(usize::MAX).max(1))
    }

    /// The greatest depth allowed.
    pub fn deepest(&self) -> u32 {
        self.depth.unwrap_or(MAX_DEPTH).clamp(1, MAX_DEPTH)
    }
}

/// A handle on running searches, with which another thread follows or stops them. Clones share it.
///
/// ```
/// # use plyforge_search::Watch;
/// let watch = Watch::default();
/// watch.clone().stop();
/// assert!(watch.is_stopped());
/// ```
#[derive(Clone, Debug, Default)]
pub struct Watch {
    shared: Arc<Watched>,
    drops_notes: bool,
}

#[derive(Debug, Default)]
struct Watched {
    stopped: AtomicBool,
    nodes: AtomicU64,
    note: Mutex<String>,
    should_stop: Option<fn() -> bool>,
}

impl Watch {
    /// One that asks whether to stop, for where no other thread could tell it.
    #[doc(hidden)]
    pub fn polling(should_stop: fn() -> bool) -> Watch {
        Watch {
            shared: Arc::new(Watched { should_stop: Some(should_stop), ..Watched::default() }),
            drops_notes: false,
        }
    }

    /// Makes the searches return their best answer so far.
    pub fn stop(&self) {
        self.shared.stopped.store(true, Relaxed);
    }

    /// Lets searches run again, with the node count at zero and no note.
    #[doc(hidden)]
    pub fn reset(&self) {
        self.shared.stopped.store(false, Relaxed);
        self.shared.nodes.store(0, Relaxed);
        self.set_note(String::new());
    }

    /// Whether [`stop`](Self::stop) was called.
    pub fn is_stopped(&self) -> bool {
        self.shared.stopped.load(Relaxed) || self.shared.should_stop.is_some_and(|ask| ask())
    }

    /// The nodes searched so far.
    pub fn nodes(&self) -> u64 {
        self.shared.nodes.load(Relaxed)
    }

    /// A few words on how far the search has come.
    pub fn note(&self) -> String {
        self.shared.note.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// Replaces the note.
    #[doc(hidden)]
    pub fn set_note(&self, note: String) {
        if !self.drops_notes {
            *self.shared.note.lock().unwrap_or_else(PoisonError::into_inner) = note;
        }
    }

    /// The same watch for the searches of a larger job, whose own note they are not to replace.
    #[doc(hidden)]
    pub fn without_notes(&self) -> Watch {
        Watch { drops_notes: true, ..self.clone() }
    }
}

/// The search ran out of time or nodes, or was told to stop.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stopped;

/// The limits of one search, shared by its threads.
#[derive(Debug)]
pub struct Clock {
    started: Instant,
    deadline: Option<Instant>,
    node_limit: u64,
    nodes: AtomicU64,
    halted: AtomicBool,
    watch: Watch,
}

impl Clock {
    /// Starts the clock.
    pub fn start(limits: &Limits, watch: &Watch) -> Clock {
        // Unwinding, joining threads and a busy machine all take time after the deadline.
        Clock::with_reserve(limits, watch, |time| (time / 4).min(Duration::from_millis(4)) + time / 100)
    }

    /// The same for a search that ends at once when it is stopped, and so can use nearly the whole time.
    pub(crate) fn for_prompt_search(limits: &Limits, watch: &Watch) -> Clock {
        Clock::with_reserve(limits, watch, |time| (time / 16).min(Duration::from_millis(1)) + time / 200)
    }

    fn with_reserve(limits: &Limits, watch: &Watch, reserve: fn(Duration) -> Duration) -> Clock {
        let started = running_time::now();
        Clock {
            started,
            deadline: limits.time.map(|time| started + (time - reserve(time))),
            node_limit: limits.nodes.unwrap_or(u64::MAX),
            nodes: AtomicU64::new(0),
            halted: AtomicBool::new(false),
            watch: watch.clone(),
        }
    }

    /// A clock that never runs out.
    pub fn unlimited() -> Clock {
        Clock::start(&Limits::default(), &Watch::default())
    }

    /// A node counter for one thread.
    pub fn meter(&self) -> Meter<'_> {
        let mut meter = Meter {
            clock: self,
            nodes: 0,
            reported: 0,
            next_look: 0,
            interval: FIRST_INTERVAL,
            looked: None,
        };
        meter.schedule();
        meter
    }

    /// Stops the threads that still run.
    pub fn halt(&self) {
        self.halted.store(true, Relaxed);
    }

    /// Whether the search must stop.
    pub fn is_out(&self) -> bool {
        self.halted.load(Relaxed)
            || self.watch.is_stopped()
            || self.nodes() >= self.node_limit
            || self.deadline.is_some_and(|deadline| running_time::now() >= deadline)
    }

    /// The nodes that the meters have reported. A meter reports the last of its own when dropped.
    pub fn nodes(&self) -> u64 {
        self.nodes.load(Relaxed)
    }

    /// The time since the start.
    pub fn seconds(&self) -> f64 {
        (running_time::now() - self.started).as_secs_f64()
    }

    /// The handle that this search is watched by.
    pub fn watch(&self) -> &Watch {
        &self.watch
    }
}

/// Counts one thread's nodes, and looks at the clock now and then.
#[derive(Debug)]
pub struct Meter<'a> {
    clock: &'a Clock,
    nodes: u64,
    reported: u64,
    next_look: u64,
    interval: u64,
    looked: Option<Instant>,
}

impl<'a> Meter<'a> {
    /// Asks leave for one more node, and counts it.
    #[inline(always)]
    pub fn tick(&mut self) -> Result<(), Stopped> {
        if self.nodes >= self.next_look {
            self.look()?;
        }
        self.nodes += 1;
        Ok(())
    }

    /// Counts nodes that are too small to be worth asking for.
    #[inline(always)]
    pub fn add(&mut self, nodes: u64) {
        self.nodes += nodes;
    }

    /// Counts nodes that other meters searched for this one, and have reported themselves.
    pub fn add_reported(&mut self, nodes: u64) {
        self.nodes += nodes;
        self.reported += nodes;
    }

    /// Allows the next `nodes` nodes whatever the clock says.
    pub fn grant(&mut self, nodes: u64) {
        self.next_look = self.next_look.max(self.nodes + nodes);
    }

    /// Ends a [grant](Self::grant) early.
    pub fn withdraw_grant(&mut self) {
        self.next_look = self.nodes;
    }

    /// The nodes that this meter has counted.
    #[inline(always)]
    pub fn nodes(&self) -> u64 {
        self.nodes
    }

    /// The clock that it reports to.
    pub fn clock(&self) -> &'a Clock {
        self.clock
    }

    /// Adds the nodes counted since the last report to the clock's.
    pub fn report(&mut self) {
        let fresh = self.nodes - std::mem::replace(&mut self.reported, self.nodes);
        self.clock.nodes.fetch_add(fresh, Relaxed);
        self.clock.watch.shared.nodes.fetch_add(fresh, Relaxed);
    }

    #[cold]
    #[inline(never)]
    fn look(&mut self) -> Result<(), Stopped> {
        self.report();
        if self.clock.is_out() {
            return Err(Stopped);
        }
        let now = Instant::now();
        let slow = self.looked.replace(now).is_some_and(|then| now - then > POLL_PERIOD);
        self.interval = if slow { self.interval / 2 } else { self.interval * 2 }.clamp(1, LONGEST_INTERVAL);
        self.schedule();
        Ok(())
    }

    fn schedule(&mut self) {
        self.next_look =
            self.nodes + self.interval.min(self.clock.node_limit.saturating_sub(self.clock.nodes()));
    }
}

impl Drop for Meter<'_> {
    fn drop(&mut self) {
        self.report();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn nodes_allowed(clock: &Clock) -> u64 {
        let mut meter = clock.meter();
        while meter.tick().is_ok() {}
        meter.nodes()
    }

    #[test]
    fn a_node_limit_is_met_exactly() {
        for limit in [1, 4095, 4096, 10_000] {
            let clock = Clock::start(&Limits { nodes: Some(limit), ..Limits::default() }, &Watch::default());
            assert_eq!((nodes_allowed(&clock), clock.nodes()), (limit, limit));
        }
    }

    #[test]
    fn a_stopped_watch_ends_an_unlimited_search_at_its_next_look() {
        let clock = Clock::unlimited();
        clock.watch().stop();
        assert_eq!(nodes_allowed(&clock), FIRST_INTERVAL);
    }

    #[test]
    fn the_deadline_comes_before_the_time_is_up() {
        for time in [1, 100, 5000].map(Duration::from_millis) {
            let limits = Limits { time: Some(time), ..Limits::default() };
            let [usual, prompt] = [Clock::start, Clock::for_prompt_search]
                .map(|start| start(&limits, &Watch::default()))
                .map(|clock| clock.deadline.unwrap() - clock.started);
            assert!(time / 2 < usual && usual < prompt && time * 9 / 10 < prompt && prompt < time);
        }
    }
}
