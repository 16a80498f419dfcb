//! Titles and rows of headings, which people put above their games.

use plyforge_core::quoted;
use plyforge_files::table;

use crate::Passage;

fn has_digit(text: &str) -> bool {
    text.contains(|letter: char| letter.is_ascii_digit())
}

/// Whether a word is the squares of a board, and no rule across the page.
fn is_board(word: &str) -> bool {
    word.len() >= 9
        && word.chars().all(|letter| "xXoObBwW*-._".contains(letter))
        && word.contains(char::is_alphabetic)
}

/// Whether the text is words rather than moves. Every game's first move has a digit.
pub(crate) fn is_title(text: &str) -> bool {
    let is_year = |word: &&str| matches!(word.parse(), Ok(1900..2100));
    let words = text.split(|letter: char| letter.is_whitespace() || letter == ',');
    let digits = Vec::from_iter(words.filter(|word| !word.is_empty() && !is_year(word)).map(has_digit));
    digits.first() == Some(&false)
        && !text.split_whitespace().next().is_some_and(is_board)
        && 2 * digits.iter().filter(|&&has_digit| has_digit).count() <= digits.len()
        && !text.contains('{')
        && !text.trim_start().starts_with('[')
}

/// The warning for a title that might have held a move.
pub(crate) fn title_warning(title: &str, line: usize) -> Option<String> {
    has_digit(title).then(|| format!("line {line}: {} is passed over as a title", quoted(title)))
}

pub(crate) fn is_blank_or_comment(line: &str) -> bool {
    table::is_empty_row(line) || line.trim_start().starts_with(['#', '%'])
}

/// The lines from the first game on, with their numbers, and the warnings about those before it.
/// A text of nothing but titles is left whole, for the rules to refuse.
pub(crate) fn past_titles(
    passage: Passage<'_>,
) -> (impl Iterator<Item = (&str, usize)> + Clone, Vec<String>) {
    let lines = passage.lines();
    let is_game = |(line, _)| passage.line > 1 || !is_blank_or_comment(line) && !is_title(line);
    let first = lines.clone().position(is_game).unwrap_or(0);
    let titles = lines.clone().take(first).filter(|(line, _)| !is_blank_or_comment(line));
    (lines.skip(first), titles.filter_map(|(title, line)| title_warning(title.trim(), line)).collect())
}
