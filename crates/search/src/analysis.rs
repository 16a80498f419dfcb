//! What a player says about a position.

use plyforge_core::{Notation, Score, write_line};

use crate::trace::TraceNode;
use crate::{Assessment, Details, Estimate, Outcome, Proof, Unit};

/// Where a move came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Source {
    Search,
    Solver,
    Book,
}

impl Source {
    /// `search`, `solver` or `book`.
    pub fn name(self) -> &'static str {
        ["search", "solver", "book"][self as usize]
    }
}

/// A score for the side to move, with how much is certain about it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Verdict {
    /// In the evaluation's unit, or in that of `solve` once a depth search has an `outcome`. From
    /// MCTS, expectimax and networks it is an expected payoff.
    pub score: f64,
    /// Whether the score is the one that `solve` gives.
    pub exact: bool,
    /// The result, if it is proven.
    pub outcome: Option<Outcome>,
    /// The number of moves in which that result can be forced, if it is known.
    pub plies: Option<u32>,
    /// Whether an estimate is an expected payoff, and not an evaluation.
    is_payoff: bool,
}

impl Verdict {
    /// An opinion, in the evaluation's unit.
    pub fn estimate(score: f64) -> Verdict {
        Verdict { score, exact: false, outcome: None, plies: None, is_payoff: false }
    }

    /// The value with perfect play.
    pub fn solved(score: f64) -> Verdict {
        Verdict::proven(Proof::exact(score), None)
    }

    /// The expected payoff with perfect play, in a game whose outcome is still left to chance.
    pub(crate) fn average(payoff: f64) -> Verdict {
        Verdict { exact: true, ..Verdict::payoff(payoff) }
    }

    /// An opinion that is an expected payoff.
    pub(crate) fn payoff(payoff: f64) -> Verdict {
        Verdict { is_payoff: true, ..Verdict::estimate(payoff) }
    }

    /// What a proof says, with the moves that its result takes if they are known.
    #[doc(hidden)]
    pub fn proven(proof: Proof, plies: Option<u32>) -> Verdict {
        let outcome = Some(proof.outcome());
        Verdict { exact: proof.is_exact(), outcome, plies, ..Verdict::estimate(proof.score()) }
    }

    /// A depth search's score. With `exact`, no deeper search could change it.
    pub(crate) fn of(score: Score, exact: bool) -> Verdict {
        if exact {
            Verdict::proven(Proof::exact(score.points()), score.plies())
        } else if score.is_decided() {
            Verdict::proven(Proof::bound(score.points()), score.plies())
        } else {
            Verdict::estimate(score.points())
        }
    }

    /// What it proves, if it is no estimate.
    pub(crate) fn proof(self) -> Option<Proof> {
        self.assessment().proof()
    }

    /// The same as a type that tells a proof from an estimate. Whatever compares scores goes by this.
    #[doc(hidden)]
    pub fn assessment(self) -> Assessment {
        if self.exact {
            Assessment::Proven(Proof::exact(self.score))
        } else if self.outcome.is_some() {
            Assessment::Proven(Proof::bound(self.score))
        } else if self.is_payoff {
            Assessment::Estimated(Estimate::Payoff(self.score))
        } else {
            Assessment::Estimated(Estimate::Evaluation(self.score))
        }
    }
}

/// The search of one depth.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct DepthRow<M> {
    /// The moves looked ahead.
    pub depth: u32,
    /// The nodes of this depth alone.
    pub nodes: u64,
    /// The time of this depth alone.
    pub seconds: f64,
    /// These nodes over those of the depth before.
    pub branching: Option<f64>,
    /// Its score.
    pub verdict: Verdict,
    /// Its best line.
    pub pv: Vec<M>,
    /// A row for each move that it scored on request, best first.
    pub moves: Vec<MoveRow<M>>,
}

/// What is known about one of the moves.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MoveRow<M> {
    /// The move.
    pub mv: M,
    /// Its score, unless it was never tried.
    pub verdict: Option<Verdict>,
    /// From MCTS: the simulations that began with it.
    pub visits: Option<u64>,
    /// From MCTS: how many of those were won, a draw counting a half.
    pub wins: Option<f64>,
    /// From the tuned search: its expected line, from the move on.
    pub pv: Vec<M>,
    /// What its game says of it besides, in one line.
    pub details: Option<Details>,
}

impl<M> MoveRow<M> {
    /// A move with its score.
    #[doc(hidden)]
    pub fn scored(mv: M, verdict: Verdict) -> MoveRow<M> {
        MoveRow { mv, verdict: Some(verdict), visits: None, wins: None, pv: Vec::new(), details: None }
    }

    fn map_lines<N>(&self, convert: &dyn Fn(&[M]) -> Vec<N>) -> MoveRow<N> {
        let MoveRow { ref mv, verdict, visits, wins, ref pv, ref details } = *self;
        let mv = convert(std::slice::from_ref(mv)).remove(0);
        MoveRow { mv, verdict, visits, wins, pv: convert(pv), details: details.clone() }
    }
}

/// A chosen move and the reasons for it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Analysis<M> {
    /// The move to play.
    pub best: M,
    /// Its score, from a player that keeps one.
    pub verdict: Option<Verdict>,
    /// With more than two seats, the score of each.
    pub scores: Vec<f64>,
    /// Where it came from.
    pub source: Source,
    /// The moves looked ahead.
    pub depth: u32,
    /// The nodes visited; for MCTS the simulations; for the textbook searches, the last depth's.
    pub nodes: u64,
    /// The time taken.
    pub seconds: f64,
    /// The expected line, from `best` on. A player that does not search may leave it empty.
    pub pv: Vec<M>,
    /// A row for each depth completed.
    pub depths: Vec<DepthRow<M>>,
    /// A row for each move, best first: on request, and from MCTS.
    pub moves: Vec<MoveRow<M>>,
    /// The searched tree, on request.
    pub trace: Option<Box<TraceNode>>,
    /// What its game says of the position besides, on request.
    pub details: Option<Details>,
}

impl<M> Analysis<M> {
    /// A move and nothing more.
    pub fn of(best: M) -> Analysis<M> {
        Analysis {
            best,
            verdict: None,
            scores: Vec::new(),
            source: Source::Search,
            depth: 0,
            nodes: 0,
            seconds: 0.0,
            pv: Vec::new(),
            depths: Vec::new(),
            moves: Vec::new(),
            trace: None,
            details: None,
        }
    }

    /// Lets the rows of the moves say what follows from a proof about the position: if it is lost, so is each of them.
    #[doc(hidden)]
    pub fn bound_moves(&mut self) {
        let Some(position) = self.verdict.and_then(Verdict::proof) else { return };
        for row in &mut self.moves {
            let known = row.verdict.and_then(Verdict::proof);
            if let Some(bounded) = position.of_move(known).filter(|&bounded| Some(bounded) != known) {
                row.verdict = Some(Verdict::proven(bounded, None));
            }
        }
    }

    /// Makes a move from another source the answer. Its row goes first, and takes the verdict if that is a proof.
    #[doc(hidden)]
    pub fn overrule(&mut self, mv: M, verdict: Option<Verdict>, source: Source)
    where
        M: Clone + PartialEq,
    {
        if let Some(place) = self.moves.iter().position(|row| row.mv == mv) {
            if verdict.and_then(Verdict::proof).is_some() {
                self.moves[place].verdict = verdict;
            }
            self.moves[..=place].rotate_right(1);
        }
        self.pv = vec![mv.clone()];
        (self.best, self.verdict, self.source, self.trace) = (mv, verdict, source, None);
        self.bound_moves();
    }

    /// The scores of the moves, all in one unit. Once any move is proven that is the unit of `solve`, and
    /// no estimate exceeds what is proven of the position.
    #[doc(hidden)]
    pub fn move_scores(&self, unit: Unit) -> Vec<Option<f64>> {
        let has_proof = self.moves.iter().any(|row| row.verdict.and_then(Verdict::proof).is_some());
        let ceiling = self.verdict.and_then(Verdict::proof).map_or(f64::INFINITY, |proof| proof.upper);
        let score = |verdict: Verdict| match verdict.assessment() {
            estimate @ Assessment::Estimated(Estimate::Evaluation(_)) if has_proof => {
                unit.value(estimate).min(ceiling)
            }
            _ => verdict.score,
        };
        self.moves.iter().map(|row| row.verdict.map(score)).collect()
    }

    /// The same analysis of `state`, with each move as its name.
    pub fn named<G: Notation<Move = M>>(self, game: &G, state: &G::State) -> Analysis<String> {
        self.map_lines(&|line| write_line(game, state, line))
    }

    /// The same analysis with its moves in another form. `convert` is given lines from the analysed position.
    pub(crate) fn map_lines<N>(self, convert: &dyn Fn(&[M]) -> Vec<N>) -> Analysis<N> {
        let one = |mv: &M| convert(std::slice::from_ref(mv)).remove(0);
        let Analysis { verdict, scores, source, depth, nodes, seconds, trace, details, .. } = self;
        let best = one(&self.best);
        let pv = if self.pv.is_empty() { vec![one(&self.best)] } else { convert(&self.pv) };
        let depths = self.depths.iter().map(|row| row.map_lines(convert)).collect();
        let moves = self.moves.iter().map(|row| row.map_lines(convert)).collect();
        Analysis { best, verdict, scores, source, depth, nodes, seconds, pv, depths, moves, trace, details }
    }
}

impl Analysis<String> {
    /// A named move, which is also the whole expected line.
    #[doc(hidden)]
    pub fn of_name(best: String) -> Analysis<String> {
        Analysis { pv: vec![best.clone()], ..Analysis::of(best) }
    }
}

impl<M> DepthRow<M> {
    pub(crate) fn map_lines<N>(&self, convert: &dyn Fn(&[M]) -> Vec<N>) -> DepthRow<N> {
        let DepthRow { depth, nodes, seconds, branching, verdict, .. } = *self;
        let moves = self.moves.iter().map(|row| row.map_lines(convert)).collect();
        DepthRow { depth, nodes, seconds, branching, verdict, pv: convert(&self.pv), moves }
    }
}
