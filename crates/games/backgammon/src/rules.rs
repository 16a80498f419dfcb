//! Turns, dice and the end of the game.

use plyforge_core::{Game, Payoffs, Rng, Seat, Turn};

use crate::board::{BAR, CHECKERS, OFF, Side, each, mirrored};
use crate::plays::{Play, Plays, generate};

/// The game.
#[derive(Clone, Copy, Debug)]
pub struct Backgammon;

/// The checkers, the turn and the dice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct State {
    /// The side that rolls or moves.
    pub(crate) own: Side,
    pub(crate) other: Side,
    pub(crate) seat: Seat,
    /// Once rolled, the higher first.
    pub(crate) dice: Option<[u8; 2]>,
    /// Whether the game's first roll is to come, which is never a double.
    pub(crate) is_opening: bool,
}

/// A roll, or what is done with it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Move {
    /// The dice, the higher first.
    Roll([u8; 2]),
    /// A whole turn.
    Play(Play),
}

impl Move {
    pub(crate) fn play(self) -> Option<Play> {
        if let Move::Play(play) = self { Some(play) } else { None }
    }
}

impl State {
    #[inline]
    fn with_plays<T>(&self, dice: [u8; 2], work: impl FnOnce(&Plays) -> T) -> T {
        let mut plays = Plays::new();
        generate(&self.own, &self.other, dice, &mut plays);
        work(&plays)
    }

    /// The points that the side to move has lost: 2 if it has none off, and 3 if it also has a checker
    /// on the bar or in the winner's home.
    fn loss(&self) -> f64 {
        if self.own[OFF] > 0 { 1.0 } else { 2.0 + f64::from(self.own.with(1) >> 19 != 0) }
    }
}

impl Game for Backgammon {
    type State = State;
    type Move = Move;

    fn start(&self) -> State {
        State { own: Side::start(), other: Side::start(), seat: Seat::FIRST, dice: None, is_opening: true }
    }

    #[inline]
    fn turn(&self, state: &State) -> Turn {
        if state.other[OFF] == CHECKERS {
            let first = if state.seat == Seat::FIRST { -state.loss() } else { state.loss() };
            return Turn::Over(Payoffs::new(&[first, -first]));
        }
        if state.dice.is_some() { Turn::Seat(state.seat) } else { Turn::Chance }
    }

    #[inline]
    fn moves(&self, state: &State, visit: impl FnMut(Move)) {
        match state.dice {
            Some(dice) => {
                state.with_plays(dice, |plays| plays.iter().copied().map(Move::Play).for_each(visit))
            }
            // The likelier rolls come first, which lets a search bound their average sooner.
            None => {
                let pairs = (2..7).flat_map(|high| (1..high).map(move |low| [high, low]));
                let doubles = if state.is_opening { 0..0 } else { 1..7 };
                pairs.chain(doubles.map(|die| [die; 2])).map(Move::Roll).for_each(visit);
            }
        }
    }

    #[inline]
    fn play(&self, state: &State, mv: Move) -> State {
        match mv {
            Move::Roll(dice) => State { dice: Some(dice), is_opening: false, ..*state },
            Move::Play(play) => {
                let mut other = state.other;
                each(play.hits(mirrored(other.with(1)))).for_each(|point| other.shift(BAR - point, BAR));
                let seat = state.seat.opponent();
                State { own: other, other: play.moved(state.own), seat, dice: None, is_opening: false }
            }
        }
    }

    fn has_chance(&self, _: &State) -> bool {
        true
    }

    #[inline]
    fn probability(&self, state: &State, mv: Move) -> f64 {
        match mv {
            Move::Roll([high, low]) if high == low => 1.0 / 36.0,
            _ => 2.0 / if state.is_opening { 30.0 } else { 36.0 },
        }
    }

    #[inline]
    fn roll(&self, state: &State, rng: &mut Rng) -> Move {
        loop {
            let [a, b] = [(); 2].map(|()| 1 + rng.below(6) as u8);
            if a != b || !state.is_opening {
                return Move::Roll([a.max(b), a.min(b)]);
            }
        }
    }

    #[inline]
    fn random_move(&self, state: &State, rng: &mut Rng) -> Move {
        match state.dice {
            Some(dice) => Move::Play(state.with_plays(dice, |plays| plays[rng.below(plays.len())])),
            None => self.legal_moves(state)[rng.below(self.count_moves(state))],
        }
    }

    fn largest_payoff(&self, _: &State) -> f64 {
        3.0
    }

    #[inline]
    fn viewpoint(&self, state: &State) -> Seat {
        state.seat
    }

    fn is_pass(&self, mv: Move) -> bool {
        mv == Move::Play(Play::default())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_gammon_counts_two_and_a_backgammon_three() {
        for (point, points) in [(OFF, 1.0), (18, 2.0), (19, 3.0), (BAR, 3.0)] {
            let (mut own, mut other) = (Side::default(), Side::default());
            (own[6], own[point], other[OFF]) = (14, 1, CHECKERS);
            let turn = Backgammon.turn(&State { own, other, is_opening: false, ..Backgammon.start() });
            assert_eq!(turn, Turn::Over(Payoffs::new(&[-points, points])));
        }
    }

    #[test]
    fn only_the_first_roll_cannot_be_a_double() {
        let start = Backgammon.start();
        assert_eq!(
            [start, State { is_opening: false, ..start }].map(|state| Backgammon.count_moves(&state)),
            [15, 21]
        );
    }
}
