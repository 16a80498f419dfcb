//! Where games begin.

use plyforge_core::{Result, Rng, Turn, bail, mix};
use plyforge_registry::AnyGame;
use plyforge_search::AnyPosition;

use crate::played::Played;
use crate::schedule::GameId;
use crate::store::Header;

/// Sets the openings' random numbers apart from the games'.
const STREAM: u64 = 0x6f70_656e_696e_6773;

/// The positions that games begin from, and the random moves that follow them.
pub(crate) struct Openings {
    /// Each with the index of its first state in `starts`.
    positions: Vec<(u32, AnyPosition)>,
    /// The different states that they begin in, as text.
    pub starts: Vec<String>,
    pub plies: u32,
    seed: u64,
}

impl Openings {
    pub(crate) fn new(game: &AnyGame, given: Option<&[AnyPosition]>, plies: Option<u32>) -> Result<Self> {
        let start = [game.start()];
        let varies = given.is_some() || start[0].has_chance();
        let positions = given.unwrap_or(&start);
        if positions.is_empty() || positions.iter().any(|position| matches!(position.turn(), Turn::Over(_))) {
            bail!("games need openings in which the game is not over");
        }
        // A results file holds only legal moves, and a record of backgammon may have others.
        for position in positions.iter().filter(|position| position.has_chance()) {
            let mut again = position.first();
            position
                .move_names()
                .iter()
                .try_for_each(|name| again.play(name))
                .map_err(|error| error.at("an opening"))?;
        }
        let first = |position: &AnyPosition| position.first().text();
        let mut starts: Vec<String> = positions.iter().map(first).collect();
        starts.sort_unstable();
        starts.dedup();
        let indexed = |position: &AnyPosition| {
            (starts.binary_search(&first(position)).unwrap_or(0) as u32, position.clone())
        };
        let plies = plies.unwrap_or(if varies { 0 } else { game.plugin.opening_plies });
        Ok(Openings { positions: positions.iter().map(indexed).collect(), starts, plies, seed: 0 })
    }

    /// Tells one list of openings from another.
    pub(crate) fn fingerprint(&self) -> String {
        let line =
            |(start, position): &(u32, AnyPosition)| format!("{start} {}", position.move_names().join(","));
        let lines = self.starts.iter().cloned().chain(self.positions.iter().map(line));
        let bytes = lines.flat_map(|line| (line + "\n").into_bytes());
        let hash = bytes.fold(0, |hash, byte| mix(hash ^ u64::from(byte)));
        format!("{} with hash {hash:016x}", self.positions.len())
    }

    /// Puts the positions in a seeded order, since a file's neighbours tend to be alike.
    pub(crate) fn seed(&mut self, seed: u64) {
        self.seed = seed ^ STREAM;
        Rng::new(self.seed).shuffle(&mut self.positions);
    }

    /// The note from which [`OpeningLengths`] tells the moves of each position, for the order that a seed gives them.
    pub(crate) fn lengths(&self, seed: u64) -> String {
        let mut lengths = Vec::from_iter(self.positions.iter().map(|(_, position)| position.plies()));
        Rng::new(seed ^ STREAM).shuffle(&mut lengths);
        if lengths.iter().all(|&length| length == lengths[0]) {
            lengths.truncate(1);
        }
        Vec::from_iter(lengths.iter().map(usize::to_string)).join(" ")
    }

    /// The opening that the games of an encounter share. A table has each position before it has one again.
    pub(crate) fn of(&self, id: GameId) -> (u32, AnyPosition) {
        let (start, mut position) = self.positions[index(id, self.positions.len())].clone();
        position.play_randomly(self.plies as usize, &mut Rng::stream(self.seed, id.encounter()));
        (start, position)
    }
}

/// Which of so many positions a game begins from.
fn index(id: GameId, positions: usize) -> usize {
    ((id.round() + (mix(id.table()) >> 1)) % positions as u64) as usize
}

/// How many moves of each stored game were its opening.
pub(crate) struct OpeningLengths {
    /// Those of each given position, in the order of play, or one number for all of them.
    given: Vec<usize>,
    random: usize,
}

impl OpeningLengths {
    /// The note of a results file that has the given positions' lengths.
    pub(crate) const NOTE: &str = "moves of the openings";

    pub(crate) fn read(header: &Header) -> OpeningLengths {
        let given =
            header.notes.get(Self::NOTE).and_then(|note| note.split(' ').map(|it| it.parse().ok()).collect());
        OpeningLengths {
            given: given.unwrap_or(vec![0]),
            random: header.number("number of random plies").unwrap_or(0),
        }
    }

    /// Those of a game of so many `moves`. The random ones stop short of a move that would end the game.
    pub(crate) fn of(&self, game: &Played, moves: usize) -> usize {
        let planned = self.given[index(game.id, self.given.len())].saturating_add(self.random);
        planned.min(moves.saturating_sub(usize::from(game.forfeit.is_none())))
    }
}
