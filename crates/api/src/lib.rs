//! A typed function for each job that the command, the server and Python share.
//!
//! A job's module has its options, its function and its answer. The options derive `clap::Args`, so their
//! comments are the help of the command. The function gives them their defaults. An answer serialises to the JSON that users see. Progress and
//! warnings go through a [`Context`].
//!
//! This crate is internal to plyforge and may change in any release. Depend on `plyforge`.

pub mod analyse;
mod context;
pub mod games;
pub mod json;
pub mod outputs;
pub mod parse;
pub mod position;
pub mod rate;
pub mod report;
pub mod review;
pub mod solve;
pub mod tournament;
#[cfg(feature = "train")]
pub mod train;

pub use plyforge_engine::Error;
use plyforge_engine::cluster::{Job, WorkerContext};

pub use self::context::{Context, Notice};

/// Does a task that a job has sent to a cluster, and gives the reply.
pub fn perform(job: &[u8], part: &[u8], worker: &WorkerContext) -> Result<Vec<u8>, Error> {
    let kinds = [
        plyforge_arena::TournamentJob::perform,
        solve::SolveJob::perform,
        #[cfg(feature = "train")]
        plyforge_train::SelfPlay::perform,
    ];
    let reply = kinds.iter().find_map(|perform| perform(job, part, worker).transpose());
    reply.unwrap_or_else(|| {
        Err(Error::Failed("a node of the cluster does not know this kind of task".to_owned()))
    })
}
