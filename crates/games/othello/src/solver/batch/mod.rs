//! Null-window searches of many positions with the same few empty squares, all at once.
//!
//! The search goes level by level and not position by position. In the first round, every position of a level plays
//! its first move, and the next level solves all those children. The positions that were not cut off play their
//! second move in the next round, and so on. Each position thus gets an ordinary alpha-beta search, but every step
//! is a short loop over whole vectors, which has no branch to mispredict.
//!
//! A vector called `like` only lends its type to a load or a constant, and so proves that the instructions exist.

/// Does one step of a level in a function of its own. In an unoptimised build a step has a large stack frame, which
/// must not be held while the levels below are searched.
macro_rules! step {
    ($search:ident, $work:expr) => {{
        let kernel = $search.rules.kernel;
        kernel.run(
            #[inline(always)]
            || $work,
        )
    }};
}

mod children;
mod column;
mod last_two;
mod level;
mod ranked;
mod recent;
mod settle;
mod unranked;

use self::children::Children;
pub(super) use self::level::MOST_EMPTIES;
use self::level::{FULL, Level, SCORE, TARGET, Words, find_moves};
use self::recent::Recent;
use super::rules::{Discs, Rules};
use crate::board::Board;
use crate::kernel::Kernel;

/// The fewest empty squares at which moves are ranked by their replies.
const RANKED: usize = 7;
/// The fewest at which transpositions are looked for.
const REMEMBERED: usize = 5;
/// Up to this many positions, with up to this many empty squares, are quicker to search one by one.
const ALONE_POSITIONS: usize = 3;
const ALONE_EMPTIES: usize = 5;

/// The positions to be solved, and the memory for the levels below them.
pub(super) struct Batch {
    /// From two empty squares up.
    levels: Vec<Level>,
    /// For each level that is ranked.
    children: Vec<Children>,
    /// For each level from [`REMEMBERED`] up, but for the top one, whose positions have been looked up already.
    recent: Vec<Recent>,
    scratch: Box<[Words; 8]>,
    length: usize,
}

impl Batch {
    /// A batch for positions with this many empty squares, from two to [`MOST_EMPTIES`].
    pub fn new(empties: usize) -> Batch {
        let children = vec![Children::EMPTY; (empties + 1).saturating_sub(RANKED)];
        Batch {
            levels: vec![Level::EMPTY; empties - 1],
            children,
            recent: vec![Recent::EMPTY; empties.saturating_sub(REMEMBERED)],
            scratch: Box::new([Words::EMPTY; _]),
            length: 0,
        }
    }

    pub fn len(&self) -> usize {
        self.length
    }

    pub fn is_full(&self) -> bool {
        self.length == FULL
    }

    pub fn clear(&mut self) {
        self.length = 0;
    }

    /// Forgets the positions of earlier batches, so that a search's nodes do not depend on what came before it.
    pub fn forget(&mut self) {
        self.recent.fill(Recent::EMPTY);
    }

    /// Adds a position, and returns its row.
    #[inline(always)]
    pub fn push(&mut self, board: &Board, discs: Discs, threshold: i32) -> usize {
        assert!(!self.is_full());
        let target = ((board.area + threshold + 1) / 2).clamp(0, board.area + 1) as u64;
        let (level, row) = (self.levels.last_mut().expect("there is a level"), self.length);
        (level.own[row], level.other[row], level.tags[row]) =
            (discs.own, discs.other, target << TARGET | row as u64);
        self.length += 1;
        row
    }

    /// Searches the positions, and returns the number of nodes.
    pub fn solve<K: Kernel>(&mut self, rules: &Rules<K>) -> u64 {
        let Level { own, other, moves, .. } = self.levels.last_mut().expect("there is a level");
        rules.kernel.run(
            #[inline(always)]
            || find_moves(rules, [own, other], moves, self.length),
        );
        let mut search = Search { rules, recent: &mut self.recent, scratch: &mut self.scratch, nodes: 0 };
        search.solve(&mut self.levels, &mut self.children, self.length);
        search.nodes
    }

    /// For a row that has been searched: a lower bound of at least its threshold, or an upper bound below it.
    #[inline(always)]
    pub fn score(&self, board: &Board, row: usize) -> i32 {
        board.area - 2 * (self.levels.last().expect("there is a level").scores[row] >> SCORE) as i32
    }
}

struct Search<'a, K> {
    rules: &'a Rules<K>,
    recent: &'a mut [Recent],
    /// Columns that a level uses only until it calls the next.
    scratch: &'a mut [Words; 8],
    nodes: u64,
}

/// Whether these positions are searched one by one, which needs no list of their moves.
#[inline(always)]
fn go_alone(length: usize, empties: usize) -> bool {
    length <= ALONE_POSITIONS && empties <= ALONE_EMPTIES
}

impl<K: Kernel> Search<'_, K> {
    /// Scores the first `length` rows of the last level.
    #[inline(always)]
    fn solve(&mut self, levels: &mut [Level], children: &mut [Children], length: usize) {
        let (board, empties) = (&self.rules.board, levels.len() + 1);
        let (level, below) = levels.split_last_mut().expect("there is a level");
        if go_alone(length, empties) {
            for row in 0..length {
                let (score, nodes) = self.rules.few(level.discs(row), level.threshold(board, row));
                level.set_score(board, row, score);
                self.nodes += u64::from(nodes);
            }
            return;
        }
        self.nodes += length as u64;
        match children.split_last_mut() {
            Some((children, children_below)) => {
                step!(self, self.ranked(level, children, below, children_below, length))
            }
            None if empties > 2 => step!(self, self.unranked(level, below, length)),
            None => step!(self, self.last_two(level, length)),
        }
        if let Some(recent) = self.recent(empties) {
            recent.remember(level, length);
        }
    }

    #[inline(always)]
    fn recent(&mut self, empties: usize) -> Option<&mut Recent> {
        self.recent.get_mut(empties.checked_sub(REMEMBERED)?)
    }
}

#[cfg(test)]
mod tests {
    use plyforge_core::{Rng, simd, with_simd};

    use super::*;
    use crate::solver::tests::{scattered, value_by_minimax};
    use crate::tests::variants;

    #[test]
    fn each_bound_is_true_and_on_the_right_side_of_its_threshold_on_every_path() {
        let mut rng = Rng::new(1);
        for (game, empties) in
            variants().flat_map(|game| (2..=MOST_EMPTIES).map(move |empties| (game.clone(), empties)))
        {
            let positions = Vec::from_iter(
                (0..if empties <= 8 { 120 } else { 12 }).map(|_| scattered(&game, empties, &mut rng)),
            );
            let values = Vec::from_iter(positions.iter().map(|&discs| value_by_minimax(&game, discs)));
            // Positions recur within a batch and in later ones, with thresholds that are near, far and impossible.
            let rounds = [FULL, 1, 4, 9, 70].map(|length| {
                let ask = |_| (rng.below(positions.len()), [0, 1, -1, 2, -8, 9, -200, 200][rng.below(8)]);
                Vec::from_iter((0..length).map(ask))
            });
            let nodes = simd::Level::available().into_iter().map(|level| with_simd!(level, kernel => {
                let (rules, mut batch) = (Rules::new(&game, kernel), Batch::new(empties));
                let threshold = |(index, offset): (usize, i32)| (values[index] + offset).clamp(-65, 66);
                rounds.each_ref().map(|round| {
                    batch.clear();
                    round.iter().for_each(|&asked| _ = batch.push(&game.board, positions[asked.0], threshold(asked)));
                    let nodes = batch.solve(&rules);
                    for (row, &asked) in round.iter().enumerate() {
                        let (bound, value, threshold) = (batch.score(&game.board, row), values[asked.0], threshold(asked));
                        let is_right = if value >= threshold { threshold..=value } else { value..=threshold - 1 }.contains(&bound);
                        assert!(is_right, "{}, {empties} empty: {bound} for {value} at {threshold}", level.name());
                    }
                    nodes
                })
            }));
            assert!(Vec::from_iter(nodes).windows(2).all(|pair| pair[0] == pair[1]));
        }
    }
}
