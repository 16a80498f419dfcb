//! The four phases of Monte Carlo tree search with UCT (Kocsis and Szepesvári, "Bandit Based
//! Monte-Carlo Planning", 2006).
//!
//! Each simulation *selects* a path down the tree, *expands* its last node, *simulates* a random
//! game from there, and *backpropagates* the result. Good moves are tried more and more often.

use plyforge_core::{Hints, MAX_SEATS, Payoffs, Position, Rng, Seat, Turn};

use super::node::{Node, Proof};
use super::proof;
use crate::Limits;
use crate::path::Path;

/// How the Monte Carlo search is set up.
#[derive(Clone, Copy, Debug)]
pub struct MctsSettings {
    /// What it may spend on a move; its nodes are simulations.
    pub limits: Limits,
    /// UCT's constant `c`, for rewards from 0 to 1.
    pub exploration: f64,
    /// Whether it proves wins and losses.
    pub proving: bool,
    /// The number of threads.
    pub threads: usize,
    /// The megabytes that its trees may take together.
    pub hash: usize,
}

impl Default for MctsSettings {
    fn default() -> MctsSettings {
        MctsSettings { limits: Limits::default(), exploration: 1.0, proving: true, threads: 1, hash: 256 }
    }
}

/// A node on the way down, and who moved into it: `None` for chance and at the root.
#[derive(Clone, Copy)]
struct Step {
    node: usize,
    mover: Option<Seat>,
}

pub(super) struct Tree<G: Hints> {
    pub game: G,
    pub root_state: G::State,
    /// The root is node 0.
    pub nodes: Vec<Node<G::Move>>,
    pub capacity: usize,
    pub rng: Rng,
    /// The length of the longest descent.
    pub depth: usize,
    pub largest_payoff: f64,
    /// With more than two seats, for each of the root's moves: the simulations of this search, and their payoffs.
    pub totals: Vec<(f64, [f64; MAX_SEATS])>,
    exploration: f32,
    proving: bool,
    has_chance: bool,
    steps: Vec<Step>,
    path: Path,
}

impl<G: Hints> Tree<G> {
    /// A tree of at most `capacity` nodes, which begins as `nodes` or, if that is empty, as a root.
    pub(super) fn new(
        position: &Position<G>,
        mut nodes: Vec<Node<G::Move>>,
        capacity: usize,
        settings: &MctsSettings,
        rng: Rng,
    ) -> Self {
        let (game, state) = (position.game(), position.state());
        if nodes.is_empty() {
            // No move leads to the root, and nothing reads the one that it holds.
            nodes.push(Node::new(position.legal_moves()[0]));
        }
        Tree {
            game: game.clone(),
            root_state: state.clone(),
            nodes,
            capacity,
            rng,
            depth: 0,
            totals: Vec::new(),
            largest_payoff: game.largest_payoff(&position.states()[0]),
            exploration: settings.exploration as f32,
            proving: settings.proving,
            has_chance: game.has_chance(state),
            steps: Vec::new(),
            path: Path::of(position),
        }
    }

    /// One simulation. For a trace, it gives the number of moves selected and the game's result.
    #[inline]
    pub(super) fn iterate(&mut self) -> (usize, Payoffs) {
        let history = self.path.len();
        let mut state = self.root_state.clone();
        self.select(&mut state);
        let selected = self.steps.len() - 1;
        self.expand(&mut state);
        let payoffs = self.simulate(&state);
        self.backpropagate(&payoffs);
        self.path.truncate(history);
        if self.game.seats() > 2 {
            self.add_to_totals(&payoffs);
        }
        (selected, payoffs)
    }

    /// The moves of the last simulation, each with what these payoffs credit it.
    pub(super) fn last_steps(&self, payoffs: &Payoffs) -> impl Iterator<Item = (G::Move, f64)> {
        self.steps[1..].iter().map(move |step| (self.nodes[step.node].mv, self.credit(step.mover, payoffs)))
    }

    /// From 0 for a loss to 1 for a win. Chance gets nothing.
    #[inline(always)]
    fn credit(&self, mover: Option<Seat>, payoffs: &Payoffs) -> f64 {
        mover.map_or(0.0, |seat| 0.5 + payoffs[seat] * (0.5 / self.largest_payoff))
    }

    fn add_to_totals(&mut self, payoffs: &Payoffs) {
        let moves = self.nodes[0].children();
        self.totals.resize(moves.len(), Default::default());
        if let Some((count, sums)) = self.steps.get(1).map(|step| &mut self.totals[step.node - moves.start]) {
            *count += 1.0;
            sums.iter_mut().zip(payoffs.as_slice()).for_each(|(sum, payoff)| *sum += payoff);
        }
    }

    /// Phase 1: from the root, follow the child with the highest upper bound to the tree's edge.
    #[inline]
    fn select(&mut self, state: &mut G::State) {
        self.steps.clear();
        self.steps.push(Step { node: 0, mover: None });
        while self.last().child_count > 0 && !self.is_settled() {
            self.descend(state);
        }
    }

    /// Phase 2: give the last node its children and step to one. Most nodes are visited only once,
    /// so this waits for the second visit. A tree that is full stops growing, and the search goes on.
    #[inline]
    fn expand(&mut self, state: &mut G::State) {
        let is_root = self.steps.len() == 1;
        if self.is_settled()
            || !is_root && self.last().visits == 0
            || matches!(self.game.turn(state), Turn::Over(_))
        {
            return;
        }
        let (parent, first) = (self.steps[self.steps.len() - 1].node, self.nodes.len());
        let count = self.game.count_moves(state).min(usize::from(u16::MAX));
        if first + count > self.capacity && !is_root {
            return;
        }
        self.game.moves(state, |mv| self.nodes.push(Node::new(mv)));
        self.rng.shuffle(&mut self.nodes[first..]);
        (self.nodes[parent].first_child, self.nodes[parent].child_count) = (first as u32, count as u16);
        if self.proving
            && proof::mark_endings(&self.game, state, self.largest_payoff, &mut self.nodes[first..])
        {
            self.nodes[parent].proof = proof::from_children(self.mover(state), &self.nodes[first..]);
        }
        if !self.is_settled() {
            self.descend(state);
        }
    }

    /// Phase 3: play random moves to the end of the game, unless the result is already known.
    #[inline]
    fn simulate(&mut self, state: &G::State) -> Payoffs {
        match self.last().proof.winner() {
            Some((winner, _)) => proof::full_win(winner, self.game.seats(), self.largest_payoff),
            None if self.is_settled() => Payoffs::draw(self.game.seats()),
            None => self.game.aim(self.game.playout(state, &mut self.rng)),
        }
    }

    /// Phase 4: credit each move on the path with its own side's result, and pass proofs upward.
    #[inline]
    fn backpropagate(&mut self, payoffs: &Payoffs) {
        self.depth = self.depth.max(self.steps.len() - 1);
        for (level, &Step { node, mover }) in self.steps.iter().enumerate().rev() {
            let credit = self.credit(mover, payoffs);
            self.nodes[node].add(credit);
            if self.nodes[node].proof != Proof::NONE && level > 0 {
                if mover.is_some_and(|seat| self.nodes[node].loses_for(seat)) {
                    self.nodes[node].spread = 0.0;
                }
                let parent = self.steps[level - 1].node;
                self.nodes[parent].proof =
                    proof::from_children(mover, &self.nodes[self.nodes[parent].children()]);
            }
        }
    }

    /// Steps to a child: the most promising one or, where chance moves, one drawn by its odds.
    #[inline(always)]
    fn descend(&mut self, state: &mut G::State) {
        let (parent, mover) = (*self.last(), self.mover(state));
        let children = &self.nodes[parent.children()];
        let choice = if mover.is_some() {
            // The floor keeps untried moves first even when c is 0.
            let exploration = (self.exploration * (parent.visits.max(1) as f32).ln().sqrt()).max(1e-6);
            index_of_largest(children.iter().map(|child| child.upper_bound(exploration)))
        } else {
            let rolled = self.game.roll(state, &mut self.rng);
            children.iter().position(|child| child.mv == rolled).unwrap_or(0)
        };
        *state = self.game.play(state, children[choice].mv);
        self.path.push(&self.game, state);
        self.steps.push(Step { node: parent.children().start + choice, mover });
    }

    #[inline(always)]
    fn last(&self) -> &Node<G::Move> {
        &self.nodes[self.steps[self.steps.len() - 1].node]
    }

    /// Whether the last node's result is known, by a proof or as a draw by repetition.
    #[inline(always)]
    fn is_settled(&self) -> bool {
        self.last().proof != Proof::NONE || self.steps.len() > 1 && self.path.repeats()
    }

    /// The seat to move in a game that is not over, or `None` for chance.
    #[inline(always)]
    pub(super) fn mover(&self, state: &G::State) -> Option<Seat> {
        (!self.has_chance || self.game.turn(state) != Turn::Chance).then(|| self.game.viewpoint(state))
    }
}

/// The index of the largest of some numbers that are not negative. Such floats order as their bits
/// do, which avoids a branch that no processor could predict.
#[inline(always)]
fn index_of_largest(numbers: impl Iterator<Item = f32>) -> usize {
    let keys = numbers.enumerate().map(|(index, number)| u64::from(number.to_bits()) << 32 | index as u64);
    keys.fold(0, u64::max) as u32 as usize
}
