//! PGN as Othello programs write it: Black first, no passes, and the discs as the result.

use plyforge_core::{Notation, Result, Turn, input_error, quoted};
use plyforge_records::{Format, Games, Line, Passage, PortableGame, Record, Scoresheet};

use super::{Played, is_pgn, komi, lead, payoffs_tag, read_score, score_tags, settle_komi};
use crate::ABOUT;

const PLAYERS: [&str; 2] = ["Black", "White"];
/// Parts of the names that the game for fewer discs goes by.
const ANTI_OTHELLO: [&str; 5] = ["anti", "misere", "misère", "reversed", "losing"];

/// The format.
pub const PGN: Format = Format {
    name: "pgn",
    read,
    begins_game: PortableGame::begins,
    writer: || Box::new(write),
    left_out: |_| Vec::new(),
};

fn read(spec: &str, passage: Passage) -> Option<Games> {
    let games = PortableGame::read_all(is_pgn(passage.beginning).then_some(passage)?, &[])?;
    let is_open = passage.is_last && games.last().is_some_and(|last| last.as_ref().is_ok_and(is_open));
    let mut games: Games = games.into_iter().map(|game| record(spec, game?)).collect();
    if let Some(last) = games.last_mut().filter(|last| is_open && last.as_ref().is_ok_and(lacks_moves)) {
        let line = passage.line - 1 + passage.text.trim_end().lines().count();
        *last = Err(input_error!("the file breaks off at line {line}"));
    }
    Some(games)
}

/// Whether nothing says that the game's moves end where they do.
fn is_open(game: &PortableGame) -> bool {
    let ends_with_score = game.moves.moves.last().is_some_and(|word| read_score(&word.text).is_some());
    !game.is_closed() && !ends_with_score && game.tag("Termination").is_none()
}

/// Whether it has no move, or a result that its moves do not reach.
fn lacks_moves(record: &Record) -> bool {
    let goes_on = |played: Played| matches!(played.position.turn(), Turn::Seat(_));
    record.moves.moves.is_empty() || record.payoffs().is_some() && Played::new(record).is_ok_and(goes_on)
}

fn record(spec: &str, mut game: PortableGame) -> Result<Record> {
    let is_anti = |name: &&str| ANTI_OTHELLO.iter().any(|sign| name.to_lowercase().contains(sign));
    if let Some(name) = game.tag("Variant").filter(is_anti) {
        let why = "is anti-Othello, in which fewer discs win, and plyforge does not play it";
        return Err(game.at_tag("Variant", input_error!("{} {why}", quoted(name))));
    }
    let ending = game.moves.pop_move_if(|word| read_score(word).is_some()).and_then(|word| read_score(&word));
    let tagged = game.tag("Result").and_then(read_score);
    tagged.and_then(|_| game.take("Result"));
    if let Some([black, white]) = ending.filter(|&ending| tagged.is_some_and(|tagged| tagged != ending)) {
        game.warn(game.line, &format!("the moves end with {black}-{white}, unlike the Result tag"));
    }
    let mut variant = game.take("Variant");
    if let Some(name) = variant.take_if(|name| !name.starts_with(ABOUT.name)) {
        if !["", "standard", "normal", "othello", "reversi"].contains(&name.trim().to_lowercase().as_str()) {
            game.warn(game.line, &format!("the variant {} is read as ordinary Othello", quoted(&name)));
        }
        game.tags.push(("Variant".to_owned(), name));
    }
    let first = game.tag("FEN").filter(|text| !text.trim().is_empty()).map(str::to_owned);
    game.drop_bare_numbers(0);
    let mut record = game.into_record(variant.unwrap_or_else(|| spec.to_owned()), first, PLAYERS);
    if let Some(score) = tagged.or(ending) {
        let [_, score_tag] = score_tags(score);
        let tags = [payoffs_tag(lead(score) - komi(&record)), score_tag];
        record.tags.extend(Vec::from_iter(tags.into_iter().filter(|(name, _)| record.tag(name).is_none())));
    }
    settle_komi(&mut record);
    Ok(record)
}

fn write(record: &Record) -> Result<String> {
    let played = Played::new(record)?;
    let score = played.result_in_discs();
    let spec = played.position.game().spec();
    let variant = (spec != ABOUT.name).then_some(("Variant", spec));
    let fen = record.tag("Position").map(|first| ("FEN", first.to_owned()));
    let sheet = Scoresheet {
        players: PLAYERS,
        results: score.as_deref().map_or(["1-0", "1/2-1/2", "0-1"], |score| [score; 3]),
        tags: variant.into_iter().chain(fen).collect(),
        first_ply: played.position.states()[0].seat.index(),
        moves: as_written(&record.moves),
        line_comment: ';',
        ends_with_result: true,
    };
    let mut tags = record.tags.clone();
    tags.retain(|(name, _)| name != "Score" || score.is_none());
    Ok(sheet.write(&Record { tags, ..Record::default() }))
}

/// The moves in capitals. A pass is written only where something would be lost without it.
fn as_written(moves: &Line) -> Line {
    let (mut moves, mut is_variation) = (moves.clone(), false);
    moves.change_lines(&mut |line| {
        let mut left = line.moves.iter().take_while(|node| !node.is_unplayable).count();
        line.retain_moves(|node| {
            if node.is_unplayable {
                return true;
            }
            left -= 1;
            let is_pass = node.text == "pass";
            node.text = if is_pass { "PA".to_owned() } else { node.text.to_uppercase() };
            !is_pass || !node.annotations.is_empty() || is_variation && left == 0
        });
        is_variation = true;
    });
    moves
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::records::tests::read;

    #[test]
    fn numbered_moves_may_go_on_over_lines_without_tags() {
        assert_eq!(read(PGN, "Club games\n1. f5 d6 2. c3 d3\n3. c4 20-44"), ["f5 d6 c3 d3 c4 | -1 1"]);
    }

    #[test]
    fn another_variant_and_two_different_scores_are_pointed_out() {
        assert!(read(PGN, "[Variant \"Club\"]\n1. f5 *")[0].contains("line 1: the variant 'Club'"));
        assert!(read(PGN, "[Variant \"AntiFlipello\"]\n1. f5 *")[0].contains("fewer discs win"));
        assert!(read(PGN, "[Result \"44-20\"]\n1. f5 20-44")[0].contains("unlike the Result tag"));
    }
}
