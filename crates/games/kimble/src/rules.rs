//! The rules. A side's pieces are a set of squares counted from its own start: 0 to 27 are the
//! track and 28 to 31 its goal. Those that are in no square are in its base.

use plyforge_core::{Game, MAX_SEATS, Payoffs, Rng, Seat, Turn};

use crate::die::Die;

pub(crate) const PIECES: u32 = 4;
pub(crate) const LAP: u32 = 28;
pub(crate) const TRACK: u32 = (1 << LAP) - 1;
pub(crate) const GOAL: u32 = !TRACK;

/// The game, with its house rules.
#[derive(Clone, Copy, Debug)]
pub struct Kimble {
    pub(crate) players: usize,
    pub(crate) die: Die,
    pub(crate) mine: bool,
}

/// The pieces, the turn and the die.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct State {
    pub(crate) pieces: [u32; MAX_SEATS],
    /// Who rolls or moves, or has won.
    pub(crate) seat: Seat,
    /// What the die shows, or 0 before the first roll.
    pub(crate) face: u8,
    /// Whether that face is still to be played.
    pub(crate) rolled: bool,
}

/// A roll, or what is done with it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Move {
    /// The die shows this face.
    Roll(u8),
    /// A piece leaves the base.
    Enter,
    /// The piece on this square advances.
    From(u8),
    /// Nothing can move.
    Pass,
}

/// The squares of a set, lowest first.
#[inline]
pub(crate) fn each(mut squares: u32) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let lowest = (squares != 0).then(|| squares.trailing_zeros());
        squares &= squares.wrapping_sub(1);
        lowest
    })
}

/// Track squares moved on by `steps`, round the ring.
#[inline]
pub(crate) fn rotate(squares: u32, steps: u32) -> u32 {
    ((squares & TRACK) << steps | (squares & TRACK) >> (LAP - steps)) & TRACK
}

/// How many of these pieces are within a roll behind a square of the track.
#[inline]
pub(crate) fn attackers(opponents: u32, square: u32) -> u32 {
    let ring = u64::from(opponents) << LAP | u64::from(opponents);
    if square < LAP { (ring >> (square + LAP - 6) & 0x3f).count_ones() } else { 0 }
}

impl Move {
    /// The square that a piece lands on.
    #[inline]
    pub(crate) fn destination(self, face: u8) -> u32 {
        if let Move::From(square) = self { u32::from(square + face) } else { 0 }
    }
}

impl Kimble {
    /// How far along the track of `viewer` the start of `other` lies. Two players sit opposite.
    #[inline]
    pub(crate) fn offset(&self, viewer: usize, other: usize) -> u32 {
        (other as u32).wrapping_sub(viewer as u32).wrapping_mul(if self.players == 2 { 2 } else { 1 }) % 4 * 7
    }

    /// The opponents' pieces on the track, as squares of `seat`.
    #[inline]
    pub(crate) fn opponents(&self, state: &State, seat: usize) -> u32 {
        let seen = |other: usize| {
            if other == seat { 0 } else { rotate(state.pieces[other], self.offset(seat, other)) }
        };
        (0..MAX_SEATS).map(seen).fold(0, |all, squares| all | squares)
    }

    /// The squares of `seat` on which an opponent may yet enter a piece, hitting what stands there.
    #[inline]
    pub(crate) fn entries(&self, state: &State, seat: usize) -> u32 {
        let can_enter = |&other: &usize| other != seat && state.pieces[other].count_ones() < PIECES;
        (0..self.players).filter(can_enter).fold(0, |starts, other| starts | 1 << self.offset(seat, other))
    }

    /// The opponent on a square of the mover's, and that square in its own count.
    #[inline]
    pub(crate) fn occupant(&self, state: &State, square: u32) -> Option<(usize, u32)> {
        let seat = state.seat.index();
        let theirs = |other| (other, rotate(1 << square, self.offset(other, seat)));
        let found = (0..self.players)
            .map(theirs)
            .find(|&(other, square)| other != seat && state.pieces[other] & square != 0);
        found.map(|(other, square)| (other, square.trailing_zeros()))
    }

    /// The pieces that can advance, and whether one can enter.
    #[inline]
    fn options(&self, state: &State) -> (u32, bool) {
        let own = state.pieces[state.seat.index()];
        (own & !own >> state.face, state.face == 6 && own & 1 == 0 && own.count_ones() < PIECES)
    }

    /// Places are evenly spaced from 1 to -1. They go by pieces home, and then by squares travelled.
    fn ranking(&self, state: &State) -> Payoffs {
        let travelled = |own| each(own).map(|square| square + 1).sum::<u32>();
        let standing = state.pieces.map(|own| ((own & GOAL).count_ones(), travelled(own)));
        let lead =
            |own| standing[..self.players].iter().map(|other| Ord::cmp(&own, other) as i32).sum::<i32>();
        Payoffs::new(&standing.map(|own| f64::from(lead(own)) / (self.players - 1) as f64)[..self.players])
    }
}

impl Game for Kimble {
    type State = State;
    type Move = Move;

    fn start(&self) -> State {
        State { pieces: [0; MAX_SEATS], seat: Seat::FIRST, face: 0, rolled: false }
    }

    #[inline]
    fn turn(&self, state: &State) -> Turn {
        match state.rolled {
            true => Turn::Seat(state.seat),
            false if state.pieces[state.seat.index()] == GOAL => Turn::Over(self.ranking(state)),
            false => Turn::Chance,
        }
    }

    #[inline]
    fn moves(&self, state: &State, mut visit: impl FnMut(Move)) {
        if !state.rolled {
            return (1..7).map(Move::Roll).for_each(visit);
        }
        let (movable, can_enter) = self.options(state);
        if can_enter || movable == 0 {
            visit(if can_enter { Move::Enter } else { Move::Pass });
        }
        each(movable).for_each(|square| visit(Move::From(square as u8)));
    }

    #[inline]
    fn play(&self, state: &State, mv: Move) -> State {
        let (mut next, seat) = (State { rolled: false, ..*state }, state.seat.index());
        match mv {
            Move::Roll(face) => return State { face, rolled: true, ..*state },
            Move::Pass => {}
            Move::Enter | Move::From(_) => {
                let landing = mv.destination(state.face);
                if let Move::From(square) = mv {
                    next.pieces[seat] ^= 1 << square;
                }
                next.pieces[seat] |= 1 << landing;
                match self.occupant(state, landing) {
                    Some((_, 0)) if self.mine => next.pieces[seat] ^= 1 << landing,
                    Some((victim, square)) => next.pieces[victim] ^= 1 << square,
                    None => {}
                }
            }
        }
        if state.face != 6 && next.pieces[seat] != GOAL {
            next.seat = Seat::new(if seat + 1 == self.players { 0 } else { seat + 1 });
        }
        next
    }

    fn seats(&self) -> usize {
        self.players
    }

    fn has_chance(&self, _: &State) -> bool {
        true
    }

    #[inline]
    fn probability(&self, state: &State, mv: Move) -> f64 {
        if let Move::Roll(face) = mv { self.die.probability(state.face, face) } else { 0.0 }
    }

    #[inline]
    fn roll(&self, state: &State, rng: &mut Rng) -> Move {
        Move::Roll(self.die.roll(state.face, rng))
    }

    #[inline]
    fn viewpoint(&self, state: &State) -> Seat {
        state.seat
    }

    #[inline]
    fn is_pass(&self, mv: Move) -> bool {
        mv == Move::Pass
    }

    /// Second place is worth no more to a search than last.
    fn aim(&self, payoffs: Payoffs) -> Payoffs {
        payoffs.winner().map_or(payoffs, |winner| Payoffs::win(winner, self.players))
    }
}

#[cfg(test)]
mod tests {
    use plyforge_core::{Notation, Position};

    use super::*;
    use crate::tests::USUAL;

    fn moves(game: Kimble, text: &str) -> Vec<String> {
        let state = game.read_position(text).unwrap();
        game.legal_moves(&state).iter().map(|&mv| game.write_move(&state, mv)).collect()
    }

    fn after(game: Kimble, text: &str, moves: &str) -> String {
        let mut position = Position::parse(game, text).unwrap();
        position.play_text(moves).unwrap();
        game.write_position(position.state())
    }

    #[test]
    fn only_a_six_enters_and_it_gives_another_roll_even_without_a_move() {
        assert_eq!(after(USUAL, "-/-/-/- red", "5 6 enter"), "-/1/-/- blue last=6");
        assert_eq!(after(USUAL, "28,30,31,32/-/-/- red", "6 pass"), "28,30,31,32/-/-/- red last=6");
    }

    #[test]
    fn no_piece_lands_on_its_own_and_the_goal_needs_an_exact_roll_but_may_be_jumped_in() {
        assert_eq!(moves(USUAL, "1,7/-/-/- red rolled=6"), ["7-13"]);
        assert_eq!(moves(USUAL, "28,29,30/-/-/- red rolled=3"), ["28-31", "29-32"]);
    }

    #[test]
    fn landing_captures_also_on_entering_and_two_players_sit_opposite() {
        assert_eq!(after(USUAL, "-/22/-/- red rolled=6", "enter"), "1/-/-/- red last=6");
        assert_eq!(after(Kimble { players: 2, ..USUAL }, "13/2 red rolled=3", "13-16"), "16/- yellow last=3");
        assert_eq!(after(USUAL, "28/22/-/- red rolled=1", "28-29"), "29/22/-/- blue last=1");
    }

    #[test]
    fn a_mine_sends_the_attacker_to_base() {
        assert_eq!(
            after(Kimble { mine: true, ..USUAL }, "5/1/-/- red rolled=3", "5-8"),
            "-/1/-/- blue last=3"
        );
        assert_eq!(after(USUAL, "5/1/-/- red rolled=3", "5-8"), "8/-/-/- blue last=3");
    }

    #[test]
    fn the_others_rank_by_pieces_home_and_then_by_distance() {
        let payoffs = |text| match USUAL.turn(&USUAL.read_position(text).unwrap()) {
            Turn::Over(payoffs) => {
                payoffs.as_slice().iter().map(|payoff| (3.0 * payoff).round() as i32).collect::<Vec<_>>()
            }
            turn => panic!("{turn:?}"),
        };
        assert_eq!(payoffs("29/29,30,31,32/25,26/3 blue last=1"), [1, 3, -1, -3]);
        assert_eq!(payoffs("-/29,30,31,32/-/3 blue last=1"), [-2, 3, -2, 1]);
    }
}
