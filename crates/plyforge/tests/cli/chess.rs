//! Chess.

use serde_json::json;

use crate::common::{answer, answers};
use crate::{text, words};

#[test]
fn the_search_finds_the_fastest_mate_through_its_reductions() {
    // Morphy's problem begins with a quiet rook move, and the second with a quiet king move.
    for (fen, first, plies) in
        [("kbK5/pp6/1P6/8/8/8/8/R7 w", "a1a6", 3), ("k7/8/2K5/8/8/8/8/1R6 w", "c6c7", 3)]
    {
        let found = answer(&["analyse", "chess", "--position", fen, "-p", "best:nodes=200000"]);
        assert_eq!(json!([found["move"], found["outcome"], found["plies"]]), json!([first, "win", plies]));
    }
}

#[test]
fn a_mate_that_the_fifty_moves_forestall_is_not_claimed() {
    let outcome = |clock: u32| {
        let fen = format!("k7/8/2K5/8/8/8/8/1R6 w - - {clock} 90");
        answer(&["analyse", "chess", "--position", &fen, "-p", "alphabeta:depth=8"])["outcome"].clone()
    };
    assert_eq!([outcome(97), outcome(98)], ["win", "draw"]);
}

#[test]
fn the_halfmove_clock_of_epd_counts_as_in_a_fen() {
    let epd = "k7/8/2K5/8/8/8/8/1R6 w - - bm Kc7; hmvc 98; fmvn 90;";
    let typed = answer(&["analyse", "chess", "--position", epd, "-p", "alphabeta:depth=8"]);
    let listed = answers(&words("analyse chess - -p alphabeta:depth=8"), epd).remove(0);
    for found in [typed, listed] {
        assert_eq!([&found["position"], &found["outcome"]], ["k7/8/2K5/8/8/8/8/1R6 w - - 98 90", "draw"]);
    }
}

#[test]
fn quiescence_sees_that_a_pawn_is_guarded() {
    let choice = |player| {
        answer(&["analyse", "chess", "--position", "k7/8/4p3/3p4/8/8/3Q4/7K w", "-p", player])["move"].clone()
    };
    assert!(choice("alphabeta:depth=1") != "d2d5" && choice("alphabeta:depth=1,quiesce=no") == "d2d5");
}

#[test]
fn the_first_depth_is_completed_however_wild_the_captures() {
    let fen = "rnbqkbnr/qqqqqqqq/8/8/8/8/QQQQQQQQ/RNBQKBNR w";
    let found = answer(&["analyse", "chess", "--position", fen, "-p", "alphabeta:nodes=1"]);
    assert!(found["depth"] == 1 && found["nodes"].as_u64() < Some(200), "{found}");
}

#[test]
fn pgn_goes_to_our_records_and_back() {
    let pgn = "[White \"A\"]\n[Black \"B\"]\n\n1. f3 {bad} e5 2. g4?? (2. e4) Qh4# 0-1\n";
    let record = text(&words("replay chess - --to record"), pgn);
    assert!(
        text(&words("replay chess - --to pgn"), &record)
            .ends_with("[Result \"0-1\"]\n\n1. f3 {bad} 1... e5 2. g4?? (2. e4) 2... Qh4# 0-1\n\n")
    );
    let [game] = answers(&words("replay chess -"), pgn).try_into().unwrap();
    assert_eq!(json!([game["moves"], game["payoffs"]]), json!([["f2f3", "e7e5", "g2g4", "d8h4"], [-1, 1]]));
}
