//! A board with moves after it, on one line.

use plyforge_registry::AnyGame;
use plyforge_search::AnyPosition;

/// No board has more words, and no line of moves after one is longer.
const MOST_WORDS: usize = 80;
const LONGEST: usize = 64 << 10;

/// The board that a text begins with, and the moves that follow it. The board ends where most moves are legal.
pub(crate) fn split<'a>(game: &AnyGame, text: &'a str) -> Option<(AnyPosition, &'a str)> {
    if text.len() > LONGEST {
        return None;
    }
    let gaps = text.match_indices([' ', '\t']).take(MOST_WORDS).map(|gap| gap.0);
    let board = |at: usize| {
        let rest = text[at..].trim();
        let rest = rest.strip_prefix("moves ").unwrap_or(rest);
        let board = game.position(text[..at].trim_end_matches(',')).ok()?;
        (board.plies() == 0 && !rest.is_empty()).then_some((board, rest))
    };
    gaps.filter_map(board).max_by_key(|(board, moves)| {
        let mut position = board.clone();
        board.split_moves(moves).into_iter().take_while(|name| position.play_on(name).is_ok()).count()
    })
}

/// The position after the moves that follow a board, unless those could be its answer: one move, or a choice of moves.
pub(crate) fn position_after(game: &AnyGame, text: &str) -> Option<AnyPosition> {
    let (mut position, moves) = split(game, text)?;
    let is_one =
        |word: &str| word.parse::<f64>().is_ok() || position.legal_name(word.trim_end_matches(',')).is_ok();
    let may_be_answer = moves.split_whitespace().all(is_one) && !text.contains(" moves ");
    (!may_be_answer && position.play_text(moves).is_ok()).then_some(position)
}
