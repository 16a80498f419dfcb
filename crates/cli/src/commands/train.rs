//! `plyforge train`.

use std::path::PathBuf;

use plyforge_api::outputs::Force;
use plyforge_api::train::{Checkpoint, TrainOptions, WrittenShard, train, write_shard};
use plyforge_core::printable;

use crate::console::{Console, Status};
use crate::ray::Ray;
use crate::show::numbers::{count, time};

#[derive(clap::Args)]
#[command(mut_arg("ray", |ray| ray.conflicts_with("shards")))]
pub struct Arguments {
    /// The game, such as kimble or othello:size=6
    game: String,
    /// Play --games games with the run's latest network into this new file, and learn nothing
    #[arg(long, value_name = "FILE", requires = "games", conflicts_with_all = ["shards", "time", "ray"])]
    write_shard: Option<PathBuf>,
    #[command(flatten)]
    force: Force,
    #[command(flatten)]
    ray: Ray,
    #[command(flatten)]
    options: TrainOptions,
}

pub fn run(arguments: Arguments, console: &Console) -> anyhow::Result<Status> {
    let Arguments { game, write_shard: path, force, ray, options } = arguments;
    let (options, context) = (TrainOptions { seed: console.seed, ..options }, ray.context(console)?);
    if let Some(path) = path {
        let written = console.working("", || write_shard(&game, &path, &options, force, &context))?;
        let WrittenShard { shard, games, examples } = &written;
        console.answer(&written, || {
            printable(&format!("{} games, {} examples, in {shard}", count(*games), count(*examples)))
        })?;
    } else {
        // A run is worth finishing even if nobody reads on.
        let show = |checkpoint| drop(console.answer(&checkpoint, || sentence(&checkpoint)));
        console.working("", || train(&game, &options, &context, &show))?;
    }
    Ok(console.finish())
}

fn sentence(Checkpoint { entry, .. }: &Checkpoint) -> String {
    let losses =
        [("value", entry.value_loss), ("policy", entry.policy_loss), ("held-out", entry.held_out_loss)];
    let losses = losses.into_iter().filter_map(|(name, loss)| Some(format!("{name} loss {:.3}", loss?)));
    let scores = entry.trials.iter().map(|it| {
        let [score, low, high] = [it.score, it.score_low, it.score_high].map(|share| 100.0 * share);
        format!("{score:.1}% ({low:.1} to {high:.1}) against {}", it.opponent)
    });
    let parts: Vec<String> = losses.chain(scores).collect();
    printable(&format!("{} games in {}: {}", count(entry.games), time(entry.seconds), parts.join(", ")))
}
