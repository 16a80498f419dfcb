//! The page's requests about games and positions, from a request's bytes to its answer's JSON. `docs/http.md`
//! describes them. The server answers them over HTTP, and the static site in a worker.
//!
//! This crate is internal to plyforge and may change in any release. Depend on `plyforge`.

mod boards;
mod call;
mod catalogue;
mod host;
pub mod limits;
mod position_request;
mod records;
mod searches;
mod study;
mod table;

pub use self::call::{Call, parse_json};
pub use self::host::{Host, Records, seeded};
pub use self::position_request::game;
pub use self::table::{FILE_ROUTES, GAME_ROUTES, Route, Work};
