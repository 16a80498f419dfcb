//! Playing a run's games. Worker threads play them; the caller's thread takes the steps and saves the state.

use std::sync::Mutex;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::{Duration, Instant};

use itertools::Itertools;
use plyforge_core::{Error, Result, Seat, bail};
use plyforge_registry::AnyGame;

use super::player::TunedPlayer;
use super::spsa::Spsa;
use super::state::{State, StateFile};
use crate::openings::Openings;
use crate::played::Played;
use crate::run::{COMMIT_PERIOD, Referee, WorkerPool};
use crate::schedule::Schedule;
use crate::{Entrant, Format, Settings};

/// While no game ends, the caller's thread looks this often for a state to save and for a reason to stop.
const POLL_PERIOD: Duration = Duration::from_millis(50);
/// What a log calls the two candidates.
const NAMES: [&str; 2] = ["plus", "minus"];

/// A game's number, and the values of its two candidates.
type Task = (u64, [Vec<f64>; 2]);
/// A game's number, and the game.
type Finished = Result<(u64, Played)>;

/// What all games of a run have in common.
pub(super) struct Games<'a> {
    pub game: &'a AnyGame,
    pub player: &'a TunedPlayer,
    pub openings: &'a Openings,
    pub settings: &'a Settings,
    pub spsa: Spsa<'a>,
    pub file: Option<&'a StateFile>,
}

impl Games<'_> {
    /// Plays until the run is finished or stopped, or something fails. The games that were finished are saved.
    pub(super) fn play(&self, pool: &WorkerPool, state: &mut State) -> Result<(), Error> {
        let (task_sender, tasks) = channel();
        let tasks = &Mutex::new(tasks);
        let (started, seconds_before) = (Instant::now(), state.progress.seconds);
        let save = |state: &mut State| {
            state.progress.seconds = seconds_before + started.elapsed().as_secs_f64();
            self.show_progress(state);
            self.file.map_or(Ok(()), |file| file.write(state))
        };
        save(state)?;
        let played = std::thread::scope(|scope| {
            let (task_sender, (sender, finished)) = (task_sender, channel());
            let mut workers = Vec::new();
            for slot in 0..pool.threads.min(state.progress.open_games().count()) {
                let sender = sender.clone();
                let work = move || self.work(tasks, pool.cores_of(slot), &sender);
                match std::thread::Builder::new().spawn_scoped(scope, work) {
                    Ok(worker) => workers.push(worker),
                    Err(error) if slot == 0 => bail!("cannot start a thread: {error}"),
                    Err(_) => break,
                }
            }
            drop(sender);

            let (mut next, mut saved, mut is_saved) = (state.progress.open_games().start, started, true);
            // A worker ends early only if the run is stopped or has failed.
            while !state.progress.is_finished() && !workers.iter().any(|worker| worker.is_finished()) {
                let open = state.progress.open_games();
                for game in next.max(open.start)..open.end {
                    let task =
                        state.progress.candidates(&self.spsa, game).map(|candidates| (game, candidates));
                    task.into_iter().for_each(|task| drop(task_sender.send(task)));
                }
                next = open.end;
                if let Ok(game) = finished.recv_timeout(POLL_PERIOD) {
                    self.record(state, game?);
                    is_saved = false;
                }
                if !is_saved && saved.elapsed() >= COMMIT_PERIOD {
                    save(state)?;
                    (saved, is_saved) = (Instant::now(), true);
                }
            }
            drop(task_sender);
            for game in finished {
                self.record(state, game?);
            }
            Ok(())
        });
        played.and(save(state))
    }

    /// Plays games on one thread, until there are no more or nobody listens. Its bots have these cores.
    fn work(&self, tasks: &Mutex<Receiver<Task>>, cores: &[usize], finished: &Sender<Finished>) {
        let next_task = || tasks.lock().ok()?.recv().ok();
        while let Some(game) = next_task().and_then(|task| self.play_one(task, cores).transpose()) {
            if finished.send(game).is_err() {
                return;
            }
        }
    }

    /// The games are those of a match, whose players change after each pair. One that is stopped gives `None`.
    fn play_one(&self, (number, candidates): Task, cores: &[usize]) -> Result<Option<(u64, Played)>> {
        let [plus, minus] = candidates.map(|values| self.player.with(&values));
        let entrants = [plus?, minus?].map(|spec| Entrant::Spec(spec.into(), true));
        let Games { game, openings, settings, spsa, .. } = *self;
        let entrants = entrants.iter().zip(NAMES).collect();
        let referee = Referee { game, entrants, openings, seed: spsa.seed, settings };
        let scheduled = Schedule::new(Format::Match, 2, &[0, 1])?.game(number);
        let played = referee.game_player(cores)(&scheduled)?;
        Ok(played.map(|played| (number, played)))
    }

    fn record(&self, State { progress, .. }: &mut State, (number, played): (u64, Played)) {
        let seat = if played.players[0] == 0 { Seat::FIRST } else { Seat::SECOND };
        progress.record(&self.spsa, number, (2.0 * played.payoffs.share(seat)) as i8 - 1);
        progress.forfeits += u64::from(played.forfeit.is_some());
        progress.adjudicated += u64::from(played.is_adjudicated);
    }

    fn show_progress(&self, State { progress, .. }: &State) {
        let values = self.spsa.parameters.iter().zip(&progress.values);
        let values = values
            .map(|(parameter, &value)| format!("{}={}", parameter.name, parameter.nearest(value)))
            .join(" ");
        let (games, planned) = (progress.games(), 2 * self.spsa.iterations);
        self.settings.watch.set_note(format!("{games} of {planned} games, {values}"));
    }
}
