//! The rules. cozy-chess makes the moves; the draws are here.

use cozy_chess::{BitBoard, Board, Color, Move, Piece, Rank, Square, get_pawn_attacks};
use plyforge_core::{Game, Payoffs, Seat, Turn};

/// The moves of both sides, without a capture or a pawn's move, that draw.
pub(crate) const FIFTY_MOVES: u8 = 100;

/// Chess. In its moves, castling is the king taking its own rook.
#[derive(Clone, Debug)]
pub struct Chess;

pub(crate) fn seat(colour: Color) -> Seat {
    Seat::new(colour as usize)
}

/// The number of the kind of piece on a square, found without a branch.
#[inline(always)]
pub(crate) fn kind_on(board: &Board, square: Square) -> usize {
    Piece::ALL.into_iter().map(|piece| piece as usize * usize::from(board.pieces(piece).has(square))).sum()
}

/// Whether no series of moves can end in mate: kings with one knight, or with bishops of one colour.
fn is_dead(board: &Board) -> bool {
    let (others, bishops) = (board.occupied() ^ board.pieces(Piece::King), board.pieces(Piece::Bishop));
    let is_within = |colour: BitBoard| (bishops & colour) == others;
    is_within(BitBoard::DARK_SQUARES)
        || is_within(BitBoard::LIGHT_SQUARES)
        || others == board.pieces(Piece::Knight) && others.len() == 1
}

/// The square on which a pawn can legally capture en passant.
#[inline]
pub(crate) fn en_passant(board: &Board) -> Option<Square> {
    let side = board.side_to_move();
    let to = Square::new(board.en_passant()?, Rank::Sixth.relative_to(side));
    let pawns = get_pawn_attacks(to, !side) & board.colored_pieces(side, Piece::Pawn);
    pawns.into_iter().any(|from| board.is_legal(Move { from, to, promotion: None })).then_some(to)
}

impl Game for Chess {
    type State = Board;
    type Move = Move;

    fn start(&self) -> Board {
        Board::default()
    }

    /// Mate counts even on the move that would draw.
    #[inline]
    fn turn(&self, board: &Board) -> Turn {
        match self.can_play_on(board) {
            false if !board.checkers().is_empty() => Turn::Over(Payoffs::win(seat(!board.side_to_move()), 2)),
            true if board.halfmove_clock() < FIFTY_MOVES && !is_dead(board) => {
                Turn::Seat(seat(board.side_to_move()))
            }
            _ => Turn::Over(Payoffs::draw(2)),
        }
    }

    #[inline]
    fn moves(&self, board: &Board, mut visit: impl FnMut(Move)) {
        board.generate_moves(|moves| {
            moves.into_iter().for_each(&mut visit);
            false
        });
    }

    #[inline]
    fn play(&self, board: &Board, mv: Move) -> Board {
        let mut next = board.clone();
        next.play_unchecked(mv);
        next
    }

    #[inline]
    fn repetition_limit(&self) -> Option<usize> {
        Some(3)
    }

    #[inline]
    fn is_same_position(&self, a: &Board, b: &Board) -> bool {
        a.hash_without_ep() == b.hash_without_ep()
            && Piece::ALL.into_iter().all(|piece| a.pieces(piece) == b.pieces(piece))
            && a.colors(Color::White) == b.colors(Color::White)
            && en_passant(a) == en_passant(b)
    }

    #[inline]
    fn reversible_moves(&self, board: &Board) -> usize {
        board.halfmove_clock().into()
    }

    #[inline]
    fn can_play_on(&self, board: &Board) -> bool {
        board.generate_moves(|_| true)
    }

    #[inline]
    fn viewpoint(&self, board: &Board) -> Seat {
        seat(board.side_to_move())
    }

    #[inline]
    fn count_moves(&self, board: &Board) -> usize {
        let mut count = 0;
        board.generate_moves(|moves| {
            count += moves.len();
            false
        });
        count
    }
}

#[cfg(test)]
mod tests {
    use plyforge_core::perft;

    use super::*;
    use crate::tests::position;

    fn draw() -> Turn {
        Turn::Over(Payoffs::draw(2))
    }

    #[test]
    fn it_counts_the_published_perft() {
        assert_eq!(perft(&Chess, &Chess.start(), 4), 197_281);
        let kiwipete = position("r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1", "");
        assert_eq!(perft(&Chess, kiwipete.state(), 4), 4_085_603);
    }

    #[test]
    fn perft_goes_on_past_draws() {
        assert_eq!(perft(&Chess, position("k7/8/8/8/8/8/8/7K w - - 100 90", "").state(), 2), 9);
    }

    #[test]
    fn material_is_dead_only_if_no_mate_can_come() {
        for (middle, is_dead) in [
            ("8", true),
            ("3N4", true),
            ("3b4", true),
            ("1B1b4", true),
            ("2Bb4", false),
            ("2NN4", false),
            ("2Nb4", false),
            ("3P4", false),
        ] {
            assert_eq!(
                position(&format!("7k/8/8/{middle}/8/8/8/K7 w"), "").turn() == draw(),
                is_dead,
                "{middle}"
            );
        }
    }

    #[test]
    fn the_fiftieth_move_draws_unless_it_mates() {
        let after = |mv| position("7k/8/6K1/8/8/8/8/R7 w - - 99 80", mv).turn();
        assert_eq!((after("Ra7"), after("Ra8")), (draw(), Turn::Over(Payoffs::win(Seat::FIRST, 2))));
        assert_eq!(position("7k/8/6QK/8/8/8/8/8 b", "").turn(), draw());
    }

    #[test]
    fn a_position_repeats_only_with_the_same_rights() {
        let dance = "Nf6 Nf3 Ng8 Ng1 Nf6 Nf3 Ng8 Ng1";
        assert_eq!(position("", &format!("e4 {dance}")).turn(), draw());
        assert_ne!(position("", &format!("a3 d5 a4 d4 e4 {dance}")).turn(), draw());
        assert_ne!(position("", "e4 e5 Ke2 Ke7 Ke1 Ke8 Ke2 Ke7 Ke1 Ke8").turn(), draw());
    }
}
