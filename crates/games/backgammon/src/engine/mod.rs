//! Play that knows the cube and the score. A depth counts as in the other searches: at depth 1 a play is judged by the
//! position that it leaves, which GNU Backgammon calls 0-ply.

mod decision;
mod evaluator;
mod lookahead;
mod player;
mod report;
mod review;
mod rollout;
mod workers;

pub(crate) use self::player::best;
pub(crate) use self::review::MatchReviewer;
pub(crate) use self::rollout::rollout_player;
