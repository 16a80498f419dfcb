//! Every search against every other, and against brute force, on random positions of every game.

use std::collections::HashMap;

use plyforge_connect4::{ConnectFour, Custom, Standard};
use plyforge_core::conformance::random_game;
use plyforge_core::simd::Level;
use plyforge_core::{Position, Spec, Turn};
use plyforge_registry::{AnyGame, PlayerSpec, games};
use plyforge_search::{Analysis, AnyPosition, Outcome, Playable, Request, Watch};
use proptest::prelude::*;

/// Each game on each of its boards.
fn every_game() -> Vec<String> {
    let boards = (4..=9)
        .flat_map(|width| (4..=9).map(move |height| format!("connect4:width={width},height={height}")));
    let othellos = [4, 6, 8]
        .into_iter()
        .flat_map(|size| ["yes", "no"].map(|passes| format!("othello:size={size},passes={passes}")));
    boards.chain(othellos).chain(["tictactoe".to_owned(), "tree".to_owned()]).collect()
}

/// The games whose positions can recur, which no solver takes.
fn circular_games() -> Vec<String> {
    let rules = ["international", "brazilian", "english", "russian", "pool"];
    rules.map(|rules| format!("draughts:rules={rules}")).into_iter().chain(["chess".to_owned()]).collect()
}

/// A check that needs the game with its own types, as well as without them.
trait Check {
    fn run<G: Playable>(self, any: &AnyGame, game: G);
}

fn choose<G: Playable>(
    any: &AnyGame,
    spec: &str,
    position: &Position<G>,
    all_moves: bool,
) -> Analysis<G::Move> {
    let mut request = Request::default();
    (request.explain, request.all_moves) = (true, all_moves);
    any.build(&PlayerSpec::parse(spec).unwrap(), 1).unwrap().into_typed().choose(position, &request).unwrap()
}

/// The value for the viewpoint, by the rules alone: every move, with no bound and no cut.
fn brute_force<G: Playable>(game: &G, state: &G::State, known: &mut HashMap<G::State, f64>) -> f64 {
    if let Turn::Over(_) = game.turn(state) {
        return game.final_score(state, game.viewpoint(state), 0).points();
    }
    if !known.contains_key(state) {
        let values = game.legal_moves(state).into_iter().map(|mv| move_value(game, state, mv, known));
        let value = values.fold(f64::MIN, f64::max);
        known.insert(state.clone(), value);
    }
    known[state]
}

fn move_value<G: Playable>(
    game: &G,
    state: &G::State,
    mv: G::Move,
    known: &mut HashMap<G::State, f64>,
) -> f64 {
    let child = game.play(state, mv);
    brute_force(game, &child, known)
        * if game.viewpoint(&child) == game.viewpoint(state) { 1.0 } else { -1.0 }
}

/// Whether the tree of every move to the end has no more than `budget` nodes.
fn fits<G: Playable>(game: &G, state: &G::State, budget: &mut i64) -> bool {
    *budget -= 1;
    let is_over = matches!(game.turn(state), Turn::Over(_));
    *budget >= 0
        && (is_over || game.legal_moves(state).iter().all(|&mv| fits(game, &game.play(state, mv), budget)))
}

/// The earliest position that brute force can afford, in a random game that was made to last.
fn late_position<G: Playable>(game: G, seed: u64) -> Position<G> {
    (0..)
        .find_map(|attempt| {
            let (mut position, mut rng) =
                (Position::new(game.clone()), plyforge_core::Rng::stream(seed, attempt));
            position.play_randomly(1000, &mut rng);
            let mut affordable = None;
            while fits(&game, position.state(), &mut 60_000) {
                affordable = Some(position.clone());
                if position.undo().is_none() {
                    break;
                }
            }
            affordable
        })
        .unwrap()
}

struct DepthSearchesAgree {
    seed: u64,
    depth: u32,
}

impl Check for DepthSearchesAgree {
    fn run<G: Playable>(self, any: &AnyGame, game: G) {
        let mut position = random_game(&Position::new(game), self.seed);
        for _ in 0..=self.seed as usize % position.moves().len() {
            position.undo();
        }
        let search = |player: &str| choose(any, &format!("{player}depth={}", self.depth), &position, false);
        let (minimax, plain) = (search("minimax:"), search("alphabeta:plain=yes,"));
        let score =
            |analysis: &Analysis<G::Move>| analysis.verdict.map(|verdict| (verdict.score, verdict.plies));
        assert_eq!((score(&plain), &plain.pv), (score(&minimax), &minimax.pv), "{:?}", position.state());
        assert!(plain.nodes <= minimax.nodes);
        // A table may lend a deeper result to a position that a pass reaches sooner.
        for tuned in ["alphabeta:hash=0,", "alphabeta:hash=0,order=no,"] {
            assert_eq!(
                score(&search(&format!("{tuned}quiesce=no,reduce=no,"))),
                score(&minimax),
                "{tuned} {:?}",
                position.state()
            );
        }
    }
}

/// Quiescence, reductions and the table may miss a win, but never make one up.
struct ForcedResultsAreReal {
    seed: u64,
}

impl Check for ForcedResultsAreReal {
    fn run<G: Playable>(self, any: &AnyGame, game: G) {
        let is_won =
            |game: &Position<G>| matches!(game.turn(), Turn::Over(payoffs) if payoffs.winner().is_some());
        let mut games = (0..).map(|attempt| random_game(&Position::new(game.clone()), self.seed ^ attempt));
        let mut position = games.find(is_won).unwrap();
        let mut proofs = 0;
        for _ in 0..12 {
            position.undo();
            let tuned = choose(any, "alphabeta:depth=7,nodes=30000", &position, false).verdict.unwrap();
            if let Some(plies) = tuned.plies.filter(|&plies| plies <= 7) {
                let plain = format!("alphabeta:depth={plies},hash=0,quiesce=no,reduce=no");
                assert_eq!(
                    choose(any, &plain, &position, false).verdict.unwrap().outcome,
                    tuned.outcome,
                    "{:?}",
                    position.state()
                );
                proofs += 1;
            }
            // The game's last move was a win in one.
            assert!(proofs > 0, "{:?}", position.state());
        }
    }
}

struct ExactAnswersAreRight {
    seed: u64,
}

impl Check for ExactAnswersAreRight {
    fn run<G: Playable>(self, any: &AnyGame, game: G) {
        let (position, known) = (late_position(game.clone(), self.seed), &mut HashMap::new());
        let (state, text) = (position.state(), game.write_position(position.state()));
        let value = brute_force(&game, state, known);

        let mut solver = any.solver(1 + self.seed as usize % 2, 1).unwrap();
        let solution = solver.solve(&AnyPosition::erase(position.clone()), &Watch::default()).unwrap();
        assert_eq!(solution.score(), Some(value), "{text}");
        assert_eq!(
            move_value(&game, state, game.read_move(state, &solution.best.unwrap()).unwrap(), known),
            value,
            "{text}"
        );

        for player in
            ["best:depth=200,hash=1", "alphabeta:depth=200,hash=1", "alphabeta:depth=200,hash=1,threads=2"]
        {
            let analysis = choose(any, player, &position, self.seed.is_multiple_of(3));
            assert_eq!(
                analysis.verdict.map(|it| (it.score, it.exact)),
                Some((value, true)),
                "{player} {text}"
            );
            assert_eq!(move_value(&game, state, analysis.best, known), value, "{player} {text}");
            for row in analysis.moves {
                assert_eq!(
                    row.verdict.unwrap().score,
                    move_value(&game, state, row.mv, known),
                    "{player} {text}"
                );
            }
        }

        // MCTS proves only wins, draws and losses, which the leaves of `tree` are not.
        if game.spec() != "tree" {
            check_monte_carlo_proofs(any, position, known);
        }
    }
}

/// Follows MCTS's own moves until it has a proof, which it must have once its simulations far outnumber the nodes.
fn check_monte_carlo_proofs<G: Playable>(
    any: &AnyGame,
    mut position: Position<G>,
    known: &mut HashMap<G::State, f64>,
) {
    let game = position.game().clone();
    let (best, outcome) = loop {
        let sampled = choose(any, "mcts:sims=3000", &position, false);
        if let Some(outcome) = sampled.verdict.unwrap().outcome {
            break (sampled.best, outcome);
        }
        assert!(!fits(&game, position.state(), &mut 100), "{}", game.write_position(position.state()));
        position.play(sampled.best);
    };
    let (state, text) = (position.state(), game.write_position(position.state()));
    assert_eq!(outcome, Outcome::of(brute_force(&game, state, known)), "{text}");
    assert_eq!(outcome, Outcome::of(move_value(&game, state, best, known)), "{text}");
}

/// Trees too large for brute force, where the solvers' tables, bounds and threads come into play.
struct SolverAgreesWithTheTunedSearch {
    seed: u64,
    moves_back: usize,
}

impl Check for SolverAgreesWithTheTunedSearch {
    fn run<G: Playable>(self, any: &AnyGame, game: G) {
        let mut position = late_position(game.clone(), self.seed);
        let mut solver = any.solver(3, 1).unwrap();
        for step in 0..=self.moves_back {
            let searched = choose(any, "alphabeta:depth=200,nodes=1e6", &position, false).verdict.unwrap();
            if step > 0 && !searched.exact {
                return;
            }
            let solved =
                solver.solve(&AnyPosition::erase(position.clone()), &Watch::default()).unwrap().score();
            assert_eq!(solved, Some(searched.score), "{}", game.write_position(position.state()));
            position.undo();
        }
    }
}

fn on_some_path(spec: &str, seed: u64, check: impl Check) {
    let paths = Level::available();
    let (path, options) = (paths[(seed >> 8) as usize % paths.len()], &mut Spec::parse(spec).unwrap());
    let any = match options.name() {
        "connect4" => plyforge_connect4::open_on(options, path).map(AnyGame::of),
        "othello" => plyforge_othello::open_on(options, path).map(AnyGame::of),
        "draughts" => plyforge_draughts::open_on(options, path).map(AnyGame::of),
        _ => AnyGame::new(spec),
    };
    let any = any.unwrap();
    macro_rules! run_as {
        ($($game:ty),+) => {$(
            if let Ok(start) = any.start().typed::<$game>() {
                return check.run(&any, start.game().clone());
            }
        )+};
    }
    run_as!(ConnectFour<Standard>, ConnectFour<Custom<u64>>, ConnectFour<Custom<u128>>);
    run_as!(plyforge_othello::Othello, plyforge_draughts::Draughts, plyforge_chess::Chess);
    run_as!(plyforge_tictactoe::TicTacToe, plyforge_tree::Tree);
    panic!("{spec} is of no known type");
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 12, failure_persistence: None, max_shrink_iters: 0, ..ProptestConfig::default() })]

    #[test]
    fn minimax_and_alpha_beta_agree_on_every_game(seed: u64, depth in 1..=5u32) {
        every_game().iter().for_each(|spec| on_some_path(spec, seed, DepthSearchesAgree { seed, depth }));
    }

    #[test]
    fn they_agree_where_positions_recur_and_the_tuned_search_makes_up_no_win(seed: u64, depth in 1..=4u32) {
        for spec in circular_games() {
            on_some_path(&spec, seed, DepthSearchesAgree { seed, depth });
            on_some_path(&spec, seed, ForcedResultsAreReal { seed });
        }
    }

    #[test]
    fn the_solvers_and_best_agree_with_brute_force_on_every_board(seed: u64) {
        every_game().iter().for_each(|spec| on_some_path(spec, seed, ExactAnswersAreRight { seed }));
    }

    #[test]
    fn the_solvers_agree_with_the_tuned_search_further_from_the_end(seed: u64, moves_back in 3..8usize) {
        every_game().iter().for_each(|spec| on_some_path(spec, seed, SolverAgreesWithTheTunedSearch { seed, moves_back }));
    }
}

#[test]
fn the_list_of_boards_covers_every_game_without_chance() {
    assert!(games().iter().filter(|about| !AnyGame::new(about.name).unwrap().start().has_chance()).all(
        |about| { every_game().iter().chain(&circular_games()).any(|spec| spec.starts_with(about.name)) }
    ));
}
