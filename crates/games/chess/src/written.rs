//! A move as somebody wrote it: in UCI, in SAN, or in long algebraic notation.

use cozy_chess::util::display_uci_move;
use cozy_chess::{BitBoard, Board, File, Move, Piece, Rank, Square, get_pawn_attacks, get_pawn_quiets};

use crate::exchange::attacks;

pub(crate) struct Written {
    /// None if the first square is given in full.
    piece: Option<Piece>,
    /// The squares that the move may be from.
    from: BitBoard,
    to: Square,
    promotion: Option<Piece>,
}

impl Written {
    /// The ways to read the text, the likeliest first: `bxc3` is a pawn's move, or else a bishop's.
    pub fn readings(board: &Board, text: &str) -> Vec<Written> {
        let figure =
            |letter| "♘♗♖♕♔♞♝♜♛♚".chars().position(|it| it == letter).map(|at| char::from(b"NBRQK"[at % 5]));
        let text = text.trim().replace("e.p.", "");
        let letters = text.chars().filter(|&letter| !"xX:-–=+#!?()/ ".contains(letter));
        let text: String = letters.map(|letter| figure(letter).unwrap_or(letter)).collect();
        let (lower, home) = (text.to_lowercase(), Rank::First.relative_to(board.side_to_move()));
        if let Some(wing) = ["oo", "ooo"].iter().position(|name| lower.replace('0', "o") == *name) {
            let (from, to) =
                (Square::new(File::E, home).bitboard(), Square::new([File::G, File::C][wing], home));
            return vec![Written { piece: Some(Piece::King), from, to, promotion: None }];
        }
        let piece = lower.chars().next().and_then(|letter| Piece::try_from(letter).ok());
        let as_piece = piece.and_then(|piece| Written::read(Some(piece), &lower[1..]));
        let as_pawn = Written::read(None, &lower);
        if !text.starts_with('B') || as_piece.is_none() {
            return as_pawn.into_iter().chain(as_piece).collect();
        }
        // A capital B is a bishop. Only in a whole square, as in `B4C5`, may it be a file.
        let from_square = as_pawn.filter(|it| it.piece.is_none());
        match text.contains(char::is_lowercase) {
            true => as_piece.into_iter().chain(from_square).collect(),
            false => from_square.into_iter().chain(as_piece).collect(),
        }
    }

    fn read(piece: Option<Piece>, text: &str) -> Option<Written> {
        let promotion = text.chars().last().and_then(|letter| Piece::try_from(letter).ok());
        let text = &text[..text.len() - usize::from(promotion.is_some())];
        let (origin, to) = text.split_at_checked(text.len().checked_sub(2)?)?;
        let (to, square) = (to.parse::<Square>().ok()?, origin.parse::<Square>().ok());
        let from = match (square, origin.parse::<File>(), origin.parse::<Rank>()) {
            (Some(square), ..) => square.bitboard(),
            (_, Ok(file), _) => file.bitboard(),
            (_, _, Ok(rank)) if piece.is_some() => rank.bitboard(),
            _ if origin.is_empty() => piece.map_or(to.file().bitboard(), |_| BitBoard::FULL),
            _ => return None,
        };
        Some(Written { piece: piece.or(square.is_none().then_some(Piece::Pawn)), from, to, promotion })
    }

    fn movers(&self, board: &Board) -> BitBoard {
        let of_kind = self.piece.map_or(BitBoard::FULL, |piece| board.pieces(piece));
        self.from & board.colors(board.side_to_move()) & of_kind
    }

    /// Whether this can be the legal move `mv`. Castling ends on the king's new square, or on its rook.
    pub fn fits(&self, board: &Board, mv: Move) -> bool {
        let is_castling = board.colors(board.side_to_move()).has(mv.to);
        let names_kings_square = || display_uci_move(board, mv).to_string().ends_with(&self.to.to_string());
        let ends_there = mv.to == self.to || is_castling && names_kings_square();
        let has_promotion = self.promotion.is_none_or(|piece| mv.promotion == Some(piece));
        ends_there
            && has_promotion
            && self.movers(board).has(mv.from)
            && (!is_castling || self.from.len() == 1)
    }

    /// The rule that the move breaks.
    pub fn why_illegal(&self, board: &Board) -> String {
        let (side, occupied, to) = (board.side_to_move(), board.occupied(), self.to);
        let reach = |from: Square| match board.piece_on(from) {
            Some(Piece::Pawn) => {
                let passed = board.en_passant().map(|file| Square::new(file, Rank::Sixth.relative_to(side)));
                let victims = board.colors(!side) | passed.into_iter().collect();
                get_pawn_quiets(from, side, occupied) | get_pawn_attacks(from, side) & victims
            }
            piece => attacks(piece.unwrap_or(Piece::King), side, from, occupied),
        };
        let (movers, home) = (self.movers(board), Rank::First.relative_to(side));
        let kind = self.piece.or(movers.next_square().and_then(|square| board.piece_on(square)));
        let name = kind.map_or("piece".to_owned(), |kind| format!("{kind:?}").to_lowercase());
        let is_castling = kind == Some(Piece::King)
            && self.from == Square::new(File::E, home).bitboard()
            && [File::C, File::G].map(|file| Square::new(file, home)).contains(&to);
        let may_promote = kind == Some(Piece::Pawn) && to.rank() == Rank::Eighth.relative_to(side);
        let is_bad_promotion = |piece| !may_promote || matches!(piece, Piece::Pawn | Piece::King);
        if is_castling {
            "castling needs a king and a rook that have not moved, nothing between them, and no check on the king's way"
                .to_owned()
        } else if movers.is_empty() {
            format!("{side:?}, who is to move, has no such {name}")
        } else if board.colors(side).has(to) {
            format!("{to} has one of {side:?}'s own pieces")
        } else if !movers.into_iter().any(|from| reach(from).has(to)) {
            format!("the {name} cannot reach {to}")
        } else if self.promotion.is_some_and(is_bad_promotion) {
            "only a pawn on the last rank is promoted, to a queen, rook, bishop or knight".to_owned()
        } else {
            "the king would be in check".to_owned()
        }
    }
}
