//! `plyforge engine`, as a bot of ours and line by line.

use serde_json::json;

use crate::common::{finish, plyforge};
use crate::{WorkFolder, column};

fn talk(protocol: &str, input: &str) -> String {
    let run =
        finish(&mut plyforge(&["engine", "othello", "--protocol", protocol, "-p", "best:depth=3"]), input);
    assert_eq!(run.status, Some(0), "{}", run.errors);
    run.out
}

fn as_bot(game: &str, protocol: &str, player: &str, options: &str) {
    let bot = format!(
        r#"bot:protocol={protocol},cmd="{}"~engine~{game}~--protocol~{protocol}~-p~{player}"#,
        env!("CARGO_BIN_EXE_plyforge")
    );
    let standings = WorkFolder::new().answer(&format!("match {game} {bot} random --seed 1 {options}"));
    assert_eq!(column(&standings, "forfeits"), json!([0, 0]), "{standings}");
    assert!(standings["players"][0]["score"].as_f64() > Some(0.7), "{standings}");
}

#[test]
fn our_engine_plays_100_games_under_each_protocol_without_a_forfeit() {
    as_bot("connect4", "plyforge", "alphabeta:depth=3", "--games 100");
    for protocol in ["plyforge", "shape", "toronto", "gtp", "nboard"] {
        as_bot("othello", protocol, "alphabeta:depth=3", "--games 100");
        as_bot("othello:size=6,passes=no", protocol, "alphabeta:depth=5", "--games 10");
    }
}

#[test]
fn our_engine_plays_draughts_under_hub_and_chess_under_uci() {
    as_bot("draughts", "hub", "alphabeta:depth=3", "--games 50");
    as_bot("draughts:rules=russian", "hub", "alphabeta:depth=3", "--games 10 --clock 60s+1s");
    as_bot("chess", "uci", "alphabeta:depth=3", "--games 50");
    as_bot("chess", "uci", "alphabeta:depth=3", "--games 4 --clock 60s+1s");
    as_bot("chess", "plyforge", "alphabeta:depth=3", "--games 4");
}

#[test]
fn an_engines_own_options_are_sent_and_an_unknown_one_is_named() {
    let line = |options: &str| {
        let command = format!("\"{}\"~engine~chess~--protocol~uci", env!("CARGO_BIN_EXE_plyforge"));
        format!("analyse chess -p bot:protocol=uci,depth=1,options={options},cmd={command} --json")
    };
    assert_eq!(WorkFolder::new().run(&line("level=3;Hash=1")).status, Some(0));
    assert!(WorkFolder::new().refusal(&line("Levle=3")).contains("did you mean 'Level'?"));
}

#[test]
fn a_uci_engine_is_ready_before_its_new_game_and_is_sent_the_usual_start_by_name() {
    let bot = format!(
        r#"bot:protocol=uci,depth=1,cmd="{}"~engine~chess~--protocol~uci"#,
        env!("CARGO_BIN_EXE_plyforge")
    );
    let log =
        WorkFolder::new().run(&format!("match chess {bot} random --games 1 --openings none --log")).errors;
    let places = ["< readyok", "> ucinewgame", "> position startpos"].map(|line| log.find(line));
    assert!(places[0].is_some() && places.is_sorted(), "{log}");
}

fn uci(input: &str) -> Vec<String> {
    let run = finish(&mut plyforge(&["engine", "chess", "--protocol", "uci"]), input);
    assert_eq!(run.status, Some(0), "{}", run.errors);
    run.out.lines().map(String::from).collect()
}

#[test]
fn uci_gives_mates_in_moves_and_keeps_to_the_moves_that_it_is_given() {
    let said = uci(
        "position startpos moves f2f3 e7e5 g2g4\nnonsense go depth 3\ngo depth 2 searchmoves a7a6\nisready\n",
    );
    assert!(
        said[0].starts_with("info depth 1 score mate 1 ") && said.contains(&"bestmove d8h4".to_owned()),
        "{said:?}"
    );
    assert!(said.iter().any(|line| line.starts_with("bestmove a7a6 ponder ")), "{said:?}");
    assert!(said.contains(&"readyok".to_owned()), "{said:?}");
}

#[test]
fn an_open_ended_search_answers_pings_and_keeps_its_move_until_it_is_stopped() {
    for (go, end) in [
        ("infinite", "stop"),
        ("ponder depth 2", "ponderhit"),
        ("infinite", "quit"),
        ("depth 99\ndebug on\n", "stop"),
        ("infinite", ""),
    ] {
        let mut said = uci(&format!("go {go}\nisready\n{end}\n"));
        said.retain(|line| !line.starts_with("info"));
        assert!(
            said.len() == 2 && said[0] == "readyok" && said[1].starts_with("bestmove "),
            "{go}: {said:?}"
        );
    }
}

#[test]
fn uci_plays_on_past_draws_and_has_no_move_for_a_bad_position() {
    let dance = "g1f3 g8f6 f3g1 f6g8 ".repeat(3);
    for position in [
        &format!("startpos moves {dance}"),
        "fen k7/8/8/8/8/8/8/7K w - - 0 1",
        "fen k7/8/8/8/8/8/8/R6K b - - 120 99",
    ] {
        let last = uci(&format!("position {position}\ngo depth 2\n")).pop().unwrap();
        assert!(last.starts_with("bestmove ") && !last.contains("0000"), "{position}: {last}");
    }
    let said = uci("position startpos moves e2e5\ngo depth 1\n");
    assert!(said[0].contains("'e2e5' is not a legal move") && said[2] == "bestmove 0000", "{said:?}");
}

#[test]
fn a_pass_at_the_end_of_an_nboard_game_is_kept_and_one_left_out_is_made() {
    let game = "(;GM[Othello]TY[8]BO[8 OOO****OOOOOOOOOOOOOO*O*OOOO*O**OOOO**-*OOOOO**-OO***O**OOOOOOOO *]";
    assert!(talk("nboard", &format!("nboard 2\nset game {game};)\ngo\n")).contains("=== PA/-48.00"));
    let answer = talk("nboard", &format!("nboard 2\nset depth 4\nset game {game}B[PA];)\ngo\nping 7\n"));
    assert!(
        answer.contains("/48.00/") && !answer.contains("=== PA") && answer.ends_with("pong 7\n"),
        "{answer}"
    );
    assert!(talk("nboard", &format!("set game {game}W[G5//0.1];)\ngo\n")).contains("==="));
}

#[test]
fn nboard_gets_hints_and_no_move_for_a_game_that_cannot_be_read() {
    let hints = talk("nboard", "nboard 2\nsomething new\nmove F5/0.00/1\nhint 3\n");
    assert!(["D6", "F4", "F6"].iter().all(|square| hints.contains(&format!("search {square}"))), "{hints}");
    let answer = talk("nboard", "move A1\ngo\n");
    assert!(answer.starts_with("status error: 'a1' is not a legal move") && !answer.contains("==="));
}

#[test]
fn an_nboard_ping_ends_a_move_or_a_hint_that_would_take_for_ever() {
    let mut engine = plyforge(&["engine", "othello", "--protocol", "nboard", "-p", "best:book=no"]);
    let said = finish(&mut engine, "nboard 2\nset depth 60\ngo\nping 1\nhint 1\nping 2\n").out;
    let (moved, hinted) = said.split_once("pong 1\n").unwrap();
    assert!(moved.contains("=== ") && hinted.contains("search ") && hinted.ends_with("pong 2\n"), "{said}");
}

#[test]
fn gtp_answers_with_ids_refuses_what_is_wrong_and_takes_moves_back() {
    let input = "1 protocol_version\n# a comment\nboardsize 19\nplay b A1\nplay w f5\nPLAY B F5\nundo\nundo\n9 what\nquit\nname\n";
    let expected = [
        "=1 2",
        "? unacceptable size",
        "? illegal move",
        "? illegal move",
        "= ",
        "= ",
        "? cannot undo",
        "?9 unknown command",
        "= ",
    ];
    assert_eq!(talk("gtp", input).split_terminator("\n\n").collect::<Vec<_>>(), expected);
}

#[test]
fn gtp_drops_control_characters_and_takes_any_time_and_any_komi_that_is_a_number() {
    let input =
        "2\tna\x07me\x7f\r\n\x1b\ntime_settings 2147483647 0 0\ntime_left b -1 0\nkomi -1e9\nkomi é\n";
    assert_eq!(talk("gtp", input), "=2 plyforge\n\n= \n\n= \n\n= \n\n? syntax error\n\n");
}

#[test]
fn gtp_scores_a_finished_game() {
    let moves = ["e6", "f4", "e3", "f6", "g5", "d6", "e7", "f5", "c5"].iter().zip(["b", "w"].iter().cycle());
    let plays: String = moves.map(|(square, colour)| format!("play {colour} {square}\n")).collect();
    assert!(talk("gtp", &format!("{plays}genmove w\nfinal_score\n")).ends_with("= pass\n\n= B+64\n\n"));
}

#[test]
fn gtp_takes_the_komi_off_blacks_lead() {
    let moves = ["e6", "f4", "e3", "f6", "g5", "d6", "e7", "f5", "c5"].iter().zip(["b", "w"].iter().cycle());
    let plays: String = moves.map(|(square, colour)| format!("play {colour} {square}\n")).collect();
    for (komi, score) in [("2.5", "B+61.5"), ("64", "0"), ("64.5", "W+0.5")] {
        let said = talk("gtp", &format!("komi {komi}\nclear_board\n{plays}final_score\n"));
        assert!(said.ends_with(&format!("= {score}\n\n")), "{said}");
    }
}

#[test]
fn a_huge_depth_in_our_protocol_is_no_limit() {
    let answer = |depth: Option<u64>| {
        let hello = json!({ "type": "hello", "game": "othello:size=6", "seed": 1, "depth": depth });
        talk("plyforge", &format!("{hello}\n{}\n", json!({ "type": "turn", "position": "c2" })))
    };
    assert!(answer(None).contains(r#""move":"#));
    assert_eq!(answer(Some(1 << 32)), answer(None));
}

#[test]
fn a_classroom_answer_is_a_column_and_then_a_row() {
    let board = "((0, 0, 0, 0), (1, 2, 2, 0), (0, 2, 2, 0), (0, 0, 2, 2))";
    assert_eq!(talk("shape", &format!("1\nSCORE 1 6\n{board}\nFINAL 0 0\n")), "plyforge\n3 1\n");
}

#[test]
fn each_protocol_tells_the_time() {
    let work = WorkFolder::new();
    for (protocol, control, told) in [
        ("plyforge", "--time 2s", r#""time":2.0,"limit":2.0"#),
        ("plyforge", "--clock 1m+1s", r#""clock":{"left":60.0,"increment":1.0}"#),
        ("gtp", "--time 2s", "time_settings 0 2 1"),
        ("gtp", "--time 2500ms", "time_left black 2 1"),
        ("gtp", "--clock 1m+1s", "time_left black 60 0"),
        ("nboard", "--clock 1m+1s", "TI[1:00/0:01]"),
    ] {
        let bot = format!(
            r#"bot:protocol={protocol},cmd="{}"~engine~othello~--protocol~{protocol}"#,
            env!("CARGO_BIN_EXE_plyforge")
        );
        let run = work.run(&format!("match othello:size=4 {bot} random --games 1 {control} --log"));
        assert!(run.errors.contains(told), "{}", run.errors);
    }
}
