//! A player that follows a book for as long as the book has a move.

use plyforge_core::{InputError, Position, Rng};
use plyforge_records::book::{Book, Entry, Origin};
use plyforge_search::{Analysis, Playable, Player, Request, Source};

/// A searched move is as good as the best if it is no further behind than this part of the evaluation's scale.
const MARGIN: f64 = 1.0 / 8.0;
/// A move of the records is played if it has at least this part of the points of the one that has most.
const LEAST_SHARE: f64 = 0.05;

pub(crate) struct Booked<G: Playable> {
    book: Book,
    player: Box<dyn Player<G>>,
    rng: Rng,
}

impl<G: Playable> Booked<G> {
    pub fn new(book: Book, player: Box<dyn Player<G>>) -> Self {
        Booked { book, player, rng: Rng::new(0) }
    }

    /// Draws a move: evenly among the best, or by the points that each has earned.
    fn draw(&mut self, position: &Position<G>) -> Option<(G::Move, Entry)> {
        let (mut moves, origin) = (super::entries(&self.book, position), self.book.origin);
        let merit = |entry: &Entry| match origin {
            Origin::Search | Origin::Solver => f64::from(entry.score),
            Origin::Records => {
                f64::from(entry.games) * if entry.results > 0 { entry.score.into() } else { 0.5 }
            }
        };
        let most = moves.iter().map(|it| merit(&it.1)).reduce(f64::max)?;
        let weight = |entry: &Entry| match origin {
            Origin::Search => f64::from(most - merit(entry) <= MARGIN * super::scale(position.game())),
            Origin::Solver => 1.0,
            Origin::Records => merit(entry) * f64::from(merit(entry) >= LEAST_SHARE * most),
        };
        moves.retain(|it| weight(&it.1) > 0.0);
        let mut left = self.rng.unit() * moves.iter().map(|it| weight(&it.1)).sum::<f64>();
        moves.into_iter().find(|it| {
            left -= weight(&it.1);
            left < 0.0
        })
    }
}

impl<G: Playable> Player<G> for Booked<G> {
    fn choose(&mut self, position: &Position<G>, request: &Request) -> Result<Analysis<G::Move>, InputError> {
        let origin = self.book.origin;
        let wants_search = request.all_moves && origin != Origin::Solver || request.trace.is_some();
        let Some((mv, entry)) = (if wants_search { None } else { self.draw(position) }) else {
            return self.player.choose(position, request);
        };
        let mut analysis = Analysis::of(mv);
        analysis.source = Source::Book;
        analysis.verdict =
            (origin != Origin::Records).then(|| super::verdict(position.game(), origin, entry));
        if request.all_moves {
            // The search scores the other moves, but its opinion does not outrank a proof.
            let searched = self.player.choose(position, request)?;
            (analysis.moves, analysis.nodes, analysis.seconds) =
                (searched.moves, searched.nodes, searched.seconds);
            if let Some(place) = analysis.moves.iter().position(|row| row.mv == mv) {
                analysis.moves[place].verdict = analysis.verdict;
                analysis.moves[..=place].rotate_right(1);
            }
            analysis.bound_moves();
        }
        Ok(analysis)
    }

    fn new_game(&mut self, seed: u64) {
        self.rng = Rng::stream(seed, 1);
        self.player.new_game(seed);
    }
}
