//! A finished game, in a form that is the same for every kind of game.

use plyforge_core::{MAX_SEATS, Payoffs, Result, Seat, mix};
use plyforge_protocols::Fault;
use plyforge_registry::AnyGame;
use plyforge_search::AnyPosition;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::schedule::{GameId, Seating};

/// A game's moves, each as its index among the legal ones. An index takes a byte, after a byte of
/// 255 for each 255 in it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Line {
    pub bytes: SmallVec<[u8; 64]>,
    /// The number of legal moves at each turn, and 0 at a forced pass. Chance has no turn.
    pub choices: SmallVec<[u16; 64]>,
}

impl Line {
    /// The moves of a position.
    pub(crate) fn of(position: &AnyPosition) -> Line {
        let mut line = Line::default();
        position.visit_indices(&mut |index, choices| {
            (0..index / 255).for_each(|_| line.bytes.push(255));
            line.bytes.push((index % 255) as u8);
            if let Some(choices) = choices {
                line.choices.push(choices as u16);
            }
        });
        line
    }

    /// The position that the moves lead to, unless one is not legal. They may go past a limit on the length of
    /// the game, if they were played before that limit was applied.
    fn replay(&self, mut position: AnyPosition) -> Option<AnyPosition> {
        for index in self.bytes.split_inclusive(|&byte| byte < 255) {
            position.play_index(index.iter().map(|&byte| usize::from(byte)).sum())?;
        }
        Some(position)
    }
}

/// The move that a seat thought longest about in a game, or the turn at which it forfeited after thinking longer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SlowestMove {
    pub seat: Seat,
    /// The moves before it.
    pub ply: u32,
    pub microseconds: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Played {
    pub id: GameId,
    /// Its place in a results file, from 1, if it was read from one.
    pub number: Option<u64>,
    pub players: Seating,
    pub payoffs: Payoffs,
    /// By seat, in microseconds.
    pub thinking: [u64; MAX_SEATS],
    /// Those of the bots, and of any other player that was not quick throughout.
    pub slowest: Vec<SlowestMove>,
    /// The index of the state that it began in.
    pub start: u32,
    pub line: Line,
    pub forfeit: Option<Box<(Seat, Fault)>>,
    /// Whether the players' scores ended it, and not the rules.
    pub is_adjudicated: bool,
}

impl Played {
    /// Each seat, with the number of its player.
    pub(crate) fn seats(&self) -> impl Iterator<Item = (Seat, usize)> + '_ {
        (0..self.payoffs.as_slice().len()).map(|seat| (Seat::new(seat), usize::from(self.players[seat])))
    }

    /// The same for games with the same players in the same seats and the same moves.
    pub(crate) fn fingerprint(&self) -> u64 {
        let word = |bytes: &[u8]| bytes.iter().fold(1, |word, &byte| word << 8 | u64::from(byte));
        let words = self.seats().map(|(_, player)| player as u64).chain(self.line.bytes.chunks(7).map(word));
        words
            .fold(self.start.into(), |print: u64, word| mix(print.wrapping_add(0x9e37_79b9_7f4a_7c15) ^ word))
    }
}

/// Plays a stored game again, and fills in its choices.
pub(crate) type Replayer = Box<dyn Fn(&mut Played) -> Option<AnyPosition>>;

/// The replayer of games that begin in these states.
pub(crate) fn replayer(game: &AnyGame, starts: &[String]) -> Result<Replayer> {
    let starts = starts.iter().map(|text| game.position(text)).collect::<Result<Vec<_>, _>>()?;
    Ok(Box::new(move |played| {
        let position = played.line.replay(starts.get(played.start as usize)?.clone())?;
        played.line = Line::of(&position);
        (played.payoffs.as_slice().len() == position.seats()).then_some(position)
    }))
}
