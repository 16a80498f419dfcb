//! Two tiny games for tests and examples, with what a board game may lack: repetition, chance,
//! four seats and turns that do not alternate.

use crate::{Game, Hints, Notation, Payoffs, Result, Seat, Turn, input_error};

fn read_numbers<const N: usize>(text: &str) -> Result<[u8; N]> {
    let numbers: Option<Vec<u8>> = text.split_whitespace().map(|word| word.parse().ok()).collect();
    let numbers = numbers.and_then(|numbers| numbers.try_into().ok());
    numbers.filter(|numbers: &[u8; N]| numbers[N - 1] < 4).ok_or_else(|| input_error!("expected {N} numbers"))
}

/// Two players `wait` or `step` a token round a ring of four squares, until one of them `resign`s or
/// a state occurs three times. With good play it never ends but by repetition.
#[derive(Clone, Copy, Debug)]
pub struct Ring;

/// The square of a game that was resigned.
const RESIGNED: u8 = 4;

impl Game for Ring {
    type State = (u8, Seat);
    type Move = &'static str;

    fn start(&self) -> Self::State {
        (0, Seat::FIRST)
    }

    fn turn(&self, &(square, seat): &Self::State) -> Turn {
        if square == RESIGNED { Turn::Over(Payoffs::win(seat, 2)) } else { Turn::Seat(seat) }
    }

    fn moves(&self, _: &Self::State, visit: impl FnMut(Self::Move)) {
        ["resign", "wait", "step"].into_iter().for_each(visit);
    }

    fn play(&self, &(square, seat): &Self::State, mv: Self::Move) -> Self::State {
        (if mv == "resign" { RESIGNED } else { (square + u8::from(mv == "step")) % 4 }, seat.opponent())
    }

    fn repetition_limit(&self) -> Option<usize> {
        Some(3)
    }
}

impl Notation for Ring {
    fn write_move(&self, _: &Self::State, mv: Self::Move) -> String {
        mv.to_owned()
    }

    fn write_position(&self, (square, seat): &Self::State) -> String {
        format!("{square} {}", seat.index())
    }

    fn read_position(&self, text: &str) -> Result<Self::State> {
        read_numbers(text).map(|[square, seat]| (square, Seat::new(seat.into())))
    }
}

impl Hints for Ring {}

/// Players take 1, 2 or 3 from a pile, and whoever empties it wins. Taking 3 earns another turn.
/// With `dice`, that turn depends on a coin that favours the player three times in four.
#[derive(Clone, Copy, Debug)]
pub struct Pile {
    /// The number of players.
    pub seats: usize,
    /// Whether the extra turn is left to chance.
    pub dice: bool,
}

impl Game for Pile {
    /// The pile, whether the coin is in the air, and who has the turn.
    type State = (u8, bool, Seat);
    /// The number taken; for the coin, 1 to keep the turn and 0 to lose it.
    type Move = u8;

    fn start(&self) -> Self::State {
        (13, false, Seat::FIRST)
    }

    fn turn(&self, &(left, tossing, seat): &Self::State) -> Turn {
        match (left, tossing) {
            (0, _) => Turn::Over(Payoffs::win(seat, self.seats)),
            (_, true) => Turn::Chance,
            (_, false) => Turn::Seat(seat),
        }
    }

    fn moves(&self, &(left, tossing, _): &Self::State, visit: impl FnMut(u8)) {
        if tossing { 0..=1 } else { 1..=left.min(3) }.for_each(visit);
    }

    fn play(&self, &(left, tossing, seat): &Self::State, mv: u8) -> Self::State {
        let next = Seat::new((seat.index() + 1) % self.seats);
        match (tossing, mv) {
            (true, _) => (left, false, if mv == 1 { seat } else { next }),
            (false, _) if mv == 3 || mv == left => (left - mv, self.dice, seat),
            (false, _) => (left - mv, false, next),
        }
    }

    fn seats(&self) -> usize {
        self.seats
    }

    fn has_chance(&self, _: &Self::State) -> bool {
        self.dice
    }

    fn probability(&self, _: &Self::State, mv: u8) -> f64 {
        if mv == 1 { 0.75 } else { 0.25 }
    }
}

impl Notation for Pile {
    fn write_move(&self, _: &Self::State, mv: u8) -> String {
        mv.to_string()
    }

    fn write_position(&self, &(left, tossing, seat): &Self::State) -> String {
        format!("{left} {} {}", u8::from(tossing), seat.index())
    }

    fn read_position(&self, text: &str) -> Result<Self::State> {
        read_numbers(text).map(|[left, tossing, seat]| (left, tossing == 1, Seat::new(seat.into())))
    }
}

impl Hints for Pile {}
