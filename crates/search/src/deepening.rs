//! Iterative deepening's bookkeeping: searching to depth 1, 2, 3 and so on leaves an answer ready
//! whenever time runs out (Slate and Atkin, "Chess 4.5", 1977).
#![allow(missing_docs)]

use plyforge_core::{Hints, Notation, Position, Score, write_line};

use crate::ranking::Ranking;
use crate::trace::TraceNode;
use crate::{Analysis, Clock, DepthRow, MAX_DEPTH, MoveRow, Request, Stopped, Verdict};

/// A move's score at some depth.
#[derive(Clone)]
pub struct Scored<M> {
    pub mv: M,
    pub score: Score,
    /// Whether every line that was needed ran to the end of the game.
    pub complete: bool,
    /// Its best line, unless the search keeps none.
    pub pv: Vec<M>,
}

/// What the search of one depth found.
pub struct Iteration<M> {
    pub score: Score,
    pub complete: bool,
    pub pv: Vec<M>,
    /// Each move, if every move was asked for.
    pub moves: Vec<Scored<M>>,
    pub trace: Option<TraceNode>,
}

/// The search of one depth, unless it was interrupted.
pub type Deepened<M> = Result<Iteration<M>, Stopped>;

/// The analysis so far.
pub struct Deepening<'a, G: Hints + Notation> {
    position: &'a Position<G>,
    request: &'a Request<'a>,
    clock: &'a Clock,
    pub analysis: Analysis<G::Move>,
    /// Whether scores are averages, which prove no outcome.
    pub averages: bool,
}

impl<'a, G: Hints + Notation> Deepening<'a, G> {
    pub fn new(position: &'a Position<G>, request: &'a Request<'a>, clock: &'a Clock) -> Self {
        let analysis = Analysis::of(position.legal_moves()[0]);
        Deepening { position, request, clock, averages: false, analysis }
    }

    /// Takes a completed depth, and says whether a deeper one could tell anything new.
    pub fn record(&mut self, depth: u32, mut found: Iteration<G::Move>) -> bool {
        let (game, averages) = (self.position.game(), self.averages);
        // A win within the depth searched needs no deeper search, unless that could widen its margin.
        let verdict = |score: Score, complete: bool| {
            let within_reach = score.plies().is_some_and(|plies| plies <= depth);
            if averages {
                let mut verdict = Verdict::payoff(score.points());
                verdict.exact = complete;
                return verdict;
            }
            Verdict::of(score, complete || within_reach && !game.margin_can_grow())
        };
        let analysis = &mut self.analysis;
        let (nodes, seconds) = (self.clock.nodes(), self.clock.seconds());
        let own_nodes = nodes - analysis.nodes;
        found.moves.rank_by(|a, b| b.score.partial_cmp(&a.score).unwrap_or(std::cmp::Ordering::Equal));
        let scored = |it: Scored<G::Move>| MoveRow {
            pv: it.pv,
            ..MoveRow::scored(it.mv, verdict(it.score, it.complete))
        };
        let row = DepthRow {
            depth,
            nodes: own_nodes,
            seconds: seconds - analysis.seconds,
            branching: analysis.depths.last().map(|last| own_nodes as f64 / last.nodes.max(1) as f64),
            verdict: verdict(found.score, found.complete),
            pv: found.pv.clone(),
            moves: found.moves.into_iter().map(scored).collect(),
        };
        if let Some(on_depth) = self.request.on_depth {
            on_depth(&row.map_lines(&|line| write_line(game, self.position.state(), line)));
        }
        if self.request.explain {
            self.clock.watch().set_note(format!("depth {depth} done"));
        }
        analysis.moves = row.moves.clone();
        (analysis.best, analysis.verdict, analysis.pv) = (found.pv[0], Some(row.verdict), found.pv);
        (analysis.depth, analysis.nodes, analysis.seconds) = (depth, nodes, seconds);
        analysis.trace = found.trace.map(Box::new);
        let settled =
            row.verdict.exact && analysis.moves.iter().all(|row| row.verdict.is_some_and(|it| it.exact));
        analysis.depths.push(row);
        !settled
    }

    pub fn finish(mut self) -> Analysis<G::Move> {
        (self.analysis.nodes, self.analysis.seconds) = (self.clock.nodes(), self.clock.seconds());
        self.analysis
    }
}

/// The best line found from each ply of the path being searched.
pub(crate) struct BestLines<M>(Vec<Vec<M>>);

impl<M: Copy> BestLines<M> {
    pub(crate) fn new() -> BestLines<M> {
        BestLines(vec![Vec::new(); MAX_DEPTH as usize + 2])
    }

    #[inline]
    pub(crate) fn clear(&mut self, ply: u32) {
        self.0[ply as usize].clear();
    }

    /// The best line from `ply` is now `mv`, followed by the best line from the next ply.
    #[inline]
    pub(crate) fn extend(&mut self, ply: u32, mv: M) {
        let (line, rest) = self.0[ply as usize..].split_at_mut(1);
        line[0].clear();
        line[0].push(mv);
        line[0].extend_from_slice(&rest[0]);
    }

    pub(crate) fn at_root(&self) -> &[M] {
        &self.0[0]
    }
}
