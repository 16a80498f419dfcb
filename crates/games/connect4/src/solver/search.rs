//! The null-window search: is the value at least a threshold?

use std::sync::Arc;

use plyforge_core::{Moves, Result};
use plyforge_search::solve::{Bounds, Cancel, SolverThreads};
use plyforge_search::{Meter, Stopped};

use super::children::{Children, Row};
use super::guide::{Guide, Training};
use super::node::{Node, horizon};
use super::table::SolverTable;
use super::{key, shallow};
use crate::lanes::Kernel;
use crate::{Bits, Board};

// The least horizon at which each of these repays its cost.
const TABLE: i32 = 6;
const GUIDE: i32 = 14;
/// Nearer the end a position recurs soon or never, so a table that fits in the cache does as well, and faster.
const SHARED_TABLE: i32 = 15;
/// The bytes of the table that each thread has to itself.
const SMALL_TABLE: usize = 512 << 10;

/// What all threads of a search have in common.
pub(super) struct Shared<B, K> {
    pub board: B,
    pub kernel: K,
    pub table: Arc<SolverTable>,
    /// One for each thread.
    pub small_tables: Vec<SolverTable>,
    pub workers: SolverThreads,
    /// Takes the guide's place while one is being fitted.
    pub training: Option<Arc<Training>>,
}

pub(super) fn key_bits(board: impl Board) -> u32 {
    board.width() * (board.height() + 1)
}

impl<B: Board, K> Shared<B, K> {
    pub(super) fn new(
        board: B,
        kernel: K,
        table: Arc<SolverTable>,
        threads: usize,
        training: Option<Arc<Training>>,
    ) -> Result<Self> {
        let small_table = |_| SolverTable::new(SMALL_TABLE, key_bits(board), false);
        let small_tables = (0..threads).map(small_table).collect::<Result<_>>()?;
        Ok(Shared { board, kernel, table, small_tables, workers: SolverThreads::new(threads)?, training })
    }
}

pub(super) struct Search<'a, 'm, B, K> {
    shared: &'a Shared<B, K>,
    small_table: &'a SolverTable,
    meter: &'a mut Meter<'m>,
    cancel: &'a Cancel<'a>,
}

/// A node whose moves are being searched.
struct Parent<'a, B> {
    node: &'a Node<B>,
    children: Children<B>,
    keys: Row<B>,
    threshold: i32,
}

impl<'a, 'm, B: Board, K: Kernel> Search<'a, 'm, B, K> {
    pub(super) fn new(shared: &'a Shared<B, K>, meter: &'a mut Meter<'m>, cancel: &'a Cancel<'a>) -> Self {
        Search { shared, small_table: &shared.small_tables[shared.workers.thread_index()], meter, cancel }
    }

    /// A lower bound of at least `threshold`, or an upper bound below it.
    pub(super) fn probe(&mut self, node: &Node<B::Bits>, threshold: i32) -> Result<i32, Stopped> {
        let board = self.shared.board;
        let (least, most) = node.bounds(board);
        if most < threshold || least >= threshold {
            return self.meter.tick().map(|()| if most < threshold { most } else { least });
        }
        self.search(node, key::plain(board, node.own, node.all), threshold)
    }

    /// As `probe`, for a node whose own bounds do not answer.
    #[inline(always)]
    fn search(&mut self, node: &Node<B::Bits>, key: B::Bits, threshold: i32) -> Result<i32, Stopped> {
        let Shared { board, kernel, .. } = *self.shared;
        if horizon(node.empties, threshold) < TABLE {
            return Ok(shallow::search(kernel, board, node, threshold, self.meter));
        }
        kernel.run(
            #[inline(always)]
            move || self.search_node(node, key, threshold),
        )
    }

    #[inline(always)]
    fn table(&self, horizon: i32) -> &'a SolverTable {
        if horizon < SHARED_TABLE { self.small_table } else { &self.shared.table }
    }

    #[inline(always)]
    fn search_node(&mut self, node: &Node<B::Bits>, key: B::Bits, threshold: i32) -> Result<i32, Stopped> {
        let (Shared { board, kernel, .. }, horizon) = (self.shared, horizon(node.empties, threshold));
        let (board, kernel, table, below) = (*board, *kernel, self.table(horizon), self.table(horizon - 1));
        self.meter.tick()?;

        // Step 1: a move may be good enough by the child's static bound alone.
        let mut parent =
            Parent { node, children: Children::of(kernel, board, node), keys: Row::ZERO, threshold };
        if let Some(score) = parent.children.sure_score(threshold) {
            return Ok(score);
        }

        // Step 2: the table may answer.
        let (key, is_mirrored) = key::folded(board, key, node.empties);
        let orient =
            |column: u8| if is_mirrored { (board.width() as u8 - 1).wrapping_sub(column) } else { column };
        let known = table.get(key);
        if let Some(score) = known.answer(threshold) {
            return Ok(score);
        }
        if horizon >= SHARED_TABLE {
            self.cancel.check()?;
        }

        // Step 3: rank the moves, while the children's entries are on their way from memory.
        let mut keys = Row::ZERO;
        if horizon > TABLE {
            parent.keys = parent.children.keys(kernel, board, node);
            for column in node.columns(board) {
                keys.0[column] = key::folded(board, parent.keys.0[column], node.empties - 1).0;
                below.prefetch(keys.0[column]);
            }
        }
        parent.children.rank(kernel, board, node, threshold);
        if B::IS_STANDARD && horizon >= GUIDE && node.safe.count() > 1 {
            match &self.shared.training {
                None => Guide::shipped().rank_moves(node, &mut parent.children, threshold),
                Some(training) => training.rank_moves(node, &mut parent.children, threshold),
            }
        }
        parent.children.promote_table_move(orient(known.best).into());

        // Step 4: the table may answer for a child.
        let mut best = (-100, 0);
        if horizon > TABLE {
            for column in node.columns(board) {
                let child = below.get(keys.0[column]);
                let (least, most) = (-i32::from(child.upper), -i32::from(child.lower));
                let (cuts, fails) = (least >= threshold, most < threshold);
                let bound = if cuts { least } else { most };
                best = best.max((if cuts || fails { bound } else { -100 }, column));
                parent.children.rank.0[column] = parent.children.rank.0[column].when(!fails);
            }
        }

        // Step 5: search the moves, likeliest first, until one reaches the threshold.
        let nodes_before = self.meter.nodes();
        while best.0 < threshold
            && let Some(column) = parent.children.take_best()
        {
            best = best.max(match self.shared.workers.should_split(self.meter.nodes() - nodes_before) {
                true => self.split(&mut parent, column)?,
                false => (self.search_move(&parent, column)?, column),
            });
        }

        // Step 6: remember the result, and what it cost.
        let work = (self.meter.nodes() - nodes_before + 1).ilog2().min(31);
        table.put(key, Bounds::proven(best.0, threshold, orient(best.1 as u8)), work);
        Ok(best.0)
    }

    #[inline(always)]
    fn search_move(&mut self, parent: &Parent<B::Bits>, column: usize) -> Result<i32, Stopped> {
        let (child, threshold) = (parent.children.node(parent.node, column), 1 - parent.threshold);
        let nodes_before = self.meter.nodes();
        let score = self.search(&child, parent.keys.0[column], threshold)?;
        if let Some(training) = &self.shared.training
            && horizon(child.empties + 1, threshold) >= GUIDE
        {
            training.record(&child, threshold, score, self.meter.nodes() - nodes_before);
        }
        Ok(-score)
    }

    /// Searches the move in column `next` and all after it, with any threads that are idle.
    #[cold]
    #[inline(never)]
    fn split(&mut self, parent: &mut Parent<B::Bits>, next: usize) -> Result<(i32, usize), Stopped> {
        let columns = std::iter::successors(Some(next), |_| parent.children.take_best());
        let columns: Moves<u8> = columns.map(|column| column as u8).collect();
        let (shared, parent) = (self.shared, &*parent);
        let search = |index: usize, meter: &mut Meter, cancel: &Cancel| {
            Search::new(shared, meter, cancel).search_move(parent, columns[index].into())
        };
        let (score, index) =
            shared.workers.split(columns.len(), parent.threshold, self.meter, self.cancel, &search)?;
        Ok((score, columns[index].into()))
    }
}
