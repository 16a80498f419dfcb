//! Random game trees come back the same from every format that holds annotations.

use plyforge_analysis::{Expected, GameFile, Replayed, SavedGame};
use plyforge_core::Rng;
use plyforge_files::text::Lines;
use plyforge_records::{Annotations, Comment, Line, Mark, Node, Record};
use plyforge_registry::AnyGame;
use plyforge_search::AnyPosition;
use proptest::prelude::*;

const MARKS: [&str; 12] = ["!", "?", "!?", "??", "(!)", "$1", "$146", "+=", "+/-", "±", "N", "="];
/// Pieces of comments, many of which mean something outside one.
const PHRASES: [&str; 24] = [
    "good",
    "Шаг 2.",
    "[%clk 0:03:00]",
    "[%score 1.5]",
    "[%ggf XX y]",
    "(",
    ")",
    "{x}",
    "}",
    "[",
    "]",
    ";",
    "%",
    "#",
    "$1",
    "1-0",
    "\"",
    "\\",
    "\n",
    "\n\n",
    ",",
    "[Event \"x\"]",
    "Site \"here\"",
    "(;GM[Othello];)",
];
const UNPLAYABLE: [&str; 3] = ["Z0", "see", "zz9"];

struct Trees {
    rng: Rng,
}

impl Trees {
    fn some<T>(&mut self, one_in: usize, mut make: impl FnMut(&mut Trees) -> T) -> Vec<T> {
        let count = if self.rng.below(one_in) == 0 { 1 + self.rng.below(2) } else { 0 };
        (0..count).map(|_| make(self)).collect()
    }

    fn pick<'a>(&mut self, choices: &[&'a str]) -> &'a str {
        choices[self.rng.below(choices.len())]
    }

    fn comment(&mut self) -> Comment {
        let text = Vec::from_iter((0..=self.rng.below(4)).map(|_| self.pick(&PHRASES))).join(" ");
        let text = if text.trim().is_empty() { "blank" } else { &text };
        if self.rng.below(8) == 0 { Comment::line(text) } else { Comment::new(text) }
    }

    /// Those of a move in this position.
    fn annotations(&mut self, position: &AnyPosition, depth: usize) -> Annotations {
        Annotations {
            marks: self.some(5, |it| Mark::parse(it.pick(&MARKS)).unwrap()),
            comments: self.some(4, Trees::comment),
            variations: if depth < 4 {
                self.some(6, |it| it.variation(position, depth + 1))
            } else {
                Vec::new()
            },
        }
    }

    fn variation(&mut self, position: &AnyPosition, depth: usize) -> Line {
        let length = 1 + self.rng.below(5);
        let mut line = self.line(&mut position.clone(), length, depth);
        line.moves.extend(self.some(8, |it| Node { is_unplayable: true, ..Node::new(it.pick(&UNPLAYABLE)) }));
        Line { after: self.some(5, Trees::comment), ..line }
    }

    fn line(&mut self, position: &mut AnyPosition, length: usize, depth: usize) -> Line {
        let mut line = Line::default();
        line.before.comments = self.some(4, Trees::comment);
        while line.moves.len() < length && position.count_moves() > 0 {
            let name = position.legal_moves().swap_remove(self.rng.below(position.count_moves()));
            line.moves.push(Node { annotations: self.annotations(position, depth), ..Node::new(&name) });
            position.play(&name).unwrap();
        }
        line
    }

    fn record(&mut self, game: &AnyGame) -> Record {
        let mut position = game.start();
        position.play_randomly(self.rng.below(2) * self.rng.below(12), &mut self.rng);
        position = game.position(&position.text()).unwrap();
        let length = 1 + self.rng.below(24);
        let mut moves = self.line(&mut position, length, 0);
        // Othello's PGN writes no pass that nothing is said about, and one at the end cannot be inferred.
        moves.last_annotations().comments.push(Comment::new("the end"));
        let tags = [
            ("Name1", "Zoë \"Z\" O'Neil"),
            ("Name2", "Bo"),
            ("Annotator", "C:\\notes"),
            ("OriginalGame", "blitz"),
        ];
        let tags = Vec::from(tags.map(|(name, value)| (name.to_owned(), value.to_owned())));
        Record { moves, ..SavedGame::new(position).record_with(game, tags) }
    }
}

fn come_back(spec: &str, formats: &[&str], seed: u64) {
    let (game, mut trees) = (AnyGame::new(spec).unwrap(), Trees { rng: Rng::new(seed) });
    let records = [(); 3].map(|()| trees.record(&game));
    for format in formats.iter().map(|name| game.format_named(name).unwrap()) {
        let text = String::from_iter(records.iter().map((format.writer)()).map(Result::unwrap));
        let file = GameFile::of_lines(Lines::of(&*text).unwrap(), Expected::Game(&game)).unwrap();
        let again = Vec::from_iter(file.replayed());
        assert_eq!(again.len(), records.len(), "{text}");
        for (Replayed { record: again, error, .. }, record) in again.iter().zip(&records) {
            assert_eq!(*error, None, "{text}");
            assert_eq!(again.moves.to_string(), record.moves.to_string(), "{text}");
            assert!(again.moves == record.moves, "{text}");
            assert!(record.tags.iter().all(|tag| again.tags.contains(tag)), "{text}\n{:?}", again.tags);
            assert_eq!((format.left_out)(record), [""; 0]);
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 40, failure_persistence: None, max_shrink_iters: 0, ..ProptestConfig::default() })]

    #[test]
    fn chess_comes_back_from_pgn(seed: u64) {
        come_back("chess", &["pgn", "record"], seed);
    }

    #[test]
    fn draughts_comes_back_from_pdn(seed: u64, rules in "international|english|russian|brazilian|pool") {
        come_back(&format!("draughts:rules={rules}"), &["pdn", "record"], seed);
    }

    /// The small boards have many passes.
    #[test]
    fn othello_comes_back_from_ggf_and_pgn(seed: u64, size in "[468]") {
        come_back(&format!("othello:size={size}"), &["ggf", "pgn", "record"], seed);
    }

    #[test]
    fn the_other_games_come_back_from_our_own_records(seed: u64, game in "backgammon|kimble|connect4|tictactoe") {
        come_back(&game, &["record"], seed);
    }
}
