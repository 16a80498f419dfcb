//! `plyforge engine`.

use std::path::Path;

use anyhow::Context;
use plyforge_api::engine::Engine;
use plyforge_core::Rng;
use plyforge_files::text::{Lines, TextEncoding};
use plyforge_protocols::Protocol;
use plyforge_registry::AnyGame;

use crate::console::Status;

#[derive(clap::Args)]
pub struct Arguments {
    /// The game, such as connect4 or othello:size=6
    game: String,
    /// What to speak: plyforge, shape, toronto, gtp, nboard, hub or uci
    #[arg(long, value_name = "P", default_value = "plyforge", value_parser = Protocol::named)]
    protocol: Protocol,
    /// Who plays
    #[arg(long, short, value_name = "PLAYER", default_value = "best")]
    player: String,
}

pub fn run(Arguments { game, protocol, player }: &Arguments, seed: Option<u64>) -> anyhow::Result<Status> {
    let mut engine = Engine::new(AnyGame::new(game)?, player, seed.unwrap_or_else(Rng::fresh_seed))?;
    let input = || Lines::open(Path::new("-"), Some(TextEncoding::UTF_8));
    protocol.serve(&mut engine, input, &mut std::io::stdout()).context("cannot write the output")??;
    Ok(Status::Done)
}
