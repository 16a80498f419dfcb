//! Building the tables backward from the end (Ströhlein, 1970; Thompson, "Retrograde Analysis of Certain
//! Endgames", 1986). A position is won once any move leads to a lost one, and lost once every move
//! leads to a won one. What is never settled is drawn.

use plyforge_search::solve::Ending;

use super::index::{GROUPS, Index};
use crate::board::{Direction, ahead, each};
use crate::draws::Countdown;
use crate::state::Side;
use crate::variant::Variant;
use crate::{State, generator};

/// For each place of each group: 0 for a draw, or one more than the moves to the end. The side to
/// move wins if those are odd.
pub(super) struct Tables {
    pub index: Index,
    pub groups: Vec<Vec<u8>>,
}

fn ending(entry: u8) -> Ending {
    match u32::from(entry) {
        0 => Ending::Draw,
        entry if entry % 2 == 0 => Ending::Win(entry - 1),
        entry => Ending::Loss(entry - 1),
    }
}

impl Tables {
    pub fn build(variant: &Variant) -> Tables {
        let mut tables = Tables { index: Index::new(&variant.board), groups: Vec::new() };
        for group in 0..2 {
            tables.groups.push(tables.solve(variant, group));
        }
        // Neither of the last two leads to the other.
        let last = std::thread::scope(|scope| {
            let helper = std::thread::Builder::new().spawn_scoped(scope, || tables.solve(variant, 3));
            let own = tables.solve(variant, 2);
            let other = helper.ok().and_then(|helper| helper.join().ok());
            [own, other.unwrap_or_else(|| tables.solve(variant, 3))]
        });
        tables.groups.extend(last);
        tables
    }

    /// The ending of a position of no more pieces than the tables have.
    #[inline]
    pub fn probe(&self, variant: &Variant, state: &State) -> Ending {
        match self.index.locate(state) {
            Some((group, place)) => ending(self.groups[group][place]),
            None if generator::has_move(variant, state) => Ending::Win(1),
            None => Ending::Loss(0),
        }
    }

    /// The entry of a position in which a capture is due.
    fn after_captures(&self, variant: &Variant, state: &State) -> u8 {
        let (mut quickest_win, mut slowest_loss, mut can_draw) = (None::<u32>, 0, false);
        generator::moves(variant, state, |mv| match self.probe(variant, &state.after(variant, mv)) {
            Ending::Loss(plies) => quickest_win = Some(quickest_win.map_or(plies, |least| least.min(plies))),
            Ending::Draw => can_draw = true,
            Ending::Win(plies) => slowest_loss = slowest_loss.max(plies),
        });
        quickest_win.or((!can_draw).then_some(slowest_loss)).map_or(0, |plies| plies as u8 + 2)
    }

    fn solve(&self, variant: &Variant, group: usize) -> Vec<u8> {
        let (index, board, [more, fewer]) = (&self.index, &variant.board, GROUPS[group]);
        let halves = &[[more, fewer], [fewer, more]][..if more == fewer { 1 } else { 2 }];
        let armies = Vec::from_iter(halves.iter().map(|&[own, other]| {
            let turned = |(pieces, kings)| (board.turned(pieces), board.turned(kings));
            (index.armies(own), Vec::from_iter(index.armies(other).into_iter().map(turned)))
        }));
        let rows = || {
            halves.iter().zip(&armies).flat_map(|(&counts, (whites, blacks))| {
                let row = move |(rank, &white)| (counts, rank, white, blacks, index.join(counts, [rank, 0]));
                whites.iter().enumerate().map(row)
            })
        };
        let state = |(own, own_kings): (u64, u64), (other, kings): (u64, u64)| State {
            given_half_moves: 0,
            own,
            other,
            kings: own_kings | kings,
            side: Side::White,
            countdown: Countdown::fresh(variant),
        };

        // Step 1: settle the positions with a capture or without a move, and count the others' moves.
        let (mut entries, mut open) = (vec![0u8; index.size(group)], vec![0u8; index.size(group)]);
        for (_, _, white, blacks, first) in rows() {
            for (place, &black) in (first..).zip(blacks) {
                let state = state(white, black);
                if (state.own | state.other).count_ones() as usize != more + fewer {
                    continue;
                } else if generator::capturers(variant, &state) != 0 {
                    entries[place] = self.after_captures(variant, &state);
                } else {
                    generator::steps(variant, &state, |_| open[place] += 1);
                    entries[place] = u8::from(open[place] == 0);
                }
            }
        }

        // Step 2: from the nearest to the end outward, update each settled position's predecessors.
        let (mut entry, mut last) = (1, entries.iter().copied().max().unwrap_or(0));
        while entry <= last {
            assert!(entry < u8::MAX, "no ending of so few pieces is so long");
            for ([whites, blacks_count], rank, white, blacks, first) in rows() {
                if !entries[first..][..blacks.len()].contains(&entry) {
                    continue;
                }
                for (place, &black) in (first..).zip(blacks) {
                    if entries[place] != entry {
                        continue;
                    }
                    steps_back(variant, &state(white, black), |pieces, kings| {
                        let before = index
                            .join([blacks_count, whites], [index.rank(Side::Black, pieces, kings), rank]);
                        if open[before] > 0 {
                            open[before] = if entry % 2 == 1 { 0 } else { open[before] - 1 };
                            if open[before] == 0 {
                                (entries[before], last) = (entry + 1, last.max(entry + 1));
                            }
                        }
                    });
                }
            }
            entry += 1;
        }
        entries
    }
}

/// Visits Black's pieces and kings as they may have been before its last move, if that captured nothing.
#[inline]
fn steps_back(variant: &Variant, state: &State, mut visit: impl FnMut(u64, u64)) {
    let (empty, kings) = (state.empty(&variant.board), state.other & state.kings);
    let reach = if variant.kings_fly { 9 } else { 1 };
    for to in each(state.other) {
        if to & kings == 0 || to & Side::Black.far_row(&variant.board, 0) != 0 {
            each(ahead(to, Direction::UP) & empty)
                .for_each(|from| visit(state.other ^ to ^ from, kings & !to));
        }
        if to & kings != 0 {
            for direction in Direction::ALL {
                let origins = direction.ray(to, empty).take(reach);
                origins.for_each(|from| visit(state.other ^ to ^ from, kings ^ to ^ from));
            }
        }
    }
}
