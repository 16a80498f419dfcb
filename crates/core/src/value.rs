//! Scores as the tuned searches hold them: integers, which compare and store exactly.

use std::ops::Neg;

use crate::Score;
use crate::score::{DECIDED, PLIES};

/// The least value of a win. Decided games keep the bits of their [`Score`], whatever the scale.
const WON: i64 = DECIDED.to_bits() as i64;
/// What one more move takes off a win.
const PLY: i64 = (DECIDED + 1.0).to_bits() as i64 - WON;

/// A [`Score`] as an integer that has the same order. A [`Scale`] converts between the two.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Value(pub i64);

impl Value {
    /// Above every value.
    pub const INFINITY: Value = Value(f64::INFINITY.to_bits() as i64);
    /// A draw, or an even position.
    pub const ZERO: Value = Value(0);

    /// Whether this is a win or a loss.
    #[inline]
    pub fn is_decided(self) -> bool {
        (WON..Value::INFINITY.0).contains(&self.0.abs())
    }

    /// The number of moves to the end of a decided game.
    #[inline]
    pub fn plies(self) -> Option<u32> {
        self.is_decided().then(|| PLIES - 1 - ((self.0.abs() - WON) / PLY) as u32 % PLIES)
    }

    /// The same result, `plies` moves further away (or nearer, if negative).
    #[inline]
    pub fn later(self, plies: i32) -> Value {
        if self.is_decided() { Value(self.0 - self.0.signum() * i64::from(plies) * PLY) } else { self }
    }

    /// The next value up, which is the far side of a null window.
    #[inline]
    pub fn next_up(self) -> Value {
        Value(self.0 + 1)
    }
}

impl Neg for Value {
    type Output = Value;

    #[inline]
    fn neg(self) -> Value {
        Value(-self.0)
    }
}

/// How an evaluation's estimates become integers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scale {
    /// The evaluation counts in whole steps, of which this many make a point.
    Steps(i32),
    /// The evaluation may give any fraction. The value is the float's bits, which rise with its size.
    Exact,
}

impl Scale {
    /// The value of a score.
    #[inline(always)]
    pub fn value(self, score: Score) -> Value {
        let size = match self {
            Scale::Steps(steps) if score.0.abs() < DECIDED => (score.0.abs() * f64::from(steps) + 0.5) as i64,
            _ => score.0.abs().to_bits() as i64,
        };
        Value(if score.0 < 0.0 { -size } else { size })
    }

    /// An estimate that is raised by so many points.
    #[inline(always)]
    pub fn shifted(self, value: Value, points: f32) -> Value {
        match self {
            Scale::Steps(steps) => Value(value.0 + (points * steps as f32) as i64),
            Scale::Exact => self.value(Score::estimate(self.score(value).0 + f64::from(points))),
        }
    }

    /// The score of a value.
    #[inline(always)]
    pub fn score(self, Value(value): Value) -> Score {
        Score(match self {
            Scale::Steps(steps) if value.abs() < WON => value as f64 / f64::from(steps),
            _ => f64::from_bits(value.unsigned_abs()).copysign(value as f64),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_keep_the_order_the_distance_and_every_digit_of_their_scores() {
        for (scale, fraction) in [(Scale::Exact, 0.1 + 0.2), (Scale::Steps(1000), 0.301)] {
            let wins =
                [Score::decided(1, 900), Score::decided(1, 3), Score::decided(64, 60), Score::INFINITY];
            let gains = [[Score::estimate(fraction), Score::estimate(1e9)].as_slice(), &wins].concat();
            let rising =
                Vec::from_iter(gains.iter().rev().map(|&it| -it).chain([Score::ZERO]).chain(gains.clone()));
            assert!(rising.is_sorted_by(|&a, &b| scale.value(a) < scale.value(b)));
            for score in rising {
                let value = scale.value(score);
                assert_eq!((scale.score(value), value.plies()), (score, score.plies()));
                assert_eq!(scale.score(value.later(5)), score.later(5));
                assert_eq!(-value, scale.value(-score));
            }
        }
    }
}
