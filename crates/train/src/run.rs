//! A training run. It goes in rounds: while the optimiser learns from one round's games, the next
//! round's are played with the network as it was before. What is learned therefore depends on the
//! seed, and not on the threads or their timing.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use plyforge_core::{InputError, Rng, quoted};
use plyforge_engine::catalogue;
use plyforge_eval::Weights;
use plyforge_search::Watch;
use plyforge_search::net::Model;

use crate::buffer::Buffer;
use crate::examples::Examples;
use crate::fit::{self, Learner, Losses};
use crate::selfplay::{Enrol, Lesson, Subject};
use crate::{Entry, Error, Folder, Method, Settings, folder};

/// A run has a checkpoint after each such share of its budget, and at least this often, in seconds.
const CHECKPOINTS: (f64, f64) = (0.1, 60.0);
/// The optimiser begins afresh at each start, and takes this many steps to reach its rate.
const WARM_UP: f64 = 50.0;
/// Sets the optimiser's random numbers apart from the games'.
const STREAM: u64 = 0x6c65_6172_6e65_7200;

/// Where a run's games come from.
pub enum Source<'a> {
    /// It plays them, until its budget is spent.
    Play,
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
    subject: Box<dyn Subject>,
    weights: Weights,
}

/// The part of a run that follows the gradient.
struct Student {
    learner: Learner,
    buffer: Buffer,
    rng: Rng,
    /// The steps since this start, and since the last checkpoint with the sums of their losses.
    steps: u64,
    recent: (u64, Losses),
}

impl Student {
    /// The rate holds for a third of the budget, and then falls to nearly nothing.
    fn study(
        &mut self,
        examples: Examples,
        settings: &Settings,
        progress: f64,
        is_over: &(dyn Fn() -> bool + Sync),
    ) {
        let steps = (examples.len() as f64 * settings.reuse / settings.batch as f64).ceil() as u64;
        self.buffer.add(examples, settings.buffer);
        for _ in (0..steps).take_while(|_| !is_over()) {
            self.steps += 1;
            let rate = settings.rate
                * (1.5 * (1.0 - progress)).clamp(0.01, 1.0)
                * (self.steps as f64 / WARM_UP).min(1.0);
            let batch: Vec<_> = (0..settings.batch).map(|_| self.buffer.draw(&mut self.rng)).collect();
            let (losses, (count, sums)) = (self.learner.learn(&batch, rate), self.recent);
            self.recent =
                (count + 1, Losses { value: sums.value + losses.value, policy: sums.policy + losses.policy });
        }
    }
}

impl Run {
    /// The run in a folder, with the `given` settings. The usual folder is named after the game and
    /// the method. Nothing is written yet.
    pub fn open(game: &str, out: Option<&Path>, given: &toml::Table) -> Result<Run, InputError> {
        let subject = catalogue::visit(game, Enrol)??;
        let (socket, recipe) = (subject.socket(), subject.recipe());
        let usual =
            format!("{}-{}", socket.game, Settings::method(recipe, given)).replace([':', '=', ','], "-");
        let folder = Folder::new(out.unwrap_or(&Path::new("runs").join(usual)));
        let stored = folder.settings()?;
        let is_new = stored.is_none();
        let settings = Settings::combine(&socket.game, recipe, stored, given);
        let settings = settings.map_err(|error| if is_new { error } else { folder.at("", error) })?;
        settings.opponents.iter().chain(&settings.against).try_for_each(|spec| subject.check_player(spec))?;

        let (log, actions) = (folder.log()?, if settings.method == Method::Td { 0 } else { socket.actions });
        let shape = [socket.inputs, socket.outcomes.count(), actions];
        let weights = match log.last() {
            Some(last) => socket.load(&folder.file(&last.checkpoint))?,
            None => Weights::random(
                shape,
                settings.width,
                settings.depth,
                &mut Rng::new(settings.seed() ^ STREAM),
            ),
        };
        if weights.shape() != shape {
            return Err(
                folder.at("", InputError::new("its checkpoint is of another method than its settings"))
            );
        }
        Ok(Run { settings, folder, log, subject, weights })
    }

    /// Whether its budget is spent.
    pub fn is_finished(&self) -> bool {
        self.log.last().is_some_and(|last| self.settings.progress(last.games, last.seconds) >= 1.0)
    }

    fn model(&mut self, games: u64) -> Result<Arc<Model>, InputError> {
        let Settings { method, c, seed, .. } = &self.settings;
        let notes = [
            ("method", method.name().to_owned()),
            ("c", c.to_string()),
            ("seed", seed.clone()),
            ("games", games.to_string()),
        ];
        self.weights.notes = self.subject.socket().notes();
        self.weights.notes.extend(notes.map(|(name, value)| (name.to_owned(), value)));
        Model::new(self.subject.socket(), &self.weights).map(Arc::new)
    }

    fn read_shard(&self, path: &Path) -> Result<Examples, InputError> {
        Examples::read(path, self.subject.socket(), self.settings.method)
    }

    /// Checks what is left to check, takes the folder and writes the settings.
    pub fn begin(&mut self, source: &Source, on_gpu: bool) -> Result<(), Error> {
        fit::device(on_gpu)?;
        if let Source::Shards(paths) = source {
            paths.iter().try_for_each(|path| self.read_shard(path).map(drop))?;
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
        let (device, started) = (fit::device(on_gpu)?, Instant::now());
        let mut shards = if let Source::Shards(paths) = source { Some(paths.iter()) } else { None };
        let (first, settings) = (self.log.last().cloned().unwrap_or_default(), self.settings.clone());
        let rng = Rng::stream(settings.seed() ^ STREAM, 1 + first.games);
        let learner = Learner::new(&self.weights, device);
        let mut student =
            Student { learner, buffer: Buffer::default(), rng, steps: 0, recent: Default::default() };
        let seconds = || first.seconds + started.elapsed().as_secs_f64();
        let is_stopped = || watch.is_stopped();
        let is_late = || is_stopped() || settings.progress(0, seconds()) >= 1.0;
        let (mut now, mut fresh) = (first.clone(), Examples::default());
        loop {
            let (progress, model) = (settings.progress(now.games, seconds()), self.model(now.games)?);
            let last_game = (now.games + settings.round).min(settings.games.unwrap_or(u64::MAX));
            let (shard, has_shards) = (shards.as_mut().and_then(Iterator::next), shards.is_some());
            let is_last = is_stopped() || if has_shards { shard.is_none() } else { progress >= 1.0 };
            watch.set_note(format!("{:.0}% done, {} games", 100.0 * progress.min(1.0), now.games));
            now.examples += fresh.len() as u64;
            let lesson = Lesson { settings: &settings, model: &model, watch, is_over: &is_late };
            let (next, ()) = rayon::join(
                || match shard {
                    _ if is_last => Ok(Examples::default()),
                    Some(path) => self.read_shard(path),
                    None => self.subject.play(&lesson, now.games..last_game),
                },
                || student.study(fresh, &settings, progress, if has_shards { &is_stopped } else { &is_late }),
            );
            (fresh, self.weights) = (next?, student.learner.weights());
            if !student.recent.1.value.is_finite() {
                return Err(Error::Failed("the loss has overflowed; go on with a lower --rate".to_owned()));
            }

            let saved = self.log.last().unwrap_or(&first);
            let part = |progress: f64| (progress / CHECKPOINTS.0 + 1e-9).floor();
            let is_due = part(progress) > part(settings.progress(saved.games, saved.seconds))
                || seconds() > saved.seconds + CHECKPOINTS.1;
            if is_last && (now.games > saved.games || !is_stopped()) || is_due && student.recent.0 > 0 {
                now.steps = first.steps + student.steps;
                self.save(&mut now, std::mem::take(&mut student.recent), watch, &seconds)?;
                tell(&now);
            }
            if is_last {
                return Ok(());
            }
            now.games += fresh.games;
        }
    }

    /// Rates the network as it is, and makes it a checkpoint.
    fn save(
        &mut self,
        now: &mut Entry,
        (steps, sums): (u64, Losses),
        watch: &Watch,
        seconds: &dyn Fn() -> f64,
    ) -> Result<(), Error> {
        let mean = |sum: f64| (steps > 0).then(|| sum / steps as f64);
        (now.value_loss, now.policy_loss) =
            (mean(sums.value), mean(sums.policy).filter(|_| self.weights.policy.is_some()));
        (now.checkpoint, now.seconds) = (format!("games-{:09}.safetensors", now.games), seconds());
        let model = self.model(now.games)?;
        let lesson =
            Lesson { settings: &self.settings, model: &model, watch, is_over: &|| watch.is_stopped() };
        now.ratings = self
            .settings
            .opponents
            .iter()
            .map(|spec| self.subject.rate(&lesson, spec))
            .collect::<Result<_, _>>()?;
        now.ratings.retain(|standing| standing.games > 0 && !watch.is_stopped());
        self.log.retain(|entry| entry.checkpoint != now.checkpoint);
        self.log.push(now.clone());
        self.folder.save_checkpoint(&self.log, &self.weights.write())
    }
}

/// Plays `games` with a run's latest network, or as many as `watch` allows, and writes them to a new
/// file instead of learning from them. Gives the numbers of games and of examples.
pub fn write_shard(run: &mut Run, games: u64, path: &Path, watch: &Watch) -> Result<(u64, usize), Error> {
    if path.exists() {
        return Err(InputError::new(format!(
            "{} exists; choose another name",
            quoted(&path.to_string_lossy())
        ))
        .into());
    }
    let first = run.log.last().map_or(0, |last| last.games);
    let model = run.model(first)?;
    let lesson = Lesson { settings: &run.settings, model: &model, watch, is_over: &|| watch.is_stopped() };
    let examples = run.subject.play(&lesson, first..first + games)?;
    folder::replace(path, &examples.write(run.subject.socket(), run.settings.method))?;
    Ok((examples.games, examples.len()))
}
