//! The textbook searches as players: no table, no move ordering, and the first of equal moves.

mod alphabeta;
mod minimax;
mod walk;

use plyforge_core::{Game, Position, Result, Score, Seat};

use self::walk::Walk;
use crate::deepening::{BestLines, Deepened, Deepening, Iteration, Scored};
use crate::path::Path;
use crate::player::minimax_chooser;
use crate::trace::{NoTrace, Recorder, Tracer, everything};
use crate::{Analysis, Clock, Limits, Playable, Player, Request, SharedEvaluation};

/// Which of the two.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Algorithm {
    Minimax,
    AlphaBeta,
}

/// Textbook minimax or alpha-beta.
pub struct Textbook<G: Game> {
    algorithm: Algorithm,
    evaluation: SharedEvaluation<G>,
    limits: Limits,
}

impl<G: Playable> Textbook<G> {
    /// The player.
    pub fn new(algorithm: Algorithm, evaluation: SharedEvaluation<G>, limits: Limits) -> Self {
        Textbook { algorithm, evaluation, limits }
    }

    fn deepen(
        &self,
        position: &Position<G>,
        request: &Request,
        max: Seat,
        tracer: impl Tracer<G>,
    ) -> Analysis<G::Move> {
        let limits = request.limits(self.limits);
        let clock = Clock::start(&limits, &request.watch);
        let mut deepening = Deepening::new(position, request, &clock);
        let mut walk = Walk {
            game: position.game(),
            evaluation: &*self.evaluation,
            max,
            meter: clock.meter(),
            tracer,
            path: Path::of(position),
            lines: BestLines::new(),
            ply: 0,
            guesses: 0,
        };
        walk.meter.grant(1 + position.legal_moves().len() as u64);

        // A fixed depth is searched in full, even past a win: its node count is what people compare.
        let fixed = limits.time.is_none() && limits.nodes.is_none();
        let first = if fixed && !request.explain { limits.deepest() } else { 1 };
        for depth in first..=limits.deepest() {
            let Ok(found) = self.search_root(&mut walk, position.state(), depth, request.all_moves) else {
                break;
            };
            walk.meter.report();
            let complete = found.complete;
            let unsettled = deepening.record(depth, found);
            if complete || !(unsettled || fixed) {
                break;
            }
        }
        let mut analysis = deepening.finish();
        analysis.nodes = analysis.depths.last().map_or(0, |row| row.nodes);
        analysis
    }

    fn search_root<T: Tracer<G>>(
        &self,
        walk: &mut Walk<G, T>,
        state: &G::State,
        depth: u32,
        all_moves: bool,
    ) -> Deepened<G::Move> {
        let search = |walk: &mut Walk<G, T>, state: &G::State, depth| match self.algorithm {
            Algorithm::Minimax => walk.minimax(state, depth),
            Algorithm::AlphaBeta => walk.alphabeta(state, depth, -Score::INFINITY, Score::INFINITY),
        };
        walk.guesses = 0;
        walk.tracer.enter(None, state, everything());
        let mut moves = Vec::new();
        let mut score = -Score::INFINITY;
        if all_moves {
            // Each move gets a window of its own, so that its score is a value and not a bound.
            walk.visit(state, depth)?;
            for mv in walk.game.legal_moves(state) {
                let guesses = walk.guesses;
                let value =
                    walk.follow(state, mv, everything(), |walk, child| search(walk, child, depth - 1))?;
                moves.push(Scored { mv, score: value, complete: walk.guesses == guesses, pv: Vec::new() });
                if value > score {
                    score = value;
                    walk.prefer(mv);
                }
            }
        } else {
            score = search(walk, state, depth)?;
        }
        walk.tracer.leave(score);
        let pv = walk.lines.at_root().to_vec();
        Ok(Iteration { score, complete: walk.guesses == 0, pv, moves, trace: walk.tracer.take() })
    }
}

impl<G: Playable> Player<G> for Textbook<G> {
    fn choose(&mut self, position: &Position<G>, request: &Request) -> Result<Analysis<G::Move>> {
        let max = minimax_chooser(
            position,
            if self.algorithm == Algorithm::Minimax { "minimax" } else { "alphabeta" },
        )?;
        Ok(match request.trace {
            Some(deepest) => {
                self.deepen(position, request, max, Recorder::new(position.game(), max, deepest))
            }
            None => self.deepen(position, request, max, NoTrace),
        })
    }
}
