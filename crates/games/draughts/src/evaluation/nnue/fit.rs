//! Fitting the network in floating point, on the cross-entropy.
//!
//! The rows that many positions share are fitted by Adam, a batch at a time. A batch touches few of the windows' rows, so
//! those take a step for each position, which is larger while the window is new.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use plyforge_core::simd::Simd;
use plyforge_core::{Result, Rng, with_simd};
use plyforge_search::SharedEvaluation;
use plyforge_search::solve::MakeSolver;
use plyforge_selfplay::{AdamRow, Learning, Model, Reals, Settings, learn_model};

use super::file::{LARGEST_OUTPUT, MEN_ROWS, OUTPUT_ONE, Row, STAGES, SUM_ONE, WIDTH, Weights, squares_of};
use super::{Nnue, RESOLUTION, material, stage};
use crate::evaluation::army::Army;
use crate::evaluation::features::{self, TO_MOVE, WINDOWS, features};
use crate::{Draughts, State};

/// The ranges of the first weights, and the first bias, with which most sums begin where they are not clipped.
const FIRST_SPREAD: f32 = 0.08;
const FIRST_OUTPUT_SPREAD: f32 = 0.2;
const FIRST_BIAS: f32 = 0.3;
const LARGEST_WEIGHT: f32 = 4.0;
/// A window's rate is the run's times `WINDOW_RATE * (1 + BOOST / sqrt(NEW + times seen))`.
const WINDOW_RATE: f32 = 2.5;
const BOOST: f32 = 300.0;
const NEW: f32 = 3000.0;
/// The share of its rate by which a window's row shrinks in a step.
const WINDOW_DECAY: f32 = 0.002;

/// Where the rows of the men begin among the shared ones, and those of the output.
const MEN: usize = WINDOWS;
const OUTPUT: usize = MEN + MEN_ROWS;

struct NnueModel {
    game: Draughts,
    /// Those of the features before the windows, of the men, and of the output.
    shared: Vec<AdamRow<WIDTH>>,
    windows: Vec<Reals<WIDTH>>,
    seen: Vec<f32>,
    batch: u64,
    examples: u64,
    /// The rows of the state at hand, by role.
    shared_inputs: [Vec<usize>; 2],
    window_inputs: [Vec<usize>; 2],
}

/// Begins to learn the network, from that of a checkpoint or from a random one.
pub(crate) fn learn_nnue(
    game: &Draughts,
    solver: MakeSolver<Draughts>,
    settings: &Settings,
    checkpoint: Option<&Path>,
) -> Result<Box<dyn Learning>> {
    let model = NnueModel::new(game, settings.learning_seed(), settings.batch as u64);
    learn_model(game, solver, Box::new(model), checkpoint)
}

/// The row as the other side has it.
#[inline(always)]
fn swapped(row: &Reals<WIDTH>) -> Reals<WIDTH> {
    let mut swapped = Reals::ZERO;
    swapped.0[..WIDTH / 2].copy_from_slice(&row.0[WIDTH / 2..]);
    swapped.0[WIDTH / 2..].copy_from_slice(&row.0[..WIDTH / 2]);
    swapped
}

impl NnueModel {
    fn new(game: &Draughts, seed: u64, batch: u64) -> NnueModel {
        let (mut rng, windows) = (Rng::new(seed), features::count(&game.variant().board) - WINDOWS);
        let mut shared = vec![AdamRow::new(Reals::ZERO); OUTPUT + STAGES];
        shared[TO_MOVE].weights = Reals([FIRST_BIAS; _]);
        shared[MEN..OUTPUT].fill_with(|| AdamRow::new(Reals::random(FIRST_SPREAD, &mut rng)));
        shared[OUTPUT..].fill(AdamRow::new(Reals::random(FIRST_OUTPUT_SPREAD, &mut rng)));
        NnueModel {
            game: game.clone(),
            shared,
            windows: vec![Reals::ZERO; windows],
            seen: vec![NEW; windows],
            batch,
            examples: 0,
            shared_inputs: Default::default(),
            window_inputs: Default::default(),
        }
    }

    #[inline(always)]
    fn encode(&mut self, state: &State) {
        let (shared, windows, variant) =
            (&mut self.shared_inputs, &mut self.window_inputs, self.game.variant());
        shared.iter_mut().chain(windows.iter_mut()).for_each(Vec::clear);
        features(
            variant,
            state,
            #[inline(always)]
            |feature, role| match feature.checked_sub(WINDOWS) {
                Some(window) => windows[role].push(window),
                None => shared[role].push(feature),
            },
        );
        for (inputs, army) in shared.iter_mut().zip(Army::by_role(&variant.board, state)) {
            inputs.extend(squares_of(&variant.board, [army.men, army.enemy_men]).map(|man| MEN + man));
        }
    }

    /// The clipped sums for the state, which has been encoded, and its expected payoff.
    #[inline(always)]
    fn forward(&self, state: &State) -> (Reals<WIDTH>, f32) {
        let mut sums = Reals::ZERO;
        for role in [1, 0] {
            sums = swapped(&sums);
            for &window in &self.window_inputs[role] {
                sums.add(&self.windows[window], 1.0);
            }
            for &input in &self.shared_inputs[role] {
                sums.add(&self.shared[input].weights, 1.0);
            }
        }
        let output = &self.shared[OUTPUT + stage(&self.game.variant().board, state)].weights;
        let total = sums.clip_and_weigh(output);
        (sums, (total + material(state) as f32 / RESOLUTION as f32).tanh())
    }

    #[inline(always)]
    fn backward(&mut self, state: &State, clipped: &Reals<WIDTH>, error: f32, rate: f32) {
        let output = &mut self.shared[OUTPUT + stage(&self.game.variant().board, state)];
        let mut slopes = output.learn_as_output(clipped, error);
        for role in [0, 1] {
            for &input in &self.shared_inputs[role] {
                self.shared[input].gradient.add(&slopes, 1.0);
            }
            for &window in &self.window_inputs[role] {
                self.seen[window] += 1.0;
                let size = rate * WINDOW_RATE * (1.0 + BOOST / self.seen[window].sqrt());
                for (weight, slope) in self.windows[window].0.iter_mut().zip(&slopes.0) {
                    *weight += size * (slope - WINDOW_DECAY * *weight);
                }
            }
            slopes = swapped(&slopes);
        }
    }

    fn weights(&self) -> Weights {
        let shared = |at: usize, one: i16| Row(self.shared[at].weights.to_whole(one.into()));
        let windows = self.windows.iter().map(|row| Row(row.to_whole(SUM_ONE.into())));
        Weights {
            rows: (0..WINDOWS).map(|feature| shared(feature, SUM_ONE)).chain(windows).collect(),
            men: std::array::from_fn(|man| shared(MEN + man, SUM_ONE)),
            output: std::array::from_fn(|stage| shared(OUTPUT + stage, OUTPUT_ONE)),
        }
    }
}

impl Model<Draughts> for NnueModel {
    fn unit(&self) -> Option<f64> {
        Some(1.0)
    }

    fn adopt(&mut self, file: &[u8]) -> Result<()> {
        let Weights { rows, men, output } = Weights::read(&self.game, file)?;
        let real = |one: i16| move |row: &Row| Reals::from_whole(row.0, one.into());
        let inputs = rows[..WINDOWS].iter().chain(&men).map(real(SUM_ONE));
        self.shared = inputs.chain(output.iter().map(real(OUTPUT_ONE))).map(AdamRow::new).collect();
        self.windows = rows[WINDOWS..].iter().map(real(SUM_ONE)).collect();
        Ok(())
    }

    fn error(&mut self, state: &State, label: f32) -> f32 {
        self.encode(state);
        label - self.forward(state).1
    }

    fn learn(&mut self, state: &State, label: f32, rate: f32) -> f32 {
        self.examples += 1;
        let rate = AdamRow::<WIDTH>::warmed_up(rate, self.examples / self.batch);
        with_simd!(self.game.simd, simd => simd.run(#[inline(always)] || {
            self.encode(state);
            let (clipped, payoff) = self.forward(state);
            self.backward(state, &clipped, label - payoff, rate);
            if self.examples.is_multiple_of(self.batch) {
                let largest_output = f32::from(LARGEST_OUTPUT) / f32::from(OUTPUT_ONE);
                for (place, row) in self.shared.iter_mut().enumerate() {
                    row.step(rate, if place < OUTPUT { LARGEST_WEIGHT } else { largest_output });
                }
            }
            label - payoff
        }))
    }

    fn evaluation(&self) -> Result<SharedEvaluation<Draughts>> {
        Ok(Arc::new(Nnue::read(&self.game, &self.file(BTreeMap::new(), &[])?)?))
    }

    fn file(&self, notes: BTreeMap<String, String>, _: &[State]) -> Result<Vec<u8>> {
        Ok(self.weights().write(&self.game, notes))
    }
}

#[cfg(test)]
mod tests {
    use plyforge_core::conformance::random_game;
    use plyforge_core::simd::Level;
    use plyforge_core::{Game, Position};

    use super::super::SHIPPED;
    use super::*;
    use crate::tests::variants;

    fn random_states(game: &Draughts) -> Vec<State> {
        (0..20).flat_map(|seed| random_game(&Position::new(game.clone()), seed).states().to_vec()).collect()
    }

    #[test]
    fn on_every_path_the_search_sees_the_value_that_was_fitted() {
        for game in variants() {
            let mut model = NnueModel::new(&game, 1, 16);
            model.adopt(SHIPPED[game.index]()).unwrap();
            let network = model.evaluation().unwrap();
            for state in random_states(&game) {
                let value =
                    |simd| network.evaluate(&Draughts { simd, ..game }, &state, game.viewpoint(&state));
                let error = model.error(&state, value(game.simd).tanh() as f32);
                assert!(error.abs() < 0.005, "{error} in {state:?}");
                assert!(Level::available().into_iter().all(|simd| value(simd) == value(game.simd)));
            }
        }
    }

    #[test]
    fn a_new_network_learns_what_no_sum_of_weights_can_say() {
        let game = crate::tests::game("russian");
        let (mut model, states) = (NnueModel::new(&game, 1, 16), random_states(&game));
        let corners = [1, 32].map(|number| game.variant().board.numbered(number).unwrap());
        let label = |state: &State| {
            let [first, last] = corners.map(|square| (state.own | state.other) & square != 0);
            if first == last { 0.5 } else { -0.5 }
        };
        let mut rng = Rng::new(1);
        for _ in 0..100_000 {
            let state = &states[rng.below(states.len())];
            model.learn(state, label(state), 0.002);
        }
        let errors: f32 = states.iter().map(|state| model.error(state, label(state)).abs()).sum();
        assert!(errors < 0.1 * states.len() as f32, "{errors}");
    }
}
