//! The running totals of a tournament. They are the same in whatever order the games come, and
//! their size does not grow with the games.

use std::collections::BTreeMap;

use plyforge_core::MAX_SEATS;
use plyforge_protocols::{Cause, Fault};

use crate::distinct::Distinct;
use crate::played::Played;
use crate::ratings::{Pairs, Results};
use crate::schedule::{GameId, Table};

/// A share of first place is a whole number of twelfths.
const PARTS: f64 = 12.0;

/// The results of a player, or of a seat.
#[derive(Clone, Copy, Default)]
pub(crate) struct Record {
    pub games: u64,
    pub wins: u64,
    pub draws: u64,
    parts: u64,
    pub places: [u64; MAX_SEATS],
    pub wins_by_seat: [u64; MAX_SEATS],
    pub microseconds: u64,
    /// The sum of its payoffs.
    pub points: f64,
}

impl Record {
    pub(crate) fn score(&self) -> f64 {
        self.parts as f64 / (PARTS * self.games.max(1) as f64)
    }
}

/// One player's forfeits of one cause, and the first of them.
pub(crate) struct Faults {
    pub count: u64,
    pub first: (GameId, Option<u64>),
    pub fault: Fault,
}

#[derive(Default)]
pub(crate) struct Tally {
    pub games: u64,
    pub distinct: Distinct,
    pub players: Vec<Record>,
    pub seats: Vec<Record>,
    pub games_by_length: Vec<u64>,
    pub turns_by_moves: Vec<u64>,
    pub faults: BTreeMap<(usize, Cause), Faults>,
    pub results: Results,
    /// Between two players alone: the pairs of games, for the one of them that is named here.
    pairs: Option<(usize, Pairs)>,
    /// That player's half-points in each pair that has had one game.
    unpaired: BTreeMap<u64, usize>,
}

fn count(counts: &mut Vec<u64>, index: usize) {
    if counts.len() <= index {
        counts.resize(index + 1, 0);
    }
    counts[index] += 1;
}

impl Tally {
    /// For a roster of this size, of which the players in `order` take part.
    pub(crate) fn new(roster: usize, order: &[u16], seats: usize) -> Tally {
        let pairs = (order.len() == 2).then(|| (order[0].into(), Pairs::new([0; 5])));
        Tally {
            players: vec![Record::default(); roster],
            seats: vec![Record::default(); seats],
            pairs,
            ..Tally::default()
        }
    }

    /// The pairs of games between two players alone, in which a repeated game counts once.
    pub(crate) fn pairs(&self) -> Option<Pairs> {
        let weight = (self.distinct.most() / self.games as f64).min(1.0);
        self.pairs.map(|(_, pairs)| Pairs { weight, ..pairs })
    }

    pub(crate) fn add(&mut self, played: &Played) {
        self.games += 1;
        self.distinct.add(played.fingerprint(), Table::of(played.seats().map(|(_, player)| player as u16)));
        count(&mut self.games_by_length, played.line.choices.len());
        played.line.choices.iter().for_each(|&moves| count(&mut self.turns_by_moves, moves.into()));
        let place =
            |seat| played.payoffs.as_slice().iter().filter(|&&other| other > played.payoffs[seat]).count();
        self.results.add(played.seats().map(|(seat, player)| (place(seat), player)));

        for (seat, player) in played.seats() {
            let share = played.payoffs.share(seat);
            for record in [&mut self.players[player], &mut self.seats[seat.index()]] {
                record.games += 1;
                record.points += played.payoffs[seat];
                record.wins += u64::from(share == 1.0);
                record.wins_by_seat[seat.index()] += u64::from(share == 1.0);
                record.draws += u64::from(0.0 < share && share < 1.0);
                record.parts += (share * PARTS + 0.5) as u64;
                record.places[place(seat)] += 1;
                record.microseconds += played.thinking[seat.index()];
            }
            if let Some((_, pairs)) = self.pairs.as_mut().filter(|pairs| pairs.0 == player) {
                let (sitting, halves) = (played.id.sitting(), (2.0 * share) as usize);
                match self.unpaired.remove(&sitting) {
                    Some(earlier) => pairs.counts[earlier + halves] += 1,
                    None => self.unpaired.extend([(sitting, halves)]),
                }
            }
        }
        if let Some((seat, fault)) = played.forfeit.as_deref() {
            let this = Faults { count: 0, first: (played.id, played.number), fault: fault.clone() };
            let key = (played.players[seat.index()].into(), fault.cause);
            let earlier = self.faults.remove(&key);
            let count = earlier.as_ref().map_or(0, |earlier| earlier.count) + 1;
            self.faults.insert(
                key,
                Faults { count, ..earlier.filter(|earlier| earlier.first < this.first).unwrap_or(this) },
            );
        }
    }
}
