//! A book of perfect play from the start, for either seat.
//!
//! It has a best move for each position that a player who follows it can meet, whatever the other side does.
//! A line ends where the solver is quick, since a player can then solve the rest at the board.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use plyforge_core::{Result, Turn, bail, ensure};
use plyforge_records::book::{Book, Entry, Origin};
use plyforge_registry::AnyGame;
use plyforge_search::{AnyPosition, Watch};
use rayon::prelude::*;

/// A position that takes no more thousands of nodes than this ends its line.
const QUICK: u32 = 2000;
/// The positions that each thread solves between two checkpoints.
const BATCH: usize = 32;
/// Each position gets a solver of its own, so that its nodes do not depend on the order of the work.
const SOLVER_MEGABYTES: usize = 128;

/// Makes the book, or as much of it as `watch` allows. It goes on from the solver's book in the file `unfinished`,
/// and shows `checkpoint` the book so far.
pub fn solve(
    game: &AnyGame,
    unfinished: Option<&Path>,
    watch: &Watch,
    checkpoint: &mut dyn FnMut(&Book),
) -> Result<Book> {
    let start = game.start();
    if game.seats() != 2 || start.has_chance() {
        bail!("a book from the solver needs two players and no chance");
    }
    let mut known = HashMap::<u64, Entry>::new();
    if let Some(path) = unfinished {
        known.extend(Book::open(game.spec(), path)?.entries().iter().copied());
    }
    let book = |known: &HashMap<u64, Entry>| {
        let recipe = format!("perfect play, down to {QUICK} thousand nodes");
        Book::new(game.spec(), Origin::Solver, recipe, known.clone().into_iter().collect())
    };
    let key =
        |position: &AnyPosition| game.plugin.rules.book_key(position).expect("it is the game's own position");

    // The start is the first seat's to answer, and what follows it the second's.
    let (mut waiting, mut seen) = (start.successors(), HashSet::new());
    waiting.insert(0, start);
    while !waiting.is_empty() {
        waiting.retain(|position| !matches!(position.turn(), Turn::Over(_)) && seen.insert(key(position)));
        let new = Vec::from_iter(
            waiting.iter().filter(|it| known.get(&key(it)).is_none_or(|entry| entry.games == 0)),
        );
        for batch in new.chunks(BATCH * rayon::current_num_threads()) {
            watch.set_note(format!("{} positions", known.len()));
            let solved = batch.par_iter().with_max_len(1).map(|position| entries(game, position, watch));
            for (position, found) in solved.collect::<Result<Vec<_>, _>>()?.into_iter().flatten().flatten() {
                let entry = known.entry(key(&position)).or_insert(found);
                (entry.games, entry.results) =
                    (entry.games.max(found.games), entry.results.max(found.results));
            }
            if watch.is_stopped() {
                return Ok(book(&known));
            }
            checkpoint(&book(&known));
        }
        let replies = |position: &AnyPosition| {
            let (entry, mut chosen) = (known[&key(position)], position.successors());
            chosen.retain(|it| {
                entry.games > QUICK && known.get(&key(it)).is_some_and(|&after| entry.chooses(after))
            });
            Vec::from_iter(chosen.iter().flat_map(AnyPosition::successors))
        };
        waiting = waiting.iter().flat_map(replies).collect();
    }
    Ok(book(&known))
}

/// The entries of a position and of the one after its best move, unless the solver was stopped.
fn entries(
    game: &AnyGame,
    position: &AnyPosition,
    watch: &Watch,
) -> Result<Option<[(AnyPosition, Entry); 2]>> {
    let solution = game.solver(1, SOLVER_MEGABYTES)?.solve(position, watch)?;
    let Some((score, best)) = solution.score().zip(solution.best) else { return Ok(None) };
    let mut after = position.clone();
    after.play(&best)?;
    ensure!(after.turn() != position.turn(), "a book from the solver needs a game whose turns alternate");
    let games = u32::try_from(solution.nodes / 1000 + 1).unwrap_or(u32::MAX);
    Ok(Some([
        (position.clone(), Entry { games, results: 0, score: 0.0 - score as f32 }),
        (after, Entry { games: 0, results: 1, score: score as f32 }),
    ]))
}
