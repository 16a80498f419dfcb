//! A node of a typed tree.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use plyforge_core::mix;

#[derive(Debug, PartialEq)]
pub(crate) enum Shape {
    /// Max's payoff.
    Leaf(f64),
    Choice,
    /// The probability of each child.
    Chance(Vec<f64>),
}

/// A subtree, with the facts about it that would otherwise take a walk to find.
#[derive(Debug, PartialEq)]
pub(crate) struct Node {
    /// First, so that unequal subtrees are told apart at once.
    digest: u64,
    pub shape: Shape,
    pub children: Vec<Arc<Node>>,
    pub has_chance: bool,
    /// The lowest leaf and the highest.
    pub leaves: (f64, f64),
    /// The most moves to a leaf.
    pub height: u32,
}

impl Node {
    pub(crate) fn lies_within(&self, (low, high): (f64, f64)) -> bool {
        low <= self.leaves.0 && self.leaves.1 <= high
    }

    pub(crate) fn new(shape: Shape, children: Vec<Arc<Node>>) -> Arc<Node> {
        let (tag, numbers): (u64, &[f64]) = match &shape {
            Shape::Leaf(value) => (1, std::slice::from_ref(value)),
            Shape::Choice => (2, &[]),
            Shape::Chance(odds) => (3, odds),
        };
        let parts =
            numbers.iter().map(|number| number.to_bits()).chain(children.iter().map(|child| child.digest));
        let own = if let Shape::Leaf(value) = shape { (value, value) } else { (f64::MAX, f64::MIN) };
        let span = |a: (f64, f64), b: (f64, f64)| (a.0.min(b.0), a.1.max(b.1));
        Arc::new(Node {
            leaves: children.iter().map(|child| child.leaves).fold(own, span),
            height: children.iter().map(|child| child.height + 1).max().unwrap_or(0),
            digest: parts.fold(mix(tag), |digest, part| mix(digest.rotate_left(1) ^ part)),
            has_chance: matches!(shape, Shape::Chance(_)) || children.iter().any(|child| child.has_chance),
            shape,
            children,
        })
    }
}

// No number in a tree is NaN, so every node equals itself.
impl Eq for Node {}

impl Hash for Node {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write_u64(self.digest);
    }
}
