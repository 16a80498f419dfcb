use super::*;

#[test]
fn nim_obeys_the_laws() {
    plyforge::conformance::check(&Position::new(Nim), 200);
    plyforge::conformance::check_encoding(&Position::new(Nim), 20);
}

#[test]
fn the_solver_agrees_with_boutons_theorem() {
    for heaps in (0..216).map(|number| [number / 36, number / 6 % 6, number % 6]).skip(1) {
        let score = plyforge::solve(&Position::from_state(Nim, (heaps, Seat::FIRST))).unwrap().score();
        assert_eq!(score, Some(if heaps[0] ^ heaps[1] ^ heaps[2] == 0 { -1.0 } else { 1.0 }), "{heaps:?}");
    }
}

#[test]
fn every_search_finds_the_only_winning_move() {
    for spec in [
        "minimax:depth=12",
        "alphabeta:plain=yes,depth=12",
        "alphabeta:depth=12",
        "mcts:sims=2e6",
        "best:depth=12",
    ] {
        let analysis = plyforge::player(&Nim, spec).unwrap().choose(&Position::new(Nim), &Request::default());
        assert_eq!(analysis.unwrap().best, (0, 2), "{spec}");
    }
}
