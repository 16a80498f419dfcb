//! Searches that work for any game: minimax, alpha-beta, MCTS and exact solving, with their clock,
//! tables and traces.
//!
//! This crate is internal to plyforge and may change in any release. Depend on `plyforge`.

mod analysis;
mod any_position;
mod assessment;
mod best;
mod clock;
mod deepening;
mod expectimax;
mod mcts;
pub mod memory;
pub mod net;
mod path;
pub mod patterns;
pub mod payoff;
mod playable;
mod player;
mod ranking;
pub mod running_time;
mod simple;
pub mod solve;
mod textbook;
pub mod trace;
mod tuned;

pub use analysis::{Analysis, DepthRow, MoveRow, Outcome, Source, Verdict};
pub use any_position::AnyPosition;
pub use assessment::{Assessment, Estimate, Proof, Unit};
pub use best::{Best, Knowledge, STRONGEST_LEVEL};
pub use clock::{Clock, Limits, MAX_DEPTH, Meter, Stopped, Watch};
pub use expectimax::{Expectimax, ExpectimaxSettings, Pruning};
pub use mcts::{Mcts, MctsSettings};
pub use playable::{GameVisitor, Playable, SharedEvaluation};
pub use player::{GameClock, Player, Request, chooser, nothing_to_choose};
pub use simple::{Greedy, Random};
pub use textbook::{Algorithm, Textbook};
pub use tuned::{Entry, Parts, Selective, TranspositionTable, Tuned, TunedSettings};
