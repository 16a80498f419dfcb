//! The board on the page. A turn is made a checker at a time, in any order that the rules allow.
//!
//! The first 26 spots are White's points, from off to the bar. Black's bar and off follow. With the cube, the cube
//! and a button for each cube action come after those.

use std::collections::HashMap;

use plyforge_core::{Game, Notation, Seat, Tint};
use plyforge_plugin::{BoardUi, Scene, Spot, Token, Way};

use crate::board::{BAR, CHECKERS, OFF, POINTS, Side, each, mirrored};
use crate::ids::position_id;
use crate::plays::{Play, sources};
use crate::rules::Backgammon;
use crate::state::{Move, Stage, State};
use crate::view::{SIDES, points};

const SIZE: [f64; 2] = [14.3, 11.4];
/// The spot of the first button, which follows that of the cube.
const BUTTONS: usize = BAR as usize + 4;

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

/// The cube, on the bar at its owner's end or else on offer, and three places for buttons between the home boards.
fn cube_spots(game: &Backgammon, state: &State) -> Vec<Spot> {
    let (cube, middle) = (state.stakes.cube, SIZE[1] / 2.0);
    let (value, at) = match (state.stage, cube.owner) {
        (Stage::Doubled, _) => (2 * cube.value(), [3.0, middle]),
        (_, None) => (cube.value(), [6.5, middle]),
        (_, Some(owner)) => (cube.value(), [6.5, if owner == Seat::FIRST { SIZE[1] - 0.4 } else { 0.4 }]),
    };
    let label = if state.stakes.is_crawford { String::new() } else { value.to_string() };
    let actions = if is_cube_decision(state) { game.legal_moves(state).into_vec() } else { Vec::new() };
    let button = |index: usize| {
        let name = actions.get(index).map(|&mv| game.write_move(state, mv)).unwrap_or_default();
        let left = 10.32 - actions.len() as f64 + 2.0 * index as f64;
        Spot { label: name.clone(), name, at: [left.min(SIZE[0] - 1.0), middle], kind: "button", tint: None }
    };
    [Spot { at, kind: "cube", label, ..Spot::default() }].into_iter().chain((0..3).map(button)).collect()
}

fn is_cube_decision(state: &State) -> bool {
    matches!(state.stage, Stage::MayDouble | Stage::Doubled)
}

/// A side's pips and, in a match, its score.
fn tally(state: &State, seat: Seat) -> String {
    let pips = format!("{} pips", state.sides()[seat.index()].pips());
    let Some(length) = state.stakes.scoring.length() else { return pips };
    let is_crawford =
        state.stakes.is_crawford && state.result().is_none() && state.stakes.away(seat) == Some(1);
    let note = if is_crawford { ", Crawford" } else { "" };
    format!("{} of {}{note} · {pips}", state.score()[seat.index()], points(length.into()))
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
        let cube = state.stakes.has_cube().then(|| cube_spots(self, state));
        let moved = State { own, other, ..*state };
        Scene {
            look: "points",
            size: SIZE,
            spots: (0..BAR + 3).map(|index| spot(index, mover)).chain(cube.into_iter().flatten()).collect(),
            tokens: [Seat::FIRST, Seat::SECOND].into_iter().flat_map(checkers).collect(),
            kinds: &["checker"],
            tints: vec![Tint::White, Tint::Black],
            near: Some(Seat::FIRST),
            dice,
            tallies: [Seat::FIRST, Seat::SECOND].map(|seat| tally(&moved, seat)).into(),
            ..Scene::default()
        }
    }

    fn ways(&self, state: &State, moves: &[Move]) -> Option<Vec<Vec<Way>>> {
        if is_cube_decision(state) {
            return Some((BUTTONS..).take(moves.len()).map(|button| vec![vec![button]]).collect());
        }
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
        format!("{} {}", position_id::write(&own, &other), self.seat_name(mover))
    }

    fn carry_over(&self, arranged: State, earlier: &State) -> State {
        State::on_roll([arranged.own, arranged.other], arranged.seat, earlier.stakes)
    }
}
