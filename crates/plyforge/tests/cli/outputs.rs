//! Every option that writes a file, against the files that it must not replace.

use std::fs;

use crate::work_folder::WorkFolder;

const MATCH: &str = "match tictactoe random greedy --games 4 --seed 1";
const LOGGED: &str = "match tictactoe bot:cmd=bot.py random --games 2";
const SEARCHED_BOOK: &str = "book build tictactoe -p alphabeta:depth=2,book=opening.book --positions 3 --out";

/// Each command with `OUT` for its output, a file that it reads, and whether it replaces its own output.
const WRITERS: &[(&str, &str, bool)] = &[
    ("report cup.db --html OUT", "cup.db", true),
    ("report cup.db --export OUT", "cup.db", true),
    ("review tictactoe games.txt --depth 1 --html OUT", "games.txt", true),
    ("book build tictactoe games.txt --out OUT", "games.txt", true),
    (
        "book build tictactoe -p alphabeta:depth=2,book=opening.book --positions 3 --out OUT",
        "opening.book",
        true,
    ),
    ("book build tictactoe --solve --out OUT", "", true),
    ("match tictactoe random greedy --games 4 --openings openings.txt --db OUT", "openings.txt", true),
    ("match tictactoe bot:cmd=bot.py random --games 2 --log OUT", "bot.py", true),
    ("tournament cup.toml --db OUT", "cup.toml", true),
    ("tournament tictactoe random --bots bot.py --games 2 --log OUT", "bot.py", true),
    ("merge OUT cup.db", "", true),
    ("play tictactoe random random:book=opening.book --save OUT", "opening.book", false),
    ("play tictactoe random random --resume games.txt --save OUT", "games.txt", false),
    ("new-bot tictactoe OUT", "", false),
    #[cfg(feature = "train")]
    ("train tictactoe --out run --games 2 --write-shard OUT", "run/settings.toml", false),
];

fn furnished() -> WorkFolder {
    let work = WorkFolder::new();
    work.write("games.txt", "b2 a1\n");
    work.write("openings.txt", "....x....\n");
    work.write("cup.toml", "game = 'tictactoe'\nplayers = ['random', 'greedy']\ngames = 2\n");
    work.answer(&format!("{MATCH} --db cup.db"));
    work.answer("book build tictactoe games.txt --out opening.book");
    work.answer("new-bot tictactoe");
    #[cfg(feature = "train")]
    succeed(&work, "train tictactoe --out run --method td --games 2 --trials 2");
    work
}

fn succeed(work: &WorkFolder, line: &str) {
    let run = work.run(line);
    assert_eq!(run.status, Some(0), "{line}: {}", run.errors);
}

/// The command is refused for this reason before it has answered anything, and the file stays as it was.
fn refuse(work: &WorkFolder, line: &str, file: &str, reason: &str) {
    let before = fs::read(work.path(file)).ok();
    let run = work.run(line);
    assert_eq!((run.status, run.out.as_str()), (Some(2), ""), "{line}: {}", run.errors);
    assert!(run.errors.contains(reason), "{line}: {}", run.errors);
    assert_eq!(fs::read(work.path(file)).ok(), before, "{line}");
}

fn make_read_only(work: &WorkFolder, file: &str) {
    let mut permissions = fs::metadata(work.path(file)).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(work.path(file), permissions).unwrap();
}

#[test]
fn a_user_s_file_is_replaced_only_with_force() {
    let work = furnished();
    for (line, _, _) in WRITERS {
        let line = line.replace("OUT", "mine");
        for text in
            ["print('mine')\n", "<!doctype html>\n<h1>Mine</h1>\n", "[Game \"tictactoe\"]\n\nb2 {mine}\n"]
        {
            work.write("mine", text);
            refuse(&work, &line, "mine", "--force");
        }
        succeed(&work, &format!("{line} --force"));
        assert!(!String::from_utf8_lossy(&fs::read(work.path("mine")).unwrap()).contains("{mine}"), "{line}");
    }
}

#[test]
fn a_command_s_own_input_is_never_replaced() {
    let work = furnished();
    for (line, input, _) in WRITERS.iter().filter(|writer| !writer.1.is_empty()) {
        fs::hard_link(work.path(input), work.path("link")).unwrap();
        for name in [input, &*format!("./{input}"), "link"] {
            for force in ["", " --force"] {
                refuse(&work, &(line.replace("OUT", name) + force), input, "is read by this command");
            }
        }
        fs::remove_file(work.path("link")).unwrap();
    }
}

#[test]
fn a_read_only_file_is_never_replaced_even_if_it_is_our_own() {
    let work = furnished();
    for (index, (line, _, _)) in WRITERS.iter().enumerate() {
        let file = format!("kept-{index}");
        let line = line.replace("OUT", &file);
        succeed(&work, &line);
        make_read_only(&work, &file);
        for force in ["", " --force"] {
            refuse(&work, &format!("{line}{force}"), &file, "is read-only");
        }
    }
    #[cfg(feature = "train")]
    {
        make_read_only(&work, "run/latest.safetensors");
        refuse(&work, "train tictactoe --out run --games 4", "run/latest.safetensors", "is read-only");
        refuse(&work, "train tictactoe --out . --games 4", "games.txt", "neither a run's folder");
    }
}

#[test]
fn our_own_output_is_replaced_by_the_same_command_and_by_no_other_kind() {
    let work = furnished();
    let kinds = [0, 1, 2, 3, 5, 6, 7, 11, 12];
    for index in kinds {
        let (file, (line, _, replaces)) = (format!("own-{index}"), WRITERS[index]);
        succeed(&work, &line.replace("OUT", &file));
        for other in kinds.into_iter().filter(|&other| other != index || !replaces) {
            refuse(&work, &WRITERS[other].0.replace("OUT", &file), &file, "--force");
        }
        if replaces {
            succeed(&work, &line.replace("OUT", &file));
        }
    }
}

#[test]
fn another_game_s_output_is_not_replaced() {
    let work = furnished();
    work.answer("match connect4 random greedy --games 2 --db other.db");
    work.write("other.txt", "4 4\n");
    for (own, other) in [
        ("report cup.db --html a", "report other.db --html a"),
        ("report cup.db --export b", "report other.db --export b"),
        ("review tictactoe games.txt --depth 1 --html c", "review connect4 other.txt --depth 1 --html c"),
        (&format!("{SEARCHED_BOOK} d"), "book build connect4 other.txt --out d"),
    ] {
        succeed(&work, own);
        refuse(&work, other, &own[own.len() - 1..], "--force");
    }
}

#[test]
fn an_export_in_each_format_is_replaced_until_somebody_adds_to_it() {
    for (game, endings) in [
        ("othello", &["csv", "json", "txt", "ggf", "pgn"][..]),
        ("draughts:rules=pool", &["pdn"]),
        ("chess", &["pgn"]),
        ("backgammon", &["mat"]),
        ("backgammon:match=3", &["mat", "sgf"]),
    ] {
        let work = WorkFolder::new();
        work.answer(&format!("match {game} random random --games 2 --db cup.db"));
        for ending in endings {
            let file = format!("games.{ending}");
            let line = format!("report cup.db --export {file}");
            (0..2).for_each(|_| succeed(&work, &line));
            work.write(&file, &(work.read(&file) + "a note of my own\n"));
            refuse(&work, &line, &file, "--force");
        }
    }
}

#[test]
fn two_outputs_of_one_command_cannot_be_one_file() {
    let work = furnished();
    for line in ["report cup.db --export both --html ./both", &format!("{LOGGED} --db both --log both")] {
        refuse(&work, &format!("{line} --force"), "both", "two outputs");
    }
}

#[test]
fn the_next_run_removes_the_draft_of_one_that_was_killed() {
    let work = WorkFolder::new();
    let drafts = || {
        work.path(".").read_dir().unwrap().filter(|it| it.as_ref().unwrap().file_name() != "game.txt").count()
    };
    succeed(&work, "play tictactoe random random --save game.txt");
    for next in ["play tictactoe --resume game.txt", "play tictactoe random random --save game.txt --force"] {
        let mut killed =
            work.command("book build connect4 -p alphabeta:depth=60 --out slow.book").spawn().unwrap();
        while drafts() == 0 {
            assert!(killed.try_wait().unwrap().is_none());
            std::thread::sleep(std::time::Duration::from_millis(5));
        }
        killed.kill().and_then(|()| killed.wait()).unwrap();
        succeed(&work, next);
        assert_eq!(drafts(), 0);
    }
}

#[test]
fn a_tournament_s_file_in_another_folder_is_an_input_too() {
    let work = WorkFolder::new();
    work.write("cup/t.toml", "game = 'tictactoe'\nplayers = ['random', 'greedy']\n");
    refuse(&work, "tournament cup/t.toml --db cup/t.toml --force", "cup/t.toml", "is read by this command");
}

#[test]
fn an_export_of_no_games_is_replaced_as_our_own() {
    let work = WorkFolder::new();
    let standings = work.answer("tournament tictactoe random greedy best --games 1 --db cup.db");
    let idle = standings["players"].as_array().unwrap().iter().find(|player| player["games"] == 0).unwrap();
    for _ in 0..2 {
        succeed(
            &work,
            &format!("report cup.db --name {} --export games.csv", idle["name"].as_str().unwrap()),
        );
    }
}

#[test]
#[cfg(unix)]
fn a_log_to_standard_error_is_added_to_the_file_that_it_is_sent_to() {
    let work = furnished();
    work.write("job.out", "The job begins.\n");
    let file = fs::File::options().append(true).open(work.path("job.out")).unwrap();
    let run = work.command(&format!("{LOGGED} --log /dev/stderr")).stderr(file).output().unwrap();
    let output = work.read("job.out");
    assert!(run.status.success() && output.starts_with("The job begins.\n[handshake]"), "{output}");
}
