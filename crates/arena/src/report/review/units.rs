//! How a review's losses are shown.

use itertools::chain;
use plyforge_analysis::review::{Rates, Rating, Summary, decimals};
use plyforge_search::Unit;

use crate::report::tables::{Cell, count, rounded};

/// The headings of [`sums`].
pub(super) const SUMS: [&str; 6] = ["choices", "best", "mistakes", "blunders", "lost", "a choice"];

pub(super) fn sums(it: &Summary, unit: Unit) -> Vec<Cell> {
    let counts = [it.choices, it.best_moves, it.mistakes, it.blunders].map(|number| count(number as u64));
    let losses = [it.shown_loss, it.shown_loss / it.choices.max(1) as f64];
    chain!(counts, losses.map(|lost| rounded(lost, decimals(unit)))).collect()
}

/// The headings of [`rates`], if the play is rated.
pub(super) fn rate_headings(is_rated: bool) -> &'static [&'static str] {
    if is_rated { &["checker rate", "cube rate", "error rate", "PR", "luck"] } else { &[] }
}

pub(super) fn rates(rating: Option<Rating>) -> Vec<Cell> {
    let cells = |it: Rates| {
        let rates = [it.checker_rate, it.cube_rate, it.error_rate, it.pr].map(|rate| rounded(rate, 1));
        chain!(rates, [Cell::Number(format!("{:+.3}", it.luck))]).collect()
    };
    rating.map(Rates::from).map(cells).unwrap_or_default()
}
