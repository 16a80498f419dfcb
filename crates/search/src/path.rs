//! Repetition: the keys of the states from the start of the game to the node being searched.

use plyforge_core::{Hints, Position};

/// A stack of keys. In a game whose states cannot recur it stays empty and costs nothing.
///
/// A search calls a state drawn when it recurs within the line: whoever could do better would have
/// done so the first time. The root and the states before it were not the search's choice, so they
/// draw only at the occurrence that the rules name.
#[derive(Clone, Default)]
pub(crate) struct Path {
    keys: Vec<u64>,
    /// Whether the state pushed last is a draw by repetition.
    repeats: bool,
    /// The index of the latest state of the game itself that draws if it occurs once more.
    last_to_draw: Option<usize>,
}

impl Path {
    pub(crate) fn of<G: Hints>(position: &Position<G>) -> Path {
        let game = position.game();
        if game.repetition_limit().is_none() {
            return Path::default();
        }
        let mut path = Path::default();
        for (index, state) in position.recent_states().iter().enumerate() {
            if position.would_draw(state) {
                path.keys.push(game.key(state));
                path.last_to_draw = Some(index);
            } else {
                // A state that may occur again keeps its place on the stack, under a key that matches nothing.
                path.keys.push(!game.key(state));
            }
        }
        path
    }

    #[inline]
    pub(crate) fn push<G: Hints>(&mut self, game: &G, state: &G::State) {
        if game.repetition_limit().is_some() {
            self.repeats = self.would_repeat(game, state);
            self.keys.push(game.key(state));
        }
    }

    /// Whether a state that follows the last one is a draw by repetition.
    #[inline(always)]
    pub(crate) fn would_repeat<G: Hints>(&self, game: &G, state: &G::State) -> bool {
        let span = if game.repetition_limit().is_some() { game.reversible_moves(state) } else { 0 };
        span > 0 && self.keys[self.keys.len().saturating_sub(span)..].contains(&game.key(state))
    }

    /// Whether play from a state, which is the last one or follows it, may come to a draw by repeating
    /// the game's own past. A win that was found without that past is then no proof.
    #[inline(always)]
    pub(crate) fn may_draw_by_past<G: Hints>(&self, game: &G, state: &G::State) -> bool {
        game.repetition_limit().is_some()
            && self
                .last_to_draw
                .is_some_and(|index| (self.keys.len() - 1 - index).max(1) <= game.reversible_moves(state))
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

    /// Whether the state pushed last is a draw by repetition. Ask before anything is popped.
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
