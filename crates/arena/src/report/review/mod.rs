//! A game's review as sentences and tables, and as a page with a graph.

mod diagram;
mod totals;
mod units;

use itertools::{Itertools, chain};
use maud::{Markup, PreEscaped, html};
use plyforge_analysis::review::{Choice, Review, decimals, least_mistake, loss_unit};
use plyforge_core::Seat;
use plyforge_registry::AnyGame;
use plyforge_search::AnyPosition;

use self::diagram::Diagram;
pub use self::totals::TotalsReport;
use self::units::{SUMS, rate_headings, rates, sums};
use super::charts::{Axis, chart, line, shortened};
use super::html::{grid, page};
use super::public_names;
use super::tables::{Cell, Table, rounded, text};

/// A review, with the heading and the names that it is shown with.
#[derive(Clone)]
pub struct ReviewReport {
    /// Which game it is, and how it ended.
    pub heading: String,
    /// What each seat's player is called.
    pub names: Vec<String>,
    /// The review.
    pub review: Review,
    /// The boards of its mistakes, each with the index of its choice.
    diagrams: Vec<(usize, Diagram)>,
}

impl ReviewReport {
    /// One that has no boards.
    pub fn new(heading: String, names: Vec<String>, review: Review) -> ReviewReport {
        ReviewReport { heading, names, review, diagrams: Vec::new() }
    }

    /// The same review for a page, with a board for each mistake of the game that led to `last`.
    #[must_use]
    pub fn with_diagrams(mut self, game: &AnyGame, last: &AnyPosition) -> ReviewReport {
        let mistakes =
            self.review.choices.iter().enumerate().filter(|(_, choice)| choice.judgement.is_some());
        let draw = |(index, choice): (usize, &Choice)| {
            (index, Diagram::new(game, &last.state_at(choice.ply - 1), [&choice.played.0, &choice.best.0]))
        };
        self.diagrams = mistakes.map(draw).collect();
        self
    }

    /// The same review for a page, in which these players have their [`public_names`].
    #[must_use]
    pub fn with_public_names(mut self, players: &[&str]) -> ReviewReport {
        let players = Vec::from_iter(players.iter().map(|&name| name.to_owned()));
        for (private, public) in players.iter().zip(public_names(&players)) {
            self.heading = self.heading.replace(private, &public);
            self.names.iter_mut().filter(|name| *name == private).for_each(|name| name.clone_from(&public));
        }
        self
    }

    fn name(&self, choice: &Choice) -> &str {
        &self.names[choice.seat.index()]
    }

    fn decimals(&self) -> i32 {
        decimals(self.review.unit)
    }

    /// What the numbers mean.
    pub fn legend(&self) -> String {
        let unit = loss_unit(self.review.unit, self.review.shown_unit);
        format!(
            "Scores are for the player who moves, and losses are in {unit}. All are estimates unless marked exact."
        )
    }

    /// The turning point, in a sentence.
    pub fn turning_point(&self) -> String {
        self.review.turning_point_text(&self.names)
    }

    /// A row for each move that was a choice.
    pub fn moves(&self) -> Table {
        let row = |choice: &Choice| {
            let Choice { number, labels, played, best, shown_loss, judgement, .. } = choice;
            let made =
                [text(self.name(choice)), text(&labels[0]), Cell::Number(self.review.score_text(played.1))];
            let better = if played.0 == best.0 {
                [text(""), Cell::NO_NUMBER, Cell::NO_NUMBER]
            } else {
                [
                    text(&labels[1]),
                    Cell::Number(self.review.score_text(best.1)),
                    rounded(*shown_loss, self.decimals()),
                ]
            };
            let notes = chain!(*judgement, choice.exact.then_some("exact")).join(", ");
            chain!([Cell::Number(number.to_string())], made, better, [text(notes)])
        };
        let headings = ["move", "player", "played", "score", "better", "score", "lost", ""];
        Table::new("Moves", headings, self.review.choices.iter().map(row))
    }

    /// A row for each player.
    pub fn players(&self) -> Table {
        let row = |(seat, name): (usize, &String)| {
            let rates = rates(self.review.ratings.get(seat).copied());
            chain!([text(name)], sums(&self.review.summary(Seat::new(seat)), self.review.unit), rates)
        };
        let headings =
            chain!(["player"], SUMS, rate_headings(!self.review.ratings.is_empty()).iter().copied());
        Table::new("Players", headings, self.names.iter().enumerate().map(row))
    }

    /// The board of each mistake, with what was played and what was better.
    fn mistakes(&self) -> Markup {
        html! {
            @if !self.diagrams.is_empty() {
                h3 { "Mistakes" }
                p { "A solid frame marks the move that was played, and a dashed one the better move." }
                .mistakes { @for (index, diagram) in &self.diagrams {
                    @let choice = &self.review.choices[*index];
                    figure {
                        (diagram.draw())
                        figcaption {
                            b { "Move " (choice.number) ", " (self.name(choice)) ": " }
                            (self.review.comment(choice).unwrap_or_default())
                        }
                    }
                } }
            }
        }
    }

    /// The value after each move: with two players one line, for the first, and otherwise a line for each.
    fn graph(&self) -> Markup {
        let choices = &self.review.choices;
        let has_two_seats = self.names.len() == 2;
        let value = |it: &Choice| {
            if has_two_seats && it.seat != Seat::FIRST {
                -self.review.value(it)
            } else {
                self.review.value(it)
            }
        };
        let reach = 1.05
            * choices.iter().map(|it| value(it).abs()).fold(2.0 * least_mistake(self.review.unit), f64::max);
        // A reply stands half way to the next number.
        let place = |it: &Choice| {
            let before = choices[..choices.partition_point(|other| other.ply < it.ply)].last();
            let is_reply = it.number.is_reply || before.is_some_and(|before| before.number == it.number);
            it.number.number as f64 + if is_reply { 0.5 } else { 0.0 }
        };
        let first = choices.first().map_or(0.0, |choice| (choice.number.number - 1) as f64);
        let last = choices.last().map_or(1.0, place);
        let lines = if has_two_seats { 1 } else { self.names.len() };
        let axes = [Axis::numbers(first..last, 1.0), Axis::numbers(-reach..reach, 0.01)];
        chart("The value after each move", 220, axes, &|at| {
            html! {
                (line("axis", at(first, 0.0), at(last, 0.0)))
                @if let Some(it) = self.review.turning_point() {
                    (line("turn", at(place(it), -reach), at(place(it), reach)))
                }
                @for (seat, name) in self.names.iter().enumerate().take(lines) {
                    @let own = choices.iter().filter(|it| has_two_seats || it.seat.index() == seat);
                    @let points = own.map(|it| (it, at(place(it), value(it))));
                    g class={ "course seat" (seat) } {
                        polyline points=(points.clone().map(|(_, (x, y))| format!("{x},{y}")).join(" ")) {}
                        @for (it, (x, y)) in points {
                            circle.exact[it.played.1.is_exact()] cx=(x) cy=(y) r="3" {
                                @let (mv, score) = (&it.labels[0], self.review.score_text(it.played.1));
                                title { (format!("Move {}: {} {mv} ({score})", it.number, self.name(it))) }
                            }
                        }
                        text x=(48 + 170 * seat) y="16" { (shortened(&format!("for {name}"))) }
                    }
                }
            }
        })
    }
}

/// The reviews as one page, which has no script and loads nothing. The totals of several games come first.
pub fn review_html(title: &str, mark: &str, totals: &TotalsReport, reviews: &[ReviewReport]) -> String {
    let body = html! {
        style { (PreEscaped(include_str!("diagram.css"))) }
        @if reviews.len() > 1 {
            p { (totals.legend()) }
            @for table in totals.tables() { h2 { (table.title) } (grid(&table, false)) }
        }
        @for review in reviews {
            h2 { (review.heading) }
            p { (review.turning_point()) }
            (review.graph())
            p { "A filled dot is exact, and the dashed upright marks the turning point." }
            (grid(&review.players(), false))
            (review.mistakes())
            p { (review.legend()) }
            (grid(&review.moves(), false))
        }
    };
    page(title, mark, body)
}
