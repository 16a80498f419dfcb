//! `best`'s use of a solver: it tries to solve the position, and leaves the rest of the time to a search.

use plyforge_core::{Hints, Rng, Turn};

use super::move_search::{MoveSearch, rest, solver_share};
use crate::ranking::Ranking;
use crate::solve::{Goal, Solution, Solver};
use crate::{Analysis, Clock, Limits, MoveRow, MoveTask, Outcome, Proof, Source, Verdict};

/// A rough speed, to turn time into nodes when judging whether to try the solver at all.
const SOLVER_NODES_A_SECOND: f64 = 2e7;

pub(super) struct SolverFirst<G> {
    pub solver: Box<dyn Solver<G>>,
    pub threads: usize,
    pub search: Box<dyn MoveSearch<G>>,
    pub rng: Rng,
}

impl<G: Hints> MoveSearch<G> for SolverFirst<G> {
    fn choose_among(&mut self, task: MoveTask<G>) -> Analysis<G::Move> {
        let (state, limits) = (task.position.state(), &task.limits);
        if task.is_forced() || !self.is_worth_trying(task.position.game(), state, limits) {
            return self.search.choose_among(task);
        }
        let clock = Clock::start(&solver_share(limits), &task.request.watch);
        let solution = self.solver.solve(state, Goal::Score, &clock);
        let mut analysis = match solution.best.zip(solution.score()) {
            Some((best, score)) => self.explain_solution(&task, best, score, &clock),
            None => self.choose_unsolved(MoveTask { limits: rest(limits, &clock), ..task }, &solution),
        };
        analysis.bound_moves();
        (analysis.nodes, analysis.seconds) = (analysis.nodes + clock.nodes(), clock.seconds());
        analysis
    }

    fn reset(&mut self, seed: u64) {
        self.rng = Rng::stream(seed, 1);
        self.search.reset(seed);
        self.solver.clear();
    }
}

impl<G: Hints> SolverFirst<G> {
    fn is_worth_trying(&self, game: &G, state: &G::State, limits: &Limits) -> bool {
        let by_time =
            limits.time.map(|time| (time.as_secs_f64() * SOLVER_NODES_A_SECOND) as u64 * self.threads as u64);
        let nodes = limits.nodes.into_iter().chain(by_time).min().unwrap_or(u64::MAX);
        // A selective search sees to the end as well, so the solver has to be surer of getting there.
        let nodes = if self.search.is_selective() { nodes / 6 } else { nodes };
        game.moves_left(state) <= Some(limits.deepest()) && self.solver.is_within_reach(state, nodes)
    }

    /// Chooses by the search, but heeds what the solver proved before its time ran out.
    fn choose_unsolved(&mut self, mut task: MoveTask<G>, solution: &Solution<G::Move>) -> Analysis<G::Move> {
        // If the margin of a loss counts, the losing moves stay: one of them may lose least.
        let skips_losses = (1..task.moves.len()).contains(&solution.losing.len())
            && !task.request.all_moves
            && !task.position.game().margin_can_grow();
        task.moves.retain(|mv| !(skips_losses && solution.losing.contains(mv)));
        let mut analysis = self.search.choose_among(task);
        if skips_losses
            && let Some(verdict) = analysis.verdict.as_mut().filter(|it| it.outcome == Some(Outcome::Loss))
        {
            // A move that was dropped may lose more slowly.
            (verdict.exact, verdict.plies) = (false, None);
        }
        let is_settled = analysis.verdict.is_some_and(|it| it.exact || it.outcome == Some(Outcome::Win));
        if !is_settled
            && solution.lower >= 0.0
            && let Some(safe) = solution.best
        {
            // A proof outranks an opinion. The score is the least that the move is proven to get.
            let verdict = match solution.lower {
                0.0 => Verdict::estimate(0.0),
                margin => Verdict::proven(Proof::bound(margin), None),
            };
            analysis.overrule(safe, Some(verdict), Source::Solver);
        }
        analysis
    }

    /// Turns a finished solution into an analysis, adding what the request and the clock allow.
    fn explain_solution(
        &mut self,
        task: &MoveTask<G>,
        best: G::Move,
        score: f64,
        clock: &Clock,
    ) -> Analysis<G::Move> {
        let (game, state, request) = (task.position.game(), task.position.state(), task.request);
        let mut moves = game.legal_moves(state);
        self.rng.shuffle(&mut moves);
        // A win by the same margin may still be the slower one, so a move that ends the game goes first.
        moves.rank_by_key(|&mv| score <= 0.0 || !matches!(game.turn(&game.play(state, mv)), Turn::Over(_)));
        let first = self.solver.first_reaching(state, &moves, score, clock);
        let mut analysis = Analysis::of(first.ok().flatten().unwrap_or(best));
        (analysis.verdict, analysis.source) = (Some(Verdict::solved(score)), Source::Solver);
        analysis.depth = game.moves_left(state).unwrap_or(0);
        if request.explain {
            analysis.pv = self.line(game, state, analysis.best, score, clock);
        }
        if request.all_moves {
            let row = |&mv: &G::Move| {
                let score =
                    if mv == analysis.best { Some(score) } else { self.score_of(game, state, mv, clock) };
                let verdict = score.map(Verdict::solved);
                MoveRow { mv, verdict, visits: None, wins: None, pv: Vec::new(), details: None }
            };
            analysis.moves = game.legal_moves(state).iter().map(row).collect();
            let score = |row: &MoveRow<G::Move>| row.verdict.map_or(f64::MIN, |verdict| verdict.score);
            analysis.moves.rank_by(|a, b| {
                score(b).total_cmp(&score(a)).then((a.mv != analysis.best).cmp(&(b.mv != analysis.best)))
            });
        }
        analysis
    }

    /// Perfect play from `first` on, for as long as the clock allows.
    fn line(&mut self, game: &G, root: &G::State, first: G::Move, score: f64, clock: &Clock) -> Vec<G::Move> {
        let (mut line, mut state) = (vec![first], game.play(root, first));
        while let Turn::Seat(seat) = game.turn(&state) {
            let score = if seat == game.viewpoint(root) { score } else { -score };
            let mut moves = game.legal_moves(&state);
            moves.rank_by_key(|&mv| std::cmp::Reverse(game.promise(&state, mv)));
            let Ok(Some(mv)) = self.solver.first_reaching(&state, &moves, score, clock) else { break };
            line.push(mv);
            state = game.play(&state, mv);
        }
        line
    }

    fn score_of(&mut self, game: &G, state: &G::State, mv: G::Move, clock: &Clock) -> Option<f64> {
        let (seat, child) = (game.viewpoint(state), game.play(state, mv));
        match game.turn(&child) {
            Turn::Over(_) => Some(game.final_score(&child, seat, 0).points()),
            turn => self
                .solver
                .solve(&child, Goal::Score, clock)
                .score()
                .map(|score| if turn == Turn::Seat(seat) { score } else { 0.0 - score }),
        }
    }
}
