//! What is collected about one entrant.

use plyforge_analysis::review::{Choice, Review};
use plyforge_core::Seat;
use plyforge_protocols::Fault;
use plyforge_search::AnyPosition;

use crate::report::GameRecord;
use crate::{Standing, Standings};

/// The different faults of one cause that are kept, and the games that are named for each.
const MOST_FAULTS: usize = 5;
const MOST_NAMED: usize = 20;

/// A fault, and the games that it has cost.
pub(super) struct Forfeit {
    pub fault: Fault,
    pub count: u64,
    /// The numbers of the first of those games.
    pub games: Vec<u64>,
    /// Where it first happened.
    pub position: AnyPosition,
}

/// The turn that took longest.
pub(super) struct SlowestTurn {
    pub seconds: f64,
    pub game: u64,
    /// The moves before it.
    pub ply: usize,
    pub position: AnyPosition,
    /// None if it ended in a forfeit.
    pub played: Option<String>,
}

/// Somebody who gets a page and a mark.
#[derive(Default)]
pub(super) struct Entrant {
    /// Its name without folders.
    pub name: String,
    /// The name of its page.
    pub file: String,
    /// Its name in the standings, unless it never started.
    player: Option<String>,
    /// Its index among the submissions.
    pub submission: Option<usize>,
    /// The indices of its games among those that are kept, each with its seat.
    pub games: Vec<(usize, Seat)>,
    pub forfeits: Vec<Forfeit>,
    pub slowest: Option<SlowestTurn>,
}

impl Entrant {
    pub fn new(name: &str, player: Option<String>, submission: Option<usize>) -> Entrant {
        Entrant { name: name.to_owned(), player, submission, ..Entrant::default() }
    }

    /// Its result, unless it never started.
    pub fn standing<'a>(&self, standings: &'a Standings) -> Option<&'a Standing> {
        standings.players.iter().find(|standing| Some(&standing.name) == self.player.as_ref())
    }

    /// Takes note of a game that it played in this seat.
    pub fn note(&mut self, record: &GameRecord, seat: Seat) {
        if let Some((_, fault)) = record.forfeit().filter(|forfeit| forfeit.0 == seat) {
            self.note_forfeit(record, fault);
        }
        let Some(turn) = record.played.slowest.iter().find(|turn| turn.seat == seat) else { return };
        let (seconds, ply) = (turn.microseconds as f64 / 1e6, turn.ply as usize);
        if ply <= record.position.plies()
            && self.slowest.as_ref().is_none_or(|slowest| seconds > slowest.seconds)
        {
            let (position, played) =
                (record.position.state_at(ply), record.position.move_names().into_iter().nth(ply));
            self.slowest = Some(SlowestTurn { seconds, game: record.number(), ply, position, played });
        }
    }

    fn note_forfeit(&mut self, record: &GameRecord, fault: &Fault) {
        if let Some(known) = self.forfeits.iter_mut().find(|known| known.fault == *fault) {
            known.count += 1;
            known.games.extend((known.games.len() < MOST_NAMED).then(|| record.number()));
        } else if self.forfeits.iter().filter(|known| known.fault.cause == fault.cause).count() < MOST_FAULTS
        {
            let position = record.position.state_at(record.position.plies());
            self.forfeits.push(Forfeit {
                fault: fault.clone(),
                count: 1,
                games: vec![record.number()],
                position,
            });
        }
    }

    /// Its choices in the games that were reviewed, each with the index of its game.
    pub fn choices<'a>(&'a self, reviews: &'a [Review]) -> impl Iterator<Item = (usize, &'a Choice)> {
        self.games.iter().flat_map(move |&(index, seat)| {
            reviews[index]
                .choices
                .iter()
                .filter(move |choice| choice.seat == seat)
                .map(move |choice| (index, choice))
        })
    }

    /// What it lost with an average choice, if it made any.
    pub fn loss_a_move(&self, reviews: &[Review]) -> Option<f64> {
        let count = self.choices(reviews).count();
        (count > 0).then(|| self.choices(reviews).map(|(_, choice)| choice.lost).sum::<f64>() / count as f64)
    }
}
