//! Tuning a player's numeric options by games against itself.

mod games;
mod parameter;
mod player;
mod progress;
mod spsa;
mod state;

use plyforge_core::{Error, Result, Rng, ensure};
use plyforge_registry::AnyGame;
use plyforge_search::AnyPosition;
use plyforge_search::running_time::PauseDetector;
use serde::Serialize;

use self::games::Games;
pub use self::parameter::Parameter;
pub use self::player::TunedPlayer;
use self::progress::Progress;
use self::spsa::Spsa;
use self::state::State;
pub use self::state::StateFile;
use crate::openings::Openings;
use crate::run::WorkerPool;
use crate::store::{Values, check_settings};
use crate::{Entrant, Settings};

const USUAL_GAMES: u64 = 10_000;

/// A tuning run to be played.
pub struct Tuning {
    /// The game.
    pub game: AnyGame,
    /// The player and its options.
    pub player: TunedPlayer,
    /// The positions that games begin from, if not the start.
    pub openings: Option<Vec<AnyPosition>>,
    /// The final learning rate. The default suits the number of games.
    pub rate: Option<f64>,
    /// Where the run's state is kept.
    pub file: Option<StateFile>,
    /// The number of games, the seed and the conditions of play. What only a tournament has is not used.
    pub settings: Settings,
}

/// Where a tuning run has come to.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct TuneAnswer {
    /// The player's spec with the tuned values.
    pub player: String,
    /// The options, in the order given.
    pub options: Vec<TunedOption>,
    /// The games that were finished.
    pub games: u64,
    /// Those of the whole run.
    pub planned: u64,
    /// The pairs of games that one side won, which are those that moved the values.
    pub decisive_pairs: u64,
    /// The games that were forfeited.
    pub forfeits: u64,
    /// Those that were adjudicated.
    pub adjudicated: u64,
    /// The final learning rate.
    pub rate: f64,
    /// The time that the games took.
    pub seconds: f64,
    /// The seed that repeats them.
    pub seed: u64,
}

/// One option's result.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct TunedOption {
    /// The option as it was given.
    #[serde(flatten)]
    pub parameter: Parameter,
    /// Its value in the tuned spec.
    pub value: f64,
    /// The same before rounding.
    pub unrounded: f64,
}

impl Tuning {
    /// Plays the games that the state file, if there is one, does not have yet.
    pub fn run(&self, warn: &dyn Fn(&str)) -> Result<TuneAnswer, Error> {
        let Tuning { game, player, settings, file, .. } = self;
        ensure!(
            game.seats() == 2,
            "tuning needs a game of two seats, and {} has {}",
            game.spec(),
            game.seats()
        );
        settings.adjudication.check_game(game)?;
        let mut openings = Openings::new(game, self.openings.as_deref(), settings.random_plies)?;
        let stored = file.as_ref().map(StateFile::read).transpose()?.flatten();
        let spsa = self.plan(stored.as_ref());
        let binding = self.binding_settings(&spsa, &openings)?;
        if let Some((file, stored)) = file.as_ref().zip(stored.as_ref()) {
            check_settings(&stored.settings, &binding)
                .map_err(|why| file.refuse(format!("{why}; use the same ones, or another file")))?;
            if !stored.progress.fits(&spsa) {
                return Err(file.refuse("is damaged: its progress does not fit its settings").into());
            }
        }
        let mut state = stored.unwrap_or_else(|| State::new(binding, Progress::new(&spsa)));

        if !state.progress.is_finished() {
            player.check(game, self.openings.as_deref().unwrap_or(&[game.start()]), settings)?;
            let largest =
                player.with(&Vec::from_iter(player.parameters.iter().map(|parameter| parameter.max)))?;
            let needs = Entrant::Spec(largest.into(), true).needs();
            let pool = WorkerPool::new(&[needs; 2], 2, self.game.plugin.threads(settings.threads), warn)?;
            openings.seed(spsa.seed);
            let _pauses = PauseDetector::start();
            Games { game, player, openings: &openings, settings, spsa, file: file.as_ref() }
                .play(&pool, &mut state)?;
        }
        let answer = self.answer(&spsa, &state.progress)?;
        if answer.forfeits > 0 {
            warn(&format!("{} of the games were forfeited, and counted as losses", answer.forfeits));
        }
        if answer.decisive_pairs == 0 && state.progress.is_finished() {
            warn("every pair of games was level, so no value has moved; the options may have no effect");
        }
        Ok(answer)
    }

    /// What is not given is taken from the stored state, or else has its default.
    fn plan(&self, stored: Option<&State>) -> Spsa<'_> {
        fn number<T: std::str::FromStr>(stored: Option<&State>, key: &str) -> Option<T> {
            stored?.settings.get(key)?.parse().ok()
        }
        let games = self.settings.games.or(number(stored, "number of games")).unwrap_or(USUAL_GAMES);
        let iterations = games.div_ceil(2);
        Spsa {
            parameters: &self.player.parameters,
            iterations,
            rate: self.rate.or(number(stored, "rate")).unwrap_or(Spsa::usual_rate(iterations)),
            seed: self.settings.seed.or(number(stored, "seed")).unwrap_or_else(Rng::fresh_seed),
        }
    }

    /// All that decides the run.
    fn binding_settings(&self, spsa: &Spsa, openings: &Openings) -> Result<Values> {
        let mut values =
            self.settings.conditions(&self.game, &openings.fingerprint(), openings.plies, spsa.seed);
        let player = self.player.at_start()?;
        let own = [
            ("player", player.text().to_owned()),
            (
                "player's hash of files",
                if self.file.is_some() { player.hash_of_files()? } else { String::new() },
            ),
            ("number of games", (2 * spsa.iterations).to_string()),
            ("rate", spsa.rate.to_string()),
        ];
        values.extend(own.map(|(key, value)| (key.to_owned(), value)));
        values.extend(
            (1..).zip(spsa.parameters).map(|(number, it)| (format!("option {number}"), it.to_string())),
        );
        Ok(values)
    }

    fn answer(&self, spsa: &Spsa, progress: &Progress) -> Result<TuneAnswer> {
        let option = |(parameter, &unrounded): (&Parameter, &f64)| TunedOption {
            parameter: parameter.clone(),
            value: parameter.nearest(unrounded),
            unrounded,
        };
        let options = Vec::from_iter(spsa.parameters.iter().zip(&progress.values).map(option));
        Ok(TuneAnswer {
            player: self.player.spec(&Vec::from_iter(options.iter().map(|option| option.value)))?,
            options,
            games: progress.games(),
            planned: 2 * spsa.iterations,
            decisive_pairs: progress.decisive_pairs,
            forfeits: progress.forfeits,
            adjudicated: progress.adjudicated,
            rate: spsa.rate,
            seconds: progress.seconds,
            seed: spsa.seed,
        })
    }
}
