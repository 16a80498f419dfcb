//! What a game can tell a search beyond its rules.

use std::hash::{Hash, Hasher};

use crate::{Game, Score, Seat, Selectivity, Turn, mix};

/// What the tuned search does where its depth runs out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Horizon {
    /// It evaluates.
    Quiet,
    /// It tries every move, since the side to move must capture or is in check. Within the depth, the
    /// only move of such a state costs none.
    Forced,
    /// It evaluates, and tries whether one of the [noisy moves](Hints::noisy_moves) does better.
    Optional,
}

/// Knowledge that makes a search faster or its scores finer. Every method has a default, so
/// `impl Hints for MyGame {}` will do.
pub trait Hints: Game {
    /// A well-mixed hash, equal for states that are [the same position](Game::is_same_position).
    #[inline]
    fn key(&self, state: &Self::State) -> u64 {
        let mut hasher = KeyHasher(0);
        state.hash(&mut hasher);
        hasher.finish()
    }

    /// The move-ordering score: how good a move looks before it is searched. Higher is tried sooner.
    #[inline]
    fn promise(&self, _state: &Self::State, _mv: Self::Move) -> i32 {
        0
    }

    /// A number that is the same for "the same move" in different states, such as its square. The
    /// search remembers which of them cut off, and tells 384 of them apart.
    #[inline]
    fn move_slot(&self, _state: &Self::State, _mv: Self::Move) -> usize {
        0
    }

    /// Whether the state is calm enough to evaluate. Lines of states that are not must soon end.
    #[inline]
    fn horizon(&self, _state: &Self::State) -> Horizon {
        Horizon::Quiet
    }

    /// Visits the moves, such as captures, that may overturn the evaluation of this state.
    #[inline]
    fn noisy_moves(&self, _state: &Self::State, _visit: impl FnMut(Self::Move)) {}

    /// Whether this move is quiet enough to be searched less deeply, or skipped, when it comes late in the order.
    #[inline]
    fn may_reduce(&self, _state: &Self::State, _mv: Self::Move) -> bool {
        false
    }

    /// The steps of the tuned search that suit the game, with their margins. By default it only reduces late moves.
    fn selectivity(&self) -> Selectivity {
        Selectivity::default()
    }

    /// The same state with the other side to move, if having to move is surely no disadvantage here.
    #[inline]
    fn null_move(&self, _state: &Self::State) -> Option<Self::State> {
        None
    }

    /// What a move loses in the captures that follow on its square, in the evaluation's unit, or else 0.
    #[inline]
    fn exchange_loss(&self, _state: &Self::State, _mv: Self::Move) -> f32 {
        0.0
    }

    /// The margin for ProbCut, in the evaluation's unit. A search of this depth is skipped if one of two
    /// fifths of the depth finds such a lead. Without a margin, no search is skipped.
    #[inline]
    fn cut_margin(&self, _depth: u32) -> Option<f64> {
        None
    }

    /// If a count of moves can draw the game: the moves that it has left.
    #[inline]
    fn moves_to_draw(&self, _state: &Self::State) -> Option<u32> {
        None
    }

    /// The score for `seat` of a game that ended `ply` moves after the search's root. Its points
    /// are the unit of `solve`: by default 1, 0 or -1.
    #[inline]
    fn final_score(&self, state: &Self::State, seat: Seat, ply: u32) -> Score {
        let Turn::Over(payoffs) = self.turn(state) else { return Score::ZERO };
        match payoffs.share(seat) {
            0.0 => Score::decided(-1, ply),
            1.0 => Score::decided(1, ply),
            _ => Score::ZERO,
        }
    }

    /// Whether a longer win can have a larger margin. If not, the first win found is the best.
    fn margin_can_grow(&self) -> bool {
        false
    }

    /// The evaluation that is worth half the largest payoff, for a search that averages guesses with
    /// results. `None` says that the game has an evaluation, and that it gives expected payoffs.
    fn evaluation_scale(&self) -> Option<f64> {
        Some(100.0)
    }

    /// Whether payoffs are points that a match adds up.
    fn counts_points(&self) -> bool {
        false
    }

    /// The most moves that the game can still last, passes aside, if there is a limit.
    fn moves_left(&self, _state: &Self::State) -> Option<u32> {
        None
    }

    /// How many random moves begin each game of a match, so that the games differ.
    fn opening_plies(&self) -> u32 {
        2
    }
}

/// The same hash in every run, which seeded games need and the standard hasher does not promise.
struct KeyHasher(u64);

impl Hasher for KeyHasher {
    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        for chunk in bytes.chunks(8) {
            let mut word = [0; 8];
            word[..chunk.len()].copy_from_slice(chunk);
            self.0 = mix(self.0.wrapping_add(0x9e37_79b9_7f4a_7c15) ^ u64::from_le_bytes(word));
        }
    }

    #[inline]
    fn finish(&self) -> u64 {
        self.0
    }
}
