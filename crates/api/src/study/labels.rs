//! How each move of a tree is shown.

use plyforge_core::Result;
use plyforge_registry::AnyGame;
use plyforge_search::AnyPosition;

use super::nodes::{TreeNode, children_of};
use crate::board::PlayedMove;

/// The move of each node of a tree that begins in `position`. The root has none, and nor has a node that cannot be
/// played. The author counts `earlier_moves` before the first.
pub fn labels(
    game: &AnyGame,
    mut position: AnyPosition,
    nodes: &[TreeNode],
    earlier_moves: usize,
) -> Result<Vec<Option<PlayedMove>>> {
    let children = children_of(nodes)?;
    let mut labels = Vec::from_iter(nodes.iter().map(|_| None));
    // Each node that is still to come, with the number of moves before it.
    let mut waiting = Vec::from_iter(children[0].iter().map(|&child| (child, position.plies())));
    while let Some((index, plies)) = waiting.pop() {
        while position.plies() > plies {
            position.undo();
        }
        let TreeNode { text, unplayable, .. } = &nodes[index];
        let played = PlayedMove::new(game, &position, text, earlier_moves)?;
        if !unplayable && position.play_on(text).is_ok() {
            labels[index] = Some(played);
            waiting.extend(children[index].iter().map(|&child| (child, position.plies())));
        }
    }
    Ok(labels)
}
