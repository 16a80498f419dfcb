//! The search of AlphaZero (Silver and others, 2018): Monte Carlo tree search in which the network's
//! policy says which moves to try, and its value takes the place of the playout.
//!
//! Forced moves and wins in one are played through without asking the network. With chance, the
//! state after a choice is judged before its roll, and the n-th visit to each move of the root meets
//! the same rolls, so that most of the luck cancels when the moves are compared.

use std::ops::Range;

use plyforge_core::{Payoffs, Position, Rng, Seat, Turn};

use super::{NetworkEvaluator, OutcomeProbabilities, Shares};
use crate::Playable;
use crate::memory::{empty_tree, granted};
use crate::path::Path;
use crate::ranking::Ranking;

/// A move that has not been tried is taken to be worse than its position, by this part of the
/// exploration constant once the policy's favourites have been.
const DOUBT: f32 = 0.15;

#[derive(Clone, Copy)]
struct Node<M> {
    mv: M,
    prior: f32,
    visits: u32,
    /// The mean payoff of the seat that moved here.
    mean: f32,
    /// The network's value for the seat that chooses here.
    guess: f32,
    first_child: u32,
    child_count: u16,
}

impl<M> Node<M> {
    fn new(mv: M, prior: f32) -> Node<M> {
        Node { mv, prior, visits: 0, mean: 0.0, guess: 0.0, first_child: 0, child_count: 0 }
    }

    fn children(&self) -> Range<usize> {
        self.first_child as usize..self.first_child as usize + usize::from(self.child_count)
    }
}

/// What the search knows about a move of the root.
#[derive(Clone, Copy, Debug)]
pub struct Branch<M> {
    /// The move.
    pub mv: M,
    /// Its share by the network.
    pub prior: f32,
    /// The simulations that began with it.
    pub visits: u32,
    /// Their mean prediction or, if there are none, the root's by the network.
    pub probabilities: OutcomeProbabilities,
}

/// The tree of one search.
pub struct Puct<G: Playable> {
    /// Its network.
    pub evaluator: NetworkEvaluator<G>,
    /// The exploration constant, in payoffs.
    pub exploration: f32,
    /// The length of the longest descent.
    pub depth: usize,
    root: G::State,
    nodes: Vec<Node<G::Move>>,
    capacity: usize,
    branches: Vec<Branch<G::Move>>,
    /// The nodes of a descent, each with the seat that chose it.
    steps: Vec<(usize, Option<Seat>)>,
    path: Path,
    dice_seed: u64,
}

impl<G: Playable> Puct<G> {
    /// A search whose tree stops growing at this many megabytes.
    pub fn new(evaluator: NetworkEvaluator<G>, megabytes: usize) -> Puct<G> {
        let capacity = (granted(megabytes << 20) / size_of::<Node<G::Move>>()).min(u32::MAX as usize / 2);
        Puct {
            exploration: evaluator.model.exploration,
            root: evaluator.game.start(),
            evaluator,
            depth: 0,
            // The last expansion may pass the capacity.
            nodes: empty_tree(capacity + usize::from(u16::MAX)),
            capacity,
            branches: Vec::new(),
            steps: Vec::new(),
            path: Path::default(),
            dice_seed: 0,
        }
    }

    /// Begins a tree at a position in which a seat chooses. `stir` may change the shares by which the
    /// root's moves are tried.
    pub fn begin(&mut self, position: &Position<G>, rng: &mut Rng, stir: impl FnOnce(&mut [f32], &mut Rng)) {
        let (moves, state) = (position.legal_moves(), position.state());
        let (probabilities, mut shares) = self.evaluator.assess(state, &moves);
        self.branches.clear();
        let branch = |(&mv, &prior)| Branch { mv, prior, visits: 0, probabilities };
        self.branches.extend(moves.iter().zip(&shares).map(branch));
        if let Some(winner) = moves.iter().position(|&mv| self.wins_at_once(state, mv)) {
            shares = (0..moves.len()).map(|index| f32::from(index == winner)).collect();
            self.branches.iter_mut().zip(&shares).for_each(|(branch, &share)| branch.prior = share);
        } else {
            stir(&mut shares, rng);
        }
        (self.root, self.path, self.dice_seed, self.depth) =
            (state.clone(), Path::of(position), rng.bits(), 0);
        self.nodes.clear();
        self.nodes.push(Node { visits: 1, ..Node::new(moves[0], 1.0) });
        self.nodes[0].guess = self.evaluator.worth(probabilities, self.evaluator.game.viewpoint(state));
        self.adopt(0, &moves, &shares);
    }

    /// The root's moves, in the game's order.
    pub fn branches(&self) -> &[Branch<G::Move>] {
        &self.branches
    }

    /// One simulation, through the root's move with this index or else the one that is most due.
    pub fn simulate(&mut self, forced: Option<usize>) {
        let (history, seat) = (self.path.len(), self.evaluator.game.viewpoint(&self.root));
        let first = forced.map_or_else(|| self.select(0), |index| 1 + index);
        self.steps.clear();
        self.steps.push((0, None));
        let probabilities = self.descend(first, seat);
        self.path.truncate(history);
        self.depth = self.depth.max(self.steps.len() - 1);
        for &(index, mover) in &self.steps {
            let node = &mut self.nodes[index];
            node.visits += 1;
            node.mean += mover.map_or(0.0, |seat| {
                (self.evaluator.worth(probabilities, seat) - node.mean) / node.visits as f32
            });
        }
        let branch = &mut self.branches[first - 1];
        branch.visits += 1;
        branch.probabilities =
            branch.probabilities + (probabilities - branch.probabilities) * (1.0 / branch.visits as f32);
    }

    /// Goes down from one of the root's children to a state that the network or the rules can judge.
    fn descend(&mut self, mut at: usize, seat: Seat) -> OutcomeProbabilities {
        let (mut state, mut mover, mut dice) = (self.root.clone(), Some(seat), None);
        let (mut was_choice, visit) = (true, self.nodes[at].visits);
        loop {
            state = self.evaluator.game.play(&state, self.nodes[at].mv);
            self.path.push(&self.evaluator.game, &state);
            self.steps.push((at, mover));
            let node = self.nodes[at];
            (at, mover) = match self.evaluator.game.turn(&state) {
                Turn::Over(payoffs) => return self.evaluator.ending(payoffs),
                _ if self.path.repeats() => {
                    return self.evaluator.ending(Payoffs::draw(self.evaluator.game.seats()));
                }
                Turn::Chance => {
                    if was_choice && node.visits == 0 || node.child_count == 0 && self.is_full() {
                        return self.evaluator.after_move(&state);
                    }
                    if node.child_count == 0 {
                        self.adopt(at, &self.evaluator.game.legal_moves(&state), &[]);
                    }
                    let dice = dice.get_or_insert_with(|| Rng::stream(self.dice_seed, visit.into()));
                    let roll = self.evaluator.game.roll(&state, dice);
                    let child = self.nodes[at].children().find(|&child| self.nodes[child].mv == roll);
                    (child.expect("a roll is a legal move"), None)
                }
                Turn::Seat(seat) => {
                    if node.child_count == 0
                        && let Some(probabilities) = self.expand(at, &state, seat)
                    {
                        return probabilities;
                    }
                    was_choice = self.nodes[at].child_count > 1;
                    (self.select(at), Some(seat))
                }
            };
        }
    }

    /// Gives a seat's node its children, and the network's prediction unless there is nothing to choose.
    fn expand(&mut self, at: usize, state: &G::State, seat: Seat) -> Option<OutcomeProbabilities> {
        let moves = self.evaluator.game.legal_moves(state);
        let only = moves.iter().find(|&&mv| moves.len() == 1 || self.wins_at_once(state, mv));
        if let Some(&only) = only
            && !self.is_full()
        {
            self.adopt(at, &[only], &[]);
            return None;
        }
        let (probabilities, shares) = self.evaluator.assess(state, &moves);
        if !self.is_full() {
            self.nodes[at].guess = self.evaluator.worth(probabilities, seat);
            self.adopt(at, &moves, &shares);
        }
        Some(probabilities)
    }

    fn is_full(&self) -> bool {
        self.nodes.len() >= self.capacity
    }

    #[inline]
    fn wins_at_once(&self, state: &G::State, mv: G::Move) -> bool {
        let game = &self.evaluator.game;
        matches!(game.turn(&game.play(state, mv)), Turn::Over(payoffs)
            if game.aim(payoffs)[game.viewpoint(state)] == game.largest_payoff(state))
    }

    fn adopt(&mut self, parent: usize, moves: &[G::Move], shares: &[f32]) {
        (self.nodes[parent].first_child, self.nodes[parent].child_count) =
            (self.nodes.len() as u32, moves.len() as u16);
        let priors = shares.iter().copied().chain(std::iter::repeat(1.0));
        self.nodes.extend(moves.iter().zip(priors).map(|(&mv, prior)| Node::new(mv, prior)));
    }

    /// What a move from this node is taken to be worth before it is tried.
    #[inline]
    fn untried(&self, parent: usize) -> f32 {
        let children = &self.nodes[self.nodes[parent].children()];
        let (mut tried, mut total) = (0.0, self.nodes[parent].guess);
        for child in children {
            tried += if child.visits > 0 { child.prior } else { 0.0 };
            total += child.mean * child.visits as f32;
        }
        total / self.nodes[parent].visits.max(1) as f32 - DOUBT * self.exploration * tried.sqrt()
    }

    /// The child with the highest `mean + c * prior * sqrt(parent's visits) / (1 + visits)`.
    #[inline]
    fn select(&self, parent: usize) -> usize {
        let (node, untried) = (&self.nodes[parent], self.untried(parent));
        let (reach, mut best) = (self.exploration * (node.visits as f32).sqrt(), (f32::MIN, 0));
        for (child, index) in self.nodes[node.children()].iter().zip(node.children()) {
            let mean = if child.visits == 0 { untried } else { child.mean };
            let bound = mean + reach * child.prior / (1 + child.visits) as f32;
            best = if bound > best.0 { (bound, index) } else { best };
        }
        best.1
    }

    /// The policy that the search points to: the one nearest to `priors` for the payoff that it gains
    /// (Grill and others, "Monte-Carlo Tree Search as Regularized Policy Optimization", 2020). The
    /// shares of the visits tend to it, but say little after a few simulations.
    pub fn improved(&self, priors: &[f32]) -> Shares {
        let (children, visits) = (&self.nodes[self.nodes[0].children()], self.nodes[0].visits as f32);
        let (pull, untried) =
            (self.exploration * visits.sqrt() / (visits + priors.len() as f32), self.untried(0));
        let means: Shares =
            children.iter().map(|child| if child.visits == 0 { untried } else { child.mean }).collect();
        let best = means.iter().copied().fold(f32::MIN, f32::max);
        let shares = |above: f32| {
            priors.iter().zip(&means).map(move |(prior, mean)| pull * prior / (above + (best - mean)))
        };
        // The margin above the best mean at which the shares add up to 1 may be very small.
        let (mut low, mut high) = (1e-30f32, pull);
        for _ in 0..20 {
            let middle = low.sqrt() * high.sqrt();
            (low, high) = if shares(middle).sum::<f32>() > 1.0 { (middle, high) } else { (low, middle) };
        }
        let total: f32 = shares(high).sum();
        shares(high).map(|share| share / total).collect()
    }

    /// The line of the most visited moves after one of the root's, as far as the first roll.
    pub fn line(&self, index: usize) -> Vec<G::Move> {
        let (mut at, mut state, mut line) = (Some(1 + index), self.root.clone(), Vec::new());
        while let Some(node) = at.map(|at| self.nodes[at]) {
            state = self.evaluator.game.play(&state, node.mv);
            line.push(node.mv);
            let tried = node.children().filter(|&child| self.nodes[child].visits > 0);
            let is_roll = self.evaluator.game.turn(&state) == Turn::Chance;
            at = if is_roll { None } else { tried.max_by_key(|&child| self.nodes[child].visits) };
        }
        line
    }

    /// The indices of the root's moves from the best: by visits, then by their value, then by the policy.
    pub fn ranking(&self) -> Vec<usize> {
        let (mut order, seat) =
            (Vec::from_iter(0..self.branches.len()), self.evaluator.game.viewpoint(&self.root));
        let merit = |&index: &usize| {
            let Branch { visits, probabilities, prior, .. } = self.branches[index];
            (visits, self.evaluator.worth(probabilities, seat), prior)
        };
        order.rank_by(|a, b| merit(b).partial_cmp(&merit(a)).unwrap_or(std::cmp::Ordering::Equal));
        order
    }
}
