//! The five rule sets as data.

use crate::board::{Board, Side};

/// What a man does that reaches the far row in mid-capture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FarRow {
    GoesOnAsMan,
    GoesOnAsKing,
    /// Nothing: it cannot capture backward.
    Stops,
}

/// Whose limits on the length of an ending apply.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum EndingLimits {
    Unlimited,
    /// The FMJD's, for the 10x10 board.
    Hundred,
    /// Those of the FMJD's Section 64.
    SixtyFour,
    /// The American Pool Checker Association's.
    Pool,
}

/// One rule set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Variant {
    /// Its name in a spec.
    pub name: &'static str,
    /// Its name in a sentence.
    pub title: &'static str,
    pub board: Board,
    pub starts: Side,
    pub men_capture_backward: bool,
    pub kings_fly: bool,
    pub must_take_most: bool,
    pub far_row: FarRow,
    /// The king moves without a capture, by each side, that draw.
    pub king_moves: u8,
    pub ending_limits: EndingLimits,
    pub is_algebraic: bool,
    pub capture_sign: &'static str,
    /// Its number in PDN.
    pub game_type: u8,
}

const INTERNATIONAL: Variant = Variant {
    name: "international",
    title: "international draughts",
    board: Board::new(10),
    starts: Side::White,
    men_capture_backward: true,
    kings_fly: true,
    must_take_most: true,
    far_row: FarRow::GoesOnAsMan,
    king_moves: 25,
    ending_limits: EndingLimits::Hundred,
    is_algebraic: false,
    capture_sign: "x",
    game_type: 20,
};

const BRAZILIAN: Variant = Variant {
    name: "brazilian",
    title: "Brazilian draughts",
    board: Board::new(8),
    king_moves: 15,
    ending_limits: EndingLimits::SixtyFour,
    is_algebraic: true,
    game_type: 26,
    ..INTERNATIONAL
};

const RUSSIAN: Variant = Variant {
    name: "russian",
    title: "Russian draughts",
    must_take_most: false,
    far_row: FarRow::GoesOnAsKing,
    capture_sign: ":",
    game_type: 25,
    ..BRAZILIAN
};

const POOL: Variant = Variant {
    name: "pool",
    title: "pool checkers",
    board: Board::new(8),
    starts: Side::Black,
    must_take_most: false,
    king_moves: 30,
    ending_limits: EndingLimits::Pool,
    game_type: 23,
    ..INTERNATIONAL
};

const ENGLISH: Variant = Variant {
    name: "english",
    title: "English draughts",
    men_capture_backward: false,
    kings_fly: false,
    far_row: FarRow::Stops,
    king_moves: 40,
    ending_limits: EndingLimits::Unlimited,
    game_type: 21,
    ..POOL
};

/// The default comes first, and the others by how common their records are.
pub(crate) const VARIANTS: [Variant; 5] = [INTERNATIONAL, ENGLISH, RUSSIAN, BRAZILIAN, POOL];

/// Where the generator finds its rules.
pub(crate) trait RuleSet: Copy {
    fn variant(&self) -> &Variant;
}

/// One of [`VARIANTS`], known at compile time: every test of a rule folds away.
#[derive(Clone, Copy)]
pub(crate) struct Fixed<const INDEX: usize>;

impl<const INDEX: usize> RuleSet for Fixed<INDEX> {
    #[inline(always)]
    fn variant(&self) -> &Variant {
        const { &VARIANTS[INDEX] }
    }
}

/// Rules that are known only at run time, such as those that explain an illegal move.
impl RuleSet for &Variant {
    fn variant(&self) -> &Variant {
        self
    }
}

/// Evaluates an expression with `$rules` bound to the [`Fixed`] rules of a game.
macro_rules! with_rules {
    ($game:expr, $rules:ident => $body:expr) => {
        $crate::variant::with_rules!($game, $rules => $body, 0 1 2 3; 4)
    };
    ($game:expr, $rules:ident => $body:expr, $($index:literal)+; $last:literal) => {
        match $game.index {
            $($index => {
                let $rules = $crate::variant::Fixed::<$index>;
                $body
            })+
            _ => {
                let $rules = $crate::variant::Fixed::<$last>;
                $body
            }
        }
    };
}

pub(crate) use with_rules;
