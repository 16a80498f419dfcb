//! The rules.

use plyforge_core::simd::{Level, Simd};
use plyforge_core::{Game, Payoffs, Rng, Seat, Turn, with_simd};

use crate::board::{Board, count, each};
use crate::kernel::Kernel;

/// Othello. Black, in seat 0, starts.
#[derive(Clone, Debug)]
pub struct Othello {
    pub(crate) board: Board,
    /// Whether a player without a move passes. If not, the game ends there.
    pub(crate) passes: bool,
    pub(crate) simd: Level,
}

/// The discs on the board, and whose turn it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct State {
    /// The discs of the side to move.
    pub(crate) own: u64,
    pub(crate) other: u64,
    /// Where it can move. Nearly every use of a state needs this, so it is found once.
    pub(crate) moves: u64,
    pub(crate) seat: Seat,
}

/// A square's bit number, or a pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Move(pub(crate) u8);

impl Move {
    pub(crate) const PASS: Move = Move(64);
}

impl State {
    #[inline(always)]
    pub(crate) fn discs(&self, seat: Seat) -> u64 {
        if seat == self.seat { self.own } else { self.other }
    }

    #[inline(always)]
    fn payoffs(&self) -> Payoffs {
        let lead = f64::from((count(self.discs(Seat::FIRST)) - count(self.discs(Seat::SECOND))).signum());
        Payoffs::new(&[lead, 0.0 - lead])
    }
}

impl Othello {
    /// The state with these discs, `seat` owning `own` and being to move.
    pub(crate) fn state(&self, own: u64, other: u64, seat: Seat) -> State {
        with_simd!(self.simd, kernel => kernel.run(#[inline(always)] || self.state_with(kernel, own, other, seat)))
    }

    #[inline(always)]
    fn state_with(&self, kernel: impl Kernel, own: u64, other: u64, seat: Seat) -> State {
        State { own, other, moves: kernel.moves(own, other) & self.board.squares, seat }
    }

    #[inline(always)]
    pub(crate) fn play_with(&self, kernel: impl Kernel, state: &State, mv: Move) -> State {
        let (flips, disc) = if mv == Move::PASS {
            (0, 0)
        } else {
            (kernel.flips(state.own, state.other, mv.0.into()), 1 << mv.0)
        };
        self.state_with(kernel, state.other ^ flips, state.own | flips | disc, state.seat.opponent())
    }

    #[inline(always)]
    fn random_move_with(kernel: impl Kernel, state: &State, rng: &mut Rng) -> Move {
        match state.moves {
            0 => Move::PASS,
            moves => Move(kernel.nth(moves, rng.below(count(moves) as usize) as u32) as u8 % 64),
        }
    }

    #[inline(always)]
    fn playout_with(&self, kernel: impl Kernel, mut state: State, rng: &mut Rng) -> Payoffs {
        // A copy of the generator stays in registers.
        let mut local = rng.clone();
        loop {
            if state.moves == 0 {
                state = self.play_with(kernel, &state, Move::PASS);
                if state.moves == 0 || !self.passes {
                    *rng = local;
                    return state.payoffs();
                }
            }
            state = self.play_with(kernel, &state, Self::random_move_with(kernel, &state, &mut local));
        }
    }
}

impl Game for Othello {
    type State = State;
    type Move = Move;

    fn start(&self) -> State {
        self.state(1 << 28 | 1 << 35, 1 << 27 | 1 << 36, Seat::FIRST)
    }

    #[inline(always)]
    fn turn(&self, state: &State) -> Turn {
        if state.moves != 0 || self.passes && self.state(state.other, state.own, state.seat).moves != 0 {
            Turn::Seat(state.seat)
        } else {
            Turn::Over(state.payoffs())
        }
    }

    #[inline(always)]
    fn moves(&self, state: &State, mut visit: impl FnMut(Move)) {
        if state.moves == 0 {
            visit(Move::PASS);
        }
        each(state.moves).for_each(|square| visit(Move(square as u8)));
    }

    #[inline(always)]
    fn play(&self, state: &State, mv: Move) -> State {
        with_simd!(self.simd, kernel => kernel.run(#[inline(always)] move || self.play_with(kernel, state, mv)))
    }

    #[inline(always)]
    fn viewpoint(&self, state: &State) -> Seat {
        state.seat
    }

    fn is_pass(&self, mv: Move) -> bool {
        mv == Move::PASS
    }

    /// By Othello's custom, a game that has ended early counts as a leaf.
    fn perft(&self, state: &State, depth: u32) -> u64 {
        if depth == 0 || matches!(self.turn(state), Turn::Over(_)) {
            return 1;
        }
        if depth == 1 {
            return self.count_moves(state) as u64;
        }
        let mut leaves = 0;
        self.moves(state, |mv| leaves += self.perft(&self.play(state, mv), depth - 1));
        leaves
    }

    #[inline(always)]
    fn count_moves(&self, state: &State) -> usize {
        count(state.moves).max(1) as usize
    }

    fn random_move(&self, state: &State, rng: &mut Rng) -> Move {
        with_simd!(self.simd, kernel => kernel.run(#[inline(always)] || Self::random_move_with(kernel, state, rng)))
    }

    fn playout(&self, state: &State, rng: &mut Rng) -> Payoffs {
        with_simd!(self.simd, kernel => kernel.run(#[inline(always)] || self.playout_with(kernel, *state, rng)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tests::variants;

    #[test]
    fn the_fast_playout_is_the_game_that_random_moves_give() {
        for (game, seed) in variants().flat_map(|game| (0..500).map(move |seed| (game.clone(), seed))) {
            let (mut state, mut rng) = (game.start(), Rng::new(seed));
            while let Turn::Seat(_) = game.turn(&state) {
                state = game.play(&state, game.random_move(&state, &mut rng));
            }
            assert_eq!(Turn::Over(game.playout(&game.start(), &mut Rng::new(seed))), game.turn(&state));
        }
    }
}
