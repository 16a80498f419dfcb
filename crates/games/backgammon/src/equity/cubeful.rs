//! Cubeful values by Janowski's model ("Take-Points in Money Games", 1993), carried over to match scores.
//!
//! A dead cube is never turned again. A live one is turned just as the opponent's take becomes a drop, which is
//! possible if chances change smoothly, and makes the value piecewise linear in the chance of winning. A real cube
//! lies between the two, by its efficiency.
//!
//! A value is the expected payoff: points for money, and twice the chance of winning a match less one.

use plyforge_core::Seat;

use super::chances::Chances;
use super::match_table::MatchTable;
use crate::board::{HOME, Side, have_contact};
use crate::stakes::{Cube, Scoring, Stakes};

/// How near the cube is to a live one. It is further in a short race, where one roll changes much.
#[inline]
pub(crate) fn cube_efficiency(own: &Side, other: &Side) -> f64 {
    if have_contact(own, other) {
        0.68
    } else if (own.with(1) | other.with(1)) & !HOME == 0 {
        0.6
    } else {
        (0.55 + f64::from(own.pips()) / 800.0).clamp(0.6, 0.7)
    }
}

/// The doubler's values of the ways in which a cube decision can go.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct CubeValues {
    pub no_double: f64,
    pub take: f64,
    pub drop: f64,
    pub beaver: Option<f64>,
}

impl CubeValues {
    /// After a double and the best answer.
    #[inline]
    pub fn double(&self) -> f64 {
        self.take.min(self.drop).min(self.beaver.unwrap_or(f64::INFINITY))
    }

    #[inline]
    pub fn best(&self) -> f64 {
        self.no_double.max(self.double())
    }

    pub fn map(self, convert: impl Fn(f64) -> f64) -> CubeValues {
        let [no_double, take, drop] = [self.no_double, self.take, self.drop].map(&convert);
        CubeValues { no_double, take, drop, beaver: self.beaver.map(convert) }
    }

    /// By normalised equities. Where it makes no difference, only a double that ends the game is worth making.
    pub fn should_double(&self) -> bool {
        const ROUNDING: f64 = 1e-6;
        self.double() - self.no_double > if self.take > self.drop + ROUNDING { -ROUNDING } else { ROUNDING }
    }
}

/// What results are worth at some stakes.
#[derive(Clone, Copy)]
pub(crate) struct Valuation<'a> {
    pub stakes: Stakes,
    pub(super) table: &'a MatchTable,
}

/// A chance of winning, and the value at it.
type Knot = (f64, f64);

#[inline]
fn interpolate((from, low): Knot, (to, high): Knot, chance: f64) -> f64 {
    if to > from { low + (high - low) * (chance - from) / (to - from) } else { high }
}

impl<'a> Valuation<'a> {
    #[inline]
    pub fn with(&self, cube: Cube) -> Valuation<'a> {
        Valuation { stakes: self.stakes.with(cube), table: self.table }
    }

    /// The same once a double by `seat` has been taken.
    #[inline]
    pub fn doubled_by(&self, seat: Seat) -> Valuation<'a> {
        self.with(self.stakes.cube.taken_by(seat.opponent()))
    }

    /// The value for `seat` of winning by a margin of 1, 2 or 3.
    #[inline]
    pub fn win(&self, seat: Seat, margin: u32) -> f64 {
        let points = self.stakes.points(margin);
        match self.stakes.away(seat).zip(self.stakes.away(seat.opponent())) {
            Some((own, other)) => self.table.value(own.saturating_sub(points), other, own == 1 || other == 1),
            None => points.into(),
        }
    }

    /// The value for `seat` before the game's first roll.
    pub fn before_game(&self, seat: Seat) -> f64 {
        let away = self.stakes.away(seat).zip(self.stakes.away(seat.opponent()));
        away.map_or(0.0, |(own, other)| self.table.value(own, other, !self.stakes.is_crawford))
    }

    /// A value as normalised equity, on the scale on which winning the cube's points is 1 and losing them is -1.
    pub fn normalised(&self, seat: Seat, value: f64) -> f64 {
        let (won, lost) = (self.win(seat, 1), -self.win(seat.opponent(), 1));
        (2.0 * value - won - lost) / (won - lost)
    }

    /// The values of a double by `seat`, from those without one and after a take.
    #[inline]
    pub fn cube_values(&self, seat: Seat, no_double: f64, take: f64) -> CubeValues {
        CubeValues {
            no_double,
            take,
            drop: self.win(seat, 1),
            beaver: self.stakes.may_beaver().then_some(2.0 * take),
        }
    }

    /// The mean value of the wins of `seat`, which have these chances by margin.
    #[inline]
    fn mean_win(&self, seat: Seat, chances: [f32; 3]) -> f64 {
        let [single, gammon, backgammon] = chances.map(f64::from);
        let (plain, all) = (self.win(seat, 1), single + gammon + backgammon);
        let more = gammon * (self.win(seat, 2) - plain) + backgammon * (self.win(seat, 3) - plain);
        if all > 0.0 { plain + more / all } else { plain }
    }

    /// The chance of winning above which a double by `seat` should be dropped, if the cube is live.
    fn cash_point(&self, seat: Seat, chances: &Chances) -> f64 {
        let (taken, opponent) = (self.doubled_by(seat), seat.opponent());
        let (won, lost) = (taken.mean_win(seat, chances.0[0]), -taken.mean_win(opponent, chances.0[1]));
        if matches!(self.stakes.scoring, Scoring::Money { .. }) {
            let stake = taken.win(seat, 1);
            return (stake - lost) / (won - lost + stake / 2.0);
        }
        let (chance, value) = match taken.stakes.may_double(opponent) {
            true => (1.0 - taken.cash_point(opponent, &-*chances), -taken.win(opponent, 1)),
            false => (0.0, lost),
        };
        interpolate((value, chance), (won, 1.0), self.win(seat, 1))
    }

    /// The value for `seat`, whose chances these are, if it does not double now.
    #[inline]
    pub fn no_double(&self, seat: Seat, chances: &Chances, efficiency: f64) -> f64 {
        let (opponent, chance) = (seat.opponent(), f64::from(chances.win()).min(1.0));
        let lost = (0.0, -self.mean_win(opponent, chances.0[1]));
        let won = (1.0, self.mean_win(seat, chances.0[0]));
        let dead = interpolate(lost, won, chance);
        let [may_double, may_be_doubled] = [seat, opponent].map(|seat| self.stakes.may_double(seat));
        if !may_double && !may_be_doubled {
            return dead;
        }
        let cashes = if may_double { (self.cash_point(seat, chances), self.win(seat, 1)) } else { won };
        let drops = match may_be_doubled {
            true => (1.0 - self.cash_point(opponent, &-*chances), -self.win(opponent, 1)),
            false => lost,
        };
        let live = match chance {
            _ if chance < drops.0 => interpolate(lost, drops, chance),
            _ if chance <= cashes.0 => interpolate(drops, cashes, chance),
            _ => interpolate(cashes, won, chance),
        };
        dead + efficiency * (live - dead)
    }

    /// The value for `seat` before its roll, given that of any cube if it does not double now.
    #[inline]
    pub fn with_best_action(&self, seat: Seat, no_double: impl Fn(&Valuation) -> f64) -> f64 {
        match self.stakes.may_double(seat) {
            true => self.cube_values(seat, no_double(self), no_double(&self.doubled_by(seat))).best(),
            false => no_double(self),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::equity::valuation;

    const SEAT: Seat = Seat::FIRST;

    #[test]
    fn without_gammons_a_double_is_taken_down_to_a_quarter_or_with_a_live_cube_a_fifth() {
        let taken = valuation(Stakes::new(Scoring::MONEY)).doubled_by(SEAT);
        for (efficiency, chance) in [(0.0, 0.75), (1.0, 0.8)] {
            assert!((taken.no_double(SEAT, &Chances::new(chance, 0.0, 0.0), efficiency) - 1.0).abs() < 1e-5);
        }
    }

    #[test]
    fn the_start_of_a_long_match_is_much_like_money() {
        let chances = Chances::new(0.7, 0.2, 0.06);
        let [money, long] = [Scoring::MONEY, Scoring::Match(64)].map(|scoring| {
            let valuation = valuation(Stakes::new(scoring));
            valuation.normalised(SEAT, valuation.no_double(SEAT, &chances, 0.68))
        });
        assert!((money - long).abs() < 0.01, "{money} {long}");
    }

    #[test]
    fn gammons_count_for_nothing_at_double_match_point() {
        let valuation = valuation(Stakes::new(Scoring::Match(1)));
        assert!((valuation.no_double(SEAT, &Chances::new(0.6, 0.5, 0.1), 0.68) - 0.2).abs() < 1e-6);
    }
}
