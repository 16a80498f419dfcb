//! `shape`: the race, with each side's points, blockade and blots priced in pips. The lead is turned
//! into a chance to win, and that into points with an allowance for gammons, the cube and the score.

use std::sync::Arc;

use plyforge_core::{Encoding, Result, Seat, Spec};
use plyforge_files::read_weights;
use plyforge_search::{Playable, SharedEvaluation};

use crate::about::ABOUT;
use crate::board::{BAR, HOME, OFF, POINTS, Side, each, have_contact, mirrored};
use crate::equity::{Chances, Valuation, cube_efficiency, valuation};
use crate::rules::Backgammon;
use crate::stakes::Scoring;
use crate::state::{Stage, State};

type Weights = [f32; 7];

/// `point`: for each good point held. `block`: for the square of the points held within six of the
/// opponent's last checker. `anchor`: for one in the opponent's home. `blot`: for each pip that a hit
/// would cost, by its chance. `bar`: for each checker there, by the points closed to it. `back`: for
/// each still in the opponent's home. `waste`: for each buried on the two lowest points.
const WEIGHTS: [(&str, f32); 7] = [
    ("point", 7.0),
    ("block", 0.7),
    ("anchor", 5.0),
    ("blot", 1.0),
    ("bar", 2.0),
    ("back", 8.0),
    ("waste", 2.0),
];
/// How good each point is to hold, from the 1-point up.
const POINT_WORTH: [f32; 11] = [0.2, 0.4, 0.7, 1.0, 1.2, 1.3, 0.8, 0.6, 0.4, 0.3, 0.2];
/// The rolls of 36 that cover each distance, from 1 up.
const SHOTS: [f32; 12] = [11.0, 12.0, 14.0, 15.0, 15.0, 17.0, 6.0, 6.0, 5.0, 3.0, 2.0, 3.0];
/// The average roll.
const ROLL: f32 = 8.17;

impl Playable for Backgammon {
    #[inline]
    fn encoding(&self) -> Option<&dyn Encoding<Self>> {
        if self.scoring == Scoring::Cubeless { Some(self) } else { None }
    }

    fn evaluation(&self, name: Option<&str>, spec: &mut Spec) -> Result<SharedEvaluation<Self>> {
        if let Some(name) = name.filter(|&name| name != "shape") {
            return Err(ABOUT.unknown_evaluation(name));
        }
        let weights = read_weights(spec, WEIGHTS)?;
        Ok(Arc::new(move |_: &Backgammon, state: &State, seat: Seat| {
            let for_mover = value(&weights, state);
            if seat == state.seat { for_mover } else { -for_mover }
        }))
    }
}

/// The pips, and those that bearing off will waste on low points and on each checker.
fn race_length(side: &Side) -> f32 {
    side.pips() as f32
        + 1.5 * f32::from(side[1])
        + 0.8 * f32::from(side[2])
        + 0.6 * f32::from(15 - side[OFF])
        + 0.4 * (side.with(1) & !HOME).count_ones() as f32
}

/// One side's assets while the sides are in contact. `exposure` is 1 if the opponent rolls next.
fn assets(weights: &Weights, own: &Side, other: &Side, exposure: f32) -> f32 {
    let [point, block, anchor, blot, bar, back, waste] = *weights;
    let (held, enemies) = (own.with(2) & POINTS, mirrored(other.with(1)));
    let closed = (other.with(2) & HOME).count_ones() as f32;
    let last_enemy = enemies.trailing_zeros().min(24);
    let ahead_of_enemy = !0u32 << (last_enemy + 1);
    let points: f32 = each(held & ahead_of_enemy & 0xffe).map(|at| POINT_WORTH[usize::from(at) - 1]).sum();
    let wall = (last_enemy + 1..8).map(|from| (held >> from & 0x3f).count_ones()).max().unwrap_or(0) as f32;
    let anchors =
        each(held & mirrored(HOME | 1 << 7)).last().map_or(0.0, |at| if at <= 21 { 1.0 } else { 0.5 });
    let danger = |at: u8| {
        let distances = each(enemies & ((1 << at) - 1))
            .map(|enemy| usize::from(at - enemy))
            .take_while(|&distance| distance <= 12);
        let missed: f32 = distances.map(|distance| 1.0 - SHOTS[distance - 1] / 36.0).product();
        (1.0 - missed) * (f32::from(BAR - at) + 2.0 + 0.8 * closed * closed)
    };
    let entering = if other[BAR] > 1 { 0.4 } else { 1.0 };
    let at_risk: f32 = each(own.with(1) & !held & POINTS).map(danger).sum();
    let behind: u8 = (19..=BAR).map(|at| own[at]).sum();
    point * points + block * wall * wall + anchor * anchors
        - blot * exposure * entering * at_risk
        - bar * f32::from(own[BAR]) * (1.0 + 0.25 * closed * closed)
        - back * f32::from(behind).sqrt()
        - waste * f32::from(own[1] + own[2]) * f32::from(behind > 0 || last_enemy < 7)
}

/// How likely a side that loses is to lose a gammon: it needs more rolls to bear one off than the
/// winner needs for all.
fn gammon_risk(loser: &Side, winner: &Side, doubt: f32) -> f32 {
    let to_home: u32 = each(loser.with(1) & !HOME).map(|at| u32::from(loser[at]) * u32::from(at - 5)).sum();
    let to_finish = race_length(winner).max(ROLL * f32::from(15 - winner[OFF]) / 2.3);
    let lag = to_home as f32 + ROLL - to_finish;
    if loser[OFF] > 0 { 0.0 } else { logistic(lag / (5.0 + doubt * to_finish)) }
}

fn logistic(log_odds: f32) -> f32 {
    // Each system's own `exp` rounds in its own way, and the last bit decides some of Star2's cuts.
    1.0 / (1.0 + libm::expf(-log_odds))
}

/// The expected payoff of the side on roll.
fn value(weights: &Weights, state: &State) -> f64 {
    let State { own, other, seat, .. } = state;
    let [wins, gammons, gammons_lost] = chances(weights, own, other);
    if !state.stakes.has_cube() {
        return f64::from(wins * (1.0 + gammons) - (1.0 - wins) * (1.0 + gammons_lost));
    }
    let valuation = valuation(state.stakes);
    let chances = Chances::new(wins, wins * gammons, (1.0 - wins) * gammons_lost);
    let no_double = |valuation: &Valuation| valuation.no_double(*seat, &chances, cube_efficiency(own, other));
    match (state.stage, state.margin_lost()) {
        (_, Some(margin)) => -valuation.win(seat.opponent(), margin),
        (Stage::Opening, _) => valuation.before_game(*seat),
        (Stage::MayDouble, _) => valuation.with_best_action(*seat, no_double),
        (Stage::Doubled, _) => {
            valuation.cube_values(*seat, 0.0, no_double(&valuation.doubled_by(*seat))).double()
        }
        (Stage::Dropped, _) => valuation.win(*seat, 1),
        (Stage::Dice, _) => no_double(&valuation),
    }
}

/// For the side that rolls next: its chance to win, and the share of gammons in its wins and in its losses.
fn chances(weights: &Weights, own: &Side, other: &Side) -> [f32; 3] {
    let (mine, theirs) = (race_length(own), race_length(other));
    // A race is the less certain the longer it is, and contact makes it far less so.
    let (mut lead, mut scale, mut doubt) = (theirs - mine + ROLL / 2.0, 0.85 * (mine + theirs).sqrt(), 0.03);
    if have_contact(own, other) {
        lead += assets(weights, own, other, 0.3) - assets(weights, other, own, 1.0);
        (scale, doubt) = (scale + 28.0, 0.4);
    }
    [logistic(lead / scale), gammon_risk(other, own, doubt), gammon_risk(own, other, doubt)]
}
