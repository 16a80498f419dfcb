//! The player for games with chance: expectiminimax for two seats, and max-n for more.

mod expectiminimax;
mod maxn;
mod star;
mod walk;

use plyforge_core::{Game, MAX_SEATS, Position, Result, Rng, Score, Seat};

use self::walk::{ANY, Value, Values, Walk, Window, interval};
use crate::deepening::{Deepening, Iteration, Scored};
use crate::path::Path;
use crate::trace::{NoTrace, Recorder, Tracer};
use crate::{Analysis, Clock, Limits, Playable, Player, Request, SharedEvaluation, Stopped, chooser};

/// How chance nodes are cut. With more than two seats or with slips, nothing can be.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Pruning {
    #[default]
    Star2,
    Star1,
    None,
}

/// How the search is set up.
#[derive(Clone, Copy, Debug, Default)]
pub struct ExpectimaxSettings {
    /// What it may spend on a move.
    pub limits: Limits,
    /// How chance nodes are cut.
    pub pruning: Pruning,
    /// How likely an opponent is to move at random.
    pub slip: f64,
    /// Whether it draws lots among equal moves.
    pub varied: bool,
}

/// The search for the highest expected payoff.
pub struct Expectimax<G: Game> {
    evaluation: SharedEvaluation<G>,
    settings: ExpectimaxSettings,
    rng: Rng,
}

fn walk<'a, G: Playable, T>(
    position: &'a Position<G>,
    evaluation: &'a SharedEvaluation<G>,
    clock: &'a Clock,
    pruning: Pruning,
    tracer: T,
) -> Walk<'a, G, T> {
    let (game, state) = (position.game(), position.state());
    Walk {
        game,
        evaluation: &**evaluation,
        max: game.viewpoint(state),
        bounds: bounds(position),
        largest_payoff: game.largest_payoff(state),
        probes: pruning == Pruning::Star2,
        meter: clock.meter(),
        tracer,
        path: Path::of(position),
        ply: 0,
        guesses: 0,
        wins: 0,
    }
}

/// For the side to move.
fn bounds<G: Game>(position: &Position<G>) -> Window {
    let (game, state) = (position.game(), position.state());
    let (low, high) = game.payoff_bounds(state);
    if game.viewpoint(state) == Seat::FIRST { (low, high) } else { (-high, -low) }
}

/// The exact value of a game for two that cannot go on for ever, and a move that gets it unless chance is to move.
pub(crate) fn solve<G: Playable>(
    position: &Position<G>,
    clock: &Clock,
) -> Result<(f64, Option<G::Move>), Stopped> {
    let level: SharedEvaluation<G> = std::sync::Arc::new(|_: &G, _: &G::State, _: Seat| 0.0);
    let (mut walk, state) = (walk(position, &level, clock, Pruning::Star1, NoTrace), position.state());
    let player = Expectimax::new(level.clone(), ExpectimaxSettings::default());
    match chooser(position) {
        Ok(_) => player
            .root(&mut walk, state, &position.legal_moves(), u32::MAX, false)
            .map(|(found, _)| (found.score.points(), Some(found.pv[0]))),
        Err(_) => walk.star(state, u32::MAX, ANY).map(|value| (shown(value, walk.wins > 0), None)),
    }
}

/// Without the noise of rounding, nor the hair that is taken off a slow win.
fn shown(value: f64, has_wins: bool) -> f64 {
    if has_wins { (value * 1e9).round() / 1e9 + 0.0 } else { Score::estimate(value).rounded().points() }
}

impl<G: Playable> Expectimax<G> {
    /// The player.
    pub fn new(evaluation: SharedEvaluation<G>, settings: ExpectimaxSettings) -> Self {
        Expectimax { evaluation, settings, rng: Rng::new(0) }
    }

    /// Whether one side's gain is the other's loss, and the other takes it.
    fn is_minimax(&self, game: &G) -> bool {
        game.seats() == 2 && self.settings.slip == 0.0
    }

    fn deepen(
        &self,
        position: &Position<G>,
        request: &Request,
        moves: &mut [G::Move],
        tracer: impl Tracer<G>,
    ) -> Analysis<G::Move> {
        let (limits, game) = (request.limits(self.settings.limits), position.game());
        let clock = Clock::start(&limits, &request.watch);
        let mut deepening = Deepening::new(position, request, &clock);
        let mut walk = walk(position, &self.evaluation, &clock, self.settings.pruning, tracer);
        deepening.averages = true;
        walk.meter.grant(1 + moves.len() as u64);
        // Outside an analysis, nobody wants to wait while the only move is weighed.
        for depth in 1..=if moves.len() == 1 && !request.explain { 1 } else { limits.deepest() } {
            let Ok((mut found, values)) =
                self.root(&mut walk, position.state(), moves, depth, request.all_moves)
            else {
                break;
            };
            walk.meter.report();
            // The best move so far goes first, which gives the others a window to be cut by.
            let best = moves.iter().position(|&mv| mv == found.pv[0]).unwrap_or(0);
            moves[..=best].rotate_right(1);
            // A win in a game without chance has a unit of its own in `solve`, which this search does not give.
            let is_solved =
                self.settings.slip == 0.0 && (game.has_chance(position.state()) || walk.wins == 0);
            let is_complete = found.complete;
            found.complete &= is_solved;
            found.moves.iter_mut().for_each(|it| it.complete &= is_solved);
            deepening.record(depth, found);
            if game.seats() > 2 {
                let values = values[..game.seats()].iter();
                deepening.analysis.scores = values.map(|&value| shown(value, walk.wins > 0)).collect();
            }
            if is_complete {
                break;
            }
        }
        let mut analysis = deepening.finish();
        analysis.nodes = analysis.depths.last().map_or(0, |row| row.nodes);
        analysis
    }

    fn root<T: Tracer<G>>(
        &self,
        walk: &mut Walk<G, T>,
        state: &G::State,
        moves: &[G::Move],
        depth: u32,
        all_moves: bool,
    ) -> Result<(Iteration<G::Move>, Values), Stopped> {
        let (max, ExpectimaxSettings { pruning, slip, .. }) = (walk.max, self.settings);
        let (mut best, mut rows) = ((moves[0], [f64::NEG_INFINITY; MAX_SEATS]), Vec::new());
        walk.guesses = 0;
        walk.tracer.enter(None, state, interval(ANY));
        walk.visit(state, depth)?;
        for &mv in moves {
            let (guesses, is_cut) = (walk.guesses, pruning != Pruning::None && self.is_minimax(walk.game));
            let window = if is_cut && !all_moves { (best.1.of(max), f64::INFINITY) } else { ANY };
            let values = walk.follow(state, mv, window, |walk, child| match is_cut {
                true => walk.star(child, depth - 1, window).map(|value| [value; MAX_SEATS]),
                false if self.is_minimax(walk.game) => {
                    walk.expectiminimax(child, depth - 1).map(|value| [value; MAX_SEATS])
                }
                false => walk.maxn(child, depth - 1, slip),
            })?;
            rows.extend(all_moves.then(|| Scored {
                mv,
                score: Score::estimate(shown(values.of(max), walk.wins > 0)),
                complete: walk.guesses == guesses,
                pv: Vec::new(),
            }));
            if values.of(max) > best.1.of(max) {
                best = (mv, values);
            }
        }
        let score = Score::estimate(shown(best.1.of(max), walk.wins > 0));
        walk.tracer.leave(score);
        let (complete, trace) = (walk.guesses == 0, walk.tracer.take());
        Ok((Iteration { score, complete, pv: vec![best.0], moves: rows, trace }, best.1))
    }
}

impl<G: Playable> Player<G> for Expectimax<G> {
    fn choose(&mut self, position: &Position<G>, request: &Request) -> Result<Analysis<G::Move>> {
        let (max, game, mut moves) = (chooser(position)?, position.game(), position.legal_moves());
        if self.settings.varied {
            self.rng.shuffle(&mut moves);
        }
        Ok(match request.trace {
            Some(deepest) => {
                let bounds = self.is_minimax(game).then(|| interval(bounds(position)));
                self.deepen(position, request, &mut moves, Recorder::new(game, max, deepest).within(bounds))
            }
            None => self.deepen(position, request, &mut moves, NoTrace),
        })
    }

    fn new_game(&mut self, seed: u64) {
        self.rng = Rng::new(seed);
    }
}
