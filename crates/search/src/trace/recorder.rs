//! Building a trace from the nodes that a search reports.

use plyforge_core::{Notation, Score, Seat, Turn};

use super::{Interval, Kind, MAX_TRACE_NODES, TraceNode, Tracer, everything};

/// A node that the search has entered and not yet left.
struct Open<G: Notation> {
    node: TraceNode,
    mv: Option<G::Move>,
    state: G::State,
    /// What is known about each legal move; `None` until it has been searched.
    children: Vec<(G::Move, Option<Interval>)>,
    kept: bool,
}

/// Works out each node's range from its children's, and its cut branches from the rules, so that a
/// search has only to say where it went.
pub(crate) struct Recorder<'a, G: Notation> {
    game: &'a G,
    hero: Seat,
    deepest: usize,
    /// What a value that was not searched could be. Without it, a node's range does not follow from its children's.
    bounds: Option<Interval>,
    open: Vec<Open<G>>,
    kept: usize,
    finished: Option<TraceNode>,
    /// The side searches that are under way.
    aside: u32,
}

impl<'a, G: Notation> Recorder<'a, G> {
    pub(crate) fn new(game: &'a G, hero: Seat, deepest: u32) -> Self {
        let (deepest, bounds) = (deepest as usize, Some(everything()));
        Recorder { game, hero, deepest, bounds, open: Vec::new(), kept: 0, finished: None, aside: 0 }
    }

    pub(crate) fn within(self, bounds: Option<Interval>) -> Self {
        Recorder { bounds, ..self }
    }
}

impl<G: Notation> Open<G> {
    /// Max's value is the largest of its children's, so each end of its range is the largest of
    /// theirs; a child that was not searched could be anything. Min is the mirror image, and chance
    /// takes the average of each end.
    fn learn(&mut self, game: &G, mv: Option<G::Move>, (low, high): Interval, bounds: Option<Interval>) {
        if self.children.is_empty() {
            game.moves(&self.state, |legal| self.children.push((legal, None)));
        }
        if let Some((_, known)) = self.children.iter_mut().find(|child| Some(child.0) == mv) {
            // A second search of a move adds to the first, unless a table entry made them disagree.
            let both = known.map(|(old_low, old_high)| (low.max(old_low), high.min(old_high)));
            *known = Some(both.filter(|both| both.0 <= both.1).unwrap_or((low, high)));
        }
        let Some(bounds) = bounds else { return };
        let ranges = self.children.iter().map(|child| (child.0, child.1.unwrap_or(bounds)));
        if self.node.kind == Kind::Chance {
            let weighted =
                ranges.map(|(mv, range)| (game.probability(&self.state, mv), range)).filter(|it| it.0 > 0.0);
            let average = |end: fn(Interval) -> Score| {
                let sum: f64 = weighted.clone().map(|(odds, range)| odds * end(range).points()).sum();
                if sum.is_finite() { Score::estimate(sum).rounded() } else { end(everything()) }
            };
            return self.node.ranges.push((average(|range| range.0), average(|range| range.1)));
        }
        let pick = if self.node.kind == Kind::Max { Score::max } else { Score::min };
        self.node.ranges.extend(ranges.map(|it| it.1).reduce(|a, b| (pick(a.0, b.0), pick(a.1, b.1))));
    }
}

impl<G: Notation> Tracer<G> for Recorder<'_, G> {
    fn enter(&mut self, mv: Option<G::Move>, state: &G::State, window: Interval) {
        if self.aside > 0 {
            return;
        }
        if mv.is_none() {
            self.open.clear();
            self.kept = 0;
        }
        // The root's own moves are always kept, so that a trace too large to keep still shows them.
        let kept = self.open.len() <= self.deepest && (self.kept < MAX_TRACE_NODES || self.open.len() == 1);
        self.kept += usize::from(kept);
        let name = match (mv, self.open.last()) {
            (Some(mv), Some(parent)) if kept => Some(self.game.write_move(&parent.state, mv)),
            _ => None,
        };
        let kind = match self.game.turn(state) {
            Turn::Chance => Kind::Chance,
            Turn::Seat(seat) if seat == self.hero => Kind::Max,
            _ => Kind::Min,
        };
        let window = kept.then(|| (window.0.rounded(), window.1.rounded()));
        let node = TraceNode { mv: name, kind, window, ..TraceNode::default() };
        self.open.push(Open { node, mv, state: state.clone(), children: Vec::new(), kept });
    }

    fn answer(&mut self, kind: Kind, range: Interval) {
        if self.aside == 0
            && let Some(open) = self.open.last_mut()
        {
            open.node.kind = kind;
            open.node.ranges.push(range);
        }
    }

    fn leave(&mut self, value: Score) {
        if self.aside > 0 {
            return;
        }
        let Some(Open { mut node, mv, state, children, kept }) = self.open.pop() else { return };
        node.value = Some(value);
        if kept && self.open.len() < self.deepest {
            let cut = children.iter().filter(|child| child.1.is_none());
            self.kept += cut.clone().count();
            let named = |mv| TraceNode { mv: Some(self.game.write_move(&state, mv)), ..TraceNode::default() };
            node.children.extend(cut.map(|child| named(child.0)));
        }
        let Some(parent) = self.open.last_mut() else {
            self.finished = Some(node);
            return;
        };
        let range = node.ranges.last().copied().or(self.bounds).unwrap_or(everything());
        parent.learn(self.game, mv, range, self.bounds);
        if kept {
            parent.node.children.push(node);
        } else {
            parent.node.omitted += 1 + node.omitted;
        }
    }

    fn set_aside(&mut self, begins: bool) {
        self.aside = if begins { self.aside + 1 } else { self.aside - 1 };
    }

    fn take(&mut self) -> Option<TraceNode> {
        self.finished.take()
    }
}
