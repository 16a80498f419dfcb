//! The threads of `solve`. They work on one position together, until so many are waiting that each does better
//! to take its own, with a share of the table.

use std::collections::VecDeque;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex, PoisonError};

use plyforge_core::{Error, Result};
use plyforge_search::{AnyPosition, AnySolver, Watch};

use super::pool::{Answer, Index, PositionSolver, SolveSettings, SolverPool, Upcoming, not_yet_started};

/// With fewer positions waiting for each thread, most threads would end up waiting for the hardest.
const MANY: usize = 16;

type Assignment = (AnyPosition, Sender<Answer>);

pub struct LocalPool {
    settings: SolveSettings,
    position_solver: PositionSolver,
    /// The one solver of all the threads, until each takes positions of its own.
    shared_solver: Option<AnySolver>,
    assignments: Sender<Assignment>,
    open_assignments: Arc<Mutex<Receiver<Assignment>>>,
    /// The index of each assignment that is handed out, and where its answer comes.
    handed_out: VecDeque<(Index, Receiver<Answer>)>,
}

impl SolverPool for LocalPool {
    fn solve(&mut self, position: &AnyPosition, index: Index, upcoming: &Upcoming) -> Result<Answer, Error> {
        if let Some(solver) = &mut self.shared_solver {
            if self.settings.threads == 1 || upcoming.len() < MANY * self.settings.threads.min(32) {
                return Ok(self.position_solver.solve(solver, position));
            }
            // If the workers cannot start, the whole job fails, and not only this position.
            self.start_workers().map_err(|error| Error::Failed(error.to_string()))?;
        }
        if self.handed_out.is_empty() {
            self.hand_out(position, index);
        }
        let last = self.handed_out.back().and_then(|assignment| assignment.0);
        not_yet_started(upcoming, last).for_each(|(position, index)| self.hand_out(position, index));
        let answer = self.handed_out.pop_front().and_then(|assignment| assignment.1.recv().ok());
        answer.ok_or_else(|| Error::Failed("a solver's thread has failed".to_owned()))
    }
}

impl LocalPool {
    pub fn new(settings: SolveSettings, watch: &Watch) -> Result<LocalPool> {
        let position_solver = PositionSolver::new(&settings, watch)?;
        let (assignments, open_assignments) = channel();
        Ok(LocalPool {
            shared_solver: Some(position_solver.game.solver(settings.threads, settings.hash)?),
            settings,
            position_solver,
            assignments,
            open_assignments: Arc::new(Mutex::new(open_assignments)),
            handed_out: VecDeque::new(),
        })
    }

    fn hand_out(&mut self, position: &AnyPosition, index: Index) {
        let (sender, answer) = channel();
        // The pool itself holds the other end.
        let _ = self.assignments.send((position.clone(), sender));
        self.handed_out.push_back((index, answer));
    }

    /// Starts a solver on each thread. They end with the pool.
    fn start_workers(&mut self) -> Result<(), Error> {
        self.shared_solver = None;
        for _ in 0..self.settings.threads {
            let position_solver = self.position_solver.clone();
            let assignments = self.open_assignments.clone();
            let mut solver = position_solver.game.solver(1, self.settings.hash / self.settings.threads)?;
            let next = move || assignments.lock().unwrap_or_else(PoisonError::into_inner).recv().ok();
            let work = move || {
                std::iter::from_fn(next).try_for_each(|(position, answer)| {
                    answer.send(position_solver.solve(&mut solver, &position)).ok()
                })
            };
            let thread = std::thread::Builder::new().stack_size(16 << 20).spawn(work);
            thread.map_err(|error| Error::Failed(format!("cannot start a thread: {error}")))?;
        }
        Ok(())
    }
}
