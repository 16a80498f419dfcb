//! The network as the players use it.

use std::sync::Arc;

use plyforge_core::simd::Simd;
use plyforge_core::{Game, Result, Scale, Seat, Value, with_simd};
use plyforge_search::{CompiledSearch, Evaluation, Evaluator, Selective};

use super::Nnue;
use super::inputs::STEPS;
use crate::indices::Indices;
use crate::midgame::{self, DISC, Estimator};
use crate::solver::Discs;
use crate::{Move, Othello, State};

impl Evaluator<Othello> for Nnue {
    type Accumulator = Indices;

    #[inline(always)]
    fn scale(&self) -> Scale {
        Scale::Steps(DISC)
    }

    fn accumulator(&self, _: &Othello, state: &State) -> Indices {
        Indices::of(&STEPS, state.own, state.other)
    }

    #[inline(always)]
    fn update(&self, indices: &Indices, (before, after): (&State, &State), next: &mut Indices) {
        *next = match after.other & !(before.own | before.other) {
            0 => indices.passed(),
            disc => indices.after(&STEPS, disc.trailing_zeros(), before.other & after.other),
        };
    }

    fn value(&self, game: &Othello, state: &State, indices: &Indices, seat: Seat) -> Value {
        // The network knows only positions with a move to make.
        let (state, indices) = if state.moves == 0 {
            (&game.play(state, Move::PASS), &indices.passed())
        } else {
            (state, indices)
        };
        let discs = Discs { own: state.own, other: state.other };
        let value = with_simd!(game.simd, kernel => kernel.run(
            #[inline(always)]
            || self.estimate(kernel, discs, state.moves, indices)
        ));
        Value(if seat == state.seat { value } else { -value }.into())
    }
}

impl Evaluation<Othello> for Nnue {
    fn evaluate(&self, game: &Othello, state: &State, seat: Seat) -> f64 {
        self.scale().score(self.value(game, state, &self.accumulator(game, state), seat)).points()
    }

    fn compiled(&self) -> Option<&dyn CompiledSearch<Othello>> {
        Some(self)
    }

    fn selective(self: Arc<Self>, game: &Othello) -> Result<Option<Box<dyn Selective<Othello>>>> {
        midgame::new(game, self.clone(), &self.spreads).map(Some)
    }
}
