//! `best`'s use of a network in a game of two without chance. A network judges far better than a
//! formula but proves nothing, so the tuned search first looks for a forced result.

use super::move_search::{MoveSearch, rest};
use crate::net::Net;
use crate::ranking::Ranking;
use crate::{
    Analysis, Assessment, Clock, Limits, MoveRow, MoveTask, Playable, Player, Request, Tuned, Unit, Verdict,
};

/// The share of the time that goes to looking for a forced result.
const PROOF_SHARE: f64 = 0.2;

pub(super) struct Guided<G: Playable> {
    pub search: Tuned<G>,
    pub net: Net<G>,
}

impl<G: Playable> MoveSearch<G> for Guided<G> {
    fn choose_among(&mut self, task: MoveTask<G>) -> Analysis<G::Move> {
        let MoveTask { position, request, ref limits, ref moves } = task;
        // A limit of depth or nodes is meant for the tuned search, so the network is left out.
        if limits.depth.is_some() || limits.nodes.is_some() {
            return self.search.search(task, None);
        }
        let clock = Clock::start(&Limits::default(), &request.watch);
        let share = Limits { time: limits.time.map(|time| time.mul_f64(PROOF_SHARE)), ..*limits };
        let timed = Request { watch: request.watch.clone(), time: share.time, ..*request };
        let proof = MoveTask { position, request: &timed, limits: share, moves: moves.clone() };
        let searched = self.search.search(proof, None);
        let is_proven = searched.verdict.and_then(Verdict::proof).is_some();
        if is_proven || moves.len() == 1 || request.watch.is_stopped() {
            return searched;
        }

        let task = MoveTask { limits: rest(limits, &clock), moves: position.legal_moves(), ..task };
        let mut judged = self.net.search(&task, request.all_moves);
        let nodes = searched.nodes + judged.nodes;
        if !moves.contains(&judged.best) {
            return Analysis { nodes, seconds: clock.seconds(), ..searched };
        }
        // All of this player's estimates are in the evaluation's unit.
        let unit = Unit::of(position.game());
        let in_unit = |verdict: Verdict| match verdict.assessment() {
            Assessment::Estimated(estimate) => Verdict::estimate(unit.evaluation(estimate)),
            Assessment::Proven(_) => verdict,
        };
        // A move keeps what the tuned search has proven of it.
        let merged = |row: &MoveRow<G::Move>| {
            let by_network = judged.moves.iter().find(|it| it.mv == row.mv).and_then(|it| it.verdict);
            let proven = row.verdict.filter(|verdict| verdict.outcome.is_some());
            MoveRow { verdict: proven.or(by_network.map(in_unit)).or(row.verdict), ..row.clone() }
        };
        let mut rows = Vec::from_iter(searched.moves.iter().map(merged));
        let value = |row: &MoveRow<G::Move>| row.verdict.map_or(f64::MIN, |it| unit.value(it.assessment()));
        rows.rank_by(|a, b| value(b).total_cmp(&value(a)));
        judged.verdict = judged.verdict.map(in_unit);
        if let Some(first) = rows.first().filter(|row| row.mv != judged.best) {
            // Only that move is proven, and not the position.
            let verdict = first.verdict.map(|it| Verdict::estimate(it.score));
            (judged.best, judged.verdict, judged.pv) = (first.mv, verdict, vec![first.mv]);
        }
        Analysis { moves: rows, nodes, seconds: clock.seconds(), ..judged }
    }

    fn reset(&mut self, seed: u64) {
        self.search.reset(seed);
        self.net.new_game(seed);
    }
}
