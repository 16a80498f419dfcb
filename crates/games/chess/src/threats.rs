//! What a quiet move attacks, and what attacks it.

use cozy_chess::{
    Board, Color, Move, Piece, Square, get_bishop_moves, get_bishop_rays, get_knight_moves, get_pawn_attacks,
    get_rook_moves, get_rook_rays,
};

/// Whether the piece that moves then attacks the enemy king. A check that the move uncovers is not seen.
#[inline(always)]
pub(crate) fn gives_check(board: &Board, piece: Piece, mv: Move) -> bool {
    let (other, is) = (!board.side_to_move(), |kind: Piece| piece == kind);
    let (king, occupied) = (board.king(other), board.occupied() ^ mv.from.bitboard());
    let slides_diagonally = (is(Piece::Bishop) | is(Piece::Queen)) & get_bishop_rays(king).has(mv.to);
    let slides_straight = (is(Piece::Rook) | is(Piece::Queen)) & get_rook_rays(king).has(mv.to);
    is(Piece::Pawn) & get_pawn_attacks(king, other).has(mv.to)
        | is(Piece::Knight) & get_knight_moves(king).has(mv.to)
        || slides_diagonally && get_bishop_moves(king, occupied).has(mv.to)
        || slides_straight && get_rook_moves(king, occupied).has(mv.to)
}

/// Whether a piece of `side` on this square would be attacked by a cheaper one.
#[inline(always)]
pub(crate) fn is_threatened(board: &Board, side: Color, piece: Piece, square: Square) -> bool {
    if matches!(piece, Piece::Pawn | Piece::King) {
        return false;
    }
    let mut attackers = get_pawn_attacks(square, side) & board.pieces(Piece::Pawn);
    if piece >= Piece::Rook {
        attackers |= get_knight_moves(square) & board.pieces(Piece::Knight)
            | get_bishop_moves(square, board.occupied()) & board.pieces(Piece::Bishop);
    }
    if piece == Piece::Queen {
        attackers |= get_rook_moves(square, board.occupied()) & board.pieces(Piece::Rook);
    }
    !(attackers & board.colors(!side)).is_empty()
}

#[cfg(test)]
mod tests {
    use plyforge_core::Game;
    use plyforge_core::conformance::random_game;

    use super::*;
    use crate::Chess;
    use crate::tests::position;

    #[test]
    fn a_move_gives_check_if_its_piece_then_checks() {
        for game in (0..30).map(|seed| random_game(&position("", ""), seed)) {
            for board in game.states() {
                for mv in Chess.legal_moves(board).into_iter().filter(|mv| mv.promotion.is_none()) {
                    let checks = Chess.play(board, mv).checkers().has(mv.to);
                    assert_eq!(
                        gives_check(board, board.piece_on(mv.from).unwrap(), mv),
                        checks,
                        "{board} {mv}"
                    );
                }
            }
        }
    }
}
