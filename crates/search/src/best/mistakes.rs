//! The mistakes that the lower levels of `best` make on purpose.

use plyforge_core::{Game, Hints, Position, Result, Rng};

use super::move_search::MoveSearch;
use crate::{Analysis, Limits, MoveTask, Outcome, Player, Request, Verdict, chooser};

/// Plays a share of its moves at random, among those that its search does not see losing. It never passes up a win.
pub(super) struct SafeMistakes<G> {
    pub search: Box<dyn MoveSearch<G>>,
    pub limits: Limits,
    pub share: f64,
    pub rng: Rng,
}

impl<G: Hints> Player<G> for SafeMistakes<G> {
    fn choose(&mut self, position: &Position<G>, request: &Request) -> Result<Analysis<G::Move>> {
        chooser(position)?;
        let task = MoveTask::new(position, request, self.limits);
        if self.rng.unit() >= self.share {
            return Ok(self.search.choose_among(task));
        }
        let all_moves = Request { watch: request.watch.clone(), all_moves: true, ..*request };
        let mut analysis = self.search.choose_among(MoveTask { request: &all_moves, ..task });
        let outcome = |verdict: Option<Verdict>| verdict.and_then(|verdict| verdict.outcome);
        let playable =
            analysis.moves.iter().take_while(|row| outcome(row.verdict) != Some(Outcome::Loss)).count();
        if playable > 0 && outcome(analysis.verdict) != Some(Outcome::Win) {
            let row = &analysis.moves[self.rng.below(playable)];
            if row.mv != analysis.best {
                // This is the move's score, and so no longer the position's.
                let verdict = row.verdict.map(|verdict| Verdict::estimate(verdict.score));
                (analysis.best, analysis.verdict, analysis.pv) = (row.mv, verdict, vec![row.mv]);
            }
        }
        analysis.moves.retain(|_| request.all_moves);
        Ok(analysis)
    }

    fn new_game(&mut self, seed: u64) {
        self.rng = Rng::new(seed);
        self.search.reset(self.rng.bits());
    }
}

/// Plays a share of its moves wholly at random.
pub(super) struct RandomMistakes<G> {
    pub player: Box<dyn Player<G>>,
    pub share: f64,
    pub rng: Rng,
}

impl<G: Game> Player<G> for RandomMistakes<G> {
    fn choose(&mut self, position: &Position<G>, request: &Request) -> Result<Analysis<G::Move>> {
        chooser(position)?;
        if self.rng.unit() < self.share {
            return Ok(Analysis::of(position.game().random_move(position.state(), &mut self.rng)));
        }
        self.player.choose(position, request)
    }

    fn new_game(&mut self, seed: u64) {
        self.rng = Rng::new(seed);
        self.player.new_game(self.rng.bits());
    }
}
