//! `plyforge train`.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Context;
use plyforge_core::text::printable;
use plyforge_core::{InputError, Rng};
use plyforge_engine::cluster::Cluster;
use plyforge_files::Draft;
use plyforge_train::{Entry, Folder, Method, Run, Source, write_shard};
use serde::Serialize;
use serde_json::json;

use crate::caller::Ray;
use crate::console::{Console, Status};
use crate::outputs::Force;
use crate::show::numbers::{count, time};
use plyforge_engine::json::merged;

/// A shard is held in memory whole.
const MOST_IN_SHARD: u64 = 10_000;

#[derive(clap::Args)]
pub struct Arguments {
    /// The game, such as kimble or othello:size=6
    game: String,
    /// The run's folder. The same command goes on from where it stopped [default: runs/GAME-METHOD]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Threads to play and learn with [default: one for each core]
    #[arg(long, value_name = "N", value_parser = super::threads())]
    threads: Option<usize>,
    /// Learn on a graphics card, in a build with the gpu feature
    #[arg(long)]
    gpu: bool,
    /// Play --games games with the run's latest network into this new file, and learn nothing
    #[arg(long, value_name = "FILE", requires = "games", conflicts_with_all = ["shards", "time", "ray"])]
    write_shard: Option<PathBuf>,
    /// Learn from these files instead of playing
    #[arg(long, value_name = "FILE", num_args = 1.., conflicts_with = "ray")]
    shards: Vec<PathBuf>,
    #[command(flatten)]
    force: Force,
    #[command(flatten)]
    ray: Ray,
    #[command(flatten)]
    settings: Given,
}

/// The settings that a run keeps.
#[derive(clap::Args, Serialize)]
#[command(next_help_heading = "Settings, whose defaults suit the game")]
#[serde(rename_all = "kebab-case")]
struct Given {
    /// How to learn
    #[arg(long, value_name = "M", value_parser = ["alphazero", "td", "patterns"])]
    method: Option<String>,
    /// The time for the whole run, such as 10m
    #[arg(long, value_name = "TIME")]
    time: Option<String>,
    /// The games for the whole run. With this alone, a seed repeats it
    #[arg(long, value_name = "N")]
    games: Option<u32>,
    /// Learn against this player instead of by self-play, which is called self
    #[arg(long, value_name = "PLAYER")]
    against: Option<String>,
    /// The units in each hidden layer
    #[arg(long, value_name = "N")]
    width: Option<u32>,
    /// The hidden layers
    #[arg(long, value_name = "N")]
    layers: Option<u32>,
    /// For patterns, the moves that each search looks ahead
    #[arg(long, value_name = "N")]
    depth: Option<u32>,
    /// For alphazero, the simulations for each move
    #[arg(long, value_name = "N")]
    sims: Option<u32>,
    /// The exploration constant of the network's searches, in payoffs
    #[arg(long, value_name = "X")]
    c: Option<f64>,
    /// From 0, to learn values from the next estimate, to 1, from the final result alone
    #[arg(long, value_name = "X")]
    lambda: Option<f64>,
    /// The share of moves that are drawn by chance: any move for td and patterns, and by the search's policy for alphazero
    #[arg(long, value_name = "X")]
    explore: Option<f64>,
    /// The most random moves that begin a game
    #[arg(long, value_name = "N")]
    random_plies: Option<u32>,
    /// For patterns, the moves from the end at which the solver takes over
    #[arg(long, value_name = "N")]
    exact: Option<u32>,
    /// For td, learn from the average over the next roll instead of the roll that came
    #[arg(long, value_name = "yes|no", value_parser = clap::builder::BoolishValueParser::new(), hide_possible_values = true)]
    average_rolls: Option<bool>,
    /// The games that are played before the weights are renewed
    #[arg(long, value_name = "N")]
    round: Option<u32>,
    /// The examples that the replay buffer keeps
    #[arg(long, value_name = "N")]
    buffer: Option<u32>,
    /// How often each example is learned from, on average
    #[arg(long, value_name = "X")]
    reuse: Option<f64>,
    /// The examples in each step
    #[arg(long, value_name = "N")]
    batch: Option<u32>,
    /// The learning rate at first
    #[arg(long, value_name = "X")]
    rate: Option<f64>,
    /// A player to rate each checkpoint against; it may be repeated
    #[arg(long = "opponent", value_name = "PLAYER")]
    opponents: Option<Vec<String>>,
    /// The games of each such rating
    #[arg(long, value_name = "N")]
    trials: Option<u32>,
}

pub fn run(arguments: &Arguments, seed: Option<u64>, console: &Console) -> anyhow::Result<Status> {
    let mut given = toml::Table::try_from(&arguments.settings)?;
    // Shards that are written at the same time must not hold the same games.
    let seed = seed.or(arguments.write_shard.as_ref().map(|_| Rng::fresh_seed()));
    given.extend(seed.map(|seed| ("seed".to_owned(), seed.to_string().into())));
    let mut run = Run::open(&arguments.game, arguments.out.as_deref(), &given, &console.caller.guests)?;
    let cluster = arguments.ray.cluster(&console.caller)?;
    // One thread waits for a cluster's games while the others learn.
    let threads = arguments.threads.unwrap_or_else(plyforge_engine::cores) + usize::from(cluster.is_some());
    let threads = rayon::ThreadPoolBuilder::new().num_threads(threads);
    let threads = threads.build().context("cannot start the threads")?;
    let work = || match &arguments.write_shard {
        Some(path) => shard(&mut run, path, arguments.force, console),
        None => train(&mut run, arguments, cluster, console),
    };
    console.working("", || threads.install(work)).map(|()| console.finish())
}

fn shard(run: &mut Run, path: &std::path::Path, force: Force, console: &Console) -> anyhow::Result<()> {
    let games = run.settings.games.filter(|&games| games <= MOST_IN_SHARD);
    let games = games
        .ok_or_else(|| InputError::new(format!("a shard holds up to {} games", count(MOST_IN_SHARD))))?;
    // Another shard holds other games, so none is ours to replace.
    force.outputs().reading(run.folder.files()).claim(path, "empty", |_| false)?;
    let draft = Draft::new(path)?;
    if !run.folder.file(Folder::LATEST).exists() {
        console.warn("the run has no checkpoint, so an untrained network plays");
    }
    let (games, examples) = write_shard(run, games, draft, &console.watch)?;
    console.answer(
        || json!({ "shard": path.to_string_lossy(), "games": games, "examples": examples }),
        || printable(&format!("{} games, {} examples, in {}", count(games), count(examples), path.display())),
    )
}

fn train(
    run: &mut Run,
    arguments: &Arguments,
    cluster: Option<Arc<dyn Cluster>>,
    console: &Console,
) -> anyhow::Result<()> {
    let (latest, settings) = (run.folder.file(Folder::LATEST), &run.settings);
    let show = |entry: &Entry| {
        let model = json!({ "model": latest.with_file_name(&entry.checkpoint).to_string_lossy() });
        // A run is worth finishing even if nobody reads on.
        let _ = console.answer(|| merged([json!(entry), model]), || sentence(entry));
    };
    if let Some(last) = run.log.last().filter(|_| run.is_finished() && arguments.shards.is_empty()) {
        console.tell("This run has spent its budget; a larger --time or --games takes it further.");
        show(last);
    } else {
        let resumed = run.log.last().map(|last| format!(", going on after {} games", count(last.games)));
        let (game, method, seed) = (&settings.game, settings.method.name(), &settings.seed);
        let opening = format!("Learning {game} by {method} with seed {seed}{}.", resumed.unwrap_or_default());
        let source = match cluster {
            Some(cluster) => Source::Cluster(cluster),
            None if arguments.shards.is_empty() => Source::Play,
            None => Source::Shards(&arguments.shards),
        };
        run.begin(&source, arguments.gpu)?;
        console.tell(&opening);
        run.train(&source, arguments.gpu, &console.watch, &show)?;
    }
    if !run.log.is_empty() {
        let (path, curves) = (latest.to_string_lossy(), run.folder.file("curves.svg"));
        let quote = if path.contains(',') { "\"" } else { "" };
        let player = if run.settings.method == Method::Patterns { "best:eval=patterns," } else { "net:" };
        console.tell(&printable(&format!(
            "It plays as {player}model={quote}{path}{quote}; its curves are in {}.",
            curves.display()
        )));
    }
    Ok(())
}

fn sentence(entry: &Entry) -> String {
    let losses =
        [("value", entry.value_loss), ("policy", entry.policy_loss), ("held-out", entry.held_out_loss)];
    let losses = losses.into_iter().filter_map(|(name, loss)| Some(format!("{name} loss {:.3}", loss?)));
    let scores = entry.trials.iter().map(|it| {
        format!(
            "{:.1}% ({:.1} to {:.1}) against {}",
            100.0 * it.score,
            100.0 * it.score_low,
            100.0 * it.score_high,
            it.opponent
        )
    });
    let parts: Vec<String> = losses.chain(scores).collect();
    printable(&format!("{} games in {}: {}", count(entry.games), time(entry.seconds), parts.join(", ")))
}
