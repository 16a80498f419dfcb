//! Putting a run's settings together. Each setting comes from the first of these that has it: the command, the run's
//! folder, the game's recipe and `usual.toml`.

use plyforge_core::{InputError, Result, Rng, bail, quoted};
use plyforge_selfplay::{Method, Settings};
use toml::{Table, Value};

/// The version of a run's folder.
const FORMAT: u32 = 1;
/// A run cannot go on with others of these. Evaluations are bound by only the first two.
const FIXED: [&str; 4] = ["game", "method", "width", "layers"];

/// Lays settings over others. A budget of either kind takes the place of both.
fn overlay(under: &mut Table, over: &Table) {
    if over.contains_key("time") || over.contains_key("games") {
        under.retain(|name, _| name != "time" && name != "games");
    }
    under.extend(over.clone().into_iter().filter(|(_, value)| !value.is_table()));
}

/// The method that a new run of a game with this recipe has, unless it is given one.
pub(crate) fn method(recipe: &str, given: &Table) -> String {
    let layers = [given.clone(), recipe.parse().unwrap_or_default(), usual()];
    layers.iter().find_map(|layer| layer.get("method")?.as_str()).unwrap_or_default().to_owned()
}

fn usual() -> Table {
    include_str!("usual.toml").parse().expect("the usual settings are TOML")
}

/// The settings of a run of `game`, which is new unless it has some `stored`.
pub(crate) fn combine(game: &str, recipe: &str, stored: Option<Table>, given: &Table) -> Result<Settings> {
    let mut given = given.clone();
    given.insert("game".to_owned(), game.into());
    let mut all = match stored {
        Some(stored) => check_stored(&stored, &given).map(|()| stored)?,
        None => {
            let method = method(recipe, &given);
            let mut all = Table::new();
            for layer in [usual(), recipe.parse().expect("a recipe is TOML")] {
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
    all.retain(|name, value| !matches!((name, value.as_str()), ("against" | "teacher", Some("self"))));
    let settings: Settings = all
        .try_into()
        .map_err(|error: toml::de::Error| InputError::new(error.to_string().trim().replace('\n', " ")))?;
    settings.check().map(|()| settings)
}

fn check_stored(stored: &Table, given: &Table) -> Result<()> {
    if stored.get("format") != Some(&FORMAT.into()) {
        bail!("the run is not of format {FORMAT}, which this plyforge reads");
    }
    let has_network =
        !stored.get("method").and_then(|it| it.clone().try_into().ok()).is_some_and(Method::makes_evaluation);
    for &name in &FIXED[..if has_network { FIXED.len() } else { 2 }] {
        if let Some((old, new)) = stored.get(name).zip(given.get(name)).filter(|(old, new)| old != new) {
            bail!("the run's {name} is {old}, not {new}; give another folder with --out");
        }
    }
    for (name, option) in [("against", "--against"), ("teacher", "--teacher"), ("opponents", "--opponent")] {
        let specs = if given.contains_key(name) { None } else { stored.get(name) }.into_iter();
        let mut specs = specs
            .flat_map(|it| it.as_array().map_or(std::slice::from_ref(it), Vec::as_slice))
            .filter_map(Value::as_str);
        if let Some(spec) =
            specs.find(|spec| plyforge_core::Spec::parse(spec).is_ok_and(|spec| spec.name() == "bot"))
        {
            bail!("a folder cannot start a program; to run {}, give {option} again", quoted(spec));
        }
    }
    Ok(())
}
