//! Othello for a network: each side's discs and the legal moves, and an action for each square and the pass.

use plyforge_core::{Encoding, Inputs, square_symmetry};

use crate::board::each;
use crate::{Move, Othello, State};

impl Encoding for Othello {
    fn inputs(&self) -> usize {
        3 * self.board.area as usize
    }

    fn encode(&self, state: &State, inputs: &mut Inputs) {
        let area = self.board.area as usize;
        for (plane, squares) in [state.own, state.other, state.moves].into_iter().enumerate() {
            inputs.set_each(squares, |bit| plane * area + self.board.index_of(bit as u32));
        }
    }

    fn actions(&self) -> usize {
        self.board.area as usize + 1
    }

    fn action(&self, _: &State, mv: Move) -> usize {
        if mv == Move::PASS { self.board.area as usize } else { self.board.index_of(mv.0.into()) }
    }

    fn symmetries(&self) -> usize {
        8
    }

    fn map_state(&self, state: &State, symmetry: usize) -> State {
        let map = |discs| each(discs).map(|bit| 1 << square_symmetry(bit as usize, 8, symmetry)).sum();
        self.state(map(state.own), map(state.other), state.seat)
    }

    fn map_move(&self, mv: Move, symmetry: usize) -> Move {
        if mv == Move::PASS { mv } else { Move(square_symmetry(mv.0.into(), 8, symmetry) as u8) }
    }

    fn recipe(&self) -> &'static str {
        include_str!("recipe.toml")
    }
}

#[cfg(test)]
mod tests {
    use plyforge_core::{Position, Seat, Turn};
    use plyforge_search::net::Outcomes;

    use super::*;
    use crate::tests::game;

    #[test]
    fn thirty_two_discs_each_is_a_draw_for_both_in_training() {
        let full = Position::parse(game(""), &format!("{}{} X", "X".repeat(32), "O".repeat(32))).unwrap();
        let Turn::Over(payoffs) = full.turn() else { panic!("the board is full") };
        let outcomes = Outcomes::new(full.game().outcomes(), 2);
        let target = outcomes.certain(payoffs);
        for seat in [Seat::FIRST, Seat::SECOND] {
            assert_eq!(outcomes.shown_to(seat, target)[..3], [0.0, 0.0, 1.0]);
            assert_eq!(outcomes.worth(target, seat), 0.0);
        }
    }
}
