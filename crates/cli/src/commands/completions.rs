//! `plyforge completions`.

use clap::builder::PossibleValuesParser;
use clap::{Arg, Command};
use clap_complete::Shell;
use plyforge_registry::{PLAYERS, games};

use crate::console::{Console, Status};

pub fn run(shell: Shell, command: Command, console: &Console) -> anyhow::Result<Status> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut with_names(command), "plyforge", &mut script);
    console.write(&String::from_utf8(script)?).map(|()| Status::Done)
}

/// Specs are free text to the parser, but their names are worth completing.
fn with_names(command: Command) -> Command {
    let offer = |argument: Arg| match argument.get_id().as_str() {
        "game" => {
            let aliases = games().into_iter().flat_map(|about| about.aliases).map(|alias| alias.0);
            let names = games().into_iter().map(|about| about.name);
            argument.value_parser(PossibleValuesParser::new(names.chain(aliases)))
        }
        "player" | "players" | "against" | "opponents" => {
            argument.value_parser(PossibleValuesParser::new(PLAYERS.iter().map(|player| player.0)))
        }
        _ => argument,
    };
    command.mut_args(offer).mut_subcommands(with_names)
}
