//! What chess tells a search.

use cozy_chess::{BitBoard, Board, Move, Piece, Rank};
use plyforge_core::{Game, Hints, Horizon};

use crate::Chess;
use crate::exchange::{WORTH, loses, victim};
use crate::rules::{FIFTY_MOVES, en_passant};

impl Hints for Chess {
    #[inline]
    fn key(&self, board: &Board) -> u64 {
        if en_passant(board).is_some() { board.hash() } else { board.hash_without_ep() }
    }

    /// Captures that do not lose come first: the largest victim, and then the smallest attacker.
    #[inline]
    fn promise(&self, board: &Board, mv: Move) -> i32 {
        let promotion = mv.promotion.map_or(0, |piece| if piece == Piece::Queen { 800 } else { -800 });
        let attacker = || board.piece_on(mv.from).map_or(0, |piece| piece as i32);
        let capture = |victim: Piece| {
            if loses(board, mv) { -32 } else { 200 + 100 * WORTH[victim as usize] - attacker() }
        };
        promotion + victim(board, mv).map_or(0, capture)
    }

    /// Where the move ends, and whether a pawn, a minor piece, a major one or the king makes it.
    #[inline]
    fn move_slot(&self, board: &Board, mv: Move) -> usize {
        64 * board.piece_on(mv.from).map_or(0, |piece| (piece as usize).div_ceil(2)) + mv.to as usize
    }

    #[inline]
    fn horizon(&self, board: &Board) -> Horizon {
        if board.checkers().is_empty() { Horizon::Optional } else { Horizon::Forced }
    }

    /// Captures and queenings that do not lose material.
    #[inline]
    fn noisy_moves(&self, board: &Board, mut visit: impl FnMut(Move)) {
        let side = board.side_to_move();
        let passing = en_passant(board).map_or(BitBoard::EMPTY, |square| square.bitboard());
        let for_pawns = Rank::Eighth.relative_to(side).bitboard() | passing;
        board.generate_moves(|mut moves| {
            moves.to &=
                board.colors(!side) | if moves.piece == Piece::Pawn { for_pawns } else { BitBoard::EMPTY };
            let is_noisy =
                |mv: &Move| mv.promotion.is_none_or(|piece| piece == Piece::Queen) && !loses(board, *mv);
            moves.into_iter().filter(is_noisy).for_each(&mut visit);
            false
        });
    }

    #[inline]
    fn may_reduce(&self, board: &Board, mv: Move) -> bool {
        let is_quiet = board.checkers().is_empty() && mv.promotion.is_none() && victim(board, mv).is_none();
        is_quiet && self.play(board, mv).checkers().is_empty()
    }

    #[inline]
    fn moves_to_draw(&self, board: &Board) -> Option<u32> {
        Some((FIFTY_MOVES - board.halfmove_clock()).into())
    }

    fn evaluation_scale(&self) -> Option<f64> {
        Some(3.0)
    }

    fn opening_plies(&self) -> u32 {
        4
    }
}
