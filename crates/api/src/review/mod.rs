//! What each move of a game lost.

#[cfg(not(target_family = "wasm"))]
mod annotate;
mod answer;
mod options;
#[cfg(not(target_family = "wasm"))]
mod page;
#[cfg(not(target_family = "wasm"))]
mod recorded;

use plyforge_analysis::review::{decimals, loss_unit};
use plyforge_core::Result;
use plyforge_registry::AnyGame;
use plyforge_search::AnyPosition;
use serde::{Deserialize, Serialize};

pub use self::answer::SummaryAnswer;
use self::answer::{Annotation, ReviewAnswer};
pub use self::options::ReviewOptions;
#[cfg(not(target_family = "wasm"))]
pub use self::page::ReviewPage;
#[cfg(not(target_family = "wasm"))]
pub use self::recorded::{RecordReview, ReviewedGame, no_totals, review_games, review_record};
use crate::Context;

/// The review of the game on a board.
#[derive(Serialize)]
pub struct BoardReview {
    #[serde(flatten)]
    answer: ReviewAnswer,
    /// The turning point, in a sentence.
    summary: String,
    /// What each `shown_loss` is in, and the decimals that suit it.
    loss_unit: &'static str,
    decimals: i32,
}

/// What a game's record says of its beginning.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default)]
pub struct Beginning {
    /// The first moves, which nobody chose.
    opening_plies: usize,
    /// The numbered moves that its author counts before the first.
    earlier_moves: u16,
}

/// Reviews the moves that led to a position, but for a given opening, and annotates each. It works from the
/// last move to the first, and `on_move` is told each one's number. If it is stopped, the first moves are missing.
pub fn review_position(
    game: &AnyGame,
    last: &AnyPosition,
    Beginning { opening_plies, earlier_moves }: Beginning,
    options: &ReviewOptions,
    context: &Context,
    on_move: &dyn Fn(usize),
) -> Result<BoardReview> {
    let mut review = options.review(game, last, opening_plies, &context.watch, on_move)?;
    review.choices.iter_mut().for_each(|choice| choice.number.number += usize::from(earlier_moves));
    let mut answer = ReviewAnswer::new(&review, &game.seat_names());
    for (row, choice) in answer.moves.iter_mut().zip(&review.choices) {
        let lead = game.plugin.unit.lead(choice.played.1);
        let [label, best_label] = choice.labels.clone();
        let (comment, number_label) = (review.comment(choice), choice.number.to_string());
        let shown_loss = choice.shown_loss;
        row.annotation = Some(Annotation { lead, comment, number_label, label, best_label, shown_loss });
    }
    let (loss_unit, decimals) = (loss_unit(review.unit, review.shown_unit), decimals(review.unit));
    Ok(BoardReview { answer, summary: review.turning_point_text(&game.seat_names()), loss_unit, decimals })
}
