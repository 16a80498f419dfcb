//! The games that are sent under the NBoard protocol, in both directions.

use crate::WorkFolder;
use crate::common::{finish, plyforge};

const START: &str = "BO[8 -------- -------- -------- ---O*--- ---*O--- -------- -------- -------- *]";

fn answer(game: &str) -> String {
    let mut engine = plyforge(&["engine", "othello", "--protocol", "nboard", "-p", "alphabeta:depth=1"]);
    finish(&mut engine, format!("set game (;{game};)\ngo\n")).out
}

#[test]
fn other_rules_and_a_move_of_the_wrong_colour_get_no_move() {
    for (game, fault) in [
        (format!("GM[Othello]TY[8a]{START}"), "'8a' is not ordinary Othello"),
        (format!("GM[Othello]ty[s8rA20]{START}"), "'s8rA20' is not ordinary Othello"),
        (format!("GM[Amazons]{START}"), "'Amazons' is another game"),
        (format!("GM[Othello]{START}B[F5]B[D6]"), "'d6' is marked as Black's, but White is to move"),
    ] {
        let said = answer(&game);
        assert!(said.starts_with(&format!("status error: {fault}\n")) && !said.contains("==="), "{said}");
    }
    for kind in ["8", "8k", "s8r20", "8b"] {
        assert!(answer(&format!("GM[Othello]TY[{kind}]{START}B[F5]")).contains("=== "), "{kind}");
    }
}

#[test]
fn a_bots_clock_is_in_whole_seconds_and_its_earlier_moves_add_nothing_to_it() {
    let bot = format!(
        r#"bot:protocol=nboard,depth=1,margin=60s,cmd="{}"~engine~othello~--protocol~nboard"#,
        env!("CARGO_BIN_EXE_plyforge")
    );
    for (time, clock, spent) in [("100ms", "TI[0:00/0:00]", ""), ("2500ms", "TI[0:02/0:02]", "//2")] {
        let line = format!("match othello:size=4 {bot} random --games 1 --time {time} --log");
        let log = WorkFolder::new().run(&line).errors;
        let last = log.lines().rfind(|line| line.contains("> set game")).unwrap();
        let moves =
            Vec::from_iter(last.split(']').filter_map(|it| it.strip_prefix(['B', 'W'])?.strip_prefix('[')));
        assert!(last.contains(clock) && moves.len() > 1, "{last}");
        assert!(moves.iter().all(|text| text[2..] == *spent), "{last}");
    }
}
