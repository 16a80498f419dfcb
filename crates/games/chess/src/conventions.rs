//! How chess players number their moves and divide their games.

use cozy_chess::{Board, Piece};
use plyforge_records::{Conventions, MoveNumber, Phase};

use crate::{Chess, fen, pgn};

/// The last move of the opening, unless pieces have been exchanged sooner.
const OPENING_MOVES: u16 = 12;

pub(crate) fn conventions() -> Conventions<Chess> {
    Conventions {
        move_number: |position| MoveNumber::of_pair(pgn::plies(position.state())),
        phase: |_, board| Some(phase(board)),
        unit: |_| Some("pawns"),
        symbol: |piece| {
            "pnbrqk".find(piece.letter.to_ascii_lowercase()).and_then(|at| "♟♞♝♜♛♚".chars().nth(at))
        },
        position_warning: fen::warning,
        ..Conventions::default()
    }
}

fn phase(board: &Board) -> Phase {
    match (board.occupied() - board.pieces(Piece::Pawn) - board.pieces(Piece::King)).len() {
        ..=6 => Phase::Endgame,
        11.. if board.fullmove_number() <= OPENING_MOVES => Phase::Opening,
        _ => Phase::Middlegame,
    }
}
