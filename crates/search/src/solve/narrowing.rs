//! Finding a value by yes-or-no questions. "Is it at least t?" cuts far more than "what is it?",
//! and the table carries work from one question to the next (Plaat, Schaeffer, Pijls and de Bruin,
//! "Best-First Fixed-Depth Minimax Algorithms", 1996).

use plyforge_core::{Hints, Moves, Turn};

use super::{Goal, Solution, Solver};
use crate::{Clock, Stopped};

/// A game's own null-window search. Scores are whole numbers for the side to move, and the states
/// that it is given are not over.
pub trait Prover<G: Hints>: Send + Sized + 'static {
    /// The least and the most that the state can be worth.
    fn range(&self, state: &G::State) -> (i32, i32);

    /// Gets ready for a new root. Returns its moves, likeliest first, and a guess at its value.
    fn prepare(
        &mut self,
        state: &G::State,
        goal: Goal,
        clock: &Clock,
    ) -> Result<(Moves<G::Move>, i32), Stopped>;

    /// The next question, above `lower` and no more than `upper`. `asked` have been answered so far,
    /// and `last` is the last answer or, at first, the guess.
    fn next_threshold(&self, lower: i32, upper: i32, last: i32, asked: u32) -> i32;

    /// If the value is at least `threshold`, a lower bound that says so; if not, an upper bound.
    fn probe(&mut self, state: &G::State, threshold: i32, clock: &Clock) -> Result<i32, Stopped>;

    /// See [`Solver::is_within_reach`].
    fn is_within_reach(&self, state: &G::State, nodes: u64) -> bool;

    /// Forgets every earlier search.
    fn clear(&mut self);

    /// See [`Solver::share_table`].
    fn share_table(&mut self) -> Option<Self> {
        None
    }
}

/// Makes a [`Solver`] of a [`Prover`].
pub struct Narrowing<G, P> {
    game: G,
    prover: P,
}

/// What is proven about the root so far.
struct Root<'a, G: Hints> {
    state: &'a G::State,
    clock: &'a Clock,
    lower: i32,
    /// Each move with the most that it can be worth. The first gets at least `lower`.
    moves: Vec<(G::Move, i32)>,
}

impl<G: Hints> Root<'_, G> {
    fn upper(&self) -> i32 {
        self.moves.iter().map(|&(_, upper)| upper).fold(self.lower, i32::max)
    }
}

impl<G: Hints, P: Prover<G>> Narrowing<G, P> {
    /// The solver.
    pub fn new(game: G, prover: P) -> Self {
        Narrowing { game, prover }
    }

    /// As [`Prover::probe`], for the value of a move to the side that makes it.
    fn probe_move(
        &mut self,
        state: &G::State,
        mv: G::Move,
        threshold: i32,
        clock: &Clock,
    ) -> Result<i32, Stopped> {
        let (seat, child) = (self.game.viewpoint(state), self.game.play(state, mv));
        match self.game.turn(&child) {
            Turn::Over(_) => Ok(self.game.final_score(&child, seat, 0).points() as i32),
            turn if turn == Turn::Seat(seat) => self.prover.probe(&child, threshold, clock),
            _ => Ok(-self.prover.probe(&child, 1 - threshold, clock)?),
        }
    }

    /// Puts the root's moves in the prover's order, and returns its guess at the value.
    fn prepare(&mut self, goal: Goal, root: &mut Root<G>) -> Result<i32, Stopped> {
        let (moves, guess) = self.prover.prepare(root.state, goal, root.clock)?;
        let upper = root.upper();
        root.moves = moves.into_iter().map(|mv| (mv, upper)).collect();
        Ok(guess)
    }

    fn narrow(&mut self, root: &mut Root<G>) -> Result<(), Stopped> {
        let mut last = self.prepare(Goal::Score, root)?;
        let mut asked = 0;
        while root.lower < root.upper() {
            if root.clock.seconds() > 0.05 {
                root.clock.watch().set_note(format!("between {:+} and {:+}", root.lower, root.upper()));
            }
            let threshold = self.prover.next_threshold(root.lower, root.upper(), last, asked);
            debug_assert!(root.lower < threshold && threshold <= root.upper());
            last = self.ask(root, threshold)?;
            asked += 1;
        }
        Ok(())
    }

    /// Two questions at most: is it a win, and if not, is it a draw?
    fn find_sign(&mut self, root: &mut Root<G>) -> Result<(), Stopped> {
        self.prepare(Goal::Outcome, root)?;
        for threshold in [1, 0] {
            if root.lower < threshold && threshold <= root.upper() {
                self.ask(root, threshold)?;
            }
        }
        Ok(())
    }

    /// Asks whether any move reaches the threshold, and returns the bound that answers.
    fn ask(&mut self, root: &mut Root<G>, threshold: i32) -> Result<i32, Stopped> {
        for index in 0..root.moves.len() {
            let (mv, upper) = root.moves[index];
            if upper < threshold {
                continue;
            }
            let bound = self.probe_move(root.state, mv, threshold, root.clock)?;
            if bound >= threshold {
                root.lower = bound;
                root.moves[..=index].rotate_right(1);
                return Ok(bound);
            }
            root.moves[index].1 = bound;
        }
        Ok(root.upper())
    }
}

impl<G: Hints, P: Prover<G>> Solver<G> for Narrowing<G, P> {
    fn solve(&mut self, state: &G::State, goal: Goal, clock: &Clock) -> Solution<G::Move> {
        let (lower, upper) = self.prover.range(state);
        let moves = self.game.legal_moves(state).into_iter().map(|mv| (mv, upper)).collect();
        let mut root = Root { state, clock, lower, moves };
        clock.meter().add(1);
        // When the clock runs out, what the root has proven so far is the answer.
        let _ = match goal {
            Goal::Score => self.narrow(&mut root),
            Goal::Outcome => self.find_sign(&mut root),
        };
        let losing = root.moves.iter().filter(|&&(_, upper)| upper < 0).map(|&(mv, _)| mv).collect();
        Solution { losing, ..Solution::new(root.lower.into(), root.upper().into(), Some(root.moves[0].0)) }
    }

    fn first_reaching(
        &mut self,
        state: &G::State,
        moves: &Moves<G::Move>,
        score: f64,
        clock: &Clock,
    ) -> Result<Option<G::Move>, Stopped> {
        for &mv in moves {
            if self.probe_move(state, mv, score as i32, clock)? >= score as i32 {
                return Ok(Some(mv));
            }
        }
        Ok(None)
    }

    fn is_within_reach(&self, state: &G::State, nodes: u64) -> bool {
        self.prover.is_within_reach(state, nodes)
    }

    fn clear(&mut self) {
        self.prover.clear();
    }

    fn share_table(&mut self) -> Option<Box<dyn Solver<G>>> {
        Some(Box::new(Narrowing::new(self.game.clone(), self.prover.share_table()?)))
    }
}
