//! The table of marks.

use itertools::{Itertools, chain};
use plyforge_analysis::review::Review;

use super::entrant::Entrant;
use crate::report::tables::{Cell, Table, count, rounded, text};
use crate::{Standing, Standings};

const HEADINGS: [&str; 11] = [
    "name",
    "rank",
    "rating",
    "margin",
    "loss a move",
    "games",
    "score %",
    "forfeits",
    "status",
    "page",
    "generator",
];

/// Half the width of a rating's 95% interval.
pub(super) fn margin(standing: &Standing) -> f64 {
    (standing.rating_high - standing.rating_low) / 2.0
}

/// A row for each entrant, by rank. One without games has no figures, so that nobody takes it for an average one.
pub(super) fn table(entrants: &[Entrant], standings: &Standings, reviews: &[Review], mark: &str) -> Table {
    let with_standings = entrants.iter().map(|entrant| (entrant, entrant.standing(standings)));
    let ranked =
        with_standings.sorted_by_key(|(entrant, it)| (it.map_or(usize::MAX, |it| it.rank), &entrant.name));
    let row = |(index, (entrant, standing)): (usize, (&Entrant, Option<&Standing>))| {
        let figures =
            match standing.filter(|standing| standing.games > 0) {
                Some(it) => [
                    count(it.rank as u64),
                    rounded(it.rating, 0),
                    rounded(margin(it), 0),
                    entrant.loss_a_move(reviews).map_or(Cell::NO_NUMBER, |loss| rounded(loss, 4)),
                    count(it.games),
                    rounded(100.0 * it.score, 1),
                    count(it.forfeits),
                ],
                None => std::array::from_fn(|column| {
                    if HEADINGS[1 + column] == "games" { count(0) } else { Cell::NO_NUMBER }
                }),
            };
        let status = standing.map_or("did not start", |it| if it.games > 0 { "played" } else { "no games" });
        chain!(
            [text(&entrant.name)],
            figures,
            [status, &entrant.file, if index == 0 { mark } else { "" }].map(text)
        )
    };
    Table::new("Marks", HEADINGS, ranked.enumerate().map(row))
}
