//! Fitting an NNUE in floating point, on the cross-entropy.

use std::collections::BTreeMap;

use plyforge_core::simd::{Level, Simd};
use plyforge_core::{Inputs, Result, Rng, with_simd};
use plyforge_eval::{NNUE_WIDTH, Nnue, Row};
use plyforge_search::{Playable, SharedEvaluation, nnue};

use super::model::Model;
use super::rows::{self, AdamRow};
use crate::Settings;

/// The range of the first weights, and the first bias, with which most sums begin where they are not clipped.
const FIRST_SPREAD: f32 = 0.08;
const FIRST_BIAS: f32 = 0.25;
/// With no larger weight in a row, sixty inputs cannot overflow a 16-bit sum.
const LARGEST_WEIGHT: f32 = 2.0;
const LARGEST_OUTPUT_WEIGHT: f32 = Nnue::LARGEST_OUTPUT_WEIGHT as f32 / Nnue::ONE[1];

type Reals = rows::Reals<NNUE_WIDTH>;

/// A game's network. Its tables have a row for each input, then the bias, and then the two rows of the output.
pub(super) struct NnueModel<G> {
    game: G,
    level: Level,
    rows: Vec<AdamRow<NNUE_WIDTH>>,
    batch: u64,
    examples: u64,
    inputs: [Inputs; 2],
}

impl<G: Playable> NnueModel<G> {
    /// A network with small random weights.
    pub fn new(game: &G, settings: &Settings) -> Result<Self> {
        let (inputs, mut rng) = (nnue::purpose(game)?.1, Rng::new(settings.learning_seed()));
        let mut rows =
            Vec::from_iter((0..inputs + 3).map(|_| AdamRow::new(Reals::random(FIRST_SPREAD, &mut rng))));
        rows[inputs].weights.0.fill(FIRST_BIAS);
        Ok(NnueModel {
            game: game.clone(),
            level: Level::chosen()?,
            rows,
            batch: settings.batch as u64,
            examples: 0,
            inputs: Default::default(),
        })
    }

    /// The place of the bias.
    #[inline(always)]
    fn bias(&self) -> usize {
        self.rows.len() - 3
    }

    fn encode(&mut self, state: &G::State) {
        self.inputs.iter_mut().for_each(|inputs| inputs.0.clear());
        self.game.encoding().inspect(|encoding| encoding.encode_for_nnue(state, &mut self.inputs));
    }

    /// Both sides' clipped sums for the inputs, and the expected payoff.
    #[inline(always)]
    fn forward(&self) -> ([Reals; 2], f32) {
        let (mut sides, mut total) = ([self.rows[self.bias()].weights; 2], 0.0);
        for (side, sums) in sides.iter_mut().enumerate() {
            for &(input, value) in &self.inputs[side].0 {
                sums.add(&self.rows[input as usize].weights, value);
            }
            total += sums.clip_and_weigh(&self.rows[self.bias() + 1 + side].weights);
        }
        (sides, total.tanh())
    }

    /// Adds to the batch's gradients.
    #[inline(always)]
    fn backward(&mut self, sides: &[Reals; 2], error: f32) {
        let bias = self.bias();
        for (side, clipped) in sides.iter().enumerate() {
            let slopes = self.rows[bias + 1 + side].learn_as_output(clipped, error);
            self.rows[bias].gradient.add(&slopes, 1.0);
            for &(input, value) in &self.inputs[side].0 {
                self.rows[input as usize].gradient.add(&slopes, value);
            }
        }
    }

    #[inline(always)]
    fn step(&mut self, rate: f32) {
        let (rate, bias) = (AdamRow::<NNUE_WIDTH>::warmed_up(rate, self.examples / self.batch), self.bias());
        for (place, row) in self.rows.iter_mut().enumerate() {
            row.step(rate, if place > bias { LARGEST_OUTPUT_WEIGHT } else { LARGEST_WEIGHT });
        }
    }
}

impl<G: Playable> Model<G> for NnueModel<G> {
    fn unit(&self) -> Option<f64> {
        Some(self.game.nnue_unit())
    }

    fn adopt(&mut self, file: &[u8]) -> Result<()> {
        let Nnue { rows, output, .. } = nnue::read(&self.game, file)?;
        let real = |one: f32| move |row: Row| AdamRow::new(Reals::from_whole(row.0, one));
        self.rows = rows.into_iter().map(real(Nnue::ONE[0])).chain(output.map(real(Nnue::ONE[1]))).collect();
        Ok(())
    }

    fn error(&mut self, state: &G::State, label: f32) -> f32 {
        self.encode(state);
        label - self.forward().1
    }

    fn learn(&mut self, state: &G::State, label: f32, rate: f32) -> f32 {
        self.encode(state);
        self.examples += 1;
        with_simd!(self.level, simd => simd.run(#[inline(always)] || {
            let (sides, payoff) = self.forward();
            self.backward(&sides, label - payoff);
            if self.examples.is_multiple_of(self.batch) {
                self.step(rate);
            }
            label - payoff
        }))
    }

    fn evaluation(&self) -> Result<SharedEvaluation<G>> {
        nnue::evaluation(&self.game, &self.file(BTreeMap::new(), &[])?)
    }

    fn file(&self, mut notes: BTreeMap<String, String>, _: &[G::State]) -> Result<Vec<u8>> {
        notes.extend(nnue::purpose(&self.game)?.0.notes());
        let whole = |row: &AdamRow<NNUE_WIDTH>, one: f32| Row(row.weights.to_whole(one));
        let rows = self.rows[..=self.bias()].iter().map(|row| whole(row, Nnue::ONE[0])).collect();
        let output = [1, 2].map(|side| whole(&self.rows[self.bias() + side], Nnue::ONE[1]));
        Ok(Nnue { notes, rows, output }.write())
    }
}
