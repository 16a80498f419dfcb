//! Making opening books, reading them and playing by them.

mod grow;
mod player;
mod solved;
mod tally;

use std::collections::HashMap;
use std::path::Path;

use plyforge_core::{InputError, Position, Turn};
pub use plyforge_records::book::{Book, Origin};
use plyforge_records::book::{Entry, key};
use plyforge_search::solve::Solution;
use plyforge_search::{Assessment, GameVisitor, Outcome, Playable, Proof, Unit, Verdict};

pub use self::grow::grow;
pub(crate) use self::player::Booked;
pub use self::solved::solve;
pub use self::tally::{Counting, Tallied, tally};
use crate::{AnyGame, AnyPosition, catalogue};

/// A move of a book.
#[derive(Clone, Debug, PartialEq)]
pub struct BookMove {
    /// Its name.
    pub mv: String,
    /// In a book of records, the games that reached the position after it, by any way.
    pub games: Option<u32>,
    /// For the side that makes it: its share of first places in those, or its score by the search or the solver.
    pub score: Option<f64>,
    /// A win or a loss that is proven. The score is then in the unit of `solve`.
    pub outcome: Option<Outcome>,
    /// The name of the opening that it makes.
    pub opening: Option<&'static str>,
}

/// What a book says of a position.
#[derive(Clone, Debug, PartialEq)]
pub struct Page {
    /// What the book was made from.
    pub origin: Origin,
    /// The last opening with a name that the position's moves went through.
    pub opening: Option<&'static str>,
    /// The most played or the best first.
    pub moves: Vec<BookMove>,
}

/// Where a proven result has a unit of its own, it is stored this many scales further from zero.
const PROVEN: f64 = 100.0;

fn scale<G: Playable>(game: &G) -> f64 {
    game.evaluation_scale().unwrap_or(0.5)
}

/// A search's verdict as one number, in which a win is above every estimate.
fn stored<G: Playable>(game: &G, verdict: Verdict) -> f64 {
    match verdict.assessment() {
        Assessment::Proven(proof) if proof.outcome() == Outcome::Draw || game.margin_can_grow() => {
            proof.score()
        }
        Assessment::Proven(proof) => proof.score() + (PROVEN * scale(game)).copysign(proof.score()),
        Assessment::Estimated(estimate) => Unit::of(game).evaluation(estimate),
    }
}

/// The verdict that an entry stands for, in a book that is not from records.
fn verdict<G: Playable>(game: &G, origin: Origin, Entry { score: stored, .. }: Entry) -> Verdict {
    if origin == Origin::Solver {
        return Verdict::solved(stored.into());
    }
    let (stored, proven) = (f64::from(stored) + 0.0, PROVEN * scale(game));
    if stored.abs() > proven {
        Verdict::proven(Proof::bound(stored - proven.copysign(stored)), None)
    } else {
        Verdict::estimate(stored)
    }
}

/// The book's moves in a position: none unless it has looked at the position itself.
fn entries<G: Playable>(book: &Book, position: &Position<G>) -> Vec<(G::Move, Entry)> {
    let (game, state) = (position.game(), position.state());
    let entry = book.get(key(game, state)).filter(|entry| entry.games > 0);
    let Some(entry) = entry.filter(|_| matches!(position.turn(), Turn::Seat(_))) else { return Vec::new() };
    position
        .legal_moves()
        .into_iter()
        .filter_map(|mv| Some((mv, book.get(key(game, &game.play(state, mv)))?)))
        .filter(|&(_, after)| book.origin != Origin::Solver || solved::is_chosen(entry, after))
        .collect()
}

/// A book, opened for one game.
pub struct Reader(Box<LookUp>);

type LookUp = dyn Fn(&AnyPosition) -> Option<Page> + Send + Sync;

impl Reader {
    /// The book in a file, or else the one that comes with the game.
    pub fn open(game: &AnyGame, path: Option<&Path>) -> Result<Reader, InputError> {
        catalogue::visit(game.spec(), Open(path))?
    }

    /// What it says of a position.
    pub fn page(&self, position: &AnyPosition) -> Result<Page, InputError> {
        self.0(position).ok_or_else(|| InputError::new("the position belongs to another game"))
    }

    /// The position's exact value and a best move, if the book is from the solver and has them.
    pub fn solution(&self, position: &AnyPosition) -> Option<Solution<String>> {
        let page = self.0(position).filter(|page| page.origin == Origin::Solver)?;
        let BookMove { mv, score, .. } = page.moves.into_iter().next()?;
        score.map(|score| Solution::known(score, mv))
    }
}

struct Open<'a>(Option<&'a Path>);

impl GameVisitor for Open<'_> {
    type Output = Result<Reader, InputError>;

    fn visit<G: Playable>(self, game: G) -> Self::Output {
        let named = |&(name, moves): &(&'static str, &str)| {
            Some((key(&game, Position::parse(game.clone(), moves).ok()?.state()), name))
        };
        let (book, names) = (
            Book::open(&game, self.0)?,
            HashMap::<u64, &str>::from_iter(game.named_openings().iter().filter_map(named)),
        );
        Ok(Reader(Box::new(move |position| {
            let position = position.typed::<G>().filter(|typed| typed.game().spec() == game.spec())?;
            let (state, name) = (position.state(), |state: &G::State| names.get(&key(&game, state)).copied());
            let is_searched = book.origin != Origin::Records;
            let mut entries = entries(&book, position);
            let merit = |entry: &Entry| if is_searched { entry.score.into() } else { f64::from(entry.games) };
            entries.sort_by(|a, b| merit(&b.1).total_cmp(&merit(&a.1)));
            let row = |(mv, entry): (G::Move, Entry)| BookMove {
                mv: game.write_move(state, mv),
                games: (!is_searched).then_some(entry.games),
                score: (is_searched || entry.results > 0).then(|| verdict(&game, book.origin, entry).score),
                outcome: verdict(&game, book.origin, entry).outcome,
                opening: name(&game.play(state, mv)),
            };
            let opening = position.states().iter().rev().find_map(name);
            Some(Page { origin: book.origin, opening, moves: entries.into_iter().map(row).collect() })
        })))
    }
}
