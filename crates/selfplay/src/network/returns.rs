//! Value targets that survive luck: lambda-returns (Sutton, "Learning to Predict by the Methods of
//! Temporal Differences", 1988).
//!
//! A game's result owes much to the rolls and the moves that came later. A lambda-return takes the
//! next estimate instead, and adds only a share `lambda` of how that one in turn came out wrong.

use plyforge_search::net::{OutcomeProbabilities, Shares};

/// One turn of the learner's.
#[derive(Clone, Debug, Default)]
pub(super) struct Step {
    /// The moves that the game had had before it.
    pub ply: usize,
    /// The prediction with the best move.
    pub best: OutcomeProbabilities,
    /// The prediction with the move that was made, which may have been another, to explore.
    pub made: OutcomeProbabilities,
    /// What the policy should have been, if it is being learned.
    pub shares: Shares,
}

/// What a method does at a turn: its move, and what it has learned there.
pub(super) type Choice<M> = (M, Option<Step>);

/// What a turn should have been judged to be.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Targets {
    /// Before the move.
    pub before: OutcomeProbabilities,
    /// After the move.
    pub after: OutcomeProbabilities,
    /// After the move, by the later turns alone.
    pub next: OutcomeProbabilities,
}

/// The targets of a game's turns. With a `lambda` of 1 they are all its result.
pub(super) fn targets(steps: &[Step], result: OutcomeProbabilities, lambda: f32) -> Vec<Targets> {
    let mut all = vec![Targets { before: result, after: result, next: result }; steps.len()];
    if lambda >= 1.0 {
        return all;
    }
    let mut next = result;
    for (step, targets) in steps.iter().zip(&mut all).rev() {
        let surprise = (next - step.made) * lambda;
        *targets = Targets { before: as_chances(step.best + surprise), after: step.made + surprise, next };
        next = targets.before;
    }
    all
}

/// A surprise about one move can take the prediction with another beyond certainty.
fn as_chances(probabilities: OutcomeProbabilities) -> OutcomeProbabilities {
    let chances = OutcomeProbabilities(probabilities.0.map(|chance| chance.max(0.0)));
    chances * chances.0.iter().sum::<f32>().max(f32::MIN_POSITIVE).recip()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn wins(chance: f32) -> OutcomeProbabilities {
        OutcomeProbabilities([chance, 1.0 - chance, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0])
    }

    fn before(steps: &[(f32, f32)], lambda: f32) -> Vec<f32> {
        let steps = Vec::from_iter(steps.iter().map(|&(best, made)| Step {
            best: wins(best),
            made: wins(made),
            ..Step::default()
        }));
        targets(&steps, wins(0.0), lambda).iter().map(|it| it.before.0[0]).collect()
    }

    #[test]
    fn lambda_runs_from_the_estimates_to_the_result() {
        let steps = [(0.75, 0.75), (0.5, 0.5)];
        assert_eq!(
            [0.0, 0.5, 1.0].map(|lambda| before(&steps, lambda)),
            [[0.75, 0.5], [0.5, 0.25], [0.0, 0.0]]
        );
    }

    #[test]
    fn a_game_that_is_lost_by_exploring_is_not_held_against_the_earlier_moves() {
        assert_eq!(before(&[(1.0, 1.0), (1.0, 0.0)], 0.9), [1.0, 1.0]);
    }
}
