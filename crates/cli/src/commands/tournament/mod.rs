//! `plyforge match` and `plyforge tournament`.

mod arguments;

use anyhow::Result;
use plyforge_api::tournament::{TournamentOptions, TournamentRequest, tournament};
use plyforge_arena::Format;
use plyforge_registry::{AnyGame, PlayerSpec, is_rules_file};

pub use self::arguments::TournamentArguments;
use crate::console::{Console, Status};
use crate::ray::Ray;
use crate::rules_files::{self, OpenRules};
use crate::show::standings;

#[derive(clap::Args)]
#[command(mut_arg("ray", |ray| ray.conflicts_with("threads")))]
pub struct Arguments {
    /// The game, such as connect4 or othello:size=6
    game: String,
    /// A player for each seat
    #[arg(required = true, value_name = "PLAYER")]
    players: Vec<String>,
    #[command(flatten)]
    options: TournamentOptions,
    #[command(flatten)]
    ray: Ray,
}

pub fn run_match(Arguments { game, players, options, ray }: Arguments, console: &Console) -> Result<Status> {
    let options = TournamentOptions { seed: console.seed, ..options };
    let request = TournamentRequest { format: Format::Match, options, ..TournamentRequest::default() };
    run(&game, &players, request, &ray, console)
}

pub fn run_tournament(
    mut arguments: TournamentArguments,
    console: &Console,
    open_rules: OpenRules,
) -> Result<Status> {
    arguments.options.seed = console.seed;
    let is_file = arguments.game.to_lowercase().ends_with(".toml");
    let description = is_file.then(|| arguments::apply(&mut arguments, console.encoding)).transpose()?;
    if is_file && is_rules_file(&arguments.game) {
        rules_files::open(&arguments.game, open_rules)?;
    }
    let TournamentArguments { game, players, bots, gauntlet, options, ray } = arguments;
    let format = if gauntlet { Format::Gauntlet } else { Format::RoundRobin };
    let request = TournamentRequest { format, bots, description, options, ..TournamentRequest::default() };
    run(&game, &players, request, &ray, console)
}

fn run(
    game: &str,
    players: &[String],
    mut request: TournamentRequest,
    ray: &Ray,
    console: &Console,
) -> Result<Status> {
    let game = AnyGame::new(game)?;
    request.players = players.iter().map(|spec| PlayerSpec::parse(spec)).collect::<Result<_, _>>()?;
    let context = ray.context(console)?;
    if let Some(result) = console.working("", || tournament(&game, request, &context))? {
        let tables: &[&str] = match result.players.len() {
            2 => &["standings", "forfeits"],
            _ => &["standings", "cross", "forfeits"],
        };
        standings::print(console, &result, tables)?;
    }
    Ok(console.finish())
}
