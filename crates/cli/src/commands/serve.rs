//! `plyforge serve`.

use std::path::PathBuf;

use anyhow::Context;
use plyforge_api::tournament::Bots;

use plyforge_registry::PlayerSpec;
use plyforge_server::{Listening, Settings};
use serde_json::json;

use crate::console::{Console, Status};

#[derive(clap::Args, Default)]
pub struct Arguments {
    /// The address to listen on. With any other than this machine's own, others can use it [default: 127.0.0.1]
    #[arg(long, value_name = "H")]
    host: Option<String>,
    /// The port; 0 is any that is free [default: 7593 if it is free]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Do not open the browser
    #[arg(long)]
    no_open: bool,
    /// A player that the page may choose by its name, such as a bot or a network of your own
    #[arg(long = "player", short, value_name = "P")]
    players: Vec<String>,
    #[command(flatten)]
    bots: Bots,
    /// A results file to show
    #[arg(long = "db", value_name = "FILE")]
    results: Vec<PathBuf>,
    /// A training run's folder to show
    #[arg(long = "run", value_name = "DIR")]
    runs: Vec<PathBuf>,
    /// An opening book to show in its game, in place of the game's own
    #[arg(long = "book", value_name = "FILE")]
    books: Vec<PathBuf>,
    /// Files of games, for the opening explorer
    #[arg(long, value_name = "FILE", num_args = 1..)]
    games: Vec<PathBuf>,
    /// The folder that keeps the page's tournaments [default: plyforge/tournaments in your data folder]
    #[arg(long, value_name = "DIR")]
    tournaments: Option<PathBuf>,
}

pub fn run(arguments: Arguments, console: &Console) -> anyhow::Result<Status> {
    let Arguments { host, port, no_open, players, bots, results, runs, books, games, tournaments } =
        arguments;
    let mut players = players.iter().map(|spec| PlayerSpec::parse(spec)).collect::<Result<Vec<_>, _>>()?;
    players.extend(console.working("shaking hands", || bots.offer(&console.context()))?);
    let encoding = console.context().encoding;
    let settings = Settings { players, results, runs, books, games, encoding, tournaments };
    let server = Listening::new(settings, host.as_deref().unwrap_or("127.0.0.1"), port)?;
    let url = server.url();
    if !server.is_private() {
        console.warn("anybody who can reach this address can use the page, its players and its results");
    }
    console.answer(json!({ "url": url }), || format!("The page is at {url}\nCtrl-C ends it."))?;
    if !no_open && open::that_detached(&url).is_err() {
        console.warn("no browser could be started; open that address yourself");
    }
    console.interruptible(|| server.run(&console.watch)).context("the server failed")?;
    Ok(Status::Done)
}
