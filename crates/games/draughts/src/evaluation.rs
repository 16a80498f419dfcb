//! Evaluations, in men.

use std::sync::Arc;

use plyforge_core::simd::Simd;
use plyforge_core::{Encoding, Evaluation, InputError, Seat, Spec, read_weights, with_simd};
use plyforge_search::{Playable, SharedEvaluation};

use crate::board::{Board, Direction, ahead, each};
use crate::state::Side;
use crate::{ABOUT, Draughts, State};

impl Playable for Draughts {
    #[inline]
    fn encoding(&self) -> Option<&dyn Encoding<Self>> {
        Some(self)
    }

    fn evaluation(
        &self,
        name: Option<&str>,
        options: &mut Spec,
    ) -> Result<SharedEvaluation<Self>, InputError> {
        match name.unwrap_or("positional") {
            "positional" => Ok(Arc::new(Positional::new(self, options)?)),
            "material" => {
                let [man, king] = read_weights(options, [("man", 1.0), ("king", 3.0)])?;
                Ok(Arc::new(move |game: &Draughts, state: &State, seat: Seat| {
                    let worth = |side| {
                        let count = |kind: u64| (state.pieces(side) & kind).count_ones() as f32;
                        man * count(!state.kings) + king * count(state.kings)
                    };
                    f64::from(worth(game.side(seat)) - worth(game.side(seat).opponent()))
                }))
            }
            name => {
                Err(InputError::unknown("evaluation", name, ABOUT.evaluations.iter().map(|known| known.0)))
            }
        }
    }
}

/// One side's pieces, with the board turned so that it plays upward.
#[derive(Clone, Copy)]
struct Army {
    men: u64,
    kings: u64,
    enemy: u64,
    enemy_men: u64,
}

struct Positional {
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
    fn new(game: &Draughts, options: &mut Spec) -> Result<Positional, InputError> {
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
    fn worth(&self, Army { men, kings, enemy, enemy_men }: Army, late: f32) -> f32 {
        let [man, king, trade, advance, centre, guard, balance, support, mobility, runaway] = self.weights;
        let (count, board) = (|squares: u64| squares.count_ones() as f32, &self.board);
        let empty = board.squares & !(men | kings | enemy);
        let [left, right] = Direction::UP;

        // A square is unsafe to step to if an enemy stands beyond it, since the square left is then empty.
        let safe_steps = |way: Direction| count(way.step(men | kings) & empty & !way.back(enemy));
        let free = empty & !ahead(enemy, Direction::DOWN);
        let (mut way_out, mut runaways) = (board.rows[0] & free, 0.0);
        for share in [1.0, 0.7, 0.4] {
            let before = ahead(way_out, Direction::DOWN);
            runaways = f32::max(runaways, if before & men != 0 { share } else { 0.0 });
            way_out = before & free & !ahead(enemy, Direction::UP);
        }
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
            + mobility * (safe_steps(left) + safe_steps(right))
            + runaway * runaways
    }

    /// How far these kings are from the nearest of those pieces, in all.
    fn distance(kings: u64, prey: u64) -> f32 {
        let apart = |a: (usize, usize), b: (usize, usize)| a.0.abs_diff(b.0).max(a.1.abs_diff(b.1));
        let nearest = |king| each(prey).map(|piece| apart(Board::place(king), Board::place(piece))).min();
        each(kings).filter_map(nearest).sum::<usize>() as f32
    }

    #[inline(always)]
    fn for_white(&self, state: &State) -> f32 {
        let (white, black, kings) = (state.pieces(Side::White), state.pieces(Side::Black), state.kings);
        let army = |own: u64, enemy: u64, kings: u64| Army {
            men: own & !kings,
            kings: own & kings,
            enemy,
            enemy_men: enemy & !kings,
        };
        let turned = |squares| self.board.turned(squares);
        let late = 1.0 - (white | black).count_ones() as f32 / (2 * self.board.army()) as f32;
        let lead = self.worth(army(white, black, kings), late)
            - self.worth(army(turned(black), turned(white), turned(kings)), late);
        let (strong, weak) = if lead > 0.0 { (white, black) } else { (black, white) };
        if self.kings_fly {
            // Three pieces seldom catch a flying king, though three kings do on the small board.
            let enough = if self.board.size == 8 && weak & self.board.long_diagonal == 0 { 3 } else { 4 };
            if weak & kings != 0 && strong.count_ones() < enough { lead / 8.0 } else { lead }
        } else if strong.count_ones() > weak.count_ones() {
            // Kings that do not fly have to walk up to their prey.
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

#[cfg(test)]
mod tests {
    use plyforge_core::conformance::random_game;
    use plyforge_core::{Game, Position};

    use super::*;
    use crate::tests::{position, variants};

    #[test]
    fn material_counts_a_man_as_one_and_a_king_as_three() {
        let position = position("english", "B:WK1,20,21:B5,6");
        let evaluation =
            position.game().evaluation(Some("material"), &mut Spec::parse("x").unwrap()).unwrap();
        assert_eq!(evaluation.evaluate(position.game(), position.state(), Seat::FIRST), -3.0);
    }

    #[test]
    fn the_positional_evaluation_is_the_same_for_both_colours() {
        for game in variants() {
            let (evaluation, board) =
                (game.evaluation(None, &mut Spec::parse("x").unwrap()).unwrap(), game.variant().board);
            for state in random_game(&Position::new(game.clone()), 5).states() {
                let [own, other, kings] =
                    [state.own, state.other, state.kings].map(|squares| board.turned(squares));
                let mirror = State { own, other, kings, side: state.side.opponent(), ..*state };
                let score = |state| evaluation.evaluate(&game, state, game.viewpoint(state));
                assert_eq!(score(state), score(&mirror), "{state:?}");
            }
        }
    }
}
