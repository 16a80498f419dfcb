//! Ranking the moves of a node of the tree, and estimating how likely each is to reach the threshold.

use plyforge_search::{Meter, Stopped};

use super::context::Context;
use super::nodes::{Choice, Node};
use crate::kernel::Kernel;
use crate::midgame::DISC;
use crate::solver::adviser::REACH;
use crate::solver::ordering::Candidates;
use crate::solver::shallow::odd_quadrants;

/// What a disc of a move's value adds to its rank.
const WEIGHT: i32 = 6;
/// Moves are valued by the evaluation alone up to this many empty squares, and one move deeper for each three more.
const MOST_EMPTIES_WITHOUT_SEARCH: i32 = 17;
/// All the moves of a node are expected to fail (it is an all-node) if the move that led to it fails less often than
/// this, in 255ths.
const ALL_NODE_CHANCE: u8 = 20;
/// A value has to miss the threshold by this many discs for the outcome to be all but certain.
const DECISIVE_MARGIN: f32 = 12.0;
/// The values of one node's moves err together, so once its first move has failed the others are worth this much less.
const LATER_MOVE_DISCOUNT: f32 = 3.0;

/// The chance that a move fails, in 255ths, if it is expected to beat the threshold by this many discs.
#[inline(always)]
fn chance_of_failing(margin: f32) -> u8 {
    let sureness = (margin / DECISIVE_MARGIN).clamp(-1.0, 1.0);
    (127.5 * (1.0 - sureness * (1.5 - 0.5 * sureness * sureness))) as u8
}

impl<K: Kernel> Context<'_, K> {
    /// Ranks the node's unranked moves. Returns whether the table shows that one of them reaches the threshold.
    #[inline(always)]
    pub(super) fn rank(&self, node: &mut Node, meter: &mut Meter) -> Result<bool, Stopped> {
        let Node { discs, threshold, empties, .. } = *node;
        let mut candidates = Candidates::new();
        let odd = odd_quadrants(self.rules.empty(discs));
        candidates.fill(&self.rules, discs, std::mem::take(&mut node.unranked), odd);
        candidates.0.iter().for_each(|candidate| self.table.prefetch(candidate.child.key()));

        // Where every move is expected to fail, or there is only one, their order does not repay an evaluation.
        let is_all_node = node.choice.fail_chance < ALL_NODE_CHANCE && !node.has_passed;
        if is_all_node || candidates.0.len() == 1 {
            let fail_chance = if is_all_node { u8::MAX } else { Choice::UNKNOWN };
            candidates.0.sort_unstable_by_key(|candidate| candidate.rank);
            node.ranked.extend(
                candidates.0.iter().map(|candidate| Choice { square: candidate.square, fail_chance }),
            );
            return Ok(false);
        }

        // The table's lines arrive while the moves are evaluated. A deeper search waits for them: they may spare it.
        let depth = (empties + 2 - MOST_EMPTIES_WITHOUT_SEARCH).max(0) as u32 / 3;
        if depth == 0 {
            self.adviser.value_moves(discs, &mut candidates.0, depth, threshold, meter)?;
        }
        candidates.0.retain(|candidate| {
            let known = self.table.get(candidate.child.key()).answer(1 - threshold);
            if let Some(score) = known {
                node.record(candidate.square, -score);
            }
            known.is_none()
        });
        if node.best >= threshold {
            return Ok(true);
        }
        if depth > 0 {
            self.adviser.value_moves(discs, &mut candidates.0, depth, threshold, meter)?;
        }

        let margin = |value: i32| value - threshold * DISC;
        let reach = if depth == 0 { 128 * DISC } else { REACH * DISC };
        candidates
            .0
            .iter_mut()
            .for_each(|it| it.rank += margin(it.value).clamp(-reach, reach) * WEIGHT / DISC);
        candidates.0.sort_unstable_by_key(|candidate| candidate.rank);
        for (place, candidate) in candidates.0.iter().enumerate() {
            let discount = if place + 1 == candidates.0.len() { 0.0 } else { LATER_MOVE_DISCOUNT };
            let fail_chance = chance_of_failing(margin(candidate.value) as f32 / DISC as f32 - discount);
            node.ranked.push(Choice { square: candidate.square, fail_chance });
        }
        Ok(false)
    }
}
