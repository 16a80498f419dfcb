//! The networks that come with the games.

use crate::common::answer;
use crate::words;

#[test]
fn each_kimble_network_beats_the_best_list_of_priorities() {
    for (options, seats, least) in [
        ("players=4", 4, 0.29),
        ("players=3,die=fair", 3, 0.39),
        ("players=2", 2, 0.61),
        ("mine=yes", 4, 0.34),
        ("players=3,mine=yes", 3, 0.44),
        ("players=2,mine=yes", 2, 0.64),
    ] {
        let line =
            format!("match kimble:{options} net{} --games 12000 --seed 2", " guarded2".repeat(seats - 1));
        let score = answer(&words(&line))["players"][0]["score"].as_f64().unwrap();
        assert!(score > least, "{options}: {score}");
    }
}

#[test]
fn a_side_that_is_a_little_ahead_of_three_others_is_not_the_favourite_with_the_mine_either() {
    for game in ["kimble", "kimble:mine=yes"] {
        let found =
            answer(&["analyse", game, "--position", "3,20/22/-/- red", "--roll", "5", "-p", "best:depth=2"]);
        assert!((-0.35..-0.2).contains(&found["score"].as_f64().unwrap()), "{game}: {found}");
    }
}

#[test]
fn every_use_of_the_backgammon_network_makes_the_five_point_with_three_one() {
    for player in ["net", "net:sims=100", "best:level=9", "best:depth=3", "expectimax:depth=2,eval=net"] {
        let found = answer(&words(&format!("analyse backgammon --roll 31 -p {player}")));
        assert!(
            found["move"] == "8/5 6/5" && (0.0..0.4).contains(&found["score"].as_f64().unwrap()),
            "{found}"
        );
    }
}

#[test]
fn best_averages_every_roll_as_expectimax_does() {
    let scores = |player: &str| {
        let found = answer(&words(&format!("analyse backgammon --roll 62 --all-moves -p {player}")));
        Vec::from_iter(found["moves"].as_array().unwrap().iter().map(|row| row["score"].as_f64().unwrap()))
    };
    let (ahead, plain) = (scores("best:depth=2"), scores("expectimax:depth=2,eval=net"));
    assert!(ahead.len() == plain.len() && ahead.iter().zip(plain).all(|(a, b)| (a - b).abs() < 1e-5));
}

#[test]
fn a_network_has_a_score_for_each_seat() {
    for player in ["net", "net:sims=200", "best:depth=3"] {
        let found =
            answer(&["analyse", "kimble", "--position", "5,26,30,31/9/3/- red rolled=3", "-p", player]);
        let scores =
            Vec::from_iter(found["scores"].as_array().unwrap().iter().map(|score| score.as_f64().unwrap()));
        assert_eq!(found["move"], "26-29", "{player}");
        assert!(
            scores[0] > 0.0 && scores[0] == found["score"] && (scores.iter().sum::<f64>() + 2.0).abs() < 0.02,
            "{found}"
        );
    }
}

#[test]
fn the_connect_four_network_beats_a_deep_search() {
    let found = answer(&words("match connect4 net:sims=200 alphabeta:depth=8 --games 100 --seed 2"));
    assert!(found["players"][0]["score"].as_f64() > Some(0.6), "{found}");
}

#[test]
fn best_judges_connect_four_by_the_network_but_still_proves_a_forced_win() {
    let analyse =
        |moves| answer(&words(&format!("analyse connect4 --moves {moves} -p best:time=500ms,book=no")));
    let (opening, trap) = (analyse("4"), analyse("4455"));
    assert!(opening["depths"].as_array().is_none_or(Vec::is_empty) && opening["score"].as_f64() < Some(0.0));
    assert_eq!(trap["outcome"], "win");
}
