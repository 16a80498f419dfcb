//! The null-window search: is the value at least a threshold?

use plyforge_core::simd::Simd;
use plyforge_search::solve::{Bounds, Cancel, Team};
use plyforge_search::{Meter, Stopped};

use super::children::{Children, Node};
use super::key;
use super::table::Table;
use crate::{Bits, Board};

/// With fewer empty squares, searching again is quicker than waiting for the table.
const TABLE_EMPTIES: i32 = 11;

/// A table key, and whether it is the mirror image's.
type Key<B> = (B, bool);

/// What all threads of a search have in common.
pub(super) struct Shared<B, S> {
    pub board: B,
    pub simd: S,
    pub table: Table,
    pub team: Team,
}

pub(super) struct Search<'a, 'm, B, S> {
    pub shared: &'a Shared<B, S>,
    pub meter: &'a mut Meter<'m>,
    pub cancel: &'a Cancel<'a>,
}

impl<B: Board, S: Simd> Search<'_, '_, B, S> {
    /// A lower bound of at least `threshold`, or an upper bound below it.
    pub(super) fn probe(&mut self, node: &Node<B::Bits>, threshold: i32) -> Result<i32, Stopped> {
        let upper = node.upper_bound(self.shared.board);
        if upper < threshold || !node.safe.any() {
            return self.meter.tick().map(|()| upper);
        }
        self.search(node, key::canonical(self.shared.board, node.own, node.all), threshold)
    }

    /// As `probe`, for a node whose own upper bound does not answer.
    #[inline(always)]
    fn search(&mut self, node: &Node<B::Bits>, key: Key<B::Bits>, threshold: i32) -> Result<i32, Stopped> {
        self.shared.simd.run(
            #[inline(always)]
            move || self.search_node(node, key, threshold),
        )
    }

    #[inline(always)]
    fn search_node(
        &mut self,
        node: &Node<B::Bits>,
        (key, mirrored): Key<B::Bits>,
        threshold: i32,
    ) -> Result<i32, Stopped> {
        let (board, table) = (self.shared.board, &self.shared.table);
        self.meter.tick()?;

        // Step 1: a safe move puts off a loss until the opponent's move after next.
        let least = -((node.empties - 2).max(0) / 2);
        if least >= threshold || node.empties <= 2 {
            return Ok(least);
        }

        // Step 2: a move may be good enough by the child's static bound alone.
        let mut children = Children::of(board, node);
        let lanes = 0..B::Bits::LANES;
        let least =
            lanes.clone().map(|lane| if children.stone[lane].any() { children.least[lane] } else { -100 });
        let least = least.fold(-100, i64::max) as i32;
        if least >= threshold {
            return Ok(least);
        }

        // Step 3: the table may answer for this node, or for one of its children.
        let (keys, keys_mirrored) = children.keys(board, node);
        let orient =
            |column: u8| if mirrored { (board.width() as u8 - 1).wrapping_sub(column) } else { column };
        let (mut best, nodes_before) = (-100, self.meter.nodes());
        let uses_table = node.empties >= TABLE_EMPTIES;
        if uses_table {
            self.cancel.check()?;
            let known = table.get(key);
            if let Some(score) = known.answer(threshold) {
                return Ok(score);
            }
            let columns = 0..board.width() as usize;
            for column in columns.clone() {
                table.prefetch(if children.stone[column].any() { keys[column] } else { key });
            }
            let mut cut = (-100, 0);
            for column in columns {
                let is_move = children.stone[column].any();
                let child = table.get(if is_move { keys[column] } else { key });
                let (least, most) = (-i32::from(child.upper), -i32::from(child.lower));
                cut = cut.max((if is_move { least } else { -100 }, column));
                let refuted = is_move & (most < threshold);
                best = best.max(if refuted { most } else { -100 });
                children.rank[column] = if refuted { 0 } else { children.rank[column] };
            }
            if cut.0 >= threshold {
                table.put(key, Bounds::proven(cut.0, threshold, orient(cut.1 as u8)), 0);
                return Ok(cut.0);
            }
            if let Some(rank) =
                children.rank.get_mut(usize::from(orient(known.best))).filter(|rank| **rank != 0)
            {
                *rank += 1 << 20;
            }
        }

        // Step 4: search the moves, likeliest first, until one reaches the threshold.
        let search_move = |search: &mut Search<B, S>, children: &Children<B::Bits>, column: usize| {
            let key = (keys[column], keys_mirrored[column].any());
            search.search(&children.node(node, column), key, 1 - threshold).map(|score| -score)
        };
        let mut best_column = 0;
        while best < threshold
            && let Some(mut column) = children.take_best()
        {
            let score;
            if self.shared.team.should_split(self.meter.nodes() - nodes_before) {
                (score, column) = self.split(&mut children, column, threshold, &search_move)?;
            } else {
                score = search_move(self, &children, column)?;
            }
            (best, best_column) = (best.max(score), column);
        }

        // Step 5: remember the result, and what it cost.
        if uses_table {
            let work = (self.meter.nodes() - nodes_before + 1).ilog2().min(31);
            table.put(key, Bounds::proven(best, threshold, orient(best_column as u8)), work);
        }
        Ok(best)
    }

    /// Searches the move in column `next` and all after it, with any threads that are idle.
    #[cold]
    #[inline(never)]
    #[allow(clippy::type_complexity)]
    fn split(
        &mut self,
        children: &mut Children<B::Bits>,
        next: usize,
        threshold: i32,
        search_move: &(dyn Fn(&mut Search<B, S>, &Children<B::Bits>, usize) -> Result<i32, Stopped> + Sync),
    ) -> Result<(i32, usize), Stopped> {
        let columns: plyforge_core::Moves<u8> =
            std::iter::successors(Some(next), |_| children.take_best()).map(|column| column as u8).collect();
        let (shared, children) = (self.shared, &*children);
        let search = |index: usize, meter: &mut Meter, cancel: &Cancel| {
            search_move(&mut Search { shared, meter, cancel }, children, columns[index].into())
        };
        let (score, index) = shared.team.split(columns.len(), threshold, self.meter, self.cancel, &search)?;
        Ok((score, columns[index].into()))
    }
}
