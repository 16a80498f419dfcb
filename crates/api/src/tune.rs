//! Tuning a player's numeric options.

use std::path::PathBuf;

use plyforge_arena::Settings;
use plyforge_arena::tune::{Parameter, StateFile, TuneAnswer, TunedPlayer, Tuning};
use plyforge_core::Error;
use plyforge_registry::AnyGame;
use plyforge_search::AnyPosition;

use crate::conditions::Conditions;
use crate::outputs::Force;
use crate::{Context, parse};

#[derive(clap::Args, Default)]
#[allow(missing_docs)]
pub struct TuneOptions {
    /// An option to tune, such as c=1.4:0.1..4. It takes only whole numbers if START, MIN and MAX have no decimal point
    #[arg(long = "option", required = true, value_name = "NAME=START:MIN..MAX[:PERTURBATION]", value_parser = Parameter::parse)]
    pub parameters: Vec<Parameter>,
    /// The number of games in all, which are played in pairs [default: 10000]
    #[arg(long, value_name = "N", value_parser = parse::games)]
    pub games: Option<u64>,
    /// The final learning rate: the share of its perturbation by which one win moves an option [default: 0.5 / sqrt(pairs)]
    #[arg(long, value_name = "R", value_parser = parse::rate)]
    pub rate: Option<f64>,
    /// Keep the run's state in this file. The same command goes on from where it stopped
    #[arg(long, value_name = "FILE")]
    pub state: Option<PathBuf>,
    #[command(flatten)]
    pub conditions: Conditions,
    #[command(flatten)]
    pub force: Force,
    /// The default is the state file's, or else a fresh one.
    #[arg(skip)]
    pub seed: Option<u64>,
}

/// Tunes the player of a spec by SPSA. `openings` take the place of those that the options name. A run that is
/// stopped gives the values that it has reached.
pub fn tune(
    game: &AnyGame,
    player: &str,
    openings: Option<Vec<AnyPosition>>,
    options: TuneOptions,
    context: &Context,
) -> Result<TuneAnswer, Error> {
    let TuneOptions { parameters, games, rate, state, conditions, force, seed } = options;
    let player = TunedPlayer::new(player, parameters, &context.callbacks)?;
    let openings = if openings.is_some() { openings } else { conditions.read_openings(game, context)? };
    let mut outputs = force.outputs().reading(&conditions.openings).reading(player.at_start()?.files()?);
    let file = state.map(|path| StateFile::claim(&mut outputs, &path)).transpose()?;
    let settings = Settings { games, seed, ..conditions.settings(&mut outputs, context)? };
    Tuning { game: game.clone(), player, openings, rate, file, settings }
        .run(&|warning| context.warn(warning))
}
