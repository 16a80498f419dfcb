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

#[test]
fn titles_and_a_header_are_passed_over_and_the_header_names_the_column() {
    let positions = |text| Vec::from_iter(read("connect4", text).into_iter().map(|entry| entry.1));
    for text in [
        "My puzzles, week 3\n\n4\n45",
        "moves score\n4 1\n45 -2",
        "Puzzles\nposition,score\n4,1\n,\n\"4,5\",2",
        "sep=;\nID;Position;Moves\n1;4;3\n2;45;1",
        "id\tboard\n7\t4\n\t45",
    ] {
        assert_eq!(positions(text), positions("4\n45"), "{text}");
    }
}

#[test]
fn a_line_that_may_have_been_meant_as_a_position_is_no_title() {
    for (text, line) in [("4459 draw\n4", 1), ("Nonsense", 1), ("4\nThe end", 2), ("id,fen\n1,4\n2", 3)] {
        let bad = Vec::from_iter(read("connect4", text).into_iter().filter(|it| it.1.is_err()).map(|it| it.0));
        assert_eq!(bad, [line], "{text}");
    }
}

#[test]
fn a_position_that_never_ends_is_refused() {
    let lines = Lines::of("[\n".to_owned() + &" 1,\n".repeat(20_000)).unwrap();
    let error = PositionFile::new(&AnyGame::new("tree").unwrap(), lines).next().unwrap().unwrap_err();
    assert!(error.to_string().starts_with("line 1: a position of several lines has at most"), "{error}");
}
