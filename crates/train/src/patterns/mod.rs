//! Training pattern tables: each round plays with the tables so far, and they are then fitted further.

mod fit;
mod games;

use std::collections::VecDeque;
use std::ops::Range;
use std::path::{Path, PathBuf};

use plyforge_core::{InputError, Inputs, Rng};
use plyforge_eval::Tables;
use plyforge_search::Playable;
use plyforge_search::patterns::{Layout, Patterns, load, patterns, purpose};

use self::fit::Fit;
use self::games::{Example, GAMES_PER_BATCH, pack, play, searcher, unpack};
use crate::buffer::MOST_BYTES;
use crate::learning::{GameSource, Learning, RoundResult, RoundSettings, overflow, provenance};
use crate::{Entry, Error, Settings, trial};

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
    fit: Fit,
    /// The latest examples, and the number of all since this start.
    buffer: VecDeque<Example<G>>,
    added: usize,
    rng: Rng,
    errors: Errors,
}

impl<G: Playable> Trainer<G> {
    /// Gives the number of its steps.
    fn study(
        &mut self,
        patterns: &dyn Patterns<G>,
        examples: Vec<Example<G>>,
        round_settings: &RoundSettings,
        rate: f64,
    ) -> u64 {
        let (steps, mut features) =
            ((examples.len() as f64 * round_settings.settings.reuse).ceil() as u64, Inputs::default());
        self.added += examples.len();
        // Early examples are soon outdated, so it keeps no more than half of all.
        let most = round_settings
            .settings
            .buffer
            .min(MOST_BYTES / 2 / size_of::<Example<G>>())
            .min(self.added / 2)
            .max(examples.len());
        self.buffer.drain(..(self.buffer.len() + examples.len()).saturating_sub(most));
        self.buffer.extend(examples);
        let before = self.errors.1;
        for _ in (0..steps).take_while(|step| step % 1024 > 0 || !(round_settings.is_over)()) {
            let (state, label) = &self.buffer[self.rng.below(self.buffer.len())];
            features.0.clear();
            let phase = patterns.features(state, &mut features);
            self.errors.add(self.fit.learn(&features, phase, *label, rate as f32));
        }
        self.errors.1 - before
    }
}

pub(crate) struct PatternLearning<G: Playable> {
    game: G,
    layout: Layout,
    tables: Tables,
    trainer: Option<Trainer<G>>,
    /// The last round's examples, and the latest of those that were held out.
    fresh: Vec<Example<G>>,
    held_out: Vec<Example<G>>,
}

fn refusal(option: &str) -> Error {
    InputError::new(format!("{option} is for networks, not for --method patterns")).into()
}

impl<G: Playable> PatternLearning<G> {
    /// With the tables of a checkpoint, or else empty ones.
    pub fn new(game: G, settings: &Settings, checkpoint: Option<&Path>) -> Result<Self, InputError> {
        if settings.against.is_some() {
            return Err(InputError::new(refusal("--against").to_string()));
        }
        let layout = patterns(&game)?.layout();
        let tables = checkpoint
            .map_or_else(|| Ok(Tables::empty(layout.features, layout.knots)), |path| load(&game, path))?;
        let tables = Tables { spreads: Vec::new(), ..tables };
        Ok(PatternLearning { game, layout, tables, trainer: None, fresh: Vec::new(), held_out: Vec::new() })
    }
}

impl<G: Playable> Learning for PatternLearning<G> {
    fn check(&self, on_gpu: bool, shards: &[PathBuf]) -> Result<(), Error> {
        let unfit = [(on_gpu, "--gpu"), (!shards.is_empty(), "--shards")].into_iter().find(|option| option.0);
        unfit.map_or(Ok(()), |option| Err(refusal(option.1)))
    }

    fn start(&mut self, settings: &Settings, first: &Entry, _: bool) -> Result<(), Error> {
        let (fit, rng) = (
            Fit::new(self.layout, &self.tables, first.examples),
            Rng::stream(settings.learning_seed(), first.games),
        );
        self.trainer =
            Some(Trainer { fit, buffer: VecDeque::new(), added: 0, rng, errors: Errors::default() });
        Ok(())
    }

    fn round(
        &mut self,
        round_settings: &RoundSettings,
        supply: GameSource,
        rate: f64,
    ) -> Result<RoundResult, Error> {
        let (game, patterns, tables) = (&self.game, patterns(&self.game)?, &self.tables);
        let (fresh, trainer) =
            (std::mem::take(&mut self.fresh), self.trainer.as_mut().expect("the run has started"));
        let (batches, steps) = rayon::join(
            || match supply {
                GameSource::Shard(_) => Err(refusal("--shards")),
                GameSource::Games(games) => Ok(play(game, tables, round_settings, games)?),
                GameSource::Cluster(games, remote) => {
                    let answers = remote.play(round_settings, tables.write(), games, GAMES_PER_BATCH)?;
                    Ok(answers
                        .iter()
                        .map(|answer| unpack(game, answer))
                        .collect::<Result<Vec<_>, _>>()?
                        .concat())
                }
            },
            || trainer.study(patterns, fresh, round_settings, rate),
        );
        if !trainer.errors.0.is_finite() {
            return Err(overflow());
        }
        let mut games = 0;
        for (place, examples) in batches?.into_iter().flat_map(|batch| batch.into_iter().enumerate()) {
            games += 1;
            if place == 0 { &mut self.held_out } else { &mut self.fresh }.extend(examples);
        }
        self.held_out.drain(..self.held_out.len().saturating_sub(HELD_OUT));
        self.tables = trainer.fit.tables();
        Ok(RoundResult { games, examples: self.fresh.len() as u64, steps })
    }

    fn checkpoint(
        &mut self,
        round_settings: &RoundSettings,
        entry: &mut Entry,
        is_last: bool,
    ) -> Result<Vec<u8>, Error> {
        let (game, patterns, mut errors) = (&self.game, patterns(&self.game)?, Errors::default());
        let trainer = self.trainer.as_mut().expect("the run has started");
        for (state, label) in &self.held_out {
            let mut features = Inputs::default();
            let phase = patterns.features(state, &mut features);
            errors.add(trainer.fit.error(&features, phase, *label));
        }
        (entry.value_loss, entry.held_out_loss) =
            (std::mem::take(&mut trainer.errors).root_mean_square(), errors.root_mean_square());

        let learned = patterns.learned(self.tables.clone());
        let own = || Ok(Box::new(searcher(game, &learned, round_settings.settings)?) as _);
        let trials = round_settings
            .settings
            .opponents
            .iter()
            .map(|spec| trial::rate(game, round_settings, &own, spec));
        entry.trials = trials.collect::<Result<_, _>>()?;

        // These are drawn apart from the learning, which must not depend on when a checkpoint falls.
        let mut rng = Rng::stream(round_settings.settings.seed(), entry.games);
        let count =
            CALIBRATION[usize::from(is_last && !(round_settings.is_over)())].min(self.held_out.len() / 20);
        let states =
            Vec::from_iter((0..count).map(|_| self.held_out[rng.below(self.held_out.len())].0.clone()));
        let mut tables = Tables {
            notes: purpose(game)?.notes(),
            spreads: learned.measure_spreads(game, &states)?,
            ..self.tables.clone()
        };
        tables.notes.extend(provenance(round_settings.settings, entry.games));
        Ok(tables.write())
    }

    fn adopt(&mut self, weights: &[u8]) -> Result<(), InputError> {
        self.tables = Tables::read(weights)?;
        Ok(())
    }

    fn play_for_another(
        &self,
        round_settings: &RoundSettings,
        games: Range<u64>,
    ) -> Result<Vec<u8>, InputError> {
        pack(&self.game, &play(&self.game, &self.tables, round_settings, games)?)
    }

    fn shard(&mut self, _: &RoundSettings, _: Range<u64>) -> Result<(RoundResult, Vec<u8>), Error> {
        Err(refusal("--write-shard"))
    }
}
