//! Outside programs, their processes, and the protocols that they speak. Each protocol has a
//! `client`, with which a bot plays for us, and a `server`, with which we play for another program.
//!
//! This crate is internal to plyforge and may change in any release. Depend on `plyforge`.

mod bot;
mod classroom;
mod client;
mod fault;
mod gnubg;
mod gtp;
mod host;
mod hub;
mod nboard;
mod own;
mod process;
mod protocol;
mod range;
mod settings;
mod thinking;
mod uci;

pub use bot::discovery::{Found, discover};
pub use bot::{Bot, BotSpec};
pub use classroom::COURSE_RULES;
pub use fault::{Cause, Fault};
pub use host::Host;
pub use own::TEMPLATE;
pub use process::{Log, usable_cores};
pub use protocol::Protocol;
