//! What the games of a match or a tournament add up to.

use plyforge_search::Watch;
use serde::Serialize;

use crate::ratings::{Difference, Ratings, Sprt, Test, USUAL_PRIOR};
pub use crate::tally::Forfeits;
use crate::tally::{Tally, Totals};

/// The result of a match or a tournament.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Standings {
    /// The games that were finished.
    pub games: u64,
    /// How many of them differ in their moves or their seating.
    pub distinct_games: u64,
    /// Whether that is a count. Above 131,072 it is an estimate, good to about 0.3%.
    pub distinct_games_exact: bool,
    /// The games that were adjudicated as won, by either player.
    pub adjudicated_wins: u64,
    /// Those that were adjudicated as drawn.
    pub adjudicated_draws: u64,
    /// The time that the games took.
    pub seconds: f64,
    /// The seed that repeats them.
    pub seed: u64,
    /// The turns of an average game: its opening and passes count, and chance moves do not.
    pub mean_length: f64,
    /// At `k`, the number of games of `k` turns.
    pub lengths: Vec<u64>,
    /// At `k`, the share of turns with `k` legal moves. A forced pass has none.
    pub legal_moves: Vec<f64>,
    /// The players, in the order given.
    pub players: Vec<Standing>,
    /// The names of the submissions that did not start, and so are not among the players.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub skipped: Vec<String>,
    /// The seats, in order.
    pub seats: Vec<SeatResult>,
    /// The neighbours in the ranking that the games do not tell apart, by name.
    pub too_close: Vec<(String, String)>,
    /// Between two players alone: how much stronger the first is, from the pairs of games.
    pub elo: Option<Difference>,
    /// The sequential test, if one was run.
    #[doc(hidden)]
    pub sprt: Option<Test>,
}

/// One player's result.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Standing {
    /// Its name.
    pub name: String,
    /// Its place by rating, from 1. Players with equal ratings share one.
    pub rank: usize,
    /// The games that it played.
    pub games: u64,
    /// Those in which it came first alone.
    pub wins: u64,
    /// Those in which it shared first place.
    pub draws: u64,
    /// Its share of first places, from 0 to 1, with shared ones split.
    pub score: f64,
    /// In a game for points, those that it won less those that it lost.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub points: Option<f64>,
    /// Its rating on the Elo scale, on which the players' mean is 0.
    pub rating: f64,
    /// The low end of the rating's 95% interval.
    pub rating_low: f64,
    /// The high end.
    pub rating_high: f64,
    /// The games that it lost by a fault.
    pub forfeits: u64,
    /// The time that it thought, in all.
    pub think_seconds: f64,
    /// How often it took each place. Those who tie all take the higher.
    pub places: Vec<u64>,
    /// Its wins from each seat.
    pub wins_by_seat: Vec<u64>,
    /// Against each player: the games in which it finished ahead, level and behind.
    pub against: Vec<[u64; 3]>,
    /// Its forfeits by cause.
    pub faults: Vec<Forfeits>,
}

/// One seat's result.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SeatResult {
    /// What its player is called, such as `Black`.
    pub name: String,
    /// The games won from it.
    pub wins: u64,
    /// Those in which it shared first place.
    pub draws: u64,
    /// Its share of first places.
    pub score: f64,
}

/// What standings say besides the totals.
pub(crate) struct Heading {
    /// The players to show: their numbers in the roster, and their names.
    pub players: Vec<(u16, String)>,
    pub skipped: Vec<String>,
    pub seats: Vec<String>,
    pub seed: u64,
    pub seconds: f64,
    pub sprt: Option<Sprt>,
    pub counts_points: bool,
}

impl Standings {
    pub(crate) fn new(tally: Tally, heading: Heading) -> Standings {
        Standings::of_selection(tally, None, heading)
    }

    /// The standings of the `selected` games, or else of all. Ranks and ratings always come from the whole
    /// tournament. Players that are in none of the selected games are left out, unless that is everybody.
    pub(crate) fn of_selection(mut whole: Tally, selected: Option<Tally>, heading: Heading) -> Standings {
        let Heading { players, skipped, seats, seed, seconds, sprt, counts_points } = heading;
        let (numbers, names): (Vec<u16>, Vec<String>) = players.into_iter().unzip();
        whole.distinct.flush();
        whole.results.limit_tables(whole.distinct.most_by_table());
        // An interrupted run has standings too.
        let ratings = Ratings::fit(&whole.results.among(&numbers), &names, USUAL_PRIOR, &Watch::default());
        let pairs = whole.pairs();
        let elo = pairs.and_then(|pairs| pairs.difference());
        // Pairs cancel the luck of the opening, so their interval decides where there are any.
        let mut too_close = match elo {
            Some(elo) if elo.low <= 0.0 && 0.0 <= elo.high => {
                vec![(ratings.ranking()[0], ratings.ranking()[1])]
            }
            Some(_) => Vec::new(),
            None => ratings.too_close(),
        };

        let is_whole = selected.is_none();
        let mut tally = selected.unwrap_or(whole);
        tally.distinct.flush();
        let totals = |index: usize| &tally.players[usize::from(numbers[index])];
        let is_shown = |index: &usize| is_whole || tally.games == 0 || totals(*index).games > 0;
        too_close.retain(|(a, b)| is_shown(a) && is_shown(b));
        let shown = Vec::from_iter((0..names.len()).filter(is_shown));
        let results = tally.results.among(&Vec::from_iter(shown.iter().map(|&index| numbers[index])));
        let standing = |(&index, against): (&usize, _)| {
            let totals = totals(index);
            let [rating, rating_low, rating_high] = ratings.of(index);
            let faults = tally.faults.iter().filter(|((player, _), _)| *player == numbers[index]);
            let faults: Vec<Forfeits> = faults.map(|(_, (_, forfeits))| forfeits.clone()).collect();
            Standing {
                name: names[index].clone(),
                rank: ratings.rank(index),
                games: totals.games,
                wins: totals.wins,
                draws: totals.draws,
                score: totals.score(),
                points: counts_points.then_some(totals.points),
                rating,
                rating_low,
                rating_high,
                forfeits: faults.iter().map(|forfeits| forfeits.count).sum(),
                think_seconds: totals.microseconds as f64 / 1e6,
                places: totals.places[..seats.len()].to_vec(),
                wins_by_seat: totals.wins_by_seat[..seats.len()].to_vec(),
                against,
                faults,
            }
        };
        let seat = |(name, it): (&String, &Totals)| SeatResult {
            name: name.clone(),
            wins: it.wins,
            draws: it.draws,
            score: it.score(),
        };
        let (distinct, distinct_games_exact) = tally.distinct.count();
        let turns = tally.turns_by_moves.iter().sum::<u64>() as f64;
        Standings {
            games: tally.games,
            distinct_games: distinct.min(tally.games),
            distinct_games_exact,
            adjudicated_wins: tally.adjudicated_wins,
            adjudicated_draws: tally.adjudicated_draws,
            seconds,
            seed,
            mean_length: turns / tally.games.max(1) as f64,
            legal_moves: tally.turns_by_moves.iter().map(|&count| count as f64 / turns).collect(),
            players: shown.iter().zip(results.against(shown.len())).map(standing).collect(),
            skipped: if is_whole { skipped } else { Vec::new() },
            seats: seats.iter().zip(&tally.seats).map(seat).collect(),
            too_close: too_close.into_iter().map(|(a, b)| (names[a].clone(), names[b].clone())).collect(),
            elo,
            sprt: if is_whole { sprt.zip(pairs).map(|(sprt, pairs)| sprt.test(&pairs)) } else { None },
            lengths: tally.games_by_length,
        }
    }
}
