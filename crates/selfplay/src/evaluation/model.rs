//! What training asks of a kind of evaluation.

use std::collections::BTreeMap;

use plyforge_core::{Game, Result};
use plyforge_search::SharedEvaluation;

/// An evaluation's weights, as they are being fitted. A label is what a state is worth to the side to move.
pub trait Model<G: Game>: Send + Sync {
    /// If labels are payoffs: the evaluation whose payoff is `tanh(1)`. Otherwise they are final scores.
    fn unit(&self) -> Option<f64>;

    /// Takes on the weights of a file.
    fn adopt(&mut self, file: &[u8]) -> Result<()>;

    /// Gets ready to go on after so many examples.
    fn start(&mut self, _examples: u64) {}

    /// How far the label is above what the weights make of the state.
    fn error(&mut self, state: &G::State, label: f32) -> f32;

    /// Learns from an example, and gives the error before it.
    fn learn(&mut self, state: &G::State, label: f32, rate: f32) -> f32;

    /// The evaluation with the weights so far.
    fn evaluation(&self) -> Result<SharedEvaluation<G>>;

    /// The weights' file, with these notes added. A selective search's margins are measured on the `states`.
    fn file(&self, notes: BTreeMap<String, String>, states: &[G::State]) -> Result<Vec<u8>>;
}
