//! The tasks that jobs send to a cluster.

use plyforge_cluster::{WorkerContext, Workload};
use plyforge_core::Error;

use crate::solve;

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
