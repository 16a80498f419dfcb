//! Reviewing recorded games.

use plyforge_analysis::review::Totals;
use plyforge_analysis::{Replayed, words};
use plyforge_arena::report::ReviewReport;
use plyforge_core::{Result, Seat};
use plyforge_records::Record;
use plyforge_registry::AnyGame;
use serde::Serialize;

use super::annotate::annotated;
use super::answer::ReviewAnswer;
use super::options::ReviewOptions;
use crate::Context;
use crate::collection::{Fault, GamePlace, StoredGame};

/// The review of a recorded game.
#[derive(Serialize)]
pub struct RecordReview {
    /// The game's file, if there are several.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// The game's number in its file.
    pub number: u64,
    /// How it ended.
    pub payoffs: Option<Vec<f64>>,
    #[serde(flatten)]
    answer: ReviewAnswer,
    /// The same, for writing as sentences and tables.
    #[serde(skip)]
    pub report: ReviewReport,
    /// Its file, however many there are.
    #[serde(skip)]
    source: String,
    /// Whose total each seat's choices go into: its player's or, if that has no name, the seat's.
    #[serde(skip)]
    owners: Vec<String>,
}

impl RecordReview {
    /// Counts its choices towards its players' totals.
    pub fn add_to(&self, totals: &mut Totals) {
        let review = &self.report.review;
        // A file's own rules may count in another unit than the game that was named.
        totals.shown_unit = review.shown_unit;
        totals.add(&self.source, self.number, &self.owners, &review.choices, &review.ratings);
    }
}

/// The totals of a game's reviews, before the first.
pub fn no_totals(game: &AnyGame) -> Totals {
    Totals::new(game.plugin.unit, game.plugin.records.unit(&game.start()))
}

/// Reviews a recorded game, which has been replayed without an error.
pub fn review_record(
    replayed: &Replayed,
    number: u64,
    options: &ReviewOptions,
    context: &Context,
) -> Result<RecordReview> {
    let on_move = |ply| context.watch.set_note(format!("game {number}, move {ply}"));
    let Replayed { game, position, record, .. } = replayed;
    let mut review = options.review(game, position, record.opening_plies(), &context.watch, &on_move)?;
    review.choices.iter_mut().for_each(|choice| choice.number.number += record.earlier_moves());
    let names = names(replayed);
    let owner = |(seat, name): (usize, &String)| {
        record.player(seat).filter(|&it| it != "?").unwrap_or(name).to_owned()
    };
    Ok(RecordReview {
        file: None,
        number,
        payoffs: replayed.payoffs().map(|payoffs| payoffs.as_slice().to_vec()),
        answer: ReviewAnswer::new(&review, &names),
        source: String::new(),
        owners: names.iter().enumerate().map(owner).collect(),
        report: ReviewReport::new(words::played_game(replayed, number), names, review),
    })
}

/// The players' names or, where those do not tell them apart, the seats'.
fn names(replayed: &Replayed) -> Vec<String> {
    let known = replayed.names();
    let name = |seat: usize| {
        let name = known
            .get(seat)
            .filter(|&name| *name != "?" && known.iter().filter(|&other| other == name).count() == 1);
        name.map_or_else(|| replayed.game.seat_name(Seat::new(seat)), |name| (*name).to_owned())
    };
    (0..replayed.game.seats()).map(name).collect()
}

/// A game of a file, with its review.
#[allow(missing_docs)]
pub struct ReviewedGame {
    pub place: GamePlace,
    pub replayed: Replayed,
    pub review: RecordReview,
}

impl ReviewedGame {
    /// Its record, with the review as comments, marks and variations beside its author's own.
    pub fn annotated(&self) -> Result<Record> {
        annotated(&self.replayed, &self.review.report.review)
    }
}

/// Reviews one game after another. A review that the context's watch cuts short is left out.
pub fn review_games<'a>(
    game: &'a AnyGame,
    games: impl Iterator<Item = Result<StoredGame, Fault>> + 'a,
    options: &'a ReviewOptions,
    context: &'a Context,
) -> impl Iterator<Item = Result<ReviewedGame, Fault>> + 'a {
    let review = move |stored: Result<StoredGame, Fault>| {
        let StoredGame { place, record } = stored?;
        let replayed = Replayed::new(game, record);
        let legal = replayed.error.clone().map_or(Ok(()), Err);
        match legal.and_then(|()| review_record(&replayed, place.number, options, context)) {
            Ok(review) => {
                let review = RecordReview { file: place.needed_file(), source: place.file.clone(), ..review };
                Ok(ReviewedGame { place, replayed, review })
            }
            Err(error) => Err(Fault::Game(place, error)),
        }
    };
    games.map(review).take_while(|_| !context.watch.is_stopped())
}
