//! The two players that do not search: `random` and `greedy`.

use plyforge_core::{Game, Hints, Instant, Position, Result, Rng, Score, Turn};

use crate::player::chooser;
use crate::ranking::Ranking;
use crate::{Analysis, MoveRow, Player, Request, SharedEvaluation, Verdict};

/// Plays any legal move, each as likely as another.
pub struct Random(Rng);

impl Default for Random {
    fn default() -> Random {
        Random(Rng::new(0))
    }
}

impl<G: Game> Player<G> for Random {
    fn choose(&mut self, position: &Position<G>, _: &Request) -> Result<Analysis<G::Move>> {
        chooser(position)?;
        Ok(Analysis::of(position.game().random_move(position.state(), &mut self.0)))
    }

    fn new_game(&mut self, seed: u64) {
        self.0 = Rng::new(seed);
    }
}

/// Plays the move after which the evaluation is highest, and draws lots among equals.
pub struct Greedy<G: Game> {
    evaluation: SharedEvaluation<G>,
    rng: Rng,
}

impl<G: Game> Greedy<G> {
    /// The player with this evaluation.
    pub fn new(evaluation: SharedEvaluation<G>) -> Greedy<G> {
        Greedy { evaluation, rng: Rng::new(0) }
    }
}

impl<G: Hints> Player<G> for Greedy<G> {
    fn choose(&mut self, position: &Position<G>, request: &Request) -> Result<Analysis<G::Move>> {
        let (started, seat, game) = (Instant::now(), chooser(position)?, position.game());
        let mut moves = position.legal_moves();
        self.rng.shuffle(&mut moves);
        let look = |&mv: &G::Move| {
            let next = game.play(position.state(), mv);
            match game.turn(&next) {
                Turn::Over(_) => (mv, game.final_score(&next, seat, 1), true),
                _ if position.would_draw(&next) => (mv, Score::ZERO, true),
                _ => (mv, Score::estimate(self.evaluation.evaluate(game, &next, seat)), false),
            }
        };
        let mut scored: Vec<_> = moves.iter().map(look).collect();
        scored.rank_by(|a, b| b.1.partial_cmp(&a.1).unwrap_or(std::cmp::Ordering::Equal));

        let (best, score, _) = scored[0];
        let wins_at_once = score.is_decided() && score > Score::ZERO && !game.margin_can_grow();
        let mut analysis = Analysis::of(best);
        analysis.verdict = Some(Verdict::of(score, wins_at_once || scored.iter().all(|&(_, _, over)| over)));
        (analysis.depth, analysis.nodes) = (1, 1 + scored.len() as u64);
        if game.seats() > 2 {
            let next = game.play(position.state(), best);
            analysis.scores = match game.turn(&next) {
                Turn::Over(payoffs) => game.aim(payoffs).as_slice().to_vec(),
                _ => self.evaluation.evaluate_all(game, &next)[..game.seats()].to_vec(),
            };
        }
        if request.all_moves {
            let row = |(mv, score, over)| MoveRow::scored(mv, Verdict::of(score, over));
            analysis.moves = scored.into_iter().map(row).collect();
        }
        analysis.seconds = started.elapsed().as_secs_f64();
        Ok(analysis)
    }

    fn new_game(&mut self, seed: u64) {
        self.rng = Rng::new(seed);
    }
}
