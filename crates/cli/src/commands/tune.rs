//! `plyforge tune`.

use plyforge_api::tune::{TuneOptions, tune};
use plyforge_arena::tune::{TuneAnswer, TunedOption};
use plyforge_core::printable;
use plyforge_registry::AnyGame;

use crate::console::{Console, Status};
use crate::show::numbers::{count, time};
use crate::show::table::{headed, row};

#[derive(clap::Args)]
pub struct Arguments {
    /// The game, such as connect4 or othello:size=6
    game: String,
    /// The player, such as mcts:sims=200. In its spec, {NAME} stands for that option's value
    player: String,
    #[command(flatten)]
    options: TuneOptions,
}

pub fn run(Arguments { game, player, options }: Arguments, console: &Console) -> anyhow::Result<Status> {
    let (game, options) = (AnyGame::new(&game)?, TuneOptions { seed: console.seed, ..options });
    let answer = console.working("", || tune(&game, &player, None, options, &console.context()))?;
    console.answer(&answer, || text(&answer))?;
    Ok(console.finish())
}

fn text(answer: &TuneAnswer) -> String {
    let rows = answer.options.iter().map(|TunedOption { parameter, value, .. }| {
        let kind = if parameter.is_whole { "whole numbers" } else { "" };
        row![parameter.name, parameter.start, value, format!("{}..{}", parameter.min, parameter.max), kind]
    });
    let table = headed("<>>><", row!["option", "start", "tuned", "range", ""], rows);
    let [games, planned, decisive] = [answer.games, answer.planned, answer.decisive_pairs].map(count);
    let adjudicated = match answer.adjudicated {
        0 => String::new(),
        games => format!(", {} adjudicated", count(games)),
    };
    let (seconds, seed, player) = (time(answer.seconds), answer.seed, shell_word(&printable(&answer.player)));
    format!(
        "{table}\n\n{games} of {planned} games{adjudicated}; {decisive} decisive pairs; {seconds}; seed {seed}.\n{player}"
    )
}

/// The text, in quotes if a shell would split or change it.
fn shell_word(text: &str) -> String {
    let is_plain = text.chars().all(|letter| letter.is_alphanumeric() || ":=,._-+/".contains(letter));
    if is_plain { text.to_owned() } else { format!("'{}'", text.replace('\'', r"'\''")) }
}
