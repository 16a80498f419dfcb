//! Keeping the part of the tree that lies under the moves really played.

use super::node::Node;
use crate::Clock;

/// Makes the node that `moves` lead to the root, and drops all that is not below it. If the tree
/// does not reach so far, or time runs out, it drops everything.
///
/// Children come after their parents, so one pass forward finds the nodes to keep and a second
/// slides them to the front. No second tree is needed, and the memory cap holds.
pub(super) fn advance<M: Copy + Eq>(nodes: &mut Vec<Node<M>>, moves: &[M], clock: &Clock) {
    let child = |node: usize, mv: &M| nodes[node].children().find(|&child| nodes[child].mv == *mv);
    let root = if nodes.is_empty() { None } else { moves.iter().try_fold(0, child) };
    let kept = match root {
        Some(0) => Some(nodes.len()),
        Some(root) => compact(nodes, root, clock),
        None => None,
    };
    nodes.truncate(kept.unwrap_or(0));
}

fn compact<M: Copy>(nodes: &mut [Node<M>], root: usize, clock: &Clock) -> Option<usize> {
    let in_time = |word: usize| (word % 64 != 63 || !clock.is_out()).then_some(());
    let mut live = vec![0u64; nodes.len().div_ceil(64)];
    // The number of live nodes before each word of `live`.
    let mut before = Vec::with_capacity(live.len());
    let mut count = 0;
    live[root / 64] = 1 << (root % 64);
    for word in 0..live.len() {
        in_time(word)?;
        before.push(count);
        let mut seen = 0;
        while live[word] != seen {
            let bit = (live[word] ^ seen).trailing_zeros() as usize;
            seen |= 1 << bit;
            count += 1;
            nodes[word * 64 + bit].children().for_each(|child| live[child / 64] |= 1 << (child % 64));
        }
    }

    let new_index =
        |old: usize| before[old / 64] + (live[old / 64] & !(u64::MAX << (old % 64))).count_ones() as usize;
    for (word, mut bits) in live.iter().copied().enumerate() {
        in_time(word)?;
        while bits != 0 {
            let old = word * 64 + bits.trailing_zeros() as usize;
            bits &= bits - 1;
            let first_child = new_index(nodes[old].first_child as usize) as u32;
            nodes[new_index(old)] = Node { first_child, ..nodes[old] };
        }
    }
    Some(count)
}
