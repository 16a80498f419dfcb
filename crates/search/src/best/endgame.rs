//! `best`'s use of endgame tables: in its search as they come near, and in its place once they hold the position.

use std::sync::Arc;

use super::move_search::{MoveSearch, rest, solver_share};
use crate::ranking::Ranking;
use crate::solve::{Endgames, endgames};
use crate::{Analysis, Clock, Limits, MoveRow, MoveTask, Playable, Request, Source, Tuned, Verdict};

/// With more pieces to go than this, a search seldom reaches the tables.
const NEAR: u32 = 8;
/// A drawn position is searched this deeply for the move that gives the other side most to get wrong.
const DEPTH_WHEN_DRAWN: u32 = 12;

/// The most nodes that a proof under the draw rules may take, if the player's only limit is a depth.
const UNTIMED_PROOF_NODES: u64 = 500_000;

pub(super) struct TablesFirst<G: Playable> {
    pub tables: Arc<dyn Endgames<G>>,
    pub search: Tuned<G>,
}

impl<G: Playable> MoveSearch<G> for TablesFirst<G> {
    fn choose_among(&mut self, task: MoveTask<G>) -> Analysis<G::Move> {
        let MoveTask { position, request, ref limits, .. } = task;
        let (tables, search) = (&*self.tables, &mut self.search);
        // A game against the clock goes on without the tables until they are there. Anything else waits
        // for them, so that the same seed gives the same result.
        let distance = tables.distance(position.state());
        let can_wait = limits.time.is_none() || request.explain && distance == 0;
        let unlimited = Clock::start(&Limits::default(), &request.watch);
        let is_ready =
            distance <= NEAR && (tables.is_ready() || can_wait && endgames::wait(tables, &unlimited).is_ok());

        let mut share = solver_share(limits);
        share.nodes = share.nodes.or(share.time.is_none().then_some(UNTIMED_PROOF_NODES));
        let clock = Clock::start(&share, &request.watch);
        let proof = || endgames::TableProof::new(position, tables, &clock);
        let values = (is_ready && distance == 0).then(|| proof().move_values(request.all_moves));
        let mut analysis = match values {
            Some(Ok(values)) => {
                let (mut best, value) = values[0];
                let mut nodes = 0;
                if value == 0 {
                    let drawn = values.iter().take_while(|it| it.1 == 0).map(|it| it.0).collect();
                    let depth = Some(limits.deepest().min(DEPTH_WHEN_DRAWN));
                    let limits = Limits { depth, ..rest(limits, &clock) };
                    let quiet = Request::watched(&request.watch);
                    Analysis { best, nodes, .. } =
                        search.search(MoveTask { position, request: &quiet, limits, moves: drawn }, None);
                }
                let row = |&(mv, value): &(G::Move, i32)| MoveRow::scored(mv, Verdict::solved(value.into()));
                let mut moves = if request.all_moves { values.iter().map(row).collect() } else { Vec::new() };
                moves.rank_by_key(|row| row.mv != best);
                let verdict = Some(Verdict::solved(value.into()));
                let mut analysis =
                    Analysis { verdict, source: Source::Solver, moves, nodes, ..Analysis::of(best) };
                if value != 0 && request.explain {
                    analysis.pv = proof().proven_line(best);
                }
                analysis
            }
            _ => search.search(MoveTask { limits: rest(limits, &clock), ..task }, is_ready.then_some(tables)),
        };
        (analysis.nodes, analysis.seconds) = (analysis.nodes + clock.nodes(), clock.seconds());
        analysis
    }

    fn reset(&mut self, seed: u64) {
        self.search.reset(seed);
    }
}
