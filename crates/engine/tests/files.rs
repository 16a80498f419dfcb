//! Files of positions, and saved games.

use plyforge_core::InputError;
use plyforge_core::text::Lines;
use plyforge_engine::{AnyGame, PositionFile, SavedGame};

fn read(game: &str, text: &'static str) -> Vec<(usize, Result<String, InputError>)> {
    let file =
        PositionFile::new(&AnyGame::new(game).unwrap(), Lines::new(text.as_bytes(), "it").unwrap());
    file.map(Result::unwrap).map(|entry| (entry.line, entry.position.map(|it| it.text()))).collect()
}

#[test]
fn comments_and_answers_are_skipped_and_a_bad_line_spoils_only_itself() {
    let entries = read("connect4:width=4,height=4", "# two\n\n12 -3\n19 0\n4 1\n");
    assert_eq!(entries[0], (3, Ok("0000/0000/0000/1200".to_owned())));
    assert!(matches!(entries[1], (4, Err(_))));
    assert_eq!(entries[2], (5, Ok("0000/0000/0000/0001".to_owned())));
}

#[test]
fn a_board_may_be_drawn_over_several_lines() {
    let entries = read("othello:size=4", "....\n.O*.\n.*O.\n....\nX\n....\n.wb.\n.bw.\n.... O\n");
    assert_eq!(entries, [(1, Ok("-----OX--XO----- X".into())), (6, Ok("-----OX--XO----- O".into()))]);
}

fn saved(spec: &str, start: &str, moves: &str) -> String {
    let game = AnyGame::new(spec).unwrap();
    let mut position = game.position(start).unwrap();
    position.play_text(moves).unwrap();
    SavedGame { position, players: vec!["human".into(), "best:level=2".into()], real_dice: true }
        .write(&game)
}

#[test]
fn a_saved_game_resumes_with_its_options_start_moves_and_players() {
    let text = saved("connect4:width=5,height=4", "00000/00000/00000/00200", "1 2");
    let (game, resumed) = SavedGame::read(&AnyGame::new("connect4").unwrap(), &text).unwrap();
    assert_eq!(resumed.position.text(), "00000/00000/00000/12200");
    assert_eq!(resumed.players, ["human", "best:level=2"]);
    assert_eq!(resumed.write(&game), text);
}

#[test]
fn a_record_of_another_game_or_variant_is_refused() {
    let text = saved("othello:size=6", "", "");
    for spec in ["connect4", "othello:size=6,passes=no"] {
        let error = SavedGame::read(&AnyGame::new(spec).unwrap(), &text).unwrap_err();
        assert!(error.to_string().starts_with("it is a game of 'othello:size=6'"));
    }
}
