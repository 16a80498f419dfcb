//! Searches that work for any game: minimax, alpha-beta, MCTS and exact solving, with their clock,
//! tables and traces.
//!
//! This crate is internal to plyforge and may change in any release. Depend on `plyforge`.

mod analysis;
mod any;
mod assessment;
mod best;
mod clock;
mod deepening;
mod details;
mod evaluation;
mod expectimax;
mod mcts;
pub mod memory;
pub mod net;
pub mod nnue;
mod path;
pub mod patterns;
pub mod payoff;
mod playable;
mod player;
mod ranking;
pub mod running_time;
mod simple;
pub mod solve;
pub mod tablebase;
mod textbook;
pub mod trace;
mod tuned;

pub use analysis::{Analysis, DepthRow, MoveRow, Source, Verdict};
pub use any::{AnyPlayer, AnyPosition, AnySolver, ErasedPlayer, PlayError, another_game};
pub use assessment::{Assessment, Estimate, Outcome, Proof, Unit};
pub use best::{BestSettings, BoxedPlayer, MoveSearch, STRONGEST_LEVEL};
pub use clock::{Clock, Limits, MAX_DEPTH, Meter, Stopped, Watch};
pub use deepening::{Deepening, Iteration, Scored};
pub use details::Details;
pub use evaluation::{Evaluation, SharedEvaluation};
pub use expectimax::{Expectimax, ExpectimaxSettings, Pruning};
pub use mcts::{Mcts, MctsSettings};
pub use playable::Playable;
pub use player::{GameClock, MoveTask, Player, Request, chooser, seat_to_choose};
pub use simple::{Greedy, Random};
pub use textbook::{Algorithm, Textbook};
pub use tuned::{
    CompiledSearch, Entry, Evaluator, Selective, Techniques, TranspositionTable, Tuned, TunedSettings,
};
