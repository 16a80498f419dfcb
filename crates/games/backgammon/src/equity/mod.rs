//! From the chances of a game to what it is worth with the cube, for money or at a score.

mod chances;
mod cubeful;
mod match_table;
mod recursion;

pub(crate) use self::chances::Chances;
pub(crate) use self::cubeful::{CubeValues, Valuation, cube_efficiency};
use crate::stakes::Stakes;

/// What results are worth at these stakes, by our own match equity table.
pub(crate) fn valuation(stakes: Stakes) -> Valuation<'static> {
    Valuation { stakes, table: &recursion::TABLE }
}
