//! Training an evaluation for the tuned search, as pattern tables or as an NNUE: each round plays with the weights so
//! far, and they are then fitted further.

mod games;
mod model;
mod nnue;
mod patterns;
mod rows;
mod shard;

use std::collections::VecDeque;
use std::ops::Range;
use std::path::{Path, PathBuf};

use plyforge_core::{Error, Result, Rng, bail, quoted};
use plyforge_eval::read_file;
use plyforge_search::memory::prefetch_address;
use plyforge_search::patterns::Patterns;
use plyforge_search::solve::MakeSolver;
use plyforge_search::{AnyPlayer, Playable};

use self::games::{Example, GAMES_PER_BATCH, SelfPlay, searcher};
pub use self::model::Model;
use self::nnue::NnueModel;
use self::patterns::PatternModel;
pub use self::rows::{AdamRow, Reals};
use self::shard::ShardFormat;
use crate::Settings;
use crate::examples::MOST_BYTES;
use crate::learning::{GameSource, Learning, Round, RoundResult, Snapshot, overflow, provenance};

/// The held-out positions that a selective search's spreads are measured on: at a checkpoint, and at the last.
const CALIBRATION: [usize; 2] = [60, 1000];
/// The latest held-out positions that are kept.
const HELD_OUT: usize = 20_000;

/// Squared errors, and their number.
#[derive(Default)]
struct Errors(f64, u64);

impl Errors {
    fn add(&mut self, error: f32) {
        *self = Errors(self.0 + f64::from(error * error), self.1 + 1);
    }

    fn root_mean_square(self) -> Option<f64> {
        (self.1 > 0).then(|| (self.0 / self.1 as f64).sqrt())
    }
}

/// The part of a run that fits.
struct Trainer<G: Playable> {
    model: Box<dyn Model<G>>,
    /// The latest examples, and the number of all that the run has had.
    buffer: VecDeque<Example<G>>,
    added: usize,
    rng: Rng,
    errors: Errors,
}

impl<G: Playable> Trainer<G> {
    /// Gives the number of its steps.
    fn study(&mut self, examples: Vec<Example<G>>, round: &Round, rate: f64) -> u64 {
        let steps = (examples.len() as f64 * round.settings.reuse).ceil() as u64;
        self.added += examples.len();
        // Early examples are soon outdated, so it keeps no more than half of all.
        let in_memory = MOST_BYTES / 2 / size_of::<Example<G>>();
        let most = round.settings.buffer.min(in_memory).min(self.added / 2).max(examples.len());
        self.buffer.drain(..(self.buffer.len() + examples.len()).saturating_sub(most));
        self.buffer.extend(examples);
        let (before, mut next) = (self.errors.1, 0);
        for _ in (0..steps).take_while(|step| step % 1024 > 0 || !(round.is_over)()) {
            // The next example is fetched from memory while this one is learned from.
            let (state, label) =
                &self.buffer[std::mem::replace(&mut next, self.rng.below(self.buffer.len()))];
            prefetch_address(&self.buffer[next].0);
            prefetch_address(&self.buffer[next].1);
            self.errors.add(self.model.learn(state, *label, rate as f32));
        }
        self.errors.1 - before
    }
}

struct EvaluationLearning<G: Playable> {
    game: G,
    solver: MakeSolver<G>,
    shards: ShardFormat<G>,
    trainer: Trainer<G>,
    /// The last round's examples, and the latest of those that were held out.
    fresh: Vec<Example<G>>,
    held_out: Vec<Example<G>>,
}

/// Begins to learn a game's pattern tables, from those of a checkpoint or from empty ones.
pub fn learn_patterns<G: Patterns>(
    game: &G,
    solver: MakeSolver<G>,
    checkpoint: Option<&Path>,
) -> Result<Box<dyn Learning>> {
    learn_model(game, solver, Box::new(PatternModel::new(game)?), checkpoint)
}

/// Begins to learn an NNUE for a game, from that of a checkpoint or from a random one.
pub fn learn_nnue<G: Playable>(
    game: &G,
    solver: MakeSolver<G>,
    settings: &Settings,
    checkpoint: Option<&Path>,
) -> Result<Box<dyn Learning>> {
    learn_model(game, solver, Box::new(NnueModel::new(game, settings)?), checkpoint)
}

/// Begins to learn any kind of evaluation, from the weights of a checkpoint or from those that the model has.
pub fn learn_model<G: Playable>(
    game: &G,
    solver: MakeSolver<G>,
    mut model: Box<dyn Model<G>>,
    checkpoint: Option<&Path>,
) -> Result<Box<dyn Learning>> {
    if let Some(path) = checkpoint {
        let adopted = read_file(path).and_then(|file| model.adopt(&file));
        adopted.map_err(|error| error.at(quoted(&path.to_string_lossy())))?;
    }
    let shards = ShardFormat { game: game.clone(), has_payoffs: model.unit().is_some() };
    let trainer =
        Trainer { model, buffer: VecDeque::new(), added: 0, rng: Rng::new(0), errors: Errors::default() };
    Ok(Box::new(EvaluationLearning {
        game: game.clone(),
        solver,
        shards,
        trainer,
        fresh: Vec::new(),
        held_out: Vec::new(),
    }))
}

impl<G: Playable> EvaluationLearning<G> {
    fn self_play(&self) -> Result<SelfPlay<G>> {
        let model = &self.trainer.model;
        Ok(SelfPlay {
            game: self.game.clone(),
            solver: self.solver,
            evaluation: model.evaluation()?,
            unit: model.unit(),
        })
    }
}

impl<G: Playable> Learning for EvaluationLearning<G> {
    fn check(&self, on_gpu: bool, shards: &[PathBuf]) -> Result<(), Error> {
        if on_gpu {
            bail!("--gpu is for the methods alphazero and td");
        }
        Ok(shards.iter().try_for_each(|path| self.shards.read(path).map(drop))?)
    }

    fn start(&mut self, settings: &Settings, games: u64, examples: u64, _: bool) -> Result<(), Error> {
        self.trainer.model.start(examples);
        self.trainer.added = examples as usize;
        self.trainer.rng = Rng::stream(settings.learning_seed(), games);
        Ok(())
    }

    fn round(&mut self, round: &Round, source: GameSource, rate: f64) -> Result<RoundResult, Error> {
        let (self_play, fresh) = (self.self_play()?, std::mem::take(&mut self.fresh));
        let is_remote = matches!(source, GameSource::Cluster(..));
        let weights = if is_remote { self.trainer.model.file(Default::default(), &[])? } else { Vec::new() };
        let (batches, steps) = rayon::join(
            || match source {
                GameSource::Shard(path) => Ok::<_, Error>(self.shards.read(path)?),
                GameSource::Games(games) => Ok(self_play.play(round, games)?),
                GameSource::Cluster(games, remote) => {
                    let answers = remote(weights, games, GAMES_PER_BATCH)?;
                    let parts = answers.iter().map(|answer| self.shards.parse(answer));
                    Ok(parts.collect::<Result<Vec<_>, _>>()?.concat())
                }
            },
            || self.trainer.study(fresh, round, rate),
        );
        if !self.trainer.errors.0.is_finite() {
            return Err(overflow());
        }
        let mut games = 0;
        for (place, examples) in batches?.into_iter().flat_map(|batch| batch.into_iter().enumerate()) {
            games += 1;
            if place == 0 { &mut self.held_out } else { &mut self.fresh }.extend(examples);
        }
        self.held_out.drain(..self.held_out.len().saturating_sub(HELD_OUT));
        Ok(RoundResult { games, examples: self.fresh.len() as u64, steps })
    }

    fn snapshot(&mut self, round: &Round, games: u64, is_last: bool) -> Result<Snapshot, Error> {
        let (model, mut errors) = (&mut self.trainer.model, Errors::default());
        self.held_out.iter().for_each(|(state, label)| errors.add(model.error(state, *label)));

        // These are drawn apart from the learning, which must not depend on when a checkpoint falls.
        let mut rng = Rng::stream(round.settings.seed(), games);
        let count = CALIBRATION[usize::from(is_last && !(round.is_over)())].min(self.held_out.len() / 20);
        let states =
            Vec::from_iter((0..count).map(|_| self.held_out[rng.below(self.held_out.len())].0.clone()));
        let (game, evaluation) = (self.game.clone(), model.evaluation()?);
        let Settings { method, depth, .. } = *round.settings;
        let player = move || {
            Ok(AnyPlayer::erase(&game, method.name(), Box::new(searcher(&game, &evaluation, depth)?)))
        };
        Ok(Snapshot {
            value_loss: std::mem::take(&mut self.trainer.errors).root_mean_square(),
            policy_loss: None,
            held_out_loss: errors.root_mean_square(),
            file: model.file(provenance(round.settings, games).into(), &states)?,
            player: Box::new(player),
        })
    }

    fn adopt(&mut self, weights: &[u8]) -> Result<()> {
        self.trainer.model.adopt(weights)
    }

    fn play_to_bytes(&self, round: &Round, games: Range<u64>) -> Result<(RoundResult, Vec<u8>)> {
        let batches = self.self_play()?.play(round, games)?;
        let examples = batches.iter().flatten().flatten().count() as u64;
        let result = RoundResult { games: batches.iter().flatten().count() as u64, examples, steps: 0 };
        Ok((result, self.shards.write(&batches)))
    }
}
