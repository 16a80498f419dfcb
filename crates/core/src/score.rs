//! The values that searches compare.

use std::fmt;
use std::ops::Neg;

/// Scores of decided games lie beyond this, where no estimate reaches.
pub(crate) const DECIDED: f64 = (1u64 << 40) as f64;
/// One point of margin outweighs any difference in length.
pub(crate) const PLIES: u32 = 1024;

/// How good a state is for one side: an estimate, or a decided game.
///
/// Any win is above any estimate. Wins rank by margin and then by speed, so a search that maximises
/// a score wins as fast, and loses as slowly, as it can.
///
/// ```
/// # use plyforge_core::Score;
/// assert!(Score::decided(1, 3) > Score::decided(1, 5));
/// assert!(Score::decided(1, 99) > Score::estimate(1e9));
/// assert_eq!((-Score::decided(18, 7)).points(), -18.0);
/// assert_eq!(Score::decided(18, 7).plies(), Some(7));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub struct Score(pub(crate) f64);

impl Score {
    /// Above every score.
    pub const INFINITY: Score = Score(f64::INFINITY);
    /// A draw, or an even position.
    pub const ZERO: Score = Score(0.0);
    /// Estimates are clamped to this size.
    #[doc(hidden)]
    pub const LARGEST_ESTIMATE: f64 = 1e12;

    /// An evaluation's opinion.
    #[inline]
    pub fn estimate(points: f64) -> Score {
        if points.is_nan() {
            return Score::ZERO;
        }
        Score(points.clamp(-Self::LARGEST_ESTIMATE, Self::LARGEST_ESTIMATE))
    }

    /// A game won (or, if negative, lost) by `margin`, `ply` moves after the search's root.
    #[inline]
    pub fn decided(margin: i32, ply: u32) -> Score {
        let speed = PLIES - 1 - ply.min(PLIES - 1);
        let size = DECIDED + f64::from(margin.unsigned_abs()) * f64::from(PLIES) + f64::from(speed);
        Score(f64::from(margin.signum()) * size)
    }

    /// Whether this is a win or a loss.
    #[inline]
    pub fn is_decided(self) -> bool {
        self.0.abs() >= DECIDED && self.0.is_finite()
    }

    /// The number to show: the estimate, or the margin of a decided game.
    pub fn points(self) -> f64 {
        if self.is_decided() {
            ((self.0.abs() - DECIDED) / f64::from(PLIES)).floor().copysign(self.0)
        } else {
            // Adding zero turns -0 into 0.
            self.0 + 0.0
        }
    }

    /// The number of moves to the end of a decided game.
    pub fn plies(self) -> Option<u32> {
        self.is_decided().then(|| PLIES - 1 - ((self.0.abs() - DECIDED) % f64::from(PLIES)) as u32)
    }

    /// The same result, `plies` moves further away (or nearer, if negative).
    #[inline]
    #[doc(hidden)]
    pub fn later(self, plies: i32) -> Score {
        if self.is_decided() { Score(self.0 - self.0.signum() * f64::from(plies)) } else { self }
    }

    /// The score for showing, without the last digits that a null window or a rounding error adds.
    #[doc(hidden)]
    pub fn rounded(self) -> Score {
        match self.0.abs() {
            size if size >= DECIDED => Score(self.0.round()),
            size if size <= f64::MIN_POSITIVE => Score::ZERO,
            _ => Score(format!("{:.14e}", self.0).parse().unwrap_or(self.0)),
        }
    }

    /// The greater of two scores.
    #[inline]
    pub fn max(self, other: Score) -> Score {
        if other > self { other } else { self }
    }

    /// The lesser of two scores.
    #[inline]
    pub fn min(self, other: Score) -> Score {
        if other < self { other } else { self }
    }
}

impl Neg for Score {
    type Output = Score;

    #[inline]
    fn neg(self) -> Score {
        Score(-self.0)
    }
}

impl fmt::Display for Score {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let points = self.points();
        match self.plies() {
            Some(plies) if points > 0.0 => write!(formatter, "win {points:+} in {plies}"),
            Some(plies) => write!(formatter, "loss {points:+} in {plies}"),
            None if points == f64::INFINITY => write!(formatter, "+inf"),
            None => write!(formatter, "{points}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_larger_margin_outranks_a_faster_win_and_a_slow_loss_a_quick_one() {
        assert!(Score::decided(4, 900) > Score::decided(2, 1));
        assert!(Score::decided(-1, 9) > Score::decided(-1, 2));
        assert_eq!(Score::decided(0, 5), Score::ZERO);
    }

    #[test]
    fn moving_a_result_later_changes_only_its_distance() {
        assert_eq!(Score::decided(-7, 3).later(4), Score::decided(-7, 7));
        assert_eq!(Score::estimate(2.5).later(4), Score::estimate(2.5));
    }
}
