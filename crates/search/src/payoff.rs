//! Evaluations as payoffs, and back. An evaluation of `scale` is worth half of a win.

/// The payoff, between -1 and 1, that an evaluation is worth.
#[inline]
pub fn of_evaluation(evaluation: f64, scale: f64) -> f64 {
    evaluation / (evaluation.abs() + scale)
}

/// The evaluation that is worth a payoff. A sure result has none, and gets that of a very likely one.
pub(crate) fn to_evaluation(payoff: f64, scale: f64) -> f64 {
    let payoff = payoff.clamp(-0.99, 0.99);
    scale * payoff / (1.0 - payoff.abs())
}
