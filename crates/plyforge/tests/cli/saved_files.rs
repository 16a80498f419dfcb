//! Files of games, positions and results, as other programs and people save them.

use serde_json::{Value, json};

use crate::common::{answers, finish, plyforge};
use crate::served::Served;
use crate::work_folder::WorkFolder;
use crate::{text, words};

fn replay(game: &str, file: impl AsRef<[u8]> + Send) -> Value {
    let [found] = answers(&["replay", game, "-"], file).try_into().unwrap();
    found
}

fn positions(game: &str, file: &str) -> Value {
    answers(&["moves", game, "-"], file).iter().map(|it| it["position"].clone()).collect()
}

fn errors(line: &str, file: &str) -> String {
    finish(&mut plyforge(&words(line)), file).errors
}

#[test]
fn russian_and_polish_names_and_cyrillic_squares_are_read_in_their_code_pages() {
    let russian =
        b"[White \"\xd1\xec\xe8\xf0\xed\xee\xe2 \xc0.\"]\n[Black \"\xca\xee\xe7\xeb\xee\xe2\xe0 \xc5.\"]\n\
        [GameType \"25\"]\n1. \xf13-d4 b6-\xe05 2. d4-\xf15 d6:b4 3. \xe03:\xf15 2-0";
    let found = replay("draughts", russian);
    assert_eq!(json!([found["players"], found["moves"][4]]), json!([["Смирнов А.", "Козлова Е."], "a3:c5"]));
    let polish = b"[White \"D\xb9browski Micha\xb3\"]\n[Black \"Wi\x9cniewska \xafaneta\"]\n1. 32-28 *";
    assert_eq!(replay("draughts", polish)["players"], json!(["Dąbrowski Michał", "Wiśniewska Żaneta"]));
}

#[test]
fn problems_get_their_board_from_their_squares_and_never_a_guess_in_silence() {
    let lettered = replay("draughts", "[Event \"1\"]\n[FEN \"W:Wc3,e3,g3:Bd6,f6,h6\"]\n*");
    assert_eq!(lettered["game"], "draughts:rules=russian");
    assert!(lettered["warnings"][0].as_str().unwrap().contains("Russian draughts"));
    let warnings = |game, fen| replay(game, format!("[FEN \"{fen}\"]\n*"))["warnings"].to_string();
    assert!(warnings("draughts", "W:W21,22:B9,10").contains("English draughts fits them as well"));
    assert_eq!([warnings("checkers", "W:W21,22:B9,10"), warnings("draughts", "W:W41,42:B9,10")], ["[]"; 2]);
    let several = answers(&words("replay draughts -"), "[FEN \"W:W21,22:B9,10\"]\n*\n".repeat(3));
    assert_eq!(several[0]["game"], "draughts:rules=english");
    let from_position =
        replay("draughts", "[GameType \"99\"]\n[FEN \"W:W31,32,33:B18,19,20\"]\n1. 32-28 20-24 2-0");
    assert_eq!([&from_position["game"], &from_position["position"]], ["draughts", "W:W28,31,33:B18,19,24"]);
}

#[test]
fn each_problem_of_a_file_is_answered() {
    let mates = ["6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1", "k7/8/1K6/8/8/8/8/7R w - - 0 1"];
    let pgn = format!(
        "[Event \"1\"]\n[FEN \"{}\"]\n\n1. Ra8# 1-0\n\n[Event \"2\"]\n[FEN \"{}\"]\n*",
        mates[0], mates[1]
    );
    let found = answers(&words("analyse chess - -p alphabeta:depth=2"), &pgn);
    assert_eq!(
        Value::from_iter(found.iter().map(|it| json!([it["line"], it["move"]]))),
        json!([[1, "a1a8"], [6, "h1h8"]])
    );
    assert_eq!(positions("chess", &format!("[FEN \"{}\"]\n[FEN \"{}\"]", mates[0], mates[1])), json!(mates));
    let pdn = "[FEN \"W:Wc3:Bd4\"]\n*\n[FEN \"B:Wc3:Bd4\"]\n*";
    let found = answers(&words("analyse draughts - -p alphabeta:depth=2"), pdn);
    assert_eq!([&found[0]["move"], &found[1]["move"]], ["c3:e5", "d4:b2"]);
    let othello = "[FEN \"OX--OOOOOOOOOOOO O\"][Variant \"othello:size=4\"]\n*";
    assert_eq!(answers(&words("solve othello -"), othello)[0]["score"], 16);
    let damaged = finish(&mut plyforge(&words("moves chess - --json")), pgn.replace("6k1", "9")).json();
    assert!(damaged[0]["line"] == 2 && damaged[0]["error"].is_string() && damaged[1]["position"] == mates[1]);
}

#[test]
fn the_header_of_a_table_says_which_column_has_the_moves() {
    let table = "eOthello_game_id,winner,game_moves\n101,1,f5d6c3d3c4f4c5b3\n102,-1,c4e3f6e6f5c5f4g6\n";
    let games = answers(&words("replay othello -"), table);
    let essence = |game: &Value| json!([game["moves"].as_array().unwrap().len(), game["payoffs"]]);
    assert_eq!(Value::from_iter(games.iter().map(essence)), json!([[8, [1, -1]], [8, [-1, 1]]]));
    let chess = replay("chess", "id;black_id;white_id;winner;moves\n7;Bo;Ann;black;f3 e5 g4 Qh4#");
    assert_eq!(
        json!([chess["players"], chess["payoffs"], chess["tags"]["Id"]]),
        json!([["Ann", "Bo"], [-1, 1], "7"])
    );
}

#[test]
fn moves_may_follow_a_board_unless_they_may_be_its_answer() {
    let board = "---------------------------OOO-----XXO------XO------------------ X";
    let after = "--------------------X-----XXXO----OXOO------XO------------------ O";
    for moves in ["e3c5c4", "e3 c5 c4", "moves E3, C5, C4"] {
        assert_eq!(replay("othello", format!("{board} {moves}"))["position"], after);
        assert_eq!(positions("othello", &format!("{board} {moves}")), json!([after]));
    }
    assert_eq!(positions("othello", &format!("{board} e3\n{board}; e3:+2")), json!([board, board]));
    assert_eq!(
        positions("chess", "k7/8/8/8/8/8/8/K6R w - - 0 1 moves h1h2"),
        json!(["k7/8/8/8/8/8/7R/K7 b - - 1 1"])
    );
    assert_eq!(positions("tictactoe", "xx.oo.... c1 c2"), json!(["xx.oo...."]));
}

#[test]
fn othello_quest_s_json_and_edax_s_fen_are_read() {
    let quest = r#"{"args":[{"gtype":"reversi","players":[{"name":"ann"},{"name":"bo"}],
        "position":{"moves":[{"t":900,"m":"f5"},{"t":900,"m":"d6"},{"t":1,"s":"LOSE:RESIGN"}]}}]}"#;
    let found = replay("othello", quest);
    assert_eq!(
        json!([found["players"], found["moves"], found["payoffs"]]),
        json!([["ann", "bo"], ["f5", "d6"], [-1, 1]])
    );
    let edax = replay("othello", "[FEN \"8/8/8/3pP3/3Pp3/8/8/8 b - - 0 1\"]\n1. f5 d6 *");
    assert_eq!(edax["position"], replay("othello", "f5d6")["position"]);
    assert_eq!(positions("othello", "8/8/8/3ppp2/3Pp3/8/8/8 w - - 0 1"), positions("othello", "f5"));
}

#[test]
fn stale_castling_rights_are_dropped_with_a_warning_at_every_door() {
    let fen = "r3k2r/ppp2ppp/8/8/8/8/PPP2PPP/R4RK1 w KQkq - 0 1";
    let warning = "the castling rights 'KQ' do not fit";
    assert!(errors("replay chess -", &format!("[FEN \"{fen}\"]\n1. Rad1 O-O *")).contains(warning));
    assert!(errors("moves chess -", fen).contains(warning));
    assert!(finish(&mut plyforge(&["moves", "chess", "--position", fen]), "").errors.contains(warning));
    assert_eq!(positions("chess", fen), json!([fen.replace("KQkq", "kq")]));
    let said = text(&words("engine chess --protocol uci"), &format!("position fen {fen}\ngo depth 1\n"));
    assert!(said.contains(warning) && !said.contains("bestmove 0000"), "{said}");
}

#[test]
fn odd_results_marks_and_tags_of_pgn_are_what_they_seem() {
    let essence = |file: &str| {
        let found = replay("chess", file);
        json!([found["moves"].as_array().unwrap().len(), found["payoffs"]])
    };
    assert_eq!(essence("[Result \"0-0\"]\n\n0-0"), json!([0, null]));
    assert_eq!(essence("[Result \"0-0\"]\n1. e4 e5 2. Nf3 Nf6 3. Be2 Be7 4. 0-0 a6 0–0"), json!([8, null]));
    assert_eq!(essence("[Result \"0.5-0.5\"]\n1. d4 d5 0.5-0.5"), json!([2, [0, 0]]));
    assert_eq!(essence("[Result \"1—0\"]\n1. d4 1−0"), json!([1, [1, -1]]));
    let novelty = "1. e4 c5 2. Nf3 d6 3. h3 N (3. d4 +=) 3... Nf6 1-0";
    for tags in ["", "[Game \"blitz\"]\n", "[Event \"x\"]\n[Game \"chess\"]\n"] {
        assert_eq!(essence(&format!("{tags}{novelty}")), json!([6, [1, -1]]));
    }
    assert!(
        text(&words("replay chess - --to pgn"), "[Game \"blitz\"]\n1. e4 *").contains("[Game \"blitz\"]")
    );
}

#[test]
fn a_b_is_a_blank_in_data_sets() {
    let data = "x,x,x,o,o,b,b,b,b,positive\no,x,b,o,x,b,o,b,x,negative";
    assert_eq!(positions("tictactoe", data), json!(["xxxoo....", "ox.ox.o.x"]));
    let columns = format!("{}x,o,b,b,b,b,x,b,b,b,b,b,{}win", "b,".repeat(18), "b,".repeat(12));
    assert_eq!(positions("connect4", &columns), positions("connect4", "445"));
}

/// The players from the first to the last, each with its games.
fn ranking(line: &str, file: &str) -> String {
    let mut players = answers(&words(line), file)[0]["players"].as_array().unwrap().clone();
    players.sort_by_key(|it| (it["rank"].as_u64(), it["name"].to_string()));
    Vec::from_iter(players.iter().map(|it| format!("{} {}", it["name"].as_str().unwrap(), it["games"])))
        .join(", ")
}

#[test]
fn results_are_rated_from_any_table_and_any_file_of_games() {
    let winners = "Black,White,Winner\nAnn,Bo,White\nAnn,Bo,White\nCy,Bo,White\nAnn,Cy,Draw";
    assert_eq!([ranking("rate - --header", winners), ranking("rate -", winners)], ["Bo 3, Cy 2, Ann 3"; 2]);
    let rounds = "Ann,Bo,ROUND 1\nCy,Di\nAnn,Cy,ROUND 2\nBo,Di";
    assert_eq!(ranking("rate -", rounds), "Ann 2, Bo 2, Cy 2, Di 2");
    assert!(errors("rate -", "Ann,Bo,close\nBo,Cy\nCy,Ann,a rout").contains("column 3"));
    let games = [("Ann", "Bo", "1-0"), ("Bo", "Cy", "1/2-1/2"), ("Cy", "Ann", "0-1"), ("Cy", "Di", "*")];
    let file =
        |write: fn(&str, &str, &str) -> String| String::from_iter(games.map(|it| write(it.0, it.1, it.2)));
    for file in [
        file(|white, black, result| {
            format!("[White \"{white}\"]\n[Black \"{black}\"]\n[Result \"{result}\"]\n{result}\n\n")
        }),
        file(|first, second, result| {
            format!("[Black \"{first}\"]\n[White \"{second}\"]\n1. f5 d6 2. c3 d3 {result}\n\n")
        }),
        "Date;White;Black;Result;Hall\n".to_owned()
            + &file(|white, black, result| format!("2026-01-02;{white};{black};{result};A\n")),
    ] {
        assert_eq!(ranking("rate -", &file), "Ann 2, Bo 2, Cy 2", "{file}");
    }
    assert_eq!(
        ranking("rate - --header", "Winner,Loser,Weather\nZoë,Bo,wet\nZoe\u{308},Bo,dry"),
        "Zoë 2, Bo 2"
    );
}

#[test]
fn a_results_file_and_its_exports_are_files_of_games() {
    let work = WorkFolder::new();
    let standings = work.answer("match othello:size=6 greedy random --games 4 --seed 1 --db cup.db");
    let essence = |game: &str, file: &str| {
        let games = work.run(&format!("replay {game} {file} --json")).json();
        Value::from_iter(
            games
                .iter()
                .map(|it| json!([it["players"], it["moves"], it["payoffs"], it["tags"]["OpeningPlies"]])),
        )
    };
    let games = essence("othello", "cup.db");
    assert_eq!(games.as_array().unwrap().len(), 4);
    for export in ["cup.csv", "cup.jsonl", "cup.ggf"] {
        work.run(&format!("report cup.db --export {export}"));
        assert_eq!(essence("othello:size=6", export), games, "{export}");
    }
    assert_eq!(work.answer("rate cup.db")["players"][0]["games"], standings["games"]);
    assert!(work.refusal("review chess cup.db").contains("holds games of othello:size=6, not of chess"));
}

#[test]
fn one_message_says_what_a_file_without_games_is() {
    let work = WorkFolder::new();
    let noise =
        Vec::from_iter((1..2000u32).map(|number| (number.wrapping_mul(2_654_435_761) >> 13) as u8 | 1));
    for (bytes, message) in [
        (&b"{\n  \"name\": \"settings\",\n  \"depth\": 3\n}"[..], "is JSON, and has no game"),
        (b"[1, 2, 3]", "is JSON, and has no game"),
        (b"PK\x03\x04\x14\0\0\0", "a ZIP archive"),
        (b"\x1f\x8b\x08\0", "gzip"),
        (&noise, "a binary file"),
        (b"[Event \"x\"]\n1. e4 e5 2. Nf3 Nc6 *", "holds games of chess, not of connect4"),
    ] {
        std::fs::write(work.path("file"), bytes).unwrap();
        for command in ["replay", "review", "find"] {
            assert!(
                work.refusal(&format!("{command} connect4 file")).contains(message),
                "{command}: {message}"
            );
        }
    }
}

#[test]
fn the_page_takes_the_game_and_its_rules_from_the_file() {
    let work = WorkFolder::new();
    let server = Served::new(&work, "");
    let wthor =
        [&[20, 26, 1, 1, 1, 0, 0, 0, 0, 0, 0xcd, 7, 8, 0, 22, 0][..], &[0; 8], &[56, 64], &[0; 58]].concat();
    for (file, game) in [
        (&b"1. e4 e5 *"[..], "chess"),
        (b"[Event \"x\"]\n1. c4 e5 2. Nc3 Nf6 3. g3 *", "chess"),
        (b"[GameType \"20\"]\n1. 32-28 *", "draughts"),
        (b"1. 32-28 19-23 *", "draughts"),
        (b"[GameType \"25\"]\n1. c3-d4 *", "draughts:rules=russian"),
        (b" Game 1\n Ann : 0                 Bo : 0\n  1) 31: 8/5 6/5\n", "backgammon"),
        (b"[Game \"connect4:width=5\"]\n3 3", "connect4:width=5"),
        (&wthor, "othello"),
    ] {
        for query in ["", "?game=connect4", "?game=othello", "?game=draughts:rules=brazilian"] {
            let found = server.upload(&format!("import{query}"), file).1;
            let found = json!([found["games"][0]["game"], found["games"][0]["error"]]);
            assert_eq!(found, json!([game, null]), "{} with {query}", file.escape_ascii());
        }
    }
}

#[test]
fn the_page_exports_the_tags_and_the_tree_that_it_imported() {
    let work = WorkFolder::new();
    let server = Served::new(&work, "");
    let file = "[Event \"Club\"]\n[White \"Ann\"]\n1. e4! {best} (1. d4 d5) e5 1-0";
    let read = server.upload("import", file.as_bytes()).1["games"][0].take();
    let request =
        json!({ "game": "chess", "moves": read["moves"], "tags": read["tags"], "tree": read["tree"] });
    assert_eq!(server.ask("export", request)["text"], text(&words("replay chess - --to pgn"), file));
}

#[test]
fn each_problem_is_answered_under_its_own_rules() {
    let problems = [("20", "W:W33:B28"), ("25", "W:Wc3:Bd4"), ("21", "W:W22:B18")];
    let problems = problems.map(|(kind, fen)| format!("[GameType \"{kind}\"]\n[FEN \"{fen}\"]\n*\n"));
    let work = WorkFolder::new();
    work.write("a.pdn", &(problems.concat() + &problems[0]));
    let moves = |command: &str, field: &str| {
        let run = work.run(&format!("{command} --json"));
        assert_eq!(run.status, Some(0), "{command}: {}{}", run.out, run.errors);
        assert!(run.errors.contains("the rules change to "), "{}", run.errors);
        Value::from_iter(run.json().iter().map(|it| it.pointer(field).cloned()))
    };
    let captures = json!(["33x22", "c3:e5", "22x15", "33x22"]);
    assert_eq!(moves("moves draughts a.pdn", "/moves/0/move"), captures);
    assert_eq!(moves("analyse draughts a.pdn -p alphabeta:depth=1", "/move"), captures);

    // So many under one set of rules are shared out among the solver's threads.
    let usual = "[Game \"connect4\"]\n767676\n";
    work.write("a.txt", &(usual.repeat(40) + "[Game \"connect4:width=4,height=4\"]\n121212\n" + usual));
    let wins = [&["7"; 40][..], &["1", "7"]].concat();
    assert_eq!(moves("solve connect4 a.txt --threads 2 --hash 2", "/move"), json!(wins));
}

#[test]
fn a_match_keeps_its_header_wherever_a_long_file_is_cut() {
    let game = " Game 1\n Ann : 2                 Bo : 1\n  1) 31: 8/5 6/5\n";
    let site = "x".repeat(500);
    let matches =
        (0..600).map(|id| format!("; [Site \"{site}\"]\n; [Match ID \"{id}\"]\n\n 5 point match\n\n{game}"));
    let found = answers(&words("replay backgammon -"), String::from_iter(matches));
    assert_eq!(found.len(), 600);
    for (id, game) in found.iter().enumerate() {
        let tags = ["Site", "MatchID", "MatchLength", "MatchScore"].map(|name| &game["tags"][name]);
        assert_eq!(json!(tags), json!([site, id.to_string(), "5", "2-1"]));
    }
    assert_eq!(
        replay("backgammon", format!("; well played\n{game}"))["tree"]["before"]["comments"],
        json!(["well played"])
    );
}

#[test]
fn text_outside_the_properties_of_a_ggf_game_is_not_dropped_in_silence() {
    let warnings = |comment| {
        let game = format!("(;GM[Othello]BO[4 ---- -O*- -*O- ---- *]B[a2]CO[{comment}] W[a1];)");
        replay("othello", game)["warnings"].clone()
    };
    assert_eq!(warnings("see page 1"), json!([]));
    assert_eq!(warnings("see [1] for more"), json!(["'for more' is outside any property, and is left out"]));
}

#[test]
fn a_repeated_ggf_key_is_named_and_a_fourth_field_of_a_move_is_kept() {
    let game = "(;GM[Othello]PB[x]PB[y]PW[z]PW[z]BO[4 ---- -O*- -*O- ---- *]B[a2/1/2/book];)".to_owned();
    let found = replay("othello", game);
    assert_eq!(found["warnings"], json!(["PB is given again as 'y', which is left out"]));
    assert!(found.to_string().contains("\"book\""), "{found}");
}

#[test]
fn an_export_says_what_its_format_leaves_out() {
    let work = WorkFolder::new();
    work.answer("match othello random random --games 2 --db r.db");
    let errors = |line: &str| work.run(&format!("report r.db --export {line}")).errors;
    let whole = errors("a.transcript");
    assert!(whole.contains("transcript cannot hold them") && whole.contains("names (2 games)"), "{whole}");
    assert!(!whole.contains("Number") && !whole.contains("Generator"), "{whole}");
    assert!(errors("b.transcript --game 2").contains("the tag Number (1 game)"));
    assert!(!errors("a.pgn").contains("left out"));
}
