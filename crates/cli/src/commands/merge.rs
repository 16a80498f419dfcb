//! `plyforge merge`.

use std::path::PathBuf;

use plyforge_api::outputs::Force;
use plyforge_arena::{Merged, merge};
use serde_json::json;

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
    let Merged { added, repeated, games, planned } =
        merge(&arguments.target, &arguments.sources, arguments.force.outputs())?;
    let answer = json!({ "games": games, "added": added, "repeated": repeated, "planned": planned });
    let text =
        format!("{added} games added, and {repeated} were there already: {games} of the {planned} planned.");
    console.answer(answer, || text)?;
    Ok(Status::Done)
}
