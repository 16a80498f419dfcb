//! The log-likelihood of results under the Plackett-Luce model, and its derivatives.
//!
//! In the model the winner is drawn from the players in proportion to their strengths, then the
//! second from the rest, and so on; for two players that is Elo's. A tie counts as each of its
//! orders in equal parts, so a draw is half a win and half a loss.

use plyforge_core::elo::logistic;

use super::Results;
use super::information::Information;
use super::place::Place;
use super::results::Order;

/// The log-likelihood at some strengths, and how it changes there.
pub(super) struct Likelihood<'a> {
    pub results: &'a Results,
    prior: f64,
    pub value: f64,
    pub gradient: Vec<f64>,
    pub information: Information,
    /// The gradient of one game of each order: a number for each finisher, order after order.
    residuals: Vec<f64>,
}

/// Room for the work on one order.
#[derive(Default)]
struct Scratch {
    place: Place,
    strengths: Vec<f64>,
    /// At each index of the order: the strength of that player and all behind it, in log-odds.
    from: Vec<f64>,
}

impl<'a> Likelihood<'a> {
    /// Where all the players are equally strong.
    pub(super) fn new(results: &'a Results, players: usize, prior: f64) -> Likelihood<'a> {
        let information = Information::new(results, players, prior);
        let mut likelihood =
            Likelihood { results, prior, value: 0.0, gradient: vec![], information, residuals: vec![] };
        likelihood.evaluate(&vec![0.0; players]);
        likelihood
    }

    /// Moves to these strengths, in log-odds.
    pub(super) fn evaluate(&mut self, strengths: &[f64]) {
        let prior = self.prior;
        let sizes = strengths.iter().map(|strength| strength.abs());
        self.value = -prior * sizes.map(|size| size / 2.0 + (-size).exp().ln_1p()).sum::<f64>();
        self.gradient = strengths.iter().map(|&it| prior * (0.5 - logistic(it))).collect();
        self.information.reset(strengths.iter().map(|&it| prior * logistic(it) * logistic(-it)).collect());
        self.residuals.clear();
        let mut scratch = Scratch::default();
        for (order, count) in self.results.orders() {
            self.add(order, count, strengths, &mut scratch);
        }
    }

    /// Each order, with its count and the gradient of one such game by finisher.
    pub(super) fn games(&self) -> impl Iterator<Item = (&Order, f64, &[f64])> {
        let mut start = 0;
        self.results.orders().map(move |(order, count)| {
            start += order.len();
            (order, count, &self.residuals[start - order.len()..start])
        })
    }

    /// Goes through the places from the first. Each hands its sums for the rest on to the next,
    /// where they are shared out by strength.
    fn add(&mut self, order: &Order, count: f64, strengths: &[f64], scratch: &mut Scratch) {
        let strength = |at: usize| strengths[usize::from(order[at].1)];
        let Scratch { place, strengths: of_place, from } = scratch;
        from.clear();
        from.resize(order.len() + 1, f64::NEG_INFINITY);
        for at in (0..order.len()).rev() {
            let (low, high) = (strength(at).min(from[at + 1]), strength(at).max(from[at + 1]));
            from[at] = high + (low - high).exp().ln_1p();
        }

        let (mut start, mut handed_chance, mut handed_square) = (0, 0.0, 0.0);
        for tie in order.chunk_by(|a, b| a.0 == b.0) {
            let (rest, end) = (tie.len(), start + tie.len());
            of_place.clear();
            of_place.extend((start..end).map(strength).chain([from[end]]));
            place.set(of_place);
            self.value += count * (of_place[..rest].iter().sum::<f64>() - place.log_strength);
            of_place.iter_mut().for_each(|strength| *strength = (*strength - from[start]).exp());
            let shares = &*of_place;
            let chance = |a: usize| place.chances[a] + handed_chance * shares[a];
            let product = |a: usize, b: usize| place.product(a, b) + handed_square * shares[a] * shares[b];
            for (a, &(_, player)) in tie.iter().enumerate() {
                self.residuals.push(1.0 - chance(a));
                self.gradient[usize::from(player)] += count * (1.0 - chance(a));
                for (b, &(_, tied)) in tie.iter().enumerate().skip(a + 1) {
                    self.information.link(player, tied, count * product(a, b));
                }
                for behind in end..order.len() {
                    let share = (strength(behind) - from[end]).exp();
                    self.information.link(player, order[behind].1, count * product(a, rest) * share);
                }
            }
            (handed_chance, handed_square) = (chance(rest), product(rest, rest));
            start = end;
        }
    }
}

#[cfg(test)]
mod tests {
    use plyforge_core::Rng;

    use super::*;

    #[test]
    fn the_derivatives_are_those_of_the_value_with_ties_of_any_size_in_any_place() {
        const PLAYERS: usize = 26;
        const STEP: f64 = 1e-5;
        let (mut rng, mut results) = (Rng::new(1), Results::default());
        for sizes in [&[1, 1][..], &[2], &[1, 1, 1, 1], &[3, 1, 8, 2], &[1, 11, 2, 9], &[12, 1], &[26]] {
            let mut players = Vec::from_iter(0..PLAYERS);
            rng.shuffle(&mut players);
            let places = sizes.iter().enumerate().flat_map(|(place, &size)| vec![place; size]);
            results.add(places.zip(players));
        }
        let strengths = Vec::from_iter((0..PLAYERS).map(|_| 4.0 * rng.unit()));
        let at = |player: usize, step: f64| {
            let (mut likelihood, mut strengths) =
                (Likelihood::new(&results, PLAYERS, 1.0), strengths.clone());
            strengths[player] += step;
            likelihood.evaluate(&strengths);
            likelihood
        };
        let here = at(0, 0.0);
        let information = here.information.dense();
        for a in 0..PLAYERS {
            let (below, above) = (at(a, -STEP), at(a, STEP));
            assert!(((above.value - below.value) / (2.0 * STEP) - here.gradient[a]).abs() < 1e-6);
            for b in 0..PLAYERS {
                let slope = (above.gradient[b] - below.gradient[b]) / (2.0 * STEP);
                assert!((slope + information[(a, b)]).abs() < 1e-6, "{a} and {b}");
            }
        }
    }
}
