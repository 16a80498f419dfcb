//! How threads hand each other work. A thread that runs short says so, and a busy one then offers it a subtree.

use std::collections::VecDeque;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Duration;

use crate::solver::rules::Discs;

/// A thread without work looks again after this long, even if it has not been woken.
const LONGEST_WAIT: Duration = Duration::from_micros(200);

/// A null-window search that any thread may take on.
pub(super) struct Task {
    pub discs: Discs,
    pub threshold: i32,
    /// Its score, and the nodes that it took.
    pub answer: OnceLock<(i32, u64)>,
    cancelled: AtomicBool,
}

impl Task {
    pub fn new(discs: Discs, threshold: i32) -> Arc<Task> {
        Arc::new(Task { discs, threshold, answer: OnceLock::new(), cancelled: AtomicBool::new(false) })
    }

    /// Says that its answer is no longer needed.
    pub fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Relaxed)
    }
}

/// The tasks that nobody has taken yet.
#[derive(Default)]
pub(super) struct TaskQueue {
    tasks: Mutex<VecDeque<Arc<Task>>>,
    /// Searches that will probably be asked for later. They are worked on only for lack of other work.
    upcoming: Mutex<Vec<(Discs, i32)>>,
    news: Condvar,
    /// The threads that are short of work.
    wanting: AtomicUsize,
}

impl TaskQueue {
    /// A queue with the positions and thresholds of the `upcoming` searches, of which the last is taken first.
    pub fn new(upcoming: Vec<(Discs, i32)>) -> TaskQueue {
        TaskQueue { upcoming: Mutex::new(upcoming), ..TaskQueue::default() }
    }

    pub fn take_upcoming(&self) -> Option<(Discs, i32)> {
        self.upcoming.lock().unwrap_or_else(PoisonError::into_inner).pop()
    }

    fn tasks(&self) -> MutexGuard<'_, VecDeque<Arc<Task>>> {
        self.tasks.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn offer(&self, task: Arc<Task>) {
        self.tasks().push_back(task);
        self.news.notify_all();
    }

    pub fn take(&self) -> Option<Arc<Task>> {
        self.tasks().pop_front()
    }

    /// Gives a task its answer.
    pub fn answer(&self, task: &Task, score: i32, work: u64) {
        task.answer.get_or_init(|| (score, work));
        self.news.notify_all();
    }

    /// Notes whether a thread is short of work, given what it last said.
    pub fn set_wanting(&self, was_wanting: &mut bool, is_wanting: bool) {
        match (std::mem::replace(was_wanting, is_wanting), is_wanting) {
            (false, true) => drop(self.wanting.fetch_add(1, Relaxed)),
            (true, false) => drop(self.wanting.fetch_sub(1, Relaxed)),
            _ => {}
        }
    }

    /// How many more tasks the other threads want.
    pub fn demand(&self, is_wanting: bool) -> usize {
        match self.wanting.load(Relaxed) - usize::from(is_wanting) {
            0 => 0,
            wanting => wanting.saturating_sub(self.tasks().len()),
        }
    }

    /// Waits for a task or an answer, unless the root has its own.
    pub fn wait(&self, root: &Task) {
        let tasks = self.tasks();
        if tasks.is_empty() && root.answer.get().is_none() {
            drop(self.news.wait_timeout(tasks, LONGEST_WAIT));
        }
    }
}
