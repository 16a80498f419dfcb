//! Reading the answer off the trees.

use std::cmp::Reverse;

use plyforge_core::{Payoffs, Seat, Turn, write_line};

use super::node::{Node, Proof};
use super::tree::Tree;
use crate::ranking::Ranking;
use crate::trace::{Kind, MAX_TRACE_NODES, Simulation, TraceNode};
use crate::{Analysis, MoveRow, Outcome, Playable, Verdict};

/// Sorts the fastest proven win first, then the most visited move, and the quickest loss last.
fn rank<M>(node: &Node<M>, mover: Option<Seat>) -> impl Ord + use<M> {
    let class = match node.proof.winner().zip(mover) {
        Some(((winner, plies), mover)) if winner == mover => 1000 - plies as i32,
        Some(((_, plies), _)) => plies as i32 - 1000,
        None => 0,
    };
    Reverse((class, node.visits, node.wins.to_bits()))
}

fn verdict<M>(node: &Node<M>, seat: Seat, largest_payoff: f64) -> Option<Verdict> {
    let proven = |sign: f64, plies| Verdict::proven(crate::Proof::bound(sign * largest_payoff), plies);
    match node.proof.winner() {
        Some((winner, plies)) => {
            Some(proven(if winner == seat { 1.0 } else { -1.0 }, (plies < Proof::FAR).then_some(plies + 1)))
        }
        None if node.proof == Proof::DRAW => Some(proven(0.0, None)),
        None => (node.visits > 0)
            .then(|| Verdict::payoff((2.0 * node.wins / f64::from(node.visits) - 1.0) * largest_payoff)),
    }
}

/// The root's moves with the counts of all trees added up, best first.
fn merged_root<G: Playable>(trees: &[Tree<G>], seat: Seat) -> Vec<Node<G::Move>> {
    let mut merged = trees[0].nodes[trees[0].nodes[0].children()].to_vec();
    for other in trees[1..].iter().flat_map(|tree| &tree.nodes[tree.nodes[0].children()]) {
        if let Some(node) = merged.iter_mut().find(|node| node.mv == other.mv) {
            (node.visits, node.wins) = (node.visits.saturating_add(other.visits), node.wins + other.wins);
            node.proof = if node.proof == Proof::NONE { other.proof } else { node.proof };
        }
    }
    merged.rank_by_key(|node| rank(node, Some(seat)));
    merged
}

pub(super) fn analysis<G: Playable>(trees: &[Tree<G>], seat: Seat) -> Analysis<G::Move> {
    let (mut moves, largest_payoff) = (merged_root(trees, seat), trees[0].largest_payoff);
    // Once every move is proven, the visits no longer matter: a draw is the best that is left.
    let all_proven = moves.iter().all(|node| node.proof != Proof::NONE);
    let row = |node: &mut Node<G::Move>| MoveRow {
        details: None,
        mv: node.mv,
        verdict: verdict(node, seat, largest_payoff),
        visits: Some(node.visits.into()),
        wins: Some(node.wins),
        pv: Vec::new(),
    };
    let mut analysis = Analysis::of(moves[0].mv);
    analysis.moves = moves.iter_mut().map(row).collect();
    analysis.verdict = analysis.moves[0].verdict.map(|verdict| match verdict.outcome {
        // The best move draws, but an unproven one might still win.
        Some(Outcome::Draw) if !all_proven => Verdict::payoff(verdict.score),
        _ => verdict,
    });
    analysis.scores = scores(&trees[0], &analysis, seat);
    analysis.pv = line(&trees[0], analysis.best);
    analysis.depth = trees.iter().map(|tree| tree.depth as u32).max().unwrap_or(0).max(1);
    analysis
}

/// With more than two seats, each one's mean payoff after the chosen move.
fn scores<G: Playable>(tree: &Tree<G>, analysis: &Analysis<G::Move>, mover: Seat) -> Vec<f64> {
    let index = tree.nodes[tree.nodes[0].children()].iter().position(|node| node.mv == analysis.best);
    let (count, sums) = index.and_then(|index| tree.totals.get(index).copied()).unwrap_or_default();
    let score = |seat: usize| match analysis.verdict {
        Some(verdict) if seat == mover.index() => verdict.score,
        Some(verdict) if verdict.outcome == Some(Outcome::Win) => -verdict.score,
        _ => sums[seat] / count.max(1.0),
    };
    if tree.game.seats() > 2 { (0..tree.game.seats()).map(score).collect() } else { Vec::new() }
}

fn line<G: Playable>(tree: &Tree<G>, first: G::Move) -> Vec<G::Move> {
    let (mut line, mut state) = (Vec::new(), tree.root_state.clone());
    let mut next = tree.nodes[tree.nodes[0].children()].iter().find(|node| node.mv == first);
    while let Some(node) = next {
        line.push(node.mv);
        state = tree.game.play(&state, node.mv);
        let tried =
            tree.nodes[node.children()].iter().filter(|child| child.visits > 0 || child.proof != Proof::NONE);
        next = tried.min_by_key(|child| rank(child, tree.mover(&state)));
    }
    line
}

/// The simulation that has just been run.
#[cold]
pub(super) fn simulation<G: Playable>(tree: &Tree<G>, selected: usize, payoffs: &Payoffs) -> Simulation {
    let (moves, wins): (Vec<_>, Vec<_>) = tree.last_steps(payoffs).unzip();
    let moves = write_line(&tree.game, &tree.root_state, &moves);
    Simulation { moves, wins, selected, payoffs: payoffs.as_slice().to_vec() }
}

/// The visited part of a tree, as far down as fits.
pub(super) fn trace<G: Playable>(tree: &Tree<G>, seat: Seat, deepest: u32) -> TraceNode {
    let (mut level, mut kept, mut fits) = (vec![0], 1, 0);
    while fits < deepest && !level.is_empty() {
        level = level.iter().flat_map(|&node| visited_children(tree, node)).collect();
        kept += level.len();
        if kept > MAX_TRACE_NODES && fits > 0 {
            break;
        }
        fits += 1;
    }
    let mut root = trace_node(tree, 0, &tree.root_state, seat, fits);
    let wins = visited_children(tree, 0).fold(0.0, |wins, child| wins + tree.nodes[child].wins);
    root.visits = Some((tree.nodes[0].visits.into(), wins));
    root
}

fn visited_children<G: Playable>(tree: &Tree<G>, node: usize) -> impl Iterator<Item = usize> {
    tree.nodes[node].children().filter(|&child| tree.nodes[child].visits > 0)
}

fn count_below<G: Playable>(tree: &Tree<G>, node: usize) -> u64 {
    visited_children(tree, node).map(|child| 1 + count_below(tree, child)).sum()
}

fn trace_node<G: Playable>(
    tree: &Tree<G>,
    node: usize,
    state: &G::State,
    hero: Seat,
    levels: u32,
) -> TraceNode {
    let kind = match tree.game.turn(state) {
        Turn::Over(_) => Kind::End,
        Turn::Chance => Kind::Chance,
        Turn::Seat(seat) if seat == hero => Kind::Max,
        Turn::Seat(_) => Kind::Min,
    };
    let visits = Some((tree.nodes[node].visits.into(), tree.nodes[node].wins));
    let mut traced = TraceNode { kind, visits, ..TraceNode::default() };
    if levels == 0 {
        traced.omitted = count_below(tree, node);
        return traced;
    }
    for child in visited_children(tree, node) {
        let mv = tree.nodes[child].mv;
        let below = trace_node(tree, child, &tree.game.play(state, mv), hero, levels - 1);
        traced.children.push(TraceNode { mv: Some(tree.game.write_move(state, mv)), ..below });
    }
    traced.children.rank_by_key(|child| Reverse(child.visits.map(|(visits, _)| visits)));
    traced
}
