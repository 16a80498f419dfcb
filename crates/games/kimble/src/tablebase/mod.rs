//! The solution of Kimble for two: the chance of winning from every position, with perfect play.

mod index;
mod iteration;
mod moves;
mod row;
mod stored;
#[cfg(test)]
mod tests;

use std::ops::RangeInclusive;
use std::sync::OnceLock;

use plyforge_core::{Error, Game, Notation, Result, Rng, Seat, Turn, ensure};
use plyforge_search::solve::{ValueTable, move_payoffs};
use plyforge_search::tablebase::{Checked, Part, PartFile, PartFolder, Progress, Tablebase, unreadable};
use rayon::prelude::*;

use self::index::{Goal, Goals, as_opponent_sees};
use crate::die::Die;
use crate::rules::PIECES;
use crate::{Kimble, State};

/// The version of what the files' numbers mean.
const ENCODING: u32 = 1;
/// A check looks at this many random positions of each part.
const SAMPLE: usize = 20_000;

/// The table of one die. Each part's file is opened when it is first needed.
pub(crate) struct WinningChances {
    game: Kimble,
    folder: PartFolder,
    files: [OnceLock<Box<PartFile>>; 256],
}

impl WinningChances {
    pub fn new(game: Kimble) -> WinningChances {
        let name = if game.die == Die::Fair { "kimble-fair" } else { "kimble-popomatic" };
        WinningChances::in_folder(game, PartFolder::in_cache(name, game.spec(), ENCODING))
    }

    fn in_folder(game: Kimble, folder: PartFolder) -> WinningChances {
        WinningChances { game, folder, files: [const { OnceLock::new() }; 256] }
    }

    fn file(&self, goals: Goals) -> Option<&PartFile> {
        let file = &self.files[usize::from(goals.0.0 << 4 | goals.1.0)];
        if file.get().is_none() {
            let _ = file.set(Box::new(self.folder.open(&goals.name())?));
        }
        file.get().map(|file| &**file)
    }

    /// The expected payoff that follows from those after each roll or move.
    fn backed_up(&self, state: &State) -> Option<f64> {
        let payoffs = move_payoffs(&self.game, self, state)?.into_iter();
        match self.game.turn(state) {
            Turn::Chance => {
                Some(payoffs.map(|(roll, payoff)| self.game.probability(state, roll) * payoff).sum())
            }
            _ => payoffs.map(|(_, payoff)| payoff).reduce(f64::max),
        }
    }

    fn check_part(&self, goals: Goals) -> Option<Checked> {
        let error = self.file(goals)?.notes.error;
        let (mut rng, mut checked) =
            (Rng::stream(0, u64::from(goals.0.0 << 4 | goals.1.0)), Checked::default());
        for _ in 0..SAMPLE.min(goals.positions()) {
            let [own, other] = [goals.0, goals.1].map(|goal| {
                let tracks = &goal.placings().tracks;
                goal.with(tracks[rng.below(tracks.len())])
            });
            if as_opponent_sees(own) & other == 0 {
                let face = 1 + rng.below(6) as u8;
                let state = State { pieces: [own, other, 0, 0], seat: Seat::FIRST, face, rolled: false };
                // Both may be off by the error, and a payoff spans twice what a chance does.
                checked.wrong +=
                    u64::from((self.payoff(&state)? - self.backed_up(&state)?).abs() > 4.0 * error);
                checked.positions += 1;
            }
        }
        Some(checked)
    }
}

impl ValueTable<Kimble> for WinningChances {
    fn payoff(&self, state: &State) -> Option<f64> {
        if self.game.players != 2 || self.game.mine {
            return None;
        }
        let [own, other] = [state.seat, state.seat.opponent()].map(|seat| state.pieces[seat.index()]);
        match self.game.turn(state) {
            Turn::Over(payoffs) => Some(payoffs[state.seat]),
            Turn::Chance if state.face > 0 => {
                let goals = Goals(Goal::of(own), Goal::of(other));
                let face = usize::from(state.face - 1);
                Some(
                    2.0 * stored::chance(self.file(goals)?, self.game.die, goals.place(own, other), face)?
                        - 1.0,
                )
            }
            _ => self.backed_up(state),
        }
    }

    fn advice(&self) -> String {
        match self.sizes() {
            Ok(_) => format!(
                "the table that solves this is missing or damaged; `plyforge tables build {}` makes it",
                self.folder.game
            ),
            Err(error) => format!("{error}; analyse this with best"),
        }
    }
}

impl Tablebase for WinningChances {
    fn folder(&self) -> &PartFolder {
        &self.folder
    }

    fn sizes(&self) -> Result<RangeInclusive<u32>> {
        ensure!(
            self.game.players == 2 && !self.game.mine,
            "only Kimble with players=2, and without mines, is solved"
        );
        Ok(1..=PIECES)
    }

    fn usual_size(&self) -> u32 {
        PIECES
    }

    fn parts(&self, pieces: u32) -> Vec<Part> {
        let seconds_for_one = if self.game.die == Die::Fair { 5e-7 } else { 8e-7 };
        let part = |goals: Goals| Part {
            name: goals.name(),
            pieces: goals.0.missing().max(goals.1.missing()) as u32,
            positions: goals.positions() as u64,
            bytes: (2 * self.game.die.stored_faces() * goals.positions()) as u64,
            seconds: seconds_for_one * goals.positions() as f64,
        };
        Goals::all().into_iter().map(part).filter(|part| part.pieces <= pieces).collect()
    }

    fn memory(&self, parts: &[Part], _: usize) -> u64 {
        let wanted =
            Goals::all().into_iter().filter(|goals| parts.iter().any(|part| part.name == goals.name()));
        wanted.map(|goals| iteration::memory(self.game.die, goals)).max().unwrap_or(0)
    }

    fn build(&self, progress: &Progress) -> Result<(), Error> {
        for goals in Goals::all().into_iter().filter(|goals| goals.0.0 <= goals.1.0) {
            if !progress.watch.is_stopped()
                && [goals, goals.mirror()].iter().any(|it| progress.has(&it.name()))
            {
                iteration::solve(&self.folder, self.game.die, goals, progress)?;
            }
        }
        Ok(())
    }

    fn check(&self, progress: &Progress) -> Result<Checked, Error> {
        let check = |goals: Goals| {
            let checked = self.check_part(goals).ok_or_else(|| unreadable(&self.folder, &goals.name()));
            progress.finish(&goals.name());
            checked
        };
        let wanted = |goals: &Goals| progress.has(&goals.name()) && !progress.watch.is_stopped();
        Goals::all().into_par_iter().filter(wanted).map(check).sum()
    }
}
