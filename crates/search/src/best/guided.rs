//! `best`'s use of a network in a game of two without chance. A network judges far better than a
//! formula but proves nothing, so the tuned search first looks for a forced result.

use plyforge_core::{Moves, Position};

use super::rest;
use crate::net::Net;
use crate::{Analysis, Assessment, Clock, Limits, Playable, Request, Tuned, Unit, Verdict};

/// The share of the time that goes to looking for a forced result.
const PROOF_SHARE: f64 = 0.2;

/// Whether a network's search can do what is asked. Depths and nodes are the tuned search's.
pub(super) fn suits(request: &Request, limits: &Limits) -> bool {
    limits.depth.is_none() && limits.nodes.is_none() && request.trace.is_none() && !request.all_moves
}

/// Chooses among `moves`.
pub(super) fn choose<G: Playable>(
    search: &mut Tuned<G>,
    net: &mut Net<G>,
    position: &Position<G>,
    request: &Request,
    limits: &Limits,
    moves: Moves<G::Move>,
) -> Analysis<G::Move> {
    let clock = Clock::start(&Limits::default(), &request.watch);
    let share = Limits { time: limits.time.map(|time| time.mul_f64(PROOF_SHARE)), ..*limits };
    let searched = search.search(position, request, &share, moves.clone(), None);
    let is_proven = searched.verdict.is_some_and(|verdict| verdict.outcome.is_some());
    if is_proven || moves.len() == 1 || request.watch.is_stopped() {
        return searched;
    }

    let judged = net.search(position, request, &rest(limits, &clock));
    let nodes = searched.nodes + judged.nodes;
    if !moves.contains(&judged.best) {
        return Analysis { nodes, seconds: clock.seconds(), ..searched };
    }
    // All of this player's estimates are in the evaluation's unit.
    let in_unit = |verdict: Verdict| match verdict.assessment() {
        Assessment::Estimated(estimate) => Verdict::estimate(Unit::of(position.game()).evaluation(estimate)),
        Assessment::Proven(_) => verdict,
    };
    Analysis {
        verdict: judged.verdict.map(in_unit),
        moves: Vec::new(),
        nodes,
        seconds: clock.seconds(),
        ..judged
    }
}
