//! How the players of a game speak of their games: its move numbers, its phases and its unit.

use plyforge_core::{Game, Hints, Piece, Position, Turn};
use serde::Serialize;

use crate::json::ReadJson;

/// A part of a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs)]
pub enum Phase {
    Opening,
    Middlegame,
    Endgame,
}

impl Phase {
    /// In the order of a game.
    pub const ALL: [Phase; 3] = [Phase::Opening, Phase::Middlegame, Phase::Endgame];

    /// The third of a game of `length` moves that follows `played` of them.
    pub fn of_thirds(played: usize, length: usize) -> Phase {
        Phase::ALL[(3 * played / length.max(1)).min(2)]
    }

    /// As in JSON.
    pub fn name(self) -> &'static str {
        ["opening", "middlegame", "endgame"][self as usize]
    }
}

/// The number of a move, as the game's own records have it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MoveNumber {
    /// From 1.
    pub number: usize,
    /// Whether it is the second move under that number.
    pub is_reply: bool,
}

impl MoveNumber {
    /// That of the move after `plies` others, where each number has a move of both sides.
    pub fn of_pair(plies: usize) -> MoveNumber {
        MoveNumber { number: plies / 2 + 1, is_reply: plies % 2 == 1 }
    }
}

impl std::fmt::Display for MoveNumber {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{}{}", self.number, if self.is_reply { "..." } else { "" })
    }
}

/// What a game's players are used to. Give the fields that differ, and take the others from the default.
#[derive(Clone)]
pub struct Conventions<G: Game> {
    /// The number of the move that comes next. By default each move counts, but for rolls and passes.
    pub move_number: fn(&Position<G>) -> MoveNumber,
    /// The phase that a state is in. The default is by thirds: of the longest game if there is one, or else of this game.
    pub phase: fn(&G, &G::State) -> Option<Phase>,
    /// What the evaluation of a state counts, such as `pawns`.
    pub unit: fn(&G::State) -> Option<&'static str>,
    /// Whether a search of games for one state should find the other.
    pub is_same_position: fn(&G, &G::State, &G::State) -> bool,
    /// The sign on a piece in a diagram, if it has one.
    pub symbol: fn(Piece) -> Option<char>,
    /// What was put right in reading the text of a position.
    pub position_warning: fn(&str) -> Option<String>,
    /// Reads a game as a site gives it in JSON.
    pub read_json: ReadJson,
}

/// The moves that have been made of the longest game, and its length.
fn progress<G: Hints>(game: &G, state: &G::State) -> Option<(usize, usize)> {
    let length = game.moves_left(&game.start())?;
    Some((length.checked_sub(game.moves_left(state)?)? as usize, length as usize))
}

impl<G: Hints> Default for Conventions<G> {
    fn default() -> Conventions<G> {
        Conventions {
            move_number: |position| {
                let (game, states) = (position.game(), position.states());
                let counts = |&(state, &mv): &(&G::State, &G::Move)| {
                    game.turn(state) != Turn::Chance && !game.is_pass(mv)
                };
                let before = progress(game, &states[0]).map_or(0, |(played, _)| played);
                let number = before + states.iter().zip(position.moves()).filter(counts).count() + 1;
                MoveNumber { number, is_reply: false }
            },
            phase: |game, state| {
                progress(game, state).map(|(played, length)| Phase::of_thirds(played, length))
            },
            unit: |_| None,
            is_same_position: G::is_same_position,
            symbol: |piece| Some(piece.letter),
            position_warning: |_| None,
            read_json: |_| None,
        }
    }
}
