//! Games that are written in Python. A file of rules is run only if the user names it.

use clap::ArgMatches;
use plyforge_core::{Result, bail, ensure, quoted};
use plyforge_registry::{AnyGame, is_rules_file};

/// Runs a file of rules, and gives its game.
pub type OpenRules<'a> = &'a dyn Fn(&str) -> Result<AnyGame>;

/// For the program that has no Python in it.
pub fn without_python(file: &str) -> Result<AnyGame> {
    let advice = "install the Python package, whose plyforge command runs it";
    bail!("{} is a game in Python, and this program has no Python in it; {advice}", quoted(file));
}

/// Reads an argument that has to be such a file.
pub fn parse(text: &str) -> Result<String> {
    ensure!(is_rules_file(text), "it has to be a .py file; the page offers the other games by itself");
    Ok(text.to_owned())
}

/// The GAME of whichever command was given, if it is such a file.
pub fn game_file(matches: &ArgMatches) -> Option<String> {
    let (_, command) = matches.subcommand()?;
    let game = command.try_get_one::<String>("game").ok().flatten();
    game.filter(|game| is_rules_file(game)).cloned().or_else(|| game_file(command))
}

/// Opens a file's game. From then on the file's path is a spec of it.
pub fn open(file: &str, open_rules: OpenRules) -> Result<()> {
    open_rules(file).map(|game| game.make_current(Some(file)))
}
