//! `nnue`: a small network whose value is the expected final score.
//!
//! Where `patterns` has one weight for what stands on a pattern, the network has a row of them. Each view of the
//! board adds up its rows, and so can weigh its patterns and the legal moves near them together. The sum feeds
//! gated linear units (Shazeer, "GLU Variants Improve Transformer", 2020), whose weighted total is the value.

mod evaluation;
mod fit;
mod games;
mod inputs;

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock, OnceLock};

use plyforge_core::simd::Portable;
use plyforge_core::{InputError, Result, shipped};
use plyforge_eval::{Array, Contents, Purpose};

pub use self::fit::fit_nnue;
pub use self::games::{Example, play_nnue_games};
use self::inputs::{Inputs, ROWS, STEPS, WORDS};
use crate::board::{Board, count, each};
use crate::indices::{Indices, Steps};
use crate::kernel::{INPUTS, Kernel, OutputWeights, Row, UNITS, VIEWS};
use crate::midgame::{DISC, Estimator};
use crate::solver::Discs;

pub(crate) const KIND: &str = "nnue";
/// A stage of the game, which has its own output weights, spans this many empty squares.
const STAGE: usize = 4;
const STAGES: usize = 64 / STAGE;
/// With fewer empty squares the value is found by search, so the network never learns those positions.
const FEWEST_EMPTIES: i32 = 5;
/// The output counts this many steps to one step of value.
const OUTPUT_STEPS: i32 = 1 << 12;

static BOARD: LazyLock<Board> = LazyLock::new(|| Board::new(8));

type Table = [i8; ROWS * size_of::<Row>()];

/// The network.
pub(crate) struct Nnue {
    /// The table begins at `start`, so that each row has a cache line of its own.
    weights: Vec<i8>,
    start: usize,
    output: [OutputWeights; STAGES],
    /// For the selective search's margins.
    pub spreads: Vec<f32>,
}

fn purpose() -> Purpose {
    Purpose { game: "othello".to_owned(), encoding: 1 }
}

impl Nnue {
    /// The network that comes with the game. All players share it.
    pub(crate) fn shipped() -> Arc<Nnue> {
        static SHIPPED: OnceLock<Arc<Nnue>> = OnceLock::new();
        let read = || Nnue::read(shipped!("learned/nnue.safetensors")).expect("the shipped network reads");
        SHIPPED.get_or_init(|| Arc::new(read())).clone()
    }

    fn new(rows: impl Iterator<Item = i8>, output: [OutputWeights; STAGES], spreads: Vec<f32>) -> Nnue {
        let mut weights: Vec<i8> = Vec::with_capacity(size_of::<Table>() + size_of::<Row>());
        let start = weights.as_ptr().addr().wrapping_neg() % size_of::<Row>();
        weights.resize(start, 0);
        weights.extend(rows);
        Nnue { weights, start, output, spreads }
    }

    #[inline(always)]
    fn table(&self) -> &Table {
        self.weights[self.start..].first_chunk().expect("the table is whole")
    }

    pub(crate) fn read(file: &[u8]) -> Result<Nnue> {
        let mut contents = Contents::read(file, KIND)?;
        purpose().check(&contents.notes)?;
        let spreads = contents.reals("spreads")?.1;
        match ["rows", "output"].map(|name| contents.tensors.remove(name)) {
            [Some((shape, Array::Bytes(rows))), Some((_, Array::Shorts(output)))]
                if shape == [ROWS, 2 * UNITS]
                    && let Ok(output) = output.as_chunks().0.try_into() =>
            {
                Ok(Nnue::new(rows.into_iter().map(u8::cast_signed), output, spreads))
            }
            _ => Err(InputError::new("the file is damaged: its weights are missing")),
        }
    }

    /// Its file, with `notes` on how it was made.
    fn write(&self, mut notes: BTreeMap<String, String>) -> Vec<u8> {
        notes.extend(purpose().notes());
        Contents { notes, ..Contents::default() }
            .with(
                "rows",
                &[ROWS, 2 * UNITS],
                Array::Bytes(self.table().iter().map(|it| it.cast_unsigned()).collect()),
            )
            .with("output", &[STAGES, UNITS / 2], Array::Shorts(self.output.as_flattened().to_vec()))
            .with("spreads", &[self.spreads.len()], Array::Reals(self.spreads.clone()))
            .write(KIND)
    }
}

#[inline(always)]
fn row(table: &Table, offset: usize) -> &Row {
    table[offset * (size_of::<Row>() / WORDS)..].first_chunk().expect("the row is in the table")
}

/// The score with perfect play, by minimax.
#[cold]
fn final_score(own: u64, other: u64) -> i32 {
    let after = |square| {
        let Discs { own, other } = Discs { own, other }.after(square, Portable.flips(own, other, square));
        -final_score(own, other)
    };
    match each(Portable.moves(own, other)).map(after).max() {
        Some(best) => best,
        None if Portable.moves(other, own) != 0 => -final_score(other, own),
        None => BOARD.final_margin(own, other),
    }
}

impl Estimator for Nnue {
    const STEPS: &Steps = &STEPS;

    #[inline(always)]
    fn estimate(
        &self,
        kernel: impl Kernel,
        Discs { own, other }: Discs,
        moves: u64,
        indices: &Indices,
    ) -> i32 {
        let empties = count(!(own | other));
        if empties < FEWEST_EMPTIES {
            return (final_score(own, other) * DISC).clamp(-63 * DISC, 63 * DISC);
        }
        let inputs = Inputs { indices, moves: [moves, kernel.moves(other, own)], empties: empties as usize };
        let (table, weights) = (self.table(), &self.output[inputs.empties / STAGE % STAGES]);
        let [first, second, third] = inputs.shared_rows();
        let shared =
            kernel.add(kernel.add(kernel.load(row(table, first)), row(table, second)), row(table, third));
        // Written out, each view's constants become part of its instructions.
        macro_rules! views {
            ($view:literal) => {{
                let mut sum = shared;
                for input in 0..INPUTS {
                    sum = kernel.add(sum, row(table, inputs.row($view, input)));
                }
                kernel.output(sum, weights)
            }};
            ($view:literal $($others:literal)+) => { kernel.combine(views!($($others)+), views!($view)) };
        }
        const { assert!(VIEWS == 8) };
        let output = views!(0 1 2 3 4 5 6 7);
        (kernel.total(output) / OUTPUT_STEPS).clamp(-63 * DISC, 63 * DISC)
    }
}

#[cfg(test)]
mod tests {
    use plyforge_core::simd::Level;
    use plyforge_core::{Encoding, Game, Position, Rng, Seat, Spec, Turn};
    use plyforge_search::solve::{Goal, SolverSettings};
    use plyforge_search::{Clock, Evaluation, Evaluator, Playable};

    use super::*;
    use crate::Othello;
    use crate::tests::game;

    fn random_game(seed: u64) -> Position<Othello> {
        let mut position = Position::new(game(""));
        position.play_randomly(70, &mut Rng::new(seed));
        position
    }

    #[test]
    fn every_path_and_every_symmetry_gives_the_same_value() {
        let network = Nnue::shipped();
        for position in (0..5).map(random_game) {
            for (ply, state) in position.states().iter().enumerate() {
                let value = network.evaluate(position.game(), state, Seat::FIRST);
                for simd in Level::available() {
                    let (game, image) =
                        (Othello { simd, ..game("") }, position.game().map_state(state, ply % 8));
                    assert_eq!(network.evaluate(&game, &image, Seat::FIRST), value, "{}", simd.name());
                }
            }
        }
    }

    #[test]
    fn indices_that_follow_the_moves_and_passes_are_those_of_the_position() {
        let network = Nnue::shipped();
        for position in (0..40).map(random_game) {
            for pair in position.states().windows(2) {
                let [before, after] = [0, 1].map(|it| network.accumulator(position.game(), &pair[it]));
                let mut next = before;
                network.update(&before, (&pair[0], &pair[1]), &mut next);
                assert_eq!(next, after);
            }
        }
    }

    #[test]
    fn it_is_nearer_to_the_exact_scores_than_the_patterns_are_up_to_the_last_move() {
        let game = game("");
        let evaluations = ["nnue", "patterns"]
            .map(|name| game.evaluation(Some(name), &mut Spec::parse(name).unwrap()).unwrap());
        let mut solver = crate::solver::new(&game, &SolverSettings { threads: 1, hash: 1 }).unwrap().unwrap();
        // The squared errors, in positions with a move and in those without one.
        let mut errors = [[0.0; 2]; 2];
        for position in (0..300).map(random_game) {
            for state in position.states().iter().filter(|state| count(!(state.own | state.other)) <= 12) {
                let Turn::Seat(seat) = game.turn(state) else { continue };
                let exact = solver.solve(state, Goal::Score, &Clock::unlimited()).score().unwrap();
                for (error, evaluation) in errors[usize::from(state.moves == 0)].iter_mut().zip(&evaluations)
                {
                    *error += (evaluation.evaluate(&game, state, seat) - exact).powi(2);
                }
            }
        }
        assert!(errors.iter().all(|[network, patterns]| *network < 0.7 * patterns), "{errors:?}");
    }

    #[test]
    fn a_network_that_is_fitted_learns_and_its_file_reads_back_unless_it_is_damaged() {
        let examples = play_nnue_games(&game(""), "patterns", 2, 0..200).unwrap();
        let examples = Vec::from_iter(examples.iter().map(|example| Example::from_bytes(example.to_bytes())));
        let mut errors = Vec::new();
        let files = [1, 100_000]
            .map(|steps| fit_nnue(&game(""), &examples, steps, 1, |error| errors.push(error)).unwrap());
        assert!(errors[1] < 0.6 * errors[0], "{errors:?}");
        assert_ne!(Nnue::read(&files[0]).unwrap().table(), Nnue::read(&files[1]).unwrap().table());
        let short = Contents { notes: purpose().notes(), ..Contents::default() }
            .with("spreads", &[0], Array::Reals(Vec::new()))
            .with("rows", &[1, 2 * UNITS], Array::Bytes(vec![0; 2 * UNITS]))
            .with("output", &[STAGES, UNITS / 2], Array::Shorts(vec![0; STAGES * UNITS / 2]));
        assert!(
            Nnue::read(&files[1][..files[1].len() - 1]).is_err() && Nnue::read(&short.write(KIND)).is_err()
        );
    }
}
