//! Positions and moves as text.

use crate::{BoardView, Game, InputError, Result, Seat, bail, input_error, quoted};

/// An error lists no more of the legal moves than this.
const MOST_LISTED: usize = 60;

/// How a game's positions and moves are written and read. Three methods are needed; the rest make
/// reading more forgiving and output more helpful.
pub trait Notation: Game {
    /// A legal move's name, which no other move of the state has.
    fn write_move(&self, state: &Self::State, mv: Self::Move) -> String;

    /// The state on one line.
    fn write_position(&self, state: &Self::State) -> String;

    /// Reads what [`write_position`](Self::write_position) writes, and refuses impossible states.
    fn read_position(&self, text: &str) -> Result<Self::State>;

    /// The legal move with this name, in any case. The game is not over.
    fn read_move(&self, state: &Self::State, text: &str) -> Result<Self::Move> {
        let moves = self.legal_moves(state);
        let find = |is_same: fn(&str, &str) -> bool| {
            moves.iter().copied().find(|&mv| is_same(&self.write_move(state, mv), text))
        };
        let found = find(str::eq).or_else(|| find(str::eq_ignore_ascii_case));
        found.ok_or_else(|| illegal_move(self, state, text, self.why_illegal(state, text)))
    }

    /// The rule that forbids a move, for the error message.
    fn why_illegal(&self, _state: &Self::State, _text: &str) -> Option<String> {
        None
    }

    /// A legal move that a list of moves may leave out, such as the choice not to double before a roll.
    fn implied_move(&self, _state: &Self::State) -> Option<Self::Move> {
        None
    }

    /// A move that is not among the legal ones, but that people have made and gone on from. Only records may have it.
    /// `last` is the move that led to the state.
    fn read_irregular_move(
        &self,
        _state: &Self::State,
        _last: Option<Self::Move>,
        _text: &str,
    ) -> Option<Self::Move> {
        None
    }

    /// What programs need to know of a state besides its board, such as a match's score, as a JSON object.
    fn facts(&self, _state: &Self::State) -> Option<serde_json::Value> {
        None
    }

    /// Splits a list of moves: at commas if it has any, and otherwise at spaces.
    fn split_moves<'a>(&self, text: &'a str) -> Vec<&'a str> {
        if text.contains(',') {
            text.split(',').map(str::trim).filter(|word| !word.is_empty()).collect()
        } else {
            text.split_whitespace().collect()
        }
    }

    /// Whether this text gives a position as the moves from the start.
    fn is_move_list(&self, _text: &str) -> bool {
        false
    }

    /// The spec that names this game, with the options that differ from their defaults.
    fn spec(&self) -> String {
        std::any::type_name::<Self>().to_owned()
    }

    /// What the player in a seat is called.
    fn seat_name(&self, seat: Seat) -> String {
        format!("Player {}", seat.index() + 1)
    }

    /// The board to draw, if the game has one.
    fn view(&self, _state: &Self::State) -> Option<BoardView> {
        None
    }
}

/// The error for a move that is not legal, which lists the legal ones.
pub fn illegal_move<G: Notation>(
    game: &G,
    state: &G::State,
    text: &str,
    reason: Option<String>,
) -> InputError {
    let moves = game.legal_moves(state);
    let reason = reason.map(|reason| format!(": {reason}")).unwrap_or_default();
    let names =
        Vec::from_iter(moves.iter().take(MOST_LISTED).map(|&mv| game.write_move(state, mv))).join(", ");
    let more = if moves.len() > MOST_LISTED { ", ..." } else { "" };
    input_error!("{} is not a legal move{reason} (legal: {names}{more})", quoted(text))
}

/// The one legal move that a text can mean. If it has no meaning, `reason` says why.
pub fn only_meaning<G: Notation>(
    game: &G,
    state: &G::State,
    text: &str,
    meanings: &[G::Move],
    reason: impl FnOnce() -> String,
) -> Result<G::Move, InputError> {
    let names = meanings.iter().map(|&mv| game.write_move(state, mv));
    match *meanings {
        [mv] => Ok(mv),
        [] => Err(illegal_move(game, state, text, Some(reason()))),
        _ => bail!("{} is ambiguous: write {}", quoted(text), Vec::from_iter(names).join(" or ")),
    }
}

/// The names of moves played one after another from `state`.
pub fn write_line<G: Notation>(game: &G, state: &G::State, moves: &[G::Move]) -> Vec<String> {
    let mut state = state.clone();
    let write = |&mv| {
        let name = game.write_move(&state, mv);
        state = game.play(&state, mv);
        name
    };
    moves.iter().map(write).collect()
}
