//! Backgammon for a network: four inputs for each side's checkers on each point, as in Tesauro's
//! TD-Gammon, a few counts that a player would make, and the dice.

use plyforge_core::{Encoding, Inputs, Payoffs, shipped};

use crate::board::{BAR, CHECKERS, HOME, OFF, POINTS, Side, each, mirrored};
use crate::rules::Backgammon;
use crate::state::{Move, State};

/// Off, the points and the bar.
const PLACES: usize = BAR as usize + 1;
const COUNTS: usize = 8;
const SIDE: usize = 4 * BAR as usize + COUNTS;

/// The rolls, of 36, with which `attacker` can hit a blot. Only its checkers on the bar constrain it.
fn shots(attacker: &Side, defender: &Side) -> u32 {
    let (blots, open) =
        (mirrored(defender.with(1) & !defender.with(2) & POINTS), POINTS & !mirrored(defender.with(2)));
    let (checkers, on_bar) = (attacker.with(1), attacker[BAR]);
    if blots == 0 || checkers >> blots.trailing_zeros() == 0 {
        return 0;
    }
    let first = if on_bar > 0 { 1 << BAR } else { checkers };
    let landings: [u32; 7] = std::array::from_fn(|die| first >> die & open);
    // After one die, the checkers that the next can move.
    let movers = |die: usize| match (on_bar, landings[die]) {
        (2.., _) | (1, 0) => 0,
        (_, landed) => landed | checkers & POINTS,
    };
    let mut rolls = 0;
    for high in 1..7 {
        for low in 1..high {
            let reached = landings[high] | landings[low] | movers(high) >> low | movers(low) >> high;
            rolls += 2 * u32::from(reached & blots != 0);
        }
        let mut reached = landings[high];
        for _ in on_bar.max(1)..if reached == 0 { 0 } else { 4 } {
            reached |= (reached | checkers & POINTS) >> high & open;
        }
        rolls += u32::from(reached & blots != 0);
    }
    rolls
}

fn counts(own: &Side, other: &Side) -> [f32; COUNTS] {
    let (held, last_enemy) = (own.with(2) & POINTS, mirrored(other.with(1)).trailing_zeros().min(24));
    let rearmost = own.with(1).checked_ilog2().unwrap_or(0);
    let in_contact = f32::from(rearmost > last_enemy);
    let blocks = held >> (last_enemy + 1);
    let wall = (0..7).map(|from| (blocks >> from & 0x3f).count_ones()).max().unwrap_or(0) as f32;
    let closed = (held & HOME).count_ones() as f32;
    [
        f32::from(own[OFF]) / f32::from(CHECKERS) * 2.0,
        own.pips() as f32 / 100.0,
        ((other.pips() as f32 - own.pips() as f32) / 20.0).clamp(0.0, 2.0) * (1.0 - in_contact),
        rearmost as f32 / 24.0,
        shots(own, other) as f32 / 18.0,
        wall * wall / 18.0,
        closed * closed / 18.0 * in_contact,
        1.0 - in_contact,
    ]
}

impl Encoding for Backgammon {
    fn inputs(&self) -> usize {
        2 * SIDE + 6
    }

    fn encode(&self, state: &State, inputs: &mut Inputs) {
        for (first, own, other) in [(0, &state.own, &state.other), (SIDE, &state.other, &state.own)] {
            // One checker, two, three or more, and half the number beyond three.
            for point in each(own.with(1)) {
                let (count, index) = (own[point], first + 4 * usize::from(point - 1));
                inputs.set(index + usize::from(count.min(3) - 1), 1.0);
                inputs.set(index + 3, f32::from(count.saturating_sub(3)) / 2.0);
            }
            let indices = first + SIDE - COUNTS..;
            indices.zip(counts(own, other)).for_each(|(index, count)| inputs.set(index, count));
        }
        if let Some([high, low]) = state.dice {
            inputs.set(2 * SIDE + usize::from(high) - 1, if high == low { 2.0 } else { 1.0 });
            inputs.set(2 * SIDE + usize::from(low) - 1, f32::from(high != low));
        }
    }

    fn outcomes(&self) -> Option<Vec<Payoffs>> {
        Some([1.0, 2.0, 3.0, -1.0, -2.0, -3.0].map(|points| Payoffs::new(&[points, -points])).into())
    }

    /// The ways to choose four places, with repeats.
    fn actions(&self) -> usize {
        PLACES * (PLACES + 1) * (PLACES + 2) * (PLACES + 3) / 24
    }

    /// Where the higher die and the lower are played from or, for a double, the set of places.
    fn action(&self, _: &State, mv: Move) -> usize {
        match mv {
            Move::Roll([high, low]) => usize::from(6 * high + low),
            Move::Play(play) => match (play.from.map(usize::from), play.dice) {
                ([a, b, c, d], [first, rest]) if first == rest => {
                    a * (a + 1) * (a + 2) * (a + 3) / 24 + b * (b + 1) * (b + 2) / 6 + c * (c + 1) / 2 + d
                }
                ([a, b, ..], [first, rest]) if first > rest => a * PLACES + b,
                ([a, b, ..], _) => b * PLACES + a,
            },
            // No network sees the cube, so these only have to differ within a state.
            Move::NoDouble | Move::Take | Move::Illegal(_) => 0,
            Move::Double | Move::Drop => 1,
            Move::Beaver | Move::Raccoon => 2,
        }
    }

    fn recipe(&self) -> &'static str {
        include_str!("recipe.toml")
    }

    fn shipped(&self) -> Option<&'static [u8]> {
        Some(shipped!("network.safetensors"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shots_are_those_of_the_books() {
        for (distance, rolls) in
            [(1, 11), (4, 15), (6, 17), (7, 6), (8, 6), (11, 2), (12, 3), (13, 0), (20, 1)]
        {
            let (mut attacker, mut defender) = (Side::default(), Side::default());
            (attacker[24], defender[1 + distance]) = (1, 1);
            assert_eq!(shots(&attacker, &defender), rolls, "{distance}");
        }
    }
}
