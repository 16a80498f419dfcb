//! A place for each early position: by its number of stones, then by the heights of its columns, and then by which of
//! its stones are the mover's. Nearly every place has a position that can arise, so a book needs only a byte for each.

use std::sync::OnceLock;

use plyforge_plugin::OpeningIndex;
use plyforge_search::tablebase::choose;

use crate::{Bits, Board, ConnectFour, State};

/// Beyond this, a book would take years to make.
const MOST_STONES: usize = 14;

pub(crate) struct Openings<B: Board> {
    board: B,
    /// For each number of stones, the sets of squares that they can fill, in order. Of two mirror images it has the lesser.
    shapes: [OnceLock<Vec<B::Bits>>; MOST_STONES + 1],
}

/// The ways in which the side to move can own half of so many stones, rounded down.
fn colourings(stones: usize) -> usize {
    choose(stones as u32, stones as u32 / 2)
}

fn each<W: Bits>(mut squares: W) -> impl Iterator<Item = W> {
    std::iter::from_fn(move || {
        let square = squares.lowest();
        squares = squares ^ square;
        square.any().then_some(square)
    })
}

impl<B: Board> Openings<B> {
    pub fn new(board: B) -> Openings<B> {
        Openings { board, shapes: Default::default() }
    }

    fn shapes(&self, stones: usize) -> &[B::Bits] {
        self.shapes[stones].get_or_init(|| {
            let Some(fewer) = stones.checked_sub(1) else { return vec![B::Bits::ZERO] };
            let larger = |&all: &B::Bits| each(self.board.playable(all)).map(move |square| all | square);
            let lesser = |all: B::Bits| all.min(self.board.mirror(all));
            let mut shapes = Vec::from_iter(self.shapes(fewer).iter().flat_map(larger).map(lesser));
            shapes.sort_unstable();
            shapes.dedup();
            shapes
        })
    }

    fn places_below(&self, stones: usize) -> usize {
        (0..stones).map(|fewer| self.shapes(fewer).len() * colourings(fewer)).sum()
    }
}

impl<B: Board> OpeningIndex<ConnectFour<B>> for Openings<B> {
    fn places(&self, plies: u32) -> Option<usize> {
        (plies as usize <= MOST_STONES).then(|| self.places_below(plies as usize + 1))
    }

    fn place(&self, state: &State<B::Bits>, plies: u32) -> Option<usize> {
        let stones = state.all.count() as usize;
        if stones > MOST_STONES.min(plies as usize) || state.own.count() as usize != stones / 2 {
            return None;
        }
        let (all, own) =
            (state.all, state.own).min((self.board.mirror(state.all), self.board.mirror(state.own)));
        let owned = each(all).enumerate().filter(|&(_, stone)| (stone & own).any());
        let colouring: usize = owned.zip(1..).map(|((index, _), count)| choose(index as u32, count)).sum();
        let shape = self.shapes(stones).binary_search(&all).ok()?;
        Some(self.places_below(stones) + shape * colourings(stones) + colouring)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::{HashMap, HashSet};

    use plyforge_core::Game;
    use plyforge_core::simd::Level;

    use super::*;
    use crate::Standard;

    #[test]
    fn two_positions_share_a_place_only_if_they_are_mirror_images() {
        let (game, index) = (ConnectFour::new(Standard, Level::chosen().unwrap()), Openings::new(Standard));
        let (mut level, mut owners) = (HashSet::from([game.start()]), HashMap::new());
        for plies in 0..=7 {
            for state in &level {
                let place = index.place(state, 7).unwrap();
                assert!(
                    place < index.places(plies).unwrap()
                        && (plies == 0 || index.place(state, plies - 1).is_none())
                );
                let image = (Standard.mirror(state.all), Standard.mirror(state.own));
                let lesser = image.min((state.all, state.own));
                assert_eq!(*owners.entry(place).or_insert(lesser), lesser);
            }
            let children = |state: &State<u64>| {
                Vec::from_iter(game.legal_moves(state).iter().map(|&mv| game.play(state, mv)))
            };
            level = level.iter().flat_map(children).collect();
        }
        assert_eq!(owners.values().collect::<HashSet<_>>().len(), owners.len());
    }
}
