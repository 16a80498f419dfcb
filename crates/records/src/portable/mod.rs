//! What chess's PGN and draughts' PDN share: tags, numbered moves, comments, variations and a result.
//! Only a game's main line is kept.

mod scanner;
mod sheet;

use plyforge_core::{InputError, quoted};

pub use self::sheet::Scoresheet;
use crate::Record;
use crate::record::find_tag;

/// Tags with a meaning in our own records. Another program's get `Original` in front.
const OUR_TAGS: [&str; 5] = ["Game", "Position", "Payoffs", "Name1", "Name2"];

/// A move as it was written, or something else that stood among the moves.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Word {
    /// Without its number and its marks.
    pub text: String,
    /// Its line, from 1.
    pub line: usize,
    /// The last move number before it.
    pub number: Option<u32>,
}

/// One game of such a file. It knows no rules.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct PortableGame {
    /// The line that it begins on.
    pub line: usize,
    /// Names and values, in order.
    pub tags: Vec<(String, String)>,
    /// The main line.
    pub words: Vec<Word>,
    /// The line of each tag that has been read, by its name.
    tag_lines: Vec<(String, usize)>,
    /// The result that ends its moves.
    ending: Option<String>,
    warnings: Vec<String>,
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
    pub fn drop_bare_numbers(&mut self, mut plies: usize) {
        self.words.retain(|word| {
            let is_move = word.text.parse() != Ok(plies / 2 + 1);
            plies += usize::from(is_move);
            is_move
        });
    }

    fn moves(&self) -> String {
        self.words.iter().map(|word| word.text.as_str()).collect::<Vec<_>>().join(" ")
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
        let place = |word: &Word| match word.number {
            Some(number) => format!("line {}, move {number}", word.line),
            None => format!("line {}", word.line),
        };
        Record {
            comments: Default::default(),
            moves: self.moves(),
            tags: ours.chain(self.tags).collect(),
            places: self.words.iter().map(place).collect(),
            warnings: self.warnings,
        }
    }

    /// The result, from its tag or else from the end of the moves. One that means nothing to us is kept aside.
    fn payoffs(&mut self) -> Option<&'static str> {
        let meaning = |result: &str| match result.replace(char::is_whitespace, "").as_str() {
            "1-0" | "2-0" => Some("1 -1"),
            "0-1" | "0-2" => Some("-1 1"),
            "1/2-1/2" | "½-½" | "1-1" | "1/2" => Some("0 0"),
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

/// A word's move number, if it begins with one, and the rest of it.
fn split_number(word: &str) -> (Option<u32>, &str) {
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

#[cfg(test)]
mod tests {
    use super::*;

    /// Each game's moves and warnings, or its error.
    fn read(text: &str) -> Vec<String> {
        let describe = |game: PortableGame| {
            let record = game.into_record("x".to_owned(), None, ["White", "Black"]);
            [record.moves].into_iter().chain(record.warnings).collect::<Vec<_>>().join(" | ")
        };
        let games = PortableGame::read_all(text, &[]).unwrap();
        games.into_iter().map(|game| game.map_or_else(|error| error.to_string(), describe)).collect()
    }

    #[test]
    fn everything_but_the_main_line_is_passed_over() {
        let text = "% note\n[A \"1\"] [B \"]\\\"\"] 1.a $1 {(\n[%clk 1]} 1... b!? ; c\n2. ... (c (d {)} 1-0)) e(!) *\n{the end}";
        assert_eq!(read(text), ["a b e"]);
    }

    #[test]
    fn games_are_told_apart_by_results_or_by_tags() {
        assert_eq!(
            read("1. a 1-0 1. b * [A \"1\"] c\n[A \"2\"]\n\n[A \"3\"]\n\n[B \"3\"] d"),
            ["a", "b", "c", "", "d"]
        );
    }

    #[test]
    fn odd_endings_and_numbered_lines_end_a_game() {
        assert_eq!(
            read("1. a # 1 - 0 1. b 0–1 1. c 1/2\n# note\n1. d e\n1. f\n1... g"),
            ["a", "b", "c", "d e", "f g"]
        );
        assert_eq!(read("[Game \"Rapid 3\"] 1. a *"), ["a"]);
    }

    #[test]
    fn a_broken_game_is_refused_with_its_line_and_spoils_no_other() {
        for (broken, error) in [
            ("1. a {oops 1-0", "line 3: a comment is not closed with }"),
            ("1. a (b 1-0", "line 3: a variation is not closed with )"),
            ("[Site x\n1. a 1-0", "line 3: expected a tag such as [Event \"name\"], found '[Site x'"),
        ] {
            assert_eq!(
                read(&format!("[Event \"1\"]\n\n{broken}\n\n[Event \"2\"]\n1. b {{c}} *")),
                [error, "b"]
            );
        }
    }

    #[test]
    fn a_slip_is_read_past_with_a_warning() {
        for (text, warning) in [
            ("1. a { b { c } d } e", "comments are nested"),
            ("1. a ) e", "nothing is open"),
            ("1. a {b 2. c {d} e", "a } may be missing"),
            ("1. a 3. e", "missing before move 3"),
            ("1. a . e", "a dot stands alone"),
            ("1. a e 2. *", "move 2 is missing"),
            ("[A \"x \"y\" z\"] 1. a e", "quote"),
            ("[Result \"1-0\"] 1. a e 0-1", "but the moves end with 0-1"),
        ] {
            assert!(
                read(text)[0].starts_with("a e | line 1: ") && read(text)[0].contains(warning),
                "{:?}",
                read(text)
            );
        }
    }

    #[test]
    fn our_own_records_and_bare_moves_are_left_to_their_reader() {
        assert!(PortableGame::read_all("[Game \"chess\"]\n\ne2e4", &[]).is_none());
        assert!(PortableGame::read_all("e4 e5\nd4 d5", &[]).is_none());
    }

    #[test]
    fn our_own_records_are_known_under_a_title_in_any_case_and_with_their_tags_in_any_order() {
        for text in [
            "My game\n[game \"chess\"]\ne2e4",
            "{a\nnote}\n[Event \"a\"]\n[Site \"b\"] [Game \"chess\"]\ne2e4",
            "[Position \"a\"]\ne2e4",
            "Openings (short ones)\ne4 e5\nd4 d5",
        ] {
            assert!(PortableGame::read_all(text, &[]).is_none(), "{text}");
        }
    }

    #[test]
    fn titles_and_rules_around_the_games_are_no_games() {
        for text in [
            "Club games (spring)\n=====\n[A \"1\"] 1. a *\n-----\n[A \"2\"] 1. b *\nThe end",
            "Ann - Bo 1-0\n[A \"1\"] 1. a 1-0 Black resigns\n[A \"2\"] 1. b *",
            "Club games\n1. a\n1. b",
        ] {
            assert_eq!(read(text), ["a", "b"], "{text}");
        }
        assert_eq!(read("Round 5.\n[A \"1\"] 1. a *")[0], "a");
        assert_eq!(read("Also e4\n[A \"1\"] 1. a *"), ["a | line 1: 'Also e4' is passed over as a title"]);
        assert_eq!(read("e4 e5\n[A \"1\"] 1. a *"), ["e4 e5", "a"]);
        assert_eq!(read("No game here."), ["No game here."]);
    }

    #[test]
    fn a_tag_may_be_spread_over_lines() {
        let games = PortableGame::read_all("[\nWhite\n\"A\"\n]\n1. a *", &[]).unwrap();
        let game = games[0].as_ref().unwrap();
        assert_eq!((game.tag("White"), game.words[0].line), (Some("A"), 5));
    }

    #[test]
    fn games_that_run_together_are_warned_of() {
        assert_eq!(read("[A \"1\"] 1. a b 2. c d\n1. e"), ["a b c d e | line 2: move 1 comes after move 2"]);
    }

    #[test]
    fn long_runs_of_tags_open_comments_and_setups_are_read_in_one_pass() {
        const MANY: usize = 50_000;
        let count = |text: &str| PortableGame::read_all(text, &[]).unwrap().len();
        assert_eq!(count(&"[A \"1\"] 1. a * ".repeat(MANY)), MANY);
        assert_eq!(count(&"1. a { { } ".repeat(MANY)), 1);
        assert_eq!(count(&"/FEN \"x\"/ 1. a ".repeat(MANY)), MANY);
        let tags = String::from_iter((0..MANY).map(|number| format!("[A{number} \"1\"]\n")));
        assert_eq!(read(&tags), ["line 257: the game has more than 256 tags"]);
    }
}
