//! What the learned evaluations see: the men in each overlapping window of 4x4 squares, the kings, the material and a
//! few counts. Both sides have the same features, and each sees the board from its own end.

use super::army::Army;
use crate::board::{Board, Direction, ahead, each};
use crate::variant::{RuleSet, Variant};
use crate::{State, generator};

/// With no more pieces than this, the exact material is a feature.
const ENDING: u32 = 14;

// Where each kind of feature begins. Those that differ for the side to move have two halves.
pub(super) const TO_MOVE: usize = 0;
/// This and the next are counts, which [`features`] leaves to those who need them.
pub(super) const MEN: usize = TO_MOVE + 1;
pub(super) const KINGS: usize = MEN + 1;
const HAS_KING: usize = KINGS + 1;
const THREATENED: usize = HAS_KING + 1;
const OPPOSITION: usize = THREATENED + 3;
const SKEW: usize = OPPOSITION + 2;
const SAFE_STEPS: usize = SKEW + 15;
const RUNAWAY: usize = SAFE_STEPS + 2 * 16;
const KING_SQUARE: usize = RUNAWAY + 2 * 8;
const KING_REACH: usize = KING_SQUARE + 64;
const MATERIAL: usize = KING_REACH + 3 * 16;
pub(super) const WINDOWS: usize = MATERIAL + 32 * 32;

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

#[inline(always)]
fn ternary(inside: u64) -> u16 {
    TERNARY[(inside | inside >> 9) as usize % 512]
}

/// The windows in a row, and those that each side looks through: the other side sees the rest.
const fn windows(board: &Board) -> (usize, usize) {
    let across = board.size / 2 - 1;
    (across, (across * across).div_ceil(2))
}

/// The number of features.
pub(super) const fn count(board: &Board) -> usize {
    WINDOWS + windows(board).1 * CONTENTS
}

/// The place of a window's first bit.
#[inline(always)]
const fn corner(board: &Board, window: usize) -> usize {
    let across = windows(board).0;
    11 * (window / across) + window % across
}

/// The men that a window's feature stands for: the side's own, and the enemy's. They are left out on the squares of an
/// earlier window, so that one side's windows give each man once.
pub(super) fn men_of(board: &Board, feature: usize) -> [u64; 2] {
    let (window, contents) = ((feature - WINDOWS) / CONTENTS, (feature - WINDOWS) % CONTENTS);
    let mut men = [0; 3];
    for square in each(WINDOW) {
        men[usize::from(contents as u16 / ternary(square) % 3)] |= square << corner(board, window);
    }
    let seen = (0..window).fold(0, |seen, earlier| seen | WINDOW << corner(board, earlier));
    [men[1] & !seen, men[2] & !seen]
}

#[inline(always)]
fn army_features(variant: &Variant, army: Army, role: usize, visit: &mut impl FnMut(usize, usize)) {
    let (Army { men, kings, enemy, enemy_men }, board) = (army, &variant.board);
    let count = |squares: u64| squares.count_ones() as usize;
    for window in 0..windows(board).1 {
        let number = |squares: u64| usize::from(ternary(squares >> corner(board, window) & WINDOW));
        visit(WINDOWS + window * CONTENTS + number(men) + 2 * number(enemy_men), role);
    }
    let wing = |first: usize| {
        count(men & (board.columns[first] | board.columns[first + 1] | board.columns[first + 2]))
    };
    visit(SKEW + (7 + wing(0)).saturating_sub(wing(board.size - 3)).min(14), role);
    visit(SAFE_STEPS + 16 * role + army.safe_steps(board).min(15) as usize, role);
    visit(RUNAWAY + 8 * role + 4 * usize::from(enemy != enemy_men) + army.steps_to_crown(board), role);
    if (men | kings | enemy).count_ones() <= ENDING {
        let material = |men: u64, kings: u64| 4 * count(men).min(7) + count(kings).min(3);
        visit(MATERIAL + 32 * material(men, kings) + material(enemy_men, enemy ^ enemy_men), role);
    }
    if kings == 0 {
        return;
    }
    visit(HAS_KING, role);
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
        visit(KING_SQUARE + king.trailing_zeros() as usize, role);
        visit(KING_REACH + 16 * lead + reach.min(15), role);
    }
}

/// Visits each feature with its side's role: 0 for the side to move, and 1 for the other.
#[inline(always)]
pub(super) fn features(rules: impl RuleSet, state: &State, mut visit: impl FnMut(usize, usize)) {
    let (variant, board) = (rules.variant(), &rules.variant().board);
    let armies = Army::by_role(board, state);
    army_features(variant, armies[0], 0, &mut visit);
    army_features(variant, armies[1], 1, &mut visit);
    visit(TO_MOVE, 0);
    let passed = State { own: state.other, other: state.own, side: state.side.opponent(), ..*state };
    visit(THREATENED + generator::capturers(rules, &passed).count_ones().min(2) as usize, 0);
    if state.own.count_ones() == state.other.count_ones() {
        let every_other_row = board.rows[0] | board.rows[2] | board.rows[4] | board.rows[6] | board.rows[8];
        visit(OPPOSITION + ((state.own | state.other) & every_other_row).count_ones() as usize % 2, 0);
    }
}
