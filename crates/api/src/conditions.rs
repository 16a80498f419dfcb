//! The conditions under which games are played, which a match, a tournament and a tuning run share.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use plyforge_analysis::read_openings;
use plyforge_arena::{Adjudication, DrawRule, Settings, WinRule};
use plyforge_core::{InputError, Result, input_error};
use plyforge_files::{Outputs, is_standard_stream, quoted_path};
use plyforge_protocols::Log;
use plyforge_registry::AnyGame;
use plyforge_search::{AnyPosition, GameClock};

use crate::position::PositionOptions;
use crate::{Context, parse};

#[derive(clap::Args, Default)]
#[allow(missing_docs)]
pub struct Conditions {
    /// A file of positions to begin from, or none for the start [default: a few random moves]
    #[arg(long, value_name = "FILE|none")]
    pub openings: Option<PathBuf>,
    /// The number of random moves that begin each game
    #[arg(long, value_name = "N", value_parser = parse::plies)]
    pub random_plies: Option<u32>,
    #[command(flatten)]
    pub position: PositionOptions,
    /// The most time for each move, such as 100ms
    #[arg(long, value_name = "TIME", value_parser = parse::time)]
    pub time: Option<Duration>,
    /// Each player's time for a game, and what each move adds, such as 10s+100ms
    #[arg(long, value_name = "TIME[+TIME]", value_parser = parse::clock)]
    pub clock: Option<GameClock>,
    /// End a game as won once both players put one side SCORE ahead, for MOVES moves each. Chess scores are in pawns
    #[arg(long, value_name = "SCORE,MOVES", value_parser = WinRule::parse)]
    pub adjudicate_win: Option<WinRule>,
    /// End a game as drawn once both players score within SCORE of level, for MOVES moves each after move AFTER
    #[arg(long, value_name = "SCORE,MOVES,AFTER", value_parser = DrawRule::parse)]
    pub adjudicate_draw: Option<DrawRule>,
    /// The number of games to play at once [default: enough to fill the cores]
    #[arg(long, value_name = "N", value_parser = parse::threads)]
    pub threads: Option<usize>,
    /// Show every line sent to and received from bots, or add them to a file
    #[arg(long, value_name = "FILE", num_args = 0..=1, default_missing_value = "-")]
    pub log: Option<PathBuf>,
}

impl Conditions {
    /// The positions that games begin from, if any are named.
    pub(crate) fn read_openings(
        &self,
        game: &AnyGame,
        context: &Context,
    ) -> Result<Option<Vec<AnyPosition>>> {
        match self.openings.as_deref() {
            Some(path) if path != Path::new("none") && self.position.is_given() => {
                Err(InputError::new("give --openings or a position, not both"))
            }
            Some(path) if path != Path::new("none") => read_openings(game, path, context.encoding).map(Some),
            None if !self.position.is_given() => Ok(None),
            _ => Ok(Some(vec![self.position.read(game)?])),
        }
    }

    /// The arena's settings for these conditions. The log is claimed and opened.
    pub(crate) fn settings(&self, outputs: &mut Outputs, context: &Context) -> Result<Settings> {
        Ok(Settings {
            random_plies: self.random_plies,
            time: self.time,
            clock: self.clock,
            adjudication: Adjudication { win: self.adjudicate_win, draw: self.adjudicate_draw },
            threads: self.threads,
            log: self.log.as_deref().map(|path| open_log(path, outputs, context)).transpose()?,
            watch: context.watch.clone(),
            ..Settings::default()
        })
    }
}

/// A log that cannot be written does not stop the games.
fn open_log(path: &Path, outputs: &mut Outputs, context: &Context) -> Result<Log> {
    if path == Path::new("-") {
        let context = context.clone();
        return Ok(Log::new(move |line| context.inform(line)));
    }
    let refusal = |error| input_error!("cannot log to {}: {error}", quoted_path(path));
    let has_log =
        outputs.claim(path, "a log of bots", |path| is_standard_stream(path) || Log::is_one(path))?;
    if !has_log && path.is_file() {
        File::create(path).map_err(refusal)?;
    }
    let file = File::options().create(true).append(true).open(path).map_err(refusal)?;
    Ok(Log::new(move |line| drop((&file).write_all(format!("{line}\n").as_bytes()))))
}
