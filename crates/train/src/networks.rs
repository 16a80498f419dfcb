//! Training a network, by `alphazero` or `td`.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use plyforge_core::{Error, Result, Rng, ensure};
use plyforge_eval::Weights;
use plyforge_plugin::AnyEncoding;
use plyforge_registry::AnyGame;
use plyforge_search::net::{Model, ModelSignature};
use plyforge_selfplay::{
    Examples, GAMES_PER_BATCH, GameSource, Learning, Method, Round, RoundResult, Settings, Snapshot,
    overflow, provenance,
};

use crate::buffer::Buffer;
use crate::fit::{self, Learner, Losses};

/// The optimiser begins afresh at each start, and takes this many steps to reach its rate.
const WARM_UP: f64 = 50.0;

/// The part of a run that follows the gradient.
struct Trainer {
    learner: Learner,
    buffer: Buffer,
    rng: Rng,
    /// The steps since this start, and since the last checkpoint with the sums of their losses.
    steps: u64,
    recent: (u64, Losses),
}

impl Trainer {
    /// Gives the number of its steps.
    fn study(&mut self, examples: Examples, Round { settings, is_over, .. }: &Round, rate: f64) -> u64 {
        let steps = (examples.len() as f64 * settings.reuse / settings.batch as f64).ceil() as u64;
        let before = self.steps;
        self.buffer.add(examples, settings.buffer);
        for _ in (0..steps).take_while(|_| !is_over()) {
            self.steps += 1;
            let rate = rate * (self.steps as f64 / WARM_UP).min(1.0);
            let batch: Vec<_> = (0..settings.batch).map(|_| self.buffer.draw(&mut self.rng)).collect();
            let (losses, (count, sums)) = (self.learner.learn(&batch, rate), self.recent);
            self.recent =
                (count + 1, Losses { value: sums.value + losses.value, policy: sums.policy + losses.policy });
        }
        self.steps - before
    }
}

/// The settings' method at work on a game, from a checkpoint or from nothing.
pub(crate) fn learning(
    game: &AnyGame,
    settings: &Settings,
    checkpoint: Option<&Path>,
) -> Result<Box<dyn Learning>> {
    if settings.method.makes_evaluation() {
        return game.plugin.rules.learn_evaluation(settings, checkpoint);
    }
    Ok(Box::new(NetworkLearning::new(game.plugin.encoding.clone(), settings, checkpoint)?))
}

struct NetworkLearning {
    game: Arc<dyn AnyEncoding>,
    signature: ModelSignature,
    method: Method,
    weights: Weights,
    trainer: Option<Trainer>,
    /// The last round's.
    fresh: Examples,
}

impl NetworkLearning {
    /// With the network of a checkpoint, or else a new one.
    fn new(game: Arc<dyn AnyEncoding>, settings: &Settings, checkpoint: Option<&Path>) -> Result<Self> {
        let (signature, method) = (game.signature()?, settings.method);
        let actions = if method == Method::Td { 0 } else { signature.actions };
        let shape = [signature.inputs, signature.outcomes.count(), actions];
        let mut rng = Rng::new(settings.learning_seed());
        let mut weights = match checkpoint {
            Some(path) => signature.load(path)?,
            None => Weights::random(shape, settings.width, settings.layers, &mut rng),
        };
        ensure!(weights.shape() == shape, "the run's checkpoint is of another method than its settings");
        weights.notes = signature.purpose.notes();
        weights.notes.insert("c".to_owned(), settings.c.to_string());
        Ok(NetworkLearning { game, signature, method, weights, trainer: None, fresh: Examples::default() })
    }

    fn model(&self) -> Result<Arc<Model>> {
        Model::new(&self.signature, &self.weights).map(Arc::new)
    }
}

impl Learning for NetworkLearning {
    fn check(&self, on_gpu: bool, shards: &[PathBuf]) -> Result<(), Error> {
        fit::device(on_gpu)?;
        Ok(shards.iter().try_for_each(|path| Examples::read(path, &self.signature, self.method).map(drop))?)
    }

    fn start(&mut self, settings: &Settings, games: u64, _: u64, on_gpu: bool) -> Result<(), Error> {
        let learner = Learner::new(&self.weights, fit::device(on_gpu)?);
        let rng = Rng::stream(settings.learning_seed(), 1 + games);
        self.trainer =
            Some(Trainer { learner, buffer: Buffer::default(), rng, steps: 0, recent: Default::default() });
        Ok(())
    }

    fn round(&mut self, round: &Round, source: GameSource, rate: f64) -> Result<RoundResult, Error> {
        let (model, fresh) = (self.model()?, std::mem::take(&mut self.fresh));
        let trainer = self.trainer.as_mut().expect("the run has started");
        let (next, steps) = rayon::join(
            || match source {
                GameSource::Shard(path) => Ok(Examples::read(path, &self.signature, self.method)?),
                GameSource::Games(games) => Ok(self.game.play_games(round, &model, games)?),
                GameSource::Cluster(games, remote) => {
                    let shards = remote(self.weights.write(), games, GAMES_PER_BATCH)?;
                    let parts =
                        shards.iter().map(|shard| Examples::from_bytes(shard, &self.signature, self.method));
                    Ok::<_, Error>(Examples::join(&parts.collect::<Result<Vec<_>, _>>()?))
                }
            },
            || trainer.study(fresh, round, rate),
        );
        let notes = std::mem::take(&mut self.weights.notes);
        (self.fresh, self.weights) = (next?, Weights { notes, ..trainer.learner.weights() });
        if !trainer.recent.1.value.is_finite() {
            return Err(overflow());
        }
        Ok(RoundResult { games: self.fresh.games, examples: self.fresh.len() as u64, steps })
    }

    fn snapshot(&mut self, round: &Round, games: u64, _: bool) -> Result<Snapshot, Error> {
        let (steps, sums) =
            self.trainer.as_mut().map(|it| std::mem::take(&mut it.recent)).unwrap_or_default();
        let mean = |sum: f64| (steps > 0).then(|| sum / steps as f64);
        let (game, model) = (self.game.clone(), self.model()?);
        self.weights.notes.extend(provenance(round.settings, games));
        Ok(Snapshot {
            value_loss: mean(sums.value),
            policy_loss: self.weights.policy.as_ref().and(mean(sums.policy)),
            held_out_loss: None,
            file: self.weights.write(),
            player: Box::new(move || Ok(game.bare_player(model.clone()))),
        })
    }

    fn adopt(&mut self, weights: &[u8]) -> Result<()> {
        self.weights = Weights::read(weights)?;
        Ok(())
    }

    fn play_to_bytes(&self, round: &Round, games: Range<u64>) -> Result<(RoundResult, Vec<u8>)> {
        let examples = self.game.play_games(round, &self.model()?, games)?;
        let result = RoundResult { games: examples.games, examples: examples.len() as u64, steps: 0 };
        Ok((result, examples.write(&self.signature, self.method)))
    }
}
