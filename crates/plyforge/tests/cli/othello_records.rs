//! Othello's formats for games.

use serde_json::{Value, json};

use crate::common::answers;
use crate::work_folder::WorkFolder;
use crate::{MURAKAMI, text};

/// A WTHOR file that promises three games and has this many, with its files of names.
fn write_wthor(work: &WorkFolder, games: usize, tail: &[u8]) {
    let header = [20, 26, 1, 1, 3, 0, 0, 0, 0, 0, 0xcd, 0x07, 8, 0, 22, 0];
    let squares = MURAKAMI.as_bytes().chunks(2).map(|it| 10 * (it[1] - b'0') + it[0] - b'a' + 1);
    let game = Vec::from_iter([0, 0, 1, 0, 0, 0, 16, 19].into_iter().chain(squares));
    let names = |names: &[&[u8]], width: usize| {
        let padded = names.iter().flat_map(|name| name.iter().copied().chain([0; 26]).take(width));
        Vec::from_iter([0; 16].into_iter().chain(padded))
    };
    std::fs::write(work.path("1997.wtb"), [&header, &game.repeat(games)[..], tail].concat()).unwrap();
    std::fs::write(work.path("WTHOR.JOU"), names(&[b"Logistello", b"Pr\xe9nom"], 20)).unwrap();
    std::fs::write(work.path("WTHOR.TRN"), names(&[b"Princeton"], 26)).unwrap();
}

#[test]
fn a_wthor_file_takes_its_names_from_the_files_beside_it() {
    let work = WorkFolder::new();
    write_wthor(&work, 3, &[]);
    let game = work.answer("replay othello 1997.wtb --game 3");
    assert_eq!(
        [&game["players"], &game["tags"]["Score"], &game["payoffs"]],
        [&json!(["Prénom", "Logistello"]), &json!("16-48"), &json!([-1, 1])]
    );
    assert_eq!([&game["tags"]["TheoreticalScore"], &game["tags"]["TheoreticalEmpties"]], ["19-45", "22"]);
    assert!(work.run("replay othello 1997.wtb --to pgn").out.contains("[Event \"Princeton\"]"));
}

#[test]
fn a_truncated_archive_gives_its_whole_games_and_says_where_it_broke_off() {
    let work = WorkFolder::new();
    write_wthor(&work, 2, &[0; 30]);
    let ggf = work.run("replay othello 1997.wtb --to ggf").out;
    work.write("games.ggf", &format!("{ggf}{}", &ggf[..200]));
    let pgn = work.run("replay othello 1997.wtb --game 1 --to pgn").out;
    work.write("games.pgn", &format!("{pgn}{pgn}{}", &pgn[..pgn.find("9.").unwrap()]));
    for (file, place) in [
        ("games.pgn", "breaks off at line"),
        ("1997.wtb", "byte 182, after 2 whole games of its 3"),
        ("games.ggf", "line 3"),
    ] {
        let run = work.run(&format!("replay othello {file} --json"));
        let found = run.json();
        assert_eq!((run.status, found.len()), (Some(2), 3));
        assert!(found[..2].iter().all(|game| game["over"] == true));
        assert!(found[2]["error"].as_str().unwrap().contains(place), "{}", found[2]);
        assert!(work.refusal(&format!("replay othello {file} --game 5")).contains(place));
    }
}

#[test]
fn each_text_form_converts_to_each_other() {
    // The second game has passes, and the third has not ended.
    let games = format!("{MURAKAMI}\tA\tB\t16-48\nd3c3b3b2f5a3a1c1\nf5d6\n");
    let read = |file: &str| {
        let found = answers(&["replay", "othello", "-"], file);
        Vec::from_iter(found.iter().map(|game| [&game["moves"], &game["position"]].map(Value::clone)))
    };
    let convert = |file: &str, format| text(&["replay", "othello", "-", "--to", format], file);
    let formats = ["record", "ggf", "pgn", "transcript"];
    for (from, to) in formats.into_iter().flat_map(|from| formats.map(|to| (from, to))) {
        let converted = convert(&convert(&games, from), to);
        assert_eq!(read(&converted), read(&games), "{from} to {to}");
        if ![from, to].contains(&"transcript") {
            assert_eq!(answers(&["replay", "othello", "-"], &converted)[0]["players"], json!(["A", "B"]));
        }
    }
}

#[test]
fn a_game_that_was_given_up_keeps_its_result() {
    let board = "8 -------- -------- -------- ---O*--- ---*O--- -------- -------- -------- *";
    let ggf = format!("(;GM[Othello]PB[A]PW[B]RE[-64.000:r]BO[{board}]B[F5//0.1]W[d6/1.5/2];)");
    let convert = |format| text(&["replay", "othello", "-", "--to", format], &ggf);
    assert!(convert("ggf").contains("RE[-64.000:r]"));
    for file in [convert("pgn"), convert("transcript"), "f5d6\tA\tB\t0-1\tOpen".to_owned(), ggf] {
        let found = &answers(&["replay", "othello", "-"], &file)[0];
        assert_eq!([&found["moves"], &found["payoffs"]], [&json!(["f5", "d6"]), &json!([-1, 1])]);
    }
}
