//! The player that is tuned: a spec into which values are put.

use std::sync::Arc;

use itertools::{Itertools, chain};
use plyforge_core::{InputError, Result, Spec, bail, ensure, quoted};
use plyforge_plugin::Callback;
use plyforge_protocols::{Bot, Protocol};
use plyforge_registry::{AnyGame, Callbacks, PlayerSpec};
use plyforge_search::AnyPosition;

use super::parameter::Parameter;
use crate::Settings;

/// A player and the options of it that are tuned.
pub struct TunedPlayer {
    template: String,
    callback: Option<Arc<dyn Callback>>,
    pub(super) parameters: Vec<Parameter>,
}

impl TunedPlayer {
    /// The player of a spec, in which `{NAME}` may stand for a parameter's value.
    pub fn new(spec: &str, parameters: Vec<Parameter>, callbacks: &Callbacks) -> Result<TunedPlayer> {
        ensure!(!parameters.is_empty(), "name an option to tune, such as c=1.4:0.1..4");
        if let Some(twice) = parameters.iter().duplicates_by(|it| it.name.to_lowercase()).next() {
            bail!("the option {} is given twice", quoted(&twice.name));
        }
        Ok(TunedPlayer { template: spec.to_owned(), callback: callbacks.0.get(spec).cloned(), parameters })
    }

    /// The player before tuning.
    pub fn at_start(&self) -> Result<PlayerSpec> {
        self.with(&Vec::from_iter(self.parameters.iter().map(|parameter| parameter.start)))
    }

    /// The player with these values.
    pub(super) fn with(&self, values: &[f64]) -> Result<PlayerSpec> {
        let text = self.spec(values)?;
        Callbacks(self.callback.iter().map(|callback| (text.clone(), callback.clone())).collect())
            .player(&text)
    }

    /// A value goes where its name stands in braces, or else among an engine's own settings, or else among the
    /// spec's options.
    pub(super) fn spec(&self, values: &[f64]) -> Result<String> {
        let (mut text, mut others) = (self.template.clone(), Vec::new());
        for (Parameter { name, .. }, value) in self.parameters.iter().zip(values) {
            let placeholder = format!("{{{name}}}");
            if text.contains(&placeholder) {
                text = text.replace(&placeholder, &value.to_string());
            } else {
                others.push((name.as_str(), value.to_string()));
            }
        }
        let mut spec = Spec::parse(&text)?;
        let protocol = spec.clone().text("protocol").and_then(|name| Protocol::named(&name).ok());
        if protocol.is_some_and(Protocol::has_settings) && !others.is_empty() {
            let given = spec.text("options").unwrap_or_default();
            spec.set("options", with_settings(&given, &others));
        } else {
            others.into_iter().for_each(|(name, value)| spec.set(name, value));
        }
        Ok(spec.to_string())
    }

    /// Refuses options that the player does not have, and ranges that it does not accept.
    pub(super) fn check(&self, game: &AnyGame, openings: &[AnyPosition], settings: &Settings) -> Result<()> {
        let samples = Vec::from_iter(self.parameters.iter().map(Parameter::samples));
        for index in 0..samples[0].len() {
            let player = self.with(&Vec::from_iter(samples.iter().map(|values| values[index])))?;
            let Some(spec) = player.bot() else {
                game.build(&player, 1)?;
                continue;
            };
            let whose = |error: InputError| error.at(quoted(player.name()));
            openings.iter().try_for_each(|opening| spec.protocol.check_position(opening)).map_err(whose)?;
            let mut bot = Bot::new(spec.clone());
            bot.prepare(0, Vec::new(), settings.log.as_ref().map(|log| log.labelled("[handshake]")));
            let checked = bot.check_settings(&openings[0], &settings.watch);
            if settings.watch.is_stopped() {
                break;
            }
            checked.map_err(whose)?;
        }
        Ok(())
    }
}

/// An engine's settings, written `name=value;name=value`, with these in place of any that have their names.
fn with_settings(given: &str, tuned: &[(&str, String)]) -> String {
    let is_kept = |setting: &&str| {
        let name = setting.split('=').next().unwrap_or_default().trim();
        !name.is_empty() && tuned.iter().all(|tuned| !tuned.0.eq_ignore_ascii_case(name))
    };
    let kept = given.split(';').filter(is_kept).map(str::to_owned);
    chain!(kept, tuned.iter().map(|(name, value)| format!("{name}={value}"))).join(";")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_goes_into_its_braces_or_an_engines_settings_or_the_specs_options() {
        for (template, name, spec) in [
            ("mcts:sims=9,c=1", "C", "mcts:c=2.5,sims=9"),
            ("mcts:time={t}ms", "t", "mcts:time=2.5ms"),
            ("bot:cmd=bot.py --c {c}", "c", "bot:cmd=bot.py --c 2.5"),
            ("bot:protocol=uci,cmd=fish", "King Safety", "bot:options=King Safety=2.5,protocol=uci,cmd=fish"),
            ("bot:protocol=hub,options=a=1;b=2,cmd=scan", "A", "bot:options=b=2;A=2.5,protocol=hub,cmd=scan"),
        ] {
            let parameters = vec![Parameter::parse(&format!("{name}=1.0:0..4")).unwrap()];
            let player = TunedPlayer::new(template, parameters, &Callbacks::default()).unwrap();
            assert_eq!(player.spec(&[2.5]).unwrap(), spec);
        }
    }
}
