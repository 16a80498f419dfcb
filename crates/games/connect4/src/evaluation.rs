//! The evaluations, `lines` and `threats`. Each is one side's total less the other's.

use std::sync::Arc;

use plyforge_core::simd::Simd;
use plyforge_core::{Encoding, Result, Seat, Spec, with_simd};
use plyforge_files::read_weights;
use plyforge_search::{Playable, SharedEvaluation};

use crate::solver::follow_up;
use crate::{ABOUT, Bits, Board, ConnectFour, State};

const LINES: [(&str, f32); 3] = [("four", 100.0), ("three", 50.0), ("two", 10.0)];
const THREATS: [(&str, f32); 6] =
    [("threat", 12.0), ("parity", 40.0), ("stacked", 60.0), ("follow", 80.0), ("two", 4.0), ("one", 2.0)];

impl<B: Board> Playable for ConnectFour<B> {
    #[inline]
    fn encoding(&self) -> Option<&dyn Encoding<Self>> {
        Some(self)
    }

    fn evaluation(&self, name: Option<&str>, spec: &mut Spec) -> Result<SharedEvaluation<Self>> {
        let weights = match name.unwrap_or("threats") {
            "lines" => Weights::Lines(read_weights(spec, LINES)?),
            "threats" => Weights::Threats(read_weights(spec, THREATS)?),
            name => return Err(ABOUT.unknown_evaluation(name)),
        };
        // It is compiled for each vector path, for the sake of its bit-counting instruction.
        Ok(with_simd!(self.simd, simd => Arc::new(move |game: &Self, state: &State<B::Bits>, seat: Seat| {
            let for_mover = simd.run(#[inline(always)] || weights.for_mover(game, state));
            f64::from(if seat == state.seat { for_mover } else { -for_mover })
        })))
    }
}

enum Weights {
    Lines([f32; 3]),
    Threats([f32; 6]),
}

impl Weights {
    #[inline(always)]
    fn for_mover<B: Board>(&self, game: &ConnectFour<B>, state: &State<B::Bits>) -> f32 {
        match self {
            Weights::Lines(weights) => {
                let own = open_lines(game.board, state.own, state.all);
                let other = open_lines(game.board, state.other(), state.all);
                (0..3).map(|index| weights[index] * (own[index] - other[index]) as f32).sum::<f32>()
            }
            Weights::Threats(weights) => {
                let features = threat_features(game, state);
                (0..6).map(|index| weights[index] * features[index] as f32).sum::<f32>()
            }
        }
    }
}

/// Of the lines of four squares that the opponent has not entered, how many hold 4, 3, 2 and 1 stones.
#[inline(always)]
fn open_lines<B: Board>(board: B, stones: B::Bits, all: B::Bits) -> [i32; 4] {
    let room = board.squares() ^ all ^ stones;
    let [across, down, up] = board.sideways();
    let mut counts = [0; 4];
    for step in [1, across, down, up] {
        let pairs = room & room >> step;
        let open = pairs & pairs >> (2 * step);
        // Add up the four squares of every line at once, in binary.
        let (one, both) = (stones ^ stones >> step, stones & stones >> step);
        let (far_one, far_both) = (one >> (2 * step), both >> (2 * step));
        let (ones, twos) = (one ^ far_one, both ^ far_both ^ (one & far_one));
        counts[0] += (both & far_both).count();
        counts[1] += (open & twos & ones).count();
        counts[2] += (open & twos & !ones).count();
        counts[3] += (open & ones & !twos).count();
    }
    counts
}

/// In the order of [`THREATS`], for the side to move. The game is mostly decided by who must give
/// way when the board fills up (Allis, "A Knowledge-based Approach of Connect-Four", 1988).
#[inline(always)]
fn threat_features<B: Board>(game: &ConnectFour<B>, state: &State<B::Bits>) -> [i32; 6] {
    let (board, empties) = (game.board, game.empties(state));
    let (own, other) = (board.threats(state.own, state.all), board.threats(state.other(), state.all));
    // If the players answer each other in each column, the last to move gets the rows of the top's parity.
    let own_rows = if empties % 2 == 1 { board.top_parity() } else { !board.top_parity() };
    let (own_live, other_live) =
        (own & !board.above(other & !own_rows), other & !board.above(own & own_rows));
    let (own_lines, other_lines) =
        (open_lines(board, state.own, state.all), open_lines(board, state.other(), state.all));
    let held_to = follow_up::guarantee(board, state.own, state.all, other, empties);
    let wins_next = (own & board.playable(state.all)).any();
    [
        own_live.count() - other_live.count(),
        (own_live & own_rows).count() - (other_live & !own_rows).count(),
        (own_live & own >> 1).count() - (other_live & other >> 1).count() + 10 * i32::from(wins_next),
        -i32::from(held_to.any()) - 3 * i32::from(held_to > B::Bits::ONE),
        own_lines[2] - other_lines[2],
        own_lines[3] - other_lines[3],
    ]
}

#[cfg(test)]
mod tests {
    use plyforge_core::Position;

    use super::*;
    use crate::tests::standard;

    fn lines(options: &str, moves: &str) -> f64 {
        let evaluation = standard().evaluation(Some("lines"), &mut Spec::parse(options).unwrap()).unwrap();
        evaluation.evaluate(&standard(), Position::parse(standard(), moves).unwrap().state(), Seat::FIRST)
    }

    #[test]
    fn lines_are_worth_100_and_50_and_10_unless_the_user_says_otherwise() {
        // The first player stacks the left column; the second's stones are in no line together.
        assert_eq!(lines("lines", "171"), 10.0);
        assert_eq!(lines("lines", "17131"), 50.0 + 10.0);
        assert_eq!(lines("lines:three=7,two=0.5", "17131"), 7.5);
        assert_eq!(lines("lines", "1713171"), 100.0 + 50.0 + 10.0 - 10.0);
    }

    #[test]
    fn the_description_gives_the_default_weights() {
        for (defaults, (_, text)) in [&THREATS[..], &LINES[..]].into_iter().zip(ABOUT.evaluations) {
            let listed: Vec<String> =
                defaults.iter().map(|(name, weight)| format!("{name}={weight}")).collect();
            assert!(text.ends_with(&listed.join(", ")), "{text}");
        }
    }
}
