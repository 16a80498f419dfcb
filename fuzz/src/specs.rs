//! The specs of games and players.

use plyforge_core::Spec;
use plyforge_registry::{AnyGame, PlayerSpec, games};

use crate::{EVERY_GAME, accepted, pick, seed, try_player};

/// A spec that is accepted can be written and read again, and its player plays.
pub fn check(input: &[u8]) {
    let (game, text) = pick(&EVERY_GAME, input);
    let text = &*String::from_utf8_lossy(text);
    if let Some(written) = accepted(Spec::parse(text)).map(|spec| spec.to_string()) {
        assert!(Spec::parse(&written).is_ok(), "{written}");
    }
    if let Some(spec) = accepted(AnyGame::new(text)).map(|game| game.start().game_spec()) {
        assert_eq!(AnyGame::new(&spec).map(|again| again.start().game_spec()), Ok(spec));
    }
    // No made-up spec may start a program, open a file or take the whole machine.
    let is_harmless = |player: &PlayerSpec| {
        let (threads, hash) = player.demands().unwrap_or_default();
        let has_files = ["file", "model", "book"].iter().any(|key| text.to_lowercase().contains(key));
        player.bot().is_none() && !has_files && threads <= Some(2) && hash <= Some(4)
    };
    if accepted(PlayerSpec::parse(text)).is_some_and(|player| is_harmless(&player)) {
        try_player(game, text);
    }
}

/// Every game's spec, evaluations and players.
pub fn seeds() -> Vec<Vec<u8>> {
    let players = [
        r#"alphabeta:depth=2,hash=1,order=no,name="A, B""#,
        "mcts:sims=1e1,c=0.5,solver=no,time=1.5s",
        "expectimax:depth=1,prune=star1,slip=0.1",
        "best:level=3,nodes=1_000",
        r#"greedy:eval="lines:two=-5""#,
        "priorities:order=capture+safe+far",
        r#"bot:protocol=gtp,margin=1s,options="a=1;b",cmd=engine "a b""#,
    ];
    let mut seeds = Vec::new();
    for (index, game) in EVERY_GAME.iter().enumerate() {
        let evaluations = games().into_iter().nth(index).into_iter().flat_map(|about| about.evaluations);
        seeds.extend(evaluations.map(|(name, _)| seed(index, format!("minimax:depth=1,eval={name}"))));
        seeds.extend(players.iter().chain([&game.spec()]).map(|spec| seed(index, spec)));
    }
    seeds
}
