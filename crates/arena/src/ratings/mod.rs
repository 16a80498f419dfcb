//! How strong each player is, and how sure that is.

mod fit;
mod information;
mod likelihood;
mod pairs;
mod place;
mod results;
mod sheet;
mod sprt;
mod variances;

pub use self::fit::{Ratings, USUAL_PRIOR};
pub use self::pairs::Difference;
pub(crate) use self::pairs::Pairs;
pub use self::results::Results;
pub use self::sheet::Sheet;
pub(crate) use self::sprt::only_repeats;
pub use self::sprt::{Sprt, Test};
