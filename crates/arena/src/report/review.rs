//! A game's review as sentences and tables, and as a page with a graph.

use plyforge_analysis::review::{Choice, Review, least_mistake};
use plyforge_core::Seat;
use plyforge_search::{Assessment, Unit};

use super::charts::{WIDTH, label, line, svg, ticks};
use super::html::{escape, grid, page};
use super::public_names;
use super::tables::{Cell, Table, count, rounded, text};

/// A review, with what it takes to tell of it.
#[derive(Clone)]
pub struct Reviewed {
    /// Which game it is, and how it ended.
    pub heading: String,
    /// What each seat's player is called.
    pub names: Vec<String>,
    /// The review.
    pub review: Review,
}

impl Reviewed {
    /// The same review for a page, in which these players have their [`public_names`].
    #[must_use]
    pub fn with_public_names(mut self, players: &[&str]) -> Reviewed {
        let players = Vec::from_iter(players.iter().map(|&name| name.to_owned()));
        for (private, public) in players.iter().zip(public_names(&players)) {
            self.heading = self.heading.replace(private, &public);
            self.names.iter_mut().filter(|name| *name == private).for_each(|name| name.clone_from(&public));
        }
        self
    }

    /// An estimate has decimals, and an exact score none. A proof in another unit than the estimates' says its result.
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
        (played.0 != best.0).then(|| {
            format!(
                "{} scores {}, and {} {}{marks}",
                played.0,
                self.score(played.1),
                best.0,
                self.score(best.1)
            )
        })
    }

    /// A row for each move that was a choice.
    pub fn moves(&self) -> Table {
        let row = |choice: &Choice| {
            let Choice { ply, played, best, lost, judgement, .. } = choice;
            let (is_beaten, nothing) = (played.0 != best.0, || Cell::Number(String::new()));
            let notes = Vec::from_iter(judgement.iter().copied().chain(choice.exact.then_some("exact")));
            vec![
                count(*ply as u64),
                text(self.name(choice)),
                text(&played.0),
                Cell::Number(self.score(played.1)),
                text(if is_beaten { &best.0[..] } else { "" }),
                if is_beaten { Cell::Number(self.score(best.1)) } else { nothing() },
                if is_beaten { rounded(*lost, self.decimals()) } else { nothing() },
                text(notes.join(", ")),
            ]
        };
        let headings = ["move", "player", "played", "score", "better", "score", "lost", ""].map(text).into();
        Table {
            title: "Moves",
            rows: [headings].into_iter().chain(self.review.choices.iter().map(row)).collect(),
        }
    }

    /// A row for each player.
    pub fn players(&self) -> Table {
        let row = |(seat, name): (usize, &String)| {
            let it = self.review.summary(Seat::new(seat));
            let counts =
                [it.choices, it.best_moves, it.mistakes, it.blunders].map(|number| count(number as u64));
            let losses =
                [it.lost, it.lost / it.choices.max(1) as f64].map(|lost| rounded(lost, self.decimals()));
            [text(name)].into_iter().chain(counts).chain(losses).collect()
        };
        let headings =
            ["player", "choices", "best", "mistakes", "blunders", "lost", "a choice"].map(text).into();
        Table {
            title: "Players",
            rows: [headings].into_iter().chain(self.names.iter().enumerate().map(row)).collect(),
        }
    }

    /// The value after each move: with two players one line, for the first, and otherwise a line for each.
    fn graph(&self) -> String {
        const LEFT: f64 = 44.0;
        const TOP: f64 = 30.0;
        const HEIGHT: f64 = 220.0;
        let (choices, is_duel) = (&self.review.choices, self.names.len() == 2);
        let value = |it: &Choice| {
            if is_duel && it.seat != Seat::FIRST { -self.review.value(it) } else { self.review.value(it) }
        };
        let reach = 1.05
            * choices.iter().map(|it| value(it).abs()).fold(2.0 * least_mistake(self.review.unit), f64::max);
        let last = choices.last().map_or(1.0, |choice| choice.ply as f64);
        let (x, y) = (
            |ply: f64| LEFT + (WIDTH - LEFT - 12.0) * ply / last,
            |value: f64| TOP + HEIGHT * (0.5 - 0.5 * value / reach),
        );

        let mut body = String::from_iter(ticks(-reach, reach, 0.01).map(|tick| {
            line(if tick == 0.0 { "axis" } else { "grid" }, (LEFT, y(tick)), (WIDTH, y(tick)))
                + &label(LEFT - 6.0, y(tick) + 4.0, "end", &((tick * 100.0).round() / 100.0).to_string())
        }));
        body.extend(
            ticks(0.0, last, 1.0)
                .map(|tick| label(x(tick), TOP + HEIGHT + 16.0, "middle", &tick.to_string())),
        );
        body.extend(
            self.review
                .turning_point()
                .map(|it| line("turn", (x(it.ply as f64), TOP), (x(it.ply as f64), TOP + HEIGHT))),
        );
        for (seat, name) in self.names.iter().enumerate().take(if is_duel { 1 } else { usize::MAX }) {
            let own = || {
                choices
                    .iter()
                    .filter(|it| is_duel || it.seat.index() == seat)
                    .map(|it| (it, x(it.ply as f64), y(value(it))))
            };
            let points = Vec::from_iter(own().map(|(_, x, y)| format!("{x:.1},{y:.1}"))).join(" ");
            let dots = own().map(|(it, x, y)| {
                let tip = escape(&format!(
                    "{}. {} {} ({})",
                    it.ply,
                    self.name(it),
                    it.played.0,
                    self.score(it.played.1)
                ));
                let class = if it.played.1.is_exact() { r#" class="exact""# } else { "" };
                format!(r#"<circle{class} cx="{x:.1}" cy="{y:.1}" r="3"><title>{tip}</title></circle>"#)
            });
            let key = label(LEFT + 170.0 * seat as f64, 16.0, "start", &format!("for {name}"));
            body += &format!(
                r#"<g class="course seat{seat}"><polyline points="{points}"/>{}{key}</g>"#,
                String::from_iter(dots)
            );
        }
        svg("The value after each move", TOP + HEIGHT + 24.0, &body)
    }
}

/// The reviews as one page, which has no script and loads nothing.
pub fn review_html(title: &str, mark: &str, reviews: &[Reviewed]) -> String {
    let section = |it: &Reviewed| {
        let [heading, turning_point, legend] =
            [&it.heading, &it.turning_point(), &it.legend()].map(|text| escape(text));
        let (graph, players, moves) = (it.graph(), grid(&it.players(), false), grid(&it.moves(), false));
        format!(
            "<h2>{heading}</h2>\n<p>{turning_point}</p>\n{graph}\n\
             <p>A filled dot is exact, and the dashed upright marks the turning point.</p>\n\
             {players}<p>{legend}</p>\n{moves}"
        )
    };
    page(title, mark, &String::from_iter(reviews.iter().map(section)))
}
