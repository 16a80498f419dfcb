//! The solver against plain searches, on positions that no game would reach as well as on those of games.

use plyforge_core::simd::{Level, Portable};
use plyforge_core::{Game, Position, Rng, Seat, Turn};
use plyforge_search::{Limits, Watch};

use super::rules::Rules;
use super::*;
use crate::board::each;
use crate::tests::{game, variants};

/// Discs at random, with this many empty squares. One side often has nearly all, which makes passes and wipe-outs.
pub(super) fn scattered(game: &Othello, empties: usize, rng: &mut Rng) -> Discs {
    let mut squares = Vec::from_iter(each(game.board.squares));
    rng.shuffle(&mut squares);
    let share = [0.5, 0.5, 0.3, 0.7, 0.06, 0.94][rng.below(6)];
    let taken = squares[empties..].iter().map(|square| 1 << square);
    let own = taken.clone().filter(|_| rng.unit() < share).sum::<u64>();
    Discs { own, other: taken.sum::<u64>() ^ own }
}

pub(super) fn value_by_minimax(game: &Othello, discs: Discs) -> i32 {
    let rules = Rules::new(game, Portable);
    let best =
        each(rules.moves(discs)).map(|square| -value_by_minimax(game, rules.play(discs, square))).max();
    best.or_else(|| rules.ending(discs)).unwrap_or_else(|| -value_by_minimax(game, discs.passed()))
}

/// Unfinished positions whose children are searched by the tree, the larger ones with subtrees to share.
fn problems(game: &Othello, count: usize, rng: &mut Rng) -> Vec<State> {
    let mut problem = |index: usize| {
        let empties = MOST_EMPTIES_DEPTH_FIRST as usize + 2 + index % 4;
        let mut position = Position::new(game.clone());
        position.play_randomly(game.board.area as usize - 4 - empties, rng);
        // Scattered discs leave many more moves than a game does, unless one side has few.
        let mut discs = std::iter::repeat_with(|| scattered(game, empties, rng));
        let is_lopsided = |discs: &Discs| discs.own.count_ones().min(discs.other.count_ones()) <= 3;
        let Discs { own, other } = discs.find(is_lopsided).unwrap();
        if index.is_multiple_of(3) { game.state(own, other, Seat::FIRST) } else { *position.state() }
    };
    (0..).map(&mut problem).filter(|state| matches!(game.turn(state), Turn::Seat(_))).take(count).collect()
}

fn solver(game: &Othello, threads: usize) -> Box<dyn Solver<Othello>> {
    new(game, &SolverSettings { threads, hash: 1 }).unwrap().unwrap()
}

#[test]
fn any_number_of_threads_finds_the_score_that_a_depth_first_search_confirms_and_a_move_that_gets_it() {
    let (mut rng, clock) = (Rng::new(1), Clock::unlimited());
    for game in variants().filter(|game| game.board.size > 4) {
        let (finisher, mut solvers) =
            (Finisher::new(&game, Portable).unwrap(), [1, 2, 5].map(|threads| solver(&game, threads)));
        let reaches = |state: &State, threshold| {
            finisher
                .probe(
                    Discs { own: state.own, other: state.other },
                    state.moves,
                    threshold,
                    &mut clock.meter(),
                )
                .unwrap()
                >= threshold
        };
        for state in problems(&game, 12, &mut rng) {
            for solver in &mut solvers {
                let solution = solver.solve(&state, Goal::Score, &clock);
                let (score, child) =
                    (solution.score().unwrap() as i32, game.play(&state, solution.best.unwrap()));
                assert!(!reaches(&state, score + 1) && !reaches(&child, 1 - score), "{state:?}: {score}");
            }
        }
    }
}

#[test]
fn the_nodes_are_the_same_on_every_path_and_whatever_was_solved_before_clearing() {
    let states = problems(&game(""), 8, &mut Rng::new(2));
    let nodes = |solver: &mut Box<dyn Solver<Othello>>| {
        let clock = Clock::unlimited();
        solver.clear();
        states.iter().for_each(|state| drop(solver.solve(state, Goal::Score, &clock)));
        clock.nodes()
    };
    let expected = nodes(&mut solver(&game(""), 1));
    for simd in Level::available() {
        let mut solver = solver(&Othello { simd, ..game("") }, 1);
        assert_eq!([nodes(&mut solver), nodes(&mut solver)], [expected; 2], "{}", simd.name());
    }
}

#[test]
fn a_search_that_is_stopped_claims_only_true_bounds_and_spoils_no_later_one() {
    let game = game("");
    let mut position = Position::new(game.clone());
    position.play_randomly(42, &mut Rng::new(3));
    let value = solver(&game, 1).solve(position.state(), Goal::Score, &Clock::unlimited()).score().unwrap();
    for mut solver in [1, 3].map(|threads| solver(&game, threads)) {
        let solve = |nodes| {
            let clock = Clock::start(&Limits { nodes: Some(nodes), ..Limits::default() }, &Watch::default());
            solver.solve(position.state(), Goal::Score, &clock)
        };
        let solutions = [1, 30_000, 100_000, 200_000, 400_000, u64::MAX].map(solve);
        assert!(solutions.iter().all(|solution| solution.lower <= value && value <= solution.upper));
        assert_eq!([solutions[1].score(), solutions[5].score()], [None, Some(value)]);
    }
}
