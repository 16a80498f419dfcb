//! The exact solver. Scores are Pons's: a win with `e` empty squares before the winning move is
//! worth `(e + 1) / 2`.

mod children;
pub(crate) mod follow_up;
pub(crate) mod guide;
mod key;
mod node;
mod search;
mod shallow;
mod table;

use std::cmp::Reverse;
use std::sync::Arc;

use plyforge_core::{Game, Hints, Moves, Result, with_simd};
use plyforge_search::solve::{Cancel, Goal, Narrowing, Prover, Solver, SolverSettings};
use plyforge_search::{Clock, Stopped};

use self::guide::Training;
use self::node::Node;
use self::search::{Search, Shared, key_bits};
use self::table::SolverTable;
use crate::lanes::Kernel;
use crate::{Bits, Board, Column, ConnectFour, State};

pub(crate) fn new<B: Board>(
    game: &ConnectFour<B>,
    settings: &SolverSettings,
) -> Result<Option<Box<dyn Solver<ConnectFour<B>>>>> {
    with_guide(game, settings, None).map(Some)
}

fn with_guide<B: Board>(
    game: &ConnectFour<B>,
    settings: &SolverSettings,
    training: Option<Arc<Training>>,
) -> Result<Box<dyn Solver<ConnectFour<B>>>> {
    let (board, SolverSettings { threads, hash }) = (game.board, *settings);
    let table = Arc::new(SolverTable::new(hash << 20, key_bits(board), threads > 1)?);
    Ok(with_simd!(game.simd, kernel => {
        let shared = Shared::new(board, kernel, table, threads, training)?;
        let prover = ConnectFourProver { game: game.clone(), shared, used: false, has_own_table: true };
        Box::new(Narrowing::new(game.clone(), prover))
    }))
}

struct ConnectFourProver<B, K> {
    game: ConnectFour<B>,
    shared: Shared<B, K>,
    used: bool,
    has_own_table: bool,
}

impl<B, K> ConnectFourProver<B, K> {
    /// The tables that no other solver uses.
    fn tables(&mut self) -> impl Iterator<Item = &mut SolverTable> {
        let large = if self.has_own_table { Arc::get_mut(&mut self.shared.table) } else { None };
        self.shared.small_tables.iter_mut().chain(large)
    }
}

impl<B: Board, K: Kernel> Prover<ConnectFour<B>> for ConnectFourProver<B, K> {
    fn range(&self, state: &State<B::Bits>) -> (i32, i32) {
        let empties = self.game.empties(state);
        // One below the worst, so that the first answer comes with a move that has been searched.
        (-(empties / 2) - 1, (empties + 1) / 2)
    }

    fn prepare(
        &mut self,
        state: &State<B::Bits>,
        _: Goal,
        _: &Clock,
    ) -> Result<(Moves<Column>, i32), Stopped> {
        self.tables().for_each(SolverTable::new_search);
        self.used = true;
        let mut moves = self.game.legal_moves(state);
        moves.sort_by_key(|&column| Reverse(self.game.promise(state, column)));
        Ok((moves, 0))
    }

    /// A threshold far from zero is about a short win, and is cheap because the search ends early. So
    /// the range is trimmed from its ends before it is halved.
    fn next_threshold(&self, lower: i32, upper: i32, _last: i32, _asked: u32) -> i32 {
        let middle = lower + (upper - lower) / 2;
        let at_most = if middle <= 0 { middle.min(lower / 2) } else { middle.max(upper / 2) };
        (at_most + 1).clamp(lower + 1, upper)
    }

    fn probe(&mut self, state: &State<B::Bits>, threshold: i32, clock: &Clock) -> Result<i32, Stopped> {
        let board = self.game.board;
        let node = Node::new(board, state.own, state.all);
        if (node.threats & board.playable(node.all)).any() {
            return Ok((node.empties + 1) / 2);
        }
        if clock.is_out() {
            return Err(Stopped);
        }
        Search::new(&self.shared, &mut clock.meter(), &Cancel::default()).probe(&node, threshold)
    }

    fn is_within_reach(&self, state: &State<B::Bits>, nodes: u64) -> bool {
        // Positions with the same number of empties differ a thousandfold, so this errs toward trying.
        1.4f64.powi(self.game.empties(state)) <= nodes as f64 / 20.0
    }

    fn clear(&mut self) {
        if std::mem::take(&mut self.used) {
            self.tables().for_each(SolverTable::clear);
        }
    }

    fn share_table(&mut self) -> Option<Self> {
        if let Some(table) = Arc::get_mut(&mut self.shared.table) {
            table.share();
        }
        self.has_own_table = false;
        let Shared { board, kernel, ref table, ref training, .. } = self.shared;
        let shared = Shared::new(board, kernel, table.clone(), 1, training.clone()).ok()?;
        Some(ConnectFourProver { game: self.game.clone(), shared, ..*self })
    }
}
