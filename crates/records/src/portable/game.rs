//! One game of a PGN or PDN file, and how it becomes one of our records.

use plyforge_core::{InputError, quoted};

use crate::record::OUR_TAGS;
use crate::tag::find_tag;
use crate::{Line, Record, result};

/// One game of such a file. It knows no rules.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct PortableGame {
    /// The line that it begins on.
    pub line: usize,
    /// Names and values, in order.
    pub tags: Vec<(String, String)>,
    /// The main line. Each node is one word, without its number and its marks.
    pub moves: Line,
    /// The line of each tag that has been read, by its name.
    pub(super) tag_lines: Vec<(String, usize)>,
    /// The result that ends its moves.
    pub(super) ending: Option<String>,
    pub(super) warnings: Vec<String>,
}

impl PortableGame {
    /// The value of the first tag with this name, in any case.
    pub fn tag(&self, name: &str) -> Option<&str> {
        find_tag(&self.tags, name)
    }

    /// Whether a result or `*` follows its moves.
    pub fn is_closed(&self) -> bool {
        self.ending.is_some()
    }

    /// An error in the tag with this name, with its line.
    pub fn at_tag(&self, name: &str, error: InputError) -> InputError {
        let found = self.tag_lines.iter().find(|(given, _)| given.eq_ignore_ascii_case(name));
        error.at(format!("line {}, {name}", found.map_or(self.line, |tag| tag.1)))
    }

    /// Drops the move numbers that lack their dots, given the moves that both sides made before the first.
    pub fn drop_bare_numbers(&mut self, plies: usize) {
        drop_bare_numbers(&mut self.moves, plies);
    }

    /// Takes a last word that repeats the `Result` tag for the result, although it looks like a move, as `0-0` does.
    pub fn take_closing_result(&mut self) {
        if let (None, Some(result)) = (&self.ending, self.tag("Result").map(result::normalised)) {
            self.ending = self.moves.pop_move_if(|word| result::normalised(word) == result);
        }
    }

    /// Notes a fault that can be read past.
    pub fn warn(&mut self, line: usize, fault: &str) {
        self.warnings.push(format!("line {line}: {fault}"));
    }

    /// Takes out the first tag with this name.
    pub fn take(&mut self, name: &str) -> Option<String> {
        let index = self.tags.iter().position(|(given, _)| given.eq_ignore_ascii_case(name))?;
        Some(self.tags.remove(index).1)
    }

    /// Our record of it, given the game's spec, the first position unless it is the usual one, and
    /// the tags that name the players of the two seats.
    pub fn into_record(mut self, spec: String, position: Option<String>, players: [&str; 2]) -> Record {
        let payoffs = self.payoffs().map(str::to_owned);
        if payoffs.is_none() {
            self.tags.push(Record::no_result_tag());
        }
        let mut name = |seat: usize| {
            let name = self.take(players[seat]).or_else(|| self.take(&format!("P{}", seat + 1)));
            name.filter(|name| !["", "?"].contains(&name.trim()))
        };
        let values = [Some(spec), position, payoffs, name(0), name(1)];
        let ours =
            OUR_TAGS.into_iter().zip(values).filter_map(|(name, value)| Some((name.to_owned(), value?)));
        self.tags.retain(|(name, _)| !["fen", "setup"].contains(&name.to_lowercase().as_str()));
        for (name, _) in &mut self.tags {
            if OUR_TAGS.iter().any(|ours| ours.eq_ignore_ascii_case(name)) {
                name.insert_str(0, "Original");
            }
        }
        let tags = ours.chain(self.tags).collect();
        Record { tags, moves: self.moves, line: self.line, places: Vec::new(), warnings: self.warnings }
    }

    /// The result, from its tag or else from the end of the moves. One that means nothing to us is kept aside.
    fn payoffs(&mut self) -> Option<&'static str> {
        let meaning = |result: &str| match result::normalised(result).as_str() {
            "1-0" | "2-0" | "+--" | "+/-" => Some("1 -1"),
            "0-1" | "0-2" | "--+" | "-/+" => Some("-1 1"),
            "1/2-1/2" | "1-1" | "1/2" => Some("0 0"),
            _ => None,
        };
        let ending = self.ending.take().filter(|ending| ending != "*");
        let tagged = self.take("Result").filter(|result| !["", "*", "?"].contains(&result.trim()));
        let result = tagged.or(ending.clone())?;
        if let Some(ending) = ending.filter(|ending| meaning(ending) != meaning(&result)) {
            let fault = format!("the Result tag is {}, but the moves end with {ending}", quoted(&result));
            self.warn(self.line, &fault);
        }
        if meaning(&result).is_none() {
            self.warn(self.line, &format!("the result {} is neither a win nor a draw", quoted(&result)));
            self.tags.push(("OriginalResult".to_owned(), result.clone()));
        }
        meaning(&result)
    }
}

fn drop_bare_numbers(line: &mut Line, mut plies: usize) {
    line.before.variations.iter_mut().for_each(|variation| drop_bare_numbers(variation, plies));
    line.retain_moves(|node| {
        node.annotations.variations.iter_mut().for_each(|variation| drop_bare_numbers(variation, plies));
        let is_move = node.text.parse() != Ok(plies / 2 + 1);
        plies += usize::from(is_move);
        is_move
    });
}

/// A word's move number, if it begins with one, and the rest of it.
pub(super) fn split_number(word: &str) -> (Option<u32>, &str) {
    let rest = word.trim_start_matches(|digit: char| digit.is_ascii_digit());
    match rest.trim_start_matches(['.', '…']) {
        after if after.len() < rest.len() => (word[..word.len() - rest.len()].parse().ok(), after),
        _ => (None, word),
    }
}

/// The moves of a list, which may be numbered: set apart by commas if it has any, and otherwise by spaces.
///
/// ```
/// assert_eq!(plyforge_records::numbered_moves("1. e4 e5 2.Nf3"), ["e4", "e5", "Nf3"]);
/// ```
pub fn numbered_moves(text: &str) -> Vec<&str> {
    let has_commas = text.contains(',');
    let words = text.split(|letter: char| if has_commas { letter == ',' } else { letter.is_whitespace() });
    words.map(|word| split_number(word.trim()).1.trim()).filter(|word| !word.is_empty()).collect()
}
