//! A small network that orders the moves of costly nodes on the standard board.
//!
//! The move to try first is not the best one, but the one that ends the node soonest. So for each move
//! the guide predicts the odds that it cuts, and the nodes that it takes if it does and if it does
//! not. It changes how long a solve takes, and never the result.

mod features;
mod fit;
mod training;

use std::sync::OnceLock;

use plyforge_core::shipped;
use plyforge_eval::{Array, Contents};

use self::features::{FEATURES, Lines, threat_features};
pub(super) use self::training::Training;
pub use self::training::fit_guide;
use super::children::Children;
use super::node::Node;
use crate::Bits;

const KIND: &str = "solver's guide";
/// The units in its one hidden layer.
const WIDTH: usize = 64;
/// The stored value of a weight of 1.
const STEPS: f32 = 512.0;
/// What a move's score loses when its expected cost doubles. The ranking without the guide still counts: it is
/// steadier from one position to the next, so more lines meet in the table.
const DOUBLING_PENALTY: f32 = 15.0;

/// The log-odds of a cut, and the logarithms of the nodes with one and without. All are to base 2.
const OUTPUTS: usize = 3;

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Row([i16; WIDTH]);

pub(super) struct Guide {
    /// A row for each feature, and then one for each output and side to move.
    rows: Box<[Row; FEATURES + 2 * OUTPUTS]>,
}

/// Nearly `log2(2^a + 2^b)`, and the same on every processor.
#[inline(always)]
fn log_sum(a: f32, b: f32) -> f32 {
    let nearness = (1.0 - (a - b).abs() / 4.5).max(0.0);
    a.max(b) + nearness * nearness
}

impl Guide {
    pub(super) fn shipped() -> &'static Guide {
        static SHIPPED: OnceLock<Guide> = OnceLock::new();
        SHIPPED.get_or_init(|| {
            let file = Contents::read(shipped!("learned/7x6-guide.safetensors"), KIND);
            match file.ok().and_then(|mut file| file.tensors.remove("weights")) {
                Some((_, Array::Shorts(weights))) => Guide::new(&weights),
                _ => unreachable!("the tests solve with the guide that is built in"),
            }
        })
    }

    fn new(weights: &[i16]) -> Guide {
        let rows: Box<[Row]> = weights.as_chunks().0.iter().copied().map(Row).collect();
        Guide { rows: rows.try_into().ok().expect("there is a row for each feature and output") }
    }

    /// Lowers each move's rank by the predicted number of nodes for each cutoff.
    #[inline(always)]
    pub(super) fn rank_moves<B: Bits>(&self, node: &Node<B>, children: &mut Children<B>, threshold: i32) {
        let (lines, mut stones) = (Lines::of(node.own.words()[0], node.all.words()[0]), [0; WIDTH]);
        lines.features(
            #[inline(always)]
            |feature| self.add(&mut stones, feature, 1),
        );
        let mut moves = node.safe.words()[0];
        while moves != 0 {
            let column = moves.trailing_zeros() as usize / 7;
            moves &= moves - 1;
            let (child, mut sums) = (children.node(node, column), stones);
            lines.changes(
                children.stone.0[column].words()[0],
                #[inline(always)]
                |old, new| {
                    self.add(&mut sums, old, -1);
                    self.add(&mut sums, new, 1);
                },
            );
            threat_features(
                &child,
                children.guarantee.0[column].words()[0],
                1 - threshold,
                #[inline(always)]
                |feature| self.add(&mut sums, feature, 1),
            );
            let [odds, with_cut, without] = self.outputs(&sums, child.empties);
            children.promote(column, (-DOUBLING_PENALTY * log_sum(with_cut, without - odds)) as i32);
        }
    }

    #[inline(always)]
    fn add(&self, sums: &mut [i16; WIDTH], feature: usize, times: i16) {
        let row = &self.rows[feature].0;
        for unit in 0..WIDTH {
            sums[unit] = sums[unit].wrapping_add(row[unit].wrapping_mul(times));
        }
    }

    #[inline(always)]
    fn outputs(&self, sums: &[i16; WIDTH], empties: i32) -> [f32; OUTPUTS] {
        let mut outputs = [0.0; OUTPUTS];
        for (index, output) in outputs.iter_mut().enumerate() {
            let (row, mut total) = (&self.rows[FEATURES + OUTPUTS * (empties as usize & 1) + index].0, 0i32);
            for unit in 0..WIDTH {
                total = total.wrapping_add(i32::from(sums[unit].max(0)) * i32::from(row[unit]));
            }
            *output = total as f32 / (STEPS * STEPS);
        }
        outputs
    }
}
