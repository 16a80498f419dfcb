//! The tree that a search really visited.
//!
//! The searches are generic over a tracer and call it at every node. The one for ordinary searches
//! does nothing and compiles to nothing.

mod recorder;
mod write;

use plyforge_core::{Game, Score};

pub(crate) use recorder::Recorder;

/// A trace keeps no more nodes than this. The rest are counted in [`TraceNode::omitted`].
pub const MAX_TRACE_NODES: usize = 100_000;

/// A trace of MCTS tells of its first so many simulations one by one.
pub const MAX_TRACED_SIMULATIONS: usize = 1000;

/// Two scores, the lower first, for the side to move at the root.
pub type Interval = (Score, Score);

/// Every score.
pub(crate) fn everything() -> Interval {
    (-Score::INFINITY, Score::INFINITY)
}

/// What happens at a node.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kind {
    /// The side that is to move at the root chooses.
    Max,
    /// Another side chooses.
    Min,
    /// Chance chooses.
    Chance,
    /// The game is over.
    End,
    /// The depth ran out, and the evaluation gave the value.
    Horizon,
    /// The state has occurred before, which counts as a draw.
    Repetition,
    /// The transposition table had the answer.
    Table,
    /// The evaluation or a shallower search put the value so far outside the window that no move was searched.
    Estimate,
    /// The search never came here, because the branch was cut.
    #[default]
    Cut,
}

/// A node of a trace. Its scores are for the side to move at the root.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct TraceNode {
    /// The move that leads here; none at the root.
    #[doc(hidden)]
    pub mv: Option<String>,
    /// What happens here.
    #[doc(hidden)]
    pub kind: Kind,
    /// The `[alpha, beta]` window that the node was entered with.
    #[doc(hidden)]
    pub window: Option<Interval>,
    /// The range that its value was known to lie in, after each child in turn.
    #[doc(hidden)]
    pub ranges: Vec<Interval>,
    /// The value that it returned.
    #[doc(hidden)]
    pub value: Option<Score>,
    /// From MCTS: the simulations through it, and those won by the side that moved into it.
    #[doc(hidden)]
    pub visits: Option<(u64, f64)>,
    /// The children in the order searched. One that was searched twice is here twice.
    #[doc(hidden)]
    pub children: Vec<TraceNode>,
    /// The number of nodes below that the trace leaves out.
    #[doc(hidden)]
    pub omitted: u64,
    /// At the root of MCTS: the first simulations, in order.
    #[doc(hidden)]
    pub simulations: Vec<Simulation>,
}

/// One turn through the four phases of MCTS.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct Simulation {
    /// The moves down the tree.
    pub moves: Vec<String>,
    /// What each was credited: 1 for a win of the side that made it.
    pub wins: Vec<f64>,
    /// How many of them were selected. One more comes from an expansion.
    pub selected: usize,
    /// How the game ended for each seat.
    pub payoffs: Vec<f64>,
}

/// Is told of each node that a depth search visits. Scores are for the side to move at the root.
pub(crate) trait Tracer<G: Game> {
    /// Whether it listens at all.
    const IS_ON: bool = true;

    /// The search enters a node, by `mv` unless it is the root.
    #[inline(always)]
    fn enter(&mut self, _mv: Option<G::Move>, _state: &G::State, _window: Interval) {}

    /// The node is answered without looking at its children: its value lies in `range`.
    #[inline(always)]
    fn answer(&mut self, _kind: Kind, _range: Interval) {}

    /// The search leaves the node.
    #[inline(always)]
    fn leave(&mut self, _value: Score) {}

    /// Begins or ends a side search, which only decides how the node is searched, and is left out. They may be nested.
    #[inline(always)]
    fn set_aside(&mut self, _begins: bool) {}

    /// The tree, once the root has been left.
    fn take(&mut self) -> Option<TraceNode> {
        None
    }
}

/// The tracer of a search that nobody watches.
pub(crate) struct NoTrace;

impl<G: Game> Tracer<G> for NoTrace {
    const IS_ON: bool = false;
}
