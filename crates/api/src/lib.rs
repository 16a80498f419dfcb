//! A typed function for each job that a user can ask for. The command, the server and Python are adapters over these.
//!
//! A job's module has its options, its function and its answer. The options derive `clap::Args`, so their
//! comments are the help of the command. The function gives them their defaults. An answer serialises to the JSON that users see. Progress and
//! warnings go through a [`Context`].
//!
//! This crate is internal to plyforge and may change in any release. Depend on `plyforge`.

pub mod analyse;
pub mod bench;
pub mod board;
pub mod book;
pub mod collection;
pub mod conditions;
mod context;
pub mod depths;
pub mod drawing;
pub mod engine;
pub mod explore;
pub mod find;
pub mod games;
pub mod json;
pub mod lead;
pub mod lesson;
pub mod outputs;
pub mod parse;
pub mod perft;
pub mod players;
pub mod position;
pub mod rate;
pub mod records;
pub mod report;
pub mod results_sheet;
pub mod review;
pub mod solve;
pub mod study;
pub mod tables;
pub mod tournament;
#[cfg(feature = "train")]
pub mod train;
pub mod tune;

use plyforge_cluster::{WorkerContext, Workload};
use plyforge_core::Error;

pub use self::context::{Context, Notice};

/// Does a task that a job has sent to a cluster, and gives the reply.
pub fn perform(workload: &[u8], part: &[u8], worker: &WorkerContext) -> Result<Vec<u8>, Error> {
    let kinds = [
        plyforge_arena::TournamentWorkload::perform,
        solve::SolveWorkload::perform,
        #[cfg(feature = "train")]
        plyforge_train::SelfPlayWorkload::perform,
    ];
    let reply = kinds.iter().find_map(|perform| perform(workload, part, worker).transpose());
    reply.unwrap_or_else(|| {
        Err(Error::Failed("a node of the cluster does not know this kind of task".to_owned()))
    })
}
