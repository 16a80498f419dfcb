//! Learning a player from the rules alone.

mod settings;

use std::path::{Path, PathBuf};

use plyforge_core::{Error, Rng, bail, cores, input_error};
use plyforge_files::Draft;
use plyforge_train::{Entry, Folder, Run, Source};
use serde::Serialize;

pub use self::settings::TrainSettings;
use crate::outputs::Force;
use crate::{Context, parse};

/// A shard is held in memory whole.
const MOST_IN_SHARD: u64 = 10_000;

#[derive(clap::Args, Default)]
#[allow(missing_docs)]
pub struct TrainOptions {
    /// The run's folder. The same command goes on from where it stopped [default: runs/GAME-METHOD]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Threads to play and learn with [default: one for each core]
    #[arg(long, value_name = "N", value_parser = parse::threads)]
    pub threads: Option<usize>,
    /// Learn on a graphics card, in a build with the gpu feature
    #[arg(long)]
    pub gpu: bool,
    /// Learn from these files instead of playing
    #[arg(long, value_name = "FILE", num_args = 1..)]
    pub shards: Vec<PathBuf>,
    /// The default is the run's own, or a fresh one for a new run.
    #[arg(skip)]
    pub seed: Option<u64>,
    #[command(flatten)]
    pub settings: TrainSettings,
}

impl TrainOptions {
    fn open(&self, game: &str, seed: Option<u64>, context: &Context) -> Result<Run, Error> {
        let mut given =
            toml::Table::try_from(&self.settings).map_err(|error| Error::Failed(error.to_string()))?;
        given.extend(seed.map(|seed| ("seed".to_owned(), seed.to_string().into())));
        Ok(Run::open(game, self.out.as_deref(), &given, &context.callbacks)?)
    }

    fn thread_pool(&self, context: &Context) -> Result<rayon::ThreadPool, Error> {
        // One thread waits for a cluster's games while the others learn.
        let threads = self.threads.unwrap_or_else(cores) + usize::from(context.cluster.is_some());
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
        pool.map_err(|error| Error::Failed(format!("cannot start the threads: {error}")))
    }
}

/// A stage of training.
#[derive(Clone, Debug, Serialize)]
pub struct Checkpoint {
    /// How the run stood.
    #[serde(flatten)]
    pub entry: Entry,
    /// The path of its weights.
    pub model: String,
}

/// Trains until the run's budget is spent or it is stopped. `on_checkpoint` is shown each checkpoint as it is
/// made, or the last one if the budget was spent already.
pub fn train(
    game: &str,
    options: &TrainOptions,
    context: &Context,
    on_checkpoint: &(dyn Fn(Checkpoint) + Sync),
) -> Result<(), Error> {
    let source = match (&context.cluster, &options.shards[..]) {
        (None, []) => Source::Play,
        (None, shards) => Source::Shards(shards),
        (Some(cluster), []) => Source::Cluster(cluster.clone()),
        (Some(_), _) => bail!("give --shards or --ray, not both"),
    };
    let mut run = options.open(game, options.seed, context)?;
    let latest = run.folder.file(Folder::LATEST);
    let show = |entry: &Entry| {
        let model = latest.with_file_name(&entry.checkpoint).to_string_lossy().into_owned();
        on_checkpoint(Checkpoint { entry: entry.clone(), model });
    };
    if run.is_finished()
        && options.shards.is_empty()
        && let Some(last) = run.log.last()
    {
        context.inform("This run has spent its budget; a larger --time or --games takes it further.");
        show(last);
    } else {
        let resumed = run.log.last().map(|last| format!(", going on after {} games", last.games));
        let (game, method, seed) = (&run.settings.game, run.settings.method.name(), &run.settings.seed);
        let opening = format!("Learning {game} by {method} with seed {seed}{}.", resumed.unwrap_or_default());
        options.thread_pool(context)?.install(|| {
            run.begin(&source, options.gpu)?;
            context.inform(&opening);
            run.train(&source, options.gpu, &context.watch, &show)
        })?;
    }
    if !run.log.is_empty() {
        let (path, curves) = (latest.to_string_lossy(), run.folder.file("curves.svg"));
        let method = run.settings.method;
        let quote = if path.contains(',') { "\"" } else { "" };
        let player = if method.makes_evaluation() {
            format!("best:eval={},", method.name())
        } else {
            "net:".to_owned()
        };
        let spec = format!("{player}model={quote}{path}{quote}");
        context.inform(&format!("It plays as {spec}; its curves are in {}.", curves.display()));
    }
    Ok(())
}

/// A file of games for a run to learn from.
#[derive(Clone, Debug, Serialize)]
pub struct WrittenShard {
    /// Its path.
    pub shard: String,
    /// The games that it holds.
    pub games: u64,
    /// The examples that those gave.
    pub examples: u64,
}

/// Plays the settings' number of games with the run's latest network into a new file, and learns nothing.
pub fn write_shard(
    game: &str,
    path: &Path,
    options: &TrainOptions,
    force: Force,
    context: &Context,
) -> Result<WrittenShard, Error> {
    let TrainSettings { games, time, .. } = &options.settings;
    if games.is_none() || time.is_some() || !options.shards.is_empty() || context.cluster.is_some() {
        bail!("writing a shard needs a number of games, and takes no time, shards or cluster");
    }
    // Shards that are written at the same time must not hold the same games.
    let mut run = options.open(game, Some(options.seed.unwrap_or_else(Rng::fresh_seed)), context)?;
    let games = run.settings.games.filter(|&games| games <= MOST_IN_SHARD);
    let games = games.ok_or_else(|| input_error!("a shard holds up to {MOST_IN_SHARD} games"))?;
    // Another shard holds other games, so none is ours to replace.
    force.outputs().reading(run.folder.files()).claim(path, "empty", |_| false)?;
    let draft = Draft::new(path)?;
    if !run.folder.file(Folder::LATEST).exists() {
        context.warn("the run has no checkpoint, so an untrained network plays");
    }
    let play = || plyforge_train::write_shard(&mut run, games, draft, &context.watch);
    let (games, examples) = options.thread_pool(context)?.install(play)?;
    Ok(WrittenShard { shard: path.to_string_lossy().into_owned(), games, examples })
}
