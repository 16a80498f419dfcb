//! Piece-square tables, and the formula that fills them for `squares` and `material`.

use cozy_chess::{BitBoard, Board, Color, Piece, Square};
use plyforge_core::{Result, Scale, Seat, Spec, Value};
use plyforge_files::read_weights;
use plyforge_search::{CompiledSearch, Evaluation, Evaluator};

use crate::Chess;

/// The steps of value to a pawn.
pub(super) const PAWN: i32 = 1000;
/// The pawns for a learned output of 1. With this many, a side that begins a knight up is about three pawns ahead.
pub(super) const LEARNED_UNIT: f64 = 3.5;
/// Each piece's share in making a position a middlegame.
pub(super) const PHASE: [i64; 6] = [0, 1, 1, 2, 4, 0];
pub(super) const FULL_PHASE: i64 = 24;
/// The usual worth of a step towards a bare king.
pub(super) const APPROACH: i64 = 100;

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
pub(super) struct Squares {
    /// In thousandths of a pawn.
    pub table: [[[i64; 2]; 64]; 6],
    /// What each step that a king takes towards a bare king is worth, in the same unit.
    pub approach: i64,
}

/// White's lead in the middlegame and in the ending, and the phase that the pieces add up to.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Totals {
    middle: i64,
    end: i64,
    phase: i64,
}

impl Squares {
    /// The tables of a spec's weights, with these defaults for a minor piece and for where the pieces stand.
    pub fn by_formula(spec: &mut Spec, minor: f32, place: f32) -> Result<Squares> {
        let defaults = [
            ("pawn", 1.0),
            ("knight", minor),
            ("bishop", minor),
            ("rook", 5.0),
            ("queen", 9.0),
            ("place", place),
        ];
        let [pawn, knight, bishop, rook, queen, place] = read_weights(spec, defaults)?;
        let worth = [pawn, knight, bishop, rook, queen, 0.0];
        let entry = |piece: Piece, square| {
            bonus(piece, square)
                .map(|bonus| (1000.0 * worth[piece as usize] + 10.0 * place * bonus).round() as i64)
        };
        Ok(Squares {
            table: Piece::ALL.map(|piece| Square::ALL.map(|square| entry(piece, square))),
            approach: (APPROACH as f32 * place).round() as i64,
        })
    }

    /// Adds the board's pieces on these squares to the totals, or with a `sign` of -1 takes them off.
    #[inline(always)]
    fn add(&self, totals: &mut Totals, board: &Board, squares: BitBoard, sign: i64) {
        for (colour, lead) in [(Color::White, sign), (Color::Black, -sign)] {
            for square in squares & board.colors(colour) {
                let piece = board.piece_on(square).map_or(0, |piece| piece as usize);
                let [middle, end] = self.table[piece][square.relative_to(colour) as usize];
                totals.middle += lead * middle;
                totals.end += lead * end;
                totals.phase += sign * PHASE[piece];
            }
        }
    }
}

impl Evaluator<Chess> for Squares {
    type Accumulator = Totals;

    #[inline(always)]
    fn scale(&self) -> Scale {
        Scale::Steps(PAWN)
    }

    fn accumulator(&self, _: &Chess, board: &Board) -> Totals {
        let mut totals = Totals::default();
        self.add(&mut totals, board, BitBoard::FULL, 1);
        totals
    }

    /// Every square that a move changes gains or loses a piece of one colour, in castling and en passant too.
    #[inline(always)]
    fn update(&self, totals: &Totals, (before, after): (&Board, &Board), next: &mut Totals) {
        let [white, black] = Color::ALL.map(|colour| before.colors(colour) ^ after.colors(colour));
        *next = *totals;
        self.add(next, before, white | black, -1);
        self.add(next, after, white | black, 1);
    }

    #[inline(always)]
    fn value(&self, _: &Chess, board: &Board, totals: &Totals, seat: Seat) -> Value {
        let phase = totals.phase.min(FULL_PHASE);
        let lead = (totals.middle * phase + totals.end * (FULL_PHASE - phase)) / FULL_PHASE;

        // A bare king is mated only with the other king's help.
        let (white, black) = (board.king(Color::White), board.king(Color::Black));
        let apart = (white.file() as u8).abs_diff(black.file() as u8)
            + (white.rank() as u8).abs_diff(black.rank() as u8);
        let is_bare = |colour| i64::from(board.colors(colour) == board.king(colour).bitboard());
        let lead =
            lead + self.approach * (is_bare(Color::Black) - is_bare(Color::White)) * i64::from(14 - apart);
        Value(if seat == Seat::FIRST { lead } else { -lead })
    }
}

impl Evaluation<Chess> for Squares {
    fn evaluate(&self, game: &Chess, board: &Board, seat: Seat) -> f64 {
        self.scale().score(self.value(game, board, &self.accumulator(game, board), seat)).points()
    }

    fn compiled(&self) -> Option<&dyn CompiledSearch<Chess>> {
        Some(self)
    }
}

#[cfg(test)]
mod tests {
    use plyforge_search::Playable;

    use super::*;
    use crate::tests::position;

    #[test]
    fn totals_that_follow_the_moves_are_those_of_the_position() {
        let table = std::array::from_fn(|piece| {
            std::array::from_fn(|at| [(64 * piece + at).pow(2) as i64, at as i64])
        });
        let squares = Squares { table, approach: 0 };
        let start = plyforge_core::Position::parse(Chess, "r3k2r/1P4p1/8/5P2/2p5/8/1P4p1/R3K2R w KQkq - 0 1")
            .unwrap();
        for position in (0..300).map(|seed| plyforge_core::conformance::random_game(&start, seed)) {
            for pair in position.states().windows(2) {
                let [before, after] = [0, 1].map(|index| squares.accumulator(&Chess, &pair[index]));
                let mut next = before;
                squares.update(&before, (&pair[0], &pair[1]), &mut next);
                assert_eq!(next, after, "{}", pair[0]);
            }
        }
    }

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
