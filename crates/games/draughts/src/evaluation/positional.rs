//! `positional`: a weighted sum of what draughts players look for.

use plyforge_core::simd::Simd;
use plyforge_core::{Result, Seat, Spec, with_simd};
use plyforge_files::read_weights;
use plyforge_search::Evaluation;

use super::army::Army;
use crate::board::{Board, Direction, ahead, each};
use crate::state::Side;
use crate::{Draughts, State};

pub(super) struct Positional {
    weights: [f32; 10],
    board: Board,
    kings_fly: bool,
    centre: u64,
    /// The outer columns on the left and on the right.
    wings: [u64; 2],
    /// For each binary digit, the rows whose distance from home has it.
    advance: [u64; 4],
}

impl Positional {
    pub(super) fn new(game: &Draughts, options: &mut Spec) -> Result<Positional> {
        let (board, kings_fly) = (game.variant().board, game.variant().kings_fly);
        let (size, union) = (board.size, |lines: &[u64]| lines.iter().sum::<u64>());
        let defaults = [
            ("man", 1.0),
            ("king", if kings_fly { 2.8 } else { 1.4 }),
            ("trade", 0.4),
            ("advance", 0.02),
            ("centre", 0.04),
            ("guard", 0.12),
            ("balance", 0.03),
            ("support", 0.02),
            ("mobility", 0.03),
            ("runaway", if kings_fly { 0.8 } else { 0.25 }),
        ];
        let has_digit = |digit: usize| (0..size).filter(move |row| (size - 1 - row) >> digit & 1 == 1);
        Ok(Positional {
            weights: read_weights(options, defaults)?,
            board,
            kings_fly,
            centre: union(&board.rows[size / 2 - 1..size - 2]) & union(&board.columns[2..size - 2]),
            wings: [union(&board.columns[..size / 2 - 1]), union(&board.columns[size / 2 + 1..])],
            advance: std::array::from_fn(|digit| has_digit(digit).map(|row| board.rows[row]).sum()),
        })
    }

    /// One side's worth. `late` runs from 0 at the start to 1 on an empty board.
    #[inline(always)]
    fn worth(&self, army: Army, late: f32) -> f32 {
        let Army { men, kings, enemy_men, .. } = army;
        let [man, king, trade, advance, centre, guard, balance, support, mobility, runaway] = self.weights;
        let (count, board) = (|squares: u64| squares.count_ones() as f32, &self.board);
        let [left, right] = Direction::UP;
        let runaways = [1.0, 0.7, 0.4, 0.0][army.steps_to_crown(board)];
        let rows = self.advance.iter().rev().fold(0.0, |sum, &digit| 2.0 * sum + count(men & digit));
        let guards = if enemy_men == 0 { 0 } else { men & board.rows[board.size - 1] & !board.long_diagonal };
        let chains =
            count(men & left.step(men & left.step(men))) + count(men & right.step(men & right.step(men)));
        // A second flying king adds less than the first.
        let kings_worth =
            if self.kings_fly && kings != 0 { 0.25 + 0.75 * count(kings) } else { count(kings) };

        (man * count(men) + king * kings_worth) * (1.0 + trade * late * late)
            + advance * rows * (2.0 * late - 0.5)
            + centre * count((men | kings) & self.centre)
            + guard * count(guards) * (1.0 - late)
            - balance * (count(men & self.wings[0]) - count(men & self.wings[1])).abs()
            + support * (count(men & ahead(men, Direction::UP)) + chains)
            + mobility * army.safe_steps(board) as f32
            + runaway * runaways
    }

    /// How far these kings are from the nearest of those pieces, in all.
    fn distance(kings: u64, targets: u64) -> f32 {
        each(kings).map(|king| Board::distance(king, targets)).sum::<usize>() as f32
    }

    #[inline(always)]
    fn for_white(&self, state: &State) -> f32 {
        let (white, black, kings) = (state.pieces(Side::White), state.pieces(Side::Black), state.kings);
        let [upward, downward] = Army::both(&self.board, state);
        let late = 1.0 - (white | black).count_ones() as f32 / (2 * self.board.army()) as f32;
        let lead = self.worth(upward, late) - self.worth(downward, late);
        let (strong, weak) = if lead > 0.0 { (white, black) } else { (black, white) };
        if self.kings_fly {
            // Three pieces seldom catch a flying king, though three kings do on the small board.
            let enough = if self.board.size == 8 && weak & self.board.long_diagonal == 0 { 3 } else { 4 };
            if weak & kings != 0 && strong.count_ones() < enough { lead / 8.0 } else { lead }
        } else if strong.count_ones() > weak.count_ones() {
            // Kings that do not fly have to walk up to the enemy.
            lead - (self.weights[8] * Self::distance(strong & kings, weak)).copysign(lead)
        } else {
            lead
        }
    }
}

impl Evaluation<Draughts> for Positional {
    fn evaluate(&self, game: &Draughts, state: &State, seat: Seat) -> f64 {
        let lead = with_simd!(game.simd, simd => simd.run(
            #[inline(always)]
            || self.for_white(state)
        ));
        f64::from(if game.side(seat) == Side::White { lead } else { -lead })
    }
}
