//! Games, players and solvers, as their specs give them.

use plyforge_core::{About, Rng};
use plyforge_registry::{AnyGame, games, register};
use plyforge_search::{Request, Watch};

#[test]
fn an_alias_takes_its_games_options() {
    assert_eq!(AnyGame::new("Reversi:size=4").unwrap().start().text(), "-----OX--XO----- X");
}

#[test]
fn a_misspelt_game_or_option_gets_the_near_match() {
    let error = |spec| AnyGame::new(spec).unwrap_err().to_string();
    assert_eq!(error("conect4"), "unknown game 'conect4'; did you mean 'connect4'?");
    assert_eq!(error("connect4:widht=5"), "connect4: unknown option 'widht'; did you mean 'width'?");
}

fn score(player: &str) -> f64 {
    let game = AnyGame::new("connect4").unwrap();
    let analysis = game.player(player).unwrap().choose(&game.position("44").unwrap(), &Request::default());
    analysis.unwrap().verdict.unwrap().score
}

#[test]
fn weights_are_read_beside_the_evaluation_or_inside_it() {
    assert_eq!(score("greedy:eval=lines"), 30.0);
    assert_eq!(score("greedy:eval=lines,two=1"), 3.0);
    assert_eq!(score(r#"greedy:eval="lines:two=2,three=0""#), 6.0);
}

#[test]
fn a_bad_spec_says_what_is_wrong() {
    let game = AnyGame::new("connect4").unwrap();
    for (spec, message) in [
        ("alfabeta", "did you mean 'alphabeta'?"),
        ("mcts:sim=5", "did you mean 'sims'?"),
        ("best:level=11", "level must be a whole number from 1 to 10"),
        ("best:eval=line", "did you mean 'lines'?"),
        ("alphabeta:hash=4000000000", "of memory available"),
        ("random:depth=2", "unknown option 'depth'"),
        ("human", "a seat in the play command"),
    ] {
        let error = game.player(spec).err().unwrap().to_string();
        assert!(error.contains(message), "{spec}: {error}");
    }
}

#[test]
fn a_solver_refuses_a_position_of_another_game_or_variant() {
    let mut solver = AnyGame::new("othello:size=4").unwrap().solver(1, 1).unwrap();
    let mut solve = |spec| solver.solve(&AnyGame::new(spec).unwrap().start(), &Watch::default());
    assert!(solve("tictactoe").is_err() && solve("othello:size=4,passes=no").is_err());
    assert!(solve("reversi:passes=yes,size=4").is_ok());
}

#[test]
fn a_game_is_refused_a_name_that_is_taken_or_that_its_spec_does_not_give() {
    let error = |about| register(about, plyforge_tictactoe::open).unwrap_err().to_string();
    assert_eq!(error(About::named("tictactoe")), "there is a game called 'tictactoe' already");
    assert_eq!(error(About::named("noughts")), "Notation::spec has to give 'noughts', not 'tictactoe'");
    assert!(error(About::named("Noughts")).contains("lower case"));
}

#[test]
fn a_written_position_has_no_answer_to_strip() {
    for (about, plies) in games().into_iter().flat_map(|about| (0..150).map(move |plies| (about, plies))) {
        let game = AnyGame::new(about.name).unwrap();
        let mut position = game.start();
        position.play_randomly(plies, &mut Rng::new(plies as u64));
        let text = position.text();
        assert_eq!(game.position(game.plugin.lines.strip_answer(&text)).unwrap().text(), text);
    }
}
