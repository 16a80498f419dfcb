//! Finishing orders, and how often each occurred.

use std::collections::BTreeMap;

use itertools::iproduct;
use smallvec::SmallVec;

use crate::schedule::PlayerSet;

/// Places and players, the best first. Players with the same place tied.
pub(super) type Order = SmallVec<[(u16, u16); 4]>;

/// The results of any number of games.
#[derive(Clone, Debug, Default)]
pub struct Results(BTreeMap<Order, Count>);

#[derive(Clone, Copy, Debug, Default)]
struct Count {
    games: u64,
    /// What they count for in a fit.
    weight: f64,
}

impl Results {
    /// Adds a game, as the place and the number of each player.
    pub fn add(&mut self, finishers: impl IntoIterator<Item = (usize, usize)>) {
        let mut order: Order =
            finishers.into_iter().map(|(place, player)| (place as u16, player as u16)).collect();
        order.sort_unstable();
        let count = self.0.entry(order).or_default();
        count.games += 1;
        count.weight += 1.0;
    }

    /// Each order, with the number of games that it counts for.
    pub(super) fn orders(&self) -> impl Iterator<Item = (&Order, f64)> {
        self.0.iter().map(|(order, count)| (order, count.weight))
    }

    /// Lets the games of each table count for no more than `most` says of that table.
    pub(crate) fn limit_tables(&mut self, most: impl Fn(PlayerSet) -> f64) {
        let table = |order: &Order| PlayerSet::of(order.iter().map(|it| it.1));
        let mut games = BTreeMap::<PlayerSet, u64>::new();
        self.0.iter().for_each(|(order, count)| *games.entry(table(order)).or_default() += count.games);
        for (order, count) in &mut self.0 {
            let share = most(table(order)) / games[&table(order)] as f64;
            count.weight = count.games as f64 * share.min(1.0);
        }
    }

    /// The same results, with the players numbered by their places in this list.
    pub(crate) fn among(&self, players: &[u16]) -> Results {
        let numbers: BTreeMap<u16, u16> = players.iter().copied().zip(0..).collect();
        let renumber = |order: &Order| {
            order.iter().map(|(place, player)| Some((*place, *numbers.get(player)?))).collect::<Option<_>>()
        };
        Results(self.0.iter().filter_map(|(order, &count)| Some((renumber(order)?, count))).collect())
    }

    /// For each player against each: the games in which it finished ahead, level and behind.
    pub(crate) fn against(&self, players: usize) -> Vec<Vec<[u64; 3]>> {
        let mut table = vec![vec![[0; 3]; players]; players];
        for (order, count) in &self.0 {
            for (a, b) in iproduct!(order, order).filter(|(a, b)| a != b) {
                table[usize::from(a.1)][usize::from(b.1)][(a.0.cmp(&b.0) as i8 + 1) as usize] += count.games;
            }
        }
        table
    }

    /// The games of each player.
    pub fn games(&self, players: usize) -> Vec<u64> {
        let mut games = vec![0; players];
        for (order, count) in &self.0 {
            order.iter().for_each(|it| games[usize::from(it.1)] += count.games);
        }
        games
    }

    /// Two players of whom the first never, even through others, finished level with the second or
    /// ahead. Without a prior their ratings would be infinitely far apart. With `either_way`, two
    /// whom no chain of games joins at all.
    pub fn unlinked(&self, players: usize, either_way: bool) -> Option<(usize, usize)> {
        let (mut below, mut above) = (vec![Vec::new(); players], vec![Vec::new(); players]);
        for pair in self.0.keys().flat_map(|order| order.windows(2)) {
            let (a, b) = (usize::from(pair[0].1), usize::from(pair[1].1));
            let mutual = either_way || pair[0].0 == pair[1].0;
            for (from, to) in [(a, b), (b, a)].into_iter().take(1 + usize::from(mutual)) {
                below[from].push(to);
                above[to].push(from);
            }
        }
        let unreached = |links: &[Vec<usize>]| {
            let (mut reached, mut next) = (vec![false; players], Vec::from_iter(0..players.min(1)));
            while let Some(player) = next.pop() {
                if !std::mem::replace(&mut reached[player], true) {
                    next.extend(&links[player]);
                }
            }
            reached.iter().position(|reached| !reached)
        };
        unreached(&below).map(|player| (0, player)).or_else(|| unreached(&above).map(|player| (player, 0)))
    }
}
