//! Draughts as a game. Each call goes to the generator that is compiled for the game's rules.

use plyforge_core::simd::{Level, Simd};
use plyforge_core::{Game, Payoffs, Rng, Seat, Turn, with_simd};

use crate::generator;
use crate::state::{Move, Side, State};
use crate::variant::{RuleSet, VARIANTS, Variant, with_rules};

/// Draughts under one rule set.
#[derive(Clone, Debug)]
pub struct Draughts {
    /// Its place in [`VARIANTS`].
    pub(crate) index: usize,
    pub(crate) simd: Level,
}

impl Draughts {
    #[inline(always)]
    pub(crate) fn variant(&self) -> &'static Variant {
        &(const { &VARIANTS })[self.index]
    }

    #[inline(always)]
    pub(crate) fn seat(&self, side: Side) -> Seat {
        if side == self.variant().starts { Seat::FIRST } else { Seat::SECOND }
    }

    #[inline(always)]
    pub(crate) fn side(&self, seat: Seat) -> Side {
        if seat == Seat::FIRST { self.variant().starts } else { self.variant().starts.opponent() }
    }

    /// The side that is left without a move, unless a count runs out first.
    #[inline(always)]
    fn random_loser(rules: impl RuleSet, mut state: State, rng: &mut Rng) -> Option<Side> {
        while let Some(mv) = generator::random_move(rules, &state, rng) {
            if state.countdown.left() == 0 {
                return None;
            }
            state = state.after(rules.variant(), mv);
        }
        Some(state.side)
    }
}

impl Game for Draughts {
    type State = State;
    type Move = Move;

    fn start(&self) -> State {
        let Variant { board, starts, .. } = self.variant();
        let black = board.rows[..board.size / 2 - 1].iter().sum();
        State::new(self.variant(), [board.turned(black), black], 0, *starts)
    }

    /// A side that cannot move has lost, even as a count runs out.
    #[inline(always)]
    fn turn(&self, state: &State) -> Turn {
        if !self.can_play_on(state) {
            Turn::Over(Payoffs::win(self.seat(state.side.opponent()), 2))
        } else if state.countdown.left() == 0 {
            Turn::Over(Payoffs::draw(2))
        } else {
            Turn::Seat(self.seat(state.side))
        }
    }

    #[inline(always)]
    fn moves(&self, state: &State, visit: impl FnMut(Move)) {
        with_rules!(self, rules => generator::moves(rules, state, visit))
    }

    #[inline(always)]
    fn play(&self, state: &State, mv: Move) -> State {
        state.after(self.variant(), mv)
    }

    #[inline]
    fn repetition_limit(&self) -> Option<usize> {
        Some(3)
    }

    #[inline]
    fn is_same_position(&self, a: &State, b: &State) -> bool {
        (a.own, a.other, a.kings, a.side) == (b.own, b.other, b.kings, b.side)
    }

    #[inline]
    fn reversible_moves(&self, state: &State) -> usize {
        state.countdown.reversible(self.variant()).into()
    }

    #[inline(always)]
    fn can_play_on(&self, state: &State) -> bool {
        generator::has_move(self.variant(), state)
    }

    #[inline]
    fn viewpoint(&self, state: &State) -> Seat {
        self.seat(state.side)
    }

    #[inline]
    fn count_moves(&self, state: &State) -> usize {
        with_rules!(self, rules => generator::count(rules, state))
    }

    fn perft(&self, state: &State, depth: u32) -> u64 {
        if depth == 0 {
            return 1;
        }
        with_rules!(self, rules => with_simd!(self.simd, simd => generator::perft(rules, simd, state, depth)))
    }

    fn random_move(&self, state: &State, rng: &mut Rng) -> Move {
        with_rules!(self, rules => generator::random_move(rules, state, rng)).expect("the game is not over")
    }

    fn playout(&self, state: &State, rng: &mut Rng) -> Payoffs {
        let loser = with_rules!(self, rules => with_simd!(self.simd, simd => simd.run(
            #[inline(always)]
            || Self::random_loser(rules, *state, rng)
        )));
        loser.map_or(Payoffs::draw(2), |side| Payoffs::win(self.seat(side.opponent()), 2))
    }
}
