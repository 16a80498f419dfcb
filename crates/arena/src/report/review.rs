//! A game's review as sentences and tables, and as a page with a graph.

use itertools::{Itertools, chain};
use maud::{Markup, html};
use plyforge_analysis::review::{Choice, Review, least_mistake};
use plyforge_core::Seat;
use plyforge_search::{Assessment, Unit};

use super::charts::{Axis, chart, line, shortened};
use super::html::{grid, page};
use super::public_names;
use super::tables::{Cell, Table, count, rounded, text};

/// A review, with the heading and the names that it is shown with.
#[derive(Clone)]
pub struct ReviewReport {
    /// Which game it is, and how it ended.
    pub heading: String,
    /// What each seat's player is called.
    pub names: Vec<String>,
    /// The review.
    pub review: Review,
}

impl ReviewReport {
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

    /// An estimate is written with decimals, and an exact score without. Where the estimates are expected
    /// outcomes, an exact score also names its outcome.
    fn score(&self, assessment: Assessment) -> String {
        let unit = self.review.unit;
        match assessment {
            Assessment::Estimated(estimate) => format!("{:+.2}", unit.evaluation(estimate)),
            Assessment::Proven(proof) if !proof.is_exact() => proof.outcome().name().to_owned(),
            Assessment::Proven(proof) => {
                let score =
                    if proof.score() == 0.0 { "0".to_owned() } else { format!("{:+}", proof.score()) };
                match unit {
                    Unit::Outcome { .. } => format!("{} {score}", proof.outcome().name()),
                    _ => score,
                }
            }
        }
    }

    fn name(&self, choice: &Choice) -> &str {
        &self.names[choice.seat.index()]
    }

    fn decimals(&self) -> i32 {
        if self.review.unit == Unit::Payoff { 3 } else { 2 }
    }

    /// What the numbers mean.
    pub fn legend(&self) -> String {
        let unit =
            if matches!(self.review.unit, Unit::Score { .. }) { "final score" } else { "expected payoff" };
        format!(
            "Scores are for the player who moves, and losses are in {unit}. All are estimates unless marked exact."
        )
    }

    /// The turning point, in a sentence.
    pub fn turning_point(&self) -> String {
        let Some(choice @ Choice { ply, played, best, .. }) = self.review.turning_point() else {
            return "No move was found to lose anything.".to_owned();
        };
        let (name, certainty) = (self.name(choice), if choice.exact { "exact" } else { "estimated" });
        let [played, best] = [played, best].map(|(mv, verdict)| format!("{mv} ({})", self.score(*verdict)));
        format!("The turning point is move {ply}: {name} played {played} in place of {best}, {certainty}.")
    }

    /// What to say of a choice in a record, if there was a better one.
    pub fn comment(&self, choice @ Choice { played, best, judgement, .. }: &Choice) -> Option<String> {
        let turns = self.review.turning_point().is_some_and(|turn| turn.ply == choice.ply);
        let marks = [*judgement, turns.then_some("the turning point"), choice.exact.then_some("exact")];
        let marks = String::from_iter(marks.into_iter().flatten().map(|mark| format!("; {mark}")));
        let [played_score, best_score] = [played.1, best.1].map(|assessment| self.score(assessment));
        (played.0 != best.0)
            .then(|| format!("{} scores {played_score}, and {} {best_score}{marks}", played.0, best.0))
    }

    /// A row for each move that was a choice.
    pub fn moves(&self) -> Table {
        let row = |choice: &Choice| {
            let Choice { ply, played, best, lost, judgement, .. } = choice;
            let made = [text(self.name(choice)), text(&played.0), Cell::Number(self.score(played.1))];
            let better = if played.0 == best.0 {
                [text(""), Cell::NO_NUMBER, Cell::NO_NUMBER]
            } else {
                [text(&best.0), Cell::Number(self.score(best.1)), rounded(*lost, self.decimals())]
            };
            let notes = chain!(*judgement, choice.exact.then_some("exact")).join(", ");
            chain!([count(*ply as u64)], made, better, [text(notes)])
        };
        let headings = ["move", "player", "played", "score", "better", "score", "lost", ""];
        Table::new("Moves", headings, self.review.choices.iter().map(row))
    }

    /// A row for each player.
    pub fn players(&self) -> Table {
        let row = |(seat, name): (usize, &String)| {
            let it = self.review.summary(Seat::new(seat));
            let counts =
                [it.choices, it.best_moves, it.mistakes, it.blunders].map(|number| count(number as u64));
            let losses =
                [it.lost, it.lost / it.choices.max(1) as f64].map(|lost| rounded(lost, self.decimals()));
            chain!([text(name)], counts, losses)
        };
        let headings = ["player", "choices", "best", "mistakes", "blunders", "lost", "a choice"];
        Table::new("Players", headings, self.names.iter().enumerate().map(row))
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
        let last = choices.last().map_or(1.0, |choice| choice.ply as f64);
        let lines = if has_two_seats { 1 } else { self.names.len() };
        let axes = [Axis::numbers(0.0..last, 1.0), Axis::numbers(-reach..reach, 0.01)];
        chart("The value after each move", 220, axes, &|at| {
            html! {
                (line("axis", at(0.0, 0.0), at(last, 0.0)))
                @if let Some(it) = self.review.turning_point() {
                    (line("turn", at(it.ply as f64, -reach), at(it.ply as f64, reach)))
                }
                @for (seat, name) in self.names.iter().enumerate().take(lines) {
                    @let own = choices.iter().filter(|it| has_two_seats || it.seat.index() == seat);
                    @let points = own.map(|it| (it, at(it.ply as f64, value(it))));
                    g class={ "course seat" (seat) } {
                        polyline points=(points.clone().map(|(_, (x, y))| format!("{x},{y}")).join(" ")) {}
                        @for (it, (x, y)) in points {
                            circle.exact[it.played.1.is_exact()] cx=(x) cy=(y) r="3" {
                                @let (mv, score) = (&it.played.0, self.score(it.played.1));
                                title { (format!("{}. {} {mv} ({score})", it.ply, self.name(it))) }
                            }
                        }
                        text x=(48 + 170 * seat) y="16" { (shortened(&format!("for {name}"))) }
                    }
                }
            }
        })
    }
}

/// The reviews as one page, which has no script and loads nothing.
pub fn review_html(title: &str, mark: &str, reviews: &[ReviewReport]) -> String {
    let body = html! {
        @for review in reviews {
            h2 { (review.heading) }
            p { (review.turning_point()) }
            (review.graph())
            p { "A filled dot is exact, and the dashed upright marks the turning point." }
            (grid(&review.players(), false))
            p { (review.legend()) }
            (grid(&review.moves(), false))
        }
    };
    page(title, mark, body)
}
