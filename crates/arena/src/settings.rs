//! How a tournament is played.

use std::sync::Arc;
use std::time::Duration;

use plyforge_cluster::Cluster;
use plyforge_core::{Result, input_error, quoted};
use plyforge_protocols::Log;
use plyforge_registry::AnyGame;
use plyforge_search::{GameClock, Watch};

use crate::ratings::Sprt;
use crate::store::{ADJUDICATION, RULES, Values};
use crate::{Adjudication, ResultsFile, Submission};

/// A game's identity has 31 bits for its round.
pub const MOST_GAMES: u64 = 2_000_000_000;

/// Who meets whom.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Format {
    /// One table, in every seating.
    #[default]
    Match,
    /// One table, whose players only move on by a seat. A results file that was begun so goes on so.
    Rotation,
    /// Every table, in every seating.
    RoundRobin,
    /// Every table that has the first player, in every seating.
    Gauntlet,
}

/// One of several runs that share a tournament's games.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    index: u64,
    count: u64,
}

impl Shard {
    /// Reads `I/N`. Shards 0 and N are the same one, so job arrays may count from 0 or from 1.
    pub fn parse(text: &str) -> Result<Shard> {
        let number = |text: &str| text.trim().parse::<u64>();
        match text.split_once('/').map(|(index, count)| (number(index), number(count))) {
            Some((Ok(index), Ok(count))) if index <= count && count > 0 => {
                Ok(Shard { index: index % count, count })
            }
            _ => Err(input_error!("a shard is I/N with I from 1 to N, such as 2/8, not {}", quoted(text))),
        }
    }

    pub(crate) fn has(self, encounter: u64) -> bool {
        (encounter + 1) % self.count == self.index
    }
}

/// Everything about a run but its game, its openings and its players.
#[derive(Clone, Default)]
pub struct Settings {
    /// Who meets whom.
    pub format: Format,
    /// The games in all. The default is whole rounds of at least 100, and a million under `sprt`.
    pub games: Option<u64>,
    /// The default is the results file's, or 0 for a shard, or else a fresh one.
    pub seed: Option<u64>,
    /// The random moves that begin a game. The default is a few, and none with openings or chance.
    pub random_plies: Option<u32>,
    /// The most time for a move.
    pub time: Option<Duration>,
    /// Each player's clock at the start of a game.
    pub clock: Option<GameClock>,
    /// When a game is ended by its players' scores.
    pub adjudication: Adjudication,
    /// The games played at once. The default fills the cores.
    pub threads: Option<usize>,
    /// A test that ends the run when it is decided.
    pub sprt: Option<Sprt>,
    /// The results file.
    pub file: Option<ResultsFile>,
    /// The players whose games in that file are thrown away.
    pub replace: Vec<String>,
    /// What was handed in, whether or not it plays.
    pub submissions: Vec<Submission>,
    /// The part of the games that this run plays.
    pub shard: Option<Shard>,
    /// Where the games are played, if not here.
    pub cluster: Option<Arc<dyn Cluster>>,
    /// Where conversations with bots are written.
    pub log: Option<Log>,
    /// Follows or stops the run.
    pub watch: Watch,
}

impl Settings {
    /// The conditions of play as a file stores them. A run that resumes the file has to have the same.
    pub(crate) fn conditions(&self, game: &AnyGame, openings: &str, plies: u32, seed: u64) -> Values {
        let seconds = |time: Duration| format!("{}s", time.as_secs_f64());
        let clock = self.clock.map(|clock| format!("{}+{}", seconds(clock.left), seconds(clock.increment)));
        let values = [
            ("game", Some(game.spec().to_owned())),
            (RULES, game.plugin.interpreted.as_ref().map(|it| it.fingerprint.clone())),
            ("seed", Some(seed.to_string())),
            ("list of openings", Some(openings.to_owned())),
            ("number of random plies", Some(plies.to_string())),
            ("time", self.time.map(seconds)),
            ("clock", clock),
            (ADJUDICATION[0], self.adjudication.win.map(|rule| rule.to_string())),
            (ADJUDICATION[1], self.adjudication.draw.map(|rule| rule.to_string())),
        ];
        values.into_iter().filter_map(|(key, value)| Some((key.to_owned(), value?))).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shards_counted_from_0_or_from_1_cover_each_encounter_once() {
        for texts in [["0/3", "1/3", "2/3"], ["1/3", "2/3", "3/3"]] {
            let shards = texts.map(|text| Shard::parse(text).unwrap());
            assert!((0..10).all(|encounter| shards.iter().filter(|shard| shard.has(encounter)).count() == 1));
        }
        assert!(["4/3", "0/0", "1", "-1/2"].iter().all(|text| Shard::parse(text).is_err()));
    }
}
