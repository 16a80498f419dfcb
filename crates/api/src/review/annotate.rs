//! Writing a review into its game, beside the author's own annotations.

use plyforge_analysis::Replayed;
use plyforge_analysis::review::Review;
use plyforge_core::Result;
use plyforge_records::{Comment, Line, Mark, Record};

/// The most moves of a better line that are shown.
const LONGEST_LINE: usize = 8;

/// The game's record, in which each move that lost anything has a comment, and each mistake a mark and the better line.
/// What the record has already is not added again, and its author's own judgement of a move stands.
pub(super) fn annotated(replayed: &Replayed, review: &Review) -> Result<Record> {
    let mut record = replayed.record.clone();
    let turning_point = review.turning_point().map(|choice| choice.ply);
    for choice in &review.choices {
        let is_notable = choice.judgement.is_some() || turning_point == Some(choice.ply);
        let comment = review.comment(choice).filter(|_| is_notable || choice.lost > 0.0);
        let Some((node, comment)) = record.moves.moves.get_mut(choice.ply - 1).zip(comment) else { continue };
        let (annotations, comment) = (&mut node.annotations, Comment::new(&comment));
        if !annotations.comments.contains(&comment) {
            annotations.comments.push(comment);
        }
        if !annotations.marks.iter().any(Mark::judges_move) {
            let mark = choice.judgement.and_then(|it| Mark::parse(if it == "blunder" { "??" } else { "?" }));
            annotations.marks.splice(..0, mark);
        }
        let has_line = annotations
            .variations
            .iter()
            .any(|it| it.moves.first().is_some_and(|it| it.text == choice.best.0));
        if is_notable && !has_line {
            // The dice of a line would be only one of the rolls to come.
            let length =
                if replayed.position.state_at(choice.ply - 1).has_chance() { 1 } else { LONGEST_LINE };
            annotations.variations.push(Line::of(choice.line.iter().take(length)));
        }
    }
    (record.moves, _) = replayed.game.plugin.records.check(&replayed.position, record.moves)?;
    Ok(record)
}
