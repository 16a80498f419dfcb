//! Exact values from a game's endgame tables.
//!
//! Tables know nothing of the counts of moves, or the repetitions, that draw a game. Those can only
//! turn a win into a draw, so a table's draw is certain, and its win is certain if it is quick. A
//! slower one is checked by a search under the whole rules, which follows only the tables' wins.

use std::collections::HashMap;
use std::time::Duration;

use plyforge_core::{Game, Hints, Position, Score, Turn};
use smallvec::SmallVec;

use crate::ranking::Ranking;
use crate::{Clock, Meter, Stopped};

/// What a search takes a win to be worth, in the evaluation's unit, if a count or a repetition might forestall it.
const LIKELY_WIN: f64 = 40.0;

/// A proof forgets half of what it knows at this many positions, which bounds its memory.
const MOST_KNOWN: usize = 3 << 20;

/// How a state ends for the side to move, if nothing is counted, and after how many moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Ending {
    Win(u32),
    Draw,
    Loss(u32),
}

/// A game's endgame tables. Its turns alternate.
pub trait Endgames<G: Game = Self>: Send + Sync {
    /// Which positions they hold, in a few words.
    fn scope(&self) -> String;

    /// The pieces that must go before they hold the state.
    fn distance(&self, state: &G::State) -> u32;

    /// Whether they can be asked. If not, they are being read or built from now on.
    fn is_ready(&self) -> bool;

    /// The state's ending, if they are ready, hold it and are not damaged there.
    fn probe(&self, state: &G::State) -> Option<Ending>;

    /// No count towards a draw begins with fewer moves than this.
    fn shortest_count(&self) -> u32;

    /// Whether each count towards a draw has at least as many moves left in a state as in another of the same position.
    fn has_as_long(&self, state: &G::State, other: &G::State) -> bool;
}

/// Waits for the tables, while the clock allows.
pub(crate) fn wait<G: Game>(tables: &dyn Endgames<G>, clock: &Clock) -> Result<(), Stopped> {
    while !tables.is_ready() {
        if clock.is_out() {
            return Err(Stopped);
        }
        clock.watch().set_note("building the endgame tables".to_owned());
        std::thread::sleep(Duration::from_millis(2));
    }
    Ok(())
}

fn is_in_time<G: Hints>(game: &G, tables: &dyn Endgames<G>, state: &G::State, plies: u32) -> bool {
    plies <= tables.shortest_count().min(game.moves_to_draw(state).unwrap_or(u32::MAX))
}

/// A state's score for the side to move, `ply` moves after the root of a search. With `may_repeat`, no win is certain.
#[inline]
pub(crate) fn score<G: Hints>(
    game: &G,
    tables: &dyn Endgames<G>,
    state: &G::State,
    ply: u32,
    may_repeat: bool,
) -> Option<Score> {
    let win = |plies: u32| match !may_repeat && is_in_time(game, tables, state, plies) {
        true => Score::decided(1, ply + plies),
        false => Score::estimate(LIKELY_WIN - f64::from(ply + plies) / 64.0),
    };
    tables.probe(state).map(|ending| match ending {
        Ending::Win(plies) => win(plies),
        Ending::Draw => Score::ZERO,
        Ending::Loss(plies) => -win(plies),
    })
}

/// Goes on with a line that ends in a win or a loss of the tables, to the end of the game.
pub(crate) fn finish_line<G: Hints>(
    game: &G,
    tables: &dyn Endgames<G>,
    root: &G::State,
    line: &mut Vec<G::Move>,
) {
    let mut state = line.iter().fold(root.clone(), |state, &mv| game.play(&state, mv));
    while let (Turn::Seat(_), Some(Ending::Win(_) | Ending::Loss(_))) =
        (game.turn(&state), tables.probe(&state))
        && let Ok(mut children) = children(game, tables, &state)
    {
        let (mv, child, _) = children.swap_remove(0);
        line.push(mv);
        state = child;
    }
}

/// A move, the state after it, and that state's ending.
type Child<G> = (<G as Game>::Move, <G as Game>::State, Ending);

/// Each move, the best for the mover first. No move leads out of the tables, so only damage stops this.
fn children<G: Game>(game: &G, tables: &dyn Endgames<G>, state: &G::State) -> Result<Vec<Child<G>>, Stopped> {
    let child = |mv| {
        let child = game.play(state, mv);
        tables.probe(&child).map(|ending| (mv, child, ending)).ok_or(Stopped)
    };
    let mut children: Vec<_> = game.legal_moves(state).into_iter().map(child).collect::<Result<_, _>>()?;
    children.rank_by_key(|child| match child.2 {
        Ending::Loss(plies) => plies,
        Ending::Draw => u32::MAX / 2,
        Ending::Win(plies) => u32::MAX - plies,
    });
    Ok(children)
}

/// The states of one position that have been searched, and whether the win holds in each.
type Searched<S> = SmallVec<[(S, bool); 1]>;

/// Proves the values in a position that the tables hold, under the whole rules.
pub(crate) struct TableProof<'a, G: Hints> {
    root: &'a G::State,
    game: &'a G,
    tables: &'a dyn Endgames<G>,
    /// The positions that draw the game if they occur once more.
    repeated: Vec<&'a G::State>,
    /// Under each position's key.
    known: HashMap<u64, Searched<G::State>>,
    meter: Meter<'a>,
}

impl<'a, G: Hints> TableProof<'a, G> {
    pub(crate) fn new(position: &'a Position<G>, tables: &'a dyn Endgames<G>, clock: &'a Clock) -> Self {
        let repeated = position.recent_states().iter().filter(|state| position.would_draw(state)).collect();
        let (game, root) = (position.game(), position.state());
        TableProof { root, game, tables, repeated, known: HashMap::new(), meter: clock.meter() }
    }

    /// The moves of the position, each with its value: 1, 0 or -1. The best comes first,
    /// a quick win before a slow one. Unless `all_moves` is asked for, the list ends with the first win.
    pub(crate) fn move_values(mut self, all_moves: bool) -> Result<Vec<(G::Move, i32)>, Stopped> {
        let mut values = Vec::new();
        for (mv, child, ending) in children(self.game, self.tables, self.root)? {
            let value = match ending {
                Ending::Loss(_) => i32::from(self.holds(&child, ending)?),
                Ending::Draw => 0,
                Ending::Win(_) => -i32::from(self.holds(&child, ending)?),
            };
            values.push((mv, value));
            if value == 1 && !all_moves {
                break;
            }
        }
        values.rank_by_key(|&(_, value)| -value);
        Ok(values)
    }

    /// The line by which a win that [`Self::move_values`] has found is forced, from `first` to the end of the game.
    pub(crate) fn proven_line(mut self, first: G::Move) -> Vec<G::Move> {
        let (game, tables) = (self.game, self.tables);
        let (mut line, mut state) = (vec![first], game.play(self.root, first));
        while let Turn::Seat(_) = game.turn(&state) {
            let mut moves = children(game, tables, &state).into_iter().flatten();
            let Some((mv, child, _)) =
                moves.find(|(_, child, ending)| self.holds(child, *ending) == Ok(true))
            else {
                break;
            };
            line.push(mv);
            state = child;
        }
        line
    }

    /// Whether the side that the tables favour wins under the whole rules.
    fn holds(&mut self, state: &G::State, ending: Ending) -> Result<bool, Stopped> {
        self.meter.tick()?;
        let (Ending::Win(plies) | Ending::Loss(plies)) = ending else { return Ok(false) };
        if let Turn::Over(payoffs) = self.game.turn(state) {
            return Ok(payoffs.winner().is_some());
        }
        if self.repeated.iter().any(|repeated| self.game.is_same_position(repeated, state)) {
            return Ok(false);
        }
        let can_recur = !self.repeated.is_empty() && self.game.reversible_moves(state) > 0;
        if !can_recur && is_in_time(self.game, self.tables, state, plies) {
            return Ok(true);
        }
        if let Some(known) = self.recall(state) {
            return Ok(known);
        }
        // The winner needs one move that holds, and the loser one that does not.
        let is_winner = matches!(ending, Ending::Win(_));
        let mut holds = !is_winner;
        for (_, child, ending) in children(self.game, self.tables, state)? {
            if holds == is_winner || is_winner && !matches!(ending, Ending::Loss(_)) {
                break;
            }
            holds = self.holds(&child, ending)?;
        }
        // A map that has just grown holds its old and its new buckets, and those are half empty.
        let room = crate::memory::granted(usize::MAX) / size_of::<(u64, Searched<G::State>)>() / 4;
        if self.known.len() >= MOST_KNOWN.min(room) {
            let kept = self.meter.nodes() % 64;
            self.known.retain(|key, _| key >> kept & 1 == 1);
        }
        self.known.entry(self.game.key(state)).or_default().push((state.clone(), holds));
        Ok(holds)
    }

    /// A win that holds also holds with more moves left, and one that fails also fails with fewer.
    fn recall(&self, state: &G::State) -> Option<bool> {
        let settles = |(other, holds): &&(G::State, bool)| {
            let (longer, shorter) = if *holds { (state, other) } else { (other, state) };
            self.game.is_same_position(state, other) && self.tables.has_as_long(longer, shorter)
        };
        self.known.get(&self.game.key(state))?.iter().find(settles).map(|known| known.1)
    }
}
