//! `plyforge merge`.

use std::path::PathBuf;

use plyforge_api::outputs::Force;
use plyforge_arena::{MergeAnswer, merge};

use crate::console::{Console, Status};

#[derive(clap::Args)]
pub struct Arguments {
    /// The results file that gets the games. It is made if need be, and keeps those that it has
    target: PathBuf,
    /// The shards' files
    #[arg(required = true, value_name = "SOURCE")]
    sources: Vec<PathBuf>,
    #[command(flatten)]
    force: Force,
}

pub fn run(arguments: &Arguments, console: &Console) -> anyhow::Result<Status> {
    let answer = merge(&arguments.target, &arguments.sources, arguments.force.outputs())?;
    let MergeAnswer { added, repeated, games, planned } = answer;
    let text =
        format!("{added} games added, and {repeated} were there already: {games} of the {planned} planned.");
    console.answer(answer, || text)?;
    Ok(Status::Done)
}
