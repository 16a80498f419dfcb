//! Checks against other people's programs. Each is ignored unless its program is installed:
//! `gtp-rhino` from Debian's `grhino`, `gnubg`, `stockfish`, and `choix` and `dame-rs` for the Python
//! that `PLYFORGE_PYTHON` names.

mod common;

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use libtest_mimic::{Arguments, Trial};
use plyforge::Rng;
use serde_json::{Value, json};

use crate::common::{answer, answers};

const CHOIX: &str = "import choix, json, sys
players, games = json.loads(sys.argv[1])
print(json.dumps(list(choix.ilsr_rankings(players, games, alpha=0, max_iter=10000, tol=1e-12))))";

fn main() {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let folders = || std::env::split_paths(&path).chain([PathBuf::from("/usr/games")]);
    let [rhino, gnubg, stockfish] = ["gtp-rhino", "gnubg", "stockfish"]
        .map(|name| folders().map(|folder| folder.join(name)).find(|path| path.is_file()));
    let python = std::env::var_os("PLYFORGE_PYTHON").map(PathBuf::from);
    let dame = python.as_ref().map(|python| python.with_file_name("dame")).filter(|path| path.is_file());
    let trial = |name: &str, program: Option<PathBuf>, test: fn(&Path)| {
        let is_missing = program.is_none();
        Trial::test(name, move || program.map(|program| test(&program)).ok_or("not installed".into()))
            .with_ignored_flag(is_missing)
    };
    let trials = vec![
        trial("gtp_rhino_plays_100_games_without_a_forfeit", rhino, rhino_plays),
        trial("gnubg_plays_at_any_score_without_a_forfeit", gnubg.clone(), gnubg_plays),
        trial("gnubg_imports_our_matches_with_their_scores", gnubg.clone(), gnubg_imports_matches),
        trial("gnubg_imports_100_of_our_games_without_a_warning", gnubg, gnubg_imports),
        trial("dame_plays_50_games_without_a_forfeit", dame, |path| {
            engine_plays("draughts", "hub", path, " hub")
        }),
        trial("stockfish_plays_50_games_without_a_forfeit", stockfish, |path| {
            engine_plays("chess", "uci", path, "")
        }),
        trial("ratings_equal_those_of_choix", python, choix_agrees),
    ];
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}

fn rhino_plays(rhino: &Path) {
    let bot = format!("bot:protocol=gtp,cmd={} --level=1", rhino.display());
    let standings = answer(&["match", "othello", &bot, "best:level=4", "--games", "100"]);
    assert_eq!([&standings["games"], &standings["players"][0]["forfeits"]], [100, 0], "{standings}");
    assert!(standings["legal_moves"][0].as_f64() > Some(0.0), "no game had a pass");
}

fn engine_plays(game: &str, protocol: &str, program: &Path, arguments: &str) {
    let bot = format!("bot:protocol={protocol},depth=4,cmd=\"{}\"{arguments}", program.display());
    let standings = answer(&["match", game, &bot, "best:level=5", "--games", "50"]);
    assert_eq!([&standings["games"], &standings["players"][0]["forfeits"]], [50, 0], "{standings}");
}

fn choix_agrees(python: &Path) {
    let mut rng = Rng::new(1);
    for (players, most_seats, count) in [(2, 2, 50), (8, 2, 600), (11, 4, 1000), (30, 9, 500)] {
        let game = |_| {
            let mut table = Vec::from_iter(0..players);
            rng.shuffle(&mut table);
            table.truncate(2 + rng.below(most_seats - 1));
            table.sort_by_cached_key(|&player| {
                (1e9 * -rng.unit().ln() / (4.0 * player as f64 / players as f64).exp()) as u64
            });
            table
        };
        let games: Vec<Vec<usize>> = (0..count).map(game).collect();
        let theirs =
            Command::new(python).args(["-c", CHOIX, &json!([players, games]).to_string()]).output().unwrap();
        let theirs: Value = serde_json::from_slice(&theirs.stdout).unwrap();
        let rows: String =
            games.iter().map(|game| json!(game).to_string().replace(['[', ']'], "") + "\n").collect();
        let ours = answers(&["rate", "-", "--prior", "0"], rows)[0]["players"].as_array().unwrap().clone();
        let gap = |player: &Value| {
            let strength =
                theirs[player["name"].as_str().unwrap().parse::<usize>().unwrap()].as_f64().unwrap();
            (player["rating"].as_f64().unwrap() - strength * 400.0 / 10f64.ln()).abs()
        };
        let largest = ours.iter().map(gap).fold(0.0, f64::max);
        println!("{players} players: {largest:.1e} Elo apart at most");
        assert!(ours.len() == players && largest < 0.1);
    }
}

/// It is asked about last rolls, in which the right action depends on whose score and whose cube it takes for its own.
fn gnubg_plays(gnubg: &Path) {
    let bot = format!("bot:protocol=gnubg,depth=1,cmd={}", gnubg.display());
    // The first board has 27 winning rolls, and the second 19.
    for (board, fields, action) in [
        ("------A", "0:0:1:D:0:5:0:7", "take"),
        ("------A", "0:0:1:D:5:0:0:7", "drop"),
        ("--A--A-", "0:0:1:00:0:0:0:0", "double"),
        ("--A--A-", "1:1:1:00:4:0:0:7", "roll"),
        ("--A--A-", "1:1:1:00:0:4:0:7", "double"),
    ] {
        let position = format!("XGID={board}-----------------a-:{fields}:10");
        for player in ["best", &bot] {
            let found = answer(&["analyse", "backgammon", "--position", &position, "-p", player]);
            assert_eq!(found["move"], action, "{player} at {fields}");
        }
    }
    for game in ["backgammon", "backgammon:beavers=yes,jacoby=yes", "backgammon:match=3"] {
        let standings = answer(&["match", game, &bot, "random", "--games", "4", "--seed", "1"]);
        assert_eq!(
            [&standings["players"][0]["wins"], &standings["players"][0]["forfeits"]],
            [4, 0],
            "{standings}"
        );
    }
}

/// What it says to some commands, in lower case, which must be no complaint.
fn tell_gnubg(gnubg: &Path, home: &Path, commands: String) -> String {
    let mut command = Command::new(gnubg);
    command.args(["-t", "-q"]).env("HOME", home).env("LC_ALL", "C");
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let run = common::finish(&mut command, commands);
    let said = (run.out + &run.errors).to_lowercase();
    assert!(
        !["warning", "invalid", "illegal", "error", "unrecogni"].iter().any(|word| said.contains(word)),
        "{said}"
    );
    said
}

fn gnubg_imports_matches(gnubg: &Path) {
    let folder = tempfile::tempdir().unwrap();
    let [db, file] = ["r.db", "match"].map(|name| folder.path().join(name).to_str().unwrap().to_owned());
    let players = ["best:level=9,name=a", "best:level=6,name=b"];
    answer(
        &[&["match", "backgammon:match=7", "--games", "10", "--seed", "1", "--db", &db][..], &players]
            .concat(),
    );
    for game in answers(&["replay", "backgammon", &db], "") {
        let facts =
            answer(&["moves", "backgammon", "--position", game["position"].as_str().unwrap()])["facts"]
                .take();
        let [white, black] = [0, 1]
            .map(|seat| format!("{} {}", game["players"][seat].as_str().unwrap(), facts["score"][seat]));
        for (format, load) in [("mat", "import mat"), ("sgf", "load match")] {
            let arguments =
                ["replay", "backgammon", &db, "--game", &game["number"].to_string(), "--to", format];
            std::fs::write(&file, common::finish(&mut common::plyforge(&arguments), "").out).unwrap();
            let said = tell_gnubg(gnubg, folder.path(), format!("{load} {file}\nshow score\n"));
            assert!(said.contains(&format!("is: {white}, {black} (match to 7")), "{format}: {said}");
        }
    }
}

/// It writes the games out again, and those have to be the ones that we played.
fn gnubg_imports(gnubg: &Path) {
    let folder = tempfile::tempdir().unwrap();
    let [db, ours, theirs] =
        ["r.db", "ours.mat", "theirs.mat"].map(|name| folder.path().join(name).to_str().unwrap().to_owned());
    answer(&["match", "backgammon", "best:level=6", "best:level=3", "--games", "100", "--db", &db]);
    answer(&["report", &db, "--export", &ours]);
    tell_gnubg(gnubg, folder.path(), format!("import mat {ours}\nexport match mat {theirs}\n"));
    let games = |path: &str| {
        Vec::from_iter(
            answers(&["replay", "backgammon", path], "")
                .iter()
                .map(|game| json!([game["moves"], game["payoffs"]])),
        )
    };
    assert!(games(&ours).len() == 100 && games(&theirs) == games(&ours));
}
