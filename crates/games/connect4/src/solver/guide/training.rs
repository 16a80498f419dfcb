//! Making a guide from the solver's own searches.
//!
//! Each round searches random openings with the current guide, with some noise added to its move order, and
//! records whether each guided move cut and what it cost. The guide is then trained further on those examples.

use std::sync::{Arc, Mutex, PoisonError};

use plyforge_core::simd::Level;
use plyforge_core::{Moves, Position, Result, Rng, Turn, mix};
use plyforge_eval::{Array, Contents};
use plyforge_search::solve::{Goal, SolverSettings};
use plyforge_search::{Clock, Limits, Watch};

use super::fit::{Example, Fit};
use super::{DOUBLING_PENALTY, Guide, KIND, WIDTH};
use crate::solver::children::Children;
use crate::solver::node::Node;
use crate::solver::with_guide;
use crate::{Bits, ConnectFour, Standard};

/// What a round spends on searching, and on fitting.
const NODES: u64 = 60_000_000;
const STEPS: u64 = 12_000_000;
/// The rate of the first step. It falls evenly to nothing.
const RATE: f32 = 0.004;
/// The examples of one search are much alike, so most searches are cut short after few times this many nodes.
const SHORTEST_SEARCH: f64 = 6000.0;

/// A guide that is being trained, and the examples that the solver records with it.
pub(in crate::solver) struct Training {
    guide: Guide,
    salt: u64,
    examples: Mutex<Vec<Example>>,
}

impl Training {
    /// The guide's move order with noise added, so that moves which look a little worse are tried too.
    #[inline(always)]
    pub fn rank_moves<B: Bits>(&self, node: &Node<B>, children: &mut Children<B>, threshold: i32) {
        self.guide.rank_moves(node, children, threshold);
        for (column, noise) in mix(node.all.words()[0] ^ self.salt).to_le_bytes().into_iter().enumerate() {
            if children.stone.0[column].any() {
                children.promote(column, (1.5 * DOUBLING_PENALTY * f32::from(noise) / 256.0) as i32);
            }
        }
    }

    pub fn record<B: Bits>(&self, node: &Node<B>, threshold: i32, score: i32, nodes: u64) {
        self.examples.lock().unwrap_or_else(PoisonError::into_inner).push(Example {
            own: node.own.words()[0],
            all: node.all.words()[0],
            threshold: threshold as i8,
            is_cut: score < threshold,
            work: (nodes as f32).log2(),
        });
    }
}

/// Searches with the current guide, and adds the recorded examples to the fit.
fn add_examples(game: &ConnectFour<Standard>, fit: &mut Fit, rng: &mut Rng) -> Result<()> {
    let training = Arc::new(Training {
        guide: Guide::new(&fit.weights()),
        salt: rng.bits(),
        examples: Mutex::default(),
    });
    let mut solver = with_guide(game, &SolverSettings { threads: 1, hash: 64 }, Some(training.clone()))?;
    let mut spent = 0;
    while spent < NODES {
        let mut position = Position::new(game.clone());
        position.play_randomly(3 + rng.below(14), rng);
        if matches!(position.turn(), Turn::Over(_)) {
            continue;
        }
        let nodes = Some((SHORTEST_SEARCH / rng.unit().max(0.001)) as u64);
        let clock = Clock::start(&Limits { nodes, ..Limits::default() }, &Watch::default());
        // A whole solve begins with its easiest thresholds, and a short one would get no further.
        if rng.below(4) == 0 {
            solver.solve(position.state(), Goal::Score, &clock);
        } else {
            let (moves, score) = (position.legal_moves(), (rng.below(8) + rng.below(8)) as f64 - 7.0);
            let one = Moves::from_elem(moves[rng.below(moves.len())], 1);
            let _ = solver.first_reaching(position.state(), &one, score, &clock);
        }
        spent += clock.nodes();
        let mut recorded = training.examples.lock().unwrap_or_else(PoisonError::into_inner);
        recorded.drain(..).for_each(|example| fit.add(example, rng));
    }
    Ok(())
}

/// The file of a new guide for the solver. After each round it reports the root mean square errors
/// in the chance of a cut, and in the work with one and without.
pub fn fit_guide(seed: u64, rounds: u32, mut report: impl FnMut([f32; 3])) -> Result<Vec<u8>> {
    let (game, mut rng) = (ConnectFour::new(Standard, Level::chosen()?), Rng::new(seed));
    let (mut fit, rate) = (Fit::new(&mut rng), |round: u32| RATE * (1.0 - round as f32 / rounds as f32));
    for round in 0..rounds {
        add_examples(&game, &mut fit, &mut rng)?;
        report(fit.train(game.simd, STEPS, (rate(round), rate(round + 1)), &mut rng));
    }
    let weights = fit.weights();
    let tensor = (vec![weights.len() / WIDTH, WIDTH], Array::Shorts(weights));
    let notes = [("seed".to_owned(), seed.to_string()), ("rounds".to_owned(), rounds.to_string())].into();
    Ok(Contents { notes, tensors: [("weights".to_owned(), tensor)].into() }.write(KIND))
}
