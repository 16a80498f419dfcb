//! The exact equities of bear-offs with up to six checkers a side, without the cube and with it for money. Each is
//! computed when it is first asked for, from those that it leads to.

use std::sync::{LazyLock, OnceLock};

use plyforge_core::Seat;

use super::home::Home;
use crate::stakes::Cube;
use crate::state::rolls;

const HOMES: usize = Home::count(6);

/// For the side on roll if it does not double now, in units of the cube.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Equities {
    pub cubeless: f32,
    owned: f32,
    centred: f32,
    unavailable: f32,
}

impl Equities {
    /// In points, if `seat` is on roll.
    #[inline]
    pub fn with(&self, cube: Cube, seat: Seat) -> f64 {
        let equity = cube
            .owner
            .map_or(self.centred, |owner| if owner == seat { self.owned } else { self.unavailable });
        f64::from(cube.value()) * f64::from(equity)
    }
}

struct Table {
    /// For each home and roll, the homes that it can lead to.
    plays: Vec<Vec<Vec<u16>>>,
    /// By the home that waits, and then the one on roll.
    rows: Vec<OnceLock<Vec<OnceLock<Equities>>>>,
}

static TABLE: LazyLock<Table> = LazyLock::new(|| {
    let plays = |home: Home, [high, low]: [u8; 2]| {
        let orders = if high == low { vec![vec![high; 4]] } else { vec![vec![high, low], vec![low, high]] };
        let step =
            |homes: Vec<Home>, die: u8| Vec::from_iter(homes.iter().flat_map(|it| it.steps(die.into())));
        let ends = orders.into_iter().flat_map(|dice| dice.into_iter().fold(vec![home], step));
        let mut ends = Vec::from_iter(ends.map(|end| end.index() as u16));
        ends.sort_unstable();
        ends.dedup();
        ends
    };
    let plays = (0..HOMES).map(|index| rolls().map(|dice| plays(Home::at(index), dice)).collect()).collect();
    Table { plays, rows: vec![OnceLock::new(); HOMES] }
});

impl Table {
    fn get(&self, own: usize, other: usize) -> &Equities {
        self.rows[other].get_or_init(|| vec![OnceLock::new(); HOMES])[own]
            .get_or_init(|| self.compute(own, other))
    }

    fn compute(&self, own: usize, other: usize) -> Equities {
        let mut sum = [0.0; 4];
        for (plays, [high, low]) in self.plays[own].iter().zip(rolls()) {
            let mut best = [-1.0f32; 4];
            for &after in plays {
                let values = if after == 0 {
                    [1.0; 4]
                } else {
                    let reply = self.get(other, after.into());
                    let doubled = (2.0 * reply.unavailable).min(1.0);
                    [
                        -reply.cubeless,
                        -reply.unavailable,
                        -reply.centred.max(doubled),
                        -reply.owned.max(doubled),
                    ]
                };
                best = std::array::from_fn(|index| best[index].max(values[index]));
            }
            let ways = if high == low { 1.0 } else { 2.0 };
            sum = std::array::from_fn(|index| sum[index] + ways * best[index]);
        }
        let [cubeless, owned, centred, unavailable] = sum.map(|sum| sum / 36.0);
        Equities { cubeless, owned, centred, unavailable }
    }
}

/// Those of the side on roll, if both sides have few enough checkers, and at least one.
#[inline]
pub(crate) fn equities(own: Home, other: Home) -> Option<Equities> {
    let (own, other) = (own.index(), other.index());
    (own.max(other) < HOMES).then(|| *TABLE.get(own, other))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bearoff::one_sided;
    use crate::board::Side;

    fn on_the_ace_point(count: u8) -> Home {
        let mut side = Side::default();
        side[1] = count;
        Home::of(&side).unwrap()
    }

    #[test]
    fn three_rolls_against_three_are_a_drop_and_two_against_two_win_31_times_in_36() {
        let [two, three] =
            [4, 6].map(|count| equities(on_the_ace_point(count), on_the_ace_point(count)).unwrap());
        assert!((two.cubeless - 26.0 / 36.0).abs() < 1e-6);
        assert!((1.0..1.2).contains(&(2.0 * three.unavailable)), "{three:?}");
    }

    #[test]
    fn the_two_tables_agree_to_a_percent_and_the_cube_is_worth_having() {
        for (own, other) in
            (1..HOMES).step_by(37).flat_map(|own| (1..HOMES).step_by(41).map(move |it| (own, it)))
        {
            let (own, other) = (Home::at(own), Home::at(other));
            let exact = equities(own, other).unwrap();
            let gap = one_sided::chances(own, other).win() - (1.0 + exact.cubeless) / 2.0;
            assert!(gap.abs() < 0.01, "{own:?} {other:?}: {gap}");
            assert!(exact.owned + 1e-6 >= exact.centred && exact.centred + 1e-6 >= exact.unavailable);
        }
    }
}
