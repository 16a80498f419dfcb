//! Looking ahead through rolls with a network. Every roll is averaged, but after each only the move
//! that the network likes best is followed, and each depth leaves fewer of the root's moves in the
//! running. Backgammon programs have searched in this way since Tesauro's TD-Gammon.

use plyforge_core::{Position, Result, Rng, Score, Turn};

use super::{NetworkEvaluator, OutcomeProbabilities};
use crate::deepening::{Deepening, Iteration, Scored};
use crate::ranking::Ranking;
use crate::{Analysis, Clock, Limits, Meter, Playable, Player, Request, Stopped, chooser};

/// After each depth: the most moves that stay, and how far behind the best they may be, as a part
/// of the model's exploration constant.
const FILTERS: [(usize, f32); 3] = [(10, 0.4), (4, 0.15), (3, 0.08)];

/// The prediction of a state after a move, once `depth` more moves are made.
pub fn look_ahead<G: Playable>(
    evaluator: &mut NetworkEvaluator<G>,
    state: &G::State,
    depth: u32,
    meter: &mut Meter,
) -> Result<OutcomeProbabilities, Stopped> {
    meter.tick()?;
    match evaluator.game.turn(state) {
        Turn::Chance if depth > 0 => {
            let mut sum = OutcomeProbabilities::default();
            for roll in evaluator.game.legal_moves(state) {
                let probabilities = look_ahead(evaluator, &evaluator.game.play(state, roll), depth, meter)?;
                sum = sum + probabilities * evaluator.game.probability(state, roll) as f32;
            }
            Ok(sum)
        }
        Turn::Seat(_) if depth == 1 => Ok(evaluator.greedy(state).1),
        Turn::Seat(_) if depth > 1 => {
            let moves = evaluator.game.legal_moves(state);
            let mv = if moves.len() == 1 { moves[0] } else { evaluator.greedy(state).0 };
            look_ahead(evaluator, &evaluator.game.play(state, mv), depth - 1, meter)
        }
        _ => Ok(evaluator.after_move(state)),
    }
}

/// The player.
pub(crate) struct Lookahead<G: Playable> {
    pub evaluator: NetworkEvaluator<G>,
    pub limits: Limits,
    pub rng: Rng,
}

impl<G: Playable> Player<G> for Lookahead<G> {
    fn choose(&mut self, position: &Position<G>, request: &Request) -> Result<Analysis<G::Move>> {
        let (seat, limits, evaluator) =
            (chooser(position)?, request.limits(self.limits), &mut self.evaluator);
        let clock = Clock::start(&limits, &request.watch);
        let (mut deepening, mut meter, mut moves) =
            (Deepening::new(position, request, &clock), clock.meter(), position.legal_moves());
        deepening.averages = true;
        self.rng.shuffle(&mut moves);
        meter.grant(moves.len() as u64);
        for depth in 1..=limits.deepest() {
            let mut weigh = |&mv: &G::Move| {
                let after = position.game().play(position.state(), mv);
                let probabilities = look_ahead(evaluator, &after, depth - 1, &mut meter)?;
                Ok((mv, probabilities, evaluator.worth(probabilities, seat)))
            };
            let Ok::<Vec<_>, Stopped>(mut weighed) = moves.iter().map(&mut weigh).collect() else { break };
            weighed.rank_by(|a, b| b.2.total_cmp(&a.2));
            let (best, probabilities, top) = weighed[0];
            let row = |&(mv, _, worth): &(_, _, f32)| Scored {
                mv,
                score: Score::estimate(worth.into()),
                complete: false,
                pv: Vec::new(),
            };
            let rows = if request.all_moves { weighed.iter().map(row).collect() } else { Vec::new() };
            let score = Score::estimate(top.into());
            meter.report();
            let found = Iteration { score, complete: false, pv: vec![best], moves: rows, trace: None };
            deepening.record(depth, found);
            deepening.analysis.scores = evaluator.scores(probabilities);
            if !request.all_moves {
                let (most, behind) = FILTERS[(depth as usize).min(FILTERS.len()) - 1];
                let is_close = |it: &&(_, _, f32)| top - it.2 <= behind * evaluator.model.exploration;
                moves = weighed.iter().take(most).take_while(is_close).map(|it| it.0).collect();
            }
            if moves.len() == 1 && !request.explain {
                break;
            }
        }
        drop(meter);
        Ok(deepening.finish())
    }

    fn new_game(&mut self, seed: u64) {
        self.rng = Rng::new(seed);
    }
}
