//! The board on the page. A turn is made a checker at a time, in any order that the rules allow.
//!
//! The first 26 spots are White's points, from off to the bar. Black's bar and off follow.

use std::collections::HashMap;

use plyforge_core::{Notation, Seat, Tint};
use plyforge_plugin::{BoardUi, Scene, Spot, Token, Way};

use crate::board::{BAR, CHECKERS, OFF, POINTS, Side, each, mirrored};
use crate::notation::SIDES;
use crate::plays::{Play, sources};
use crate::{Backgammon, Move, State, id};

const SIZE: [f64; 2] = [14.3, 11.4];

fn spot_of(seat: Seat, point: u8) -> usize {
    usize::from(match point {
        _ if seat == Seat::FIRST => point,
        BAR => BAR + 1,
        OFF => BAR + 2,
        _ => BAR - point,
    })
}

fn point_of(seat: Seat, spot: usize) -> Option<u8> {
    (OFF..=BAR).find(|&point| spot_of(seat, point) == spot)
}

fn spot(index: u8, mover: Seat) -> Spot {
    let (top, bottom, middle) = (0.5, SIZE[1] - 0.5, SIZE[1] / 2.0);
    let across = |column: u8| f64::from(column + column / 6) + 0.5;
    let (kind, at) = match index {
        OFF => ("off", [SIZE[0] - 0.5, bottom]),
        1..=12 => ("point", [across(12 - index), bottom]),
        13..=24 => ("point", [across(index - 13), top]),
        BAR => ("bar", [6.5, middle - 1.0]),
        26 => ("bar", [6.5, middle + 1.0]),
        _ => ("off", [SIZE[0] - 0.5, top]),
    };
    if let ("point", Some(number)) = (kind, point_of(mover, index.into())) {
        return Spot { name: format!("point {number}"), at, kind, label: number.to_string(), tint: None };
    }
    let (owner, _, tint) = SIDES[usize::from(index > BAR)];
    Spot { name: format!("{owner}'s {kind}"), at, kind, label: String::new(), tint: Some(tint) }
}

/// Marks the dice that a checker's step takes: its own number, a sum or, to bear off, a larger one.
fn spend(dice: &mut [(u8, bool)], from: u8, to: u8) {
    let fits = |face: u8| face == from - to || to == OFF && face > from;
    if let Some(die) = dice.iter_mut().filter(|die| !die.1 && fits(die.0)).min_by_key(|die| die.0) {
        die.1 = true;
        return;
    }
    let mut left = from - to;
    for die in dice.iter_mut().filter(|die| !die.1) {
        (die.1, left) = (left > 0, left.saturating_sub(die.0));
    }
}

fn faces([high, low]: [u8; 2]) -> Vec<u8> {
    if high == low { vec![high; 4] } else { vec![high, low] }
}

/// Finds every order of steps that ends where a legal play does.
struct StepOrders<'a> {
    state: &'a State,
    blots: u32,
    /// Each play's index, by the checkers after it and the points that it hits.
    plays: HashMap<(Side, u32), usize>,
    ways: Vec<Vec<Way>>,
}

impl StepOrders<'_> {
    /// `landing` is where the last step ended, unless it hit there.
    fn extend(&mut self, own: Side, hits: u32, dice: &[u8], way: &[usize], landing: Option<u8>) {
        let (seat, mut is_stuck) = (self.state.seat, true);
        for (index, &die) in dice.iter().enumerate().filter(|&(index, &die)| index == 0 || die != dice[0]) {
            let rest = [&dice[..index], &dice[index + 1..]].concat();
            for from in each(sources(&own, &self.state.other, die)) {
                let (to, mut after) = (from.saturating_sub(die), own);
                let hit = self.blots & !hits & 1 << to;
                after.shift(from, to);
                let mut step = |before: &[usize], spots: &[usize]| {
                    self.extend(after, hits | hit, &rest, &[before, spots].concat(), (hit == 0).then_some(to))
                };
                step(way, &[spot_of(seat, from), spot_of(seat, to)]);
                // One checker's steps may be picked as one. Bearing off may not: a single die could do the same.
                if landing == Some(from) && to != OFF {
                    step(&way[..way.len() - 1], &[spot_of(seat, to)]);
                }
                is_stuck = false;
            }
        }
        let is_whole_turn = is_stuck && !way.is_empty();
        if is_whole_turn && let Some(&play) = self.plays.get(&(own, hits)) {
            self.ways[play].push(way.to_vec());
        }
    }
}

impl BoardUi<Backgammon> for Backgammon {
    fn scene(&self, state: &State, picks: &[usize]) -> Scene {
        let (mover, mut own, mut other) = (state.seat, state.own, state.other);
        let mut dice = Vec::from_iter(state.dice.into_iter().flat_map(faces).map(|face| (face, false)));
        let points = Vec::from_iter(picks.iter().filter_map(|&spot| point_of(mover, spot)));
        for &[from, to] in points.as_chunks().0 {
            own.shift(from, to);
            if to != OFF && other[BAR - to] == 1 {
                other.shift(BAR - to, BAR);
            }
            spend(&mut dice, from, to);
        }
        let sides = if mover == Seat::FIRST { [own, other] } else { [other, own] };
        let checkers = |seat: Seat| {
            let stack =
                move |point| std::iter::repeat_n(spot_of(seat, point), sides[seat.index()][point].into());
            (OFF..=BAR).flat_map(stack).map(move |spot| Token { spot, seat, kind: "checker".into() })
        };
        Scene {
            look: "points",
            size: SIZE,
            spots: (0..BAR + 3).map(|index| spot(index, mover)).collect(),
            tokens: [Seat::FIRST, Seat::SECOND].into_iter().flat_map(checkers).collect(),
            kinds: &["checker"],
            tints: vec![Tint::White, Tint::Black],
            near: Some(Seat::FIRST),
            dice,
            tallies: sides.map(|side| format!("{} pips", side.pips())).into(),
            ..Scene::default()
        }
    }

    fn ways(&self, state: &State, moves: &[Move]) -> Option<Vec<Vec<Way>>> {
        let blots = mirrored(state.other.with(1)) & POINTS;
        let result = |play: Play| (play.moved(state.own), play.hits(blots));
        let plays =
            moves.iter().zip(0..).filter_map(|(mv, index)| Some((result(mv.play()?), index))).collect();
        let mut orders = StepOrders { state, blots, plays, ways: vec![Vec::new(); moves.len()] };
        orders.extend(state.own, 0, &state.dice.map(faces).unwrap_or_default(), &[], None);
        Some(orders.ways)
    }

    /// The checkers that are not on the board are off. A sixteenth is enough to have the position refused.
    fn arrange(&self, tokens: &[Token], mover: Seat) -> String {
        let [own, other] = [mover.index(), 1 - mover.index()].map(Seat::new).map(|seat| {
            let checkers = tokens.iter().filter(|token| token.seat == seat);
            let points =
                checkers.filter_map(|token| point_of(seat, token.spot)).filter(|&point| point != OFF);
            let mut side = Side::default();
            points.take(usize::from(CHECKERS) + 1).for_each(|point| side[point] += 1);
            side
        });
        format!("{} {}", id::write(&own, &other), self.seat_name(mover))
    }
}
