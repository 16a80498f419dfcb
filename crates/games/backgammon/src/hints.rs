//! What the general searches are told.

use plyforge_core::{Game, Hints, Score, Seat, Turn};

use crate::board::{BAR, OFF};
use crate::rules::Backgammon;
use crate::state::{Move, State};

impl Hints for Backgammon {
    /// Hits and new points are good, and blots are bad. It is far cheaper than an evaluation.
    fn promise(&self, state: &State, mv: Move) -> i32 {
        let Move::Play(play) = mv else { return 0 };
        let (mut own, mut score) = (state.own, 0);
        let worth = |point: u8, count: u8| match count {
            _ if point == OFF => i32::from(count),
            0 => 0,
            1 => -3,
            _ if (4..=8).contains(&point) => 6,
            _ => 3,
        };
        for (from, to) in play.steps() {
            score -= worth(from, own[from]) + worth(to, own[to]);
            let is_hit = to != OFF && own[to] == 0 && state.other[BAR - to] == 1;
            own.shift(from, to);
            score +=
                worth(from, own[from]) + worth(to, own[to]) + if is_hit { 4 + i32::from(to) / 3 } else { 0 };
        }
        score
    }

    fn final_score(&self, state: &State, seat: Seat, ply: u32) -> Score {
        let Turn::Over(payoffs) = self.turn(state) else { return Score::ZERO };
        Score::decided(payoffs[seat] as i32, ply)
    }

    fn margin_can_grow(&self) -> bool {
        true
    }

    fn evaluation_scale(&self) -> Option<f64> {
        None
    }

    fn counts_points(&self) -> bool {
        self.scoring.length().is_none()
    }
}
