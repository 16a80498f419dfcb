//! Looking ahead through every roll. After each roll only the play that looks best is followed, but every way in which
//! the cube can go is: one walk gives the values for all the places that the cube may be in.

use arrayvec::ArrayVec;
use plyforge_search::{Meter, Stopped};

use super::evaluator::{Estimate, Evaluator};
use crate::equity::{Chances, Valuation, valuation};
use crate::plays::Play;
use crate::stakes::Cube;
use crate::state::{State, rolls};

/// No search is deeper. Each turn adds at most two places for the cube.
pub(super) const DEEPEST: u32 = 6;
const MOST_CUBES: usize = 2 * DEEPEST as usize + 2;

/// For the side on roll: its chances, and its value with each of some cubes.
#[derive(Clone, Copy, Default)]
pub(super) struct Prospects {
    pub chances: Chances,
    pub values: [f64; MOST_CUBES],
}

impl Prospects {
    #[inline]
    fn of(chances: Chances, values: impl Iterator<Item = f64>) -> Prospects {
        let mut prospects = Prospects { chances, ..Prospects::default() };
        prospects.values.iter_mut().zip(values).for_each(|(own, value)| *own = value);
        prospects
    }

    #[inline]
    fn for_opponent(self) -> Prospects {
        Prospects { chances: -self.chances, values: self.values.map(|value| -value) }
    }

    /// The mean over the 21 rolls, given in their order.
    pub fn mean(by_roll: impl Iterator<Item = Result<Prospects, Stopped>>) -> Result<Prospects, Stopped> {
        let mut sum = Prospects::default();
        for (prospects, [high, low]) in by_roll.zip(rolls()) {
            let (prospects, chance) = (prospects?, if high == low { 1.0 / 36.0 } else { 2.0 / 36.0 });
            sum.chances = sum.chances + prospects.chances * chance as f32;
            sum.values.iter_mut().zip(prospects.values).for_each(|(sum, value)| *sum += chance * value);
        }
        Ok(sum)
    }
}

/// One thread's search. Plays are chosen for the first of the cubes that a method is given.
pub(super) struct Lookahead<'a> {
    pub evaluator: &'a mut Evaluator,
    /// Counts the positions that are evaluated.
    pub meter: Meter<'a>,
}

impl Lookahead<'_> {
    /// The play that leaves the best estimate, and that estimate, which is the opponent's.
    fn favourite(&mut self, state: &State, dice: [u8; 2], valuation: &Valuation) -> (Play, Estimate) {
        state.with_plays(dice, |plays| {
            self.meter.add(plays.len() as u64);
            let mut best = (plays[0], self.evaluator.estimate(&state.after_play(plays[0])));
            let mut least = if plays.len() > 1 { best.1.value(valuation) } else { 0.0 };
            for &play in &plays[1..] {
                let estimate = self.evaluator.estimate(&state.after_play(play));
                let value = estimate.value(valuation);
                if value < least {
                    (best, least) = ((play, estimate), value);
                }
            }
            best
        })
    }

    /// The favourite play of a roll, and what it leads to when `turns` more are played.
    pub fn after_roll(
        &mut self,
        state: &State,
        dice: [u8; 2],
        cubes: &[Cube],
        turns: u32,
    ) -> Result<(Play, Prospects), Stopped> {
        self.meter.tick()?;
        let valuation = valuation(state.stakes);
        let (play, estimate) = self.favourite(state, dice, &valuation.with(cubes[0]));
        if turns > 0 {
            return Ok((play, self.after_play(state, play, cubes, turns)?));
        }
        let values = cubes.iter().map(|&cube| estimate.value(&valuation.with(cube)));
        Ok((play, Prospects::of(estimate.chances, values).for_opponent()))
    }

    /// What a play leads to for the side that makes it, with the opponent doubling where it should.
    pub fn after_play(
        &mut self,
        state: &State,
        play: Play,
        cubes: &[Cube],
        turns: u32,
    ) -> Result<Prospects, Stopped> {
        let state = state.after_play(play);
        let (seat, valuation) = (state.seat, valuation(state.stakes));
        let may_double =
            |cube: Cube| state.margin_lost().is_none() && state.stakes.with(cube).may_double(seat);
        let mut all = ArrayVec::<Cube, MOST_CUBES>::from_iter(cubes.iter().copied());
        let mut place_of = |cube: Cube| {
            all.iter().position(|&known| known == cube).unwrap_or_else(|| {
                all.push(cube);
                all.len() - 1
            })
        };
        let doubled =
            cubes.iter().map(|&cube| may_double(cube).then(|| place_of(cube.taken_by(seat.opponent()))));
        let doubled = ArrayVec::<_, MOST_CUBES>::from_iter(doubled);
        let Prospects { chances, values } = self.no_double(&state, &all, turns)?;
        let best = cubes.iter().zip(doubled).zip(values).map(|((&cube, doubled), value)| {
            doubled.map_or(value, |place| valuation.with(cube).cube_values(seat, value, values[place]).best())
        });
        Ok(Prospects::of(chances, best).for_opponent())
    }

    /// What the side on roll can expect if it does not double now, once `turns` turns are played.
    pub fn no_double(&mut self, state: &State, cubes: &[Cube], turns: u32) -> Result<Prospects, Stopped> {
        let valuation = valuation(state.stakes);
        let is_final = |known: &Estimate| cubes.iter().all(|&cube| known.is_final(&valuation.with(cube)));
        let estimate = match turns {
            0 => Some(self.evaluator.estimate(state)),
            _ => Estimate::known(state).filter(is_final),
        };
        let Some(estimate) = estimate else {
            return Prospects::mean(
                rolls().map(|dice| Ok(self.after_roll(state, dice, cubes, turns - 1)?.1)),
            );
        };
        self.meter.add(1);
        Ok(Prospects::of(
            estimate.chances,
            cubes.iter().map(|&cube| estimate.no_double(&valuation.with(cube))),
        ))
    }
}
