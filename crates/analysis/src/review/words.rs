//! A review's scores and findings in words.

use plyforge_search::{Assessment, Unit};

use super::{Choice, Review};

/// What losses are in, given the game's own word for that if it has one.
pub fn loss_unit(unit: Unit, shown: Option<&'static str>) -> &'static str {
    shown.unwrap_or(if matches!(unit, Unit::Score { .. }) { "final score" } else { "expected payoff" })
}

/// The decimals that losses are written with.
pub fn decimals(unit: Unit) -> i32 {
    if unit == Unit::Payoff { 3 } else { 2 }
}

impl Review {
    /// An estimate is written with decimals, and an exact score without. Where the estimates are expected
    /// outcomes, an exact score also names its outcome, and is only that word if no win has a margin.
    pub fn score_text(&self, assessment: Assessment) -> String {
        let unit = self.unit;
        match assessment {
            Assessment::Estimated(estimate) => format!("{:+.2}", unit.evaluation(estimate)),
            Assessment::Proven(proof) if !proof.is_exact() => proof.outcome().name().to_owned(),
            Assessment::Proven(proof) if unit.proven_outcome(assessment).is_none() => {
                format!("{:+.3}", proof.score())
            }
            Assessment::Proven(proof) => {
                let score =
                    if proof.score() == 0.0 { "0".to_owned() } else { format!("{:+}", proof.score()) };
                let scores = self.choices.iter().flat_map(|it| [it.played.1, it.best.1]);
                let has_margins = || scores.filter_map(Assessment::proof).any(|it| it.score().abs() > 1.0);
                match unit {
                    Unit::Outcome { .. } if !has_margins() => proof.outcome().name().to_owned(),
                    Unit::Outcome { .. } => format!("{} {score}", proof.outcome().name()),
                    _ => score,
                }
            }
        }
    }

    /// The turning point, in a sentence that has the seats' names.
    pub fn turning_point_text(&self, names: &[String]) -> String {
        let Some(choice @ Choice { number, labels, played, best, .. }) = self.turning_point() else {
            return "No move was found to lose anything.".to_owned();
        };
        let (name, certainty) =
            (&names[choice.seat.index()], if choice.exact { "exact" } else { "estimated" });
        let [played, best] = [(&labels[0], played.1), (&labels[1], best.1)]
            .map(|(mv, it)| format!("{mv} ({})", self.score_text(it)));
        format!("The turning point is move {number}: {name} played {played} in place of {best}, {certainty}.")
    }

    /// What to say of a choice in a record, if there was a better one.
    pub fn comment(
        &self,
        choice @ Choice { played, best, labels, judgement, .. }: &Choice,
    ) -> Option<String> {
        let turns = self.turning_point().is_some_and(|turn| turn.ply == choice.ply);
        let marks = [*judgement, turns.then_some("the turning point"), choice.exact.then_some("exact")];
        let marks = String::from_iter(marks.into_iter().flatten().map(|mark| format!("; {mark}")));
        let [played_score, best_score] = [played.1, best.1].map(|assessment| self.score_text(assessment));
        (played.0 != best.0)
            .then(|| format!("{} scores {played_score}, and {} {best_score}{marks}", labels[0], labels[1]))
    }
}
