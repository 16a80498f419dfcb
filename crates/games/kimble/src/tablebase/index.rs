//! Numbering the positions of Kimble for two.
//!
//! A piece never leaves the goal, so the positions fall into parts by the goal squares that each side has filled. A
//! part is a matrix, with a row for each way to place one side's other pieces and a column for the other side's.

use std::cmp::Reverse;
use std::sync::{LazyLock, OnceLock};

use plyforge_search::tablebase::choose;

use crate::rules::{LAP, PIECES, TRACK, each, rotate};

/// The goal squares that a side has filled, as four bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Goal(pub u8);

impl Goal {
    pub const FULL: Goal = Goal(15);

    pub fn of(pieces: u32) -> Goal {
        Goal((pieces >> LAP) as u8)
    }

    /// Every goal that is not full.
    pub fn all() -> impl Iterator<Item = Goal> + Clone {
        (0..Goal::FULL.0).map(Goal)
    }

    /// The pieces that have yet to reach it.
    pub fn missing(self) -> usize {
        (PIECES - self.0.count_ones()) as usize
    }

    /// Its pieces, with those on the track.
    pub fn with(self, track: u32) -> u32 {
        u32::from(self.0) << LAP | track
    }

    /// The ways to place the missing pieces.
    pub fn placings(self) -> &'static Placings {
        static ALL: LazyLock<[Placings; PIECES as usize + 1]> =
            LazyLock::new(|| std::array::from_fn(Placings::new));
        &ALL[self.missing()]
    }

    /// The goals that one move can make of it, but for the full one.
    pub fn successors(self) -> impl Iterator<Item = Goal> {
        let follows = move |next: &Goal| {
            let (left, reached) = (self.0 & !next.0, next.0 & !self.0);
            reached.count_ones() == 1 && left.count_ones() <= 1 && left < reached
        };
        Goal::all().filter(follows)
    }
}

/// The squares that these pieces have travelled. Every move adds to it.
pub(super) fn progress(pieces: u32) -> u32 {
    each(pieces).map(|square| square + 1).sum()
}

/// One side's pieces on the track, as squares of the other side.
pub(super) fn as_opponent_sees(pieces: u32) -> u32 {
    rotate(pieces, LAP / 2)
}

/// The number of sets of up to `most` of so many squares.
pub(super) fn count_sets(squares: u32, most: usize) -> usize {
    (0..=most).map(|count| choose(squares, count as u32)).sum()
}

/// A set's rank among the sets of track squares that avoid `taken`: the smaller sets first, and then in colex order.
fn rank(track: u32, taken: u32) -> usize {
    let squares = LAP - taken.count_ones();
    let term = |(square, index): (u32, u32)| {
        choose(squares, index) + choose(square - (taken & ((1 << square) - 1)).count_ones(), index + 1)
    };
    each(track).zip(0..).map(term).sum()
}

/// The ways to have up to so many pieces on the track, and the rest in the base.
pub(super) struct Placings {
    /// The one that has come farthest first, so that each follows those that its moves lead to.
    pub tracks: Vec<u32>,
    /// Their places in `tracks`, in the order of their ranks.
    pub by_rank: Vec<u16>,
}

impl Placings {
    fn new(pieces: usize) -> Placings {
        let mut tracks = vec![0u32];
        for count in 0..pieces as u32 {
            let larger =
                |&track: &u32| (32 - track.leading_zeros()..LAP).map(move |square| track | 1 << square);
            tracks
                .extend(Vec::from_iter(tracks.iter().filter(|it| it.count_ones() == count).flat_map(larger)));
        }
        tracks.sort_by_cached_key(|&track| (Reverse(progress(track)), track));
        let mut by_rank = vec![0; tracks.len()];
        tracks.iter().enumerate().for_each(|(place, &track)| by_rank[rank(track, 0)] = place as u16);
        Placings { tracks, by_rank }
    }

    /// The place in `tracks` of a side's pieces on the track.
    pub fn place(&self, pieces: u32) -> usize {
        self.by_rank[rank(pieces & TRACK, 0)].into()
    }

    /// In the order of a file, the places of those that leave the other side's pieces their squares.
    pub fn beside(&self, other: u32) -> impl Iterator<Item = usize> {
        let taken = as_opponent_sees(other);
        self.by_rank
            .iter()
            .map(|&place| usize::from(place))
            .filter(move |&place| self.tracks[place] & taken == 0)
    }
}

/// The positions with these goals: of the side that is to roll, and of the other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Goals(pub Goal, pub Goal);

impl Goals {
    /// Every part, each after those that a move can lead to, but for its own mirror.
    pub fn all() -> Vec<Goals> {
        let mut all =
            Vec::from_iter(Goal::all().flat_map(|own| Goal::all().map(move |other| Goals(own, other))));
        all.sort_by_key(|&Goals(own, other)| Reverse(progress(own.with(0)) + progress(other.with(0))));
        all
    }

    /// The same goals with the other side to roll.
    pub fn mirror(self) -> Goals {
        Goals(self.1, self.0)
    }

    /// Such as `0011-0000`, with each goal's first square first.
    pub fn name(self) -> String {
        format!("{:04b}-{:04b}", self.0.0.reverse_bits() >> 4, self.1.0.reverse_bits() >> 4)
    }

    /// For each row and for the end, the number of positions before it. Two pieces never share a square.
    pub fn row_starts(self) -> &'static [u32] {
        const SIZES: usize = PIECES as usize + 1;
        static ALL: [OnceLock<Vec<u32>>; SIZES * SIZES] = [const { OnceLock::new() }; SIZES * SIZES];
        ALL[self.0.missing() * SIZES + self.1.missing()].get_or_init(|| {
            let mut starts = vec![0];
            for track in &self.0.placings().tracks {
                starts.push(
                    starts[starts.len() - 1] + count_sets(LAP - track.count_ones(), self.1.missing()) as u32,
                );
            }
            starts
        })
    }

    pub fn positions(self) -> usize {
        self.row_starts().last().map_or(0, |&end| end as usize)
    }

    /// A position's place in its part's file.
    pub fn place(self, own: u32, other: u32) -> usize {
        self.row_starts()[self.0.placings().place(own)] as usize + rank(other & TRACK, as_opponent_sees(own))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_places_of_a_part_follow_the_order_of_its_file() {
        let goals = Goals(Goal(0b1010), Goal(0b0100));
        let columns = goals.1.placings();
        let row =
            |&own: &u32| columns.beside(own).map(move |column| goals.place(own, columns.tracks[column]));
        assert!(goals.0.placings().tracks.iter().flat_map(row).eq(0..goals.positions()));
    }

    #[test]
    fn each_part_follows_those_that_it_leads_to() {
        let all = Goals::all();
        for (index, goals) in all.iter().enumerate() {
            for later in goals.0.successors().map(|own| Goals(own, goals.1)) {
                assert!(all[..index].contains(&later) && all[..index].contains(&later.mirror()));
            }
        }
    }
}
