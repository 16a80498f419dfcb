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
        position.states().iter().for_each(|state| path.push(position.game(), state));
        path
    }

    #[inline]
    pub(crate) fn push<G: Hints>(&mut self, game: &G, state: &G::State) {
        if game.repetition_limit().is_some() {
            let (key, oldest) =
                (game.key(state), self.keys.len().saturating_sub(game.reversible_moves(state)));
            self.repeats = self.keys[oldest..].contains(&key);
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
