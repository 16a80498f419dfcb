//! Bear-off tables, which are computed when they are first needed.

mod home;
pub(crate) mod one_sided;
pub(crate) mod two_sided;

pub(crate) use self::home::Home;
