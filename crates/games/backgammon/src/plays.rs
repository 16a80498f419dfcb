//! The ways to play a roll. Those that lead to the same position are one play.

use arrayvec::ArrayVec;

use crate::board::{BAR, HOME, OFF, POINTS, Side, each, mirrored};

/// Four steps from fifteen points can be chosen in fewer ways than this.
pub(crate) type Plays = ArrayVec<Play, 3060>;

/// A whole turn: up to four steps, or none for a pass.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Play {
    /// Where each step begins, and then zeros.
    pub(crate) from: [u8; 4],
    /// The die of the first step, and that of the others.
    pub(crate) dice: [u8; 2],
}

impl Play {
    /// Where each step begins and ends.
    #[inline]
    pub(crate) fn steps(self) -> impl Iterator<Item = (u8, u8)> {
        let step = move |(index, from): (usize, u8)| (from, from.saturating_sub(self.dice[index.min(1)]));
        self.from.into_iter().take_while(|&from| from != 0).enumerate().map(step)
    }

    /// The points where it hits, of the opponent's `blots`.
    #[inline]
    pub(crate) fn hits(self, blots: u32) -> u32 {
        self.steps().fold(0, |landings, (_, to)| landings | 1 << to) & blots & POINTS
    }

    #[inline]
    pub(crate) fn moved(self, mut own: Side) -> Side {
        self.steps().for_each(|(from, to)| own.shift(from, to));
        own
    }
}

/// Up to four steps that the roll did not allow, each from a point to a point, and then zeros.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct IllegalPlay(pub(crate) [[u8; 2]; 4]);

impl IllegalPlay {
    pub(crate) fn steps(self) -> impl Iterator<Item = (u8, u8)> {
        self.0.into_iter().take_while(|step| step[0] != 0).map(|[from, to]| (from, to))
    }

    /// Both sides after it, unless a step has no checker to move or ends on a closed point.
    pub(crate) fn apply(self, mut own: Side, mut other: Side) -> Option<[Side; 2]> {
        for (from, to) in self.steps() {
            let defenders = if to == OFF { 0 } else { other[BAR - to] };
            if own[from] == 0 || defenders > 1 {
                return None;
            }
            own.shift(from, to);
            if defenders == 1 {
                other.shift(BAR - to, BAR);
            }
        }
        Some([own, other])
    }
}

struct Generator<'a> {
    own: Side,
    /// The points that the opponent has not closed.
    open: u32,
    plays: &'a mut Plays,
}

/// Lists the plays of a roll, the higher die first. There is always one, if only the pass.
#[inline]
pub(crate) fn generate(own: &Side, other: &Side, [high, low]: [u8; 2], plays: &mut Plays) {
    let (occupied, mut generator) = (own.with(1), Generator::new(own, other, plays));
    if high == low {
        generator.doubles(Play { from: [0; 4], dice: [high; 2] }, 0, occupied, u32::MAX, &mut 1);
    } else {
        generator.pairs([high, low], occupied, mirrored(other.with(1)));
    }
    if plays.is_empty() {
        plays.push(Play::default());
    }
}

/// The points from which a checker can move by `die`, whatever becomes of the other die.
pub(crate) fn sources(own: &Side, other: &Side, die: u8) -> u32 {
    Generator::new(own, other, &mut Plays::new()).sources(own.with(1), die)
}

impl<'a> Generator<'a> {
    #[inline]
    fn new(own: &Side, other: &Side, plays: &'a mut Plays) -> Self {
        Generator { own: *own, open: POINTS & !mirrored(other.with(2)), plays }
    }

    /// The points from which a checker can move by `die`.
    #[inline]
    fn sources(&self, occupied: u32, die: u8) -> u32 {
        let ordinary = occupied & self.open << die;
        if occupied >> BAR != 0 {
            return ordinary & 1 << BAR;
        }
        // A checker comes off with its own number or, if it is the last, with a higher one.
        let last = if occupied & !HOME == 0 { occupied.checked_ilog2() } else { None };
        ordinary | last.map_or(0, |last| occupied & 1 << last.min(die.into()))
    }

    /// The occupied points after a step.
    #[inline]
    fn after(&self, occupied: u32, from: u8, die: u8) -> u32 {
        (occupied ^ u32::from(self.own[from] == 1) << from | 1 << from.saturating_sub(die)) & !(1 << OFF)
    }

    /// Steps are taken from the back forward, so each set of them is met once, and different sets
    /// give different positions. Only the plays of the `most` steps count.
    fn doubles(&mut self, mut play: Play, taken: usize, occupied: u32, allowed: u32, most: &mut usize) {
        if taken > *most {
            *most = taken;
            self.plays.clear();
        }
        if taken == *most {
            self.plays.push(play);
        }
        let die = play.dice[0];
        for from in each(if taken < 4 { self.sources(occupied, die) & allowed } else { 0 }) {
            let (next, to) = (self.after(occupied, from, die), from.saturating_sub(die));
            play.from[taken] = from;
            self.own.shift(from, to);
            self.doubles(play, taken + 1, next, (2 << from) - 1, most);
            self.own.shift(to, from);
        }
    }

    /// Both dice are played if they can be, and otherwise the higher if it can be.
    fn pairs(&mut self, [high, low]: [u8; 2], occupied: u32, blots: u32) {
        // For each source of the higher die, the sources of the lower that were listed with it.
        let (mut listed, mut results) = ([0u32; 32], ArrayVec::<(Side, u32), 128>::new());
        for dice in [[high, low], [low, high]] {
            for first in each(self.sources(occupied, dice[0])) {
                for second in each(self.sources(self.after(occupied, first, dice[0]), dice[1])) {
                    let (by_high, by_low) = if dice[0] == high { (first, second) } else { (second, first) };
                    let listed = &mut listed[usize::from(by_high % 32)];
                    if std::mem::replace(listed, *listed | 1 << by_low) >> by_low & 1 == 1 {
                        continue;
                    }
                    // Other steps give the same position only if one checker takes both, or one comes off.
                    let play = Play { from: [first, second, 0, 0], dice };
                    if by_high <= high || by_low <= low || by_high == by_low + high || by_low == by_high + low
                    {
                        let result = (play.moved(self.own), play.hits(blots));
                        if results.contains(&result) {
                            continue;
                        }
                        results.push(result);
                    }
                    self.plays.push(play);
                }
            }
        }
        for die in [high, low] {
            if self.plays.is_empty() {
                let sources = each(self.sources(occupied, die));
                self.plays.extend(sources.map(|from| Play { from: [from, 0, 0, 0], dice: [die; 2] }));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use plyforge_core::conformance::random_game;
    use plyforge_core::{Game, Position};

    use super::*;
    use crate::rules::PLAIN;

    /// The rule book, step by step: each end, with the pips of the dice that it used.
    fn ends(
        own: Side,
        other: Side,
        dice: &[u8],
        used: (usize, u8),
        found: &mut Vec<((usize, u8), Side, Side)>,
    ) {
        found.push((used, own, other));
        let Some((&die, rest)) = dice.split_first() else { return };
        let last = (1..=BAR).rfind(|&point| own[point] > 0).unwrap_or(0);
        for from in (1..=BAR).filter(|&from| own[from] > 0 && (from == BAR || last < BAR)) {
            let to = from.saturating_sub(die);
            if if to == OFF { last <= 6 && (from == die || from == last) } else { other[BAR - to] < 2 } {
                let (mut own, mut other) = (own, other);
                own.shift(from, to);
                if to != OFF && other[BAR - to] == 1 {
                    other.shift(BAR - to, BAR);
                }
                ends(own, other, rest, (used.0 + 1, used.1 + die), found);
            }
        }
    }

    #[test]
    fn the_plays_are_the_different_results_of_the_rule_book() {
        for state in (0..300).flat_map(|seed| random_game(&Position::new(PLAIN), seed).states().to_vec()) {
            let Some([high, low]) = state.dice else { continue };
            let mut found = Vec::new();
            let orders =
                if high == low { vec![vec![high; 4]] } else { vec![vec![high, low], vec![low, high]] };
            orders.iter().for_each(|dice| ends(state.own, state.other, dice, (0, 0), &mut found));
            let most = found.iter().map(|end| end.0).max();
            let expected: HashSet<_> =
                found.iter().filter(|end| Some(end.0) == most).map(|end| (end.1, end.2)).collect();
            let results: Vec<_> = PLAIN
                .legal_moves(&state)
                .iter()
                .map(|&mv| PLAIN.play(&state, mv))
                .map(|it| (it.other, it.own))
                .collect();
            assert!(results.len() == expected.len() && HashSet::from_iter(results) == expected, "{state:?}");
        }
    }
}
