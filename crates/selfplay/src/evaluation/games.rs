//! Self-play for an evaluation, and the labels of its positions.
//!
//! Near the end a label is the exact score. Before that it is a lambda-return: the position's search
//! score, moved part of the way to the next position's label.

use std::ops::Range;

use plyforge_core::{Horizon, Position, Result, Rng, Seat, bail};
use plyforge_search::solve::{Goal, MakeSolver, Solver, SolverSettings};
use plyforge_search::{
    AnyPosition, Assessment, Clock, Estimate, Limits, Playable, Player, Request, SharedEvaluation,
    Techniques, Tuned, TunedSettings, Verdict,
};
use rayon::prelude::*;

use crate::learning::{Round, Unfinished};

/// A state, and what it is worth to the side to move.
pub(super) type Example<G> = (<G as plyforge_core::Game>::State, f32);

/// Games are handed to the threads this many at a time. The first of each batch is held out.
pub(super) const GAMES_PER_BATCH: u64 = 20;

/// The examples of each game of each batch.
pub(super) type Batches<G> = Vec<Vec<Vec<Example<G>>>>;

/// A game ends early once the search expects this much of a win. One game in so many goes on, to show how it is won.
const RESIGNATION: f32 = 0.99;
const PLAYED_OUT: u64 = 7;

/// What plays a round's games.
pub(super) struct SelfPlay<G: Playable> {
    pub game: G,
    pub solver: MakeSolver<G>,
    pub evaluation: SharedEvaluation<G>,
    /// That of the [model](super::Model::unit).
    pub unit: Option<f64>,
}

impl<G: Playable> SelfPlay<G> {
    /// Plays the games with these numbers.
    pub fn play(&self, round: &Round, games: Range<u64>) -> Result<Batches<G>> {
        let play_batch = |first: u64| {
            let search = match round.other_player {
                Some(teacher) => teacher()?.into_typed(),
                None => Box::new(searcher(&self.game, &self.evaluation, round.settings.depth)?),
            };
            let solver = (self.solver)(&self.game, &SolverSettings { threads: 1, hash: 1 })?;
            let mut worker = Worker { game: &self.game, unit: self.unit, round, search, solver };
            (first..games.end.min(first + GAMES_PER_BATCH))
                .map_while(|number| worker.play(number).transpose())
                .collect()
        };
        let firsts = Vec::from_iter(games.clone().step_by(GAMES_PER_BATCH as usize));
        firsts.into_par_iter().with_max_len(1).map(play_batch).collect()
    }
}

/// The search that plays the games and is rated.
pub(super) fn searcher<G: Playable>(
    game: &G,
    evaluation: &SharedEvaluation<G>,
    depth: u32,
) -> Result<Tuned<G>> {
    // A sound evaluation seldom needs so many nodes. A new one is noise, under which captures can branch without end.
    let nodes = 1000 << (3 * depth / 2);
    let limits = Limits { depth: Some(depth), nodes: Some(nodes), time: None };
    let settings = TunedSettings {
        limits,
        threads: 1,
        hash: None,
        techniques: Techniques::default(),
        selectivity: game.selectivity(),
        varied: true,
    };
    let mut search = Tuned::new(evaluation.clone(), settings)?;
    search.selective = evaluation.clone().selective(game)?;
    Ok(search)
}

/// A turn that was searched.
struct Step {
    ply: usize,
    /// For the first seat.
    value: f32,
    /// The share of its label that later turns decide.
    lambda: f32,
    /// Whether a search would evaluate the state as it stands.
    is_quiet: bool,
}

/// One thread's players.
struct Worker<'a, G: Playable> {
    game: &'a G,
    unit: Option<f64>,
    round: &'a Round<'a>,
    search: Box<dyn Player<G>>,
    solver: Option<Box<dyn Solver<G>>>,
}

impl<G: Playable> Worker<'_, G> {
    /// The best move, the position's value in the unit of a label, and whether that is exact.
    fn think(&mut self, position: &Position<G>) -> Result<(G::Move, f32, bool)> {
        let (state, exact) = (position.state(), self.round.settings.exact);
        let is_near_end = position.game().moves_left(state).is_some_and(|left| left <= exact);
        let solver = if is_near_end { self.solver.as_mut() } else { None };
        let solution = solver.map(|solver| solver.solve(state, Goal::Score, &Clock::unlimited()));
        let (best, verdict) = match solution.and_then(|it| it.best.zip(it.score())) {
            Some((best, score)) => (best, Some(Verdict::solved(score))),
            None => {
                let mut request = Request::watched(self.round.watch);
                request.score_forced_move = true;
                self.search.choose(position, &request).map(|analysis| (analysis.best, analysis.verdict))?
            }
        };
        let Some(verdict) = verdict else { bail!("the teacher gives no score to learn from") };
        let value = match (verdict.assessment(), self.unit) {
            (Assessment::Estimated(Estimate::Payoff(_)), None) => {
                bail!("the teacher gives expected payoffs, where final scores are needed")
            }
            (Assessment::Estimated(Estimate::Evaluation(points)), Some(unit)) => (points / unit).tanh(),
            _ => self.label(verdict.score),
        };
        Ok((best, value as f32, verdict.exact))
    }

    /// The label for a payoff or a final score.
    fn label(&self, score: f64) -> f64 {
        if self.unit.is_some() { score.clamp(-1.0, 1.0) } else { score }
    }

    /// The examples of the game with this number, unless it is given up.
    fn play(&mut self, number: u64) -> Result<Option<Vec<Example<G>>>> {
        let (game, settings) = (self.game, self.round.settings);
        let mut position = AnyPosition::erase(Position::new(game.clone()));
        let mut rng = Rng::stream(settings.seed(), number);
        let (mut steps, mut resigned_at) = (Vec::new(), None);
        let for_first = |state: &G::State| if game.viewpoint(state) == Seat::FIRST { 1.0 } else { -1.0 };
        position.play_randomly(rng.below(settings.random_plies + 1), &mut rng);
        self.search.new_game(rng.bits());
        let ending = position.play_to_end(&mut rng, |position, _, rng| {
            let position = position.typed_mut::<G>()?;
            let (moves, state) = (position.legal_moves(), position.state());
            let horizon = game.horizon(state);
            if moves.len() == 1 && horizon == Horizon::Forced {
                position.play(moves[0]);
                return Ok(());
            }
            let (best, value, is_exact) = self.think(position)?;
            if (self.round.is_over)() {
                return Err(Unfinished::Abandoned);
            }
            let made = if rng.unit() < settings.explore { moves[rng.below(moves.len())] } else { best };
            // What follows a random move says nothing about the position before it.
            let lambda = if made == best && !is_exact { settings.lambda_of(number) } else { 0.0 };
            let is_quiet = match horizon {
                Horizon::Quiet => !game.is_pass(best),
                _ => horizon == Horizon::Optional && game.may_reduce(state, best),
            };
            let value = for_first(state) * value;
            steps.push(Step { ply: position.moves().len(), value, lambda, is_quiet });
            if self.unit.is_some() && value.abs() >= RESIGNATION && !number.is_multiple_of(PLAYED_OUT) {
                resigned_at = Some(value);
                return Err(Unfinished::Abandoned);
            }
            position.play(made);
            Ok(())
        });
        if Unfinished::unless_abandoned(ending)?.is_none() && resigned_at.is_none() {
            return Ok(None);
        }
        let position = position.typed::<G>()?;

        let result = || self.label(game.final_score(position.state(), Seat::FIRST, 0).points()) as f32;
        let (mut label, mut examples) = (resigned_at.unwrap_or_else(result), Vec::new());
        for Step { ply, value, lambda, is_quiet } in steps.into_iter().rev() {
            label = value + lambda * (label - value);
            let state = &position.states()[ply];
            examples.extend(is_quiet.then(|| (state.clone(), for_first(state) * label)));
        }
        Ok(Some(examples))
    }
}
