//! The threads of `solve`. They work on one position together, until so many are waiting that each does better
//! to take its own, with a share of the table.

use std::collections::VecDeque;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::Context;
use plyforge::{AnyGame, AnyPosition, AnySolver, InputError, Solution, Watch};
use plyforge_engine::book::Reader;

use crate::read_ahead::Upcoming;

/// With fewer positions waiting for each thread, most threads would end up waiting for the hardest.
const MANY: usize = 16;

type Answer = Result<Solution<String>, InputError>;
type Job = (AnyPosition, Sender<Answer>);

#[derive(Clone)]
pub struct Orders {
    pub game: AnyGame,
    pub threads: usize,
    /// In megabytes, for all threads.
    pub hash: usize,
    pub is_weak: bool,
    /// Answers before any solver does.
    pub book: Option<Arc<Reader>>,
    pub watch: Watch,
}

impl Orders {
    fn solve(&self, solver: &mut AnySolver, position: &AnyPosition) -> Answer {
        if let Some(known) = self.book.as_ref().and_then(|book| book.solution(position)) {
            return Ok(if self.is_weak { known.signs() } else { known });
        }
        if self.is_weak {
            solver.solve_weakly(position, &self.watch)
        } else {
            solver.solve(position, &self.watch)
        }
    }
}

pub struct Crew {
    orders: Orders,
    /// Until they part.
    together: Option<AnySolver>,
    jobs: Sender<Job>,
    open_jobs: Arc<Mutex<Receiver<Job>>>,
    /// The line of each job that is handed out, and where its answer comes.
    handed_out: VecDeque<(Option<usize>, Receiver<Answer>)>,
}

impl Crew {
    pub fn new(orders: Orders) -> Result<Crew, InputError> {
        let (together, (jobs, open_jobs)) =
            (Some(orders.game.solver(orders.threads, orders.hash)?), channel());
        Ok(Crew {
            orders,
            together,
            jobs,
            open_jobs: Arc::new(Mutex::new(open_jobs)),
            handed_out: VecDeque::new(),
        })
    }

    /// Solves a position. It has to be asked about the `upcoming` ones next, in their order.
    pub fn solve(
        &mut self,
        position: &AnyPosition,
        line: Option<usize>,
        upcoming: &Upcoming,
    ) -> anyhow::Result<Solution<String>> {
        if let Some(solver) = &mut self.together {
            if self.orders.threads == 1 || upcoming.len() < MANY * self.orders.threads.min(32) {
                return Ok(self.orders.solve(solver, position)?);
            }
            // This is no fault of the line's, and the later lines have nobody to answer them.
            self.part().map_err(|error| anyhow::anyhow!("{error:#}"))?;
        }
        if self.handed_out.is_empty() {
            self.hand_out(position, line);
        }
        let last = self.handed_out.back().and_then(|job| job.0);
        let fresh =
            upcoming.partition_point(|entry| entry.as_ref().is_ok_and(|entry| Some(entry.line) <= last));
        for entry in upcoming.range(fresh..).flatten() {
            entry.position.iter().for_each(|position| self.hand_out(position, Some(entry.line)));
        }
        Ok(self
            .handed_out
            .pop_front()
            .and_then(|job| job.1.recv().ok())
            .context("a solver's thread has failed")??)
    }

    fn hand_out(&mut self, position: &AnyPosition, line: Option<usize>) {
        let (sender, answer) = channel();
        // The crew itself holds the other end.
        let _ = self.jobs.send((position.clone(), sender));
        self.handed_out.push_back((line, answer));
    }

    /// Starts a solver on each thread. They end with the crew.
    fn part(&mut self) -> anyhow::Result<()> {
        self.together = None;
        for _ in 0..self.orders.threads {
            let (orders, jobs) = (self.orders.clone(), self.open_jobs.clone());
            let mut solver = orders.game.solver(1, orders.hash / orders.threads)?;
            let next_job = move || jobs.lock().unwrap_or_else(PoisonError::into_inner).recv().ok();
            let work = move || {
                std::iter::from_fn(next_job)
                    .try_for_each(|(position, answer)| answer.send(orders.solve(&mut solver, &position)).ok())
            };
            std::thread::Builder::new().stack_size(16 << 20).spawn(work).context("cannot start a thread")?;
        }
        Ok(())
    }
}
