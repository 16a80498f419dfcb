//! Whatever a review calls exact or proven, `solve` agrees with, however shallow or hurried the review was.

use plyforge_analysis::review::{Choice, Review};
use plyforge_core::{Rng, Turn};
use plyforge_registry::AnyGame;
use plyforge_search::{AnyPosition, AnySolver, Assessment, Outcome, Watch};
use proptest::prelude::*;

const LIMITS: [&str; 6] = ["depth=1", "depth=2", "depth=4", "depth=7", "time=1ms", "time=8ms"];

/// A game of random moves that is made to last, and then ends.
fn random_game(game: &AnyGame, start: &str, seed: u64) -> AnyPosition {
    let mut position = if start.is_empty() { game.start() } else { game.position(start).unwrap() };
    let mut rng = Rng::new(seed);
    position.play_randomly(30, &mut rng);
    while !matches!(position.turn(), Turn::Over(_)) {
        let moves = position.legal_moves();
        position.play(&moves[rng.below(moves.len())]).unwrap();
    }
    position
}

fn check_choice(solver: &mut AnySolver, before: &AnyPosition, choice: &Choice) {
    let mut solve = |position: &AnyPosition| {
        let score = solver.solve(position, &Watch::default()).unwrap().score().unwrap();
        if position.viewpoint() == choice.seat { score } else { 0.0 - score }
    };
    let context = format!("{} after {:?}: {choice:?}", before.text(), before.move_names());
    for (mv, assessment) in [&choice.played, &choice.best] {
        let Assessment::Proven(proof) = assessment else {
            assert!(!choice.exact, "{context}");
            continue;
        };
        let mut after = before.clone();
        after.play(mv).unwrap();
        let score = solve(&after);
        assert_eq!(proof.outcome(), Outcome::of(score), "{context}");
        assert!(
            if proof.is_exact() { proof.score() == score } else { proof.score().abs() <= score.abs() },
            "{context}"
        );
    }
    if choice.exact {
        assert!(choice.played.1.is_exact() && choice.best.1.is_exact(), "{context}");
        assert_eq!(choice.best.1.proof().unwrap().score(), solve(before), "{context}");
    }
}

/// Reviews a game's last `plies` moves under each of the limits.
fn check_reviews(spec: &str, start: &str, plies: usize, seed: u64) {
    let game = AnyGame::new(spec).unwrap();
    let has_choice = |last: &AnyPosition| last.plies() >= 8;
    let last = (0..).map(|attempt| random_game(&game, start, seed ^ attempt)).find(has_choice).unwrap();
    let mut solver = game.solver(1, 16).unwrap();
    let opening_plies = last.plies().saturating_sub(plies);
    for limit in LIMITS {
        let mut player = game.player(&format!("best:book=no,threads=1,{limit}")).unwrap();
        let review =
            Review::new(&game, &last, opening_plies, &mut player, &Watch::default(), &|_| ()).unwrap();
        assert!(review.choices.iter().any(|choice| choice.exact), "{limit}: {:?}", last.move_names());
        let mut before = last.clone();
        for choice in review.choices.iter().rev() {
            while before.plies() >= choice.ply {
                before.undo();
            }
            check_choice(&mut solver, &before, choice);
        }
    }
}

#[test]
fn in_a_game_whose_repetitions_spoil_a_win_of_the_tables() {
    check_reviews("checkers", "W:WK29,K30,K31:BK4", 100, 13_622_654_924_444_918_260);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 8, failure_persistence: None, max_shrink_iters: 0, ..ProptestConfig::default() })]

    #[test]
    fn in_othello(seed: u64) {
        check_reviews("othello", "", 17, seed);
        check_reviews("othello:size=6", "", 17, seed);
    }

    #[test]
    fn in_connect_four(seed: u64) {
        check_reviews("connect4", "", 22, seed);
        check_reviews("connect4:width=6,height=5", "", 22, seed);
    }

    #[test]
    fn in_draughts(seed: u64) {
        check_reviews("checkers", "W:WK29,K30,K31:BK4", 100, seed);
        check_reviews("checkers", "B:WK32,21:BK1,12", 100, seed);
        check_reviews("draughts:rules=russian", "W:Wa1,c1:Bf8,h8", 100, seed);
    }
}
