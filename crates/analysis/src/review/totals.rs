//! The reviews of many games, added up for each player.

use std::collections::{BTreeMap, HashMap};

use plyforge_records::Phase;
use plyforge_search::Unit;

use super::choice::{Choice, Summary};
use super::rating::Rating;
use crate::names;

/// So many of a player's worst moves are kept.
const WORST: usize = 5;

/// A move that lost much, and the game that it is from.
#[derive(Clone, Debug)]
pub struct WorstMove {
    /// The game's file.
    pub file: String,
    /// The game's number in that.
    pub number: u64,
    /// The move.
    pub choice: Choice,
}

/// One player's choices in all the games.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub struct PlayerTotals {
    /// As it was first spelled.
    pub name: String,
    pub games: u64,
    pub all: Summary,
    /// In a game whose play is rated.
    pub rating: Option<Rating>,
    pub phases: BTreeMap<Phase, Summary>,
    /// The moves that lost most, the worst first.
    pub worst: Vec<WorstMove>,
}

/// Every player's totals. The spellings of a [name](names::key) are one player.
#[derive(Clone, Debug)]
pub struct Totals {
    /// What the losses are in.
    pub unit: Unit,
    /// What they are shown in, if the game's players have a word for it.
    pub shown_unit: Option<&'static str>,
    /// The games that have been added.
    pub games: u64,
    /// In the order in which they first appear.
    pub players: Vec<PlayerTotals>,
    places: HashMap<String, usize>,
}

impl Totals {
    /// Those of no games.
    pub fn new(unit: Unit, shown_unit: Option<&'static str>) -> Totals {
        Totals { unit, shown_unit, games: 0, players: Vec::new(), places: HashMap::new() }
    }

    /// Adds the choices of the game with this number in a file, given the name in each seat and any ratings.
    pub fn add(&mut self, file: &str, number: u64, names: &[String], choices: &[Choice], ratings: &[Rating]) {
        self.games += 1;
        let places = Vec::from_iter(names.iter().map(|name| self.place_of(name)));
        for (seat, &place) in places.iter().enumerate() {
            self.players[place].games += u64::from(!places[..seat].contains(&place));
        }
        for (&place, &rating) in places.iter().zip(ratings) {
            *self.players[place].rating.get_or_insert_default() += rating;
        }
        for choice in choices {
            let player = &mut self.players[places[choice.seat.index()]];
            player.all.add(choice);
            player.phases.entry(choice.phase).or_default().add(choice);
            let rank = player.worst.partition_point(|worse| worse.choice.lost >= choice.lost);
            if choice.lost > 0.0 && rank < WORST {
                player
                    .worst
                    .insert(rank, WorstMove { file: file.to_owned(), number, choice: choice.clone() });
                player.worst.truncate(WORST);
            }
        }
    }

    fn place_of(&mut self, name: &str) -> usize {
        *self.places.entry(names::key(name)).or_insert_with(|| {
            let phases = Phase::ALL.map(|phase| (phase, Summary::default())).into();
            let all = Summary::default();
            self.players.push(PlayerTotals {
                name: name.to_owned(),
                games: 0,
                all,
                rating: None,
                phases,
                worst: Vec::new(),
            });
            self.players.len() - 1
        })
    }

    /// The players, those with the most games first.
    pub fn by_games(&self) -> Vec<&PlayerTotals> {
        let mut players = Vec::from_iter(&self.players);
        players.sort_by_key(|player| std::cmp::Reverse(player.games));
        players
    }
}
