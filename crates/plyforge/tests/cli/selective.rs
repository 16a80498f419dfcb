//! The tuned search's selective steps, and its several best lines.

use serde_json::{Value, json};

use crate::common::{answer, finish, plyforge};

const SPANISH: &str = "e4 e5 Nf3 Nc6 Bb5 a6 Ba4 Nf6 O-O Be7";

fn analyse(game: &str, moves: &str, player: &str, more: &[&str]) -> Value {
    answer(&[&["analyse", game, "--moves", moves, "-p", player], more].concat())
}

#[test]
fn the_best_lines_are_the_first_rows_of_all_the_moves_and_cost_less() {
    for (game, moves) in [
        ("chess", SPANISH),
        ("draughts", "32-28 19-24"),
        ("connect4", "4 4"),
        ("othello", "f5 d6 c3 d3 c4 f4 f6 f3 e6 e7"),
    ] {
        let player = "alphabeta:depth=5,reduce=no,hash=0";
        let [all, few] =
            [&["--all-moves"][..], &["--lines", "3"]].map(|more| analyse(game, moves, player, more));
        let scores = |found: &Value| {
            Vec::from_iter(found["moves"].as_array().unwrap().iter().map(|row| row["score"].clone()))
        };
        assert_eq!(scores(&few), scores(&all)[..3], "{game}");
        assert!(few["nodes"].as_u64() < all["nodes"].as_u64(), "{game}");
        for row in few["moves"].as_array().unwrap() {
            let line = Vec::from_iter(row["pv"].as_array().unwrap().iter().map(|mv| mv.as_str().unwrap()));
            assert!(line.len() >= 5 && line[0] == row["move"], "{game}: {row}");
            answer(&["moves", game, "--moves", &format!("{moves} {}", line.join(" "))]);
        }
    }
}

#[test]
fn every_player_gives_as_many_lines_as_are_asked_for() {
    for player in ["best:depth=6,book=no", "mcts:sims=200", "minimax:depth=2"] {
        let rows =
            |lines| analyse("othello", "f5", player, &["--lines", lines])["moves"].as_array().unwrap().len();
        assert_eq!([rows("1"), rows("2"), rows("9")], [1, 2, 3], "{player}");
    }
}

#[test]
fn uci_reports_each_of_several_lines_at_each_depth() {
    let input = "setoption name MultiPV value 3\nposition fen k7/8/2K5/8/8/8/8/1R6 w\ngo depth 4\n\
                 setoption name MultiPV value 0\n";
    let said = finish(&mut plyforge(&["engine", "chess", "--protocol", "uci"]), input).out;
    for (depth, place) in (1..=4).flat_map(|depth| (1..=3).map(move |place| (depth, place))) {
        assert!(said.contains(&format!("info depth {depth} multipv {place} score ")), "{said}");
    }
    assert!(said.contains("depth 4 multipv 1 score mate 2 ") && said.contains("bestmove c6c7"), "{said}");
    assert!(!said.contains("multipv 4") && said.contains("error: MultiPV must be"), "{said}");
}

#[test]
fn uci_finds_a_mate_by_a_quiet_sacrifice_even_after_a_selective_search() {
    for (fen, key) in [
        ("2rr3k/pp3pp1/1nnqbN1p/3pN3/2pP4/2P3Q1/PPB4P/R4RK1 w", "g3g6"),
        ("kbK5/pp6/1P6/8/8/8/8/R7 w", "a1a6"),
    ] {
        let input = format!("position fen {fen}\ngo depth 7\ngo mate 2\n");
        let said = finish(&mut plyforge(&["engine", "chess", "--protocol", "uci"]), input).out;
        let [last, score] = [0, 1].map(|index| said.lines().nth_back(index).unwrap());
        assert!(last.starts_with(&format!("bestmove {key}")) && score.contains("score mate 2 "), "{said}");
    }
}

#[test]
fn aspiration_windows_and_histories_change_the_nodes_and_not_the_score() {
    let search = |options: &str| {
        analyse("chess", SPANISH, &format!("alphabeta:depth=6,reduce=no,hash=0{options}"), &[])
    };
    let usual = search("");
    for other in [",aspiration=0", ",aspiration=0.001", ",continuation=0"].map(search) {
        assert!(other["score"] == usual["score"] && other["nodes"] != usual["nodes"]);
    }
}

#[test]
fn remembered_evaluations_change_nothing() {
    let search = |player| analyse("draughts", "32-28 19-24", player, &[]);
    let [usual, cached] = ["alphabeta:depth=10", "alphabeta:depth=10,evaluation_cache=16"].map(search);
    assert_eq!([&cached["score"], &cached["nodes"]], [&usual["score"], &usual["nodes"]]);
}

#[test]
fn each_step_of_pruning_saves_nodes_by_itself() {
    let steps = ["reverse_futility", "null_move", "futility", "late_moves", "exchange", "internal_reduction"];
    let nodes = |kept: &str| {
        let off =
            String::from_iter(steps.iter().filter(|&&step| step != kept).map(|step| format!(",{step}=0")));
        let player = format!("alphabeta:depth=8,eval=squares{off}");
        let of = |moves| analyse("chess", moves, &player, &[])["nodes"].as_u64().unwrap();
        [SPANISH, "d4 Nf6 c4 e6 Nc3 Bb4", "e4 c5 Nf3 d6 d4 cxd4 Nxd4", "c4 e5 g3"].map(of).iter().sum::<u64>()
    };
    let unpruned = nodes("");
    for step in steps {
        assert!(nodes(step) < unpruned, "{step}");
    }
}

#[test]
fn a_win_by_zugzwang_is_found_in_spite_of_null_moves() {
    // Black would hold if it could pass, but every move of its bishop or its pawn allows mate.
    let found =
        answer(&["analyse", "chess", "--position", "kbK5/pp6/1P6/8/8/8/8/R7 w", "-p", "alphabeta:depth=12"]);
    assert_eq!(json!([found["move"], found["plies"]]), json!(["a1a6", 3]));
}

/// White threatens mate, and its queen is attacked after the best defence.
const THREATENED: &str = "e4 e5 Bc4 Nc6 Qh5";

#[test]
fn a_piece_is_not_given_up_because_its_escapes_come_late() {
    for (depth, order) in (2..=7).flat_map(|depth| [(depth, "yes"), (depth, "no")]) {
        let found =
            analyse("chess", THREATENED, &format!("alphabeta:eval=squares,depth={depth},order={order}"), &[]);
        assert!(found["score"].as_f64().unwrap().abs() < 1.5, "{found}");
    }
}

#[test]
fn a_depth_that_is_interrupted_claims_no_loss_and_allows_no_mate() {
    for (nodes, order) in (1..=20).flat_map(|step| [(400 * step, "yes"), (400 * step, "no")]) {
        let found =
            analyse("chess", THREATENED, &format!("alphabeta:nodes={nodes},order={order},reduce=no"), &[]);
        let reply = analyse(
            "chess",
            &format!("{THREATENED} {}", found["move"].as_str().unwrap()),
            "minimax:depth=1",
            &[],
        );
        assert!(found["outcome"].is_null() && (found["depth"] == 1 || reply["outcome"].is_null()), "{found}");
    }
}

#[test]
fn best_mates_a_bare_king_with_a_rook() {
    let arguments = ["match", "chess", "best:nodes=20000", "best:nodes=20000,name=other", "--games", "2"];
    let found = answer(&[&arguments[..], &["--position", "8/8/8/4k3/8/8/8/R3K3 w"]].concat());
    assert_eq!([&found["players"][0]["wins"], &found["players"][1]["wins"]], [1, 1]);
}
