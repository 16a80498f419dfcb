//! One step of value iteration on one row of a part. Every value is the chance that the rows' side wins.

use super::index::{Goal, Goals, as_opponent_sees};
use super::moves::{ColumnMoves, FACES, NO_MOVE, WON, moves};
use super::stored::Successor;
use crate::die::Die;
use crate::rules::{LAP, each};

/// Room for any column, and a little more so that the planes do not compete for the same lines of the cache.
const WIDTH: usize = (1 << 16) + 272;
/// Where a side cannot move, a position depends on itself, and is iterated until it changes by less than this.
const SETTLED: f32 = 2e-7;

/// A row's chances, by plane and column.
pub(super) type Row = Vec<f32>;

/// What the rows of a part are worked out from.
pub(super) struct Sources {
    pub die: Die,
    pub goals: Goals,
    pub column_moves: ColumnMoves,
    /// The parts that the rows' side can move to, each with its goal.
    pub row_successors: Vec<(Goal, Successor)>,
    /// Those that the columns' side can move to.
    pub column_successors: Vec<Successor>,
    /// The chances after a move of the rows' side, in the rows that are within a roll of the one in hand.
    pub after_own_move: Vec<Row>,
    /// The chances after a move of the columns' side, in the rows that a capture can lead to. A capture goes backward,
    /// so these are from the sweep before. They are all that one sweep takes from another.
    pub after_capture: Vec<Row>,
}

/// One thread's memory for the row in hand.
pub(super) struct RowSolver {
    /// For each face and column, the chance once the rows' side has made its best move.
    best_move: [Vec<f32>; FACES],
    /// The same for the worst capture that the columns' side can make.
    worst_capture: [Vec<f32>; FACES],
    /// For each plane, the chances after a move of the columns' side.
    after_other_move: Vec<[f32; WIDTH]>,
    /// The columns in which no two pieces share a square.
    possible: Vec<u16>,
}

impl RowSolver {
    pub fn new(sources: &Sources) -> RowSolver {
        let columns = sources.column_moves.passes.len();
        let mut after_other_move = vec![[0.0; WIDTH]; sources.die.planes()];
        for plane in &mut after_other_move {
            (plane[usize::from(WON)], plane[usize::from(NO_MOVE)]) = (0.0, 1.0);
        }
        let by_face = || std::array::from_fn(|_| vec![0.0; columns]);
        RowSolver {
            best_move: by_face(),
            worst_capture: by_face(),
            after_other_move,
            possible: vec![0; columns],
        }
    }

    /// A plane of the last row's chances after a move of the columns' side.
    pub fn after_other_move(&self, plane: usize) -> &[f32] {
        &self.after_other_move[plane][..self.possible.len()]
    }

    /// Works out a row, and puts its chances after a move of the rows' side in `after_own_move`.
    ///
    /// Where two pieces would share a square, those are 0 and the others are 1. A capture can thus be tried as if it
    /// were a plain move, which is never chosen, and then again as what it is.
    pub fn solve(&mut self, sources: &Sources, row: usize, after_own_move: &mut Row) {
        let track = sources.goals.0.placings().tracks[row];
        let passes = (0..FACES).map(|face| u8::from(!self.try_own_moves(sources, track, face)) << face).sum();
        self.try_captures(sources, track);
        for (plane, chances) in self.after_other_move.iter_mut().enumerate() {
            let (own, mut rest) = chances.split_at_mut(self.possible.len());
            own.fill(1.0);
            for successor in sources.column_successors.iter().map(|part| part.row(row, plane)) {
                let into = rest.split_off_mut(..successor.len()).expect("every column has room");
                into.iter_mut().zip(successor).for_each(|(chance, stored)| *chance = stored);
            }
        }
        after_own_move.clear();
        after_own_move.resize(sources.die.planes() * self.possible.len(), 0.0);

        let (taken, mut count) = (as_opponent_sees(track), 0);
        for (column, other) in (0..).zip(&sources.goals.1.placings().tracks) {
            self.possible[count] = column;
            count += usize::from(other & taken == 0);
        }
        match sources.die {
            Die::Fair => self.solve_columns::<true>(&sources.column_moves, count, passes, after_own_move),
            Die::PopOMatic => {
                self.solve_columns::<false>(&sources.column_moves, count, passes, after_own_move)
            }
        }
    }

    /// Finds the best move of the rows' side with one face in every column, and says whether it has any.
    fn try_own_moves(&mut self, sources: &Sources, track: u32, face: usize) -> bool {
        let (goal, plane, best) = (sources.goals.0, sources.die.plane(face), &mut self.best_move[face]);
        let moves = moves(goal.with(track), face);
        best.fill(0.0);
        for &(after, square) in &moves {
            let (reached, row) = (Goal::of(after), Goal::of(after).placings().place(after));
            if square < LAP {
                let chances = &sources.after_own_move[row][plane * best.len()..][..best.len()];
                raise(best, chances.iter().copied());
                let victim = as_opponent_sees(1 << square).trailing_zeros() as usize;
                for &(column, without) in &sources.column_moves.captured[victim] {
                    best[usize::from(column)] =
                        larger(best[usize::from(column)], chances[usize::from(without)]);
                }
            } else if let Some((_, part)) = sources.row_successors.iter().find(|part| part.0 == reached) {
                raise(best, part.row(row, plane));
            } else {
                best.fill(1.0);
            }
        }
        !moves.is_empty()
    }

    fn try_captures(&mut self, sources: &Sources, track: u32) {
        for (face, worst) in self.worst_capture.iter_mut().enumerate() {
            worst.fill(1.0);
            for square in each(track) {
                let row = &sources.after_capture[sources.goals.0.placings().place(track ^ 1 << square)];
                let chances = &row[sources.die.plane(face) * worst.len()..];
                let landing = as_opponent_sees(1 << square).trailing_zeros() as usize;
                for &(column, after) in &sources.column_moves.landing[landing][face] {
                    worst[usize::from(column)] =
                        smaller(worst[usize::from(column)], chances[usize::from(after)]);
                }
            }
        }
    }

    /// Goes through the first `count` possible columns, each after those that its moves lead to. `passes` has a bit
    /// for each face with which the rows' side cannot move.
    fn solve_columns<const IS_FAIR: bool>(
        &mut self,
        moves: &ColumnMoves,
        count: usize,
        passes: u8,
        out: &mut [f32],
    ) {
        let die = if IS_FAIR { Die::Fair } else { Die::PopOMatic };
        let (columns, planes) = (self.possible.len(), &mut self.after_other_move[..die.planes()]);
        let [best_move, worst_capture] =
            [&self.best_move, &self.worst_capture].map(|faces| faces.each_ref().map(|it| &it[..columns]));
        for column in self.possible[..count].iter().map(|&column| usize::from(column)) {
            let (mut own, mut other) = ([0.0; FACES], [0.0; FACES]);
            for (face, &[a, b, c, d]) in moves.targets[column].iter().enumerate() {
                let after = |target: u16| planes[die.plane(face)][usize::from(target)];
                let worst = smaller(smaller(after(a), after(b)), smaller(after(c), after(d)));
                (own[face], other[face]) =
                    (best_move[face][column], smaller(worst, worst_capture[face][column]));
            }
            let [after_own, after_other] = match [passes, moves.passes[column]] {
                [0, 0] => after_moves(die, [own, other]),
                passes => with_passes(die, [own, other], passes),
            };
            for plane in 0..die.planes() {
                let face = if plane + 1 == die.planes() { FACES - 1 } else { plane };
                (out[plane * columns + column], planes[plane][column]) = (after_own[face], after_other[face]);
            }
        }
    }
}

/// For the rows' side and for the other, a chance for each face.
type ByFace = [[f32; FACES]; 2];

/// For each face that the die may show, the average of the chances after each roll.
#[inline(always)]
fn before_rolling(die: Die, rolled: [f32; FACES]) -> [f32; FACES] {
    let chance = |face| die.probability(1, face) as f32;
    let sum = (rolled[0] + rolled[1]) + (rolled[2] + rolled[3]) + (rolled[4] + rolled[5]);
    let mut averages = [chance(2) * sum; FACES];
    if die == Die::PopOMatic {
        let (same, opposite) = (chance(1) - chance(2), chance(6) - chance(2));
        for (last, average) in averages.iter_mut().enumerate() {
            *average += same * rolled[last] + opposite * rolled[FACES - 1 - last];
        }
    }
    averages
}

/// From the chances once each side has rolled each face, those right after it has moved into this position with it.
#[inline(always)]
fn after_moves(die: Die, [own, other]: ByFace) -> ByFace {
    let (mut after_own, mut after_other) = (before_rolling(die, other), before_rolling(die, own));
    // Whoever has moved with a six rolls again.
    std::mem::swap(&mut after_own[FACES - 1], &mut after_other[FACES - 1]);
    [after_own, after_other]
}

/// The same where some rolls leave the position as it is. It rises from below, so it never exceeds the truth.
#[inline(never)]
fn with_passes(die: Die, mut rolled: ByFace, passes: [u8; 2]) -> ByFace {
    let mut after = ByFace::default();
    loop {
        for side in 0..2 {
            each(passes[side].into())
                .for_each(|face| rolled[side][face as usize] = after[side][face as usize]);
        }
        let before = std::mem::replace(&mut after, after_moves(die, rolled));
        if after.as_flattened().iter().zip(before.as_flattened()).all(|(new, old)| new - old < SETTLED) {
            return after;
        }
    }
}

// These two are one instruction each, where `f32::max` and `f32::min` have to allow for NaN.
#[inline(always)]
fn larger(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

#[inline(always)]
fn smaller(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

#[inline(always)]
fn raise(best: &mut [f32], chances: impl Iterator<Item = f32>) {
    best.iter_mut().zip(chances).for_each(|(best, chance)| *best = larger(*best, chance));
}
