//! The protocol of the Othello bots written for Columbia's courses, and Toronto's form of it.

mod client;
mod server;

pub(crate) use self::client::ClassroomClient;
pub(crate) use self::server::serve;
