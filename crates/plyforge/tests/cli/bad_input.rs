use serde_json::json;

use crate::common::{finish, plyforge};
use crate::words;

#[test]
fn bad_input_gets_one_line_and_status_2() {
    for (line, message) in [
        ("moves otello", "did you mean 'othello'?"),
        ("moves connect4:width=10", "width must be a whole number from 4 to 9"),
        ("moves connect4 --moves 4444444", "--moves: move 7: '4' is not a legal move"),
        ("moves connect4 --moves 12121212", "move 8: '2' cannot be played: the game is over"),
        ("moves othello --moves f5f5", "move 2: 'f5' is not a legal move"),
        ("moves tictactoe --position xxx......", "--position: "),
        ("moves tree --position [[1,2]", "--position: "),
        ("solve connect4 4453", "write --position before it"),
        ("solve connect4 no-such-file.txt", "cannot read 'no-such-file.txt'"),
        ("solve connect4 --hash 4000000000", "of memory available"),
        ("solve connect4 --threads 0", "--threads"),
        ("solve connect4 --thread 1", "'--threads'"),
        ("solve backgammon", "analyse this with expectimax or mcts"),
        ("solve tree --weak --position {\"chance\":[[0.5,1],[0.5,2]]}", "no sure win"),
        ("solve draughts", "they hold up to 4 pieces"),
        ("book show chess", "no book comes with chess"),
        ("analyse othello:size=6 -p best:eval=patterns", "has no patterns"),
        ("analyse backgammon --roll 31 -p alphabeta --json", "expectimax and mcts suit this game"),
        ("match connect4 bot.py random", "a program is bot:cmd=FILE"),
        ("play connect4 level=4", "as in best:level=4"),
        ("solve connect4 --moves 4 5", "needs quotes"),
        ("review othello f5d6", "put the moves in a file"),
        ("analyse kimble", "give its roll with --roll"),
        ("analyse kimble --roll 7", "--roll: '7' is not a legal move"),
        ("analyse connect4 -p guarded2", "plays only kimble"),
        ("match kimble:players=2 random priorities:order=capture+rescu", "did you mean 'rescue'?"),
        ("solve tree --position [1,5] --bounds -2,2", "beyond the bounds"),
        ("analyse connect4 -p alphabeta:dept=3", "did you mean 'depth'?"),
        ("analyse connect4 -p mcts:time=5", "a time with its unit"),
        ("analyse othello -p greedy:eval=squares,file=no-such-file.txt", "cannot read"),
        ("perft connect4", "<DEPTH>"),
        ("match connect4 random", "needs 2 players, not 1"),
        ("match connect4 random human", "a seat in the play command"),
        ("moves othello:size=4 --position -----OX--XO-----X,b1", "'b1' follows the board"),
        ("match connect4 random random --games 0", "--games"),
        ("play connect4 --resume no-such-file.txt", "cannot read"),
        ("slove connect4", "'solve'"),
        ("moves \x1b[2J\nconnect4", "unknown game"),
    ] {
        let run = finish(&mut plyforge(&words(line)), "");
        assert_eq!(
            (run.status, run.errors.lines().count(), run.out.as_str()),
            (Some(2), 1, ""),
            "{line}: {}",
            run.errors
        );
        assert!(run.errors.contains(message) && !run.errors.contains('\x1b'), "{line}: {}", run.errors);
    }
}

#[test]
fn a_bad_line_is_reported_in_its_place_and_the_others_are_answered() {
    for command in ["moves", "solve", "analyse"] {
        let run = finish(
            &mut plyforge(&[command, "tictactoe", "-", "--json"]),
            "x........\n\nxx.......\n....x....\n",
        );
        let found = run.json();
        assert_eq!((run.status, found.len()), (Some(2), 3));
        assert_eq!([&found[1]["line"], &found[2]["position"]], [&json!(3), &json!("....x....")]);
        assert!(found[1]["error"].is_string());
    }
}

#[test]
fn an_unknown_vector_path_is_refused() {
    let run = finish(plyforge(&["bench"]).env("PLYFORGE_SIMD", "avx"), "");
    assert!(run.status == Some(2) && run.errors.contains("PLYFORGE_SIMD"));
}
