//! Other programs' files. Each game of a match is a record of its own, which begins at its score, and whose payoffs are
//! the game's points.

mod mat;
mod played;
mod sgf;
mod transcript;

pub(crate) use self::mat::MAT;
pub(crate) use self::sgf::SGF;
