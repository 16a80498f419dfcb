//! `best`'s use of a table of expected payoffs, with which it plays a game of chance perfectly.

use std::sync::Arc;

use plyforge_core::{Game, Position, Result};

use crate::ranking::Ranking;
use crate::solve::{ValueTable, move_payoffs};
use crate::{Analysis, Clock, MoveRow, Player, Request, Source, Verdict, chooser};

pub(super) struct ValuesFirst<G> {
    pub table: Arc<dyn ValueTable<G>>,
    /// For the positions that the table lacks.
    pub player: Box<dyn Player<G>>,
}

impl<G: Game> Player<G> for ValuesFirst<G> {
    fn choose(&mut self, position: &Position<G>, request: &Request) -> Result<Analysis<G::Move>> {
        chooser(position)?;
        let clock = Clock::unlimited();
        let Some(mut moves) = move_payoffs(position.game(), &*self.table, position.state()) else {
            return self.player.choose(position, request);
        };
        moves.rank_by(|a, b| b.1.total_cmp(&a.1));
        let (best, payoff) = moves[0];
        let row = |&(mv, payoff): &(G::Move, f64)| MoveRow::scored(mv, Verdict::average(payoff));
        Ok(Analysis {
            verdict: Some(Verdict::average(payoff)),
            source: Source::Solver,
            nodes: moves.len() as u64,
            seconds: clock.seconds(),
            moves: if request.all_moves { moves.iter().map(row).collect() } else { Vec::new() },
            ..Analysis::of(best)
        })
    }

    fn new_game(&mut self, seed: u64) {
        self.player.new_game(seed);
    }
}
