//! Chess for a network, mirrored so that the side to move plays upward.

use cozy_chess::{BitBoard, Board, Color, File, Move, Piece, Rank, Square};
use plyforge_core::{Encoding, Inputs};

use crate::Chess;
use crate::rules::{FIFTY_MOVES, en_passant};

/// How one side of an NNUE sees the board: it plays upward, with its king on the left half.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct View {
    colour: usize,
    /// The bits of a square's number that it flips.
    flips: usize,
}

impl View {
    #[inline(always)]
    pub fn of(board: &Board, colour: Color) -> View {
        let is_mirrored = board.king(colour).file() >= File::E;
        View { colour: colour as usize, flips: 56 * colour as usize + 7 * usize::from(is_mirrored) }
    }

    /// The input for a piece, whose kind and colour are given by their numbers.
    #[inline(always)]
    pub fn input(self, piece: usize, colour: usize, square: Square) -> usize {
        64 * (Piece::NUM * (colour ^ self.colour) + piece) + (square as usize ^ self.flips)
    }
}

impl Encoding for Chess {
    /// Each side's six kinds of piece; the rooks that may castle, with the en passant
    /// square; and the share of the fifty moves that has gone.
    fn inputs(&self) -> usize {
        13 * 64 + 1
    }

    fn encode(&self, board: &Board, inputs: &mut Inputs) {
        let side = board.side_to_move();
        let rooks = [side, !side].into_iter().flat_map(|colour| {
            let (rights, home) = (board.castle_rights(colour), Rank::First.relative_to(colour));
            rights.short.into_iter().chain(rights.long).map(move |file| Square::new(file, home))
        });
        let rights: BitBoard = rooks.chain(en_passant(board)).collect();
        let pieces_of = |colour| Piece::ALL.map(|piece| board.colored_pieces(colour, piece));
        let pieces = [side, !side].into_iter().flat_map(pieces_of);
        for (plane, squares) in pieces.chain([rights]).enumerate() {
            inputs.set_each(squares.0, |bit| 64 * plane + Square::index(bit).relative_to(side) as usize);
        }
        inputs.set(13 * 64, f32::from(board.halfmove_clock()) / f32::from(FIFTY_MOVES));
    }

    fn nnue_inputs(&self) -> usize {
        2 * Piece::NUM * 64
    }

    fn encode_for_nnue(&self, board: &Board, [own, other]: &mut [Inputs; 2]) {
        let views = [board.side_to_move(), !board.side_to_move()].map(|colour| View::of(board, colour));
        for colour in Color::ALL {
            for piece in Piece::ALL {
                for square in board.colored_pieces(colour, piece) {
                    own.set(views[0].input(piece as usize, colour as usize, square), 1.0);
                    other.set(views[1].input(piece as usize, colour as usize, square), 1.0);
                }
            }
        }
    }

    /// One for each first and last square, and one for each promotion to less than a queen.
    fn actions(&self) -> usize {
        64 * 64 + 3 * 8 * 3
    }

    fn action(&self, board: &Board, mv: Move) -> usize {
        let [from, to] = [mv.from, mv.to].map(|square| square.relative_to(board.side_to_move()) as usize);
        match mv.promotion {
            None | Some(Piece::Queen) => 64 * from + to,
            Some(piece) => 64 * 64 + 24 * (piece as usize - 1) + 3 * (from % 8) + (1 + to % 8 - from % 8),
        }
    }

    fn recipe(&self) -> &'static str {
        include_str!("recipe.toml")
    }
}
