//! Self-play for pattern tables, and the labels of its positions.
//!
//! Near the end a label is the exact score. Before that it is a lambda-return: the position's search
//! score, moved part of the way to the next position's label.

use std::ops::Range;
use std::sync::Arc;

use plyforge_core::{Horizon, InputError, Position, Result, Rng, Seat, input_error};
use plyforge_eval::Tables;
use plyforge_search::patterns::{Layout, Learned, Patterns, layout};
use plyforge_search::solve::{Goal, MakeSolver, Solver, SolverSettings};
use plyforge_search::{
    AnyPosition, Clock, Limits, Playable, Player, Request, Techniques, Tuned, TunedSettings, Verdict,
};
use rayon::prelude::*;

use crate::learning::{Round, Unfinished};

/// A state, and what it is worth to the side to move.
pub(super) type Example<G> = (<G as plyforge_core::Game>::State, f32);

/// Games are handed to the threads this many at a time. The first of each batch is held out.
pub(super) const GAMES_PER_BATCH: u64 = 20;

/// The examples of each game of each batch.
type Batches<E> = Vec<Vec<Vec<E>>>;

/// Plays the games with these numbers.
pub(super) fn play<G: Patterns>(
    game: &G,
    solver: MakeSolver<G>,
    tables: &Tables,
    round: &Round,
    games: Range<u64>,
) -> Result<Batches<Example<G>>> {
    let (layout, learned) = (layout(game)?, game.learned(tables.clone()));
    let play_batch = |first: u64| {
        let search = searcher(game, &learned, round.settings.depth)?;
        let solver = solver(game, &SolverSettings { threads: 1, hash: 1 })?;
        let mut worker = Worker { game, layout, round, search, solver };
        (first..games.end.min(first + GAMES_PER_BATCH))
            .map_while(|number| worker.play(number).transpose())
            .collect()
    };
    let firsts = Vec::from_iter(games.clone().step_by(GAMES_PER_BATCH as usize));
    firsts.into_par_iter().with_max_len(1).map(play_batch).collect()
}

fn map_examples<A, B>(batches: &Batches<A>, change: impl Fn(&A) -> Result<B>) -> Result<Batches<B>> {
    batches
        .iter()
        .map(|batch| batch.iter().map(|game| game.iter().map(&change).collect()).collect())
        .collect()
}

fn garbled(error: postcard::Error) -> InputError {
    input_error!("a task's examples are garbled: {error}")
}

/// Examples as they travel from a cluster.
pub(super) fn pack<G: Playable>(game: &G, batches: &Batches<Example<G>>) -> Result<Vec<u8>> {
    postcard::to_stdvec(&map_examples(batches, |(state, label)| Ok((game.write_position(state), *label)))?)
        .map_err(garbled)
}

/// The examples again.
pub(super) fn unpack<G: Playable>(game: &G, bytes: &[u8]) -> Result<Batches<Example<G>>> {
    let batches: Batches<(&str, f32)> = postcard::from_bytes(bytes).map_err(garbled)?;
    map_examples(&batches, |&(text, label)| Ok((game.read_position(text)?, label)))
}

/// The search that plays the games and is rated.
pub(super) fn searcher<G: Playable>(game: &G, learned: &Arc<dyn Learned<G>>, depth: u32) -> Result<Tuned<G>> {
    let limits = Limits { depth: Some(depth), ..Limits::default() };
    let settings =
        TunedSettings { limits, threads: 1, hash: None, techniques: Techniques::default(), varied: true };
    let mut search = Tuned::new(learned.clone(), settings)?;
    search.selective = learned.clone().selective(game)?;
    Ok(search)
}

/// A turn that was searched.
struct Step {
    ply: usize,
    /// For the first seat.
    value: f32,
    /// The share of its label that later turns decide.
    lambda: f32,
}

/// One thread's players.
struct Worker<'a, G: Playable> {
    game: &'a G,
    layout: Layout,
    round: &'a Round<'a>,
    search: Tuned<G>,
    solver: Option<Box<dyn Solver<G>>>,
}

impl<G: Playable> Worker<'_, G> {
    /// The best move, and the position's value in the unit of a label.
    fn think(&mut self, position: &Position<G>) -> Result<(G::Move, Verdict)> {
        let (state, exact) = (position.state(), self.round.settings.exact);
        let is_near_end = position.game().moves_left(state).is_some_and(|left| left <= exact);
        let solver = if is_near_end { self.solver.as_mut() } else { None };
        let solution = solver.map(|solver| solver.solve(state, Goal::Score, &Clock::unlimited()));
        let (best, mut verdict) = match solution.and_then(|it| it.best.zip(it.score())) {
            Some((best, score)) => (best, Verdict::solved(score)),
            None => {
                let analysis = self.search.choose(position, &Request::default())?;
                (analysis.best, analysis.verdict.unwrap_or(Verdict::estimate(0.0)))
            }
        };
        if !self.layout.is_final_score && verdict.outcome.is_none() {
            verdict.score = verdict.score.tanh();
        }
        Ok((best, verdict))
    }

    /// The examples of the game with this number, unless it is given up.
    fn play(&mut self, number: u64) -> Result<Option<Vec<Example<G>>>> {
        let (game, settings) = (self.game, self.round.settings);
        let mut position = AnyPosition::erase(Position::new(game.clone()));
        let mut rng = Rng::stream(settings.seed(), number);
        let mut steps = Vec::new();
        let for_first = |state: &G::State| if game.viewpoint(state) == Seat::FIRST { 1.0 } else { -1.0 };
        position.play_randomly(rng.below(settings.random_plies + 1), &mut rng);
        self.search.new_game(rng.bits());
        let ending = position.play_to_end(&mut rng, |position, _, rng| {
            if (self.round.is_over)() {
                return Err(Unfinished::Abandoned);
            }
            let position = position.typed_mut::<G>()?;
            let (moves, state) = (position.legal_moves(), position.state());
            if moves.len() == 1 && game.horizon(state) != Horizon::Quiet {
                position.play(moves[0]);
                return Ok(());
            }
            let (best, verdict) = self.think(position)?;
            let made = if rng.unit() < settings.explore { moves[rng.below(moves.len())] } else { best };
            // What follows a random move says nothing about the position before it.
            let lambda = if made == best && !verdict.exact { settings.lambda_of(number) } else { 0.0 };
            let value = for_first(state) * verdict.score as f32;
            steps.push(Step { ply: position.moves().len(), value, lambda });
            position.play(made);
            Ok(())
        });
        let Some(_) = Unfinished::unless_abandoned(ending)? else { return Ok(None) };
        let position = position.typed::<G>()?;

        let (mut label, mut examples) =
            (game.final_score(position.state(), Seat::FIRST, 0).points() as f32, Vec::new());
        for Step { ply, value, lambda } in steps.into_iter().rev() {
            label = value + lambda * (label - value);
            // A search evaluates nothing else.
            let state = &position.states()[ply];
            if game.horizon(state) == Horizon::Quiet && !game.is_pass(position.moves()[ply]) {
                examples.push((state.clone(), for_first(state) * label));
            }
        }
        Ok(Some(examples))
    }
}
