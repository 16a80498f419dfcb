//! `plyforge perft`.

use plyforge_api::perft::perft;
use plyforge_api::position::PositionOptions;
use plyforge_registry::AnyGame;

use crate::console::{Console, Status};
use crate::show::numbers::{count, time};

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
    let position = typed.read(&AnyGame::new(game)?)?;
    match console.working("", || perft(&position, *depth, &console.context())) {
        Some(it) => console.answer(it, || {
            format!("{} positions at depth {depth}, counted in {}", count(it.nodes), time(it.seconds))
        })?,
        None => {
            console.tell(&format!("at least {} positions at depth {depth}", count(console.watch.nodes())))
        }
    }
    Ok(console.finish())
}
