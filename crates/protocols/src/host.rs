//! The game and the player behind a protocol's server.

use plyforge_core::Result;
use plyforge_search::{Analysis, AnyPosition, Request};

/// The author and the version that the engine reports.
pub(crate) const AUTHOR: &str = "the plyforge project";
pub(crate) const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Writes a line to the other program.
pub(crate) type Say<'a> = &'a mut dyn FnMut(&str);

/// What a server asks of the engine.
pub trait Host: Send {
    /// The name to introduce the engine by.
    fn name(&self) -> String;

    /// Changes to the game that this spec names. On an error the game stays as it was.
    fn switch(&mut self, spec: &str) -> Result<()>;

    /// One of the player's options, if its spec has it.
    fn option(&self, key: &'static str) -> Option<String>;

    /// Changes one of the player's options. On an error the player stays as it was.
    fn set_option(&mut self, key: &'static str, value: &str) -> Result<()>;

    /// The start of the game.
    fn start(&self) -> AnyPosition;

    /// Reads a position of the game.
    fn position(&self, text: &str) -> Result<AnyPosition>;

    /// What was put right in reading such a position.
    fn position_warning(&self, _text: &str) -> Option<String> {
        None
    }

    /// Forgets every earlier search, and takes the other program's seed if it gives one.
    fn new_game(&mut self, seed: Option<u64>);

    /// Chooses a move.
    fn choose(&mut self, position: &AnyPosition, request: &Request) -> Result<Analysis<String>>;
}

/// Changes to the Othello board of this size, and keeps the rule for passes.
pub(crate) fn resize(host: &mut dyn Host, size: usize) -> Result<()> {
    let passes = if host.start().game_spec().contains("passes=no") { "no" } else { "yes" };
    host.switch(&format!("othello:size={size},passes={passes}"))
}

/// The squares of an Othello position as `X`, `O` and `-`, and the board's size.
pub(crate) fn othello_squares(position: &AnyPosition) -> (String, usize) {
    let squares = position.text().split(' ').next().unwrap_or_default().to_owned();
    let size = squares.len().isqrt();
    (squares, size)
}

/// Each move so far, with the index of the seat that made it.
pub(crate) fn moves_by_seat(position: &AnyPosition) -> Vec<(usize, String)> {
    let mut before = position.clone();
    let mut seats: Vec<usize> =
        std::iter::from_fn(|| before.undo().then(|| before.viewpoint().index())).collect();
    seats.reverse();
    seats.into_iter().zip(position.move_names()).collect()
}
