//! What the games of a match add up to.

use std::collections::HashSet;

use plyforge_core::{Hints, Turn, mix};
use serde::Serialize;

use crate::game::Finished;

/// The result of a match.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Standings {
    /// The games that were finished.
    pub games: u64,
    /// How many of them differ in their moves or their seating.
    pub distinct_games: u64,
    /// The time that the match took.
    pub seconds: f64,
    /// The turns of an average game: its opening and passes count, and chance moves do not.
    pub mean_length: f64,
    /// At `k`, the share of turns with `k` legal moves. A forced pass has none.
    pub legal_moves: Vec<f64>,
    /// The players, in the order given.
    pub players: Vec<Standing>,
}

/// One player's result.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Standing {
    /// Its name.
    pub name: String,
    /// The games that it played.
    pub games: u64,
    /// Those in which it came first alone.
    pub wins: u64,
    /// Those in which it shared first place.
    pub draws: u64,
    /// Its share of first places, from 0 to 1, with shared ones split.
    pub score: f64,
    /// The time that it thought, in all.
    pub think_seconds: f64,
}

/// A share of first place is a whole number of twelfths, which add up alike in any order.
const PARTS: f64 = 12.0;

#[derive(Clone, Copy, Default)]
struct PlayerTally {
    wins: u64,
    draws: u64,
    parts: u64,
    think_seconds: f64,
}

/// The running totals of some games.
#[derive(Default)]
pub(crate) struct Tally {
    games: u64,
    fingerprints: HashSet<u64>,
    turns_by_moves: Vec<u64>,
    players: [PlayerTally; plyforge_core::MAX_SEATS],
}

impl Tally {
    pub(crate) fn add<G: Hints>(&mut self, finished: &Finished<G>) {
        let (game, position) = (finished.position.game(), &finished.position);
        self.games += 1;
        let keys = position.states().iter().map(|state| game.key(state));
        self.fingerprints.insert(keys.fold(finished.seating.shift as u64, |print, key| mix(print) ^ key));
        for (state, &mv) in position.states().iter().zip(position.moves()) {
            if let Turn::Seat(_) = game.turn(state) {
                self.count_turns(if game.is_pass(mv) { 0 } else { game.count_moves(state) }, 1);
            }
        }
        for (index, player) in self.players.iter_mut().enumerate().take(game.seats()) {
            let share = finished.payoffs.share(finished.seating.seat_of(index));
            player.wins += u64::from(share == 1.0);
            player.draws += u64::from(0.0 < share && share < 1.0);
            player.parts += (share * PARTS).round() as u64;
            player.think_seconds += finished.think_seconds[index];
        }
    }

    fn count_turns(&mut self, moves: usize, turns: u64) {
        if self.turns_by_moves.len() <= moves {
            self.turns_by_moves.resize(moves + 1, 0);
        }
        self.turns_by_moves[moves] += turns;
    }

    pub(crate) fn merged(mut self, other: Tally) -> Tally {
        self.games += other.games;
        self.fingerprints.extend(other.fingerprints);
        other
            .turns_by_moves
            .into_iter()
            .enumerate()
            .for_each(|(moves, turns)| self.count_turns(moves, turns));
        for (player, other) in self.players.iter_mut().zip(other.players) {
            player.wins += other.wins;
            player.draws += other.draws;
            player.parts += other.parts;
            player.think_seconds += other.think_seconds;
        }
        self
    }

    pub(crate) fn standings(&self, names: impl Iterator<Item = String>, seconds: f64) -> Standings {
        let (games, turns) = (self.games, self.turns_by_moves.iter().sum::<u64>() as f64);
        let standing = |(name, PlayerTally { wins, draws, parts, think_seconds })| {
            let score = parts as f64 / (PARTS * games.max(1) as f64);
            Standing { name, games, wins, draws, score, think_seconds }
        };
        Standings {
            games,
            distinct_games: self.fingerprints.len() as u64,
            seconds,
            mean_length: turns / games.max(1) as f64,
            legal_moves: self.turns_by_moves.iter().map(|&count| count as f64 / turns).collect(),
            players: names.zip(self.players).map(standing).collect(),
        }
    }
}
