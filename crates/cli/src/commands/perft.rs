//! `plyforge perft`.

use std::time::Instant;

use plyforge_engine::AnyGame;
use serde_json::json;

use crate::console::{Console, Status};
use crate::show::numbers::{count, time};
use plyforge_api::position::PositionOptions;

#[derive(clap::Args)]
pub struct Arguments {
    /// The game, such as connect4 or othello:size=6
    game: String,
    /// The number of moves
    #[arg(value_parser = plyforge_api::parse::plies)]
    depth: u32,
    #[command(flatten)]
    typed: PositionOptions,
}

pub fn run(Arguments { game, depth, typed }: &Arguments, console: &Console) -> anyhow::Result<Status> {
    let (position, started) = (typed.read(&AnyGame::new(game)?)?, Instant::now());
    match console.working("", || position.perft(*depth, &console.watch)) {
        Some(nodes) => {
            let seconds = started.elapsed().as_secs_f64();
            console.answer(
                || json!({ "depth": depth, "nodes": nodes, "seconds": seconds }),
                || format!("{} positions at depth {depth}, counted in {}", count(nodes), time(seconds)),
            )?;
        }
        None => {
            console.tell(&format!("at least {} positions at depth {depth}", count(console.watch.nodes())))
        }
    }
    Ok(console.finish())
}
