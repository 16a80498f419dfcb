//! What chess tells a search.

use cozy_chess::{BitBoard, Board, Move, Piece, Rank};
use plyforge_core::{Hints, Horizon, Selectivity};

use crate::Chess;
use crate::exchange::{WORTH, loss, victim};
use crate::rules::{FIFTY_MOVES, en_passant, kind_on};
use crate::threats::{gives_check, is_threatened};

impl Hints for Chess {
    #[inline]
    fn key(&self, board: &Board) -> u64 {
        if en_passant(board).is_some() { board.hash() } else { board.hash_without_ep() }
    }

    /// Captures that do not lose come first: the largest victim, and then the smallest attacker. A quiet move looks good
    /// if it takes a piece out of danger or gives check, and bad if it puts one in danger.
    #[inline]
    fn promise(&self, board: &Board, mv: Move) -> i32 {
        let promotion = mv.promotion.map_or(0, |piece| if piece == Piece::Queen { 800 } else { -800 });
        let piece = Piece::index(kind_on(board, mv.from));
        let danger = |square| i32::from(is_threatened(board, board.side_to_move(), piece, square));
        promotion
            + match victim(board, mv) {
                Some(_) if loss(board, mv) > 0 => -32,
                Some(victim) => 500 + 100 * WORTH[victim as usize] - piece as i32,
                None => {
                    (60 + 12 * WORTH[piece as usize]) * (danger(mv.from) - danger(mv.to))
                        + 32 * i32::from(gives_check(board, piece, mv))
                }
            }
    }

    /// The kind of piece, and where it goes.
    #[inline]
    fn move_slot(&self, board: &Board, mv: Move) -> usize {
        64 * kind_on(board, mv.from) + mv.to as usize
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
                |mv: &Move| mv.promotion.is_none_or(|piece| piece == Piece::Queen) && loss(board, *mv) == 0;
            moves.into_iter().filter(is_noisy).for_each(&mut visit);
            false
        });
    }

    #[inline]
    fn may_reduce(&self, board: &Board, mv: Move) -> bool {
        board.checkers().is_empty()
            && mv.promotion.is_none()
            && victim(board, mv).is_none()
            && !gives_check(board, Piece::index(kind_on(board, mv.from)), mv)
    }

    fn selectivity(&self) -> Selectivity {
        Selectivity {
            aspiration: 0.2,
            reverse_futility: 0.9,
            null_move: 3.0,
            null_move_lead: 2.0,
            futility: 1.0,
            late_moves: 1.2,
            exchange: 0.7,
            reduction: 0.65,
            reduction_growth: 0.2,
            reduction_cut: 0.8,
            reduction_worsening: 0.4,
            reduction_history: 0.75,
            reduction_forcing: 1.0,
            reduction_floor: 1.0,
            internal_reduction: 4.0,
            singular: 0.02,
            forced_extension: 1.0,
            continuation: 0.8,
            ..Selectivity::default()
        }
    }

    /// With pawns alone, having to move is often what loses (zugzwang).
    #[inline]
    fn null_move(&self, board: &Board) -> Option<Board> {
        let pieces = board.colors(board.side_to_move()) & !board.pieces(Piece::Pawn);
        if pieces.len() > 1 { board.null_move() } else { None }
    }

    #[inline]
    fn exchange_loss(&self, board: &Board, mv: Move) -> f32 {
        loss(board, mv) as f32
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
