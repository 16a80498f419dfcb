//! Comments, marks, clocks and variations, through each conversion.

use serde_json::json;

use crate::common::{answers, finish, plyforge};
use crate::{text, words};

const ANNOTATED: &str = "1. e4! {[%clk 0:03:00] my note} 1... e5 $2 (1... c5 2. Nf3) 2. Nf3 1-0";

fn convert(game: &str, file: &str, format: &str) -> String {
    text(&["replay", game, "-", "--to", format], file)
}

#[test]
fn a_comment_a_clock_both_marks_and_a_variation_are_written_back() {
    assert!(convert("chess", ANNOTATED, "pgn").ends_with(&format!("\n\n{ANNOTATED}\n\n")));
    let tree = json!({ "moves": [
        { "move": "e2e4", "marks": ["!"], "comments": ["[%clk 0:03:00] my note"] },
        { "move": "e7e5", "marks": ["$2"], "variations": [{ "moves": [{ "move": "c7c5" }, { "move": "g1f3" }] }] },
        { "move": "g1f3" },
    ] });
    assert_eq!(answers(&words("replay chess -"), ANNOTATED)[0]["tree"], tree);
    let as_json = text(&words("replay chess - --json"), ANNOTATED);
    assert_eq!(convert("chess", &as_json, "pgn"), convert("chess", ANNOTATED, "pgn"));
}

#[test]
fn a_null_move_a_slip_and_prose_in_brackets_stay_as_they_were_written() {
    let moves = "1. e4 (1. d4 -- 2. c4) (see page 3, top) 1... e5 (1... Ke3 2. a3 (2. b3)) *";
    let run = finish(&mut plyforge(&words("replay chess - --to pgn")), moves);
    assert!(run.status == Some(0) && run.out.contains(moves), "{}", run.out);
    assert!(run.errors.contains("line 1: a variation is kept as text from 'see' on"), "{}", run.errors);
    assert!(convert("chess", &convert("chess", moves, "record"), "pgn").contains(moves));
}

#[test]
fn variations_are_normalised_as_the_main_line_is() {
    let turned = "[Variant \"American/English\"]\n1. c3-d4 {a} (1. e3 - f4 b6-c5) b6-c5 *";
    assert!(convert("draughts", turned, "pdn").contains("1. 11-15 {a} (1. 10-14 24-19) 1... 24-19 *"));
    let problem = "[FEN \"W:W31,32,33:B18,19,20\"][GameType \"20\"]\n25. 32-28 {see 25} 20-24 *";
    assert!(convert("draughts", problem, "pdn").contains("\"]\n\n25. 32-28 {see 25} 25... 20-24 *"));
}

#[test]
fn the_scores_and_times_of_ggf_survive_pgn() {
    let board = "BO[8 -------- -------- -------- ---O*--- ---*O--- -------- -------- -------- *]";
    let ggf = format!("(;GM[Othello]PB[A]PW[B]TY[8]RE[?]{board}B[f5/1.5/3.2]CO[note]XX[y]W[d6//9.0];)\n");
    assert_eq!(convert("othello", &convert("othello", &ggf, "pgn"), "ggf"), ggf);
}

#[test]
fn a_conversion_says_what_its_format_cannot_hold() {
    let errors =
        |game, file: &str, format| finish(&mut plyforge(&["replay", game, "-", "--to", format]), file).errors;
    let othello = "[Event \"Club\"][Black \"Ann\"]\n1. f5! {[%clk 0:01:00]} d6 (1... f6) *\n".repeat(2);
    let warning = errors("othello", &othello, "transcript");
    for part in ["comments", "clocks", "marks", "variations", "the tag Event", "the players' names"] {
        assert!(warning.contains(&format!("{part} (2 games)")), "{warning}");
    }
    assert_eq!(["pgn", "ggf", "record"].map(|format| errors("othello", &othello, format)), [""; 3]);
    assert!(errors("backgammon", "31, 8/5 6/5 ( 24/20 ) {safe}", "mat").contains("variations (1 game)"));
    assert_eq!(errors("othello", "f5d6", "transcript"), "");
}

#[test]
fn a_damaged_game_is_reported_with_its_line_and_spoils_no_other() {
    let deep = format!("1. e4 {}{}", "(1. d4 ".repeat(128), ")".repeat(128));
    for (game, file, message) in [
        (
            "chess",
            format!("[A \"1\"] 1. e4 *\n[A \"2\"] {deep} *\n[A \"3\"] 1. d4 *"),
            "line 2: variations nest more than 127",
        ),
        ("connect4", "44\n49\n45".to_owned(), "move 2 (line 2): '9'"),
        ("othello", "id,moves\n1,f5d6\n2\n3,f5".to_owned(), "line 3: the row ends before column 2"),
        (
            "othello",
            "{\"moves\": \"f5\"}\n{\"moves\": \n{\"moves\": [\"f5\"]}".to_owned(),
            "line 2: bad JSON",
        ),
    ] {
        let run = finish(&mut plyforge(&["replay", game, "-", "--json"]), file);
        let errors = Vec::from_iter(run.json().iter().map(|game| game["error"].as_str().map(str::to_owned)));
        assert!(matches!(&errors[..], [None, Some(error), None] if error.contains(message)), "{errors:?}");
    }
}
