//! Opening books. A book holds positions, not lines, so transpositions meet, and it holds symmetric
//! positions as one. A move is in the book if the position after it is.

use std::collections::BTreeMap;
use std::path::Path;

use plyforge_core::{InputError, Result};
use plyforge_eval::{Array, Contents, Purpose, read_file};
use plyforge_files::quoted_path;

const KIND: &str = "book";

/// What a book was made from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Origin {
    /// Games that were played.
    Records,
    /// A player's analysis.
    Search,
    /// The exact solver.
    Solver,
}

impl Origin {
    /// `records`, `search` or `solver`.
    pub fn name(self) -> &'static str {
        ["records", "search", "solver"][self as usize]
    }

    fn named(name: &str) -> Option<Origin> {
        [Origin::Records, Origin::Search, Origin::Solver].into_iter().find(|origin| origin.name() == name)
    }
}

/// What a book knows about a position.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Entry {
    /// The games that reached it. From a search: 1 if all its moves are in the book, and otherwise 0.
    /// From the solver: the thousands of nodes that its best move took to find, rounded up, or 0 if that is not known.
    pub games: u32,
    /// Those of the games that have a result. From the solver: 1 if it was chosen as the one after a best move.
    pub results: u32,
    /// For the seat that has just moved: its mean share of first places or, from a search or the solver, its score.
    pub score: f32,
}

impl Entry {
    /// In a book from the solver: whether the move to the position `after` is best, and one that the book follows up.
    pub fn chooses(self, after: Entry) -> bool {
        after.results > 0 && after.score == -self.score
    }
}

/// The exact score of every position up to some number of moves, under the places that the game gives them.
#[derive(Clone, Debug, PartialEq)]
pub struct ExactScores {
    /// That number of moves.
    pub plies: u32,
    /// 128 more than the score for the side to move, or 0 where that is not known.
    bytes: Vec<u8>,
}

impl ExactScores {
    /// With none known yet.
    pub fn new(plies: u32, places: usize) -> ExactScores {
        ExactScores { plies, bytes: vec![0; places] }
    }

    /// The number of its places.
    pub fn places(&self) -> usize {
        self.bytes.len()
    }

    /// The score at a place, if it is known.
    pub fn get(&self, place: usize) -> Option<f64> {
        self.bytes.get(place).filter(|&&byte| byte > 0).map(|&byte| f64::from(byte) - 128.0)
    }

    /// Sets the score at a place, which is a whole number between -128 and 128.
    pub fn set(&mut self, place: usize, score: f64) {
        self.bytes[place] = (score + 128.0) as u8;
    }
}

/// A book.
#[derive(Clone, Debug, PartialEq)]
pub struct Book {
    /// What it was made from.
    pub origin: Origin,
    notes: BTreeMap<String, String>,
    /// In the order of their keys.
    entries: Vec<(u64, Entry)>,
    /// A complete book has these in place of entries.
    pub exact: Option<ExactScores>,
}

fn purpose(game: &str) -> Purpose {
    Purpose { game: game.to_owned(), encoding: 1 }
}

impl Book {
    /// The book with these entries, each under its position's key. `recipe` says how they were made.
    pub fn new(game: &str, origin: Origin, recipe: String, mut entries: Vec<(u64, Entry)>) -> Book {
        let mut notes = purpose(game).notes();
        notes.extend([("origin".to_owned(), origin.name().to_owned()), ("recipe".to_owned(), recipe)]);
        entries.sort_unstable_by_key(|entry| entry.0);
        Book { origin, notes, entries, exact: None }
    }

    /// The complete book with these scores.
    pub fn complete(game: &str, scores: ExactScores) -> Book {
        let mut book = Book::new(game, Origin::Solver, "every position".to_owned(), Vec::new());
        book.notes.insert("plies".to_owned(), scores.plies.to_string());
        Book { exact: Some(scores), ..book }
    }

    /// The number of its positions.
    pub fn positions(&self) -> usize {
        self.entries.len()
            + self.exact.iter().flat_map(|exact| &exact.bytes).filter(|&&byte| byte > 0).count()
    }

    /// Its entries, each under its key.
    pub fn entries(&self) -> &[(u64, Entry)] {
        &self.entries
    }

    /// What it knows about the position with this key.
    pub fn get(&self, key: u64) -> Option<Entry> {
        self.entries.binary_search_by_key(&key, |entry| entry.0).ok().map(|index| self.entries[index].1)
    }

    /// Its file.
    pub fn write(&self) -> Vec<u8> {
        let count = self.entries.len();
        let keys = self.entries.iter().flat_map(|&(key, _)| [key as u32, (key >> 32) as u32]);
        let games = self.entries.iter().flat_map(|(_, entry)| [entry.games, entry.results]);
        let mut contents = Contents { notes: self.notes.clone(), ..Contents::default() };
        if let Some(exact) = &self.exact {
            contents = contents.with("exact", &[exact.places()], Array::Bytes(exact.bytes.clone()));
        }
        contents
            .with("keys", &[count, 2], Array::Counts(keys.collect()))
            .with("games", &[count, 2], Array::Counts(games.collect()))
            .with("scores", &[count], Array::Reals(self.entries.iter().map(|it| it.1.score).collect()))
            .write(KIND)
    }

    /// Reads such a file, if it is for the game with this spec.
    pub fn read(game: &str, file: &[u8]) -> Result<Book> {
        let mut contents = Contents::read(file, KIND)?;
        purpose(game).check(&contents.notes)?;
        let (keys, games, scores) =
            (contents.counts("keys")?, contents.counts("games")?, contents.reals("scores")?.1);
        let entry = |((&[low, high], &[games, results]), &score): ((&[u32; 2], &[u32; 2]), &f32)| {
            (u64::from(high) << 32 | u64::from(low), Entry { games, results, score })
        };
        let entries =
            Vec::from_iter(keys.as_chunks().0.iter().zip(games.as_chunks().0).zip(&scores).map(entry));
        let fits = [keys.len(), games.len()] == [2 * scores.len(); 2] && entries.is_sorted_by_key(|it| it.0);
        let exact = match contents.tensors.remove("exact") {
            Some((_, Array::Bytes(bytes))) => Some(ExactScores { plies: contents.note("plies")?, bytes }),
            _ => None,
        };
        match Origin::named(&contents.note::<String>("origin")?) {
            Some(origin) if fits => Ok(Book { origin, notes: contents.notes, entries, exact }),
            _ => Err(InputError::new("the file is damaged: its parts do not fit together")),
        }
    }

    /// The book in a file, if it is for the game with this spec.
    pub fn open(game: &str, path: &Path) -> Result<Book> {
        let book = read_file(path).and_then(|file| Book::read(game, &file));
        book.map_err(|error| error.at(quoted_path(path)))
    }

    /// What the book in a file was made from, if the file is a book for the game with this spec.
    pub fn origin_of(path: &Path, game: &str) -> Option<Origin> {
        let contents = read_file(path).and_then(|file| Contents::read(&file, KIND)).ok()?;
        if contents.notes.get("game")? == game { Origin::named(contents.notes.get("origin")?) } else { None }
    }
}
