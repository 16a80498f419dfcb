use std::fs;

use serde_json::json;

use crate::common::{Run, answers, finish, plyforge};
use crate::{text, words};

fn play_in(folder: &tempfile::TempDir, line: &str, input: &str) -> Run {
    finish(plyforge(&words(line)).current_dir(folder), input)
}

#[test]
fn two_people_play_to_the_end_past_their_mistakes() {
    let out = text(&words("play connect4 human human"), "1\n2\n9\nwhat\n\n1\n2\n1\n2\n1\n");
    assert!(out.contains("'9' is not a legal move") && out.contains("The game is over: Red wins."));
}

#[test]
fn programs_play_each_other_alike_from_a_seed() {
    let [first, second] = [(); 2].map(|()| answers(&words("play othello best:level=2 random --seed 3"), ""));
    assert!(first == second && first.last().unwrap()["over"] == true);
}

#[test]
fn undo_takes_back_the_programs_reply_and_the_persons_move() {
    let events = answers(&words("play connect4 minimax:depth=2"), "undo\n1\n7\nundo\n");
    let moves = &events.last().unwrap()["moves"];
    assert_eq!(*moves, json!(["1", events[1]["move"]]));
}

#[test]
fn a_hint_names_the_winning_move_and_whose_score_it_is() {
    assert!(
        text(&words("play connect4 --moves 112233"), "hint\n").contains("Hint: 4: +18 (win) for Red, exact.")
    );
}

#[test]
fn the_board_is_coloured_only_where_colours_show() {
    let coloured = finish(plyforge(&words("play othello")).env("CLICOLOR_FORCE", "1"), "").out;
    assert!(coloured.contains("\x1b[48;5;28m") && !text(&words("play othello"), "").contains('\x1b'));
}

#[test]
fn a_saved_game_resumes_with_its_players_and_can_be_taken_back() {
    let folder = tempfile::tempdir().unwrap();
    play_in(&folder, "play othello:size=6 human human", "e4\ne3\nsave my game.txt\nquit\n");
    let mut resume = plyforge(&["play", "othello", "--resume", "my game.txt"]);
    let run = finish(resume.current_dir(&folder), "undo\nc5\nsave\n");
    assert!(
        run.out.contains("Black: human, White: human") && run.out.contains("Moves played: e4, c5"),
        "{}",
        run.out
    );
    assert!(fs::read_to_string(folder.path().join("my game.txt")).unwrap().ends_with("\ne4 c5\n"));
}

#[test]
fn a_record_with_notes_is_resumed_and_left_as_it_is() {
    let (folder, annotated) = (tempfile::tempdir().unwrap(), "[Event \"club night\"]\n4 {my notes} 4\n");
    fs::write(folder.path().join("g.txt"), annotated).unwrap();
    let run = play_in(&folder, "play connect4 human human --resume g.txt", "5\nsave\n");
    assert!(run.out.contains("Saved in game-1.txt") && run.out.contains("Moves played: 4, 4, 5"));
    assert_eq!(fs::read_to_string(folder.path().join("g.txt")).unwrap(), annotated);
}

#[test]
fn save_writes_after_every_move() {
    let folder = tempfile::tempdir().unwrap();
    play_in(&folder, "play tictactoe human human --save t.txt", "b2\na1\n");
    assert!(fs::read_to_string(folder.path().join("t.txt")).unwrap().ends_with("\nb2 a1\n"));
}

#[test]
fn saving_never_overwrites_another_file_and_a_failure_does_not_end_the_game() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("notes.txt"), "mine").unwrap();
    assert_eq!(play_in(&folder, "play connect4 --save notes.txt", "").status, Some(2));
    let run = play_in(&folder, "play connect4 human human", "save notes.txt\nsave nowhere/a.txt\n4\n");
    assert!(
        run.out.contains("choose another name")
            && run.out.contains("cannot write")
            && run.out.contains("Red plays 4")
    );
    assert_eq!(fs::read_to_string(folder.path().join("notes.txt")).unwrap(), "mine");
}
