//! The Elo scale, on which tournaments and training both give their results.

/// Elo points for each unit of log-odds.
pub const ELO: f64 = 400.0 / std::f64::consts::LN_10;
/// The standard deviations on each side of a 95% interval.
pub const Z: f64 = 1.959_963_984_540_054;

/// The expected score at these log-odds.
#[inline]
pub fn logistic(log_odds: f64) -> f64 {
    1.0 / (1.0 + (-log_odds).exp())
}
