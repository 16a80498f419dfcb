//! The threads of `solve`. They work on one position together, until so many are waiting that each does better
//! to take its own, with a share of the table.

use std::collections::VecDeque;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex, PoisonError};

use plyforge_core::InputError;
use plyforge_engine::{AnyPosition, AnySolver};
use plyforge_search::Watch;
use plyforge_search::solve::Solution;

use super::Upcoming;
use super::pool::{Answer, SolveContext, SolveSettings, SolverPool, not_yet_started};
use crate::Error;

/// With fewer positions waiting for each thread, most threads would end up waiting for the hardest.
const MANY: usize = 16;

type Job = (AnyPosition, Sender<Answer>);

pub struct LocalPool {
    settings: SolveSettings,
    context: SolveContext,
    /// The one solver of all the threads, until each takes positions of its own.
    together: Option<AnySolver>,
    jobs: Sender<Job>,
    open_jobs: Arc<Mutex<Receiver<Job>>>,
    /// The line of each job that is handed out, and where its answer comes.
    handed_out: VecDeque<(Option<usize>, Receiver<Answer>)>,
}

impl SolverPool for LocalPool {
    fn solve(
        &mut self,
        position: &AnyPosition,
        line: Option<usize>,
        upcoming: &Upcoming,
    ) -> Result<Solution<String>, Error> {
        if let Some(solver) = &mut self.together {
            if self.settings.threads == 1 || upcoming.len() < MANY * self.settings.threads.min(32) {
                return Ok(self.context.solve(solver, position)?);
            }
            // This is no fault of the line's, and the later lines have nobody to answer them.
            self.split_up().map_err(|error| Error::Failed(error.to_string()))?;
        }
        if self.handed_out.is_empty() {
            self.hand_out(position, line);
        }
        let last = self.handed_out.back().and_then(|job| job.0);
        not_yet_started(upcoming, last).for_each(|(position, line)| self.hand_out(position, line));
        Ok(self
            .handed_out
            .pop_front()
            .and_then(|job| job.1.recv().ok())
            .ok_or_else(|| Error::Failed("a solver's thread has failed".to_owned()))??)
    }
}

impl LocalPool {
    pub fn new(settings: SolveSettings, watch: &Watch) -> Result<LocalPool, InputError> {
        let (context, (jobs, open_jobs)) = (SolveContext::new(&settings, watch)?, channel());
        Ok(LocalPool {
            together: Some(context.game.solver(settings.threads, settings.hash)?),
            settings,
            context,
            jobs,
            open_jobs: Arc::new(Mutex::new(open_jobs)),
            handed_out: VecDeque::new(),
        })
    }

    fn hand_out(&mut self, position: &AnyPosition, line: Option<usize>) {
        let (sender, answer) = channel();
        // The pool itself holds the other end.
        let _ = self.jobs.send((position.clone(), sender));
        self.handed_out.push_back((line, answer));
    }

    /// Starts a solver on each thread. They end with the pool.
    fn split_up(&mut self) -> Result<(), Error> {
        self.together = None;
        for _ in 0..self.settings.threads {
            let (context, jobs) = (self.context.clone(), self.open_jobs.clone());
            let mut solver = context.game.solver(1, self.settings.hash / self.settings.threads)?;
            let next_job = move || jobs.lock().unwrap_or_else(PoisonError::into_inner).recv().ok();
            let work = move || {
                std::iter::from_fn(next_job).try_for_each(|(position, answer)| {
                    answer.send(context.solve(&mut solver, &position)).ok()
                })
            };
            std::thread::Builder::new()
                .stack_size(16 << 20)
                .spawn(work)
                .map_err(|error| Error::Failed(format!("cannot start a thread: {error}")))?;
        }
        Ok(())
    }
}
