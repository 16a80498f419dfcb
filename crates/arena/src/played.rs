//! A finished game, in a form that is the same for every kind of game.

use plyforge_core::{InputError, MAX_SEATS, Payoffs, Position, Seat, Turn, mix};
use plyforge_protocols::Fault;
use plyforge_search::{AnyPosition, GameVisitor, Playable};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::schedule::{GameId, Seating};

/// A game's moves, each as its index among the legal ones. An index takes a byte, after a byte of
/// 255 for each 255 in it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Line {
    pub bytes: SmallVec<[u8; 64]>,
    /// The number of legal moves at each turn, and 0 at a forced pass. Chance has no turn.
    pub choices: SmallVec<[u16; 64]>,
}

impl Line {
    /// Adds a move from `state`, unless it is not legal.
    #[inline]
    pub(crate) fn push<G: Playable>(
        &mut self,
        game: &G,
        state: &G::State,
        mv: G::Move,
        is_turn: bool,
    ) -> Option<()> {
        let (mut count, mut found) = (0, usize::MAX);
        game.moves(state, |legal| (found, count) = (if legal == mv { count } else { found }, count + 1));
        if found == usize::MAX {
            return None;
        }
        (0..found / 255).for_each(|_| self.bytes.push(255));
        self.bytes.push((found % 255) as u8);
        if is_turn {
            self.choices.push(if game.is_pass(mv) { 0 } else { count as u16 });
        }
        Some(())
    }

    /// Adds a position's moves from this index on, all of which are rolls.
    #[inline]
    pub(crate) fn push_rolls<G: Playable>(&mut self, position: &Position<G>, from: usize) {
        for (state, &roll) in position.states()[from..].iter().zip(&position.moves()[from..]) {
            self.push(position.game(), state, roll, false);
        }
    }

    /// The moves of a position.
    pub(crate) fn of<G: Playable>(position: &Position<G>) -> Line {
        let (game, mut line) = (position.game(), Line::default());
        for (state, &mv) in position.states().iter().zip(position.moves()) {
            line.push(game, state, mv, game.turn(state) != Turn::Chance);
        }
        line
    }

    /// The position that the moves lead to, unless one is not legal. They may go past a limit on the length of
    /// the game, if they were played before that limit was applied.
    fn replay<G: Playable>(&self, mut position: Position<G>) -> Option<Position<G>> {
        for index in self.bytes.split_inclusive(|&byte| byte < 255) {
            position.play(
                *position
                    .moves_past_draws()
                    .get(index.iter().map(|&byte| usize::from(byte)).sum::<usize>())?,
            );
        }
        Some(position)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Played {
    pub id: GameId,
    /// Its place in a results file, from 1, if it was read from one.
    pub number: Option<u64>,
    pub players: Seating,
    pub payoffs: Payoffs,
    /// By seat, in microseconds.
    pub thinking: [u64; MAX_SEATS],
    /// The index of the state that it began in.
    pub start: u32,
    pub line: Line,
    pub forfeit: Option<Box<(Seat, Fault)>>,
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

/// Makes the replayer of games that begin in these states.
pub(crate) struct Replaying<'a>(pub &'a [String]);

impl GameVisitor for Replaying<'_> {
    type Output = Result<Replayer, InputError>;

    fn visit<G: Playable>(self, game: G) -> Self::Output {
        let starts = self.0.iter().map(|text| game.read_position(text)).collect::<Result<Vec<_>, _>>()?;
        Ok(Box::new(move |played| {
            let position = played
                .line
                .replay(Position::from_state(game.clone(), starts.get(played.start as usize)?.clone()))?;
            played.line = Line::of(&position);
            (played.payoffs.as_slice().len() == game.seats()).then(|| AnyPosition::erase(position))
        }))
    }
}
