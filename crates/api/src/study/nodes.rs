//! A game tree as a flat list, which JSON can carry however deep its variations nest.
//!
//! The first node is the starting position. Every other node follows its parent, and a node's first child continues
//! its line.

use plyforge_core::{Result, ensure};
use plyforge_records::{Annotations, Comment, Line, MOST_ITEMS, MOST_LEVELS, Mark, Node};
use serde::{Deserialize, Serialize};

/// A move, with what is written around it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct TreeNode {
    pub(super) parent: usize,
    /// It is empty at the root, and in a variation that is only a comment.
    #[serde(rename = "move")]
    pub(super) text: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    marks: Vec<Mark>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    comments: Vec<Comment>,
    /// What stands before it, if it begins a variation.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    marks_before: Vec<Mark>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    before: Vec<Comment>,
    /// The comments after the variation that it begins.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    after: Vec<Comment>,
    /// Whether it is mere text.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(super) unplayable: bool,
}

/// The nodes of a main line.
pub(super) fn flatten(mut main: Line) -> Vec<TreeNode> {
    let Annotations { marks, comments, variations } = std::mem::take(&mut main.before);
    let mut nodes = vec![TreeNode { marks, comments, ..TreeNode::default() }];
    if !main.moves.is_empty() {
        add_line(&mut nodes, 0, main);
    }
    variations.into_iter().for_each(|variation| add_line(&mut nodes, 0, variation));
    nodes
}

fn add_line(nodes: &mut Vec<TreeNode>, from: usize, Line { before, mut moves, after }: Line) {
    if moves.is_empty() {
        moves.push(Node { is_unplayable: true, ..Node::default() });
    }
    let (first, mut parent) = (nodes.len(), from);
    let mut branches = vec![(from, before.variations)];
    for Node { text, annotations: Annotations { marks, comments, variations }, is_unplayable, .. } in moves {
        nodes.push(TreeNode {
            parent,
            text,
            marks,
            comments,
            unplayable: is_unplayable,
            ..TreeNode::default()
        });
        branches.push((parent, variations));
        parent = nodes.len() - 1;
    }
    (nodes[first].marks_before, nodes[first].before, nodes[first].after) =
        (before.marks, before.comments, after);
    for (parent, variations) in branches {
        variations.into_iter().for_each(|variation| add_line(nodes, parent, variation));
    }
}

/// Each node's children, unless the list is no tree.
pub(super) fn children_of(nodes: &[TreeNode]) -> Result<Vec<Vec<usize>>> {
    ensure!((1..=MOST_ITEMS).contains(&nodes.len()), "a game has from 1 to {MOST_ITEMS} nodes");
    let mut children = vec![Vec::new(); nodes.len()];
    for (index, node) in nodes.iter().enumerate().skip(1) {
        ensure!(node.parent < index, "node {index} does not come after its parent");
        children[node.parent].push(index);
    }
    Ok(children)
}

/// The main line that the nodes make.
pub(super) fn main_line(nodes: &[TreeNode]) -> Result<Line> {
    let tree = Tree { nodes, children: children_of(nodes)? };
    let (marks, comments) = (nodes[0].marks.clone(), nodes[0].comments.clone());
    let before = Annotations { marks, comments, variations: Vec::new() };
    tree.continued(Line { before, ..Line::default() }, 0, 0)
}

struct Tree<'a> {
    nodes: &'a [TreeNode],
    children: Vec<Vec<usize>>,
}

impl Tree<'_> {
    fn node(&self, index: usize) -> Node {
        let TreeNode { text, marks, comments, unplayable, .. } = self.nodes[index].clone();
        let annotations = Annotations { marks, comments, variations: Vec::new() };
        Node { annotations, is_unplayable: unplayable, ..Node::new(text) }
    }

    fn variation(&self, first: usize, level: usize) -> Result<Line> {
        ensure!(level <= MOST_LEVELS, "variations nest at most {MOST_LEVELS} deep");
        let TreeNode { marks_before: marks, before: comments, after, text, .. } = self.nodes[first].clone();
        let moves = Vec::from_iter((!text.is_empty()).then(|| self.node(first)));
        let before = Annotations { marks, comments, variations: Vec::new() };
        self.continued(Line { before, moves, after }, first, level)
    }

    /// A line that has come to the node `last`, with all that follows.
    fn continued(&self, mut line: Line, mut last: usize, level: usize) -> Result<Line> {
        let variations = |firsts: &[usize]| -> Result<Vec<Line>> {
            firsts.iter().map(|&first| self.variation(first, level + 1)).collect()
        };
        while let Some((&next, others)) = self.children[last].split_first() {
            let TreeNode { before, after, marks_before, text, unplayable, .. } = &self.nodes[next];
            if text.is_empty() || *unplayable && level == 0 {
                // Mere text cannot continue the game, so it goes into variations that repeat the last move.
                let repeated = line.moves.last().map(|node| Node::new(node.text.clone()));
                for mut variation in variations(&self.children[last])? {
                    if !variation.moves.is_empty() {
                        variation.moves.splice(..0, repeated.clone());
                    }
                    line.last_annotations().variations.push(variation);
                }
                break;
            }
            // A variation that has been promoted still has what stood around it.
            line.last_annotations().comments.extend(before.iter().cloned());
            let mut node = self.node(next);
            node.annotations.marks.extend(marks_before.iter().cloned());
            node.annotations.comments.extend(after.iter().cloned());
            node.annotations.variations = variations(others)?;
            line.moves.push(node);
            last = next;
        }
        Ok(line)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tree_is_the_same_after_it_has_been_flat() {
        let mut line =
            Line::parse("{a} f5 $1 {b} d6 ( {c} f6 {d} e6 ( c4 ) ) {e} ( {f} ) ( \"Z0\" ) {g} c3").unwrap();
        line.change_lines(&mut |line| line.moves.iter_mut().for_each(|node| node.place = Default::default()));
        assert_eq!(main_line(&flatten(line.clone())).unwrap(), line);
    }

    #[test]
    fn a_list_that_is_no_tree_is_refused() {
        let node = |parent| TreeNode { parent, text: "a1".to_owned(), ..TreeNode::default() };
        assert!(main_line(&[]).is_err() && main_line(&[node(0), node(1)]).is_err());
    }
}
