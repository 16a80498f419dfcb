//! Repetition: the keys of the states from the start of the game to the node being searched.

use plyforge_core::{Hints, Position};

/// A stack of keys. In a game whose states cannot recur it stays empty and costs nothing.
///
/// A search calls a state drawn when it recurs at all: whoever could do better would have done so
/// the first time.
#[derive(Clone, Default)]
pub(crate) struct Path {
    keys: Vec<u64>,
    /// Whether the state pushed last was there before.
    repeats: bool,
}

impl Path {
    pub(crate) fn of<G: Hints>(position: &Position<G>) -> Path {
        let mut path = Path::default();
        let (game, states) = (position.game(), position.states());
        let oldest = (states.len() - 1).saturating_sub(game.reversible_moves(position.state()));
        states[oldest..].iter().for_each(|state| path.push(game, state));
        path
    }

    #[inline]
    pub(crate) fn push<G: Hints>(&mut self, game: &G, state: &G::State) {
        if game.repetition_limit().is_some() {
            self.repeats = self.would_repeat(game, state);
            self.keys.push(game.key(state));
        }
    }

    /// Whether a state that follows the last one was there before.
    #[inline(always)]
    pub(crate) fn would_repeat<G: Hints>(&self, game: &G, state: &G::State) -> bool {
        let span = if game.repetition_limit().is_some() { game.reversible_moves(state) } else { 0 };
        span > 0 && self.keys[self.keys.len().saturating_sub(span)..].contains(&game.key(state))
    }

    /// Goes on to a state that does not repeat, whose key this is.
    #[inline(always)]
    pub(crate) fn push_key<G: Hints>(&mut self, game: &G, key: u64) {
        if game.repetition_limit().is_some() {
            self.keys.push(key);
        }
    }

    #[inline]
    pub(crate) fn pop(&mut self) {
        self.keys.pop();
    }

    /// Whether the state pushed last was there before. Ask before anything is popped.
    #[inline]
    pub(crate) fn repeats(&self) -> bool {
        self.repeats
    }

    pub(crate) fn len(&self) -> usize {
        self.keys.len()
    }

    pub(crate) fn truncate(&mut self, len: usize) {
        self.keys.truncate(len);
    }
}
