//! How strong each player is, and how sure that is.

mod fit;
mod information;
mod likelihood;
mod pairs;
mod place;
mod results;
mod sheet;
mod sprt;
mod variances;

pub use self::fit::{Ratings, USUAL_PRIOR};
pub use self::pairs::Difference;
pub(crate) use self::pairs::Pairs;
pub use self::results::Results;
pub use self::sheet::Sheet;
pub(crate) use self::sprt::only_repeats;
pub use self::sprt::{Sprt, Test};

/// Elo points for each unit of log-odds.
const ELO: f64 = 400.0 / std::f64::consts::LN_10;
/// The standard deviations on each side of a 95% interval.
const Z: f64 = 1.959_963_984_540_054;

fn logistic(log_odds: f64) -> f64 {
    1.0 / (1.0 + (-log_odds).exp())
}
