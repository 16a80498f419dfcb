//! `best`'s use of a solver: a varied choice among the best moves, their line, and every score.

use plyforge_core::{Hints, Rng, Turn};

use crate::ranking::Ranking;
use crate::solve::{Goal, Solution, Solver};
use crate::{Analysis, Clock, MoveRow, Request, Source, Verdict};

/// Turns a finished solution into an analysis, adding what the request and the clock allow.
pub(super) fn elaborate<G: Hints>(
    game: &G,
    solver: &mut dyn Solver<G>,
    state: &G::State,
    (best, score): (G::Move, f64),
    request: &Request,
    clock: &Clock,
    rng: &mut Rng,
) -> Analysis<G::Move> {
    let mut moves = game.legal_moves(state);
    rng.shuffle(&mut moves);
    // A win by the same margin may still be the slower one, so a move that ends the game goes first.
    moves.rank_by_key(|&mv| score <= 0.0 || !matches!(game.turn(&game.play(state, mv)), Turn::Over(_)));
    let mut analysis =
        Analysis::of(solver.first_reaching(state, &moves, score, clock).ok().flatten().unwrap_or(best));
    (analysis.verdict, analysis.source) = (Some(Verdict::solved(score)), Source::Solver);
    analysis.depth = solver.moves_left(state);
    if request.explain {
        analysis.pv = line(game, solver, state, analysis.best, score, clock);
    }
    if request.all_moves {
        let row = |&mv: &G::Move| {
            let score =
                if mv == analysis.best { Some(score) } else { score_of(game, solver, state, mv, clock) };
            MoveRow { mv, verdict: score.map(Verdict::solved), visits: None, wins: None }
        };
        analysis.moves = game.legal_moves(state).iter().map(row).collect();
        let score = |row: &MoveRow<G::Move>| row.verdict.map_or(f64::MIN, |verdict| verdict.score);
        analysis.moves.rank_by(|a, b| {
            score(b).total_cmp(&score(a)).then((a.mv != analysis.best).cmp(&(b.mv != analysis.best)))
        });
    }
    analysis
}

/// The move of an unfinished solution, if it is proven not to lose.
pub(super) fn safe_move<M: Copy>(solution: &Solution<M>) -> Option<M> {
    solution.best.filter(|_| solution.lower >= 0.0)
}

/// Perfect play from `first` on, for as long as the clock allows.
fn line<G: Hints>(
    game: &G,
    solver: &mut dyn Solver<G>,
    root: &G::State,
    first: G::Move,
    score: f64,
    clock: &Clock,
) -> Vec<G::Move> {
    let (mut line, mut state) = (vec![first], game.play(root, first));
    while let Turn::Seat(seat) = game.turn(&state) {
        let score = if seat == game.viewpoint(root) { score } else { -score };
        let mut moves = game.legal_moves(&state);
        moves.rank_by_key(|&mv| std::cmp::Reverse(game.promise(&state, mv)));
        let Ok(Some(mv)) = solver.first_reaching(&state, &moves, score, clock) else { break };
        line.push(mv);
        state = game.play(&state, mv);
    }
    line
}

fn score_of<G: Hints>(
    game: &G,
    solver: &mut dyn Solver<G>,
    state: &G::State,
    mv: G::Move,
    clock: &Clock,
) -> Option<f64> {
    let (seat, child) = (game.viewpoint(state), game.play(state, mv));
    match game.turn(&child) {
        Turn::Over(_) => Some(game.final_score(&child, seat, 0).points()),
        turn => solver
            .solve(&child, Goal::Score, clock)
            .score()
            .map(|score| if turn == Turn::Seat(seat) { score } else { 0.0 - score }),
    }
}
