use serde_json::{Value, json};

use crate::{WorkFolder, column};

pub const FAULTY: &str = include_str!("bots/faulty.py");
const CLASSROOM: &str = include_str!("bots/classroom.py");
const RULES: &str = include_str!("bots/rules.py");

/// The result of the faulty bot over two games.
fn faulty(options: &str, fault: &str) -> Value {
    let work = WorkFolder::new();
    work.write("faulty.py", FAULTY);
    let standings =
        work.answer(&format!("match connect4 bot:{options}cmd=faulty.py~{fault} random --games 2"));
    assert_eq!(standings["games"], 2);
    standings["players"][0].clone()
}

#[test]
fn a_fault_loses_that_game_and_its_cause_is_recorded() {
    for (options, fault, cause, words) in [
        ("", "crash", "crash", "my last words"),
        ("", "signal", "crash", if cfg!(windows) { "status 11" } else { "signal 11" }),
        ("time=50ms,", "hang", "time", "within 50ms"),
        ("", "lines", "flood", "flooded"),
        ("", "endless", "flood", "flooded"),
        ("", "rubbish", "rubbish", "thinking..."),
        ("", "illegal", "illegal", "'99' is not a legal move"),
    ] {
        let player = faulty(options, fault);
        assert_eq!(
            [&player["forfeits"], &player["score"], &player["faults"][0]["cause"]],
            [&json!(2), &json!(0), &json!(cause)]
        );
        assert!(player["faults"][0].to_string().contains(words), "{player}");
    }
}

#[test]
fn a_late_answer_loses_on_time_and_is_not_read_as_the_next_move() {
    for options in ["time=100ms,", "time=100ms,margin=0s,"] {
        let faults = &faulty(options, "late")["faults"];
        assert_eq!(
            [&faults[0]["cause"], &faults[0]["count"], &faults[1]],
            [&json!("time"), &json!(2), &json!(null)]
        );
    }
}

#[test]
fn a_clock_runs_out_over_several_moves() {
    let work = WorkFolder::new();
    work.write("faulty.py", FAULTY);
    let standings = work.answer("match othello bot:cmd=faulty.py~late random --games 1 --clock 2.5s+100ms");
    assert_eq!(standings["players"][0]["faults"][0]["cause"], "time");
}

#[test]
fn any_amount_of_error_output_is_no_fault() {
    assert_eq!(faulty("", "chatty")["forfeits"], 0);
}

#[cfg(any(target_os = "linux", windows))]
#[test]
fn a_bot_has_a_memory_cap() {
    assert!(
        faulty("memory=200,", "greedy")["faults"][0]["errors"].as_str().unwrap().ends_with("MemoryError")
    );
}

#[cfg(target_os = "linux")]
#[test]
fn a_bot_has_one_core() {
    let errors = faulty("", "cores")["faults"][0]["errors"].as_str().unwrap().to_owned();
    assert!(
        errors.rsplit_once("ValueError: [").unwrap().1.trim_end_matches(']').parse::<usize>().is_ok(),
        "{errors}"
    );
}

#[test]
fn a_command_that_cannot_start_is_reported_before_anything_is_played_or_written() {
    let work = WorkFolder::new();
    for (bot, message) in [
        ("cmd=no-such-bot", "no such program"),
        ("cmd=python3~gone.py", "'gone.py': there is no such file"),
        ("dir=nowhere,cmd=python3", "no folder 'nowhere'"),
        ("protocol=gpt,cmd=python3", "did you mean 'gtp'?"),
        (
            if cfg!(windows) { "protocol=gtp,cmd=python" } else { "protocol=gtp,cmd=python3" },
            "is for Othello",
        ),
    ] {
        assert!(
            work.refusal(&format!("match connect4 bot:{bot} random --db r.db")).contains(message),
            "{bot}"
        );
    }
    assert!(!work.path("r.db").exists());
}

#[test]
fn a_command_is_never_given_to_a_shell() {
    let work = WorkFolder::new();
    work.write("bot.py", "import sys; sys.exit(repr(sys.argv[1:]))");
    let run = work.run(r#"match connect4 bot:cmd=bot.py~;~touch~$HOME~"a~b",c=d~>x random --games 2"#);
    assert!(
        run.errors.contains("fails the handshake")
            && run.errors.contains("[';', 'touch', '$HOME', 'a b,c=d', '>x']"),
        "{}",
        run.errors
    );
}

#[test]
fn a_new_bot_plays_every_game_as_it_is_and_is_never_overwritten() {
    for game in ["tictactoe", "connect4", "othello:size=6", "tree", "kimble:players=2"] {
        let work = WorkFolder::new();
        let player = work.answer(&format!("new-bot {game}"))["player"].as_str().unwrap().to_owned();
        let standings = work.answer(&format!("match {game} {player} random --games 12 --seed 1"));
        assert_eq!(
            [column(&standings, "name"), column(&standings, "forfeits")],
            [json!(["bot", "random"]), json!([0, 0])]
        );
        assert!(game.contains(':') || standings["players"][0]["score"].as_f64() >= Some(0.5), "{game}");
        assert!(work.refusal("new-bot othello").contains("exists and is not empty"));
    }
}

#[test]
fn the_log_shows_what_was_sent_and_received_and_the_error_output() {
    let work = WorkFolder::new();
    work.write("faulty.py", FAULTY);
    let shown = work.run("match connect4 bot:cmd=faulty.py~crash random --games 1 --log").errors;
    work.run("match connect4 bot:cmd=faulty.py~crash random --games 1 --log talk.txt");
    for log in [shown, work.read("talk.txt")] {
        for part in [
            r#"> {"type":"turn""#,
            r#"< {"protocol": 1}"#,
            "! ValueError: my last words",
            "* it exited with status 1",
        ] {
            assert!(
                log.lines()
                    .any(|line| line.starts_with("[round 1: faulty v random] faulty") && line.contains(part)),
                "{log}"
            );
        }
    }
}

#[test]
fn classroom_bots_in_one_folder_play_100_games_and_their_helpers_are_skipped() {
    let work = WorkFolder::new();
    for (name, text) in
        [("ann.py", CLASSROOM), ("bo~b.py", CLASSROOM), ("rules.py", RULES), ("gui.py", "print('usage')")]
    {
        work.write(&format!("class/{}", name.replace('~', " ")), text);
    }
    let run = work.run("tournament othello:passes=no --bots class/*.py --protocol shape --games 100 --json");
    let standings = &run.json()[0];
    assert_eq!(
        [column(standings, "name"), column(standings, "games"), column(standings, "forfeits")],
        [json!(["ann", "bo b"]), json!([100, 100]), json!([0, 0])]
    );
    let errors = run.errors.replace(std::path::MAIN_SEPARATOR, "/");
    assert!(
        errors.contains("skipped 'class/rules.py'") && errors.contains("skipped 'class/gui.py'"),
        "{errors}"
    );
}

#[test]
fn each_student_may_have_a_folder_and_the_full_rules_never_ask_for_a_pass() {
    let work = WorkFolder::new();
    for (name, text) in [
        ("ann/agent.py", CLASSROOM),
        ("ann/rules.py", RULES),
        ("bo/z.py", CLASSROOM),
        ("bo/rules.py", RULES),
        ("cy/agent.py", "def"),
    ] {
        work.write(&format!("class/{name}"), text);
    }
    let run = work.run("tournament othello:size=6 --bots class/* --protocol toronto --games 100 --json");
    let standings = &run.json()[0];
    assert_eq!(
        [column(standings, "name"), column(standings, "forfeits")],
        [json!(["ann", "bo"]), json!([0, 0])]
    );
    assert!(standings["legal_moves"][0].as_f64() > Some(0.0) && run.errors.contains("SyntaxError"));
}

#[test]
fn a_bot_whose_module_has_changed_is_refused_until_it_is_replaced() {
    let work = WorkFolder::new();
    for (name, text) in [("class/ann.py", CLASSROOM), ("class/rules.py", RULES)] {
        work.write(name, text);
    }
    let line =
        "tournament othello:size=4 random greedy bot:protocol=shape,cmd=class/ann.py --games 6 --db r.db";
    work.answer(line);
    work.write("class/another.py", CLASSROOM);
    work.answer(line);
    work.write("class/rules.py", &RULES.replace("return [square for", "return [(9, 9) for"));
    assert!(
        work.refusal(line)
            .contains("'ann' has changed: its files differ; replay its games with --replace 'ann'")
    );
    assert_eq!(column(&work.answer(&format!("{line} --replace ann")), "forfeits"), json!([0, 0, 4]));
}

#[test]
fn a_bot_can_be_played_against_but_a_saved_game_cannot_start_one() {
    let work = WorkFolder::new();
    work.answer("new-bot tictactoe");
    assert!(work.run("play tictactoe bot:cmd=bot.py random --save g.txt").out.contains("The game is over"));
    assert!(work.refusal("play tictactoe --resume g.txt").contains("cannot start a program"));
}

#[test]
fn a_folder_plays_with_the_file_that_moves_and_never_with_a_stand_in_however_its_path_is_spelt() {
    let work = WorkFolder::new();
    for (name, text) in [
        ("ann/play.py", "print('Colour?')\ninput()\ninput()"),
        ("ann/smith.py", CLASSROOM),
        ("ann/rules.py", RULES),
        ("bo/agent.py", "def"),
        ("bo/old.py", CLASSROOM),
        ("bo/rules.py", RULES),
    ] {
        work.write(&format!("class/{name}"), text);
    }
    for pattern in ["class/*", "./class/../class/*"] {
        let run = work.run(&format!(
            "tournament othello:size=4 random --bots {pattern} --protocol shape --games 2 --db r.db --json"
        ));
        assert_eq!(
            [column(&run.json()[0], "name"), column(&run.json()[0], "forfeits")],
            [json!(["random", "ann"]), json!([0, 0])]
        );
        assert!(run.errors.contains("plays with 'smith.py'; 'play.py' also passes"), "{}", run.errors);
    }
}
