//! What a capture gains, in pawns, once both sides have taken on its square for as long as that pays.

use cozy_chess::{
    BitBoard, Board, Color, Move, Piece, Square, get_bishop_moves, get_king_moves, get_knight_moves,
    get_pawn_attacks, get_rook_moves,
};

use crate::rules::kind_on;

/// In the order of [`Piece`].
pub(crate) const WORTH: [i32; 6] = [1, 3, 3, 5, 9, 100];

/// The piece that a move takes.
#[inline]
pub(crate) fn victim(board: &Board, mv: Move) -> Option<Piece> {
    if board.colors(!board.side_to_move()).has(mv.to) {
        return Some(Piece::index(kind_on(board, mv.to)));
    }
    (board.pieces(Piece::Pawn).has(mv.from) && mv.from.file() != mv.to.file()).then_some(Piece::Pawn)
}

/// The material that the move loses on its square, or else 0. Pins are not seen.
#[inline]
pub(crate) fn loss(board: &Board, mv: Move) -> i32 {
    let (taken, mover) =
        (victim(board, mv).map_or(0, |piece| WORTH[piece as usize]), WORTH[kind_on(board, mv.from)]);
    // A king moves only where nothing can take it.
    if taken >= mover || mv.from == board.king(board.side_to_move()) {
        return 0;
    }
    (gain(board, mv.to, mover, !board.side_to_move(), board.occupied() ^ mv.from.bitboard()) - taken).max(0)
}

/// The squares that a piece of `side` attacks from this one.
#[inline]
pub(crate) fn attacks(piece: Piece, side: Color, square: Square, occupied: BitBoard) -> BitBoard {
    match piece {
        Piece::Pawn => get_pawn_attacks(square, side),
        Piece::Knight => get_knight_moves(square),
        Piece::Bishop => get_bishop_moves(square, occupied),
        Piece::Rook => get_rook_moves(square, occupied),
        Piece::Queen => get_bishop_moves(square, occupied) | get_rook_moves(square, occupied),
        Piece::King => get_king_moves(square),
    }
}

/// The most that `side` gains by taking a piece of this worth, or by leaving it.
fn gain(board: &Board, square: Square, worth: i32, side: Color, occupied: BitBoard) -> i32 {
    let of = |piece| board.pieces(piece);
    let attackers = board.colors(side)
        & occupied
        & (get_pawn_attacks(square, !side) & of(Piece::Pawn)
            | get_knight_moves(square) & of(Piece::Knight)
            | get_bishop_moves(square, occupied) & (of(Piece::Bishop) | of(Piece::Queen))
            | get_rook_moves(square, occupied) & (of(Piece::Rook) | of(Piece::Queen))
            | get_king_moves(square) & of(Piece::King));
    if attackers.is_empty() {
        return 0;
    }
    let least =
        Piece::ALL.into_iter().find_map(|piece| Some((piece, (attackers & of(piece)).next_square()?)));
    let Some((piece, from)) = least else { return 0 };
    (worth - gain(board, square, WORTH[piece as usize], !side, occupied ^ from.bitboard())).max(0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_capture_loses_if_the_defenders_outlast_the_attackers() {
        let loss = |fen: &str| loss(&fen.parse().unwrap(), "d2d5".parse().unwrap());
        assert_eq!(loss("k7/8/8/3p4/8/8/3R4/7K w - - 0 1"), 0);
        assert_eq!(loss("k2r4/8/8/3p4/8/8/3R4/7K w - - 0 1"), 4);
        assert_eq!(loss("k2r4/8/8/3p4/8/8/3R4/3R3K w - - 0 1"), 0);
        assert_eq!(loss("k7/8/4p3/3p4/8/8/3R4/3R3K w - - 0 1"), 3);
    }
}
