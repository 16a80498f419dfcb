//! Which games a tournament has, and in what order.
//!
//! A *round* has an *encounter* for each table, and an encounter has a game for each seating, all from one
//! opening. Tables are numbered so that a late entry only adds numbers, which gives every game an
//! identity that lasts.

use itertools::Itertools;
use plyforge_core::{MAX_SEATS, Result, bail};
use serde::{Deserialize, Serialize};

use crate::Format;

const MOST_TABLES: u64 = 5_000_000;
/// The low bits of a game's identity are its seating. Its table is above them, and its round from bit 32.
const SEATING_BITS: u32 = 5;

/// The players in seat order, by their numbers in the roster.
pub(crate) type Seating = [u16; MAX_SEATS];

/// The players of a game, whatever their seats.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct PlayerSet([u16; MAX_SEATS]);

impl PlayerSet {
    pub(crate) fn of(players: impl Iterator<Item = u16>) -> PlayerSet {
        let mut sorted = padded(players, u16::MAX);
        sorted.sort_unstable();
        PlayerSet(sorted)
    }
}

/// A game's identity, which its seed comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct GameId(pub u64);

impl GameId {
    pub(crate) fn round(self) -> u64 {
        self.0 >> 32
    }

    pub(crate) fn table(self) -> u64 {
        u64::from(self.0 as u32 >> SEATING_BITS)
    }

    fn seating(self) -> u64 {
        self.0 % (1 << SEATING_BITS)
    }

    /// The same for the games of one encounter.
    pub(crate) fn encounter(self) -> u64 {
        self.0 >> SEATING_BITS
    }
}

/// A game to be played.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ScheduledGame {
    pub id: GameId,
    pub players: Seating,
    /// The place of its encounter in the order of play.
    pub encounter: u64,
}

pub(crate) struct Schedule {
    /// Each table's number and players, in the order of play.
    tables: Vec<(u64, Seating)>,
    /// In the order of play: each seating's number and, for each seat, which of a table's players takes it.
    seatings: Vec<(u64, Seating)>,
    /// Above every table's number.
    numbers: u64,
    /// The games that were played already, a bit each.
    played: Vec<u64>,
}

fn choose(n: u64, k: usize) -> u64 {
    (0..k as u64).fold(1, |ways: u64, taken| ways.saturating_mul(n.saturating_sub(taken)) / (taken + 1))
}

/// The players in the first seats, and `filler` in the rest.
fn padded(players: impl IntoIterator<Item = u16>, filler: u16) -> Seating {
    let mut players = players.into_iter().fuse();
    std::array::from_fn(|_| players.next().unwrap_or(filler))
}

fn coprime(a: usize, b: usize) -> bool {
    if b == 0 { a == 1 } else { coprime(b, a % b) }
}

impl Schedule {
    /// The schedule of these players. In a gauntlet the first is at every table.
    pub(crate) fn new(format: Format, seats: usize, players: &[u16]) -> Result<Schedule> {
        let is_one_table = matches!(format, Format::Match | Format::Rotation);
        let given = players.len();
        if given < seats || is_one_table && given > seats {
            let wanted = if is_one_table { seats.to_string() } else { format!("at least {seats}") };
            let advice = if given > seats { "a tournament takes more" } else { "one may be named again" };
            bail!("this game needs {wanted} players, not {given}; {advice}");
        }
        if choose(players.iter().max().map_or(0, |&last| u64::from(last) + 1), seats) > MOST_TABLES {
            bail!("{given} players make more than {MOST_TABLES} tables");
        }
        let number = |table: &Seating| (0..seats).map(|seat| choose(table[seat].into(), seat + 1)).sum();
        let tables = players.iter().copied().sorted().combinations(seats).map(|table| padded(table, 0));
        let tables =
            tables.filter(|table| format != Format::Gauntlet || table[..seats].contains(&players[0]));
        let mut tables: Vec<(u64, Seating)> = tables.map(|table| (number(&table), table)).collect();
        tables.sort_unstable();
        // Long strides through the tables spread a part of a round over all the players.
        let count = tables.len();
        let stride = (count * 618 / 1000..).find(|&stride| coprime(stride, count)).unwrap_or(1);

        let mut seatings =
            Vec::from_iter((0..seats as u16).permutations(seats).map(|order| padded(order, 0)));
        // The seating in which the same players follow one another, and the first has the first seat.
        let circle = |seating: &Seating| {
            let first = seating.iter().position(|&place| place == 0).unwrap_or(0);
            Vec::from_iter((0..seats).map(|seat| seating[(first + seat) % seats]))
        };
        if format == Format::Rotation {
            seatings.retain(|seating| circle(seating).is_sorted());
        }
        let mut seatings = Vec::from_iter((0..).zip(seatings));
        if format == Format::Match {
            // A part of a round then gives each player each seat about as often.
            seatings.sort_by_key(|(_, seating)| circle(seating));
        }
        let numbers = tables[count - 1].0 + 1;
        let tables = (0..count).map(|at| tables[at * stride % count]).collect();
        Ok(Schedule { tables, seatings, numbers, played: Vec::new() })
    }

    /// The games of one round.
    pub(crate) fn round(&self) -> u64 {
        (self.tables.len() * self.seatings.len()) as u64
    }

    /// The game at this place in the order of play.
    pub(crate) fn game(&self, index: u64) -> ScheduledGame {
        let (seatings, tables) = (self.seatings.len() as u64, self.tables.len() as u64);
        let encounter = index / seatings;
        let (seating, places) = self.seatings[(index % seatings) as usize];
        let (number, table) = self.tables[(encounter % tables) as usize];
        let players = places.map(|place| table[usize::from(place)]);
        ScheduledGame {
            id: GameId((encounter / tables) << 32 | number << SEATING_BITS | seating),
            players,
            encounter,
        }
    }

    fn bit(&self, id: GameId) -> (usize, u64) {
        let bit = (id.round() * self.numbers + id.table()) * self.seatings.len() as u64 + id.seating();
        ((bit / 64) as usize, 1 << (bit % 64))
    }

    /// Notes a game as played, if it could be one of the first `games`.
    pub(crate) fn mark_played(&mut self, id: GameId, games: u64) {
        if id.round() < games.div_ceil(self.round()) && id.table() < self.numbers {
            let (word, bit) = self.bit(id);
            self.played.resize(self.played.len().max(word + 1), 0);
            self.played[word] |= bit;
        }
    }

    pub(crate) fn is_played(&self, id: GameId) -> bool {
        let (word, bit) = self.bit(id);
        self.played.get(word).is_some_and(|word| word & bit != 0)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    fn rounds(format: Format, seats: usize, players: u16, rounds: u64) -> BTreeMap<GameId, Vec<u16>> {
        let schedule = Schedule::new(format, seats, &Vec::from_iter(0..players)).unwrap();
        let fixtures = (0..rounds * schedule.round()).map(|index| schedule.game(index));
        fixtures.map(|scheduled| (scheduled.id, scheduled.players[..seats].to_vec())).collect()
    }

    #[test]
    fn a_round_robin_has_every_seating_equally_often() {
        for (seats, players, seatings) in [(2, 2, 2), (2, 7, 42), (3, 5, 60), (4, 11, 7920)] {
            let mut counts = BTreeMap::new();
            rounds(Format::RoundRobin, seats, players, 3)
                .into_values()
                .for_each(|it| *counts.entry(it).or_insert(0) += 1);
            assert!(counts.len() == seatings && counts.values().all(|&count| count == 3));
        }
    }

    #[test]
    fn a_match_takes_its_seatings_by_rotations_and_a_gauntlet_always_has_its_first_player() {
        let schedule = Schedule::new(Format::Match, 3, &[0, 1, 2]).unwrap();
        let seatings = Vec::from_iter((0..6).map(|index| schedule.game(index).players[..3].to_vec()));
        assert_eq!(seatings, [[0, 1, 2], [1, 2, 0], [2, 0, 1], [0, 2, 1], [1, 0, 2], [2, 1, 0]]);
        assert_eq!(Vec::from_iter(rounds(Format::Rotation, 3, 3, 1).into_values()), seatings[..3]);
        let gauntlet = rounds(Format::Gauntlet, 3, 5, 1);
        assert!(gauntlet.len() == 36 && gauntlet.values().all(|players| players.contains(&0)));
    }

    #[test]
    fn a_late_entry_leaves_every_game_its_identity() {
        for seats in 2..=4 {
            let (before, mut after) =
                (rounds(Format::RoundRobin, seats, 5, 2), rounds(Format::RoundRobin, seats, 6, 2));
            after.retain(|_, players| !players.contains(&5));
            assert_eq!(before, after);
        }
    }

    #[test]
    fn a_part_of_a_round_reaches_every_player() {
        let schedule = Schedule::new(Format::RoundRobin, 2, &Vec::from_iter(0..30)).unwrap();
        assert!((0..30).all(|player| (0..200).any(|index| schedule.game(index).players[0] == player)));
    }
}
