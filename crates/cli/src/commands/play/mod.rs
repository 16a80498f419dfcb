//! `plyforge play`: setting a game up. `game` plays it.

mod game;
mod keyboard;
mod saving;

use std::path::PathBuf;

use plyforge_analysis::SavedGame;
use plyforge_api::outputs::Force;
use plyforge_api::position::PositionOptions;
use plyforge_core::{InputError, Rng, Spec, bail, ensure, quoted};
use plyforge_files::{quoted_path, text};
use plyforge_registry::{AnyGame, PlayerSpec};

use self::game::TerminalGame;
use self::saving::SaveFiles;
use crate::console::{Console, Status};

#[derive(clap::Args)]
pub struct Arguments {
    /// The game, such as connect4 or othello:size=6
    game: String,
    /// The players in seat order. One program alone is your opponent [default: human best]
    #[arg(value_name = "PLAYER")]
    players: Vec<String>,
    /// Go on with a saved game
    #[arg(long, value_name = "FILE", conflicts_with_all = ["position", "moves", "roll"])]
    resume: Option<PathBuf>,
    /// Save the game after every move
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Ask for each roll, for a game with real dice
    #[arg(long)]
    real_dice: bool,
    /// Who gives the hints
    #[arg(long, value_name = "PLAYER", default_value = "best")]
    adviser: String,
    #[command(flatten)]
    typed: PositionOptions,
    #[command(flatten)]
    force: Force,
}

pub fn run(arguments: Arguments, console: &Console) -> anyhow::Result<Status> {
    let game = AnyGame::new(&arguments.game)?;
    let read = |path| text::Lines::open(path, console.encoding)?.whole();
    let record = arguments.resume.as_deref().map(read).transpose()?;
    let (game, mut saved) = match arguments.resume.as_ref().zip(record.as_ref()) {
        Some((path, record)) => {
            SavedGame::read(&game, record).map_err(|error| error.at(quoted_path(path)))?
        }
        None => (game.clone(), SavedGame::new(arguments.typed.read(&game)?)),
    };
    // Writing over a record would lose any comment or tag that somebody has added to it.
    let own_file = arguments.resume.clone().zip(record).filter(|(_, record)| *record == saved.write(&game));
    saved.real_dice |= arguments.real_dice;

    let is_bot = |spec: &&String| Spec::parse(spec).is_ok_and(|spec| spec.name() == "bot");
    if arguments.players.is_empty()
        && let Some(spec) = saved.players.iter().find(is_bot)
    {
        bail!("a saved game cannot start a program; to run {}, name the players", quoted(spec));
    }
    if saved.players.is_empty() || !arguments.players.is_empty() {
        saved.players = fill_seats(arguments.players, game.seats())?;
    }

    let mut rng = Rng::new(console.seed.unwrap_or_else(Rng::fresh_seed));
    let mut program = |spec: &String| {
        let mut player = game.player(spec)?;
        player.new_game(rng.bits());
        Ok::<_, InputError>(player)
    };
    let seat =
        |spec: &String| if PlayerSpec::parse(spec)?.is_human() { Ok(None) } else { program(spec).map(Some) };
    let programs = saved.players.iter().map(seat).collect::<Result<_, _>>()?;
    let adviser = program(&arguments.adviser)?;
    let annotated = if own_file.is_none() { arguments.resume } else { None };
    let mut outputs = arguments.force.outputs().reading(annotated);
    for spec in saved.players.iter().chain([&arguments.adviser]) {
        outputs = outputs.reading(PlayerSpec::parse(spec)?.files()?);
    }
    let files = SaveFiles::new(own_file, arguments.save, outputs)?;
    let rng = (!saved.real_dice).then_some(rng);
    let terminal = TerminalGame { console, game, saved, programs, adviser, files, rng, keyboard: None };
    console.interruptible(|| terminal.play())
}

/// A person takes the first seat unless all are given, and the last program named takes the rest.
fn fill_seats(mut players: Vec<String>, seats: usize) -> Result<Vec<String>, InputError> {
    ensure!(players.len() <= seats, "this game has {seats} seats, not {}", players.len());
    let people = players.iter().map(|spec| Ok(PlayerSpec::parse(spec)?.is_human()));
    let people = people.collect::<Result<Vec<_>, InputError>>()?;
    let filler =
        people.iter().rposition(|person| !person).map_or("best".to_owned(), |last| players[last].clone());
    if players.len() < seats && !people.contains(&true) {
        players.insert(0, "human".to_owned());
    }
    players.resize(seats, filler);
    Ok(players)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn empty_seats_go_to_a_person_and_then_to_programs() {
        let fill = |players: &[&str], seats| fill_seats(players.iter().map(|&it| it.into()).collect(), seats);
        assert_eq!(fill(&[], 2).unwrap(), ["human", "best"]);
        assert_eq!(fill(&["human"], 2).unwrap(), ["human", "best"]);
        assert_eq!(fill(&["mcts"], 3).unwrap(), ["human", "mcts", "mcts"]);
        assert_eq!(fill(&["mcts", "random"], 2).unwrap(), ["mcts", "random"]);
        assert!(fill(&["mcts", "mcts", "mcts"], 2).is_err());
    }
}
