//! A training run. It goes in rounds: while one round's games are learned from, the next round's are
//! played with the weights as they were before. What is learned therefore depends on the seed, and
//! not on the threads or their timing.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use plyforge_cluster::{Cluster, Throughput};
use plyforge_core::{Error, InputError, Result, Rng};
use plyforge_files::Draft;
use plyforge_registry::{AnyGame, Callbacks, PlayerSpec};
use plyforge_search::{Request, Watch};
use plyforge_selfplay::{GameSource, Learning, Round, Settings, Snapshot};

use crate::networks::learning;
use crate::remote::RemoteSelfPlay;
use crate::{Entry, Folder, settings, trial};

/// A run has a checkpoint after each such share of its budget, and at least this often, in seconds.
const CHECKPOINTS: (f64, f64) = (0.1, 60.0);

/// Where a run's games come from.
pub enum Source<'a> {
    /// It plays them, until its budget is spent.
    Play,
    /// A cluster plays them.
    Cluster(Arc<dyn Cluster>),
    /// These files hold them.
    Shards(&'a [PathBuf]),
}

/// A run, new or resumed.
pub struct Run {
    /// Its settings.
    pub settings: Settings,
    /// Its folder.
    pub folder: Folder,
    /// Its checkpoints so far.
    pub log: Vec<Entry>,
    game: AnyGame,
    /// Its opponent or teacher, and those that rate its checkpoints.
    other_player: Option<PlayerSpec>,
    opponents: Vec<PlayerSpec>,
    learning: Box<dyn Learning>,
}

/// Reads a player's spec, and refuses one that cannot play the game.
fn checked_player(game: &AnyGame, spec: &str, callbacks: &Callbacks) -> Result<PlayerSpec> {
    let (spec, mut position, mut request) = (callbacks.player(spec)?, game.start(), Request::default());
    position.play_rolls(&mut Rng::new(0));
    request.nodes = Some(1);
    game.build(&spec, 1)?.choose(&position, &request).map(|_| spec)
}

impl Run {
    /// The run in a folder, with the `given` settings. The usual folder is named after the game and
    /// the method. Nothing is written yet.
    pub fn open(game: &str, out: Option<&Path>, given: &toml::Table, callbacks: &Callbacks) -> Result<Run> {
        let game = AnyGame::new(game)?;
        let (spec, recipe) = (game.spec(), game.plugin.encoding.recipe()?);
        let usual = format!("{spec}-{}", settings::method(recipe, given)).replace([':', '=', ','], "-");
        let folder = Folder::new(out.unwrap_or(&Path::new("runs").join(usual)));
        let stored = folder.settings()?;
        let is_new = stored.is_none();
        let settings = settings::combine(spec, recipe, stored, given);
        let settings = settings.map_err(|error| if is_new { error } else { folder.at("", error) })?;

        let log = folder.log()?;
        // Weights that were copied here without their log are gone on from as well.
        let latest = || Some(folder.file(Folder::LATEST)).filter(|path| path.exists());
        let checkpoint = log.last().map(|last| folder.file(&last.checkpoint)).or_else(latest);
        let learning = learning(&game, &settings, checkpoint.as_deref())?;
        let player = |spec: &String| checked_player(&game, spec, callbacks);
        let opponents = settings.opponents.iter().map(player).collect::<Result<_, _>>()?;
        let other_player = settings.other_player().map(player).transpose()?;
        Ok(Run { settings, folder, log, game, other_player, opponents, learning })
    }

    /// Whether its budget is spent.
    pub fn is_finished(&self) -> bool {
        self.log.last().is_some_and(|last| self.settings.progress(last.games, last.seconds) >= 1.0)
    }

    /// Checks what is left to check, takes the folder and writes the settings.
    pub fn begin(&mut self, source: &Source, on_gpu: bool) -> Result<(), Error> {
        self.learning.check(on_gpu, if let Source::Shards(paths) = source { paths } else { &[] })?;
        if self.is_finished() {
            let reason = "the run has spent its budget; give a larger --time or --games";
            return Err(self.folder.at("", InputError::new(reason)).into());
        }
        self.folder.claim()?;
        if self.folder.log()? != self.log {
            return Err(self.folder.at("", InputError::new("another run has just trained in it")).into());
        }
        self.folder.save_settings(&self.settings)
    }

    /// Once [begun](Self::begin), trains until the budget or the shards run out or `watch` stops it,
    /// and tells of each checkpoint.
    pub fn train(
        &mut self,
        source: &Source,
        on_gpu: bool,
        watch: &Watch,
        tell: &(dyn Fn(&Entry) + Sync),
    ) -> Result<(), Error> {
        let mut shards = if let Source::Shards(paths) = source { Some(paths.iter()) } else { None };
        let mut remote = match source {
            Source::Cluster(cluster) => Some(RemoteSelfPlay {
                cluster: cluster.clone(),
                other_player: self.other_player.clone(),
                throughput: Throughput::default(),
            }),
            _ => None,
        };
        let (first, settings) = (self.log.last().cloned().unwrap_or_default(), self.settings.clone());
        let started = Instant::now();
        self.learning.start(&settings, first.games, first.examples, on_gpu)?;
        let seconds = || first.seconds + started.elapsed().as_secs_f64();
        let is_stopped = || watch.is_stopped();
        let is_late = || is_stopped() || settings.progress(0, seconds()) >= 1.0;
        let other_player = self.other_player.as_ref().map(|spec| || self.game.build(spec, 1));
        let other_player = other_player.as_ref().map(|make| make as _);
        let until_stopped = Round { settings: &settings, other_player, watch, is_over: &is_stopped };
        let mut now = first.clone();
        let round =
            if shards.is_some() { until_stopped } else { Round { is_over: &is_late, ..until_stopped } };
        // When training went on after the last checkpoint, and the progress when the last shard was read.
        let (mut resumed, mut at_last_shard) = (first.seconds, 0.0);
        loop {
            let progress = settings.progress(now.games, seconds());
            let spent =
                if shards.is_some() { std::mem::replace(&mut at_last_shard, progress) } else { progress };
            let last_game = (now.games + settings.round).min(settings.games.unwrap_or(u64::MAX));
            let shard = shards.as_mut().and_then(Iterator::next);
            let is_last = is_stopped() || if shards.is_some() { shard.is_none() } else { progress >= 1.0 };
            watch.set_note(format!("{:.0}% done, {} games", 100.0 * progress.min(1.0), now.games));
            let mut remote = remote
                .as_mut()
                .map(|remote| |weights, games, batch| remote.play(&round, weights, games, batch));
            let source = match (shard, &mut remote) {
                _ if is_last => GameSource::Games(0..0),
                (Some(path), _) => GameSource::Shard(path),
                (None, Some(remote)) => GameSource::Cluster(now.games..last_game, remote),
                (None, None) => GameSource::Games(now.games..last_game),
            };
            // The rate holds for a third of the budget, and then falls to nearly nothing.
            let rate = settings.rate * (1.5 * (1.0 - spent)).clamp(0.01, 1.0);
            let result = self.learning.round(&round, source, rate)?;
            now.steps += result.steps;

            let saved = self.log.last().unwrap_or(&first);
            let part = |progress: f64| (progress / CHECKPOINTS.0 + 1e-9).floor();
            let is_due = part(progress) > part(settings.progress(saved.games, resumed))
                || seconds() > resumed + CHECKPOINTS.1;
            if is_last && (now.games > saved.games || !is_stopped()) || is_due && now.steps > saved.steps {
                (now.checkpoint, now.seconds) = (format!("games-{:09}.safetensors", now.games), seconds());
                let Snapshot { value_loss, policy_loss, held_out_loss, file, player } =
                    self.learning.snapshot(&until_stopped, now.games, is_last)?;
                let trials =
                    self.opponents.iter().map(|spec| trial::rate(&self.game, &until_stopped, &player, spec));
                now = Entry {
                    value_loss,
                    policy_loss,
                    held_out_loss,
                    trials: trials.collect::<Result<_, _>>()?,
                    ..now
                };
                now.trials.retain(|trial| trial.games > 0 && !watch.is_stopped());
                self.log.retain(|entry| entry.checkpoint != now.checkpoint);
                self.log.push(now.clone());
                self.folder.save_checkpoint(&self.log, &file)?;
                tell(&now);
                resumed = seconds();
            }
            if is_last {
                return Ok(());
            }
            (now.games, now.examples) = (now.games + result.games, now.examples + result.examples);
        }
    }
}

/// Plays `games` with a run's latest network, or as many as `watch` allows, and writes them to a new
/// file instead of learning from them. Gives the numbers of games and of examples.
pub fn write_shard(run: &mut Run, games: u64, mut draft: Draft, watch: &Watch) -> Result<(u64, u64), Error> {
    let first = run.log.last().map_or(0, |last| last.games);
    let other_player = run.other_player.as_ref().map(|spec| || run.game.build(spec, 1));
    let round = Round {
        settings: &run.settings,
        other_player: other_player.as_ref().map(|make| make as _),
        watch,
        is_over: &|| watch.is_stopped(),
    };
    let (result, file) = run.learning.play_to_bytes(&round, first..first + games)?;
    draft.write(file).and_then(|()| draft.finish()).map_err(|error| Error::Failed(error.to_string()))?;
    Ok((result.games, result.examples))
}
