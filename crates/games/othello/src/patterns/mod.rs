//! `patterns`: a learned weight for whatever stands on each edge, corner, line and diagonal, for the
//! number of each side's moves, and for the number of empty squares. Their sum is the expected final score.

mod evaluation;
mod shapes;

use std::sync::Arc;

use plyforge_core::simd::Simd;
use plyforge_core::{Inputs, Result, Seat, shipped, with_simd};
use plyforge_eval::Tables;
use plyforge_search::patterns::{Layout, Learned, Patterns};
use plyforge_search::{Evaluation, Selective};

pub(crate) use self::evaluation::PatternEvaluation;
use self::evaluation::{COUNTS, counts, phase, stage_of};
use self::shapes::{FEATURES, MARGIN, STEPS, slots};
use crate::indices::Indices;
use crate::midgame::{DISC, Estimator};
use crate::solver::Discs;
use crate::{Othello, State, midgame};

impl Evaluation<Othello> for PatternEvaluation {
    fn evaluate(&self, game: &Othello, &State { own, other, moves, seat: mover }: &State, seat: Seat) -> f64 {
        let value = with_simd!(game.simd, kernel => kernel.run(
            #[inline(always)]
            || self.estimate(kernel, Discs { own, other }, moves, &Indices::of(&STEPS, own, other))
        ));
        f64::from(if seat == mover { value } else { -value }) / f64::from(DISC)
    }

    fn selective(self: Arc<Self>, game: &Othello) -> Result<Option<Box<dyn Selective<Othello>>>> {
        midgame::new(game, self.clone(), &self.tables.spreads).map(Some)
    }
}

impl Learned<Othello> for PatternEvaluation {
    fn measure_spreads(self: Arc<Self>, game: &Othello, states: &[State]) -> Result<Vec<f32>> {
        midgame::measure_spreads(game, &self, states)
    }
}

impl Patterns for Othello {
    fn layout(&self) -> Option<Layout> {
        let features = FEATURES.1 + 3 * COUNTS;
        let layout = Layout { version: 1, features, knots: 8, resolution: DISC as f32, unit: None };
        self.is_standard().then_some(layout)
    }

    fn features(&self, &State { own, other, moves, .. }: &State, found: &mut Inputs) -> f32 {
        let (features, patterns) = &*FEATURES;
        with_simd!(self.simd, kernel => kernel.run(
            #[inline(always)]
            || {
                slots(&Indices::of(&STEPS, own, other), |slot| found.set(features[slot - MARGIN] as usize, 1.0));
                counts(kernel, own, other, moves).into_iter().for_each(|place| found.set(patterns + place, 1.0));
            }
        ));
        phase(stage_of(own, other))
    }

    fn learned(&self, tables: Tables) -> Arc<dyn Learned<Othello>> {
        Arc::new(PatternEvaluation { tables, stages: Default::default() })
    }

    fn shipped_tables(&self) -> Option<&'static [u8]> {
        Some(shipped!("learned/patterns.safetensors"))
    }
}

#[cfg(test)]
mod tests {
    use plyforge_core::simd::Level;
    use plyforge_core::{Encoding, Position, Rng, Spec};

    use super::*;
    use crate::Move;

    fn random_game(seed: u64) -> Position<Othello> {
        let game =
            Othello::from_spec(&mut Spec::parse("othello").unwrap(), Level::chosen().unwrap()).unwrap();
        let mut position = Position::new(game);
        position.play_randomly(70, &mut Rng::new(seed));
        position
    }

    #[test]
    fn numbers_that_follow_the_moves_are_those_of_the_position() {
        for position in (0..20).map(random_game) {
            for (pair, &mv) in position.states().windows(2).zip(position.moves()) {
                let [before, after] = [0, 1].map(|it| Indices::of(&STEPS, pair[it].own, pair[it].other));
                let flips = pair[0].other & pair[1].other;
                assert_eq!(
                    if mv == Move::PASS { before.passed() } else { before.after(&STEPS, mv.0.into(), flips) },
                    after
                );
            }
        }
    }

    #[test]
    fn symmetric_positions_have_the_same_features() {
        let position = random_game(1);
        let features = |state: &State| {
            let mut found = Inputs::default();
            position.game().features(state, &mut found);
            found.0.sort_by_key(|feature| feature.0);
            found
        };
        for (state, symmetry) in position.states().iter().flat_map(|state| (1..8).map(move |it| (state, it)))
        {
            assert_eq!(features(state), features(&position.game().map_state(state, symmetry)));
        }
    }
}
