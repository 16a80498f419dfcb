//! Asking a network about states and moves.

use std::cell::RefCell;
use std::sync::Arc;

use plyforge_core::{Encoding, MAX_SEATS, Payoffs, Seat, Turn};
use plyforge_eval::{Activations, Network};
use smallvec::SmallVec;

use super::{Model, OutcomeProbabilities};
use crate::{Evaluation, Playable};

/// A share for each move.
pub type Shares = SmallVec<[f32; 10]>;

/// The answers that are remembered. More would push the weights out of the processor's cache.
const MEMORY: usize = 2048;
/// Without a policy, a move that is worse by this part of the exploration constant gets 1/e of the share.
const SOFTNESS: f32 = 0.15;

/// One thread's use of a model.
pub struct NetworkEvaluator<G: Playable> {
    /// The rules.
    pub game: G,
    /// The model.
    pub model: Arc<Model>,
    activations: Activations,
    memory: Vec<Option<(G::State, OutcomeProbabilities, Shares)>>,
}

#[inline(always)]
fn encoding<G: Playable>(game: &G) -> &dyn Encoding<G> {
    game.encoding().expect("a game with a model has an encoding")
}

#[inline]
fn ask<G: Playable>(
    game: &G,
    model: &Model,
    state: &G::State,
    activations: &mut Activations,
) -> OutcomeProbabilities {
    activations.inputs.0.clear();
    encoding(game).encode(state, &mut activations.inputs);
    model.outcomes.seen_by(game.viewpoint(state), model.network.think(activations))
}

impl<G: Playable> NetworkEvaluator<G> {
    /// An evaluator with a model for this game.
    pub fn new(game: G, model: Arc<Model>) -> NetworkEvaluator<G> {
        NetworkEvaluator { game, model, activations: Activations::default(), memory: Vec::new() }
    }

    /// The prediction of a game that has ended.
    #[inline]
    pub fn ending(&self, payoffs: Payoffs) -> OutcomeProbabilities {
        self.model.outcomes.certain(self.game.aim(payoffs))
    }

    /// A seat's expected payoff.
    #[inline]
    pub fn worth(&self, probabilities: OutcomeProbabilities, seat: Seat) -> f32 {
        self.model.outcomes.worth(probabilities, seat)
    }

    /// With more than two seats, each one's expected payoff.
    pub fn scores(&self, probabilities: OutcomeProbabilities) -> Vec<f64> {
        let seats = if self.game.seats() > 2 { self.game.seats() } else { 0 };
        (0..seats).map(|seat| self.worth(probabilities, Seat::new(seat)).into()).collect()
    }

    /// The prediction of a state after a move: the network's, unless the game is over.
    #[inline]
    pub fn after_move(&mut self, state: &G::State) -> OutcomeProbabilities {
        match self.game.turn(state) {
            Turn::Over(payoffs) => self.ending(payoffs),
            _ => ask(&self.game, &self.model, state, &mut self.activations),
        }
    }

    /// The move of a seat after which the prediction is best for it, and that prediction.
    pub fn greedy(&mut self, state: &G::State) -> (G::Move, OutcomeProbabilities) {
        let (seat, moves) = (self.game.viewpoint(state), self.game.legal_moves(state));
        let mut best = (f32::MIN, moves[0], OutcomeProbabilities::default());
        for mv in moves {
            let probabilities = self.after_move(&self.game.play(state, mv));
            let worth = self.worth(probabilities, seat);
            if worth > best.0 {
                best = (worth, mv, probabilities);
            }
        }
        (best.1, best.2)
    }

    /// The prediction of a state in which a seat chooses among `moves`, which are all its moves, and how
    /// likely each is to be the best.
    pub fn assess(&mut self, state: &G::State, moves: &[G::Move]) -> (OutcomeProbabilities, Shares) {
        self.memory.resize(MEMORY, None);
        let slot = self.game.key(state) as usize % MEMORY;
        if let Some((_, probabilities, shares)) = self.memory[slot].as_ref().filter(|known| known.0 == *state)
        {
            return (*probabilities, shares.clone());
        }
        let (probabilities, mut shares): (_, Shares) = match self.model.network.actions() {
            0 => {
                let (seat, mut best) =
                    (self.game.viewpoint(state), (f32::MIN, OutcomeProbabilities::default()));
                let logit = |&mv: &G::Move| {
                    let probabilities = self.after_move(&self.game.play(state, mv));
                    let worth = self.worth(probabilities, seat);
                    best = if worth > best.0 { (worth, probabilities) } else { best };
                    worth / (SOFTNESS * self.model.exploration)
                };
                let logits = moves.iter().map(logit).collect();
                (best.1, logits)
            }
            actions => {
                let probabilities = ask(&self.game, &self.model, state, &mut self.activations);
                let action = |&mv: &G::Move| encoding(&self.game).action(state, mv) % actions;
                let logit = |mv| self.model.network.logit(&self.activations, action(mv));
                (probabilities, moves.iter().map(logit).collect())
            }
        };
        Network::softmax(&mut shares);
        self.memory[slot] = Some((state.clone(), probabilities, shares.clone()));
        (probabilities, shares)
    }
}

/// A model's expected payoffs, for the depth searches.
impl<G: Playable> Evaluation<G> for Model {
    fn evaluate(&self, game: &G, state: &G::State, seat: Seat) -> f64 {
        self.evaluate_all(game, state)[seat.index()]
    }

    fn evaluate_all(&self, game: &G, state: &G::State) -> [f64; MAX_SEATS] {
        thread_local!(static ACTIVATIONS: RefCell<Activations> = RefCell::default());
        let probabilities = ACTIVATIONS.with_borrow_mut(|activations| ask(game, self, state, activations));
        std::array::from_fn(|seat| self.outcomes.worth(probabilities, Seat::new(seat)).into())
    }
}
