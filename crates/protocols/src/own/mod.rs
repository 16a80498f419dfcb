//! Our own protocol: JSON Lines, for every game. `docs/bots.md` defines it.

pub(crate) mod client;
pub(crate) mod server;

const VERSION: u64 = 1;

/// A Python bot that runs as it is, with `{GAME}` where the game's spec goes.
pub const TEMPLATE: &str = include_str!("template.py");
