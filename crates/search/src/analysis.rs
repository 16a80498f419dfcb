//! What a player says about a position.

use plyforge_core::{Notation, Score, write_line};

use crate::trace::TraceNode;
use crate::{Assessment, Estimate, Proof};

/// How a game ends for the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Outcome {
    Win,
    Draw,
    Loss,
}

impl Outcome {
    /// The outcome with this sign.
    pub fn of(points: f64) -> Outcome {
        match points {
            0.0 => Outcome::Draw,
            _ if points > 0.0 => Outcome::Win,
            _ => Outcome::Loss,
        }
    }

    /// `win`, `draw` or `loss`.
    pub fn name(self) -> &'static str {
        ["win", "draw", "loss"][self as usize]
    }
}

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
}

impl<M> MoveRow<M> {
    /// A move with its score.
    #[doc(hidden)]
    pub fn scored(mv: M, verdict: Verdict) -> MoveRow<M> {
        MoveRow { mv, verdict: Some(verdict), visits: None, wins: None }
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

    /// The same analysis of `state`, with each move as its name.
    pub fn named<G: Notation<Move = M>>(self, game: &G, state: &G::State) -> Analysis<String> {
        let name = |mv| game.write_move(state, mv);
        let best = name(self.best);
        let name_row = |row: MoveRow<M>| MoveRow {
            mv: name(row.mv),
            verdict: row.verdict,
            visits: row.visits,
            wins: row.wins,
        };
        Analysis {
            verdict: self.verdict,
            scores: self.scores,
            source: self.source,
            depth: self.depth,
            nodes: self.nodes,
            seconds: self.seconds,
            pv: if self.pv.is_empty() { vec![best.clone()] } else { write_line(game, state, &self.pv) },
            depths: self.depths.iter().map(|row| row.named(game, state)).collect(),
            moves: self.moves.into_iter().map(name_row).collect(),
            trace: self.trace,
            best,
        }
    }
}

impl<M> DepthRow<M> {
    pub(crate) fn named<G: Notation<Move = M>>(&self, game: &G, state: &G::State) -> DepthRow<String> {
        let DepthRow { depth, nodes, seconds, branching, verdict, .. } = *self;
        DepthRow { depth, nodes, seconds, branching, verdict, pv: write_line(game, state, &self.pv) }
    }
}
