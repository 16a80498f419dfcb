//! A player that follows a book for as long as the book has a move.

use plyforge_core::{Result, Rng};
use plyforge_records::book::{Entry, Origin};
use plyforge_search::{Analysis, AnyPlayer, AnyPosition, ErasedPlayer, MoveRow, Request, Source};

use super::Reader;

/// For variety, the searched moves of one game may together give up this part of the evaluation's scale.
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

    /// How much the side to move has given up by its earlier moves in the book.
    fn given_up(&self, position: &AnyPosition) -> Result<f64> {
        let mut total = 0.0;
        for ply in (0..position.plies()).filter(|&ply| position.state_at(ply).turn() == position.turn()) {
            let played = self.reader.game.plugin.rules.book_key(&position.state_at(ply + 1))?;
            let moves = self.reader.moves(&position.state_at(ply))?;
            if let Some(chosen) = moves.iter().find(|it| it.1 == played) {
                total += moves.iter().map(|it| f64::from(it.2.score - chosen.2.score)).fold(0.0, f64::max);
            }
        }
        Ok(total)
    }

    /// Draws a move: evenly among those within `margin` of the best, or by the points that each has earned.
    fn draw(&mut self, mut moves: Vec<(String, u64, Entry)>, margin: f64) -> Option<(String, u64, Entry)> {
        let origin = self.reader.book.origin;
        let merit = |entry: &Entry| match origin {
            Origin::Search | Origin::Solver => f64::from(entry.score),
            Origin::Records => {
                f64::from(entry.games) * if entry.results > 0 { entry.score.into() } else { 0.5 }
            }
        };
        let most = moves.iter().map(|it| merit(&it.2)).reduce(f64::max)?;
        let weight = |entry: &Entry| match origin {
            Origin::Search => f64::from(most - merit(entry) <= margin),
            Origin::Solver => f64::from(merit(entry) == most),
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
        let (moves, mut margin) =
            (self.reader.moves(position)?, MARGIN * self.reader.game.plugin.unit.scale());
        if self.reader.book.origin == Origin::Search && !moves.is_empty() {
            margin = (margin - self.given_up(position)?).max(0.0);
        }
        let Some((mv, _, entry)) = self.draw(moves, margin) else {
            return self.player.choose(position, request);
        };
        let mut analysis = Analysis::of(mv.clone());
        if request.all_moves && self.reader.is_complete() {
            let mut moves = self.reader.moves(position)?;
            moves.sort_by(|a, b| b.2.score.total_cmp(&a.2.score));
            let row = |(mv, _, entry)| MoveRow::scored(mv, self.reader.verdict(entry));
            analysis.moves = moves.into_iter().map(row).collect();
        } else if request.all_moves {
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
