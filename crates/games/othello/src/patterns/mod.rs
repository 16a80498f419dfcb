//! `patterns`: a learned weight for whatever stands on each edge, corner, line and diagonal, for the
//! number of each side's moves, and for the number of empty squares. Their sum is the expected final score.

mod shapes;

use std::any::Any;
use std::sync::{Arc, OnceLock};

use plyforge_core::simd::Simd;
use plyforge_core::{InputError, Inputs, Seat, Spec, with_simd};
use plyforge_eval::Tables;
use plyforge_search::patterns::{Layout, Learned, Patterns, open};
use plyforge_search::{Evaluation, Selective};

pub(crate) use self::shapes::Numbers;
use self::shapes::{FEATURES, MARGIN, SLOTS};
use crate::board::count;
use crate::kernel::Kernel;
use crate::{Othello, State, midgame};

/// The steps of value to a disc.
pub(crate) const DISC: i32 = 256;
/// The weights are worked out anew for each this many empty squares.
const STAGE: usize = 4;
const STAGES: usize = 64 / STAGE;
/// Three counts follow the patterns, each with this many slots.
const COUNTS: usize = 64;

/// The weight of each slot at one stage. The counts' are in the margin after them.
type Stage = [i16; MARGIN + SLOTS + MARGIN];

#[inline(always)]
fn stage_of(own: u64, other: u64) -> usize {
    count(!(own | other)) as usize / STAGE % STAGES
}

fn phase(stage: usize) -> f32 {
    1.0 - stage as f32 / (STAGES - 2) as f32
}

/// The places of a position's counts, after those of the patterns.
#[inline(always)]
fn counts(kernel: impl Kernel, own: u64, other: u64, moves: u64) -> [usize; 3] {
    let place = |index: usize, squares: u64| index * COUNTS + count(squares) as usize % COUNTS;
    [place(0, moves), place(1, kernel.moves(other, own)), place(2, !(own | other))]
}

/// The evaluation.
pub(crate) struct Evaluator {
    pub tables: Tables,
    stages: [OnceLock<Box<Stage>>; STAGES],
}

impl Evaluator {
    /// The one with the tables that come with the game, which its players share.
    pub(crate) fn shipped(game: &Othello) -> Result<Arc<Evaluator>, InputError> {
        let learned: Arc<dyn Any + Send + Sync> = open(game, &mut Spec::parse("patterns")?)?;
        Ok(learned.downcast().expect("Othello has one kind of learned evaluation"))
    }

    #[cold]
    fn work_out(&self, stage: usize) -> Box<Stage> {
        let (weights, (features, patterns)) = (self.tables.at(phase(stage)), &*FEATURES);
        let mut slots = vec![0; MARGIN];
        slots.extend(features.iter().map(|&feature| weights[feature as usize]));
        slots.extend(&weights[*patterns..]);
        slots.resize(size_of::<Stage>() / 2, 0);
        slots.try_into().expect("it has a stage's length")
    }

    /// The value for the owner of `own`, who is to move and has `moves`. It stays below a wipe-out's.
    #[inline(always)]
    pub(crate) fn value(
        &self,
        kernel: impl Kernel,
        own: u64,
        other: u64,
        moves: u64,
        numbers: &Numbers,
    ) -> i32 {
        let stage = stage_of(own, other);
        let (weights, mut sum) = (&**self.stages[stage].get_or_init(|| self.work_out(stage)), 0);
        numbers.slots(
            #[inline(always)]
            |slot| sum += i32::from(weights[slot]),
        );
        for place in counts(kernel, own, other, moves) {
            sum += i32::from(weights[MARGIN + SLOTS + place]);
        }
        sum.clamp(-63 * DISC, 63 * DISC)
    }
}

impl Evaluation<Othello> for Evaluator {
    fn evaluate(&self, game: &Othello, &State { own, other, moves, seat: mover }: &State, seat: Seat) -> f64 {
        let value = with_simd!(game.simd, kernel => kernel.run(
            #[inline(always)]
            || self.value(kernel, own, other, moves, &Numbers::of(own, other))
        ));
        f64::from(if seat == mover { value } else { -value }) / f64::from(DISC)
    }

    fn selective(self: Arc<Self>, game: &Othello) -> Result<Option<Box<dyn Selective<Othello>>>, InputError> {
        midgame::new(game, self.clone(), &self.tables.spreads).map(Some)
    }
}

impl Learned<Othello> for Evaluator {
    fn measure_spreads(self: Arc<Self>, game: &Othello, states: &[State]) -> Result<Vec<f32>, InputError> {
        midgame::measure_spreads(game, &self, states)
    }
}

impl Patterns for Othello {
    fn layout(&self) -> Option<Layout> {
        let features = FEATURES.1 + 3 * COUNTS;
        self.is_standard().then_some(Layout {
            version: 1,
            features,
            knots: 8,
            resolution: DISC as f32,
            is_final_score: true,
        })
    }

    fn features(&self, &State { own, other, moves, .. }: &State, found: &mut Inputs) -> f32 {
        let (features, patterns) = &*FEATURES;
        with_simd!(self.simd, kernel => kernel.run(
            #[inline(always)]
            || {
                Numbers::of(own, other).slots(|slot| found.set(features[slot - MARGIN] as usize, 1.0));
                counts(kernel, own, other, moves).into_iter().for_each(|place| found.set(patterns + place, 1.0));
            }
        ));
        phase(stage_of(own, other))
    }

    fn learned(&self, tables: Tables) -> Arc<dyn Learned<Othello>> {
        Arc::new(Evaluator { tables, stages: Default::default() })
    }

    fn shipped_tables(&self) -> Option<&'static [u8]> {
        Some(include_bytes!("../../learned/patterns.safetensors"))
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
                let [before, after] = [0, 1].map(|it| Numbers::of(pair[it].own, pair[it].other));
                let flips = pair[0].other & pair[1].other;
                assert_eq!(
                    if mv == Move::PASS { before.passed() } else { before.after(mv.0.into(), flips) },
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
