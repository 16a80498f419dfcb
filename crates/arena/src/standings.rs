//! What the games of a match or a tournament add up to.

use std::collections::HashSet;

use plyforge_search::Watch;
use serde::Serialize;

use crate::ratings::{Difference, Ratings, Sprt, Test, USUAL_PRIOR};
use crate::tally::{Faults, Record, Tally};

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

/// A player's forfeits of one cause.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Forfeits {
    /// `crash`, `time`, `flood`, `rubbish`, `illegal` or `resigned`.
    pub cause: String,
    /// How many there were.
    pub count: u64,
    /// In a report, the number of the first such game.
    #[doc(hidden)]
    pub first_game: Option<u64>,
    /// What happened in that game.
    pub detail: String,
    /// The end of the bot's error output in it.
    pub errors: String,
}

/// What standings say besides the totals.
#[derive(Clone)]
pub(crate) struct Heading {
    /// The players to show: their numbers in the roster, and their names.
    pub players: Vec<(u16, String)>,
    pub seats: Vec<String>,
    pub seed: u64,
    pub seconds: f64,
    pub sprt: Option<Sprt>,
    pub counts_points: bool,
}

impl Standings {
    pub(crate) fn new(
        mut tally: Tally,
        Heading { players, seats, seed, seconds, sprt, counts_points }: Heading,
    ) -> Standings {
        tally.distinct.settle();
        let (games, (distinct, distinct_games_exact)) = (tally.games, tally.distinct.count());
        tally.results.limit_tables(tally.distinct.most_by_table());
        let results = tally.results.among(&Vec::from_iter(players.iter().map(|player| player.0)));
        let names = Vec::from_iter(players.iter().map(|player| &player.1));
        // An interrupted run has standings too.
        let ratings = Ratings::fit(&results, &names, USUAL_PRIOR, &Watch::default());
        let against = results.against(players.len());
        let standing = |(index, ((number, name), against)): (usize, (&(u16, String), _))| {
            let (record, [rating, rating_low, rating_high]) =
                (tally.players[usize::from(*number)], ratings.of(index));
            let faults = tally.faults.iter().filter(|((player, _), _)| *player == usize::from(*number));
            let faults: Vec<Forfeits> = faults.map(|(_, faults)| forfeits(faults)).collect();
            Standing {
                name: name.clone(),
                rank: ratings.rank(index),
                games: record.games,
                wins: record.wins,
                draws: record.draws,
                score: record.score(),
                points: counts_points.then_some(record.points),
                rating,
                rating_low,
                rating_high,
                forfeits: faults.iter().map(|forfeits| forfeits.count).sum(),
                think_seconds: record.microseconds as f64 / 1e6,
                places: record.places[..seats.len()].to_vec(),
                wins_by_seat: record.wins_by_seat[..seats.len()].to_vec(),
                against,
                faults,
            }
        };
        let seat = |(name, record): (&String, &Record)| SeatResult {
            name: name.clone(),
            wins: record.wins,
            draws: record.draws,
            score: record.score(),
        };
        let (turns, pairs) = (tally.turns_by_moves.iter().sum::<u64>() as f64, tally.pairs());
        let elo = pairs.and_then(|pairs| pairs.difference());
        // Pairs cancel the luck of the opening, so where there are any they have the last word.
        let too_close = match &elo {
            Some(elo) => Vec::from_iter(
                (elo.low <= 0.0 && 0.0 <= elo.high).then_some((ratings.ranking()[0], ratings.ranking()[1])),
            ),
            None => ratings.too_close(),
        };
        Standings {
            games,
            distinct_games: distinct.min(games),
            distinct_games_exact,
            seconds,
            seed,
            mean_length: turns / games.max(1) as f64,
            legal_moves: tally.turns_by_moves.iter().map(|&count| count as f64 / turns).collect(),
            players: players.iter().zip(against).enumerate().map(standing).collect(),
            seats: seats.iter().zip(&tally.seats).map(seat).collect(),
            too_close: too_close
                .into_iter()
                .map(|(a, b)| (players[a].1.clone(), players[b].1.clone()))
                .collect(),
            elo,
            sprt: sprt.zip(pairs).map(|(sprt, pairs)| sprt.test(&pairs)),
            lengths: tally.games_by_length,
        }
    }

    /// These standings of some games, with the ranks and ratings of the whole tournament. Players
    /// that are in none of the games are left out, unless that is everybody.
    pub(crate) fn within(mut self, whole: Standings) -> Standings {
        for (player, Standing { rank, rating, rating_low, rating_high, .. }) in
            self.players.iter_mut().zip(whole.players)
        {
            (player.rank, player.rating, player.rating_low, player.rating_high) =
                (rank, rating, rating_low, rating_high);
        }
        let is_shown = Vec::from_iter(self.players.iter().map(|player| player.games > 0 || self.games == 0));
        fn shown<T>(all: Vec<T>, is_shown: &[bool]) -> Vec<T> {
            all.into_iter().zip(is_shown).filter(|it| *it.1).map(|it| it.0).collect()
        }
        let players = shown(self.players, &is_shown).into_iter();
        let players =
            Vec::from_iter(players.map(|it| Standing { against: shown(it.against, &is_shown), ..it }));
        let names = HashSet::<_>::from_iter(players.iter().map(|player| &player.name));
        let too_close = whole.too_close.into_iter().filter(|(a, b)| names.contains(a) && names.contains(b));
        Standings { too_close: too_close.collect(), elo: whole.elo, sprt: None, players, ..self }
    }
}

fn forfeits(Faults { count, first, fault }: &Faults) -> Forfeits {
    Forfeits {
        cause: fault.cause.name().to_owned(),
        count: *count,
        first_game: first.1,
        detail: fault.detail.clone(),
        errors: fault.errors.clone(),
    }
}
