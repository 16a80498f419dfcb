//! Who plays, and what each gets at the end.

use std::ops::Index;

use serde::{Deserialize, Serialize};

/// The most players that a game can have.
pub const MAX_SEATS: usize = 4;

/// A place at the table, counted from 0.
///
/// ```
/// # use plyforge_core::Seat;
/// assert_eq!(Seat::FIRST.opponent(), Seat::new(1));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Seat(u8);

impl Seat {
    /// Seat 0.
    pub const FIRST: Seat = Seat(0);
    /// Seat 1.
    pub const SECOND: Seat = Seat(1);

    /// The seat with this number.
    ///
    /// # Panics
    /// If `index` is 4 or more.
    #[inline]
    pub const fn new(index: usize) -> Seat {
        assert!(index < MAX_SEATS, "a game has at most four seats");
        Seat(index as u8)
    }

    /// The seat's number.
    #[inline]
    pub const fn index(self) -> usize {
        // The remainder changes nothing, and spares every lookup its bounds check.
        self.0 as usize % MAX_SEATS
    }

    /// The other seat of a two-player game.
    #[inline]
    pub const fn opponent(self) -> Seat {
        Seat(self.0 ^ 1)
    }
}

/// What each seat gets from a finished game. More is better, and equal payoffs share a place.
///
/// ```
/// # use plyforge_core::{Payoffs, Seat};
/// let payoffs = Payoffs::win(Seat::SECOND, 2);
/// assert_eq!(payoffs.as_slice(), [-1.0, 1.0]);
/// assert_eq!(payoffs.winner(), Some(Seat::SECOND));
/// assert_eq!(Payoffs::draw(2).share(Seat::FIRST), 0.5);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Payoffs {
    values: [f64; MAX_SEATS],
    seats: usize,
}

impl Payoffs {
    /// One payoff for each seat.
    ///
    /// # Panics
    /// If there are more than four.
    #[inline]
    pub fn new(payoffs: &[f64]) -> Payoffs {
        let mut values = [0.0; MAX_SEATS];
        values[..payoffs.len()].copy_from_slice(payoffs);
        Payoffs { values, seats: payoffs.len() }
    }

    /// 1 for the winner and -1 for the others.
    #[inline]
    pub fn win(winner: Seat, seats: usize) -> Payoffs {
        let payoff = |seat| match seat {
            _ if seat >= seats => 0.0,
            _ if seat == winner.index() => 1.0,
            _ => -1.0,
        };
        Payoffs { values: std::array::from_fn(payoff), seats }
    }

    /// 0 for everybody.
    #[inline]
    pub fn draw(seats: usize) -> Payoffs {
        Payoffs { values: [0.0; MAX_SEATS], seats }
    }

    /// The payoffs in seat order.
    #[inline]
    pub fn as_slice(&self) -> &[f64] {
        &self.values[..self.seats]
    }

    /// This seat's share of first place: 1 alone, a half with one other, 0 behind.
    pub fn share(&self, seat: Seat) -> f64 {
        let own = self[seat];
        if self.as_slice().iter().any(|&other| other > own) {
            return 0.0;
        }
        1.0 / self.as_slice().iter().filter(|&&other| other == own).count() as f64
    }

    /// The seat that came first alone, if one did.
    pub fn winner(&self) -> Option<Seat> {
        (0..self.seats).map(Seat::new).find(|&seat| self.share(seat) == 1.0)
    }
}

impl Index<Seat> for Payoffs {
    type Output = f64;

    #[inline]
    fn index(&self, seat: Seat) -> &f64 {
        &self.values[seat.index()]
    }
}
