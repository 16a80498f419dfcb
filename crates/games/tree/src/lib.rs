//! A game tree typed as text, such as `[[3,12,8],[2,4,6]]`, for following a search by hand.
//!
//! This crate is internal to plyforge and may change in any release. Depend on `plyforge`.

mod node;
mod notation;
mod plugin;

use std::sync::Arc;

use plyforge_core::{About, Game, Hints, Payoffs, Score, Seat, Turn};
use plyforge_search::Playable;

use crate::node::{Node, Shape};
pub use crate::plugin::open;

/// The game's description.
pub const ABOUT: About = About {
    title: "A typed tree",
    summary: "A game tree typed as text",
    options: &[(
        "bounds",
        "none, or what all leaves lie within, such as -2..2, which lets chance nodes be cut",
    )],
    position: "nested lists, Max first: [[3,12,8],[2,4,6]]; a move is a child, from 1",
    score: "the tree's value",
    ..About::named("tree")
};

/// The game whose position is its own tree. Max sits in seat 0 and gets the leaf's number.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tree {
    /// What the user says that all leaves lie within.
    bounds: Option<(f64, f64)>,
}

/// What is left of the tree, and who chooses next.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct State {
    node: Arc<Node>,
    seat: Seat,
}

/// A node's child, counted from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Child(u16);

impl Game for Tree {
    type State = State;
    type Move = Child;

    /// The example of Russell and Norvig's "Artificial Intelligence: A Modern Approach".
    fn start(&self) -> State {
        let choice = |children: [Arc<Node>; 3]| Node::new(Shape::Choice, children.into());
        let leaves = |values: [f64; 3]| choice(values.map(|value| Node::new(Shape::Leaf(value), Vec::new())));
        let node = choice([[3.0, 12.0, 8.0], [2.0, 4.0, 6.0], [14.0, 5.0, 2.0]].map(leaves));
        State { node, seat: Seat::FIRST }
    }

    fn turn(&self, state: &State) -> Turn {
        match state.node.shape {
            Shape::Leaf(value) => Turn::Over(Payoffs::new(&[value, 0.0 - value])),
            Shape::Choice => Turn::Seat(state.seat),
            Shape::Chance(_) => Turn::Chance,
        }
    }

    fn moves(&self, state: &State, visit: impl FnMut(Child)) {
        (0..state.node.children.len()).map(|index| Child(index as u16)).for_each(visit);
    }

    fn play(&self, state: &State, child: Child) -> State {
        let seat = if state.node.shape == Shape::Choice { state.seat.opponent() } else { state.seat };
        State { node: state.node.children[usize::from(child.0)].clone(), seat }
    }

    fn has_chance(&self, state: &State) -> bool {
        state.node.has_chance
    }

    fn probability(&self, state: &State, child: Child) -> f64 {
        match &state.node.shape {
            Shape::Chance(odds) => odds[usize::from(child.0)],
            _ => 0.0,
        }
    }

    fn largest_payoff(&self, state: &State) -> f64 {
        let largest = state.node.leaves.1.max(-state.node.leaves.0);
        if largest > 0.0 { largest.max(1e-300) } else { 1.0 }
    }

    /// A search may not peek at the leaves to bound them. A tree that was not typed is not held to the bounds.
    fn payoff_bounds(&self, state: &State) -> (f64, f64) {
        let unbounded = (f64::NEG_INFINITY, f64::INFINITY);
        self.bounds.filter(|&bounds| state.node.lies_within(bounds)).unwrap_or(unbounded)
    }

    fn viewpoint(&self, state: &State) -> Seat {
        state.seat
    }
}

impl Hints for Tree {
    fn final_score(&self, state: &State, seat: Seat, _ply: u32) -> Score {
        let Turn::Over(payoffs) = self.turn(state) else { return Score::ZERO };
        Score::estimate(payoffs[seat])
    }

    fn evaluation_scale(&self) -> Option<f64> {
        None
    }

    fn moves_left(&self, state: &State) -> Option<u32> {
        Some(state.node.height)
    }

    fn opening_plies(&self) -> u32 {
        0
    }
}

impl Playable for Tree {}

#[cfg(test)]
mod tests {
    use plyforge_core::{Position, conformance};

    use super::*;

    #[test]
    fn it_conforms_with_and_without_chance_and_plays_as_recorded() {
        conformance::check(&Position::new(Tree::default()), 20);
        let start = Position::parse(
            Tree::default(),
            r#"[{"chance":[[0.25,[1,[-2.5,0]]],[0.75,[4,5]]]},[[7],{"chance":[[1,3]]}]]"#,
        )
        .unwrap();
        conformance::check(&start, 100);
        insta::assert_snapshot!("playthrough", conformance::playthrough(&start, 2));
    }
}
