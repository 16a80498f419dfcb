//! Entering many bots at once.

use std::path::{Path, PathBuf};
use std::sync::Mutex;

use plyforge_core::{InputError, Result, cores, first_success, quoted};
use plyforge_files::quoted_path;
use plyforge_protocols::{Bot, Found, Log, Protocol, discover};
use plyforge_registry::{AnyGame, PlayerSpec, games};
use plyforge_search::AnyPosition;

use crate::Context;

#[derive(clap::Args, Default)]
#[allow(missing_docs)]
pub struct Bots {
    /// Enter each file or folder that matches, if it passes the handshake
    #[arg(long = "bots", value_name = "GLOB", num_args = 1..)]
    pub patterns: Vec<String>,
    /// What those bots speak: plyforge, shape, toronto, gtp, nboard, hub or uci [default: plyforge]
    #[arg(long, value_name = "P", value_parser = Protocol::named)]
    pub protocol: Option<Protocol>,
    /// More options for each of them, such as memory=512,margin=1s
    #[arg(long, value_name = "OPTIONS")]
    pub bot_options: Option<String>,
}

impl Bots {
    /// What each bot's spec begins with, unless there are no bots.
    fn options(&self) -> Result<Option<String>> {
        if self.patterns.is_empty() {
            let stray = InputError::new(
                "--protocol and --bot-options are for --bots; a single bot is bot:protocol=P,cmd=COMMAND",
            );
            return if self.protocol.is_some() || self.bot_options.is_some() { Err(stray) } else { Ok(None) };
        }
        let extra = self.bot_options.as_ref().map_or(String::new(), |options| format!("{options},"));
        let options = format!("protocol={},{extra}", self.protocol.unwrap_or_default().name());
        plyforge_protocols::BotSpec::check_options(&options).map_err(|error| error.at("--bot-options"))?;
        Ok(Some(options))
    }

    /// The programs that the patterns match.
    pub(super) fn files(&self) -> Result<Vec<PathBuf>> {
        Ok(discover(&self.patterns)?.into_iter().flat_map(|found| found.candidates).collect())
    }

    /// The bots, for games that are not known yet. Only a folder with a choice of programs needs a
    /// handshake, which is tried for each game in turn.
    pub fn offer(&self, context: &Context) -> Result<Vec<PlayerSpec>> {
        let Some(options) = &self.options()? else { return Ok(Vec::new()) };
        let starts =
            games().into_iter().filter_map(|about| AnyGame::new(about.name).ok()).map(|game| game.start());
        let starts =
            Vec::from_iter(starts.filter(|it| self.protocol.unwrap_or_default().check_position(it).is_ok()));
        let offer = |found: &Found| {
            let spec = match &found.candidates[..] {
                [only] => spec_of(found, only, options),
                _ => {
                    let admit = |start| Handshake { options, start, log: None, context }.admit(found);
                    first_success(starts.iter().map(admit)).unwrap_or(Err(String::new())).map(|it| it.0)
                }
            };
            spec.inspect_err(|why| context.warn(&format!("skipped {}: {why}", quoted_path(&found.path)))).ok()
        };
        Ok(discover(&self.patterns)?.iter().filter_map(offer).collect())
    }

    /// The bots that pass the handshake. The others are listed.
    pub(super) fn enter(
        &self,
        start: &AnyPosition,
        log: Option<&Log>,
        context: &Context,
    ) -> Result<Vec<PlayerSpec>> {
        let Some(options) = self.options()? else { return Ok(Vec::new()) };
        self.protocol.unwrap_or_default().check_position(start)?;
        context.watch.set_note("shaking hands".to_owned());

        let found = discover(&self.patterns)?;
        let mut verdicts: Vec<_> = found.iter().map(|_| Err(String::new())).collect();
        let queue = Mutex::new(found.iter().zip(&mut verdicts));
        let handshake = Handshake { options: &options, start, log, context };
        let work = || {
            while let Some((found, verdict)) = queue.lock().ok().and_then(|mut queue| queue.next()) {
                *verdict = handshake.admit(found);
            }
        };
        // Most of a handshake is waiting.
        std::thread::scope(|scope| {
            (1..2 * cores()).for_each(|_| drop(std::thread::Builder::new().spawn_scoped(scope, work)));
            work();
        });
        for (found, verdict) in found.iter().zip(&verdicts) {
            let path = quoted_path(&found.path);
            match verdict {
                _ if context.watch.is_stopped() => {}
                Ok((_, Some(choice))) => context.warn(&format!("{path} plays with {choice}")),
                Ok(_) => {}
                Err(why) => context.warn(&format!("skipped {path}: {why}")),
            }
        }
        Ok(verdicts.into_iter().flatten().map(|(spec, _)| spec).collect())
    }
}

struct Handshake<'a> {
    options: &'a str,
    start: &'a AnyPosition,
    log: Option<&'a Log>,
    context: &'a Context,
}

impl Handshake<'_> {
    /// The candidate that plays, with a word on the choice if there was one; or why none does.
    fn admit(&self, found: &Found) -> Result<(PlayerSpec, Option<String>), String> {
        let (mut passed, mut reasons) = (Vec::new(), Vec::new());
        for candidate in found.candidates.iter().take_while(|_| !self.context.watch.is_stopped()) {
            let file = quoted(&candidate.file_name().unwrap_or_default().to_string_lossy());
            match self.shake_hands(found, candidate) {
                Ok(spec) => passed.push((spec, file)),
                Err(why) => reasons.push(if found.path.is_dir() { format!("{file}: {why}") } else { why }),
            }
        }
        if passed.is_empty() {
            return Err(if reasons.is_empty() {
                "it has no Python file or program to run".to_owned()
            } else {
                reasons.join("; ")
            });
        }
        let moves = |(spec, _): &(PlayerSpec, String)| {
            spec.bot().is_some_and(|bot| Bot::new(bot.clone()).makes_a_move(self.start, &self.context.watch))
        };
        let (spec, file) =
            passed.remove(if passed.len() > 1 { passed.iter().position(moves).unwrap_or(0) } else { 0 });
        // A helper module ends quietly. Anything else may have been meant as the bot.
        reasons.retain(|reason| !reason.ends_with("status 0"));
        reasons.extend(passed.iter().map(|(_, other)| format!("{other} also passes the handshake")));
        reasons
            .extend((!passed.is_empty()).then(|| "to enter each file, end the pattern with /*".to_owned()));
        Ok((spec, (!reasons.is_empty()).then(|| format!("{file}; {}", reasons.join("; ")))))
    }

    fn shake_hands(&self, found: &Found, candidate: &Path) -> Result<PlayerSpec, String> {
        let spec = spec_of(found, candidate, self.options)?;
        let mut bot = Bot::new(spec.bot().ok_or("it is no bot")?.clone());
        let log = self.log.map(|log| log.labelled(&format!("[handshake] {}", candidate.display())));
        bot.prepare(0, Vec::new(), log);
        let greeted = bot.probe(self.start, &self.context.watch).map_err(|error| error.to_string())?;
        greeted.map(|()| spec).map_err(|fault| fault.to_string())
    }
}

fn spec_of(found: &Found, candidate: &Path, options: &str) -> Result<PlayerSpec, String> {
    // A quote would end the spec's own, and let a file's name set options.
    if candidate.to_str().is_none_or(|path| path.contains('"')) || found.name.contains('"') {
        return Err("its path has a double quote, or is not UTF-8".to_owned());
    }
    PlayerSpec::parse(&found.spec(candidate, options)).map_err(|error| error.to_string())
}
