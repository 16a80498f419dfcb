//! Plackett-Luce ratings by maximum likelihood.
//!
//! In the model the winner is drawn from the players in proportion to their strengths, then the
//! second from the rest, and so on; for two players that is Elo's. A tie counts as each of its
//! orders in equal parts, so a draw is half a win and half a loss. Newton's method finds the maximum.

use nalgebra::{DMatrix, DVector};

use super::results::Order;
use super::{ELO, Results, Z, logistic};

/// Each player is taken to have drawn this many games against an average one.
pub const USUAL_PRIOR: f64 = 1.0;
/// A larger tie has too many orders to count, and its rotations stand for them.
const LARGEST_EXACT_TIE: usize = 8;

/// The players' ratings and their covariance.
pub struct Ratings {
    /// In log-odds, with mean 0.
    strengths: DVector<f64>,
    covariance: DMatrix<f64>,
}

/// Visits each field that a next finisher is drawn from, with its weight.
fn each_field(order: &Order, mut visit: impl FnMut(f64, &[usize])) {
    let (mut rest, mut field) = (&order[..], Vec::new());
    for tie in order.chunk_by(|a, b| a.0 == b.0) {
        let size = tie.len();
        rest = &rest[size..];
        let mut with = |weight: f64, is_left: &dyn Fn(usize) -> bool| {
            field.clear();
            field.extend(
                (0..size)
                    .filter(|&at| is_left(at))
                    .map(|at| &tie[at])
                    .chain(rest)
                    .map(|it| usize::from(it.1)),
            );
            visit(weight, &field);
        };
        if size <= LARGEST_EXACT_TIE {
            for left in 1..1u32 << size {
                let ways: f64 = (0..left.count_ones())
                    .map(|taken| f64::from(size as u32 - taken) / f64::from(taken + 1))
                    .product();
                with(1.0 / ways, &|at| left >> at & 1 == 1);
            }
        } else {
            for (first, count) in (0..size).flat_map(|first| (1..=size).map(move |count| (first, count))) {
                with(1.0 / size as f64, &|at| (at + size - first) % size < count);
            }
        }
    }
}

/// The log-likelihood at some strengths, and how it changes there.
struct Slopes {
    value: f64,
    gradient: DVector<f64>,
    /// The negative of the second derivatives.
    information: DMatrix<f64>,
    /// How much the games' own gradients scatter.
    scatter: DMatrix<f64>,
}

impl Slopes {
    fn at(strengths: &DVector<f64>, results: &Results, prior: f64) -> Slopes {
        let (players, odds) = (strengths.len(), strengths.map(logistic));
        let mut slopes = Slopes {
            value: strengths
                .iter()
                .map(|strength| -prior * (strength.abs() / 2.0 + (-strength.abs()).exp().ln_1p()))
                .sum(),
            gradient: odds.map(|odds| prior * (0.5 - odds)),
            information: DMatrix::from_diagonal(&odds.map(|odds| prior * odds * (1.0 - odds))),
            scatter: DMatrix::zeros(players, players),
        };
        let (mut surprise, mut chances) = (vec![0.0; players], vec![0.0; players]);
        for (order, &count) in &results.0 {
            let (count, finishers) = (count as f64, || order.iter().map(|it| usize::from(it.1)));
            finishers().for_each(|player| surprise[player] = 1.0);
            each_field(order, |weight, field| {
                let top = field.iter().map(|&player| strengths[player]).fold(f64::MIN, f64::max);
                let log_total =
                    top + field.iter().map(|&player| (strengths[player] - top).exp()).sum::<f64>().ln();
                field.iter().for_each(|&player| chances[player] = (strengths[player] - log_total).exp());
                slopes.value -= count * weight * log_total;
                for &a in field {
                    surprise[a] -= weight * chances[a];
                    slopes.information[(a, a)] += count * weight * chances[a];
                    field.iter().for_each(|&b| {
                        slopes.information[(b, a)] -= count * weight * chances[a] * chances[b]
                    });
                }
            });
            for a in finishers() {
                slopes.value += count * strengths[a];
                slopes.gradient[a] += count * surprise[a];
                finishers().for_each(|b| slopes.scatter[(b, a)] += count * surprise[a] * surprise[b]);
            }
        }
        slopes
    }

    /// The information, made invertible. Games say nothing of a shift of all ratings together.
    fn solver(&self, prior: f64) -> Option<nalgebra::Cholesky<f64, nalgebra::Dyn>> {
        self.information.add_scalar(if prior > 1e-6 { 0.0 } else { 1.0 }).cholesky()
    }
}

impl Ratings {
    /// Rates players `0..players`. With a `prior` of 0, none may be [`Results::unlinked`].
    pub fn fit(results: &Results, players: usize, prior: f64) -> Ratings {
        let mut strengths = DVector::zeros(players);
        let mut slopes = Slopes::at(&strengths, results, prior);
        for _ in 0..500 {
            let step = slopes.solver(prior).map(|solver| solver.solve(&slopes.gradient));
            let Some(step) = step.filter(|step| step.amax() > 1e-9) else { break };
            // Far from the top a whole step may overshoot. Near it, rounding hides the gain.
            let steps = (0..30)
                .map(|halvings| &strengths + &step * (0.5f64.powi(halvings) / (step.amax() / 4.0).max(1.0)));
            let mut tries = steps.map(|next| (Slopes::at(&next, results, prior), next));
            let Some(better) =
                tries.find(|(next, _)| next.value >= slopes.value - 1e-12 * slopes.value.abs())
            else {
                break;
            };
            (slopes, strengths) = better;
        }
        Ratings { covariance: covariance(slopes, prior), strengths: strengths.add_scalar(-strengths.mean()) }
    }

    /// A player's rating, and the ends of its 95% interval.
    pub fn of(&self, player: usize) -> [f64; 3] {
        let reach = Z * self.covariance[(player, player)].max(0.0).sqrt();
        [0.0, -reach, reach].map(|offset| ELO * (self.strengths[player] + offset))
    }

    /// The players, the best first.
    pub fn ranking(&self) -> Vec<usize> {
        let mut ranking: Vec<usize> = (0..self.strengths.len()).collect();
        ranking.sort_by(|&a, &b| self.strengths[b].total_cmp(&self.strengths[a]));
        ranking
    }

    /// The neighbours in the ranking for whom the interval of their difference holds 0.
    pub fn too_close(&self) -> Vec<(usize, usize)> {
        let ranking = self.ranking();
        let variance =
            |a, b| self.covariance[(a, a)] + self.covariance[(b, b)] - 2.0 * self.covariance[(a, b)];
        let neighbours = ranking.windows(2).map(|pair| (pair[0], pair[1]));
        neighbours
            .filter(|&(a, b)| (self.strengths[a] - self.strengths[b]).powi(2) <= Z * Z * variance(a, b))
            .collect()
    }
}

/// The sandwich estimate, which goes by the scatter that the games really had: the model's own would
/// be too large where many are drawn. A few games' worth is added, since results that are all alike
/// do not prove that the next will be.
fn covariance(slopes: Slopes, prior: f64) -> DMatrix<f64> {
    let players = slopes.gradient.len();
    let mut inverse =
        slopes.solver(prior).map_or_else(|| DMatrix::identity(players, players), |solver| solver.inverse());
    // Ratings are given from their mean.
    inverse.column_iter_mut().for_each(|mut column| column.add_scalar_mut(-column.mean()));
    let scatter =
        slopes.scatter + DMatrix::from_diagonal(&slopes.information.diagonal().map(|known| known.min(1.0)));
    &inverse * scatter * inverse.transpose()
}

#[cfg(test)]
mod tests {
    use plyforge_core::Rng;

    use super::*;

    fn duel(wins: u64, draws: u64, losses: u64) -> Results {
        let mut results = Results::default();
        for (count, places) in [(wins, [0, 1]), (draws, [0, 0]), (losses, [1, 0])] {
            (0..count).for_each(|_| results.add(places.into_iter().zip(0..)));
        }
        results
    }

    #[test]
    fn two_players_differ_by_elos_formula_with_a_draw_as_a_half() {
        let [rating, ..] = Ratings::fit(&duel(60, 30, 10), 2, 0.0).of(0);
        assert!((2.0 * rating - 400.0 * 3f64.log10()).abs() < 1e-6);
    }

    #[test]
    fn a_tie_of_any_size_counts_as_its_orders_in_equal_parts() {
        for size in [3, LARGEST_EXACT_TIE + 2] {
            let (mut tied, mut rotated) = (Results::default(), Results::default());
            for shift in 0..size {
                tied.add((0..size).map(|player| (0, player)).chain([(1, size)]));
                rotated.add((0..size).map(|player| ((player + shift) % size, player)).chain([(size, size)]));
            }
            let [tied, rotated] = [tied, rotated].map(|mut results| {
                results.add([(0, size), (1, 0)]);
                Ratings::fit(&results, size + 1, 0.0).strengths
            });
            assert!((tied - rotated).amax() < 1e-7);
        }
    }

    #[test]
    fn results_that_are_all_alike_give_finite_ratings_and_intervals_with_room_in_them() {
        for (wins, draws, losses) in [(0, 0, 0), (0, 100, 0), (50, 0, 50), (1, 0, 0), (1_000_000, 0, 0)] {
            let [rating, low, high] = Ratings::fit(&duel(wins, draws, losses), 2, USUAL_PRIOR).of(0);
            assert!(low.is_finite() && high.is_finite() && low + 4.0 < rating && rating + 4.0 < high);
            assert_eq!(rating > 1e-6, wins > losses);
        }
    }

    #[test]
    fn three_wins_do_not_tell_two_players_apart_and_ten_do() {
        assert_eq!(Ratings::fit(&duel(3, 0, 0), 2, USUAL_PRIOR).too_close(), [(0, 1)]);
        assert_eq!(Ratings::fit(&duel(10, 0, 0), 2, USUAL_PRIOR).too_close(), []);
    }

    /// The share of intervals that hold the truth. `draws` is for two seats, and leaves the scores as they are.
    fn coverage(players: usize, seats: usize, games: usize, draws: f64) -> f64 {
        let (mut rng, runs) = (Rng::new(1), 6000 / players);
        let truth: Vec<f64> =
            (0..players).map(|player| 1.5 * (player as f64 / (players - 1) as f64 - 0.5)).collect();
        let run = |_| {
            let (mut results, mut table) = (Results::default(), Vec::from_iter(0..players));
            for _ in 0..games {
                rng.shuffle(&mut table);
                let odds = logistic(truth[table[0]] - truth[table[1]]);
                let (drawn, luck) = (2.0 * draws * odds.min(1.0 - odds), rng.unit());
                let mut times: Vec<_> = table[..seats]
                    .iter()
                    .map(|&player| (-rng.unit().ln() / truth[player].exp(), player))
                    .collect();
                times.sort_by(|a, b| a.0.total_cmp(&b.0));
                match seats {
                    2 if luck < drawn => results.add([(0, table[0]), (0, table[1])]),
                    2 => results
                        .add([(1, table[0]), (if luck < odds + drawn / 2.0 { 2 } else { 0 }, table[1])]),
                    _ => results.add(times.iter().map(|time| time.1).enumerate()),
                }
            }
            let ratings = Ratings::fit(&results, players, USUAL_PRIOR);
            (0..players)
                .filter(|&player| {
                    (ratings.of(player)[1]..=ratings.of(player)[2]).contains(&(ELO * truth[player]))
                })
                .count()
        };
        (0..runs).map(run).sum::<usize>() as f64 / (runs * players) as f64
    }

    #[test]
    fn the_intervals_cover_the_truth_about_95_times_in_100() {
        for case in [
            (2, 2, 100, 0.0),
            (2, 2, 400, 0.8),
            (5, 2, 200, 0.0),
            (6, 2, 1000, 0.6),
            (30, 2, 870, 0.1),
            (9, 4, 300, 0.0),
            (4, 3, 60, 0.0),
        ] {
            let coverage = coverage(case.0, case.1, case.2, case.3);
            println!("{case:?}: {coverage:.3}");
            assert!((0.935..0.97).contains(&coverage), "{case:?}: {coverage}");
        }
    }
}
