//! `nnue`: a network that sees where each piece stands, and whose sums follow the moves.

use std::sync::{Arc, LazyLock};

use cozy_chess::{BitBoard, Board, Color, Piece};
use plyforge_core::simd::{Level, Simd};
use plyforge_core::{Result, Scale, Seat, Spec, Value, shipped, with_simd};
use plyforge_eval::{Nnue, Row};
use plyforge_search::{CompiledSearch, Evaluation, Evaluator, nnue};

use super::squares::{LEARNED_UNIT, PAWN, Squares};
use crate::Chess;
use crate::encoding::View;
use crate::rules::{kind_on, seat};

/// What a side gains, in pawns, once it can mate a bare king by force. It is more than the network gives for the same
/// pieces, so that the last enemy piece is worth taking.
const SURE_WIN: i64 = 15;

pub(super) struct NnueEvaluation {
    network: Nnue,
    level: Level,
    /// All wins look alike to the network, so a formula shows the way to mate a bare king.
    mating: Squares,
}

impl NnueEvaluation {
    pub fn read(file: &[u8]) -> Result<NnueEvaluation> {
        let mating = Squares::by_formula(&mut Spec::parse("squares")?, 3.25, 1.0)?;
        Ok(NnueEvaluation { network: nnue::read(&Chess, file)?, level: Level::chosen()?, mating })
    }

    /// The network that comes with the game. All players share it.
    pub fn shipped() -> Result<Arc<NnueEvaluation>> {
        static SHIPPED: LazyLock<Result<Arc<NnueEvaluation>>> =
            LazyLock::new(|| NnueEvaluation::read(shipped!("learned/nnue.safetensors")).map(Arc::new));
        SHIPPED.clone()
    }

    /// Visits the rows of the board's pieces on these squares.
    #[inline(always)]
    fn rows(&self, view: View, board: &Board, squares: BitBoard, mut visit: impl FnMut(&Row)) {
        for square in squares & board.occupied() {
            let colour = usize::from(board.colors(Color::Black).has(square));
            visit(&self.network.rows[view.input(kind_on(board, square), colour, square)]);
        }
    }

    #[inline(always)]
    fn sums(&self, view: View, board: &Board) -> Row {
        let mut sums = *self.network.bias();
        self.rows(
            view,
            board,
            BitBoard::FULL,
            #[inline(always)]
            |row| sums.add(row),
        );
        sums
    }

    /// Every square that a move changes gains or loses a piece of one colour, in castling and en passant too.
    #[inline(always)]
    fn follow(&self, colour: Color, mut sums: Row, before: &Board, after: &Board) -> Row {
        let view = View::of(after, colour);
        if view != View::of(before, colour) {
            return self.sums(view, after);
        }
        let [white, black] = Color::ALL.map(|colour| before.colors(colour) ^ after.colors(colour));
        self.rows(
            view,
            before,
            white | black,
            #[inline(always)]
            |row| sums.subtract(row),
        );
        self.rows(
            view,
            after,
            white | black,
            #[inline(always)]
            |row| sums.add(row),
        );
        sums
    }
}

/// The side that has a bare king against it and the pieces to mate it, if there is one.
#[inline(always)]
fn mating_side(board: &Board) -> Option<Color> {
    let side =
        !Color::ALL.into_iter().find(|&colour| board.colors(colour) == board.king(colour).bitboard())?;
    let (bishops, heavy) =
        (board.pieces(Piece::Bishop), board.pieces(Piece::Rook) | board.pieces(Piece::Queen));
    let helpers =
        [BitBoard::DARK_SQUARES & bishops, BitBoard::LIGHT_SQUARES & bishops, board.pieces(Piece::Knight)];
    (!heavy.is_empty() || helpers.iter().filter(|pieces| !pieces.is_empty()).count() >= 2).then_some(side)
}

impl Evaluator<Chess> for NnueEvaluation {
    /// White's sums and Black's.
    type Accumulator = [Row; 2];

    #[inline(always)]
    fn scale(&self) -> Scale {
        Scale::Steps(PAWN)
    }

    fn accumulator(&self, _: &Chess, board: &Board) -> [Row; 2] {
        Color::ALL.map(|colour| self.sums(View::of(board, colour), board))
    }

    #[inline(always)]
    fn update(&self, sums: &[Row; 2], (before, after): (&Board, &Board), next: &mut [Row; 2]) {
        with_simd!(self.level, simd => simd.run(#[inline(always)] || {
            next[0] = self.follow(Color::White, sums[0], before, after);
            next[1] = self.follow(Color::Black, sums[1], before, after);
        }));
    }

    #[inline(always)]
    fn value(&self, game: &Chess, board: &Board, sums: &[Row; 2], for_seat: Seat) -> Value {
        let (side, value) = match mating_side(board) {
            Some(side) => {
                let Value(lead) =
                    self.mating.value(game, board, &self.mating.accumulator(game, board), seat(side));
                (side, lead + SURE_WIN * i64::from(PAWN))
            }
            None => {
                let sums = [&sums[board.side_to_move() as usize], &sums[!board.side_to_move() as usize]];
                let output =
                    with_simd!(self.level, simd => simd.run(#[inline(always)] || self.network.output(sums)));
                (board.side_to_move(), output * (LEARNED_UNIT * PAWN as f64) as i64 / Nnue::OUTPUT_STEPS)
            }
        };
        Value(if seat(side) == for_seat { value } else { -value })
    }
}

impl Evaluation<Chess> for NnueEvaluation {
    fn evaluate(&self, game: &Chess, board: &Board, seat: Seat) -> f64 {
        self.scale().score(self.value(game, board, &self.accumulator(game, board), seat)).points()
    }

    fn compiled(&self) -> Option<&dyn CompiledSearch<Chess>> {
        Some(self)
    }
}

#[cfg(test)]
mod tests {
    use plyforge_core::conformance::random_game;

    use super::*;
    use crate::tests::position;

    const FILE: &[u8] = include_bytes!("../../learned/nnue.safetensors");

    #[test]
    fn on_every_path_sums_that_follow_the_moves_give_what_the_trainer_sees() {
        let afresh = nnue::afresh(&Chess, FILE).unwrap();
        let start = position("r3k2r/1P4p1/8/5P2/2p5/8/1P4p1/R3K2R w KQkq - 0 1", "");
        for level in Level::available() {
            let evaluation = NnueEvaluation { level, ..NnueEvaluation::read(FILE).unwrap() };
            for game in (0..100).map(|seed| random_game(&start, seed)) {
                let mut sums = evaluation.accumulator(&Chess, start.state());
                for pair in game.states().windows(2).take_while(|pair| mating_side(&pair[1]).is_none()) {
                    evaluation.update(&sums.clone(), (&pair[0], &pair[1]), &mut sums);
                    let Value(value) = evaluation.value(&Chess, &pair[1], &sums, Seat::FIRST);
                    let expected = 1000.0 * afresh.evaluate(&Chess, &pair[1], Seat::FIRST);
                    assert!((value as f64 - expected).abs() <= 1.0, "{}", pair[1]);
                }
            }
        }
    }

    #[test]
    fn it_knows_what_a_piece_is_worth_and_who_can_mate() {
        let score =
            |fen| NnueEvaluation::shipped().unwrap().evaluate(&Chess, position(fen, "").state(), Seat::FIRST);
        assert!(score("").abs() < 0.6);
        assert!(score("r1bqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w") > 1.5);
        assert!(score("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNB1KBNR b") < -4.0);
        assert!(score("8/8/3k4/8/8/8/8/1NB1K3 b") > 15.0 && score("8/8/3k4/8/8/8/8/1NN1K3 b") < 15.0);
        assert!(score("3rk3/8/8/8/8/8/8/4K3 w") < -15.0);
    }
}
