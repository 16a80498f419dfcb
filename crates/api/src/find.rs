//! Finding the games that reach a position, by any order of moves and in any of its symmetric images.

use plyforge_analysis::{Listing, Replayed};
use plyforge_core::Result;
use plyforge_records::{Target, Visit};
use plyforge_registry::AnyGame;
use plyforge_search::AnyPosition;

use crate::collection::{Fault, GamePlace, StoredGame};

/// Gives the position that is looked for under a game's rules. A file may hold a variant of the game that was named.
pub type ReadPosition<'a> = &'a dyn Fn(&AnyGame) -> Result<AnyPosition>;

/// A game that reaches the position.
pub struct FoundGame {
    /// Where it is kept.
    pub place: GamePlace,
    /// Its main line. [`Replayed::with_tree`] gives the rest.
    pub replayed: Replayed,
    /// Where it first reaches the position.
    pub visit: Visit,
}

impl FoundGame {
    /// What is said of it. `has_position` is whether a position was asked for.
    pub fn listing(&self, has_position: bool) -> Listing<'_> {
        let FoundGame { place, replayed, visit } = self;
        Listing { file: &place.file, number: place.number, ply: has_position.then_some(visit.ply), replayed }
    }
}

/// The position under one set of rules, and what recognises it.
pub(crate) struct Wanted {
    pub position: AnyPosition,
    pub target: Box<dyn Target>,
}

/// The position under each set of rules that the games have had.
pub(crate) struct Targets<'a> {
    read: ReadPosition<'a>,
    by_rules: Vec<(AnyGame, Result<Wanted>)>,
}

impl<'a> Targets<'a> {
    pub fn new(read: ReadPosition<'a>) -> Targets<'a> {
        Targets { read, by_rules: Vec::new() }
    }

    pub fn under(&mut self, rules: &AnyGame) -> &Result<Wanted> {
        let index = self.by_rules.iter().position(|known| known.0 == *rules).unwrap_or_else(|| {
            let wanted = |position| Ok(Wanted { target: rules.plugin.records.target(&position)?, position });
            self.by_rules.push((rules.clone(), (self.read)(rules).and_then(wanted)));
            self.by_rules.len() - 1
        });
        &self.by_rules[index].1
    }
}

/// The games whose main lines reach a position, or all of them if none is given. The position has to be legal in
/// `game` or under the rules of the first game that is read, and is otherwise the last fault.
pub fn find<'a>(
    game: &'a AnyGame,
    games: impl Iterator<Item = Result<StoredGame, Fault>> + 'a,
    position: Option<ReadPosition<'a>>,
) -> impl Iterator<Item = Result<FoundGame, Fault>> + 'a {
    let mut targets = position.map(Targets::new);
    let mut refusal = targets.as_mut().and_then(|targets| targets.under(game).as_ref().err().cloned());
    let mut games = Some(games);
    std::iter::from_fn(move || {
        while let Some(stored) = games.as_mut()?.next() {
            let StoredGame { place, record } = match stored {
                Ok(stored) => stored,
                Err(fault) => return Some(Err(fault)),
            };
            let replayed = Replayed::main_line(game, record);
            if let Some(error) = replayed.error {
                return Some(Err(Fault::Game(place, error)));
            }
            let visit = match targets.as_mut().map(|targets| targets.under(&replayed.game)) {
                None => Some(Visit { ply: 0, seat: replayed.position.first().viewpoint(), next: None }),
                Some(Ok(wanted)) => wanted.target.visit(&replayed.position),
                Some(Err(error)) if refusal.is_some() => {
                    refusal = Some(error.clone());
                    break;
                }
                Some(Err(_)) => None,
            };
            refusal = None;
            if let Some(visit) = visit {
                return Some(Ok(FoundGame { place, replayed, visit }));
            }
        }
        games = None;
        refusal.take().map(Fault::Input).map(Err)
    })
}
