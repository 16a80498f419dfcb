//! What `plyforge engine` says of positions with no move, one move, or only some that it may choose.

use std::io::{BufRead, BufReader, Write};

use crate::common::{finish, plyforge};

/// White's only move is Kb1, and Black then mates with the rook.
const FORCED: &str = "position fen 7r/8/8/8/8/1k6/8/K7 w";

fn talk(game: &str, protocol: &str, player: &str, input: &str) -> Vec<String> {
    let run = finish(&mut plyforge(&["engine", game, "--protocol", protocol, "-p", player]), input);
    assert_eq!(run.status, Some(0), "{}", run.errors);
    run.out.lines().map(String::from).collect()
}

#[test]
fn a_position_without_a_move_has_its_score() {
    for go in ["go depth 3", "go infinite\nstop"] {
        let uci = |position: &str| talk("chess", "uci", "best", &format!("position {position}\n{go}\n"));
        assert_eq!(uci("startpos moves f2f3 e7e5 g2g4 d8h4"), ["info depth 0 score mate 0", "bestmove 0000"]);
        assert_eq!(uci("fen k7/2Q5/8/8/8/8/8/K7 b"), ["info depth 0 score cp 0", "bestmove 0000"]);
    }
    let lost = format!("pos pos=W{}b{}\ngo think\n", "e".repeat(20), "e".repeat(29));
    assert_eq!(talk("draughts", "hub", "alphabeta", &lost), ["info depth=0 score=-100.00", "done"]);
    let wipeout = "e6 f4 e3 f6 g5 d6 e7 f5 c5".split(' ').map(|square| format!("move {square}\n"));
    assert_eq!(
        talk("othello", "nboard", "alphabeta", &(String::from_iter(wipeout) + "go\nhint 1\n")),
        ["=== PA/-64.00/0.000", "search PA -64.00 0 100%", "status"]
    );
}

#[test]
fn a_forced_move_is_searched_for_its_score() {
    for limit in ["movetime 600000", "wtime 60000000 btime 60000000"] {
        let said = talk("chess", "uci", "best", &format!("{FORCED}\ngo depth 4 {limit}\n"));
        let last = &said[said.len() - 2];
        assert!(last.contains(" score mate -1 ") && last.ends_with(" pv a1b1 h8h1"), "{said:?}");
    }
    let said = talk(
        "draughts",
        "hub",
        "alphabeta",
        "pos moves=\"32-28 19-23\"\nlevel depth=4 move-time=600\ngo think\n",
    );
    assert!(said[said.len() - 2].starts_with("info depth=4 "), "{said:?}");
    // Black has to pass, and White then wins by 48.
    let game =
        "(;GM[Othello]TI[600:00]BO[8 OOO****OOOOOOOOOOOOOO*O*OOOO*O**OOOO**-*OOOOO**-OO***O**OOOOOOOO *];)";
    let said = talk("othello", "nboard", "best", &format!("set game {game}\ngo\n"));
    assert!(said[1].starts_with("=== PA/-48.00/"), "{said:?}");
}

#[test]
fn an_endless_search_of_some_moves_reports_each_depth_before_it_is_stopped() {
    let mut engine =
        plyforge(&["engine", "chess", "--protocol", "uci", "-p", "best:depth=3"]).spawn().unwrap();
    let mut input = engine.stdin.take().unwrap();
    input.write_all(b"position startpos\ngo infinite searchmoves a2a3 h2h4\n").unwrap();
    // If nothing is said, the input ends, and the test fails instead of hanging.
    let (has_heard, waiting) = std::sync::mpsc::channel::<()>();
    let holder = std::thread::spawn(move || {
        let is_heard = waiting.recv_timeout(std::time::Duration::from_secs(120)).is_ok();
        drop(input);
        is_heard
    });
    let mut lines = BufReader::new(engine.stdout.take().unwrap()).lines().map(Result::unwrap);
    for depth in 1..=3 {
        let line = lines.next().unwrap();
        assert!(line.starts_with(&format!("info depth {depth} score cp ")), "{line}");
        assert!(line.contains(" pv a2a3") || line.contains(" pv h2h4"), "{line}");
    }
    has_heard.send(()).unwrap();
    assert!(holder.join().unwrap());
    let last = lines.last().unwrap();
    assert!(last.starts_with("bestmove a2a3") || last.starts_with("bestmove h2h4"), "{last}");
    assert!(engine.wait().unwrap().success());
}

#[test]
fn a_player_that_keeps_no_score_reports_none() {
    let said = [talk("chess", "uci", "random", "go\n"), talk("draughts", "hub", "random", "go think\n")];
    assert!(
        said.iter().all(|lines| lines[0].starts_with("info ") && !lines[0].contains("score")),
        "{said:?}"
    );
    assert!(talk("othello", "nboard", "random", "go\n")[1].contains("//"));
}
