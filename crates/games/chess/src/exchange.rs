//! What a capture gains, in pawns, once both sides have taken on its square for as long as that pays.

use cozy_chess::{
    BitBoard, Board, Color, Move, Piece, Square, get_bishop_moves, get_king_moves, get_knight_moves,
    get_pawn_attacks, get_rook_moves,
};

/// In the order of [`Piece`].
pub(crate) const WORTH: [i32; 6] = [1, 3, 3, 5, 9, 100];

/// The piece that a move takes.
#[inline]
pub(crate) fn victim(board: &Board, mv: Move) -> Option<Piece> {
    if board.colors(!board.side_to_move()).has(mv.to) {
        return board.piece_on(mv.to);
    }
    (board.pieces(Piece::Pawn).has(mv.from) && mv.from.file() != mv.to.file()).then_some(Piece::Pawn)
}

/// Whether the move loses material on its square. Pins are not seen.
pub(crate) fn loses(board: &Board, mv: Move) -> bool {
    let worth = |piece: Option<Piece>| piece.map_or(0, |piece| WORTH[piece as usize]);
    let (taken, mover) = (worth(victim(board, mv)), worth(board.piece_on(mv.from)));
    taken < mover
        && taken < gain(board, mv.to, mover, !board.side_to_move(), board.occupied() ^ mv.from.bitboard())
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
    let reach = |piece| attacks(piece, !side, square, occupied);
    let attacker =
        |piece| Some((piece, (reach(piece) & board.colored_pieces(side, piece) & occupied).next_square()?));
    let Some((piece, from)) = Piece::ALL.into_iter().find_map(attacker) else { return 0 };
    (worth - gain(board, square, WORTH[piece as usize], !side, occupied ^ from.bitboard())).max(0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_capture_loses_if_the_defenders_outlast_the_attackers() {
        let loses = |fen: &str| loses(&fen.parse().unwrap(), "d2d5".parse().unwrap());
        assert!(!loses("k7/8/8/3p4/8/8/3R4/7K w - - 0 1"));
        assert!(loses("k2r4/8/8/3p4/8/8/3R4/7K w - - 0 1"));
        assert!(!loses("k2r4/8/8/3p4/8/8/3R4/3R3K w - - 0 1"));
        assert!(loses("k7/8/4p3/3p4/8/8/3R4/3R3K w - - 0 1"));
    }
}
