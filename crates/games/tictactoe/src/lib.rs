//! Tic-tac-toe.
//!
//! This crate is internal to plyforge and may change in any release. Depend on `plyforge`.

mod board_ui;
mod notation;
mod plugin;
mod rules;

use std::sync::Arc;

use plyforge_core::{About, Encoding, Hints, Inputs, Result, Seat, Spec, mix, square_symmetry};
use plyforge_files::read_weights;
use plyforge_search::{Playable, SharedEvaluation};

pub use crate::plugin::open;
use crate::rules::LINES;
pub use crate::rules::{Square, State, TicTacToe};

/// The game's description.
pub const ABOUT: About = About {
    title: "Tic-tac-toe",
    summary: "Tic-tac-toe",
    position: "nine of x, o and '.', row by row from a1 at the top left; a move is b2",
    score: "1 for a win, 0 for a draw, -1 for a loss",
    evaluations: &[("lines", "lines that hold one side's marks alone: two=3, one=1")],
    ..About::named("tictactoe")
};

impl Hints for TicTacToe {
    fn key(&self, state: &State) -> u64 {
        mix(1 << 32 | u64::from(state.marks[0]) << 16 | u64::from(state.marks[1]))
    }

    fn promise(&self, _: &State, square: Square) -> i32 {
        50 * LINES.iter().filter(|&line| line & square.bit() != 0).count() as i32
    }

    fn move_slot(&self, _: &State, square: Square) -> usize {
        square.index()
    }

    fn moves_left(&self, state: &State) -> Option<u32> {
        Some(9 - state.taken().count_ones())
    }

    /// Every first move draws, but most second moves lose.
    fn opening_plies(&self) -> u32 {
        1
    }
}

impl Playable for TicTacToe {
    #[inline]
    fn encoding(&self) -> Option<&dyn Encoding<Self>> {
        Some(self)
    }

    fn evaluation(&self, name: Option<&str>, spec: &mut Spec) -> Result<SharedEvaluation<Self>> {
        if let Some(name) = name.filter(|&name| name != "lines") {
            return Err(ABOUT.unknown_evaluation(name));
        }
        let [two, one] = read_weights(spec, [("two", 3.0), ("one", 1.0)])?;
        Ok(Arc::new(move |_: &TicTacToe, state: &State, seat: Seat| {
            let worth = |seat: Seat| -> f32 {
                let open = LINES.iter().filter(|&line| line & state.marks[seat.opponent().index()] == 0);
                let marks = open.map(|line| (line & state.marks[seat.index()]).count_ones());
                marks.map(|count| [0.0, one, two, two][count as usize]).sum()
            };
            f64::from(worth(seat) - worth(seat.opponent()))
        }))
    }
}

impl Encoding for TicTacToe {
    fn inputs(&self) -> usize {
        18
    }

    fn encode(&self, state: &State, inputs: &mut Inputs) {
        let [own, other] = [0, 1].map(|later| u64::from(state.marks[state.seat().index() ^ later]));
        inputs.set_each(own | other << 9, |bit| bit);
    }

    fn actions(&self) -> usize {
        9
    }

    fn action(&self, _: &State, square: Square) -> usize {
        square.index()
    }

    fn symmetries(&self) -> usize {
        8
    }

    fn map_state(&self, state: &State, symmetry: usize) -> State {
        let image = |square| square_symmetry(square, 3, symmetry);
        let map = |marks: u16| (0..9).map(|square| (marks >> square & 1) << image(square)).sum();
        State { marks: state.marks.map(map) }
    }

    fn map_move(&self, square: Square, symmetry: usize) -> Square {
        Square(square_symmetry(square.index(), 3, symmetry) as u8)
    }

    fn recipe(&self) -> &'static str {
        include_str!("recipe.toml")
    }
}

#[cfg(test)]
mod tests {
    use plyforge_core::{Game, Position, Turn, conformance, perft};

    use super::*;

    #[test]
    fn it_conforms_and_plays_as_recorded() {
        let start = Position::new(TicTacToe);
        conformance::check(&start, 300);
        conformance::check_encoding(&start, 50);
        insta::assert_snapshot!("playthrough", conformance::playthrough(&start, 1));
    }

    #[test]
    fn it_has_255168_games_and_549946_nodes() {
        fn games(state: &State) -> u64 {
            match TicTacToe.turn(state) {
                Turn::Over(_) => 1,
                _ => TicTacToe.legal_moves(state).iter().map(|&mv| games(&TicTacToe.play(state, mv))).sum(),
            }
        }
        assert_eq!(games(&TicTacToe.start()), 255_168);
        assert_eq!((0..=9).map(|depth| perft(&TicTacToe, &TicTacToe.start(), depth)).sum::<u64>(), 549_946);
    }
}
