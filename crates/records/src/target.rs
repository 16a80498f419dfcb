//! Recognising a position in games, by any order of moves and in any of its symmetric images.

use plyforge_core::{Position, Seat};
use plyforge_search::{AnyPosition, Playable};

/// Where a game first reaches a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Visit {
    /// The moves that led there.
    pub ply: usize,
    /// Whose turn it was.
    pub seat: Seat,
    /// The move that followed, as its index among the legal moves of the position that was asked for.
    pub next: Option<usize>,
}

/// A position that is looked for.
pub trait Target: Send + Sync {
    /// Where a game under the same rules first reaches it.
    fn visit(&self, game: &AnyPosition) -> Option<Visit>;

    /// The index of the first legal move that leads to the same position as this one does, or to an image of it.
    fn first_alike(&self, index: usize) -> usize;
}

pub(crate) type IsSame<G> =
    fn(&G, &<G as plyforge_core::Game>::State, &<G as plyforge_core::Game>::State) -> bool;

pub(crate) struct Images<G: Playable> {
    game: G,
    is_same: IsSame<G>,
    /// The state, and then its other images.
    images: Vec<G::State>,
    /// The same after each legal move.
    successors: Vec<Vec<G::State>>,
}

impl<G: Playable> Images<G> {
    pub fn new(position: &Position<G>, is_same: IsSame<G>) -> Images<G> {
        let game = position.game();
        let images = |state: &G::State| {
            let mut images = vec![state.clone()];
            if let Some(encoding) = game.encoding() {
                for image in (1..encoding.symmetries()).map(|symmetry| encoding.map_state(state, symmetry)) {
                    images.extend((!images.contains(&image)).then_some(image));
                }
            }
            images
        };
        let after = |&mv: &G::Move| images(&game.play(position.state(), mv));
        let successors = position.legal_moves().iter().map(after).collect();
        Images { game: game.clone(), is_same, images: images(position.state()), successors }
    }

    fn is_among(&self, images: &[G::State], state: &G::State) -> bool {
        images.iter().any(|image| (self.is_same)(&self.game, image, state))
    }

    fn first_leading_to(&self, state: &G::State) -> Option<usize> {
        self.successors.iter().position(|images| self.is_among(images, state))
    }
}

impl<G: Playable> Target for Images<G> {
    fn visit(&self, game: &AnyPosition) -> Option<Visit> {
        let states = game.typed::<G>().ok()?.states();
        // Where games have a greatest length, only the states that are as far from it need a closer look.
        let left = self.game.moves_left(&self.images[0]);
        let is_it =
            |state: &G::State| self.game.moves_left(state) == left && self.is_among(&self.images, state);
        let ply = states.iter().position(is_it)?;
        let next = states.get(ply + 1).and_then(|next| {
            let as_played = self.successors.iter().position(|images| self.is_among(&images[..1], next));
            as_played.or_else(|| self.first_leading_to(next))
        });
        Some(Visit { ply, seat: self.game.viewpoint(&states[ply]), next })
    }

    fn first_alike(&self, index: usize) -> usize {
        self.first_leading_to(&self.successors[index][0]).unwrap_or(index)
    }
}
