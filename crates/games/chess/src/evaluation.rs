//! Evaluations, in pawns.

use std::sync::Arc;

use cozy_chess::{Board, Color, Piece, Square};
use plyforge_core::scene::BoardUi;
use plyforge_core::{Encoding, Evaluation, InputError, Seat, Spec};
use plyforge_files::read_weights;
use plyforge_search::{Playable, SharedEvaluation};

use crate::{ABOUT, Chess};

/// Each piece's share in making a position a middlegame.
const PHASE: [u32; 6] = [0, 1, 1, 2, 4, 0];
const FULL_PHASE: u32 = 24;

impl Playable for Chess {
    fn board_ui(&self) -> Option<&dyn BoardUi<Self>> {
        Some(self)
    }

    #[inline]
    fn encoding(&self) -> Option<&dyn Encoding<Self>> {
        Some(self)
    }

    fn evaluation(
        &self,
        name: Option<&str>,
        options: &mut Spec,
    ) -> Result<SharedEvaluation<Self>, InputError> {
        let (minor, place) = match name.unwrap_or("squares") {
            "squares" => (3.25, 1.0),
            "material" => (3.0, 0.0),
            name => {
                return Err(InputError::unknown("evaluation", name, ABOUT.evaluations.iter().map(|it| it.0)));
            }
        };
        let defaults = [
            ("pawn", 1.0),
            ("knight", minor),
            ("bishop", minor),
            ("rook", 5.0),
            ("queen", 9.0),
            ("place", place),
        ];
        let [pawn, knight, bishop, rook, queen, place] = read_weights(options, defaults)?;
        let worth = [pawn, knight, bishop, rook, queen, 0.0];
        let entry = |piece: Piece, square| {
            bonus(piece, square)
                .map(|bonus| (1000.0 * worth[piece as usize] + 10.0 * place * bonus).round() as i64)
        };
        Ok(Arc::new(Squares {
            table: Piece::ALL.map(|piece| Square::ALL.map(|square| entry(piece, square))),
            place,
        }))
    }
}

/// What a white piece gains on a square, in hundredths of a pawn: in the middlegame and in the ending.
fn bonus(piece: Piece, square: Square) -> [f32; 2] {
    let inward = |line: usize| line.min(7 - line) as f32;
    let (file, rank) = (square.file() as usize, square.rank() as usize);
    // From -3 in a corner to 3 in the middle.
    let (central, forward) = (inward(file) + inward(rank) - 3.0, rank as f32);
    let at_home = if rank == 0 { 1.0 } else { 0.0 };
    match piece {
        Piece::Pawn => {
            let steps = forward - 1.0;
            [steps.min(2.0) * (6.0 * inward(file) - 6.0) + 2.0 * steps * steps, 4.0 * steps * steps]
        }
        Piece::Knight => [9.0 * central + 3.0 * forward.min(5.0) - 8.0 - 5.0 * at_home, 8.0 * central - 10.0],
        Piece::Bishop => [4.0 * central + 12.0 - 15.0 * at_home, 4.0 * central + 10.0],
        Piece::Rook => [4.0 * inward(file) - 10.0 + if rank == 6 { 20.0 } else { 0.0 }, 20.0 + 2.0 * forward],
        Piece::Queen => [40.0 + central, 60.0 + 5.0 * central],
        Piece::King => [[15.0, 30.0, 10.0, -15.0][inward(file) as usize] - 25.0 * forward, 10.0 * central],
    }
}

/// A worth for each piece on each square, which shades from the middlegame's to the ending's as pieces go.
struct Squares {
    /// In thousandths of a pawn.
    table: [[[i64; 2]; 64]; 6],
    place: f32,
}

impl Evaluation<Chess> for Squares {
    fn evaluate(&self, _: &Chess, board: &Board, seat: Seat) -> f64 {
        let (own, mut totals, mut phase) = (Color::index(seat.index()), [0; 2], 0);
        for piece in Piece::ALL {
            for (colour, sign) in [(own, 1), (!own, -1)] {
                for square in board.colored_pieces(colour, piece) {
                    let [middle, end] = self.table[piece as usize][square.relative_to(colour) as usize];
                    totals = [totals[0] + sign * middle, totals[1] + sign * end];
                    phase += PHASE[piece as usize];
                }
            }
        }
        let (middle, end) = (i64::from(phase.min(FULL_PHASE)), i64::from(FULL_PHASE.saturating_sub(phase)));
        let lead = ((totals[0] * middle + totals[1] * end) / i64::from(FULL_PHASE)) as f32 / 1000.0;

        // A bare king is mated only with the other king's help.
        let (white, black) = (board.king(Color::White), board.king(Color::Black));
        let apart = (white.file() as u8).abs_diff(black.file() as u8)
            + (white.rank() as u8).abs_diff(black.rank() as u8);
        let is_bare = |colour| f32::from(board.colors(colour).len() == 1);
        f64::from(lead + self.place * (is_bare(!own) - is_bare(own)) * 0.1 * f32::from(14 - apart))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tests::position;

    fn score(name: &str, fen: &str, moves: &str) -> f64 {
        let evaluation = Chess.evaluation(Some(name), &mut Spec::parse("x").unwrap()).unwrap();
        evaluation.evaluate(&Chess, position(fen, moves).state(), Seat::FIRST)
    }

    #[test]
    fn material_counts_one_three_three_five_and_nine() {
        assert_eq!(score("material", "4k3/pp6/8/8/8/8/P7/RNBQK3 w", ""), 19.0);
    }

    #[test]
    fn squares_favour_the_centre_and_neither_colour() {
        assert!(score("squares", "", "e4") > score("squares", "", "h4"));
        assert!(score("squares", "", "Nf3") > score("squares", "", "Nh3"));
        assert_eq!(score("squares", "", "e4 e5 Nf3 Nf6 Bc4 Bc5 O-O O-O"), 0.0);
    }
}
