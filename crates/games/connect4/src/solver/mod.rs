//! The exact solver. Scores are Pons's: a win with `e` empty squares before the winning move is
//! worth `(e + 1) / 2`.

mod children;
pub(crate) mod follow_up;
mod key;
mod search;
mod table;

use std::cmp::Reverse;

use plyforge_core::simd::Simd;
use plyforge_core::{Game, Hints, InputError, Moves, with_simd};
use plyforge_search::solve::{Cancel, Narrowing, Prover, Solver, SolverSettings, Team};
use plyforge_search::{Clock, Stopped};

use self::children::{Node, safe_moves};
use self::search::{Search, Shared};
use self::table::Table;
use crate::{Bits, Board, Column, ConnectFour, State};

pub(crate) fn new<B: Board>(
    game: &ConnectFour<B>,
    settings: &SolverSettings,
) -> Result<Box<dyn Solver<ConnectFour<B>>>, InputError> {
    let board = game.board;
    let table = Table::new(settings.hash << 20, board.width() * (board.height() + 1), settings.threads > 1)?;
    let team = Team::new(settings.threads)?;
    Ok(with_simd!(game.simd, simd => {
        let prover = ConnectFourProver { game: game.clone(), shared: Shared { board, simd, table, team }, used: false };
        Box::new(Narrowing::new(game.clone(), prover))
    }))
}

struct ConnectFourProver<B, S> {
    game: ConnectFour<B>,
    shared: Shared<B, S>,
    used: bool,
}

impl<B: Board, S: Simd> Prover<ConnectFour<B>> for ConnectFourProver<B, S> {
    fn range(&self, state: &State<B::Bits>) -> (i32, i32) {
        let empties = self.game.empties(state);
        // One below the worst, so that the first answer comes with a move that has been searched.
        (-(empties / 2) - 1, (empties + 1) / 2)
    }

    fn prepare(&mut self, state: &State<B::Bits>, _: &Clock) -> Result<(Moves<Column>, i32), Stopped> {
        self.shared.table.new_search();
        self.used = true;
        let mut moves = self.game.legal_moves(state);
        moves.sort_by_key(|&column| Reverse(self.game.promise(state, column)));
        Ok((moves, 0))
    }

    /// A question far from zero is about a short win, and cheap because the search ends early. So
    /// the range is trimmed from its ends before it is halved.
    fn next_threshold(&self, lower: i32, upper: i32, _last: i32, _asked: u32) -> i32 {
        let middle = lower + (upper - lower) / 2;
        let at_most = if middle <= 0 { middle.min(lower / 2) } else { middle.max(upper / 2) };
        (at_most + 1).clamp(lower + 1, upper)
    }

    fn probe(&mut self, state: &State<B::Bits>, threshold: i32, clock: &Clock) -> Result<i32, Stopped> {
        let (board, empties, State { own, all, .. }) = (self.game.board, self.game.empties(state), *state);
        let (threats, dangers) = (board.threats(own, all), board.threats(own ^ all, all));
        if (threats & board.playable(all)).any() {
            return Ok((empties + 1) / 2);
        }
        if clock.is_out() {
            return Err(Stopped);
        }
        let node = Node { own, all, threats, dangers, safe: safe_moves(board, all, dangers), empties };
        Search { shared: &self.shared, meter: &mut clock.meter(), cancel: &Cancel::default() }
            .probe(&node, threshold)
    }

    fn is_within_reach(&self, state: &State<B::Bits>, nodes: u64) -> bool {
        // Positions with the same number of empties differ a thousandfold, so this errs toward trying.
        1.4f64.powi(self.game.empties(state)) <= nodes as f64 / 20.0
    }

    fn moves_left(&self, state: &State<B::Bits>) -> u32 {
        self.game.empties(state) as u32
    }

    fn clear(&mut self) {
        if std::mem::take(&mut self.used) {
            self.shared.table.clear();
        }
    }
}
