//! For each home, how many rolls it needs if it is played to need the fewest on average. Two such distributions give
//! the chances of any bear-off without contact, short only of what playing to the opponent's position would add.

use std::sync::LazyLock;

use super::home::Home;
use crate::board::CHECKERS;
use crate::equity::Chances;
use crate::state::rolls;

/// Fifteen checkers on the 6-point need no more than 30 rolls.
const MOST_ROLLS: usize = 32;
/// The homes from this index on have no checker off.
const FULL: usize = Home::count(CHECKERS - 1);

/// The chance of needing each number of rolls.
type Rolls = [f32; MOST_ROLLS];

struct Table {
    /// By a home's index.
    to_finish: Vec<Rolls>,
    /// To bear the first checker off, by the index less `FULL - 1`.
    to_save_gammon: Vec<Rolls>,
}

static TABLE: LazyLock<Table> =
    LazyLock::new(|| Table { to_finish: compute(0), to_save_gammon: compute(FULL - 1) });

/// The rolls to reach a home whose index is at most `goal`, for that home and each later one.
fn compute(goal: usize) -> Vec<Rolls> {
    let size = Home::count(CHECKERS) - goal;
    let mut table = vec![[0.0; MOST_ROLLS]; size];
    table[0][0] = 1.0;
    let mut means = vec![0.0f32; size];
    // For each die, the best home that one, two and three steps by it can reach.
    let mut best = vec![[[0u16; 3]; 6]; size];
    for index in 1..size {
        let home = Home::at(goal + index);
        let steps = [1, 2, 3, 4, 5, 6].map(|die| {
            arrayvec::ArrayVec::<usize, 6>::from_iter(
                home.steps(die).map(|after| after.index().saturating_sub(goal)),
            )
        });
        let least = |options: &mut dyn Iterator<Item = usize>| {
            options.min_by(|&a, &b| means[a].total_cmp(&means[b])).unwrap_or(0)
        };
        let (earlier, own) = best.split_at_mut(index);
        let then = |first: usize, second: usize, count: usize| {
            let earlier = &*earlier;
            steps[first].iter().map(move |&after| usize::from(earlier[after][second][count - 1]))
        };
        for die in 0..6 {
            let one = least(&mut steps[die].iter().copied());
            own[0][die] =
                [one, least(&mut then(die, die, 1)), least(&mut then(die, die, 2))].map(|it| it as u16);
        }
        let (mut sum, mut mean) = ([0.0; MOST_ROLLS], 1.0);
        for [high, low] in rolls().map(|dice| dice.map(|die| usize::from(die) - 1)) {
            let (after, chance) = match high == low {
                true => (least(&mut then(high, high, 3)), 1.0 / 36.0),
                false => (least(&mut then(high, low, 1).chain(then(low, high, 1))), 2.0 / 36.0),
            };
            sum[1..].iter_mut().zip(&table[after]).for_each(|(sum, later)| *sum += chance * later);
            mean += chance * means[after];
        }
        (table[index], means[index]) = (sum, mean);
    }
    table
}

/// Computes the table now, so that no move has to wait for it.
pub(crate) fn prepare() {
    LazyLock::force(&TABLE);
}

/// The chance that the side which rolls first needs no more rolls than the other.
#[inline]
fn race(first: &Rolls, second: &Rolls) -> f32 {
    let (mut done, mut chance) = (0.0, 0.0f32);
    for (first, second) in first.iter().zip(second) {
        done += first;
        chance += done * second;
    }
    chance.min(1.0)
}

/// For the side on roll.
#[inline]
pub(crate) fn chances(own: Home, other: Home) -> Chances {
    let (table, indices) = (&*TABLE, [own.index(), other.index()]);
    let [own, other] = indices.map(|index| &table.to_finish[index]);
    let [own_first, other_first] =
        indices.map(|index| (index >= FULL).then(|| &table.to_save_gammon[index + 1 - FULL]));
    let win = race(own, other);
    let gammon = other_first.map_or(0.0, |first| race(own, first).min(win));
    let lose_gammon = own_first.map_or(0.0, |first| 1.0 - race(first, other).max(win));
    Chances::new(win, gammon, lose_gammon)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Side;

    fn home(points: &[(u8, u8)]) -> Home {
        let mut side = Side::default();
        points.iter().for_each(|&(point, count)| side[point] = count);
        Home::of(&side).unwrap()
    }

    #[test]
    fn the_last_checkers_come_off_as_often_as_the_books_say() {
        for (points, rolls) in
            [(&[(6, 1)][..], 27.0), (&[(5, 1), (2, 1)], 19.0), (&[(6, 2)], 4.0), (&[(1, 4)], 6.0)]
        {
            assert!((36.0 * chances(home(points), home(&[(1, 1)])).win() - rolls).abs() < 1e-4, "{points:?}");
        }
    }

    #[test]
    fn a_side_with_no_checker_off_is_gammoned_unless_it_rolls_one_off() {
        // With the 6-point occupied, only a six, 51, 42, 22 and 33 bear a checker off: 17 rolls.
        let found = chances(home(&[(6, 15)]), home(&[(1, 1)]));
        assert!(found.win() == 0.0 && (36.0 * found.0[1][1] - 19.0).abs() < 1e-4, "{found:?}");
    }
}
