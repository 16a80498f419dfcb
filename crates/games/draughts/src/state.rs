//! Positions and moves, and how a move changes a position.

use crate::board::Board;
pub(crate) use crate::board::Side;
use crate::draws::Countdown;
use crate::variant::{FarRow, Variant};

/// A whole move: the captured pieces, with the first and last squares in the bits that no square uses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Move(u64);

impl Move {
    /// No piece is captured on the last row, which begins below these bits.
    const FROM: u32 = 52;
    const TO: u32 = 58;

    #[inline(always)]
    pub(crate) const fn new(from: u64, to: u64, captured: u64) -> Move {
        let (from, to) = (from.trailing_zeros() as u64, to.trailing_zeros() as u64);
        Move(captured | from << Self::FROM | to << Self::TO)
    }

    #[inline(always)]
    pub(crate) const fn from(self) -> u64 {
        1 << (self.0 >> Self::FROM & 63)
    }

    #[inline(always)]
    pub(crate) const fn to(self) -> u64 {
        1 << (self.0 >> Self::TO)
    }

    #[inline(always)]
    pub(crate) const fn captured(self) -> u64 {
        self.0 & ((1 << Self::FROM) - 1)
    }
}

/// The pieces, the side to move, and how near a draw by the rules is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct State {
    /// The pieces of the side to move.
    pub(crate) own: u64,
    pub(crate) other: u64,
    /// Those of both sides.
    pub(crate) kings: u64,
    pub(crate) side: Side,
    pub(crate) countdown: Countdown,
    /// The count that its FEN gave, which is written back so that a record of a game keeps it. 0 after a move.
    pub(crate) given_half_moves: u8,
}

impl State {
    /// A position in which every count towards a draw begins.
    pub(crate) fn new(variant: &Variant, [white, black]: [u64; 2], kings: u64, side: Side) -> State {
        let (own, other) = if side == Side::White { (white, black) } else { (black, white) };
        let countdown = Countdown::fresh(variant).in_ending(variant, [own, other], kings, true);
        State { own, other, kings, side, countdown, given_half_moves: 0 }
    }

    /// The same position, so many moves of both sides nearer a draw. Without kings nothing is counted.
    pub(crate) fn with_half_moves(self, half_moves: u32) -> State {
        if self.kings == 0 {
            return self;
        }
        let given_half_moves = u8::try_from(half_moves).unwrap_or(u8::MAX);
        State { countdown: self.countdown.after(half_moves), given_half_moves, ..self }
    }

    #[inline(always)]
    pub(crate) fn pieces(&self, side: Side) -> u64 {
        if side == self.side { self.own } else { self.other }
    }

    /// The side that has a piece on a square, and the piece's letter, which is a capital for a king.
    pub(crate) fn piece_on(&self, square: u64) -> Option<(Side, char)> {
        let side = [Side::White, Side::Black].into_iter().find(|&side| self.pieces(side) & square != 0)?;
        let letter =
            if self.kings & square != 0 { side.letter() } else { side.letter().to_ascii_lowercase() };
        Some((side, letter))
    }

    #[inline(always)]
    pub(crate) fn empty(&self, board: &Board) -> u64 {
        board.squares & !(self.own | self.other)
    }

    /// Whether the move makes a man a king. Whoever captures on the last row but one is on the last
    /// row just before or just after, so the route does not matter.
    #[inline(always)]
    pub(crate) fn crowns(&self, variant: &Variant, mv: Move) -> bool {
        let row = |short| self.side.far_row(&variant.board, short);
        let in_passing = variant.far_row == FarRow::GoesOnAsKing && mv.captured() & row(1) != 0;
        self.kings & mv.from() == 0 && (mv.to() & row(0) != 0 || in_passing)
    }

    #[inline(always)]
    pub(crate) fn after(&self, variant: &Variant, mv: Move) -> State {
        let (was_king, crowns) = (self.kings & mv.from() != 0, self.crowns(variant, mv));
        let mut next = State {
            own: self.other ^ mv.captured(),
            other: self.own ^ mv.from() ^ mv.to(),
            kings: self.kings & !(mv.from() | mv.captured()) | if was_king || crowns { mv.to() } else { 0 },
            side: self.side.opponent(),
            countdown: Countdown::fresh(variant),
            given_half_moves: 0,
        };
        if next.kings != 0 {
            let countdown = self.countdown.tick(variant, was_king && mv.captured() == 0);
            let has_new_material = crowns || mv.captured() != 0;
            next.countdown =
                countdown.in_ending(variant, [next.own, next.other], next.kings, has_new_material);
        }
        next
    }
}
