//! Looking positions up in an opening book.

use std::collections::HashMap;
use std::path::Path;

use plyforge_core::{Result, Turn, input_error};
use plyforge_records::book::{Book, Entry, Origin};
use plyforge_search::solve::Solution;
use plyforge_search::{AnyPosition, Assessment, Outcome, Proof, Unit, Verdict, another_game};
use serde::Serialize;

use crate::AnyGame;

/// A move of a book.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct BookMove {
    /// Its name.
    #[serde(rename = "move")]
    pub mv: String,
    /// In a book of records, the games that reached the position after it, by any way.
    pub games: Option<u32>,
    /// For the side that makes it: its share of first places in those, or its score by the search or the solver.
    pub score: Option<f64>,
    /// A win or a loss that is proven. The score is then in the unit of `solve`.
    pub outcome: Option<Outcome>,
    /// The name of the opening that it makes.
    #[serde(rename = "name")]
    pub opening: Option<&'static str>,
}

/// What a book says of a position.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Page {
    /// What the book was made from, if there is a book.
    pub origin: Option<Origin>,
    /// The last opening with a name that the position's moves went through.
    #[serde(rename = "name")]
    pub opening: Option<&'static str>,
    /// The most played or the best first.
    pub moves: Vec<BookMove>,
}

/// Where a proven result has a unit of its own, it is stored this many scales further from zero.
const PROVEN: f64 = 100.0;

/// A search's verdict as the one number that a book stores, in which a win is above every estimate.
pub fn stored_score(unit: Unit, verdict: Verdict) -> f64 {
    match verdict.assessment() {
        Assessment::Proven(proof)
            if proof.outcome() == Outcome::Draw || matches!(unit, Unit::Score { .. }) =>
        {
            proof.score()
        }
        Assessment::Proven(proof) => proof.score() + (PROVEN * unit.scale()).copysign(proof.score()),
        Assessment::Estimated(estimate) => unit.evaluation(estimate),
    }
}

/// A book, opened for one game.
pub struct Reader {
    pub(super) game: AnyGame,
    pub(super) book: Book,
}

impl Reader {
    /// The book in a file, or else the one that comes with the game.
    pub fn open(game: &AnyGame, path: Option<&Path>) -> Result<Reader> {
        let none = || input_error!("no book comes with {}; book build makes one", game.spec());
        let book = match path {
            Some(path) => Book::open(game.spec(), path)?,
            None => Book::read(game.spec(), game.plugin.book.ok_or_else(none)?())?,
        };
        Ok(Reader { game: game.clone(), book })
    }

    /// The book that comes with the game, if that is complete.
    pub(crate) fn open_complete(game: &AnyGame) -> Option<Reader> {
        game.plugin.rules.book_places(0)?;
        Reader::open(game, None).ok().filter(Reader::is_complete)
    }

    /// Whether it gives the exact score of every move, wherever it has any.
    pub fn is_complete(&self) -> bool {
        self.book.exact.is_some()
    }

    /// A position's score for the side to move, if the book is complete and has it.
    pub fn exact_score(&self, position: &AnyPosition) -> Option<f64> {
        let scores = self.book.exact.as_ref()?;
        scores.get(self.game.plugin.rules.book_place(position, scores.plies)?)
    }

    /// The verdict that an entry stands for, in a book that is not from records.
    pub(super) fn verdict(&self, entry: Entry) -> Verdict {
        let (stored, proven) = (f64::from(entry.score) + 0.0, PROVEN * self.game.plugin.unit.scale());
        match self.book.origin {
            Origin::Solver => Verdict::solved(stored),
            _ if stored.abs() > proven => {
                Verdict::proven(Proof::bound(stored - proven.copysign(stored)), None)
            }
            _ => Verdict::estimate(stored),
        }
    }

    /// The book's moves in a position, each with the key and the entry of the position after it. There are none
    /// unless the book has looked at the position itself.
    pub(super) fn moves(&self, position: &AnyPosition) -> Result<Vec<(String, u64, Entry)>> {
        if position.game_spec() != self.game.spec() {
            return Err(another_game());
        }
        let (rules, mut moves) = (&self.game.plugin.rules, Vec::new());
        if self.is_complete() {
            let exact = |(name, after): (String, AnyPosition)| {
                let score = self.exact_score(&after)?;
                let score = if after.viewpoint() == position.viewpoint() { score } else { -score } as f32;
                Some((name, rules.book_key(&after).ok()?, Entry { games: 0, results: 1, score }))
            };
            let all = position.legal_moves().into_iter().zip(position.successors()).map(exact);
            moves = all.collect::<Option<_>>().unwrap_or_default();
        } else if let (Some(entry @ Entry { games: 1.., .. }), Turn::Seat(_)) =
            (self.book.get(rules.book_key(position)?), position.turn())
        {
            for (name, after) in position.legal_moves().into_iter().zip(position.successors()) {
                let key = rules.book_key(&after)?;
                let is_solved = self.book.origin == Origin::Solver;
                let after = self.book.get(key).filter(|&after| !is_solved || entry.chooses(after));
                moves.extend(after.map(|after| (name, key, after)));
            }
        }
        Ok(moves)
    }

    /// What it says of a position.
    pub fn page(&self, position: &AnyPosition) -> Result<Page> {
        let key = |position: AnyPosition| self.game.plugin.rules.book_key(&position).ok();
        let named =
            |&(name, moves): &(&'static str, &str)| Some((key(self.game.position(moves).ok()?)?, name));
        let names = HashMap::<u64, &str>::from_iter(self.game.plugin.named_openings.iter().filter_map(named));
        let is_searched = self.book.origin != Origin::Records;
        let mut moves = self.moves(position)?;
        let merit = |entry: &Entry| if is_searched { entry.score.into() } else { f64::from(entry.games) };
        moves.sort_by(|a, b| merit(&b.2).total_cmp(&merit(&a.2)));
        let row = |(mv, key, entry): (String, u64, Entry)| BookMove {
            mv,
            games: (!is_searched).then_some(entry.games),
            score: (is_searched || entry.results > 0).then(|| self.verdict(entry).score),
            outcome: self.verdict(entry).outcome,
            opening: names.get(&key).copied(),
        };
        let opening = (0..=position.plies())
            .rev()
            .find_map(|plies| names.get(&key(position.state_at(plies))?).copied());
        Ok(Page { origin: Some(self.book.origin), opening, moves: moves.into_iter().map(row).collect() })
    }

    /// The position's exact value and a best move, if the book is from the solver and has them.
    pub fn solution(&self, position: &AnyPosition) -> Option<Solution<String>> {
        if self.book.origin != Origin::Solver {
            return None;
        }
        let (mv, _, entry) =
            self.moves(position).ok()?.into_iter().min_by(|a, b| b.2.score.total_cmp(&a.2.score))?;
        Some(Solution::known(self.verdict(entry).score, mv))
    }
}
