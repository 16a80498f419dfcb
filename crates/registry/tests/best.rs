//! What is asked of `best` besides a move does not change which of its parts answers.

use plyforge_core::Rng;
use plyforge_registry::AnyGame;
use plyforge_search::{Analysis, Request, Source};

/// The answers to a plain request, to one for every move's score, and to one for a trace.
fn answers(game: &str, player: &str, plies: usize) -> [Analysis<String>; 3] {
    let game = AnyGame::new(game).unwrap();
    let mut position = game.start();
    position.play_randomly(plies, &mut Rng::new(3));
    position.play_rolls(&mut Rng::new(1));
    let answers = [(false, None), (true, None), (false, Some(2))].map(|(all_moves, trace)| {
        let mut request = Request::default();
        (request.explain, request.all_moves, request.trace) = (true, all_moves, trace);
        game.player(player).unwrap().choose(&position, &request).unwrap()
    });
    assert_eq!(answers[1].moves.len(), position.legal_moves().len());
    assert_eq!(answers[1].moves[0].mv, answers[1].best);
    assert!(answers[1].moves.iter().all(|row| row.verdict.is_some()));
    answers
}

#[test]
fn the_same_part_gives_the_same_score_whatever_else_is_asked() {
    for (game, player, plies, source) in [
        ("othello", "best:depth=2", 1, Source::Book),
        ("connect4", "best:depth=2", 0, Source::Book),
        ("connect4:width=5,height=4", "best:depth=20", 8, Source::Solver),
        ("othello", "best:depth=20", 50, Source::Solver),
        ("backgammon", "best:depth=1", 4, Source::Search),
        ("kimble", "best:depth=1", 40, Source::Search),
    ] {
        let [plain, others @ ..] = answers(game, player, plies);
        assert_eq!(plain.source, source, "{game}");
        for other in others {
            assert_eq!(
                (other.source, other.verdict, other.best),
                (source, plain.verdict, plain.best.clone())
            );
            assert!(other.trace.is_none(), "{game}");
        }
    }
}

#[test]
fn a_trace_leaves_the_search_as_it_is() {
    for (game, has_tree) in [("othello", false), ("chess", true)] {
        let [plain, _, traced] = answers(game, "best:depth=5,book=no", 20);
        assert_eq!(
            (traced.nodes, traced.verdict, traced.pv),
            (plain.nodes, plain.verdict, plain.pv),
            "{game}"
        );
        assert_eq!(traced.trace.is_some(), has_tree, "{game}");
    }
}

#[test]
fn connect_fours_network_scores_every_move_too() {
    // Only the tuned search has a row for each depth.
    for answer in answers("connect4", "best:time=50ms,book=no,threads=1", 1) {
        assert!(answer.depths.is_empty() && answer.trace.is_none());
    }
}
