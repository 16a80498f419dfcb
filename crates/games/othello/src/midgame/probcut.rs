//! Multi-ProbCut (Buro, "Experiments with Multi-ProbCut and a New High-Quality Evaluation Function for
//! Othello", 1997). A shallow value predicts a deep one within a spread that is measured for each depth
//! and part of the game. Where it lies several spreads outside the window, the deep search is spared.

use super::DISC;

/// Spreads are measured up to this depth. Deeper searches use the spread of this one.
pub(super) const DEEPEST: usize = 10;
/// A part of the game is this many empty squares.
const PART: usize = 10;
pub(super) const PARTS: usize = 6;
/// The spreads by which a shallow value must miss the window: in the middle game, and then for each
/// further search to the end. After these, nothing is cut.
pub(super) const CONFIDENCE: [f32; 4] = [1.2, 1.6, 2.1, 2.7];

/// The shallow depth that predicts a deep one. It has the same parity, since values swing from depth to depth.
#[inline(always)]
pub(super) fn shallow(depth: u32) -> u32 {
    depth / 4 * 2 + depth % 2
}

pub(super) fn part(empties: i32) -> usize {
    (empties as usize / PART).min(PARTS - 1)
}

/// The margins for each confidence, part and depth. Zero forbids a cut.
pub(super) struct Margins([[[i32; DEEPEST + 1]; PARTS]; CONFIDENCE.len()]);

impl Margins {
    /// From the spreads in discs, a row of depths for each part. `caution` scales them all.
    pub(super) fn new(spreads: &[f32], caution: f32) -> Margins {
        let spread = |part, depth| {
            spreads.get(part * (DEEPEST + 1) + depth).map_or(0.0, |it: &f32| it.clamp(0.0, 64.0))
        };
        Margins(CONFIDENCE.map(|confidence| {
            std::array::from_fn(|part| {
                std::array::from_fn(|depth| (caution * confidence * spread(part, depth) * DISC as f32) as i32)
            })
        }))
    }

    #[inline(always)]
    pub(super) fn get(&self, confidence: usize, empties: i32, depth: u32) -> Option<i32> {
        Some(self.0.get(confidence)?[part(empties)][(depth as usize).min(DEEPEST)])
            .filter(|&margin| margin > 0)
    }
}
