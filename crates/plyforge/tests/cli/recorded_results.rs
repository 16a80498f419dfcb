//! What a record says of its game stays, through every format that can hold it.

use serde_json::{Value, json};

use crate::common::answers;
use crate::text;

const START: &str = "BO[8 -------- -------- -------- ---O*--- ---*O--- -------- -------- -------- *]";
/// Black takes every disc.
const WIPEOUT: &str = "B[e6]W[f4]B[e3]W[f6]B[g5]W[d6]B[e7]W[f5]B[c5]";

fn ggf(header: &str, moves: &str) -> String {
    format!("(;GM[Othello]PB[Alpha]PW[Beta]{header}{START}{moves};)\n")
}

fn convert(game: &str, file: &str, format: &str) -> String {
    text(&["replay", game, "-", "--to", format], file)
}

fn read(game: &str, file: &str) -> Value {
    let [found] = answers(&["replay", game, "-"], file).try_into().unwrap();
    found
}

#[test]
fn ggf_is_written_back_whole_and_so_it_is_by_way_of_our_own_record() {
    for file in [
        ggf("TY[8]RE[-2.000:t]", WIPEOUT),
        ggf("TY[8]RE[+0.000:l]", "B[f5]W[d6]"),
        ggf("TY[8]RE[+7.000:s]", "B[f5]CO[one]XX[two]W[d6/2]CO[three]"),
        ggf("TB[5:00]TW[1:00]KM[2.5]TY[8k]RE[-2.500:r]", "B[f5/1.5/3.2]W[d6/-1/9.0]CO[note]"),
        ggf("TI[05:00//02:00]KB[e6/70/1.5]KW[e6/61/2]KM[65.5]TY[8k]RE[-1.500]", WIPEOUT),
        ggf("RB[2196.37]RW[2200]TY[s8r20]RE[?]", "B[f5//0.01]W[d6]"),
    ] {
        assert_eq!(convert("othello", &file, "ggf"), file);
        assert_eq!(convert("othello", &convert("othello", &file, "record"), "ggf"), file);
    }
}

#[test]
fn a_loss_on_time_or_by_the_komi_stands_against_the_discs_in_every_format() {
    for header in ["RE[-2.000:t]", "KM[64.5]RE[-0.500]", "KM[64.5]RE[?]"] {
        let file = ggf(header, WIPEOUT);
        assert_eq!(read("othello", &file)["warnings"], json!([]));
        for format in ["record", "ggf", "pgn", "transcript"] {
            let converted = convert("othello", &file, format);
            assert_eq!(read("othello", &converted)["payoffs"], json!([-1, 1]), "{converted}");
        }
    }
    assert_eq!(read("othello", "[Komi \"3\"]\n1. f5 d6 33-31")["payoffs"], json!([-1, 1]));
}

#[test]
fn an_adjourned_game_has_no_result() {
    let file = ggf("RE[+0.000:l]", "B[f5]W[d6]");
    for format in ["record", "ggf", "pgn", "transcript"] {
        let found = read("othello", &convert("othello", &file, format));
        assert_eq!(json!([found["over"], found["payoffs"]]), json!([false, null]), "{format}");
    }
}

#[test]
fn a_draw_that_nobody_claimed_is_no_result() {
    for (game, format, file) in [
        ("chess", "pgn", "[Result \"*\"]\n1. Nf3 Nf6 2. Ng1 Ng8 3. Nf3 Nf6 4. Ng1 Ng8 *"),
        ("chess", "pgn", "[FEN \"k7/8/8/8/8/8/8/K6R w - - 99 80\"]\n80. Rh2 *"),
        ("checkers", "pdn", "[FEN \"B:WK29:BK4\"]\n1. 4-8 29-25 2. 8-4 25-29 3. 4-8 29-25 4. 8-4 25-29 *"),
        (
            "draughts",
            "pdn",
            "[FEN \"W:WK47:BK4\"]\n1. 47-42 4-9 2. 42-48 9-3 3. 48-43 3-8 4. 43-49 8-2 5. 49-44 2-7 *",
        ),
    ] {
        let record = convert(game, file, "record");
        for file in [file, &record] {
            let found = read(game, file);
            assert_eq!(json!([found["over"], found["payoffs"]]), json!([false, null]), "{file}");
            assert!(convert(game, file, format).contains("[Result \"*\"]"), "{file}");
            assert!(text(&["replay", game, "-"], file).ends_with(" to move.\n"), "{file}");
        }
        // Moves alone are judged by the rules, and a claim is a result.
        assert_eq!(read(game, &record.replace("[Result \"*\"]\n", ""))["payoffs"], json!([0, 0]), "{record}");
        assert_eq!(read(game, &file.replace('*', "1/2-1/2"))["payoffs"], json!([0, 0]));
    }
}

#[test]
fn a_result_that_the_last_position_contradicts_stays_with_a_warning() {
    for (game, format, file) in [
        ("chess", "pgn", "1. f3 e5 2. g4 Qh4# 1-0"),
        ("draughts", "pdn", "[FEN \"B:W28:B23\"]\n1... 23x32 2-0"),
        ("othello", "pgn", "[FEN \"OX--OOOOOOOOOOOO O\"][Variant \"othello:size=4\"]\n1. c1 1-0"),
    ] {
        let found = read(game, &convert(game, file, format));
        assert_eq!(found["payoffs"], json!([1, -1]), "{file}");
        assert!(found["warnings"][0].as_str().unwrap().contains("not that of the last position"), "{found}");
    }
    assert_eq!(read("chess", "1. f3 e5 2. g4 Qh4# *")["payoffs"], json!([-1, 1]));
}

#[test]
fn a_tag_that_ggf_has_no_key_for_is_a_comment_and_is_read_back() {
    let pgn = "[Event \"Club night\"]\n[Round \"?\"]\n[Black \"Alpha\"]\n[White \"Beta\"]\n[Result \"1-0\"]\n\
        [TimeControl \"300+0.5\"]\n[BlackRating \"unrated\"]\n\n1. F5 D6 1-0";
    let comments = r#"CO[Event "Club night"]CO[TimeControl "300+0.5"]CO[BlackRating "unrated"]"#;
    let written = convert("othello", pgn, "ggf");
    assert_eq!(written, ggf(&format!("TY[8]RE[+1.000]{comments}"), "B[f5]W[d6]"));
    for file in [written, ggf("EV[Club night]", "B[f5]")] {
        assert_eq!(read("othello", &file)["tags"]["Event"], "Club night");
        assert!(!convert("othello", &file, "ggf").contains("EV["));
    }
}

#[test]
fn each_game_keeps_the_length_of_its_opening() {
    for (game, moves, formats) in [
        ("othello", "f5 d6 c3", &["record", "ggf", "pgn"][..]),
        ("chess", "e2e4 e7e5 g1f3", &["pgn"]),
        ("draughts", "32-28 19-23 28x19", &["pdn"]),
        ("backgammon", "31, 8/5 6/5, 65, 24/13", &["mat"]),
    ] {
        let tags = ["[OpeningPlies \"2\"]\n", "", "[OpeningPlies \"1\"]\n"];
        let file = tags.map(|tag| format!("[Game \"{game}\"]\n{tag}\n{moves}\n\n")).concat();
        for format in formats {
            let games = answers(&["replay", game, "-"], convert(game, &file, format));
            let plies = Value::from_iter(games.iter().map(|game| game["tags"]["OpeningPlies"].clone()));
            assert_eq!(plies, json!(["2", null, "1"]), "{game} as {format}");
        }
    }
}
