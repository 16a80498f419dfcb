//! Our own protocol: JSON Lines, for every game. `docs/bots.md` defines it.

mod client;
mod server;

pub(crate) use self::client::OwnClient;
pub(crate) use self::server::serve;

const VERSION: u64 = 1;

/// A Python bot that runs as it is, with `{GAME}` where the game's spec goes.
pub const TEMPLATE: &str = include_str!("template.py");
