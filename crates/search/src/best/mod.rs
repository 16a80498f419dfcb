//! `best`: the solver where the end is within reach, and the tuned search elsewhere.

mod endgame;
mod guided;
mod levels;
mod solving;

use std::sync::Arc;
use std::time::Duration;

use plyforge_core::{InputError, Moves, Position, Rng};

use self::levels::Level;
pub use self::levels::STRONGEST_LEVEL;
use crate::net::{Lookahead, Model, Net, NetworkEvaluator, USUAL_TREE};
use crate::patterns::Learned;
use crate::player::{chooser, is_duel};
use crate::solve::{Goal, Solution, Solver, SolverSettings};
use crate::{
    Analysis, Clock, Expectimax, ExpectimaxSettings, Limits, Mcts, MctsSettings, Outcome, Parts, Playable,
    Player, Proof, Request, SharedEvaluation, Source, Tuned, TunedSettings, Verdict,
};

/// The share of a move's budget that the solver gets before the search takes over.
const SOLVER_SHARE: f64 = 0.7;
/// A rough speed, to turn time into nodes when judging whether to try the solver at all.
const SOLVER_NODES_A_SECOND: f64 = 2e7;

/// What a game's players have learned, for `best` to use.
pub struct Knowledge<G: Playable> {
    /// The evaluation of its searches.
    pub evaluation: SharedEvaluation<G>,
    /// The same evaluation, if it is by patterns.
    pub patterns: Option<Arc<dyn Learned<G>>>,
    /// The network that comes with the game.
    pub network: Option<Arc<Model>>,
}

/// The strongest player for a game, or one of nine weaker ones.
pub struct Best<G: Playable> {
    level: Level,
    limits: Limits,
    threads: usize,
    search: Tuned<G>,
    solver: Option<Box<dyn Solver<G>>>,
    /// Judges in the search's place, where nothing is proven.
    guide: Option<Net<G>>,
    /// For games with chance or more than two seats: expectimax if the evaluation gives expected payoffs, and else MCTS.
    chance_search: Box<dyn Player<G>>,
    /// Takes the chance search's place if the game has a network, except for a trace.
    learned: Option<Lookahead<G>>,
    /// The share of such moves that are chosen at random.
    careless: f64,
    rng: Rng,
}

impl<G: Playable> Best<G> {
    /// The player at a level from 1 to 10. Its tables share `hash` megabytes.
    pub fn new(
        game: &G,
        Knowledge { evaluation, patterns, network }: Knowledge<G>,
        level: usize,
        limits: Limits,
        threads: usize,
        hash: Option<usize>,
    ) -> Result<Self, InputError> {
        crate::memory::check(hash.unwrap_or(0))?;
        let (strength, level) = (level, Level::new(level));
        let (dicey, has_evaluation) = (Level::with_chance(strength), game.evaluation_scale().is_none());
        let averaging = ExpectimaxSettings {
            limits: dicey.within(limits),
            varied: true,
            ..ExpectimaxSettings::default()
        };
        let limits = level.within(limits);
        let hash = hash.map(|hash| limits.usable_hash(hash, threads));
        let search = TunedSettings {
            limits,
            threads,
            hash: hash.map(|hash| hash.div_ceil(4)),
            parts: Parts::default(),
            varied: true,
        };
        let tree = search.hash.unwrap_or(USUAL_TREE);
        let guide = network.clone().filter(|_| is_duel(game, &game.start()));
        let guide = guide.map(|model| Net::new(game, model, limits, None, tree));
        let others = |hash: usize| hash.div_ceil(4) * (1 + usize::from(guide.is_some()));
        let solver_hash =
            hash.map_or(search.table_bytes() >> 19, |hash| hash.saturating_sub(others(hash))).max(1);
        let sims = (strength < STRONGEST_LEVEL)
            .then(|| 3u64.pow(strength as u32 + 1).min(limits.nodes.unwrap_or(u64::MAX)));
        let sampling = Limits { depth: None, nodes: sims.or(limits.nodes), ..limits };
        let defaults = MctsSettings::default();
        let selective = patterns.filter(|_| level.uses_solver).map(|patterns| patterns.selective(game));
        Ok(Best {
            level,
            limits,
            threads,
            search: Tuned::new(evaluation.clone(), search)?.with_selective(selective.transpose()?.flatten()),
            solver: if level.uses_solver {
                game.solver(&SolverSettings { threads, hash: solver_hash })?
            } else {
                None
            },
            guide,
            learned: network.map(|model| Lookahead {
                evaluator: NetworkEvaluator::new(game.clone(), model),
                limits: Limits {
                    depth: Some(1).filter(|_| strength < STRONGEST_LEVEL).or(averaging.limits.depth),
                    ..averaging.limits
                },
                rng: Rng::new(0),
            }),
            chance_search: match has_evaluation {
                true => Box::new(Expectimax::new(evaluation, averaging)),
                false => Box::new(Mcts::new(MctsSettings {
                    limits: sampling,
                    threads,
                    hash: hash.unwrap_or(defaults.hash),
                    ..defaults
                })?),
            },
            careless: if has_evaluation { dicey.slips } else { 0.0 },
            rng: Rng::new(0),
        })
    }

    /// A careless move: any that the level's search does not see losing, unless it sees a win.
    fn slip(&mut self, position: &Position<G>, request: &Request) -> Analysis<G::Move> {
        let all_moves = Request { watch: request.watch.clone(), all_moves: true, ..*request };
        let limits = request.limits_at(position, self.limits);
        let mut analysis = self.search.search(position, &all_moves, &limits, position.legal_moves(), None);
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
        analysis
    }

    /// Chooses among `moves` without the solver.
    fn choose_by_search(
        &mut self,
        position: &Position<G>,
        request: &Request,
        limits: &Limits,
        moves: Moves<G::Move>,
    ) -> Analysis<G::Move> {
        match self.guide.as_mut().filter(|_| guided::suits(request, limits)) {
            Some(net) => guided::choose(&mut self.search, net, position, request, limits, moves),
            None => self.search.search(position, request, limits, moves, None),
        }
    }

    /// Gives the solver its share of the budget and, if that is not enough, the search the rest.
    fn solve_or_search(&mut self, position: &Position<G>, request: &Request) -> Analysis<G::Move> {
        let (game, state, limits) =
            (position.game(), position.state(), request.limits_at(position, self.limits));
        let (moves, nodes) = (position.legal_moves(), self.solver_nodes(&limits));
        let is_worth_trying = |solver: &dyn Solver<G>| {
            solver.moves_left(state) <= limits.deepest() && solver.is_within_reach(state, nodes)
        };
        // Only the search can be traced, and a game need not wait for its only move to be solved.
        let wanted = request.trace.is_none()
            && (moves.len() > 1 || !request.skips_forced_move() || limits.time.is_none());
        let Some(solver) = self.solver.as_deref_mut().filter(|solver| wanted && is_worth_trying(*solver))
        else {
            return match game.endgames().filter(|_| self.level.uses_solver && request.trace.is_none()) {
                Some(tables) => endgame::choose(&mut self.search, tables, position, request, &limits),
                None => self.choose_by_search(position, request, &limits, moves),
            };
        };

        let clock = Clock::start(&solver_share(&limits), &request.watch);
        let solution = solver.solve(state, Goal::Score, &clock);
        let mut analysis = match solution.best.zip(solution.score()) {
            Some(solved) => solving::elaborate(game, solver, state, solved, request, &clock, &mut self.rng),
            None => self.choose_unsolved(position, request, &rest(&limits, &clock), &solution),
        };
        analysis.bound_moves();
        (analysis.nodes, analysis.seconds) = (analysis.nodes + clock.nodes(), clock.seconds());
        analysis
    }

    /// The nodes that the solver can count on within these limits.
    fn solver_nodes(&self, limits: &Limits) -> u64 {
        let by_time =
            limits.time.map(|time| (time.as_secs_f64() * SOLVER_NODES_A_SECOND) as u64 * self.threads as u64);
        let nodes = limits.nodes.into_iter().chain(by_time).min().unwrap_or(u64::MAX);
        // A selective search sees to the end as well, so the solver has to be surer of getting there.
        if self.search.is_selective() { nodes / 6 } else { nodes }
    }

    /// Chooses without the solver, but heeds what it proved before its time ran out.
    fn choose_unsolved(
        &mut self,
        position: &Position<G>,
        request: &Request,
        limits: &Limits,
        solution: &Solution<G::Move>,
    ) -> Analysis<G::Move> {
        let (game, mut moves) = (position.game(), position.legal_moves());
        // Where a loss has a size, the least of them may be among those that are proven.
        let drops = (1..moves.len()).contains(&solution.losing.len())
            && !request.all_moves
            && !game.margin_can_grow();
        moves.retain(|mv| !(drops && solution.losing.contains(mv)));
        let mut analysis = self.choose_by_search(position, request, limits, moves);
        if let Some(verdict) =
            analysis.verdict.as_mut().filter(|it| drops && it.outcome == Some(Outcome::Loss))
        {
            // A move that was dropped may lose more slowly.
            (verdict.exact, verdict.plies) = (false, None);
        }
        let is_settled = analysis.verdict.is_some_and(|it| it.exact || it.outcome == Some(Outcome::Win));
        if let Some(safe) = solving::safe_move(solution).filter(|_| !is_settled && !request.all_moves) {
            // A proof outranks an opinion. The score is the least that the move is proven to get.
            analysis.verdict = Some(if solution.lower > 0.0 {
                Verdict::proven(Proof::bound(solution.lower), None)
            } else {
                Verdict::estimate(0.0)
            });
            (analysis.best, analysis.pv, analysis.source) = (safe, vec![safe], Source::Solver);
        }
        analysis
    }
}

fn solver_share(limits: &Limits) -> Limits {
    Limits {
        depth: None,
        time: limits.time.map(|time| time.mul_f64(SOLVER_SHARE)),
        nodes: limits.nodes.map(|nodes| (nodes as f64 * SOLVER_SHARE) as u64),
    }
}

/// What is left of a move's limits after the work on this clock.
fn rest(limits: &Limits, clock: &Clock) -> Limits {
    Limits {
        time: limits.time.map(|time| time.saturating_sub(Duration::from_secs_f64(clock.seconds()))),
        nodes: limits.nodes.map(|nodes| nodes.saturating_sub(clock.nodes())),
        ..*limits
    }
}

impl<G: Playable> Player<G> for Best<G> {
    fn choose(&mut self, position: &Position<G>, request: &Request) -> Result<Analysis<G::Move>, InputError> {
        chooser(position)?;
        if !is_duel(position.game(), position.state()) {
            match self.rng.unit() < self.careless {
                true => Ok(Analysis::of(position.game().random_move(position.state(), &mut self.rng))),
                false => match self.learned.as_mut().filter(|_| request.trace.is_none()) {
                    Some(learned) => learned.choose(position, request),
                    None => self.chance_search.choose(position, request),
                },
            }
        } else if self.rng.unit() < self.level.slips {
            Ok(self.slip(position, request))
        } else {
            Ok(self.solve_or_search(position, request))
        }
    }

    fn new_game(&mut self, seed: u64) {
        self.rng = Rng::new(seed);
        self.search.new_game(self.rng.bits());
        self.chance_search.new_game(self.rng.bits());
        self.guide.iter_mut().for_each(|guide| guide.new_game(seed));
        self.learned.iter_mut().for_each(|learned| learned.new_game(seed));
        self.solver.iter_mut().for_each(|solver| solver.clear());
    }
}
