//! Fitting the network to labelled positions, by stochastic gradient descent in floating point.
//!
//! The rows learn from one position at a time, and a row that is seldom used takes longer steps. The few output
//! weights learn by Adam (Kingma and Ba, 2015).

use std::sync::Arc;

use plyforge_core::simd::Simd;
use plyforge_core::{Result, Rng, Seat, ensure, with_simd};
use plyforge_search::Evaluation;
use plyforge_search::memory::prefetch_address;

use super::inputs::{CONTENTS, Inputs, MARGIN, ROWS, SHAPES, STEPS, WORDS};
use super::{Example, Nnue, OUTPUT_STEPS, STAGE, STAGES};
use crate::Othello;
use crate::board::count;
use crate::indices::Indices;
use crate::kernel::{INPUTS, Kernel, UNITS, VIEWS};
use crate::midgame::{DISC, measure_spreads};

/// An output of 1 stands for this many discs.
const SCALE: f32 = 16.0;
/// A row's weight of 1 is stored as this whole number.
const ONE: f32 = 64.0;
const LARGEST_WEIGHT: f32 = 127.0 / ONE;
/// How strongly the sums are drawn toward zero, which keeps most of them from saturating.
const DECAY: f32 = 4e-5;
/// The range of a square's first weights, and the first output weights.
const FIRST_SPREAD: f32 = 0.05;
const FIRST_OUTPUT: f32 = 0.3;
/// An error beyond this many discs counts for no more (Huber's loss).
const LARGEST_ERROR: f32 = 8.0;
/// The rate of a row that every position uses, and that of the output weights.
const ROW_RATE: f32 = 0.003;
const OUTPUT_RATE: f32 = 0.001;
/// A row's rate grows no further when fewer than this share of the positions use it.
const RAREST: f32 = 2e-4;
/// The positions between two steps of the output weights.
const OUTPUT_BATCH: u64 = 1024;
/// The rates rise over this many steps, and fall to nothing over this share of the run.
const WARM_UP: f32 = 20_000.0;
const COOL_DOWN: f32 = 0.7;
/// The positions that are held out, and how many of them the spreads are measured on.
const HELD_OUT: usize = 300_000;
const CALIBRATION: usize = 1000;
/// Positions that are closer together than this are too much alike to be worth measuring both.
const LEAST_GAP: usize = 20;

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Row([f32; 2 * UNITS]);

type OutputWeights = [f32; UNITS / 2];

/// A position's rows, and its label as an output.
#[derive(Clone, Copy)]
struct Sample {
    shared: [usize; 3],
    views: [[usize; INPUTS]; VIEWS],
    stage: usize,
    label: f32,
}

impl Sample {
    #[inline(always)]
    fn new(kernel: impl Kernel, Example { own, other, label }: Example) -> Sample {
        let (moves, empties) =
            ([kernel.moves(own, other), kernel.moves(other, own)], count(!(own | other)) as usize);
        let inputs = Inputs { indices: &Indices::of(&STEPS, own, other), moves, empties };
        Sample {
            shared: inputs.shared_rows().map(|offset| offset / WORDS),
            views: std::array::from_fn(|view| std::array::from_fn(|input| inputs.row(view, input) / WORDS)),
            stage: empties / STAGE % STAGES,
            label: f32::from(label) / DISC as f32 / SCALE,
        }
    }
}

/// What Adam knows of an output weight's gradient.
#[derive(Clone, Copy)]
struct Moments {
    mean: f32,
    square: f32,
}

struct Fit {
    rows: Vec<Row>,
    /// How often each row has been used.
    uses: Vec<f32>,
    output: [OutputWeights; STAGES],
    gradients: [OutputWeights; STAGES],
    moments: [[Moments; UNITS / 2]; STAGES],
    steps: u64,
}

/// Adds a multiple of a row. The sum saturates, as it does in whole numbers.
#[inline(always)]
fn add(to: &mut Row, row: &Row, factor: f32) {
    for (to, weight) in to.0.iter_mut().zip(&row.0) {
        *to = (*to + factor * weight).clamp(-LARGEST_WEIGHT, LARGEST_WEIGHT);
    }
}

impl Fit {
    /// A pattern's row starts as the sum of a random row for what stands on each of its squares, so that rare
    /// contents begin like common ones.
    fn new(rng: &mut Rng) -> Fit {
        let mut rows = vec![Row([0.0; _]); ROWS];
        for pattern in rows[MARGIN..].chunks_mut(CONTENTS).take(SHAPES.len()) {
            for digit in 0..8 {
                let discs = [(); 3].map(|()| Row(std::array::from_fn(|_| rng.unit() as f32 - 0.5)));
                for (index, row) in pattern.iter_mut().enumerate() {
                    add(row, &discs[index / 3usize.pow(digit) % 3], FIRST_SPREAD);
                }
            }
        }
        let (output, gradients) = ([[FIRST_OUTPUT; _]; _], [[0.0; _]; _]);
        let moments = [[Moments { mean: 0.0, square: 1.0 }; _]; _];
        Fit { rows, uses: vec![1.0; ROWS], output, gradients, moments, steps: 0 }
    }

    /// One step down the loss.
    #[inline(always)]
    fn learn(&mut self, sample: &Sample, rate: f32) {
        let (mut shared, mut products) = (Row([0.0; _]), [0.0; UNITS]);
        sample.shared.iter().for_each(|&row| add(&mut shared, &self.rows[row], 1.0));
        let mut sums = [shared; VIEWS];
        for (stored, rows) in sums.iter_mut().zip(&sample.views) {
            let mut sum = shared;
            rows.iter().for_each(|&row| add(&mut sum, &self.rows[row], 1.0));
            for (unit, product) in products.iter_mut().enumerate() {
                *product += if sum.0[unit] > 0.0 { sum.0[unit] * sum.0[UNITS + unit] } else { 0.0 };
            }
            *stored = sum;
        }
        let weights: [f32; UNITS] = std::array::from_fn(|unit| self.output[sample.stage][unit / 2]);
        let error = sample.label
            - products.iter().zip(weights).map(|(product, weight)| product * weight).sum::<f32>();

        let slope = error.clamp(-LARGEST_ERROR / SCALE, LARGEST_ERROR / SCALE);
        for (gradient, pair) in self.gradients[sample.stage].iter_mut().zip(products.as_chunks::<2>().0) {
            *gradient += slope * (pair[0] + pair[1]);
        }
        self.steps += 1;
        let (mut all_views, share) = (Row([0.0; _]), 1.0 / self.steps as f32);
        let row_rate = rate * ROW_RATE;
        for (sum, rows) in sums.iter().zip(&sample.views) {
            let mut step = Row([0.0; _]);
            for (unit, weight) in weights.into_iter().enumerate() {
                let open = if sum.0[unit] > 0.0 { slope * weight } else { 0.0 };
                (step.0[unit], step.0[UNITS + unit]) = (open * sum.0[UNITS + unit], open * sum.0[unit]);
            }
            add(&mut step, sum, -DECAY);
            add(&mut all_views, &step, 1.0);
            for &row in rows {
                self.uses[row] += 1.0;
                add(&mut self.rows[row], &step, row_rate / (self.uses[row] * share + RAREST).sqrt());
            }
        }
        sample.shared.iter().for_each(|&row| add(&mut self.rows[row], &all_views, row_rate));
        if self.steps.is_multiple_of(OUTPUT_BATCH) {
            self.step_output(rate * OUTPUT_RATE);
        }
    }

    fn step_output(&mut self, rate: f32) {
        let weights = self.output.as_flattened_mut().iter_mut().zip(self.moments.as_flattened_mut());
        for ((weight, moments), gradient) in weights.zip(std::mem::take(&mut self.gradients).as_flattened()) {
            moments.mean += 0.1 * (gradient - moments.mean);
            moments.square += 0.005 * (gradient * gradient - moments.square);
            *weight += rate * moments.mean / (moments.square + 1e-6).sqrt();
        }
    }

    /// The network in whole numbers.
    fn quantised(&self, spreads: Vec<f32>) -> Nnue {
        let factor = SCALE * (DISC * OUTPUT_STEPS) as f32 / (ONE * ONE);
        let weights = self.rows.iter().flat_map(|row| row.0).map(|weight| (weight * ONE).round() as i8);
        Nnue::new(
            weights,
            self.output.map(|stage| stage.map(|weight| (weight * factor).round() as i16)),
            spreads,
        )
    }
}

/// Fits a network in this many steps, and returns its file. `report` hears the root mean square error, in discs, on
/// the last examples, which are held out.
pub fn fit_nnue(
    game: &Othello,
    examples: &[Example],
    steps: u64,
    seed: u64,
    report: impl FnOnce(f32),
) -> Result<Vec<u8>> {
    ensure!(examples.len() > 1, "there are too few positions to fit");
    let (examples, held_out) = examples.split_at(examples.len() - HELD_OUT.min(examples.len().div_ceil(20)));
    let mut rng = Rng::new(seed);
    let mut fit = Fit::new(&mut rng);
    with_simd!(game.simd, kernel => kernel.run(#[inline(always)] || {
        // An example and its rows are fetched from memory while earlier ones are learned from.
        let (mut picks, mut next) = ([0; 8], Sample::new(kernel, examples[0]));
        for step in 0..steps {
            let pick = std::mem::replace(&mut picks[step as usize % 8], rng.below(examples.len()));
            prefetch_address(&examples[picks[step as usize % 8]]);
            let sample = std::mem::replace(&mut next, Sample::new(kernel, examples[pick]));
            for &row in next.views.as_flattened() {
                fit.rows[row].0.iter().step_by(16).for_each(prefetch_address);
            }
            let rate = ((steps - step) as f32 / steps as f32 / COOL_DOWN).min(step as f32 / WARM_UP).min(1.0);
            fit.learn(&sample, rate);
        }
    }));

    let network = Arc::new(fit.quantised(Vec::new()));
    let state = |example: &Example| game.state(example.own, example.other, Seat::FIRST);
    let error = |it: &Example| {
        network.evaluate(game, &state(it), Seat::FIRST) - f64::from(it.label) / f64::from(DISC)
    };
    report((held_out.iter().map(|it| error(it).powi(2)).sum::<f64>() / held_out.len() as f64).sqrt() as f32);
    let states =
        Vec::from_iter(held_out.iter().step_by((held_out.len() / CALIBRATION).max(LEAST_GAP)).map(state));
    let spreads = measure_spreads(game, &network, &states)?;
    let notes = [("positions", examples.len() as u64), ("steps", steps), ("seed", seed)];
    Ok(fit.quantised(spreads).write(notes.map(|(name, number)| (name.to_owned(), number.to_string())).into()))
}
