//! Searching a study board's games, or those of files, for a position.

use plyforge_analysis::names;
use plyforge_core::{Result, ensure};
use plyforge_records::Record;
use plyforge_registry::AnyGame;
use plyforge_search::AnyPosition;
use serde::Serialize;

use super::game::StudyGame;
use crate::Context;
use crate::collection::{Fault, GamePlace, StoredGame};
use crate::explore::{Exploration, Opponent, explore};
use crate::find::{FoundGame, find};

/// A game that reaches the position.
#[derive(Serialize)]
struct Found {
    /// Its place among the games that were searched, from 0.
    index: u64,
    ply: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    game: Option<StudyGame>,
}

/// How many games reach a position, and the first of them.
#[derive(Serialize)]
pub struct FindAnswer {
    count: usize,
    found: Vec<Found>,
}

/// The same rules, which take no game of another variant.
fn strict(game: &AnyGame) -> AnyGame {
    AnyGame { has_options: true, ..game.clone() }
}

fn numbered<'a>(
    records: impl Iterator<Item = Result<Record>> + 'a,
    context: &'a Context,
) -> impl Iterator<Item = Result<StoredGame, Fault>> + 'a {
    let stored = |(record, number)| {
        Ok(StoredGame { place: GamePlace { file: String::new(), number, needs_file: false }, record })
    };
    records.zip(1..).map(stored).take_while(|_| !context.watch.is_stopped())
}

fn check_finished(context: &Context) -> Result<()> {
    ensure!(!context.watch.is_stopped(), "the games take too long to search");
    Ok(())
}

/// The opening explorer over some records. Damaged games, and those under other rules, are passed over.
pub fn explore_games(
    game: &AnyGame,
    position: &AnyPosition,
    records: impl Iterator<Item = Result<Record>>,
    opponent: &Opponent,
    context: &Context,
) -> Result<Exploration> {
    let games = numbered(records, context);
    let explored =
        explore(&strict(game), games, &|_| Ok(position.clone()), opponent, context, &mut |_| Ok(()))?;
    check_finished(context).map(|()| explored)
}

/// The records that reach a position, and have the player of any `name`. With `whole`, only so many are listed, but each with its game.
pub fn find_games(
    game: &AnyGame,
    position: &AnyPosition,
    records: impl Iterator<Item = Result<Record>>,
    name: Option<&str>,
    whole: Option<usize>,
    context: &Context,
) -> Result<FindAnswer> {
    let (game, read) = (strict(game), |_: &AnyGame| Ok(position.clone()));
    let mut answer = FindAnswer { count: 0, found: Vec::new() };
    let name = name.map(names::key);
    let has_player = |found: &FoundGame| {
        name.as_ref().is_none_or(|name| found.replayed.record.players().any(|it| names::key(it) == *name))
    };
    let found = find(&game, numbered(records, context), Some(&read)).flatten().filter(has_player);
    for FoundGame { place, replayed, visit } in found {
        answer.count += 1;
        if whole.is_none_or(|most| answer.count <= most) {
            let game = whole.map(|_| StudyGame::new(replayed.with_tree()));
            answer.found.push(Found { index: place.number - 1, ply: visit.ply, game });
        }
    }
    check_finished(context).map(|()| answer)
}
