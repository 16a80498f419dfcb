//! One side's moves as changes of row or column, which are worked out once for a whole part.

use arrayvec::ArrayVec;
use plyforge_core::{Game, Seat};

use super::index::Goal;
use crate::die::Die;
use crate::rules::{LAP, PIECES, each};
use crate::{Kimble, Move, State};

pub(super) const FACES: usize = 6;
/// The column after a move that wins.
pub(super) const WON: u16 = u16::MAX;
/// The column that stands for a move where there is none.
pub(super) const NO_MOVE: u16 = u16::MAX - 1;

/// A side's pieces after each of its moves with a roll of `face + 1`, and the square on which the piece lands. The
/// other side's pieces never block a move.
pub(super) fn moves(pieces: u32, face: usize) -> ArrayVec<(u32, u32), { PIECES as usize }> {
    let game = Kimble { players: 2, die: Die::Fair, mine: false };
    let state = State { pieces: [pieces, 0, 0, 0], seat: Seat::FIRST, face: face as u8 + 1, rolled: true };
    let mut found = ArrayVec::new();
    game.moves(&state, |mv| {
        if mv != Move::Pass {
            found.push((game.play(&state, mv).pieces[0], mv.destination(state.face)));
        }
    });
    found
}

/// A column, and the one that it changes to.
type Change = (u16, u16);

/// The moves of the side whose placings are a part's columns. After those come the columns of each of its goal's
/// successors in turn, so that a move into the goal is a change of column like any other.
pub(super) struct ColumnMoves {
    /// For each column and face.
    pub targets: Vec<[[u16; PIECES as usize]; FACES]>,
    /// For each column, a bit for each face with which it cannot move.
    pub passes: Vec<u8>,
    /// For each square and face, the moves that land there.
    pub landing: [[Vec<Change>; FACES]; LAP as usize],
    /// For each square, what becomes of each column when its piece there is captured.
    pub captured: [Vec<Change>; LAP as usize],
}

impl ColumnMoves {
    pub fn new(goal: Goal) -> ColumnMoves {
        let column_of = |pieces: u32| {
            let reached = Goal::of(pieces);
            let earlier = [goal].into_iter().chain(goal.successors()).take_while(|&it| it != reached);
            match reached {
                Goal::FULL => WON,
                _ => {
                    (earlier.map(|it| it.placings().tracks.len()).sum::<usize>()
                        + reached.placings().place(pieces)) as u16
                }
            }
        };
        let (landing, captured) = Default::default();
        let mut all = ColumnMoves { targets: Vec::new(), passes: Vec::new(), landing, captured };
        for (column, &track) in (0..).zip(&goal.placings().tracks) {
            let (pieces, mut targets, mut passes) =
                (goal.with(track), [[NO_MOVE; PIECES as usize]; FACES], 0);
            for (face, targets) in targets.iter_mut().enumerate() {
                let moves = moves(pieces, face);
                passes |= u8::from(moves.is_empty()) << face;
                for (target, (after, square)) in targets.iter_mut().zip(moves) {
                    *target = column_of(after);
                    if let Some(landing) = all.landing.get_mut(square as usize) {
                        landing[face].push((column, *target));
                    }
                }
            }
            for square in each(track) {
                all.captured[square as usize].push((column, column_of(pieces ^ 1 << square)));
            }
            all.targets.push(targets);
            all.passes.push(passes);
        }
        all
    }
}
