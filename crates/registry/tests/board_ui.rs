//! The laws of playing by pointing, on random games of every game that has a board.

use std::collections::BTreeSet;

use plyforge_core::{Rng, Turn};
use plyforge_plugin::Token;
use plyforge_registry::AnyGame;
use plyforge_search::AnyPosition;

const GAMES: [&str; 15] = [
    "tictactoe",
    "connect4",
    "connect4:width=9,height=9",
    "othello",
    "othello:size=4",
    "draughts",
    "checkers",
    "draughts:rules=russian",
    "chess",
    "kimble",
    "kimble:players=3",
    "kimble:players=2",
    "backgammon",
    "backgammon:beavers=yes",
    "backgammon:match=5",
];

fn each_choice(mut check: impl FnMut(&AnyGame, &AnyPosition, &mut Rng)) {
    for (game, seed) in GAMES.iter().flat_map(|spec| [1, 2].map(|seed| (AnyGame::new(spec).unwrap(), seed))) {
        let (mut position, mut rng) = (game.start(), Rng::new(seed));
        while let moves @ [_, ..] = &position.legal_moves()[..] {
            if matches!(position.turn(), Turn::Seat(_)) && !position.must_pass() {
                check(&game, &position, &mut rng);
            }
            position.play(&moves[rng.below(moves.len())]).unwrap();
        }
    }
}

fn tokens(game: &AnyGame, position: &AnyPosition, picks: &[usize]) -> Vec<Token> {
    let mut tokens = game.plugin.board.pick(position, picks).unwrap().scene.unwrap().tokens;
    tokens.sort_by_key(|token| token.spot);
    tokens
}

#[test]
fn every_move_has_a_way_and_any_offered_pick_leads_to_a_move() {
    each_choice(|game, position, rng| {
        let mut entry = game.plugin.board.pick(position, &[]).unwrap();
        assert!(entry.paths.iter().all(|path| !path.is_empty()), "{position:?}");
        let (index, mut picks) = (rng.below(entry.paths.len()), Vec::new());
        assert!(game.plugin.board.pick(position, &entry.paths[index]).unwrap().made.contains(&index));
        while entry.made.is_empty() {
            picks.push(entry.next[rng.below(entry.next.len())]);
            entry = game.plugin.board.pick(position, &picks).unwrap();
        }
        assert!(entry.next.is_empty(), "{position:?}: {picks:?} begins another way");
        assert!(entry.made.len() == 1 || game.spec() == "chess", "{position:?}: {picks:?}");
        if game.spec().starts_with("backgammon") {
            let mut after = position.clone();
            after.play(&position.legal_moves()[entry.made[0]]).unwrap();
            assert_eq!(tokens(game, position, &picks), tokens(game, &after, &[]));
        }
    });
}

#[test]
fn the_pieces_of_a_scene_set_up_the_same_board() {
    each_choice(|game, position, _| {
        let pieces = tokens(game, position, &[]);
        let again = game.plugin.board.arrange(&pieces, position.viewpoint(), &[], &game.start()).unwrap();
        assert_eq!((tokens(game, &again, &[]), again.viewpoint()), (pieces, position.viewpoint()));
    });
}

#[test]
fn a_backgammon_checker_takes_either_die_or_both() {
    let game = AnyGame::new("backgammon").unwrap();
    let next = |picks: &[usize]| {
        let position = game.position("4HPwATDgc/ABMA 31").unwrap();
        game.plugin.board.pick(&position, picks).map(|entry| BTreeSet::from_iter(entry.next))
    };
    assert_eq!(next(&[24]).unwrap(), [23, 21, 20].into());
    assert_eq!(next(&[13]).unwrap(), [10, 9].into(), "the 12 point is closed");
    assert!(next(&[13, 12]).is_err());
}
