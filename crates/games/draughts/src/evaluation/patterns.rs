//! `patterns`: a learned weight for the men in each overlapping window of 4x4 squares, and for the kings,
//! the material and a few counts. Both sides share them, each seeing the board from its own end.

use std::sync::{Arc, OnceLock};

use plyforge_core::simd::Simd;
use plyforge_core::{Inputs, Scale, Seat, Value, with_simd};
use plyforge_eval::Tables;
use plyforge_search::patterns::{Layout, Learned, Patterns};
use plyforge_search::{CompiledSearch, Evaluation, Evaluator};

use super::army::Army;
use crate::board::{Board, Direction, ahead, each};
use crate::variant::{RuleSet, VARIANTS, Variant, with_rules};
use crate::{Draughts, State, generator};

/// The value of one point.
const RESOLUTION: f32 = 2048.0;
/// There is a stage, with its own weights, for every two pieces on the board.
const STAGES: usize = 21;
/// With no more pieces than this, the exact material has a weight.
const ENDING: u32 = 14;

// Where each kind of feature begins. Those that differ for the side to move have two halves.
const TO_MOVE: usize = 0;
const MEN: usize = TO_MOVE + 1;
const KINGS: usize = MEN + 1;
const HAS_KING: usize = KINGS + 1;
const THREATENED: usize = HAS_KING + 1;
const OPPOSITION: usize = THREATENED + 3;
const SKEW: usize = OPPOSITION + 2;
const SAFE_STEPS: usize = SKEW + 15;
const RUNAWAY: usize = SAFE_STEPS + 2 * 16;
const KING_SQUARE: usize = RUNAWAY + 2 * 8;
const KING_REACH: usize = KING_SQUARE + 64;
const MATERIAL: usize = KING_REACH + 3 * 16;
const WINDOWS: usize = MATERIAL + 32 * 32;

/// The tables that come with the game, in the order of the rule sets.
static SHIPPED: [&[u8]; VARIANTS.len()] = [
    include_bytes!("../../learned/international.safetensors"),
    include_bytes!("../../learned/english.safetensors"),
    include_bytes!("../../learned/russian.safetensors"),
    include_bytes!("../../learned/brazilian.safetensors"),
    include_bytes!("../../learned/pool.safetensors"),
];

/// The dark squares of the window in the top left corner, and the ways to fill them.
const WINDOW: u64 = 0b11 | 0b11 << 5 | 0b11 << 11 | 0b11 << 16;
const CONTENTS: usize = 3usize.pow(8);

/// A window's squares, folded into nine bits, as a ternary number.
static TERNARY: [u16; 512] = {
    let (mut numbers, mut bits) = ([0; 512], 1usize);
    while bits < 512 {
        let low = bits.trailing_zeros();
        // Bit 4 is no square.
        numbers[bits] = numbers[bits & (bits - 1)] + 3u16.pow(if low > 4 { low - 1 } else { low });
        bits += 1;
    }
    numbers
};

/// The windows in a row, and those that each side looks through: the other side sees the rest.
const fn windows(board: &Board) -> (usize, usize) {
    let across = board.size / 2 - 1;
    (across, (across * across).div_ceil(2))
}

#[inline(always)]
fn stage_of(state: &State) -> usize {
    ((state.own | state.other).count_ones() as usize / 2).min(STAGES - 1)
}

fn phase(board: &Board, stage: usize) -> f32 {
    1.0 - (stage as f32 - 2.0) / (board.army() - 2) as f32
}

/// Visits one side's features with their counts. `role` is 0 for the side to move and 1 for the other.
#[inline(always)]
fn army_features(variant: &Variant, army: Army, role: usize, mut visit: impl FnMut(usize, i32)) {
    let (Army { men, kings, enemy, enemy_men }, board) = (army, &variant.board);
    let (count, (across, windows)) = (|squares: u64| squares.count_ones() as usize, windows(board));
    for window in 0..windows {
        let number = |squares: u64| {
            let inside = squares >> (11 * (window / across) + window % across) & WINDOW;
            usize::from(TERNARY[(inside | inside >> 9) as usize % 512])
        };
        visit(WINDOWS + window * CONTENTS + number(men) + 2 * number(enemy_men), 1);
    }
    let wing = |first: usize| {
        count(men & (board.columns[first] | board.columns[first + 1] | board.columns[first + 2]))
    };
    visit(MEN, count(men) as i32);
    visit(SKEW + (7 + wing(0)).saturating_sub(wing(board.size - 3)).min(14), 1);
    visit(SAFE_STEPS + 16 * role + army.safe_steps(board).min(15) as usize, 1);
    visit(RUNAWAY + 8 * role + 4 * usize::from(enemy != enemy_men) + army.steps_to_crown(board), 1);
    if (men | kings | enemy).count_ones() <= ENDING {
        let material = |men: u64, kings: u64| 4 * count(men).min(7) + count(kings).min(3);
        visit(MATERIAL + 32 * material(men, kings) + material(enemy_men, enemy ^ enemy_men), 1);
    }
    if kings == 0 {
        return;
    }
    visit(HAS_KING, 1);
    visit(KINGS, count(kings) as i32);
    let (empty, lead) = (army.empty(board), (count(men | kings).cmp(&count(enemy)) as i32 + 1) as usize);
    let safe = !ahead(enemy, Direction::UP) & !ahead(enemy, Direction::DOWN);
    for king in each(kings) {
        // A flying king wants room, and one that walks has to get near the enemy.
        let reach = match variant.kings_fly {
            true => {
                count(Direction::ALL.into_iter().flat_map(|way| way.ray(king, empty)).sum::<u64>() & safe)
            }
            false => Board::distance(king, enemy),
        };
        visit(KING_SQUARE + king.trailing_zeros() as usize, 1);
        visit(KING_REACH + 16 * lead + reach.min(15), 1);
    }
}

/// Visits the features with their counts, which are negative for the side that is not to move.
#[inline(always)]
fn features(rules: impl RuleSet, state: &State, mut visit: impl FnMut(usize, i32)) {
    let (variant, board) = (rules.variant(), &rules.variant().board);
    let (armies, mover) = (Army::both(board, state), state.side as usize);
    army_features(variant, armies[mover], 0, &mut visit);
    army_features(
        variant,
        armies[1 - mover],
        1,
        #[inline(always)]
        |feature, count| visit(feature, -count),
    );
    visit(TO_MOVE, 1);
    let passed = State { own: state.other, other: state.own, side: state.side.opponent(), ..*state };
    visit(THREATENED + generator::capturers(rules, &passed).count_ones().min(2) as usize, 1);
    if state.own.count_ones() == state.other.count_ones() {
        let every_other_row = board.rows[0] | board.rows[2] | board.rows[4] | board.rows[6] | board.rows[8];
        visit(OPPOSITION + ((state.own | state.other) & every_other_row).count_ones() as usize % 2, 1);
    }
}

/// The weight of each feature at one stage, with room for any 16-bit index.
type Stage = [i16; 1 << 16];

struct PatternEvaluation {
    tables: Tables,
    stages: [OnceLock<Box<Stage>>; STAGES],
}

impl PatternEvaluation {
    #[cold]
    fn interpolate(&self, board: &Board, stage: usize) -> Box<Stage> {
        let mut weights = self.tables.at(phase(board, stage));
        weights.resize(size_of::<Stage>() / 2, 0);
        weights.try_into().expect("it has a stage's length")
    }

    #[inline(always)]
    fn for_mover(&self, rules: impl RuleSet, state: &State) -> i32 {
        let (stage, mut sum) = (stage_of(state), 0);
        let weights = &**self.stages[stage].get_or_init(|| self.interpolate(&rules.variant().board, stage));
        features(
            rules,
            state,
            #[inline(always)]
            |feature, count| sum += count * i32::from(weights[usize::from(feature as u16)]),
        );
        sum
    }
}

impl Evaluator<Draughts> for PatternEvaluation {
    type Accumulator = ();

    #[inline(always)]
    fn scale(&self) -> Scale {
        Scale::Steps(RESOLUTION as i32)
    }

    #[inline(always)]
    fn value(&self, game: &Draughts, state: &State, _: &(), seat: Seat) -> Value {
        let value = with_rules!(game, rules => with_simd!(game.simd, simd => simd.run(
            #[inline(always)]
            || self.for_mover(rules, state)
        )));
        Value(i64::from(if game.side(seat) == state.side { value } else { -value }))
    }
}

impl Evaluation<Draughts> for PatternEvaluation {
    fn evaluate(&self, game: &Draughts, state: &State, seat: Seat) -> f64 {
        self.value(game, state, &(), seat).0 as f64 / f64::from(RESOLUTION)
    }

    fn compiled(&self) -> Option<&dyn CompiledSearch<Draughts>> {
        Some(self)
    }
}

impl Learned<Draughts> for PatternEvaluation {}

impl Patterns for Draughts {
    fn layout(&self) -> Option<Layout> {
        let features = WINDOWS + windows(&self.variant().board).1 * CONTENTS;
        Some(Layout { version: 1, features, knots: 4, resolution: RESOLUTION, is_final_score: false })
    }

    fn features(&self, state: &State, found: &mut Inputs) -> f32 {
        features(self.variant(), state, |feature, count| found.set(feature, count as f32));
        phase(&self.variant().board, stage_of(state))
    }

    fn learned(&self, tables: Tables) -> Arc<dyn Learned<Draughts>> {
        Arc::new(PatternEvaluation { tables, stages: Default::default() })
    }

    fn shipped_tables(&self) -> Option<&'static [u8]> {
        Some(SHIPPED[self.index])
    }
}
