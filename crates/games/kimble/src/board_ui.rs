//! The board on the page: a ring, with a base in each corner and a goal that runs from there to the die.

use std::f64::consts::TAU;

use plyforge_core::Seat;
use plyforge_plugin::{BoardUi, Scene, Spot, Token, Way};

use crate::notation::SIDES;
use crate::rules::{LAP, PIECES, each};
use crate::{Kimble, Move, State};

const SIZE: f64 = 13.0;
const RADIUS: f64 = 5.3;
/// The track's spots come first, then the goals', and then the bases'.
const BASES: u32 = LAP + 4 * PIECES;

/// So many squares of the track clockwise from the top left corner, and so far from the centre.
fn polar(squares: f64, radius: f64) -> [f64; 2] {
    let (sin, cos) = (TAU * (0.625 + squares / f64::from(LAP))).sin_cos();
    [cos, sin].map(|part| (100.0 * (SIZE / 2.0 + radius * part)).round() / 100.0)
}

fn spot(index: u32) -> Spot {
    let (corner, place) = match index.checked_sub(LAP) {
        Some(beyond) => (beyond / PIECES % 4, beyond % PIECES),
        None => (index / 7, index % 7),
    };
    let ((side, tint), diagonal) = (SIDES[corner as usize], f64::from(7 * corner));
    let (kind, at) = match index {
        ..LAP => (if place == 0 { "start" } else { "track" }, polar(f64::from(index) + 0.5, RADIUS)),
        LAP..BASES => ("goal", polar(diagonal, RADIUS - 0.95 - 0.92 * f64::from(place))),
        _ => {
            let [x, y] = polar(diagonal, 7.25);
            ("base", [x - 0.5 + f64::from(place % 2), y - 0.5 + f64::from(place / 2)])
        }
    };
    let tint = (kind != "track").then_some(tint);
    Spot { name: format!("{side}'s {kind} {}", place + 1), at, kind, label: String::new(), tint }
}

impl Kimble {
    fn spot_of(&self, seat: usize, square: u32) -> usize {
        let corner = self.corner(seat);
        (if square < LAP { (7 * corner + square) % LAP } else { square + PIECES * corner }) as usize
    }

    /// The spots of the pieces that wait in a base, the next to leave first.
    fn waiting(&self, state: &State, seat: usize) -> impl Iterator<Item = usize> + use<> {
        let first = BASES + PIECES * self.corner(seat);
        (0..PIECES - state.pieces[seat].count_ones()).rev().map(move |place| (first + place) as usize)
    }
}

impl BoardUi<Kimble> for Kimble {
    fn scene(&self, state: &State, _: &[usize]) -> Scene {
        let mut spots = Vec::from_iter((0..BASES + 4 * PIECES).map(spot));
        for square in 0..LAP + PIECES {
            spots[self.spot_of(state.seat.index(), square)].label = (square + 1).to_string();
        }
        let tokens = |seat: usize| {
            let out = each(state.pieces[seat]).map(move |square| self.spot_of(seat, square));
            let peg = move |spot| Token { spot, seat: Seat::new(seat), kind: "peg".into() };
            out.chain(self.waiting(state, seat)).map(peg)
        };
        let home = |seat: usize| format!("{} of {PIECES} home", (state.pieces[seat] >> LAP).count_ones());
        Scene {
            look: "ring",
            size: [SIZE; 2],
            spots,
            tokens: (0..self.players).flat_map(tokens).collect(),
            kinds: &["peg"],
            tints: (0..self.players).map(|seat| self.side(seat).1).collect(),
            dice: Vec::from_iter((state.face > 0).then_some((state.face, !state.rolled))),
            tallies: (0..self.players).map(home).collect(),
            ..Scene::default()
        }
    }

    fn ways(&self, state: &State, moves: &[Move]) -> Option<Vec<Vec<Way>>> {
        let seat = state.seat.index();
        let ways = |&mv: &Move| {
            let sources = match mv {
                Move::Enter => self.waiting(state, seat).collect(),
                Move::From(square) => vec![self.spot_of(seat, square.into())],
                Move::Roll(_) | Move::Pass => Vec::new(),
            };
            let to = self.spot_of(seat, mv.destination(state.face));
            Vec::from_iter(sources.into_iter().map(|from| vec![from, to]))
        };
        Some(moves.iter().map(ways).collect())
    }

    /// Whatever is on no square of its own is in its base.
    fn arrange(&self, tokens: &[Token], mover: Seat) -> String {
        let side = |seat: usize| {
            let is_taken =
                |&square: &u32| Token::owner(tokens, self.spot_of(seat, square)) == Some(Seat::new(seat));
            let squares = (0..LAP + PIECES).filter(is_taken).map(|square| (square + 1).to_string());
            Vec::from_iter(squares.chain(["-".to_owned()])).join(",")
        };
        format!("{} {}", Vec::from_iter((0..self.players).map(side)).join("/"), self.side(mover.index()).0)
    }
}
