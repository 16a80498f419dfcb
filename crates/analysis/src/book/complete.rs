//! A book of the exact score of every position up to some number of moves. The solver finds the scores of the last
//! positions, and minimax gives the others.

use std::sync::{Mutex, PoisonError};

use plyforge_core::{Result, Turn, input_error};
use plyforge_records::book::{Book, ExactScores};
use plyforge_registry::AnyGame;
use plyforge_search::{AnyPosition, Watch, memory};
use rayon::prelude::*;

/// The positions that each thread solves between two checkpoints.
const BATCH: usize = 2048;
/// The most that the solvers' table takes. The proofs of different positions have most of their lines in common, so
/// a table that keeps them all saves far more than it does for one position.
const MOST_MEGABYTES: usize = 8 << 10;
/// About the bytes of memory that a place takes while the book is made.
const BYTES_FOR_A_PLACE: usize = 64;

/// A position that is still to be solved: its place, and its moves as indices among the legal ones.
struct Unsolved {
    place: usize,
    path: Vec<u8>,
}

/// A pass over every position of the book, which fills in each score that follows from those that are known.
struct Pass<'a> {
    game: &'a AnyGame,
    scores: &'a mut ExactScores,
    is_visited: Vec<bool>,
    path: Vec<u8>,
    unsolved: Vec<Unsolved>,
}

impl Pass<'_> {
    /// Makes a pass, and returns the last positions that have no score.
    fn over(game: &AnyGame, scores: &mut ExactScores) -> Vec<Unsolved> {
        let is_visited = vec![false; scores.places()];
        let mut pass = Pass { game, scores, is_visited, path: Vec::new(), unsolved: Vec::new() };
        pass.score(&mut game.start());
        pass.unsolved
    }

    fn score(&mut self, position: &mut AnyPosition) -> Option<f64> {
        let place = self.game.plugin.rules.book_place(position, self.scores.plies)?;
        if std::mem::replace(&mut self.is_visited[place], true) || self.scores.get(place).is_some() {
            return self.scores.get(place);
        }
        let score = match position.turn() {
            Turn::Over(_) => position.final_score(),
            _ if self.path.len() == self.scores.plies as usize => {
                self.unsolved.push(Unsolved { place, path: self.path.clone() });
                return None;
            }
            _ => {
                let (mover, mut best) = (position.viewpoint(), Some(f64::MIN));
                for index in 0..position.count_moves() {
                    position.play_index(index)?;
                    self.path.push(index as u8);
                    let score =
                        self.score(position).map(|it| if position.viewpoint() == mover { it } else { -it });
                    best = best.zip(score).map(|(best, score)| best.max(score));
                    self.path.pop();
                    position.undo();
                }
                best?
            }
        };
        self.scores.set(place, score);
        Some(score)
    }
}

/// Makes the book, or as much of it as `watch` allows. It goes on from `unfinished`, and shows `checkpoint` the book
/// so far.
pub fn solve_every_position(
    game: &AnyGame,
    plies: u32,
    unfinished: Option<ExactScores>,
    watch: &Watch,
    checkpoint: &mut dyn FnMut(&Book),
) -> Result<Book> {
    let too_deep = || input_error!("{} cannot have a book of every position of {plies} moves", game.spec());
    let places = game.plugin.rules.book_places(plies).ok_or_else(too_deep)?;
    memory::check((places * BYTES_FOR_A_PLACE) >> 20)?;
    let mut scores =
        unfinished.filter(|it| it.places() == places).unwrap_or_else(|| ExactScores::new(plies, places));
    let unsolved = Pass::over(game, &mut scores);
    let hash = memory::available_mb().map_or(256, |available| available / 2).clamp(1, MOST_MEGABYTES);
    let solvers = game.plugin.rules.solvers(rayon::current_num_threads(), hash)?;
    let (solvers, quiet) = (Vec::from_iter(solvers.into_iter().map(Mutex::new)), &watch.without_notes());
    let solve = |unsolved: &Unsolved| {
        let mut position = game.start();
        unsolved
            .path
            .iter()
            .try_for_each(|&index| position.play_index(index.into()))
            .expect("the path is legal");
        let solver = &solvers[rayon::current_thread_index().unwrap_or(0)];
        let solution = solver.lock().unwrap_or_else(PoisonError::into_inner).solve(&position, quiet)?;
        Ok(solution.score().map(|score| (unsolved.place, score)))
    };
    let size = BATCH * solvers.len();
    for (index, batch) in unsolved.chunks(size).enumerate() {
        watch.set_note(format!("{} positions to go", unsolved.len() - index * size));
        let solved = batch.par_iter().with_max_len(64).map(solve).collect::<Result<Vec<_>>>()?;
        solved.into_iter().flatten().for_each(|(place, score)| scores.set(place, score));
        if watch.is_stopped() {
            break;
        }
        checkpoint(&Book::complete(game.spec(), scores.clone()));
    }
    Pass::over(game, &mut scores);
    Ok(Book::complete(game.spec(), scores))
}
