//! Positions, players and solvers whose game is chosen at run time. Moves cross as their names, and the
//! searches behind them are the generic ones, at full speed.

mod player;
mod position;
mod solver;

pub use self::player::{AnyPlayer, ErasedPlayer, PlayError};
pub use self::position::{AnyPosition, another_game};
pub use self::solver::AnySolver;
