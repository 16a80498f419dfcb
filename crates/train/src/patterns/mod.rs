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
use self::games::{Example, LOT, pack, play, searcher, unpack};
use crate::buffer::MOST_BYTES;
use crate::learning::{Harvest, Learning, Lesson, Supply, overflow, provenance};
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
struct Student<G: Playable> {
    fit: Fit,
    /// The latest examples, and the number of all since this start.
    buffer: VecDeque<Example<G>>,
    added: usize,
    rng: Rng,
    errors: Errors,
}

impl<G: Playable> Student<G> {
    /// Gives the number of its steps.
    fn study(
        &mut self,
        patterns: &dyn Patterns<G>,
        examples: Vec<Example<G>>,
        lesson: &Lesson,
        rate: f64,
    ) -> u64 {
        let (steps, mut features) =
            ((examples.len() as f64 * lesson.settings.reuse).ceil() as u64, Inputs::default());
        self.added += examples.len();
        // Early examples are soon outdated, so it keeps no more than half of all.
        let most = lesson
            .settings
            .buffer
            .min(MOST_BYTES / 2 / size_of::<Example<G>>())
            .min(self.added / 2)
            .max(examples.len());
        self.buffer.drain(..(self.buffer.len() + examples.len()).saturating_sub(most));
        self.buffer.extend(examples);
        let before = self.errors.1;
        for _ in (0..steps).take_while(|step| step % 1024 > 0 || !(lesson.is_over)()) {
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
    student: Option<Student<G>>,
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
        Ok(PatternLearning { game, layout, tables, student: None, fresh: Vec::new(), held_out: Vec::new() })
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
        self.student =
            Some(Student { fit, buffer: VecDeque::new(), added: 0, rng, errors: Errors::default() });
        Ok(())
    }

    fn round(&mut self, lesson: &Lesson, supply: Supply, rate: f64) -> Result<Harvest, Error> {
        let (game, patterns, tables) = (&self.game, patterns(&self.game)?, &self.tables);
        let (fresh, student) =
            (std::mem::take(&mut self.fresh), self.student.as_mut().expect("the run has started"));
        let (lots, steps) = rayon::join(
            || match supply {
                Supply::Shard(_) => Err(refusal("--shards")),
                Supply::Games(games) => Ok(play(game, tables, lesson, games)?),
                Supply::Away(games, outpost) => {
                    let answers = outpost.play(lesson, tables.write(), games, LOT)?;
                    Ok(answers
                        .iter()
                        .map(|answer| unpack(game, answer))
                        .collect::<Result<Vec<_>, _>>()?
                        .concat())
                }
            },
            || student.study(patterns, fresh, lesson, rate),
        );
        if !student.errors.0.is_finite() {
            return Err(overflow());
        }
        let mut games = 0;
        for (place, examples) in lots?.into_iter().flat_map(|lot| lot.into_iter().enumerate()) {
            games += 1;
            if place == 0 { &mut self.held_out } else { &mut self.fresh }.extend(examples);
        }
        self.held_out.drain(..self.held_out.len().saturating_sub(HELD_OUT));
        self.tables = student.fit.tables();
        Ok(Harvest { games, examples: self.fresh.len() as u64, steps })
    }

    fn checkpoint(&mut self, lesson: &Lesson, entry: &mut Entry, is_last: bool) -> Result<Vec<u8>, Error> {
        let (game, patterns, mut errors) = (&self.game, patterns(&self.game)?, Errors::default());
        let student = self.student.as_mut().expect("the run has started");
        for (state, label) in &self.held_out {
            let mut features = Inputs::default();
            let phase = patterns.features(state, &mut features);
            errors.add(student.fit.error(&features, phase, *label));
        }
        (entry.value_loss, entry.held_out_loss) =
            (std::mem::take(&mut student.errors).root_mean_square(), errors.root_mean_square());

        let learned = patterns.learned(self.tables.clone());
        let own = || Ok(Box::new(searcher(game, &learned, lesson.settings)?) as _);
        let trials = lesson.settings.opponents.iter().map(|spec| trial::rate(game, lesson, &own, spec));
        entry.trials = trials.collect::<Result<_, _>>()?;

        // These are drawn apart from the learning, which must not depend on when a checkpoint falls.
        let mut rng = Rng::stream(lesson.settings.seed(), entry.games);
        let count = CALIBRATION[usize::from(is_last && !(lesson.is_over)())].min(self.held_out.len() / 20);
        let states =
            Vec::from_iter((0..count).map(|_| self.held_out[rng.below(self.held_out.len())].0.clone()));
        let mut tables = Tables {
            notes: purpose(game)?.notes(),
            spreads: learned.measure_spreads(game, &states)?,
            ..self.tables.clone()
        };
        tables.notes.extend(provenance(lesson.settings, entry.games));
        Ok(tables.write())
    }

    fn adopt(&mut self, weights: &[u8]) -> Result<(), InputError> {
        self.tables = Tables::read(weights)?;
        Ok(())
    }

    fn play_for_another(&self, lesson: &Lesson, games: Range<u64>) -> Result<Vec<u8>, InputError> {
        pack(&self.game, &play(&self.game, &self.tables, lesson, games)?)
    }

    fn shard(&mut self, _: &Lesson, _: Range<u64>) -> Result<(Harvest, Vec<u8>), Error> {
        Err(refusal("--write-shard"))
    }
}
