//! What a run does. Each setting comes from the first of these that has it: the command, the run's
//! folder, the game's recipe and `usual.toml`.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::time::Duration;

use plyforge_core::{InputError, Rng, parse_duration, quoted};
use plyforge_engine::PlayerSpec;
use serde::{Deserialize, Serialize};
use toml::{Table, Value};

/// The version of a run's folder.
const FORMAT: u32 = 1;
/// Sets the optimiser's random numbers apart from the games'.
const LEARNING: u64 = 0x6c65_6172_6e65_7200;
/// A run cannot go on with others of these. Patterns are bound by only the first two.
const FIXED: [&str; 4] = ["game", "method", "width", "layers"];

/// A way to learn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Method {
    /// A policy and a value, taught by a search that they guide.
    AlphaZero,
    /// A value for the state after each move, taught by the later values of the same game.
    Td,
    /// Tables of patterns, taught by the searches and the endings of games that they play.
    Patterns,
}

impl Method {
    /// Its name.
    pub fn name(self) -> &'static str {
        ["alphazero", "td", "patterns"][self as usize]
    }
}

/// The settings, which `plyforge train --help` explains.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
#[allow(missing_docs)]
pub struct Settings {
    pub format: u32,
    pub game: String,
    pub method: Method,
    /// As text, since TOML has no numbers so large.
    pub seed: String,
    pub time: Option<String>,
    pub games: Option<u64>,
    pub against: Option<String>,
    pub width: usize,
    pub layers: usize,
    pub depth: u32,
    pub sims: u32,
    pub c: f64,
    pub lambda: f64,
    pub explore: f64,
    pub random_plies: usize,
    pub exact: u32,
    pub average_rolls: bool,
    pub round: u64,
    pub buffer: usize,
    pub reuse: f64,
    pub batch: usize,
    pub rate: f64,
    pub opponents: Vec<String>,
    pub trials: u64,
}

/// Lays settings over others. A budget of either kind takes the place of both.
fn overlay(under: &mut Table, over: &Table) {
    if over.contains_key("time") || over.contains_key("games") {
        under.retain(|name, _| name != "time" && name != "games");
    }
    under.extend(over.clone().into_iter().filter(|(_, value)| !value.is_table()));
}

fn within<T: PartialOrd + Display>(name: &str, value: T, range: RangeInclusive<T>) -> Result<(), InputError> {
    let refusal =
        || InputError::new(format!("{name} must be from {} to {}, not {value}", range.start(), range.end()));
    if range.contains(&value) { Ok(()) } else { Err(refusal()) }
}

impl Settings {
    /// The method that a new run of a game with this recipe has, unless it is given one.
    pub(crate) fn method(recipe: &str, given: &Table) -> String {
        let layers = [given.clone(), recipe.parse().unwrap_or_default(), Settings::usual()];
        layers.iter().find_map(|layer| layer.get("method")?.as_str()).unwrap_or_default().to_owned()
    }

    fn usual() -> Table {
        include_str!("usual.toml").parse().expect("the usual settings are TOML")
    }

    /// The settings of a run of `game`, which is new unless it has some `stored`.
    pub(crate) fn combine(
        game: &str,
        recipe: &str,
        stored: Option<Table>,
        given: &Table,
    ) -> Result<Settings, InputError> {
        let mut given = given.clone();
        given.insert("game".to_owned(), game.into());
        let mut all = match stored {
            Some(stored) => Settings::check_stored(&stored, &given).map(|()| stored)?,
            None => {
                let (method, mut all) = (Settings::method(recipe, &given), Table::new());
                for layer in [Settings::usual(), recipe.parse().expect("a recipe is TOML")] {
                    overlay(&mut all, &layer);
                    layer.get(&method).and_then(Value::as_table).inspect(|own| overlay(&mut all, own));
                }
                all.extend([
                    ("format".to_owned(), FORMAT.into()),
                    ("seed".to_owned(), (Rng::fresh_seed() % 1_000_000_000).to_string().into()),
                ]);
                all
            }
        };
        overlay(&mut all, &given);
        all.retain(|name, value| (name, value.as_str()) != ("against", Some("self")));
        let settings: Settings = all
            .try_into()
            .map_err(|error: toml::de::Error| InputError::new(error.to_string().trim().replace('\n', " ")))?;
        settings.check().map(|()| settings)
    }

    fn check_stored(stored: &Table, given: &Table) -> Result<(), InputError> {
        if stored.get("format") != Some(&FORMAT.into()) {
            return Err(InputError::new(format!(
                "the run is not of format {FORMAT}, which this plyforge reads"
            )));
        }
        let has_network = stored.get("method").and_then(Value::as_str) != Some(Method::Patterns.name());
        for &name in &FIXED[..if has_network { FIXED.len() } else { 2 }] {
            if let Some((old, new)) = stored.get(name).zip(given.get(name)).filter(|(old, new)| old != new) {
                return Err(InputError::new(format!(
                    "the run's {name} is {old}, not {new}; give another folder with --out"
                )));
            }
        }
        for (name, option) in [("against", "--against"), ("opponents", "--opponent")] {
            let specs = stored.get(name).filter(|_| !given.contains_key(name)).into_iter();
            let mut specs = specs
                .flat_map(|it| it.as_array().map_or(std::slice::from_ref(it), Vec::as_slice))
                .filter_map(Value::as_str);
            if let Some(spec) =
                specs.find(|spec| plyforge_core::Spec::parse(spec).is_ok_and(|spec| spec.name() == "bot"))
            {
                return Err(InputError::new(format!(
                    "a folder cannot start a program; to run {}, give {option} again",
                    quoted(spec)
                )));
            }
        }
        Ok(())
    }

    fn check(&self) -> Result<(), InputError> {
        if self.time.is_some() && self.duration().is_none_or(|time| time.is_zero()) {
            return Err(InputError::new(
                "time must have its unit, such as 90s or 10m, and be more than nothing",
            ));
        }
        if self.time.is_none() && self.games.is_none() {
            return Err(InputError::new("a run needs a budget: give --time or --games"));
        }
        self.seed.parse::<u64>().map_err(|_| InputError::new("seed must be a whole number"))?;
        self.opponents.iter().chain(&self.against).try_for_each(|spec| PlayerSpec::parse(spec).map(drop))?;
        within("games", self.games.unwrap_or(1), 1..=1 << 40)?;
        within("width", self.width, 1..=2048)?;
        within("layers", self.layers, 1..=16)?;
        within("depth", self.depth, 1..=16)?;
        within("sims", self.sims, 1..=100_000)?;
        within("c", self.c, 0.001..=1000.0)?;
        within("lambda", self.lambda, 0.0..=1.0)?;
        within("explore", self.explore, 0.0..=1.0)?;
        within("random-plies", self.random_plies, 0..=1000)?;
        within("exact", self.exact, 0..=30)?;
        within("round", self.round, 1..=10_000)?;
        within("buffer", self.buffer, 1..=100_000_000)?;
        within("reuse", self.reuse, 0.01..=100.0)?;
        within("batch", self.batch, 1..=8192)?;
        within("rate", self.rate, 1e-7..=0.1)?;
        within("trials", self.trials, 0..=1_000_000)
    }

    pub(crate) fn seed(&self) -> u64 {
        self.seed.parse().unwrap_or(0)
    }

    pub(crate) fn learning_seed(&self) -> u64 {
        self.seed() ^ LEARNING
    }

    /// The lambda of the game with this number. A new player's estimates say nothing, and results would
    /// be slow to seep back through them, so the first games begin near 1.
    pub(crate) fn lambda_of(&self, game: u64) -> f32 {
        self.lambda.max(0.98 - game as f64 / 10_000.0) as f32
    }

    fn duration(&self) -> Option<Duration> {
        parse_duration(self.time.as_deref()?)
    }

    /// The share of the budget that these games and seconds have used.
    pub(crate) fn progress(&self, games: u64, seconds: f64) -> f64 {
        let by_time = self.duration().map_or(0.0, |time| seconds / time.as_secs_f64());
        self.games.map_or(0.0, |budget| games as f64 / budget as f64).max(by_time)
    }
}
