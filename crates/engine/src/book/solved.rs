//! A book of perfect play from the start, for either seat.
//!
//! It has a best move for each position that a player who follows it can meet, whatever the other side does.
//! A line ends where the solver is quick, since a player can then solve the rest at the board.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use plyforge_core::{InputError, Position, Turn};
use plyforge_records::book::{Book, Entry, Origin, key};
use plyforge_search::solve::{Exact, Goal, SolverSettings};
use plyforge_search::{Clock, GameVisitor, Limits, Playable, Watch};
use rayon::prelude::*;

use crate::{AnyGame, catalogue};

/// A position that takes no more thousands of nodes than this ends its line.
const QUICK: u32 = 2000;
/// The positions that each thread solves between two checkpoints.
const LOT: usize = 32;
/// Each position gets a solver of its own, so that its nodes do not depend on the order of the work.
const SOLVER: SolverSettings = SolverSettings { threads: 1, hash: 128 };

/// Makes the book, or as much of it as `watch` allows. It goes on from the solver's book in the file `unfinished`,
/// and shows `checkpoint` the book so far.
pub fn solve(
    game: &AnyGame,
    unfinished: Option<&Path>,
    watch: &Watch,
    checkpoint: &mut dyn FnMut(&Book),
) -> Result<Book, InputError> {
    catalogue::visit(game.spec(), Solve { unfinished, watch, checkpoint })?
}

/// Whether the move from one entry's position to the other's is best, and one that the book follows up.
pub(super) fn is_chosen(entry: Entry, after: Entry) -> bool {
    after.results > 0 && after.score == -entry.score
}

struct Solve<'a> {
    unfinished: Option<&'a Path>,
    watch: &'a Watch,
    checkpoint: &'a mut dyn FnMut(&Book),
}

fn children<G: Playable>(game: &G, state: &G::State) -> Vec<G::State> {
    let is_over = matches!(game.turn(state), Turn::Over(_));
    game.legal_moves(state).into_iter().filter(|_| !is_over).map(|mv| game.play(state, mv)).collect()
}

/// The entries of a position and of the one after its best move, unless the solver was stopped.
fn entries<G: Playable>(
    game: &G,
    state: &G::State,
    watch: &Watch,
) -> Result<Option<[(u64, Entry); 2]>, InputError> {
    let (position, clock) =
        (Position::from_state(game.clone(), state.clone()), Clock::start(&Limits::default(), watch));
    let solution = Exact::new(game, &SOLVER)?.solve(&position, Goal::Score, &clock)?;
    let Some((best, score)) = solution.best.zip(solution.score()) else { return Ok(None) };
    let (after, games) =
        (game.play(state, best), u32::try_from(solution.nodes / 1000 + 1).unwrap_or(u32::MAX));
    if game.turn(&after) == game.turn(state) {
        return Err(InputError::new("a book from the solver needs a game whose turns alternate"));
    }
    Ok(Some([
        (key(game, state), Entry { games, results: 0, score: 0.0 - score as f32 }),
        (key(game, &after), Entry { games: 0, results: 1, score: score as f32 }),
    ]))
}

impl GameVisitor for Solve<'_> {
    type Output = Result<Book, InputError>;

    fn visit<G: Playable>(self, game: G) -> Self::Output {
        let (Solve { unfinished, watch, checkpoint }, start) = (self, game.start());
        if game.seats() != 2 || game.has_chance(&start) {
            return Err(InputError::new("a book from the solver needs two players and no chance"));
        }
        let mut known = HashMap::<u64, Entry>::new();
        if let Some(path) = unfinished {
            known.extend(Book::open(&game, Some(path))?.entries().iter().copied());
        }
        let book = |known: &HashMap<u64, Entry>| {
            let recipe = format!("perfect play, down to {QUICK} thousand nodes");
            Book::new(&game, Origin::Solver, recipe, known.clone().into_iter().collect())
        };

        // The start is the first seat's to answer, and what follows it the second's.
        let (mut waiting, mut seen) = (children(&game, &start), HashSet::new());
        waiting.insert(0, start);
        while !waiting.is_empty() {
            waiting
                .retain(|state| !matches!(game.turn(state), Turn::Over(_)) && seen.insert(key(&game, state)));
            let is_new =
                |state: &&G::State| known.get(&key(&game, state)).is_none_or(|entry| entry.games == 0);
            let new = Vec::from_iter(waiting.iter().filter(is_new));
            for lot in new.chunks(LOT * rayon::current_num_threads()) {
                watch.set_note(format!("{} positions", known.len()));
                let solved = lot.par_iter().with_max_len(1).map(|state| entries(&game, state, watch));
                for (key, found) in solved.collect::<Result<Vec<_>, _>>()?.into_iter().flatten().flatten() {
                    let entry = known.entry(key).or_insert(found);
                    (entry.games, entry.results) =
                        (entry.games.max(found.games), entry.results.max(found.results));
                }
                if watch.is_stopped() {
                    return Ok(book(&known));
                }
                checkpoint(&book(&known));
            }
            let replies = |state: &G::State| {
                let (entry, mut chosen) = (known[&key(&game, state)], children(&game, state));
                chosen.retain(|it| {
                    entry.games > QUICK
                        && known.get(&key(&game, it)).is_some_and(|&after| is_chosen(entry, after))
                });
                Vec::from_iter(chosen.iter().flat_map(|after| children(&game, after)))
            };
            waiting = waiting.iter().flat_map(replies).collect();
        }
        Ok(book(&known))
    }
}
