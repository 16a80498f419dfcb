//! Published answers, from the folder that `PLYFORGE_CORPUS` names. Without it these tests are
//! ignored. They take a sample of the slow sets; the benchmark checks them whole.

mod annotated;
#[path = "../common/mod.rs"]
mod common;
mod draughts;
mod othello;

use std::path::{Path, PathBuf};

use libtest_mimic::{Arguments, Trial};
use serde_json::Value;

use crate::common::{answer, answers, finish, plyforge};

fn main() {
    let corpus = std::env::var_os("PLYFORGE_CORPUS").filter(|path| !path.is_empty()).map(PathBuf::from);
    let trial = |name: &str, file: &str, test: Box<dyn FnOnce(&Path) + Send>| {
        let path = corpus.clone().unwrap_or_default().join(file);
        Trial::test(name, move || {
            test(&path);
            Ok(())
        })
        .with_ignored_flag(corpus.is_none())
    };
    let mut trials = vec![
        trial(
            "connect_four_perft_matches_to_depth_11",
            "connect4/perft.txt",
            Box::new(|path| perft("connect4", path, 11)),
        ),
        trial(
            "othello_perft_matches_to_depth_12",
            "othello/perft.tsv",
            Box::new(|path| perft("othello", path, 12)),
        ),
        trial(
            "boards_up_to_6x6_have_their_known_values",
            "connect4/values-by-size.txt",
            Box::new(board_values),
        ),
        trial("a_match_reads_the_xot_openings", "othello/openings/xot-small.txt", Box::new(openings)),
        trial("every_wthor_game_replays_into_a_book", "othello/wthor", Box::new(othello::wthor)),
        trial(
            "the_perpendicular_opening_is_found_in_89_713_games",
            "othello/wthor",
            Box::new(othello::perpendicular),
        ),
        trial("every_game_keeps_its_annotations", "", Box::new(annotated::come_back)),
        trial("real_ggf_and_pgn_files_replay", "othello/games", Box::new(othello::text_forms)),
        trial(
            "murakami_lost_by_120_discs_to_264",
            "othello/games/murakami-logistello-1997.tsv",
            Box::new(othello::murakami),
        ),
        trial("backgammon_rolls_have_their_plays", "backgammon/moves.tsv", Box::new(plays)),
        trial("real_backgammon_matches_are_read", "backgammon/matches", Box::new(matches)),
        trial(
            "draughts_perft_matches_up_to_a_hundred_million",
            "draughts/perft.tsv",
            Box::new(draughts::perft),
        ),
        trial("chess_perft_matches", "chess/perft.epd", Box::new(chess_perft)),
        trial(
            "the_examples_of_pdn_are_read_or_refused_with_a_line",
            "draughts/pdn-standard",
            Box::new(draughts::examples),
        ),
        trial(
            "draughts_archives_replay_and_are_written_back",
            "draughts/games",
            Box::new(draughts::archives),
        ),
        trial("matches_read_the_draughts_openings", "draughts/openings", Box::new(draughts::openings)),
    ];
    for (set, count) in
        [("L3_R1", 1000), ("L2_R1", 1000), ("L2_R2", 1000), ("L1_R1", 1000), ("L1_R2", 50), ("L1_R3", 3)]
    {
        let name = format!("the_first_{count}_of_{set}_have_their_scores");
        trials.push(trial(&name, &format!("connect4/Test_{set}"), Box::new(move |path| pons(path, count))));
    }
    for (set, count) in [("1-19", 19), ("20-39", 20), ("40-59", 3)] {
        let name = format!("the_first_{count}_of_ffo_{set}_have_their_scores_and_moves");
        trials.push(trial(
            &name,
            &format!("othello/endgames/fforum-{set}.obf"),
            Box::new(move |path| ffo(path, count)),
        ));
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}

/// The lines that begin with a number, split into words.
fn rows(path: &Path) -> Vec<Vec<String>> {
    let text = std::fs::read_to_string(path).unwrap();
    let rows =
        text.lines().filter(|line| line.trim_start().starts_with(|letter: char| letter.is_ascii_digit()));
    rows.map(|line| line.split_whitespace().map(String::from).collect()).collect()
}

fn perft(game: &str, path: &Path, deepest: u32) {
    let rows = rows(path);
    for depth in (1..=deepest).map(|depth| depth.to_string()) {
        let row = rows.iter().find(|row| row[0] == depth).unwrap();
        assert_eq!(answer(&["perft", game, &depth])["nodes"].to_string(), row[1], "depth {depth}");
    }
}

fn board_values(path: &Path) {
    let is_small = |row: &&Vec<String>| row[..2].iter().all(|size| ["4", "5", "6"].contains(&size.as_str()));
    let rows = rows(path);
    assert_eq!(rows.iter().filter(is_small).count(), 9);
    for row in rows.iter().filter(is_small) {
        let game = format!("connect4:width={},height={}", row[0], row[1]);
        let area: i64 = row[..2].iter().map(|size| size.parse::<i64>().unwrap()).product();
        let margin = || (area - row[3].parse::<i64>().unwrap()) / 2 + 1;
        let score = match row[2].as_str() {
            "+" => margin(),
            "-" => -margin(),
            _ => 0,
        };
        assert_eq!(answer(&["solve", &game])["score"], score, "{game}");
    }
}

fn openings(path: &Path) {
    let found = answer(&[
        "match",
        "othello",
        "greedy",
        "greedy",
        "--games",
        "200",
        "--openings",
        path.to_str().unwrap(),
    ]);
    assert_eq!(found["distinct_games"], 200);
}

/// The first `count` lines as they are, each with its answer.
fn solved(game: &str, path: &Path, count: usize) -> Vec<(String, Value)> {
    let text = std::fs::read_to_string(path).unwrap();
    let lines: Vec<&str> = text.split_inclusive('\n').take(count).collect();
    let found = answers(&["solve", game, "-", "--no-book"], lines.concat());
    assert_eq!(found.len(), count);
    lines.into_iter().map(String::from).zip(found).collect()
}

fn pons(path: &Path, count: usize) {
    for (line, found) in solved("connect4", path, count) {
        assert_eq!(Some(found["score"].to_string().as_str()), line.split_whitespace().nth(1), "{line}");
    }
}

fn ffo(path: &Path, count: usize) {
    for (line, found) in solved("othello", path, count) {
        let scores: Vec<(String, i64)> = (line.split(';').filter_map(|part| part.trim().split_once(':')))
            .map(|(square, score)| (square.to_lowercase(), score.parse().unwrap()))
            .collect();
        assert_eq!(found["score"], scores[0].1, "{line}");
        assert!(scores.contains(&(found["move"].as_str().unwrap().to_owned(), scores[0].1)), "{line}");
    }
}

fn plays(path: &Path) {
    let text = std::fs::read_to_string(path).unwrap();
    let rows = text.split_once('\n').unwrap().1;
    let found = answers(&["moves", "backgammon", "-"], rows);
    assert_eq!(found.len(), rows.lines().count());
    for (row, found) in rows.lines().map(|row| row.split('\t').collect::<Vec<_>>()).zip(found) {
        let moves = found["moves"].as_array().unwrap();
        assert_eq!(moves.iter().filter(|mv| mv["move"] != "pass").count().to_string(), row[2], "{row:?}");
        let best = moves.iter().find(|mv| mv["position"].as_str().unwrap().starts_with(row[6])).unwrap();
        let typed = if row[3] == "-" { "pass" } else { row[3] };
        let played = answer(&["moves", "backgammon", "--position", &row[..2].join(" "), "--moves", typed]);
        assert_eq!(played["position"], best["position"], "{row:?}");
    }
}

/// One of them has an illegal play.
fn matches(folder: &Path) {
    let files = folder
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.extension().unwrap() == "mat");
    let mut warnings = 0;
    for path in files {
        let games = finish(plyforge(&["replay", "backgammon", "--json"]).arg(&path), "").json();
        assert_eq!(games.len(), std::fs::read_to_string(&path).unwrap().matches(" Game ").count());
        assert!(games.iter().all(|game| game["over"] == true && game["error"].is_null()), "{path:?}");
        warnings += games.iter().filter(|game| game["warnings"][0].is_string()).count();
    }
    assert_eq!(warnings, 1);
    // A gammon is worthless to the side that bears off in the last game.
    let path = folder.join("5nqfGw9bWG3deTaU.mat");
    let review = answer(&["review", "backgammon", path.to_str().unwrap(), "--game", "6"]);
    let safe = review["moves"].as_array().unwrap().iter().rfind(|row| row["move"] == "4/off 2/1").unwrap();
    assert!(safe["lost"].as_f64().unwrap() < 0.001, "{safe}");
}

fn chess_perft(path: &Path) {
    for line in std::fs::read_to_string(path).unwrap().lines() {
        for (depth, count) in line.split(";D").skip(1).map(|part| part.trim().split_once(' ').unwrap()) {
            assert_eq!(
                answer(&["perft", "chess", depth, "--position", line])["nodes"].to_string(),
                count,
                "{line}"
            );
        }
    }
}
