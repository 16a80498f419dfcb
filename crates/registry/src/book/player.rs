//! A player that follows a book for as long as the book has a move.

use plyforge_core::{Result, Rng};
use plyforge_records::book::{Entry, Origin};
use plyforge_search::{Analysis, AnyPlayer, AnyPosition, ErasedPlayer, Request, Source};

use super::Reader;

/// A searched move is as good as the best if it is no further behind than this part of the evaluation's scale.
const MARGIN: f64 = 1.0 / 8.0;
/// A move of the records is played if it has at least this part of the points of the one that has most.
const LEAST_SHARE: f64 = 0.05;

pub(crate) struct BookFirst {
    reader: Reader,
    player: AnyPlayer,
    rng: Rng,
}

impl BookFirst {
    pub fn new(reader: Reader, player: AnyPlayer) -> Self {
        BookFirst { reader, player, rng: Rng::new(0) }
    }

    /// Draws a move: evenly among the best, or by the points that each has earned.
    fn draw(&mut self, mut moves: Vec<(String, u64, Entry)>) -> Option<(String, u64, Entry)> {
        let (origin, scale) = (self.reader.book.origin, self.reader.game.plugin.unit.scale());
        let merit = |entry: &Entry| match origin {
            Origin::Search | Origin::Solver => f64::from(entry.score),
            Origin::Records => {
                f64::from(entry.games) * if entry.results > 0 { entry.score.into() } else { 0.5 }
            }
        };
        let most = moves.iter().map(|it| merit(&it.2)).reduce(f64::max)?;
        let weight = |entry: &Entry| match origin {
            Origin::Search => f64::from(most - merit(entry) <= MARGIN * scale),
            Origin::Solver => 1.0,
            Origin::Records => merit(entry) * f64::from(merit(entry) >= LEAST_SHARE * most),
        };
        moves.retain(|it| weight(&it.2) > 0.0);
        let mut left = self.rng.unit() * moves.iter().map(|it| weight(&it.2)).sum::<f64>();
        moves.into_iter().find(|it| {
            left -= weight(&it.2);
            left < 0.0
        })
    }
}

impl ErasedPlayer for BookFirst {
    fn choose(&mut self, position: &AnyPosition, request: &Request) -> Result<Analysis<String>> {
        let Some((mv, _, entry)) = self.draw(self.reader.moves(position)?) else {
            return self.player.choose(position, request);
        };
        let mut analysis = Analysis::of(mv.clone());
        if request.all_moves {
            // The book still chooses. The search only scores the moves.
            let searched = self.player.choose(position, request)?;
            (analysis.moves, analysis.nodes, analysis.seconds) =
                (searched.moves, searched.nodes, searched.seconds);
        }
        let verdict = (self.reader.book.origin != Origin::Records).then(|| self.reader.verdict(entry));
        analysis.overrule(mv, verdict, Source::Book);
        Ok(analysis)
    }

    fn new_game(&mut self, seed: u64) {
        self.rng = Rng::stream(seed, 1);
        self.player.new_game(seed);
    }
}
