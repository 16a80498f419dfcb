//! Asking a network about states and moves.

use std::cell::RefCell;
use std::sync::Arc;

use plyforge_core::{Encoding, Evaluation, MAX_SEATS, Payoffs, Seat, Turn};
use plyforge_eval::{Network, Thought};
use smallvec::SmallVec;

use super::{Model, Outlook};
use crate::Playable;

/// A share for each move.
pub type Shares = SmallVec<[f32; 10]>;

/// The answers that are remembered. More would push the weights out of the processor's cache.
const MEMORY: usize = 2048;
/// Without a policy, a move that is worse by this part of the exploration constant gets 1/e of the share.
const SOFTNESS: f32 = 0.15;

/// One thread's use of a model.
pub struct Judge<G: Playable> {
    /// The rules.
    pub game: G,
    /// The model.
    pub model: Arc<Model>,
    thought: Thought,
    memory: Vec<Option<(G::State, Outlook, Shares)>>,
}

#[inline(always)]
fn encoding<G: Playable>(game: &G) -> &dyn Encoding<G> {
    game.encoding().expect("a game with a model has an encoding")
}

#[inline]
fn ask<G: Playable>(game: &G, model: &Model, state: &G::State, thought: &mut Thought) -> Outlook {
    thought.inputs.0.clear();
    encoding(game).encode(state, &mut thought.inputs);
    model.outcomes.seen_by(game.viewpoint(state), model.network.think(thought))
}

impl<G: Playable> Judge<G> {
    /// A judge with a model for this game.
    pub fn new(game: G, model: Arc<Model>) -> Judge<G> {
        Judge { game, model, thought: Thought::default(), memory: Vec::new() }
    }

    /// The outlook of a game that has ended.
    #[inline]
    pub fn ending(&self, payoffs: Payoffs) -> Outlook {
        self.model.outcomes.certain(self.game.aim(payoffs))
    }

    /// A seat's expected payoff.
    #[inline]
    pub fn worth(&self, outlook: Outlook, seat: Seat) -> f32 {
        self.model.outcomes.worth(outlook, seat)
    }

    /// The outlook of a state after a move: the network's, unless the game is over.
    #[inline]
    pub fn after_move(&mut self, state: &G::State) -> Outlook {
        match self.game.turn(state) {
            Turn::Over(payoffs) => self.ending(payoffs),
            _ => ask(&self.game, &self.model, state, &mut self.thought),
        }
    }

    /// The move of a seat after which the outlook is best for it, and that outlook.
    pub fn greedy(&mut self, state: &G::State) -> (G::Move, Outlook) {
        let (seat, moves) = (self.game.viewpoint(state), self.game.legal_moves(state));
        let mut best = (f32::MIN, moves[0], Outlook::default());
        for mv in moves {
            let outlook = self.after_move(&self.game.play(state, mv));
            let worth = self.worth(outlook, seat);
            if worth > best.0 {
                best = (worth, mv, outlook);
            }
        }
        (best.1, best.2)
    }

    /// The outlook of a state in which a seat chooses among `moves`, which are all its moves, and how
    /// likely each is to be the best.
    pub fn assess(&mut self, state: &G::State, moves: &[G::Move]) -> (Outlook, Shares) {
        self.memory.resize(MEMORY, None);
        let slot = self.game.key(state) as usize % MEMORY;
        if let Some((_, outlook, shares)) = self.memory[slot].as_ref().filter(|known| known.0 == *state) {
            return (*outlook, shares.clone());
        }
        let (outlook, mut shares): (_, Shares) = match self.model.network.actions() {
            0 => {
                let (seat, mut best) = (self.game.viewpoint(state), (f32::MIN, Outlook::default()));
                let logit = |&mv: &G::Move| {
                    let outlook = self.after_move(&self.game.play(state, mv));
                    let worth = self.worth(outlook, seat);
                    best = if worth > best.0 { (worth, outlook) } else { best };
                    worth / (SOFTNESS * self.model.exploration)
                };
                let logits = moves.iter().map(logit).collect();
                (best.1, logits)
            }
            actions => {
                let outlook = ask(&self.game, &self.model, state, &mut self.thought);
                let action = |&mv: &G::Move| encoding(&self.game).action(state, mv) % actions;
                (
                    outlook,
                    moves.iter().map(|mv| self.model.network.logit(&self.thought, action(mv))).collect(),
                )
            }
        };
        Network::softmax(&mut shares);
        self.memory[slot] = Some((state.clone(), outlook, shares.clone()));
        (outlook, shares)
    }
}

/// A model's expected payoffs, for the depth searches.
impl<G: Playable> Evaluation<G> for Model {
    fn evaluate(&self, game: &G, state: &G::State, seat: Seat) -> f64 {
        self.evaluate_all(game, state)[seat.index()]
    }

    fn evaluate_all(&self, game: &G, state: &G::State) -> [f64; MAX_SEATS] {
        thread_local!(static THOUGHT: RefCell<Thought> = RefCell::default());
        let outlook = THOUGHT.with_borrow_mut(|thought| ask(game, self, state, thought));
        std::array::from_fn(|seat| self.outcomes.worth(outlook, Seat::new(seat)).into())
    }
}
