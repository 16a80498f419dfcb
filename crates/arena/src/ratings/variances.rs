//! How sure ratings are, by the sandwich estimate.
//!
//! It goes by the scatter that the games really had: the model's own would be too large where many
//! are drawn. A few games' worth is added, since results that are all alike do not prove that the
//! next will be.

use nalgebra::DMatrix;
use plyforge_core::Rng;
use plyforge_search::Watch;

use super::information::sum;
use super::likelihood::Likelihood;

/// The exact variances take time by the cube of the players, so those of more are sampled.
const MOST_EXACT: usize = 500;
/// Samples are solved for so many at a time.
const LANES: usize = 16;
const FEWEST_SAMPLES: usize = 64;
/// Sampling ends when no interval's width has a larger standard error than this share of it.
const PRECISION: f64 = 0.015;
/// That is reached by now even where the control variate explains nothing.
const MOST_SAMPLES: usize = 2240;

/// Variances in log-odds, each by player.
pub(super) struct Variances {
    /// Of its rating's distance from the mean.
    pub own: Vec<f64>,
    /// Of its distance from the player that is next in the ranking.
    pub to_next: Vec<f64>,
}

/// The scatter that is added for a player.
fn padding(information: f64) -> f64 {
    information.min(1.0)
}

impl Variances {
    /// `next` has the player after each in the ranking, and for the last that player itself.
    pub(super) fn new(likelihood: &Likelihood, next: &[usize], watch: &Watch) -> Variances {
        let exact = if next.len() <= MOST_EXACT { Variances::exact(likelihood, next) } else { None };
        exact.unwrap_or_else(|| Variances::sampled(likelihood, next, watch))
    }

    fn exact(likelihood: &Likelihood, next: &[usize]) -> Option<Variances> {
        let players = next.len();
        let mut scatter = DMatrix::zeros(players, players);
        for (player, &information) in likelihood.information.diagonal().iter().enumerate() {
            scatter[(player, player)] = padding(information);
        }
        for (order, count, residuals) in likelihood.games() {
            let finishers = || order.iter().map(|it| usize::from(it.1)).zip(residuals);
            for (a, own) in finishers() {
                finishers().for_each(|(b, other)| scatter[(b, a)] += count * own * other);
            }
        }
        let mut inverse = likelihood.information.dense().cholesky()?.inverse();
        // Ratings are given from their mean.
        inverse.column_iter_mut().for_each(|mut column| column.add_scalar_mut(-column.mean()));
        let covariance = &inverse * scatter * inverse.transpose();
        let to_next = |(a, &b)| covariance[(a, a)] + covariance[(b, b)] - 2.0 * covariance[(a, b)];
        Some(Variances {
            own: covariance.diagonal().iter().copied().collect(),
            to_next: next.iter().enumerate().map(to_next).collect(),
        })
    }

    /// The wild bootstrap: each order's gradient gets a random sign, and the shift of the ratings
    /// that this would cause is solved for. Most of a player's shift is the *local* one that it
    /// would have if the others stood still. That has a known variance and serves as a control variate.
    fn sampled(likelihood: &Likelihood, next: &[usize], watch: &Watch) -> Variances {
        let (players, diagonal) = (next.len(), likelihood.information.diagonal());
        let local = Variances::local(likelihood, next);
        let mut estimates = Vec::from_iter(local.own.into_iter().chain(local.to_next).map(Estimate::new));
        let mut rng = Rng::new(0);
        for samples in (LANES..=MOST_SAMPLES).step_by(LANES) {
            let gradients = random_gradients(likelihood, &mut rng);
            let shifts = likelihood.information.solve(gradients.clone(), 1e-6);
            let means = sum(shifts.iter().copied()).map(|total| total / players as f64);
            let local = |player: usize, lane: usize| gradients[player][lane] / diagonal[player];
            for (a, &b) in next.iter().enumerate() {
                for (lane, mean) in means.iter().enumerate() {
                    estimates[a].add(shifts[a][lane] - mean, local(a, lane));
                    estimates[players + a]
                        .add(shifts[a][lane] - shifts[b][lane], local(a, lane) - local(b, lane));
                }
            }
            watch.set_note(format!("the intervals, from {samples} samples"));
            if watch.is_stopped() || samples >= FEWEST_SAMPLES && estimates.iter().all(Estimate::is_precise) {
                break;
            }
        }
        let mut own = Vec::from_iter(estimates.iter().map(Estimate::variance));
        Variances { to_next: own.split_off(players), own }
    }

    fn local(likelihood: &Likelihood, next: &[usize]) -> Variances {
        let diagonal = likelihood.information.diagonal();
        let mut own = Vec::from_iter(diagonal.iter().map(|&it| padding(it) / (it * it)));
        let [mut with_next, mut shifts] = [(); 2].map(|()| vec![0.0; next.len()]);
        for (order, count, residuals) in likelihood.games() {
            let finishers = || order.iter().map(|it| usize::from(it.1));
            finishers()
                .zip(residuals)
                .for_each(|(player, residual)| shifts[player] = residual / diagonal[player]);
            for player in finishers() {
                own[player] += count * shifts[player] * shifts[player];
                with_next[player] += count * shifts[player] * shifts[next[player]];
            }
            finishers().for_each(|player| shifts[player] = 0.0);
        }
        let to_next =
            |(a, &b): (usize, &usize)| if a == b { 0.0 } else { own[a] + own[b] - 2.0 * with_next[a] };
        Variances { to_next: next.iter().enumerate().map(to_next).collect(), own }
    }
}

/// Gradients whose covariance is the scatter.
fn random_gradients(likelihood: &Likelihood, rng: &mut Rng) -> Vec<[f64; LANES]> {
    let mut with_signs = |size: f64| {
        let bits = rng.bits();
        std::array::from_fn(|lane| f64::from_bits(size.to_bits() | bits >> lane << 63))
    };
    let diagonal = likelihood.information.diagonal().iter();
    let mut gradients: Vec<[f64; LANES]> = diagonal.map(|&it| with_signs(padding(it).sqrt())).collect();
    for (order, count, residuals) in likelihood.games() {
        let factors = with_signs(count.sqrt());
        for (&(_, player), residual) in order.iter().zip(residuals) {
            let lanes = gradients[usize::from(player)].iter_mut().zip(factors);
            lanes.for_each(|(gradient, factor)| *gradient += factor * residual);
        }
    }
    gradients
}

/// One variance: that of the local shift, and samples of how much the whole shift's square exceeds its square.
struct Estimate {
    local: f64,
    samples: f64,
    excess: f64,
    squared_excess: f64,
}

impl Estimate {
    fn new(local: f64) -> Estimate {
        Estimate { local, samples: 0.0, excess: 0.0, squared_excess: 0.0 }
    }

    fn add(&mut self, shift: f64, local_shift: f64) {
        let excess = shift * shift - local_shift * local_shift;
        self.samples += 1.0;
        self.excess += excess;
        self.squared_excess += excess * excess;
    }

    fn variance(&self) -> f64 {
        self.local + self.excess / self.samples
    }

    /// A width is a root of the variance, so its relative error is half as large.
    fn is_precise(&self) -> bool {
        let spread = self.squared_excess / self.samples - (self.excess / self.samples).powi(2);
        spread / self.samples <= (2.0 * PRECISION * self.variance()).powi(2)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ratings::Results;

    #[test]
    fn sampled_intervals_are_as_wide_as_exact_ones_however_the_players_are_paired() {
        const PLAYERS: usize = 120;
        type Pairing = fn(usize, &mut Rng) -> usize;
        let designs: [(&str, Pairing); 4] = [
            ("at random", |_, rng| rng.below(PLAYERS)),
            ("a ladder", |player, _| (player + 1).min(PLAYERS - 1)),
            ("a gauntlet", |_, _| 0),
            ("leagues", |player, rng| match rng.below(100) {
                0 => rng.below(PLAYERS),
                _ => player / 20 * 20 + rng.below(20),
            }),
        ];
        for ((name, opponent), prior) in designs.into_iter().flat_map(|it| [(it, 1.0), (it, 0.0)]) {
            let (mut rng, mut results) = (Rng::new(1), Results::default());
            for player in (0..PLAYERS).cycle().take(20 * PLAYERS) {
                let other = opponent(player, &mut rng);
                if other != player {
                    results.add([(1, player), (rng.below(3), other)]);
                }
            }
            let likelihood = Likelihood::new(&results, PLAYERS, prior);
            let next = Vec::from_iter((1..PLAYERS).chain([PLAYERS - 1]));
            let [exact, sampled] = [
                Variances::exact(&likelihood, &next).unwrap(),
                Variances::sampled(&likelihood, &next, &Watch::default()),
            ]
            .map(|it| [&it.own[..], &it.to_next[..PLAYERS - 1]].concat());
            // Along a ladder all the errors are alike, so their mean is no surer than one of them.
            let errors =
                Vec::from_iter(exact.iter().zip(&sampled).map(|(a, b)| ((b / a).sqrt() - 1.0).abs()));
            let (mean, worst) = (
                errors.iter().sum::<f64>() / errors.len() as f64,
                errors.iter().copied().fold(0.0, f64::max),
            );
            println!("{name}, prior {prior}: {mean:.3} on average, {worst:.3} at worst");
            assert!(worst < 4.0 * PRECISION, "{name}, prior {prior}: {worst}");
        }
    }
}
