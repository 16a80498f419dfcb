//! Self-play that labels positions for the network.
//!
//! Near the end a label is the exact score. Before that it is a lambda-return: the position's search
//! score, moved part of the way to the next position's label.

use std::ops::Range;

use plyforge_core::{Game, Result, Rng, Seat, Spec, Turn, input_error};
use plyforge_search::{Clock, Meter, Playable, Selective, TranspositionTable};
use rayon::prelude::*;

use super::FEWEST_EMPTIES;
use crate::board::count;
use crate::midgame::DISC;
use crate::{Othello, State};

const LAMBDA: f32 = 0.75;
/// Up to this many empty squares a position is solved, and up to twice as many it is searched one move deeper.
const EXACT: i32 = 11;
/// How often a side plays a random move. A search meets far more lopsided positions than a game does.
const CARELESSNESS: [f64; 6] = [0.0, 0.0, 0.02, 0.05, 0.1, 0.3];
/// The games that branch off each whole game. They add to the late positions, which are the hardest to learn.
const BRANCHES: usize = 2;
/// The games that a thread plays with one table.
const BATCH: usize = 64;

/// A position, and its value for the side to move.
#[derive(Clone, Copy)]
#[repr(Rust, packed(2))]
pub struct Example {
    pub(super) own: u64,
    pub(super) other: u64,
    pub(super) label: i16,
}

impl Example {
    /// As a file of examples holds it.
    pub fn to_bytes(self) -> [u8; 18] {
        let mut bytes = [0; 18];
        bytes[..16].copy_from_slice(&(u128::from(self.other) << 64 | u128::from(self.own)).to_le_bytes());
        bytes[16..].copy_from_slice(&self.label.to_le_bytes());
        bytes
    }

    /// Undoes `to_bytes`.
    pub fn from_bytes([discs @ .., low, high]: [u8; 18]) -> Example {
        let discs = u128::from_le_bytes(discs);
        Example { own: discs as u64, other: (discs >> 64) as u64, label: i16::from_le_bytes([low, high]) }
    }
}

struct Teacher<'a> {
    game: &'a Othello,
    search: Box<dyn Selective<Othello>>,
    table: TranspositionTable,
    meter: Meter<'a>,
    depth: u32,
    examples: Vec<Example>,
}

impl Teacher<'_> {
    /// The best move's position, and its value for the side that moves.
    fn think(&mut self, state: &State, guess: i32) -> (State, i32) {
        let empties = count(!(state.own | state.other));
        let depth = if empties <= EXACT { 64 } else { self.depth + u32::from(empties <= 2 * EXACT) };
        let (mut window, mut reach) = ((guess - 2 * DISC, guess + 2 * DISC), 4 * DISC);
        let value = loop {
            match self
                .search
                .value(state, depth, window, &self.table, &mut self.meter)
                .expect("the clock is unlimited")
            {
                value if value <= window.0 => window.0 = value - reach,
                value if value >= window.1 => window.1 = value + reach,
                value => break value,
            }
            reach *= 2;
        };
        if empties <= EXACT {
            // The solver names no move. Any good one will do, as the next label does not count for this one.
            let _ = self.search.value(state, 2, (-65 * DISC, 65 * DISC), &self.table, &mut self.meter);
        }
        let best = self.search.table_move(state, &self.table).unwrap_or(self.game.legal_moves(state)[0]);
        (self.game.play(state, best), value)
    }

    /// Plays on from a position, and returns the positions that were searched.
    fn play(&mut self, mut state: State, random_moves: usize, rng: &mut Rng) -> Vec<State> {
        let (game, carelessness) = (self.game, [(); 2].map(|()| CARELESSNESS[rng.below(CARELESSNESS.len())]));
        let for_first = |state: &State| if state.seat == Seat::FIRST { 1 } else { -1 };
        let (mut searched, mut guess) = (Vec::new(), 0);
        for ply in 0.. {
            let empties = count(!(state.own | state.other));
            if matches!(game.turn(&state), Turn::Over(_)) || empties < FEWEST_EMPTIES {
                break;
            }
            let random = game.play(&state, game.random_move(&state, rng));
            if ply < random_moves || state.moves == 0 {
                state = random;
                continue;
            }
            let (best, value) = self.think(&state, for_first(&state) * guess);
            let next = if rng.unit() < carelessness[state.seat.index()] { random } else { best };
            guess = for_first(&state) * value;
            // What follows a random move says nothing about the position before it.
            searched.push((state, guess as f32, if next == best && empties > EXACT { LAMBDA } else { 0.0 }));
            state = next;
        }
        let mut label = guess as f32;
        for (state, value, lambda) in searched.iter().rev() {
            label = value + lambda * (label - value);
            self.examples.push(Example {
                own: state.own,
                other: state.other,
                label: for_first(state) as i16 * label as i16,
            });
        }
        searched.into_iter().map(|step| step.0).collect()
    }
}

/// The examples of the games with these numbers, which a search of this depth plays with the evaluation `teacher`.
pub fn play_nnue_games(game: &Othello, teacher: &str, depth: u32, games: Range<u64>) -> Result<Vec<Example>> {
    let mut spec = Spec::parse(teacher)?;
    let (evaluation, clock) = (game.evaluation(Some(spec.clone().name()), &mut spec)?, Clock::unlimited());
    let play_batch = |numbers: &[u64]| {
        let search =
            evaluation.clone().selective(game)?.ok_or_else(|| input_error!("{teacher} is not learned"))?;
        let table = TranspositionTable::new(64 << 10)?;
        let mut teacher = Teacher { game, search, table, meter: clock.meter(), depth, examples: Vec::new() };
        for &number in numbers {
            let mut rng = Rng::new(number);
            teacher.table.new_search();
            let opening = if rng.below(8) == 0 { rng.below(45) } else { 1 + rng.below(14) };
            let line = teacher.play(game.start(), opening, &mut rng);
            for _ in 0..if line.is_empty() { 0 } else { BRANCHES } {
                teacher.play(line[rng.below((line.len() * 3).div_ceil(4))], 1 + rng.below(3), &mut rng);
            }
        }
        Ok(teacher.examples)
    };
    Ok(Vec::from_iter(games).par_chunks(BATCH).map(play_batch).collect::<Result<Vec<_>>>()?.concat())
}
