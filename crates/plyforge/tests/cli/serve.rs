//! The HTTP routes, from outside. The page has tests of its own, in `crates/server/browser`.

use serde_json::{Value, json};

use crate::MURAKAMI;
use crate::served::Served;
use crate::work_folder::WorkFolder;

#[test]
fn foreign_hosts_and_origins_are_refused() {
    let work = WorkFolder::new();
    let server = Served::new(&work, "");
    let own = format!("Host: {}", server.host);
    for (headers, status) in [
        (own.clone(), 200),
        (format!("{own}\r\nOrigin: http://{}", server.host), 200),
        ("Host: localhost:8000".to_owned(), 200),
        ("Host: board.example".to_owned(), 403),
        ("Accept: */*".to_owned(), 403),
        (format!("{own}\r\nOrigin: http://board.example"), 403),
        (format!("{own}\r\nOrigin: http://127.0.0.1:1"), 403),
        (format!("{own}\r\nOrigin: null"), 403),
        (format!("{own}\r\nSec-Fetch-Site: cross-site"), 403),
    ] {
        assert_eq!(server.send("/api/v1/catalogue", &headers, b"").0, status, "{headers}");
    }
    let statuses = ["/", "/main.js", "/../eslint.config.js", "/api/v1/nothing", "/api/v1/move"];
    assert_eq!(statuses.map(|path| server.send(path, &own, b"").0), [200, 200, 404, 404, 405]);
}

#[test]
fn no_request_starts_a_program_or_names_a_file_but_the_command_line_may() {
    let work = WorkFolder::new();
    work.write("weights.txt", "two = 3\n");
    assert_eq!(work.run("new-bot connect4").status, Some(0));
    let server = Served::new(&work, "--player greedy:eval=lines,file=weights.txt,name=mine --bots *.py");
    for (player, deed) in [
        ("bot:cmd=bot.py", "start a program"),
        (" BOT:cmd=bot.py", "start a program"),
        ("net:model=weights.txt", "name a file"),
        ("best:book=weights.txt", "name a file"),
        ("greedy:eval=lines,File=weights.txt", "name a file"),
        (r#"greedy:eval="lines:file=weights.txt""#, "name a file"),
    ] {
        for route in ["move", "trace", "tournament"] {
            let body = json!({ "game": "connect4", "player": player, "players": [player, "random"] });
            assert!(server.refusal(route, body).contains(deed), "{route}: {player}");
        }
    }
    assert_eq!(server.ask("catalogue", Value::Null)["players"], json!(["mine", "bot"]));
    for (player, moves) in [("mine", json!([])), ("bot", json!(["4"])), ("bot", json!(["4", "4", "4"]))] {
        let answer =
            server.ask("move", json!({ "game": "connect4", "moves": moves, "player": player, "seed": 1 }));
        assert!(answer["move"].is_string());
    }
    let standings =
        server.ask("tournament", json!({ "game": "connect4", "players": ["mine", "bot"], "games": 2 }));
    assert_eq!((&standings["games"], &standings["players"][1]["forfeits"]), (&json!(2), &json!(0)));
}

#[test]
fn what_is_beyond_a_limit_or_wrong_is_refused_with_the_reason() {
    let work = WorkFolder::new();
    let server = Served::new(&work, "");
    let chess = |more: Value| plyforge_api::json::merged([json!({ "game": "chess" }), more]);
    for (route, body, reason) in [
        ("move", json!({ "player": "best:time=31s" }), "allows 30 seconds for a move"),
        ("move", json!({ "player": "best:threads=2" }), "allows 1 thread"),
        ("move", json!({ "player": "mcts:hash=257" }), "allows 256 MB"),
        ("move", json!({ "player": "best", "clock": { "left": -1 } }), "less than none"),
        ("move", json!({}), "missing field `player`"),
        ("analyse", json!({ "time": 121 }), "allows 120 seconds"),
        ("analyse", json!({ "moves": ["f3", "e5", "g4", "Qh4"] }), "the game is over"),
        ("position", json!({ "moves": vec!["e4"; 5001] }), "allows 5000 moves"),
        ("position", json!({ "moves": ["e4", "e4"] }), "move 2: 'e4' is not a legal move"),
        ("position", json!({ "position": "k".repeat(70_000) }), "bytes in a position"),
        ("position", json!({ "picks": [0] }), "no legal move begins"),
        (
            "arrange",
            json!({ "pieces": [{ "spot": 64, "seat": 0, "kind": "king" }], "to_move": 0 }),
            "on spot 64",
        ),
        ("arrange", json!({ "pieces": [], "to_move": 2 }), "no seat 2"),
        ("trace", json!({ "player": "random" }), "keeps no trace"),
        ("tournament", json!({ "players": ["random", "random"], "games": 200_001 }), "allows 200000 games"),
        ("tournament", json!({ "players": ["random", "random:depth=1"] }), "unknown option 'depth'"),
    ] {
        let refusal = server.refusal(route, chess(body));
        assert!(refusal.contains(reason), "{route}: {refusal}");
    }
    assert_eq!(server.upload("import?game=chess", &vec![b' '; (4 << 20) + 1]).0, 413);
    let traced = server.ask("trace", chess(json!({ "player": "minimax:depth=9" })));
    assert_eq!((&traced["depth"], &traced["nodes"]), (&json!(3), &json!(1 + 20 + 400 + 8902)));
    assert_eq!(traced["stopped"], true);
}

#[test]
fn long_jobs_keep_no_move_waiting_and_stop_when_their_readers_go() {
    let work = WorkFolder::new();
    let server = Served::new(&work, "");
    let room = server.ask("catalogue", Value::Null)["limits"]["searches"].as_u64().unwrap();
    let endless = json!({ "game": "chess", "players": ["minimax:depth=40", "minimax:depth=41"] }).to_string();
    let readers = Vec::from_iter((0..room).map(|_| server.begin("tournament", endless.as_bytes())));
    assert!(readers.iter().all(|reader| reader.0 == 200));
    let study = json!({ "game": "connect4", "position": "226744515337", "player": "greedy" });
    let (status, busy) = server.upload("analyse", study.to_string().as_bytes());
    assert!(status == 503 && busy["error"].as_str().unwrap().contains("busy"));
    assert!(server.ask("move", study.clone())["move"].is_string());

    drop(readers);
    let tries = (0..20).map(|_| server.upload("analyse", study.to_string().as_bytes()));
    let (_, analysis) = { tries }.find(|answer| answer.0 != 503).unwrap();
    assert_eq!(
        (analysis["score"].as_f64(), &analysis["exact"], &analysis["done"]),
        (Some(7.0), &json!(true), &json!(true))
    );
}

#[test]
fn a_game_is_downloaded_with_its_comments_and_read_back_whole() {
    let work = WorkFolder::new();
    let server = Served::new(&work, "");
    for (game, start, format) in [
        ("othello", MURAKAMI, "pgn"),
        ("chess", "e4 e5 Nf3", "pgn"),
        ("draughts", "32-28 19-23 28x19", "pdn"),
        ("connect4", "4453", "record"),
        ("backgammon", "", "mat"),
    ] {
        let moves = if start.is_empty() { json!(["31", "8/5 6/5", "65", "24/13"]) } else { json!([]) };
        let place = json!({ "game": game, "position": start, "moves": moves });
        let notes = json!({ "players": ["A \"B\"", "Ä"], "comments": [null, "well} played\n[a]"] });
        let file = server.ask("export", plyforge_api::json::merged([place.clone(), notes]));
        let text = file["text"].as_str().unwrap();
        assert!(file["format"] == format && text.contains("{well  played [a]}"), "{text}");

        let utf16 = Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes));
        let read = &server.upload(&format!("import?game={game}"), &[&[0xff, 0xfe], &utf16[..]].concat()).1["games"]
            [0];
        let played = server.ask("position", place)["played"].as_array().unwrap().clone();
        assert_eq!(read["moves"], Value::from_iter(played.iter().map(|it| it["move"].clone())), "{text}");
        assert_eq!((&read["players"], &read["error"]), (&json!(["A \"B\"", "Ä"]), &Value::Null));
    }
}

#[test]
fn a_game_is_exported_with_the_result_that_it_was_imported_with() {
    let work = WorkFolder::new();
    let server = Served::new(&work, "");
    for (game, file, ending) in [
        ("chess", "1. Nf3 Nf6 2. Ng1 Ng8 3. Nf3 Nf6 4. Ng1 Ng8 *", "Ng8 *"),
        ("chess", "1. Nf3 Nf6 2. Ng1 Ng8 3. Nf3 Nf6 4. Ng1 Ng8 1-0", "Ng8 1-0"),
        ("othello", "e6f4e3f6g5d6e7f5c5 31-33", "C5 0-1"),
    ] {
        let read = server.upload(&format!("import?game={game}"), file.as_bytes()).1["games"][0].take();
        let request = json!({
            "game": game, "moves": read["moves"], "payoffs": read["payoffs"], "unclaimed": read["unclaimed"]
        });
        let text = server.ask("export", request)["text"].take();
        assert!(text.as_str().unwrap().trim_end().ends_with(ending), "{text}");
    }
}

#[test]
fn the_files_of_the_command_line_are_read_by_number_and_agree_with_the_commands() {
    let work = WorkFolder::new();
    let played = work.answer("tournament tictactoe random greedy best --games 60 --db cup.db");
    work.write("games.txt", "b2 a1\nb2 a2\na1 b2\n");
    work.answer("book build tictactoe games.txt --out mine.book");
    let server = Served::new(&work, "--db cup.db --book mine.book");
    let ratings = |standings: &Value| {
        Vec::from_iter((0..3).map(|index| standings["players"][index]["rating"].as_f64()))
    };
    assert_eq!(ratings(&server.ask("results/1", Value::Null)), ratings(&played));
    let pages =
        [0, 25].map(|skip| server.ask(&format!("results/1/games?player=best&skip={skip}"), Value::Null));
    assert_eq!(
        pages.map(|page| (page["games"].as_array().unwrap().len(), page["more"] == true)),
        [(25, true), (15, false)]
    );
    assert_eq!(["results/2", "results/cup.db", "runs/1"].map(|route| server.upload(route, b"").0), [404; 3]);
    let first = &server.ask("book", json!({ "game": "tictactoe" }))["moves"][0];
    assert_eq!((&first["move"], &first["games"]), (&json!("b2"), &json!(2)));

    for (options, reason) in [
        ("--db games.txt", "games.txt"),
        ("--run nowhere", "nowhere"),
        ("--book games.txt", "games.txt"),
        ("--player best:levle=3", "did you mean 'level'"),
        ("--player random --player random", "two players are called"),
        (&format!("--port {}", server.host.split(':').nth(1).unwrap()), "cannot listen"),
    ] {
        let refusal = work.refusal(&format!("serve --no-open {options}"));
        assert!(refusal.contains(reason), "{options}: {refusal}");
    }
}
