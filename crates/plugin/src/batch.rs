//! Many games that are stepped at once by action indices, for reinforcement learning.

use plyforge_core::{Inputs, Position, Result, Rng, Turn, ensure};
use plyforge_search::net::encoding;
use plyforge_search::{AnyPosition, Playable, memory};

/// A batch without its game's types. Each slice that it fills has a row for each game, and starts as zeros.
#[allow(missing_docs)]
pub trait AnyBatch: Send + Sync {
    fn step(&mut self, actions: &[i64], payoffs: &mut [f32], ended: &mut [bool]) -> Result<()>;
    fn action_masks(&self, masks: &mut [bool]);
    fn encode(&self, inputs: &mut [f32]);
    fn to_move(&self) -> Vec<i64>;
    fn random_actions(&mut self) -> Vec<i64>;
    fn position(&self, index: usize) -> AnyPosition;
}

/// In each of its games, a seat is to move.
pub(crate) struct Batch<G: Playable> {
    game: G,
    positions: Vec<Position<G>>,
    /// Each game's legal moves with their actions, one game after the other, and where each game's begin.
    legal: Vec<(u32, G::Move)>,
    starts: Vec<usize>,
    dice: Rng,
    /// Apart from the dice, so that asking for random actions changes no roll.
    choices: Rng,
}

impl<G: Playable> Batch<G> {
    pub fn new(game: &G, size: usize, seed: u64) -> Result<Self> {
        let row = (4 * encoding(game)?.inputs() + encoding(game)?.actions()).max(1024);
        memory::check(size.saturating_mul(row) >> 20).map_err(|error| error.at(format!("{size} games")))?;
        let (mut dice, choices) = (Rng::stream(seed, 0), Rng::stream(seed, 1));
        let mut positions = vec![Position::new(game.clone()); size];
        positions.iter_mut().for_each(|position| _ = position.play_rolls(&mut dice));
        let mut boards =
            Batch { game: game.clone(), positions, legal: Vec::new(), starts: Vec::new(), dice, choices };
        boards.list_moves();
        Ok(boards)
    }

    fn list_moves(&mut self) {
        let Some(encoding) = self.game.encoding() else { return };
        self.legal.clear();
        self.starts.clear();
        for position in &self.positions {
            self.starts.push(self.legal.len());
            let state = position.state();
            self.game.moves(state, |mv| self.legal.push((encoding.action(state, mv) as u32, mv)));
        }
        self.starts.push(self.legal.len());
    }

    fn legal(&self) -> impl Iterator<Item = &[(u32, G::Move)]> {
        self.starts.windows(2).map(|ends| &self.legal[ends[0]..ends[1]])
    }
}

impl<G: Playable> AnyBatch for Batch<G> {
    fn step(&mut self, actions: &[i64], payoffs: &mut [f32], ended: &mut [bool]) -> Result<()> {
        let mut moves = Vec::with_capacity(actions.len());
        for (index, (legal, &action)) in self.legal().zip(actions).enumerate() {
            // A search without an early exit has no branch to mispredict.
            let at = legal
                .iter()
                .enumerate()
                .fold(usize::MAX, |at, (place, it)| if i64::from(it.0) == action { place } else { at });
            ensure!(at < legal.len(), "game {index}: {action} is not a legal action");
            moves.push(legal[at].1);
        }
        let rows = payoffs.chunks_exact_mut(self.game.seats()).zip(ended);
        for ((position, mv), (payoffs, ended)) in self.positions.iter_mut().zip(moves).zip(rows) {
            position.play(mv);
            if let Turn::Over(result) = position.play_rolls(&mut self.dice) {
                payoffs.iter_mut().zip(result.as_slice()).for_each(|(payoff, &value)| *payoff = value as f32);
                *ended = true;
                while position.undo().is_some() {}
                position.play_rolls(&mut self.dice);
            }
        }
        self.list_moves();
        Ok(())
    }

    fn action_masks(&self, masks: &mut [bool]) {
        for (mask, legal) in masks.chunks_exact_mut(masks.len() / self.positions.len()).zip(self.legal()) {
            legal.iter().for_each(|&(action, _)| mask[action as usize] = true);
        }
    }

    fn encode(&self, dense: &mut [f32]) {
        let (Some(encoding), mut inputs) = (self.game.encoding(), Inputs::default()) else { return };
        for (row, position) in dense.chunks_exact_mut(encoding.inputs()).zip(&self.positions) {
            inputs.0.clear();
            encoding.encode(position.state(), &mut inputs);
            inputs.0.iter().for_each(|&(index, value)| row[index as usize] = value);
        }
    }

    fn to_move(&self) -> Vec<i64> {
        self.positions.iter().map(|position| self.game.viewpoint(position.state()).index() as i64).collect()
    }

    fn random_actions(&mut self) -> Vec<i64> {
        let draw = |ends: &[usize]| self.legal[ends[0] + self.choices.below(ends[1] - ends[0])].0.into();
        self.starts.windows(2).map(draw).collect()
    }

    fn position(&self, index: usize) -> AnyPosition {
        AnyPosition::erase(self.positions[index].clone())
    }
}
