//! Ratings by maximum likelihood, which Newton's method finds, and the ranking that they give.

use plyforge_core::elo::{ELO, Z};
use plyforge_search::Watch;

use super::Results;
use super::likelihood::Likelihood;
use super::variances::Variances;

/// Each player is taken to have drawn this many games against an average one.
pub const USUAL_PRIOR: f64 = 1.0;
/// Strengths that are closer than this differ only by rounding.
const TIED: f64 = 1e-8;
/// No step of the fit changes a strength by more.
const LONGEST_STEP: f64 = 4.0;
/// Each step about squares the error, so one as short as this is the last.
const LAST_STEP: f64 = 1e-6;

/// The players' ratings, ranks and intervals.
pub struct Ratings {
    /// In log-odds, with mean 0.
    strengths: Vec<f64>,
    ranks: Vec<usize>,
    ranking: Vec<usize>,
    variances: Variances,
}

impl Ratings {
    /// Rates the players with these names. With a `prior` of 0, none may be [`Results::unlinked`].
    /// If `watch` is stopped, the ratings are not final.
    pub fn fit(results: &Results, names: &[impl AsRef<str>], prior: f64, watch: &Watch) -> Ratings {
        let players = names.len();
        let mut likelihood = Likelihood::new(results, players, prior);
        let mut strengths = maximise(&mut likelihood, watch);
        let mean = strengths.iter().sum::<f64>() / players as f64;
        strengths.iter_mut().for_each(|strength| *strength -= mean);

        let ranks = ranks(&strengths, &results.games(players));
        let mut ranking = Vec::from_iter(0..players);
        ranking.sort_by_key(|&player| (ranks[player], names[player].as_ref()));
        let mut next = Vec::from_iter(0..players);
        ranking.windows(2).for_each(|pair| next[pair[0]] = pair[1]);
        Ratings { strengths, ranks, ranking, variances: Variances::new(&likelihood, &next, watch) }
    }

    /// A player's rating, and the ends of its 95% interval.
    pub fn of(&self, player: usize) -> [f64; 3] {
        let reach = Z * self.variances.own[player].max(0.0).sqrt();
        [0.0, -reach, reach].map(|offset| ELO * (self.strengths[player] + offset))
    }

    /// One more than the number of players that are rated higher. Those without games come last.
    pub fn rank(&self, player: usize) -> usize {
        self.ranks[player]
    }

    /// The players by rank, and those of one rank by name.
    pub fn ranking(&self) -> &[usize] {
        &self.ranking
    }

    /// The neighbours in the ranking for whom the interval of their difference holds 0.
    pub fn too_close(&self) -> Vec<(usize, usize)> {
        let neighbours = self.ranking.windows(2).map(|pair| (pair[0], pair[1]));
        neighbours
            .filter(|&(a, b)| {
                (self.strengths[a] - self.strengths[b]).powi(2) <= Z * Z * self.variances.to_next[a]
            })
            .collect()
    }
}

/// The likeliest strengths. The likelihood is left at them.
fn maximise(likelihood: &mut Likelihood, watch: &Watch) -> Vec<f64> {
    let mut strengths = vec![0.0; likelihood.gradient.len()];
    for number in 1..=500 {
        watch.set_note(format!("step {number} of the fit"));
        let gradient = likelihood.gradient.iter().map(|&slope| [slope]).collect();
        let step = likelihood.information.solve(gradient, 1e-10).into_flattened();
        let length = step.iter().fold(0.0, |longest, change| change.abs().max(longest));
        // Far from the top a whole step may overshoot. Near it, rounding hides the gain.
        let least = likelihood.value - 1e-12 * likelihood.value.abs();
        let better = (0..30).find_map(|halvings| {
            let share = 0.5f64.powi(halvings) / (length / LONGEST_STEP).max(1.0);
            let next = Vec::from_iter(strengths.iter().zip(&step).map(|(now, change)| now + share * change));
            likelihood.evaluate(&next);
            (likelihood.value >= least).then_some(next)
        });
        let Some(better) = better else { break };
        strengths = better;
        if length < LAST_STEP || watch.is_stopped() {
            break;
        }
    }
    strengths
}

fn ranks(strengths: &[f64], games: &[u64]) -> Vec<usize> {
    let merit = |player: usize| if games[player] > 0 { strengths[player] } else { f64::MIN };
    let mut players = Vec::from_iter(0..strengths.len());
    players.sort_by(|&a, &b| merit(b).total_cmp(&merit(a)));
    let (mut ranks, mut rank) = (vec![0; players.len()], 1);
    for tie in players.chunk_by(|&a, &b| merit(a) - merit(b) < TIED) {
        tie.iter().for_each(|&player| ranks[player] = rank);
        rank += tie.len();
    }
    ranks
}

#[cfg(test)]
mod tests {
    use plyforge_core::Rng;

    use super::*;
    use crate::ratings::place::LARGEST_EXACT_TIE;
    use plyforge_core::elo::logistic;

    fn fit(results: &Results, players: usize, prior: f64) -> Ratings {
        Ratings::fit(results, &vec![""; players], prior, &Watch::default())
    }

    fn duel(wins: u64, draws: u64, losses: u64) -> Results {
        let mut results = Results::default();
        for (count, places) in [(wins, [0, 1]), (draws, [0, 0]), (losses, [1, 0])] {
            (0..count).for_each(|_| results.add(places.into_iter().zip(0..)));
        }
        results
    }

    #[test]
    fn two_players_differ_by_elos_formula_with_a_draw_as_a_half() {
        let [rating, ..] = fit(&duel(60, 30, 10), 2, 0.0).of(0);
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
                fit(&results, size + 1, 0.0).strengths
            });
            assert!(tied.iter().zip(rotated).all(|(a, b)| (a - b).abs() < 1e-7));
        }
    }

    #[test]
    fn results_that_are_all_alike_give_finite_ratings_and_intervals_with_room_in_them() {
        for (wins, draws, losses) in [(0, 0, 0), (0, 100, 0), (50, 0, 50), (1, 0, 0), (1_000_000, 0, 0)] {
            let [rating, low, high] = fit(&duel(wins, draws, losses), 2, USUAL_PRIOR).of(0);
            assert!(low.is_finite() && high.is_finite() && low + 4.0 < rating && rating + 4.0 < high);
            assert_eq!(rating > 1e-6, wins > losses);
        }
    }

    #[test]
    fn three_wins_do_not_tell_two_players_apart_and_ten_do() {
        assert_eq!(fit(&duel(3, 0, 0), 2, USUAL_PRIOR).too_close(), [(0, 1)]);
        assert_eq!(fit(&duel(10, 0, 0), 2, USUAL_PRIOR).too_close(), []);
    }

    #[test]
    fn equal_players_share_a_rank_in_the_order_of_their_names_and_one_without_games_is_last() {
        let mut results = Results::default();
        results.add([(0, 0), (1, 1), (1, 2), (2, 4)]);
        let ratings =
            Ratings::fit(&results, &["Ed", "Di", "Bo", "Ann", "Cy"], USUAL_PRIOR, &Watch::default());
        assert_eq!([0, 1, 2, 3, 4].map(|player| ratings.rank(player)), [1, 2, 2, 5, 4]);
        assert_eq!(ratings.ranking(), [0, 2, 1, 4, 3]);
    }

    #[test]
    fn a_long_order_that_never_changes_is_rated_in_that_order() {
        let mut results = Results::default();
        (0..2000).for_each(|_| results.add((0..200).enumerate()));
        let ratings = fit(&results, 200, 1e-4);
        assert!(ratings.ranking().is_sorted() && ratings.strengths[0] - ratings.strengths[199] > 1500.0);
        assert!((0..200).all(|player| ratings.of(player).iter().all(|it| it.is_finite())));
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
            let ratings = fit(&results, players, USUAL_PRIOR);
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
            (1000, 2, 50_000, 0.1),
        ] {
            let coverage = coverage(case.0, case.1, case.2, case.3);
            println!("{case:?}: {coverage:.3}");
            assert!((0.935..0.97).contains(&coverage), "{case:?}: {coverage}");
        }
    }
}
