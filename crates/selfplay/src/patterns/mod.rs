//! Training pattern tables: each round plays with the tables so far, and they are then fitted further.

mod fit;
mod games;

use std::collections::VecDeque;
use std::ops::Range;
use std::path::{Path, PathBuf};

use plyforge_core::{Error, InputError, Inputs, Result, Rng, input_error};
use plyforge_eval::Tables;
use plyforge_search::AnyPlayer;
use plyforge_search::patterns::{Layout, Patterns, layout, load, purpose};
use plyforge_search::solve::MakeSolver;

use self::fit::Fit;
use self::games::{Example, GAMES_PER_BATCH, pack, play, searcher, unpack};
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
struct Trainer<G: Patterns> {
    fit: Fit,
    /// The latest examples, and the number of all since this start.
    buffer: VecDeque<Example<G>>,
    added: usize,
    rng: Rng,
    errors: Errors,
}

impl<G: Patterns> Trainer<G> {
    /// Gives the number of its steps.
    fn study(&mut self, game: &G, examples: Vec<Example<G>>, round: &Round, rate: f64) -> u64 {
        let (steps, mut features) =
            ((examples.len() as f64 * round.settings.reuse).ceil() as u64, Inputs::default());
        self.added += examples.len();
        // Early examples are soon outdated, so it keeps no more than half of all.
        let in_memory = MOST_BYTES / 2 / size_of::<Example<G>>();
        let most = round.settings.buffer.min(in_memory).min(self.added / 2).max(examples.len());
        self.buffer.drain(..(self.buffer.len() + examples.len()).saturating_sub(most));
        self.buffer.extend(examples);
        let before = self.errors.1;
        for _ in (0..steps).take_while(|step| step % 1024 > 0 || !(round.is_over)()) {
            let (state, label) = &self.buffer[self.rng.below(self.buffer.len())];
            features.0.clear();
            let phase = game.features(state, &mut features);
            self.errors.add(self.fit.learn(&features, phase, *label, rate as f32));
        }
        self.errors.1 - before
    }
}

struct PatternLearning<G: Patterns> {
    game: G,
    solver: MakeSolver<G>,
    layout: Layout,
    tables: Tables,
    trainer: Option<Trainer<G>>,
    /// The last round's examples, and the latest of those that were held out.
    fresh: Vec<Example<G>>,
    held_out: Vec<Example<G>>,
}

fn refusal(option: &str) -> InputError {
    input_error!("{option} is for networks, not for --method patterns")
}

/// Begins to learn a game's pattern tables, from those of a checkpoint or from empty ones.
pub fn learn_patterns<G: Patterns>(
    game: &G,
    solver: MakeSolver<G>,
    settings: &Settings,
    checkpoint: Option<&Path>,
) -> Result<Box<dyn Learning>> {
    if settings.against.is_some() {
        return Err(refusal("--against"));
    }
    let layout = layout(game)?;
    let tables = checkpoint
        .map_or_else(|| Ok(Tables::empty(layout.features, layout.knots)), |path| load(game, path))?;
    let tables = Tables { spreads: Vec::new(), ..tables };
    let (fresh, held_out) = Default::default();
    let game = game.clone();
    Ok(Box::new(PatternLearning { game, solver, layout, tables, trainer: None, fresh, held_out }))
}

impl<G: Patterns> Learning for PatternLearning<G> {
    fn check(&self, on_gpu: bool, shards: &[PathBuf]) -> Result<(), Error> {
        let unfit = [(on_gpu, "--gpu"), (!shards.is_empty(), "--shards")].into_iter().find(|option| option.0);
        unfit.map_or(Ok(()), |option| Err(refusal(option.1).into()))
    }

    fn start(&mut self, settings: &Settings, games: u64, examples: u64, _: bool) -> Result<(), Error> {
        let (fit, rng) =
            (Fit::new(self.layout, &self.tables, examples), Rng::stream(settings.learning_seed(), games));
        self.trainer =
            Some(Trainer { fit, buffer: VecDeque::new(), added: 0, rng, errors: Errors::default() });
        Ok(())
    }

    fn round(&mut self, round: &Round, source: GameSource, rate: f64) -> Result<RoundResult, Error> {
        let (game, solver, tables) = (&self.game, self.solver, &self.tables);
        let (fresh, trainer) =
            (std::mem::take(&mut self.fresh), self.trainer.as_mut().expect("the run has started"));
        let (batches, steps) = rayon::join(
            || match source {
                GameSource::Shard(_) => Err(Error::from(refusal("--shards"))),
                GameSource::Games(games) => Ok(play(game, solver, tables, round, games)?),
                GameSource::Cluster(games, remote) => {
                    let answers = remote(tables.write(), games, GAMES_PER_BATCH)?;
                    let parts = answers.iter().map(|answer| unpack(game, answer));
                    Ok(parts.collect::<Result<Vec<_>, _>>()?.concat())
                }
            },
            || trainer.study(game, fresh, round, rate),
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

    fn snapshot(&mut self, round: &Round, games: u64, is_last: bool) -> Result<Snapshot, Error> {
        let (game, mut errors) = (&self.game, Errors::default());
        let trainer = self.trainer.as_mut().expect("the run has started");
        for (state, label) in &self.held_out {
            let mut features = Inputs::default();
            let phase = game.features(state, &mut features);
            errors.add(trainer.fit.error(&features, phase, *label));
        }
        let value_loss = std::mem::take(&mut trainer.errors).root_mean_square();
        let learned = game.learned(self.tables.clone());

        // These are drawn apart from the learning, which must not depend on when a checkpoint falls.
        let mut rng = Rng::stream(round.settings.seed(), games);
        let count = CALIBRATION[usize::from(is_last && !(round.is_over)())].min(self.held_out.len() / 20);
        let states =
            Vec::from_iter((0..count).map(|_| self.held_out[rng.below(self.held_out.len())].0.clone()));
        let mut tables = Tables {
            notes: purpose(game)?.notes(),
            spreads: learned.clone().measure_spreads(game, &states)?,
            ..self.tables.clone()
        };
        tables.notes.extend(provenance(round.settings, games));
        let (game, depth) = (game.clone(), round.settings.depth);
        let player = Box::new(move || {
            Ok(AnyPlayer::erase(&game, "patterns", Box::new(searcher(&game, &learned, depth)?)))
        });
        Ok(Snapshot {
            value_loss,
            policy_loss: None,
            held_out_loss: errors.root_mean_square(),
            file: tables.write(),
            player,
        })
    }

    fn adopt(&mut self, weights: &[u8]) -> Result<()> {
        self.tables = Tables::read(weights)?;
        Ok(())
    }

    fn play_to_bytes(&self, round: &Round, games: Range<u64>) -> Result<(RoundResult, Vec<u8>)> {
        let batches = play(&self.game, self.solver, &self.tables, round, games)?;
        let examples = batches.iter().flatten().flatten().count() as u64;
        let result = RoundResult { games: batches.iter().flatten().count() as u64, examples, steps: 0 };
        Ok((result, pack(&self.game, &batches)?))
    }
}
