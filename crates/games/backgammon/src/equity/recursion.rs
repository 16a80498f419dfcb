//! Computing the match equity table. Each score is a game between equals, whose results lead to scores that are known
//! already, and whose cube follows the same model as in play.

use std::sync::LazyLock;

use plyforge_core::Seat;

use super::chances::Chances;
use super::cubeful::Valuation;
use super::match_table::{MatchTable, SIZE};
use crate::stakes::{Cube, LONGEST_MATCH, Scoring, Stakes};

/// The share of wins that are gammons or backgammons, and of those that are backgammons.
const GAMMONS: f32 = 0.28;
const BACKGAMMONS: f32 = 0.01;
/// The same first share for a side that has everything to gain by a gammon and nothing to lose.
const GAMMONS_WHEN_WANTED: f32 = 0.29;
/// From the start of a game, chances reach a doubling point by smaller steps than they take later on.
const EFFICIENCY: f64 = 0.8;
/// How far the chance of winning is from a half, on average, when the first double can be made.
const OPENING_SWING: f32 = 0.024;

pub(super) static TABLE: LazyLock<MatchTable> = LazyLock::new(compute);

fn chances(win: f32, gammons: f32) -> Chances {
    let margins = [1.0 - gammons, gammons - BACKGAMMONS, BACKGAMMONS];
    Chances([win, 1.0 - win].map(|chance| margins.map(|share| chance * share)))
}

/// The first seat needs `own` points, and the second `other`.
fn at(table: &MatchTable, own: usize, other: usize, is_crawford: bool) -> Valuation<'_> {
    let score = [own, other].map(|away| u16::from(LONGEST_MATCH) - away as u16);
    Valuation { stakes: Stakes { score, is_crawford, ..Stakes::new(Scoring::Match(LONGEST_MATCH)) }, table }
}

fn compute() -> MatchTable {
    let mut table = MatchTable { before_crawford: vec![[0.0; SIZE]; SIZE], after_crawford: [0.0; SIZE] };
    for trailer in 2..SIZE {
        // The trailer doubles at once, and the leader drops if the opening rolls have made that cheaper.
        let game = at(&table, trailer, 1, false);
        let after_opening = |swing: f32| {
            let taken = game.with(Cube::default().taken_by(Seat::SECOND));
            let take = taken.no_double(Seat::FIRST, &chances(0.5 + swing, GAMMONS_WHEN_WANTED), 0.0);
            take.min(game.win(Seat::FIRST, 1))
        };
        table.after_crawford[trailer] = (after_opening(OPENING_SWING) + after_opening(-OPENING_SWING)) / 2.0;
    }
    for own in 2..SIZE {
        for other in 1..own {
            let is_crawford = other == 1;
            let chances = chances(0.5, if is_crawford { GAMMONS_WHEN_WANTED } else { GAMMONS });
            let value = at(&table, own, other, is_crawford).no_double(Seat::FIRST, &chances, EFFICIENCY);
            (table.before_crawford[own][other], table.before_crawford[other][own]) = (value, -value);
        }
    }
    table
}

#[cfg(test)]
mod tests {
    use super::*;

    fn percent(own: u32, other: u32, is_after_crawford: bool) -> f64 {
        50.0 * (1.0 + TABLE.value(own, other, is_after_crawford))
    }

    #[test]
    fn it_is_near_the_figures_that_players_learn() {
        for (own, other, known) in
            [(1, 2, 68.0), (1, 3, 75.0), (2, 3, 60.0), (2, 4, 67.0), (3, 5, 65.0), (5, 7, 62.5)]
        {
            assert!((percent(own, other, false) - known).abs() < 0.6, "{own}-away, {other}-away");
        }
        assert!((percent(2, 1, true) - 48.8).abs() < 0.3 && (percent(3, 1, true) - 32.3).abs() < 0.5);
    }

    #[test]
    fn every_point_is_worth_having() {
        for own in 1..u32::from(LONGEST_MATCH) {
            assert!(TABLE.value(own, 1, true) > TABLE.value(own + 1, 1, true), "{own}");
            for other in 1..=u32::from(LONGEST_MATCH) {
                assert!(TABLE.value(own, other, false) > TABLE.value(own + 1, other, false), "{own} {other}");
            }
        }
    }
}
