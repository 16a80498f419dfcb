//! The parts that each game puts its `best` together from. [`BestSettings`] makes each to suit the level.

mod assembly;
mod endgame;
mod guided;
mod levels;
mod mistakes;
mod move_search;
mod solving;
mod values;

pub use self::assembly::{BestSettings, BoxedPlayer};
pub use self::levels::STRONGEST_LEVEL;
pub use self::move_search::MoveSearch;
