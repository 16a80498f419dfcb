//! Making opening books: from a search, from the solver, or from records.

mod complete;
mod grow;
mod solved;
mod tally;

pub use self::complete::solve_every_position;
pub use self::grow::{check_searchable, grow};
pub use self::solved::solve;
pub use self::tally::{Counting, Tallied, tally};
