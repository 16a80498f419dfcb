//! Solving a part and its mirror by value iteration, with a bound on the error.
//!
//! A sweep takes the rows from the one that has come farthest, so only the capture of a piece of the rows' side leads
//! to a value of the sweep before. Those values start at 0, and so every value stays below the truth. The mirror
//! part gives the other side's chances in the same way. The true chances of the two sides add up to 1, so what ours
//! fall short of 1 bounds the error of both (interval iteration; Haddad and Monmege, 2014).

use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use plyforge_core::Error;
use plyforge_search::tablebase::{PartFolder, PartWriter, Progress};
use rayon::prelude::*;

use super::index::{Goal, Goals, count_sets, progress};
use super::moves::{ColumnMoves, FACES};
use super::row::{Row, RowSolver, Sources};
use super::stored::{CERTAIN, Mover, Successor};
use crate::die::Die;
use crate::rules::LAP;

/// The sweeps end when none changes a value by more than this.
const TOLERANCE: f32 = 8e-6;
/// What a part may add to the error by storing 16 bits, which is 8e-6, and by working in single precision.
const ROUNDING: f64 = 1.6e-5;

/// About the bytes of memory that it takes to solve a part.
pub(super) fn memory(die: Die, Goals(own, other): Goals) -> u64 {
    let size = |goal: Goal| count_sets(LAP, goal.missing());
    let successors = |goal: Goal| goal.successors().map(size).sum::<usize>();
    let stored = successors(own) * size(other) + size(own) * successors(other);
    // Up to a fifth of the rows are within a roll of each other.
    let rows = count_sets(LAP, own.missing() - 1) + size(own) / 5;
    (die.planes() * (2 * stored + 4 * rows * size(other))) as u64 * if own == other { 1 } else { 2 }
}

/// Solves a part and its mirror, and writes their files unless it is stopped first.
pub(super) fn solve(folder: &PartFolder, die: Die, goals: Goals, progress: &Progress) -> Result<(), Error> {
    let both = &[goals, goals.mirror()][..if goals.0 == goals.1 { 1 } else { 2 }];
    let mut parts: Vec<_> =
        both.iter().map(|&goals| Iteration::new(folder, die, goals)).collect::<Result<_, _>>()?;
    for part in &mut parts {
        for sweep in 1.. {
            let Some(change) = part.improve(progress)? else { return Ok(()) };
            progress.note(&format!(", sweep {sweep} changed {change:.6}"));
            if change < TOLERANCE {
                break;
            }
        }
    }
    let (mut writers, mut gap) = (Vec::new(), 0f32);
    for _ in both {
        let (part, rest) = parts.split_first_mut().expect("there is a part");
        let mut writer = folder.create(&part.sources.goals.name())?;
        let mirror = rest.first().map(|mirror| &mirror.sources);
        let Some(found) = part.write(mirror, &mut writer, progress)? else { return Ok(()) };
        parts.reverse();
        gap = gap.max(found);
        writers.push(writer);
    }
    let inherited = parts.iter().map(Iteration::inherited_error).fold(0.0, f64::max);
    for (writer, goals) in writers.into_iter().zip(both) {
        writer.finish(inherited + f64::from(gap) + ROUNDING)?;
        progress.finish(&goals.name());
    }
    Ok(())
}

/// The state of one part's iteration.
struct Iteration {
    sources: Sources,
    /// The rows that have come equally far, which do not depend on each other.
    levels: Vec<Range<usize>>,
    spare_rows: Vec<Row>,
    /// One for each thread.
    solvers: Vec<Mutex<RowSolver>>,
}

impl Iteration {
    fn new(folder: &PartFolder, die: Die, goals: Goals) -> Result<Iteration, Error> {
        let (Goals(own, other), tracks) = (goals, &goals.0.placings().tracks);
        let by_rows =
            |goal| Ok::<_, Error>((goal, Successor::read(folder, die, Goals(goal, other), Mover::Rows)?));
        let by_columns = |goal| Successor::read(folder, die, Goals(own, goal), Mover::Columns);
        let row_size = die.planes() * other.placings().tracks.len();
        let after_capture = |track: &u32| {
            let has_piece_in_base = (track.count_ones() as usize) < own.missing();
            vec![0.0; if has_piece_in_base { row_size } else { 0 }]
        };
        let sources = Sources {
            die,
            goals,
            column_moves: ColumnMoves::new(other),
            row_successors: Vec::from_iter(own.successors())
                .into_par_iter()
                .map(by_rows)
                .collect::<Result<_, _>>()?,
            column_successors: Vec::from_iter(other.successors())
                .into_par_iter()
                .map(by_columns)
                .collect::<Result<_, _>>()?,
            after_own_move: vec![Row::new(); tracks.len()],
            after_capture: tracks.iter().map(after_capture).collect(),
        };
        let mut levels: Vec<Range<usize>> = Vec::new();
        for level in tracks.chunk_by(|&a, &b| progress(a) == progress(b)) {
            let start = levels.last().map_or(0, |last| last.end);
            levels.push(start..start + level.len());
        }
        let solvers =
            (0..rayon::current_num_threads()).map(|_| Mutex::new(RowSolver::new(&sources))).collect();
        Ok(Iteration { sources, levels, spare_rows: Vec::new(), solvers })
    }

    fn inherited_error(&self) -> f64 {
        let by_rows = self.sources.row_successors.iter().map(|part| &part.1);
        by_rows.chain(&self.sources.column_successors).map(|part| part.error).fold(0.0, f64::max)
    }

    /// Works out every row, unless it is stopped. `look` sees each with its chances after an own move, and `take` is
    /// given what that returns, in the order of the rows.
    fn sweep<T: Send>(
        &mut self,
        progress: &Progress,
        look: impl Fn(&Sources, usize, &Row, &RowSolver) -> T + Sync,
        mut take: impl FnMut(&mut Sources, usize, T) -> Result<(), Error>,
    ) -> Result<bool, Error> {
        let Iteration { sources, levels, spare_rows, solvers } = self;
        for (index, level) in levels.iter().enumerate() {
            if progress.watch.is_stopped() {
                return Ok(false);
            }
            // No move reaches that level from here on.
            let out_of_reach = levels[(index + levels.len() - FACES - 1) % levels.len()].clone();
            spare_rows.extend(
                sources.after_own_move[out_of_reach]
                    .iter_mut()
                    .map(std::mem::take)
                    .filter(|it| !it.is_empty()),
            );
            let rows = Vec::from_iter(level.clone().map(|row| (row, spare_rows.pop().unwrap_or_default())));
            let solve = |(row, mut chances): (usize, Row)| {
                let solver = &solvers[rayon::current_thread_index().unwrap_or(0) % solvers.len()];
                let mut solver = solver.lock().unwrap_or_else(PoisonError::into_inner);
                solver.solve(sources, row, &mut chances);
                (row, look(sources, row, &chances, &solver), chances)
            };
            for (row, seen, chances) in Vec::from_par_iter(rows.into_par_iter().map(solve)) {
                sources.after_own_move[row] = chances;
                take(sources, row, seen)?;
            }
        }
        Ok(true)
    }

    /// Makes a sweep, and returns the most that it has changed a value.
    fn improve(&mut self, progress: &Progress) -> Result<Option<f32>, Error> {
        let look = |sources: &Sources, row: usize, _: &Row, solver: &RowSolver| {
            let old = &sources.after_capture[row];
            let planes = if old.is_empty() { 0 } else { sources.die.planes() };
            let new = Vec::from_iter((0..planes).map(|plane| solver.after_other_move(plane))).concat();
            // The bits of positive numbers are in their order, and a maximum of whole numbers is vectorised.
            let change = old.iter().zip(&new).map(|(old, new)| (new - old).abs().to_bits());
            (f32::from_bits(change.max().unwrap_or(0)), new)
        };
        let mut most = 0f32;
        let is_whole = self.sweep(progress, look, |sources, row, (change, new)| {
            (most, sources.after_capture[row]) = (most.max(change), new);
            Ok(())
        })?;
        Ok(is_whole.then_some(most))
    }

    /// Makes a last sweep, and writes it. Returns the most by which its chances and the mirror's fall short of 1,
    /// in the positions that the mirror's last sweep takes from the one before. Without a `mirror`, it is its own.
    fn write(
        &mut self,
        mirror: Option<&Sources>,
        writer: &mut PartWriter,
        progress: &Progress,
    ) -> Result<Option<f32>, Error> {
        let look = |sources: &Sources, row: usize, after_own_move: &Row, solver: &RowSolver| {
            let (die, rows, columns) = (sources.die, sources.goals.0.placings(), sources.goals.1.placings());
            let [height, width] = [rows, columns].map(|it| it.tracks.len());
            let (mut bytes, mut gap) = (Vec::with_capacity(2 * die.stored_faces() * width), 0f32);
            for column in columns.beside(rows.tracks[row]) {
                for face in 0..die.stored_faces() {
                    let to_roll = match face + 1 {
                        FACES => after_own_move[face * width + column],
                        _ => solver.after_other_move(face)[column],
                    };
                    bytes.extend(((to_roll * f32::from(CERTAIN) + 0.5) as u16).to_le_bytes());
                }
                for (plane, theirs) in
                    mirror.unwrap_or(sources).after_capture[column].chunks_exact(height).enumerate()
                {
                    gap = gap.max(1.0 - after_own_move[plane * width + column] - theirs[row]);
                }
            }
            (bytes, gap)
        };
        let mut most = 0f32;
        let is_whole = self.sweep(progress, look, |_, _, (bytes, gap)| {
            most = most.max(gap);
            Ok(writer.write(&bytes)?)
        })?;
        Ok(is_whole.then_some(most))
    }
}
