//! What chess's PGN and draughts' PDN share: tags, numbered moves, comments, variations and a result.

mod game;
mod scanner;
mod sheet;

use plyforge_core::Result;

pub use self::game::{PortableGame, numbered_moves};
use self::scanner::{is_result, scan};
pub use self::sheet::Scoresheet;
use crate::tag::split_tag;
use crate::title::{is_blank_or_comment, past_titles};
use crate::{LineBreak, Passage};

impl PortableGame {
    /// The games of a text, unless that is our own records or bare lines of moves. `results` can end
    /// a game, as those of chess do.
    ///
    /// ```
    /// # use plyforge_records::PortableGame;
    /// let games = PortableGame::read_all("1. e4 {best by test} (1. d4) 1... e5!? 1-0", &[]).unwrap();
    /// assert_eq!(games[0].as_ref().unwrap().moves.to_string(), "e4 {best by test} ( d4 ) e5 $!?");
    /// ```
    pub fn read_all<'a>(
        passage: impl Into<Passage<'a>>,
        results: &[&str],
    ) -> Option<Vec<Result<PortableGame>>> {
        let passage = passage.into();
        let (lines, _) = past_titles(passage.beginning.into());
        let lines = lines.map(|(line, _)| line.trim()).filter(|line| !is_blank_or_comment(line));
        let is_bare = |line: &str| {
            !line.contains(['[', '{', '(', '.', '*', ';', '/'])
                && line.split_whitespace().all(|word| !is_result(word, results))
        };
        let is_ours = is_ours(lines.clone(), passage.is_game, results);
        (!is_ours && !lines.clone().all(is_bare)).then(|| scan(passage, results))
    }

    /// Whether a game begins at a line break: with its tags or, in a file without any, with its first move.
    pub fn begins(line_break: &LineBreak) -> bool {
        let follows_result = line_break.before.rsplit(' ').next().is_some_and(|word| is_result(word, &[]));
        let is_first_move = line_break.after.starts_with("1.") && !line_break.after.starts_with("1..");
        line_break.is_before_tags() || line_break.first_tag.is_none() && (is_first_move || follows_result)
    }
}

/// Whether these lines begin with one of our own records, which names a game's spec or a `Position`, and has no
/// result after its moves. Other programs' `Game` tags hold a number, a title or a word such as `blitz`.
fn is_ours<'a>(
    lines: impl Iterator<Item = &'a str> + Clone,
    is_game: fn(&str) -> bool,
    results: &[&str],
) -> bool {
    let lines = lines.skip_while(|line| !line.starts_with('['));
    let first_tags = lines.clone().map_while(split_tag);
    let tags =
        first_tags.flat_map(|tag| std::iter::successors(Some(tag), |tag| split_tag(tag.rest.trim_start())));
    let has_our_tag = tags.enumerate().any(|(index, tag)| {
        let name = tag.value.split(':').next().unwrap_or_default();
        let is_spec = name
            .starts_with(|letter: char| letter.is_lowercase() || index == 0 && letter.is_alphabetic())
            && !name.contains(' ');
        tag.name.eq_ignore_ascii_case("Game") && is_spec && is_game(name)
            || index == 0 && tag.name.eq_ignore_ascii_case("Position")
    });
    let is_only_tags = |line: &&str| line.starts_with('[') && line.ends_with(']');
    let moves = lines.skip_while(is_only_tags).enumerate();
    let last_line = moves.take_while(|(index, line)| *index == 0 || split_tag(line).is_none()).last();
    let last_word = last_line.and_then(|(_, line)| line.rsplit(' ').next());
    has_our_tag && !last_word.is_some_and(|word| is_result(word, results))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each game's moves and warnings, or its error.
    fn read(text: &str) -> Vec<String> {
        let describe = |game: PortableGame| {
            let record = game.into_record("x".to_owned(), None, ["White", "Black"]);
            [record.moves.text()].into_iter().chain(record.warnings).collect::<Vec<_>>().join(" | ")
        };
        let games = PortableGame::read_all(text, &[]).unwrap();
        games.into_iter().map(|game| game.map_or_else(|error| error.to_string(), describe)).collect()
    }

    #[test]
    fn every_annotation_is_kept_beside_the_main_line() {
        let text = "% note\n[A \"1\"] [B \"]\\\"\"] 1.a $1 {(\n[%clk 1]} 1... b!? ; c\n2. ... (c (d {)} 1-0)) e(!) *\n{the end}";
        assert_eq!(read(text), ["a b e"]);
        let tree = "% note\na $1 {(\n[%clk 1]} b $!?\n% c\n( c ( d {)} 1-0 ) ) e $(!) {the end}";
        assert_eq!(trees(text), [tree]);
    }

    fn trees(text: &str) -> Vec<String> {
        let games = PortableGame::read_all(text, &[]).unwrap();
        games
            .into_iter()
            .map(|game| game.map_or_else(|it| it.to_string(), |it| it.moves.to_string()))
            .collect()
    }

    #[test]
    fn a_comment_between_games_goes_with_the_one_that_it_touches() {
        let text = "[A \"1\"] 1. a 1-0 {resigns}\n\n{Chapter 2}\n[A \"2\"] 1. b *\n\n{The end}";
        assert_eq!(trees(text), ["a {resigns}", "{Chapter 2} b {The end}"]);
    }

    #[test]
    fn a_tree_past_the_limits_spoils_no_other_game() {
        let nested = |depth| {
            format!("[A \"1\"] 1. a {}{} *\n[A \"2\"] 1. b *", "(c ".repeat(depth), ")".repeat(depth))
        };
        assert_eq!(read(&nested(crate::MOST_LEVELS)), ["a", "b"]);
        assert_eq!(read(&nested(100_000)), ["line 1: variations nest more than 127 deep", "b"]);
        let large = format!("[A \"1\"] 1. a {}*\n[A \"2\"] 1. b *", "$1 ".repeat(crate::MOST_ITEMS));
        assert_eq!(read(&large), ["line 1: a game has at most 500000 moves, comments and marks", "b"]);
    }

    #[test]
    fn a_result_may_have_any_dash_and_decimal_halves() {
        for (result, payoffs) in
            [("0.5-0.5", "0 0"), ("½—½", "0 0"), ("1−0", "1 -1"), ("0‑1", "-1 1"), ("1 – 0", "1 -1")]
        {
            for text in [format!("1. a {result}"), format!("[Result \"{result}\"] 1. a {result}")] {
                let game = PortableGame::read_all(&*text, &[]).unwrap().remove(0).unwrap();
                let record = game.into_record("x".to_owned(), None, ["White", "Black"]);
                assert_eq!(
                    (record.tag("Payoffs"), record.moves.names()),
                    (Some(payoffs), vec!["a"]),
                    "{text}"
                );
                assert!(record.warnings.is_empty(), "{text}");
            }
        }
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
        assert_eq!((game.tag("White"), game.moves.moves[0].place.line), (Some("A"), 5));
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
