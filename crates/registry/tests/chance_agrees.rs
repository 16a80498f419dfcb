//! Star1 and Star2 against plain expectiminimax, and that against averages worked out here.

use plyforge_core::Rng;
use plyforge_registry::AnyGame;
use plyforge_search::{Analysis, AnyPosition, Request, Watch};
use proptest::prelude::*;

fn choose(game: &AnyGame, spec: &str, position: &AnyPosition, all_moves: bool) -> Analysis<String> {
    let mut request = Request::default();
    (request.explain, request.all_moves) = (true, all_moves);
    game.player(spec).unwrap().choose(position, &request).unwrap()
}

fn score(analysis: &Analysis<String>) -> f64 {
    analysis.verdict.unwrap().score
}

/// Returns the value. Each pruned search has to find it, and a move that has it.
fn check_pruning(game: &AnyGame, position: &AnyPosition, depth: u32) -> f64 {
    let plain = choose(game, &format!("expectimax:prune=none,depth={depth}"), position, true);
    for pruning in ["star1", "star2"] {
        let pruned = choose(game, &format!("expectimax:prune={pruning},depth={depth}"), position, false);
        let of_move = plain.moves.iter().find(|row| row.mv == pruned.best).unwrap().verdict.unwrap().score;
        assert!(
            [score(&pruned), of_move].iter().all(|value| (value - score(&plain)).abs() < 1e-8),
            "{pruning} {position:?}"
        );
    }
    score(&plain)
}

/// A random tree with leaves from -2 to 3, and its value if Min slips with this probability.
fn tree(rng: &mut Rng, height: u32, is_max: bool, is_root: bool, slip: f64) -> (String, f64) {
    if !is_root && (height == 0 || rng.below(8) == 0) {
        let leaf = rng.below(11) as f64 / 2.0 - 2.0;
        return (leaf.to_string(), leaf);
    }
    let is_chance = !is_root && rng.below(2) == 0;
    let children: Vec<_> =
        (0..1 + rng.below(4)).map(|_| tree(rng, height - 1, is_max == is_chance, false, slip)).collect();
    if is_chance {
        let weights: Vec<f64> =
            (0..children.len()).map(|index| (rng.below(4) + usize::from(index == 0)) as f64).collect();
        let odds = || weights.iter().map(|weight| weight / weights.iter().sum::<f64>()).zip(&children);
        let pairs: Vec<String> = odds().map(|(odds, child)| format!("[{odds},{}]", child.0)).collect();
        return (
            format!(r#"{{"chance":[{}]}}"#, pairs.join(",")),
            odds().map(|(odds, child)| odds * child.1).sum(),
        );
    }
    let values = || children.iter().map(|child| child.1);
    let for_min = (1.0 - slip) * values().fold(f64::MAX, f64::min)
        + slip * values().sum::<f64>() / children.len() as f64;
    let texts: Vec<&str> = children.iter().map(|child| child.0.as_str()).collect();
    (format!("[{}]", texts.join(",")), if is_max { values().fold(f64::MIN, f64::max) } else { for_min })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn every_pruning_and_the_solver_give_a_trees_value(seed: u64, is_max: bool, spec in prop::sample::select(vec!["tree", "tree:bounds=-2..3", "tree:bounds=-9..4"])) {
        let (game, (text, value)) = (AnyGame::new(spec).unwrap(), tree(&mut Rng::new(seed), 6, is_max, true, 0.0));
        let position = game.position(&format!("{}{text}", if is_max { "" } else { "min " })).unwrap();
        let solved = game.solver(1, 1).unwrap().solve(&position, &Watch::default()).unwrap().score().unwrap();
        for found in [check_pruning(&game, &position, 9), solved] {
            prop_assert!((found - if is_max { value } else { -value }).abs() < 1e-9, "{text}");
        }
    }

    #[test]
    fn an_opponent_who_slips_is_averaged_in(seed: u64, slip in 0.0..=1.0) {
        let (game, (text, value)) = (AnyGame::new("tree").unwrap(), tree(&mut Rng::new(seed), 5, true, true, slip));
        let found = choose(&game, &format!("expectimax:slip={slip},depth=9"), &game.position(&text).unwrap(), false);
        prop_assert!((score(&found) - value).abs() < 1e-9, "{text}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 40, failure_persistence: None, max_shrink_iters: 0, ..ProptestConfig::default() })]

    #[test]
    fn star1_and_star2_give_plain_expectiminimaxs_value_in_real_games(seed: u64, turns in 0..120usize) {
        for (spec, depth) in [("backgammon", 2), ("kimble:players=2", 6), ("kimble:players=2,mine=yes,die=fair", 5), ("othello:size=6", 4)] {
            let game = AnyGame::new(spec).unwrap();
            let mut position = game.start();
            position.play_randomly(2 * turns + 1, &mut Rng::new(seed));
            // A third ply of backgammon is affordable where there are few moves.
            check_pruning(&game, &position, depth + u32::from(position.legal_moves().len() <= 3));
        }
    }
}
