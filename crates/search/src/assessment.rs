//! Proofs and estimates, kept apart by their types.
//!
//! A proof is in the unit of `solve`, and an estimate in that of an evaluation or in payoffs. Neither
//! has arithmetic of its own: only a game's [`Unit`] compares them or puts them in one table.

use std::ops::Neg;

use plyforge_core::Hints;

use crate::payoff;

/// An estimated payoff of this size is as good as the result that it points to. In chess it is seven pawns.
const DECISIVE: f64 = 0.7;

/// How a game ends for the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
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

/// Bounds on the score that `solve` gives, which settle at least who wins.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Proof {
    lower: f64,
    pub(crate) upper: f64,
}

impl Proof {
    /// The score with perfect play.
    pub fn exact(score: f64) -> Proof {
        Proof { lower: score, upper: score }
    }

    /// A win by at least this score or, if it is negative, a loss by at least so much.
    pub fn bound(score: f64) -> Proof {
        match Outcome::of(score) {
            Outcome::Win => Proof { lower: score, upper: f64::INFINITY },
            Outcome::Draw => Proof::exact(0.0),
            Outcome::Loss => Proof { lower: f64::NEG_INFINITY, upper: score },
        }
    }

    /// What the proofs of all its moves say about a position. A move without one may be worth anything.
    pub fn of_best(moves: impl IntoIterator<Item = Option<Proof>>) -> Option<Proof> {
        let (mut lower, mut upper) = (f64::NEG_INFINITY, f64::NEG_INFINITY);
        for proof in moves {
            lower = lower.max(proof.map_or(f64::NEG_INFINITY, |proof| proof.lower));
            upper = upper.max(proof.map_or(f64::INFINITY, |proof| proof.upper));
        }
        (lower == upper || lower > 0.0 || upper < 0.0).then_some(Proof { lower, upper })
    }

    /// What two proofs of the same score say together.
    #[must_use]
    pub fn and(self, other: Proof) -> Proof {
        Proof { lower: self.lower.max(other.lower), upper: self.upper.min(other.upper) }
    }

    /// What is known about a move of the position that this proof is about. No move beats its position.
    pub fn of_move(self, known: Option<Proof>) -> Option<Proof> {
        let ceiling = Proof { lower: f64::NEG_INFINITY, upper: self.upper };
        match known {
            Some(known) => Some(known.and(ceiling)),
            None => (self.upper < 0.0).then_some(ceiling),
        }
    }

    /// Whether it gives the very score of `solve`. This is what *exact* means everywhere.
    pub fn is_exact(self) -> bool {
        self.lower == self.upper
    }

    /// Who wins.
    pub fn outcome(self) -> Outcome {
        Outcome::of(self.score())
    }

    /// The exact score, or else the least margin by which the game is won or lost.
    pub fn score(self) -> f64 {
        if self.lower > 0.0 { self.lower } else { self.upper + 0.0 }
    }
}

impl Neg for Proof {
    type Output = Proof;

    fn neg(self) -> Proof {
        Proof { lower: -self.upper, upper: -self.lower }
    }
}

/// A search's opinion.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Estimate {
    /// In the unit of the game's evaluation.
    Evaluation(f64),
    /// An expected payoff.
    Payoff(f64),
}

/// What is known or thought of a move or a position, for the side to move.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub enum Assessment {
    Proven(Proof),
    Estimated(Estimate),
}

impl Assessment {
    /// The proof, if it is one.
    pub fn proof(self) -> Option<Proof> {
        match self {
            Assessment::Proven(proof) => Some(proof),
            Assessment::Estimated(_) => None,
        }
    }

    /// Whether it gives the very score of `solve`.
    pub fn is_exact(self) -> bool {
        self.proof().is_some_and(Proof::is_exact)
    }
}

impl Neg for Assessment {
    type Output = Assessment;

    fn neg(self) -> Assessment {
        use Assessment::Estimated;
        match self {
            Assessment::Proven(proof) => Assessment::Proven(-proof),
            Estimated(Estimate::Evaluation(points)) => Estimated(Estimate::Evaluation(0.0 - points)),
            Estimated(Estimate::Payoff(payoff)) => Estimated(Estimate::Payoff(0.0 - payoff)),
        }
    }
}

/// The one scale on which a game's proofs and estimates can be compared. A `scale` is the evaluation
/// that is worth half the largest payoff.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub enum Unit {
    /// The final score, which the evaluation estimates, as in Othello.
    Score { scale: f64 },
    /// The expected payoff, where the evaluation has a unit of its own, as in chess. A proven result is
    /// 1, 0 or -1, and an estimate is squeezed to lie between.
    Outcome { scale: f64 },
    /// The expected payoff, which the evaluation gives as it is, as in backgammon.
    Payoff,
}

impl Unit {
    /// The one that suits a game.
    pub fn of<G: Hints>(game: &G) -> Unit {
        match game.evaluation_scale() {
            Some(scale) if game.margin_can_grow() => Unit::Score { scale },
            Some(scale) => Unit::Outcome { scale },
            None => Unit::Payoff,
        }
    }

    /// The evaluation that is worth half the largest payoff.
    pub fn scale(self) -> f64 {
        match self {
            Unit::Score { scale } | Unit::Outcome { scale } => scale,
            Unit::Payoff => 0.5,
        }
    }

    /// `score` or `payoff`.
    pub fn name(self) -> &'static str {
        if matches!(self, Unit::Score { .. }) { "score" } else { "payoff" }
    }

    /// An estimate in the unit of the game's evaluation.
    pub fn evaluation(self, estimate: Estimate) -> f64 {
        match (self, estimate) {
            (_, Estimate::Evaluation(points)) | (Unit::Payoff, Estimate::Payoff(points)) => points,
            (Unit::Score { scale } | Unit::Outcome { scale }, Estimate::Payoff(payoff)) => {
                payoff::to_evaluation(payoff, scale)
            }
        }
    }

    /// An assessment in this unit.
    pub fn value(self, assessment: Assessment) -> f64 {
        match (self, assessment) {
            (Unit::Outcome { .. }, Assessment::Proven(proof)) => match proof.outcome() {
                Outcome::Win => 1.0,
                Outcome::Draw => 0.0,
                Outcome::Loss => -1.0,
            },
            (Unit::Outcome { .. }, Assessment::Estimated(Estimate::Payoff(payoff))) => payoff,
            (Unit::Outcome { scale }, Assessment::Estimated(Estimate::Evaluation(points))) => {
                payoff::of_evaluation(points, scale)
            }
            (_, Assessment::Proven(proof)) => proof.score(),
            (_, Assessment::Estimated(estimate)) => self.evaluation(estimate),
        }
    }

    /// The result that an assessment proves. An exact average over rolls that are still to come proves none.
    pub fn proven_outcome(self, assessment: Assessment) -> Option<Outcome> {
        let is_average = |proof: &Proof| self == Unit::Payoff && proof.score().fract() != 0.0;
        assessment.proof().filter(|proof| !is_average(proof)).map(Proof::outcome)
    }

    /// An assessment as a lead from -1 to 1, for a bar or a graph.
    pub fn lead(self, assessment: Assessment) -> f64 {
        match self {
            Unit::Score { scale } => payoff::of_evaluation(self.value(assessment), scale),
            _ => self.value(assessment).clamp(-1.0, 1.0),
        }
    }

    /// How much a move gives up against a better one, which is never less than nothing.
    ///
    /// A win that is only estimated is no worse than one that is proven, so a decisive estimate is not
    /// subtracted from a proof. It first becomes the result that it points to.
    pub fn loss(self, better: Assessment, played: Assessment) -> f64 {
        let has_proof = better.proof().or(played.proof()).is_some();
        let value = |assessment| match (self, assessment) {
            (Unit::Outcome { .. }, Assessment::Estimated(_)) => {
                let payoff = self.value(assessment).clamp(-DECISIVE, DECISIVE);
                if has_proof { payoff / DECISIVE } else { payoff }
            }
            _ => self.value(assessment),
        };
        (value(better) - value(played)).max(0.0) + 0.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const CHESS: Unit = Unit::Outcome { scale: 3.0 };
    const MATES: Assessment = Assessment::Proven(Proof { lower: 1.0, upper: 1.0 });

    fn pawns(lead: f64) -> Assessment {
        Assessment::Estimated(Estimate::Evaluation(lead))
    }

    #[test]
    fn a_position_is_exact_only_if_no_other_move_can_be_better() {
        let (won, lost) = (Some(Proof::exact(4.0)), Some(Proof::exact(-2.0)));
        assert_eq!(Proof::of_best([lost, won]), won);
        assert_eq!(Proof::of_best([won, Some(Proof::bound(-1.0))]), won);
        assert_eq!(Proof::of_best([won, None]), Some(Proof::bound(4.0)));
        assert_eq!(Proof::of_best([lost, None]), None);
        assert_eq!(Proof::of_best([Some(Proof::exact(0.0)), None]), None);
    }

    #[test]
    fn every_move_of_a_lost_position_loses() {
        assert_eq!(Proof::exact(-1.0).of_move(None), Some(Proof::bound(-1.0)));
        assert_eq!(Proof::exact(3.0).of_move(None), None);
        assert_eq!(Proof::exact(3.0).of_move(Some(Proof::bound(3.0))), Some(Proof::exact(3.0)));
    }

    #[test]
    fn a_decisive_estimate_loses_nothing_to_a_proof_of_the_same_result() {
        assert_eq!([CHESS.loss(MATES, pawns(9.0)), CHESS.loss(pawns(-9.0), -MATES)], [0.0, 0.0]);
        assert_eq!(CHESS.loss(pawns(12.0), pawns(9.0)), 0.0);
        assert_eq!([CHESS.loss(MATES, pawns(0.0)), CHESS.loss(pawns(0.0), -MATES)], [1.0, 1.0]);
        assert_eq!(CHESS.loss(pawns(3.0), pawns(0.0)), 0.5);
    }

    #[test]
    fn a_payoff_is_not_squeezed_as_an_evaluation_is() {
        assert_eq!(CHESS.lead(Assessment::Estimated(Estimate::Payoff(0.5))), CHESS.lead(pawns(3.0)));
    }
}
