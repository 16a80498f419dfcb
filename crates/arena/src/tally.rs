//! The running totals of a tournament. They are the same in whatever order the games come, and
//! their size does not grow with the games.

use std::collections::BTreeMap;

use plyforge_core::{MAX_SEATS, Seat};
use plyforge_protocols::Cause;
use serde::Serialize;

use crate::distinct::Distinct;
use crate::played::Played;
use crate::ratings::{Pairs, Results};
use crate::schedule::{GameId, PlayerSet};

/// A share of first place is a whole number of twelfths.
const PARTS: f64 = 12.0;

/// The results of a player, or of a seat.
#[derive(Clone, Copy, Default)]
pub(crate) struct Totals {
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

impl Totals {
    pub(crate) fn score(&self) -> f64 {
        self.parts as f64 / (PARTS * self.games.max(1) as f64)
    }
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

#[derive(Default)]
pub(crate) struct Tally {
    pub games: u64,
    pub adjudicated_wins: u64,
    pub adjudicated_draws: u64,
    pub distinct: Distinct,
    pub players: Vec<Totals>,
    pub seats: Vec<Totals>,
    pub games_by_length: Vec<u64>,
    pub turns_by_moves: Vec<u64>,
    /// By player and cause: the game with the lowest identity, and the forfeits, which describe that game.
    pub faults: BTreeMap<(u16, Cause), (GameId, Forfeits)>,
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
        Tally {
            players: vec![Totals::default(); roster],
            seats: vec![Totals::default(); seats],
            pairs: (order.len() == 2).then(|| (order[0].into(), Pairs::new([0; 5]))),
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
        if played.is_adjudicated {
            let is_draw = played.payoffs[Seat::FIRST] == 0.0;
            self.adjudicated_draws += u64::from(is_draw);
            self.adjudicated_wins += u64::from(!is_draw);
        }
        self.distinct
            .add(played.fingerprint(), PlayerSet::of(played.seats().map(|(_, player)| player as u16)));
        count(&mut self.games_by_length, played.line.choices.len());
        played.line.choices.iter().for_each(|&moves| count(&mut self.turns_by_moves, moves.into()));
        let place =
            |seat| played.payoffs.as_slice().iter().filter(|&&other| other > played.payoffs[seat]).count();
        self.results.add(played.seats().map(|(seat, player)| (place(seat), player)));

        for (seat, player) in played.seats() {
            let share = played.payoffs.share(seat);
            for totals in [&mut self.players[player], &mut self.seats[seat.index()]] {
                totals.games += 1;
                totals.points += played.payoffs[seat];
                totals.wins += u64::from(share == 1.0);
                totals.wins_by_seat[seat.index()] += u64::from(share == 1.0);
                totals.draws += u64::from(0.0 < share && share < 1.0);
                totals.parts += (share * PARTS + 0.5) as u64;
                totals.places[place(seat)] += 1;
                totals.microseconds += played.thinking[seat.index()];
            }
            if let Some((_, pairs)) = self.pairs.as_mut().filter(|pairs| pairs.0 == player) {
                let halves = (2.0 * share) as usize;
                match self.unpaired.remove(&played.id.encounter()) {
                    Some(earlier) => pairs.counts[earlier + halves] += 1,
                    None => _ = self.unpaired.insert(played.id.encounter(), halves),
                }
            }
        }
        if let Some((seat, fault)) = played.forfeit.as_deref() {
            let (cause, detail, errors) =
                (fault.cause.name().into(), fault.detail.clone(), fault.errors.clone());
            let this = Forfeits { cause, count: 0, first_game: played.number, detail, errors };
            let key = (played.players[seat.index()], fault.cause);
            let (first, forfeits) = self.faults.entry(key).or_insert_with(|| (played.id, this.clone()));
            if played.id < *first {
                (*first, *forfeits) = (played.id, Forfeits { count: forfeits.count, ..this });
            }
            forfeits.count += 1;
        }
    }
}
