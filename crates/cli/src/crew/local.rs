//! The threads of `solve`. They work on one position together, until so many are waiting that each does better
//! to take its own, with a share of the table.

use std::collections::VecDeque;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::Context;
use plyforge_core::InputError;
use plyforge_engine::{AnyPosition, AnySolver};
use plyforge_search::Watch;
use plyforge_search::solve::Solution;

use super::{Answer, Crew, Desk, Orders, fresh};
use crate::read_ahead::Upcoming;

/// With fewer positions waiting for each thread, most threads would end up waiting for the hardest.
const MANY: usize = 16;

type Job = (AnyPosition, Sender<Answer>);

pub struct LocalCrew {
    orders: Orders,
    desk: Desk,
    /// Until they part.
    together: Option<AnySolver>,
    jobs: Sender<Job>,
    open_jobs: Arc<Mutex<Receiver<Job>>>,
    /// The line of each job that is handed out, and where its answer comes.
    handed_out: VecDeque<(Option<usize>, Receiver<Answer>)>,
}

impl Crew for LocalCrew {
    fn solve(
        &mut self,
        position: &AnyPosition,
        line: Option<usize>,
        upcoming: &Upcoming,
    ) -> anyhow::Result<Solution<String>> {
        if let Some(solver) = &mut self.together {
            if self.orders.threads == 1 || upcoming.len() < MANY * self.orders.threads.min(32) {
                return Ok(self.desk.solve(solver, position)?);
            }
            // This is no fault of the line's, and the later lines have nobody to answer them.
            self.part().map_err(|error| anyhow::anyhow!("{error:#}"))?;
        }
        if self.handed_out.is_empty() {
            self.hand_out(position, line);
        }
        let last = self.handed_out.back().and_then(|job| job.0);
        fresh(upcoming, last).for_each(|(position, line)| self.hand_out(position, line));
        Ok(self
            .handed_out
            .pop_front()
            .and_then(|job| job.1.recv().ok())
            .context("a solver's thread has failed")??)
    }
}

impl LocalCrew {
    pub fn new(orders: Orders, watch: &Watch) -> Result<LocalCrew, InputError> {
        let (desk, (jobs, open_jobs)) = (Desk::new(&orders, watch)?, channel());
        Ok(LocalCrew {
            together: Some(desk.game.solver(orders.threads, orders.hash)?),
            orders,
            desk,
            jobs,
            open_jobs: Arc::new(Mutex::new(open_jobs)),
            handed_out: VecDeque::new(),
        })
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
            let (desk, jobs) = (self.desk.clone(), self.open_jobs.clone());
            let mut solver = desk.game.solver(1, self.orders.hash / self.orders.threads)?;
            let next_job = move || jobs.lock().unwrap_or_else(PoisonError::into_inner).recv().ok();
            let work = move || {
                std::iter::from_fn(next_job)
                    .try_for_each(|(position, answer)| answer.send(desk.solve(&mut solver, &position)).ok())
            };
            std::thread::Builder::new().stack_size(16 << 20).spawn(work).context("cannot start a thread")?;
        }
        Ok(())
    }
}
