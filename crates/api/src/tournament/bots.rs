//! Entering many bots at once.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use plyforge_arena::{FailedStart, Settings, Submission};
use plyforge_core::{Result, bail, cores, first_success, quoted};
use plyforge_files::quoted_path;
use plyforge_plugin::catch_rules_failure;
use plyforge_protocols::{BotSpec, COURSE_RULES, Cause, Found, Protocol, discover};
use plyforge_registry::{AnyGame, PlayerSpec, games};
use plyforge_search::AnyPosition;
use rayon::prelude::*;

use super::admission::{Admission, Admitted, is_helper, reasons, spec_of};
use crate::Context;

#[derive(clap::Args, Default)]
#[allow(missing_docs)]
pub struct Bots {
    /// Enter each file or folder that matches, if it passes the handshake
    #[arg(long = "bots", value_name = "GLOB", num_args = 1..)]
    pub patterns: Vec<String>,
    /// What those bots speak: plyforge, shape, toronto, gtp, nboard, hub or uci [default: found for each]
    #[arg(long, value_name = "P", value_parser = Protocol::named)]
    pub protocol: Option<Protocol>,
    /// More options for each of them, such as memory=512,margin=1s
    #[arg(long, value_name = "OPTIONS")]
    pub bot_options: Option<String>,
}

type Verdict = Result<Admitted, Vec<FailedStart>>;

impl Bots {
    /// The options that the bots share, unless there are no bots.
    fn options(&self) -> Result<Option<&str>> {
        let options = self.bot_options.as_deref().unwrap_or_default();
        if self.patterns.is_empty() {
            if self.protocol.is_some() || self.bot_options.is_some() {
                bail!(
                    "--protocol and --bot-options are for --bots; a single bot is bot:protocol=P,cmd=COMMAND"
                );
            }
            return Ok(None);
        }
        BotSpec::check_options(self.protocol, options).map_err(|error| error.at("--bot-options"))?;
        Ok(Some(options))
    }

    /// The protocols that the bots may speak, each with the first of the positions that it can set up.
    fn protocols(&self, starts: &[AnyPosition]) -> Vec<(Protocol, AnyPosition)> {
        let with_start = |protocol: Protocol| {
            starts
                .iter()
                .find(|start| protocol.check_position(start).is_ok())
                .map(|it| (protocol, it.clone()))
        };
        let is_allowed = |protocol: &Protocol| self.protocol.is_none_or(|given| given == *protocol);
        Protocol::all().filter(is_allowed).filter_map(with_start).collect()
    }

    /// The programs that the patterns match.
    pub(super) fn files(&self) -> Result<Vec<PathBuf>> {
        Ok(discover(&self.patterns)?.into_iter().flat_map(|found| found.candidates).collect())
    }

    /// The bots, for games that are not known yet. A lone file is offered even if it fails, since it may be for another
    /// game than the one that it was tried in.
    pub fn offer(&self, context: &Context) -> Result<Vec<PlayerSpec>> {
        let Some(options) = self.options()? else { return Ok(Vec::new()) };
        let games = games().into_iter().filter_map(|about| AnyGame::new(about.name).ok());
        let starts = Vec::from_iter(games.map(|game| game.start()));
        let (protocols, usual) = (&self.protocols(&starts), self.protocol.unwrap_or_default());
        let (stored, watch) = (&BTreeMap::new(), &context.watch);
        let admission = Admission {
            protocols,
            options,
            stored,
            is_own_game: false,
            time: None,
            clock: None,
            log: None,
            watch,
        };
        let in_game = |found: &Found, start: &AnyPosition| {
            Admission { protocols: &[(usual, start.clone())], ..admission }.admit(found)
        };
        let offer = |found: &Found| {
            let admit = || admission.admit(found).map(|it| it.spec).map_err(|failures| reasons(&failures));
            let as_usual =
                |file: &Path| spec_of(found, file, usual, options, None).map_err(|it| it.to_string());
            match &found.candidates[..] {
                [only] if self.protocol.is_some() => as_usual(only),
                [only] => admit().or_else(|_| as_usual(only)),
                _ => admit().or_else(|why| {
                    let others = starts.iter().skip(1).filter(|_| usual == Protocol::Plyforge);
                    let admitted = first_success(others.map(|start| in_game(found, start)));
                    admitted.and_then(Result::ok).map(|it| it.spec).ok_or(why)
                }),
            }
        };
        let found = discover(&self.patterns)?;
        let warn = |(found, spec): (&Found, Result<PlayerSpec, String>)| {
            spec.inspect_err(|why| context.warn(&format!("skipped {}: {why}", quoted_path(&found.path)))).ok()
        };
        Ok(found.iter().zip(try_each(&found, context, offer)?).filter_map(warn).collect())
    }

    /// The bots that pass a handshake, and every submission. `stored` has the specs of a results file, by name.
    pub(super) fn enter(
        &self,
        start: &AnyPosition,
        settings: &Settings,
        stored: &BTreeMap<String, String>,
        context: &Context,
    ) -> Result<(Vec<PlayerSpec>, Vec<Submission>)> {
        let Some(options) = self.options()? else { return Ok(Default::default()) };
        self.protocol.map_or(Ok(()), |protocol| protocol.check_position(start))?;
        let protocols = &self.protocols(std::slice::from_ref(start));
        let (Settings { time, clock, .. }, log, watch) = (settings, settings.log.as_ref(), &context.watch);
        let admission = Admission {
            protocols,
            options,
            stored,
            is_own_game: true,
            time: *time,
            clock: *clock,
            log,
            watch,
        };
        let found = discover(&self.patterns)?;
        let verdicts = try_each(&found, context, |found| admission.admit(found))?;
        if !watch.is_stopped() {
            found.iter().zip(&verdicts).for_each(|(found, verdict)| warn_of(found, verdict, context));
            self.tell_protocols(&verdicts, start, context);
        }
        let submissions = submissions(&found, &verdicts);
        Ok((verdicts.into_iter().flatten().map(|it| it.spec).collect(), submissions))
    }

    /// Says what the bots have turned out to speak, and warns if their course plays by other rules.
    fn tell_protocols(&self, verdicts: &[Verdict], start: &AnyPosition, context: &Context) {
        let admitted = || verdicts.iter().flatten();
        if self.protocol.is_none() && admitted().any(|it| it.protocol != Protocol::default()) {
            for protocol in Protocol::all() {
                let names = admitted().filter(|it| it.protocol == protocol).map(|it| quoted(it.spec.name()));
                let (names, name) = (Vec::from_iter(names).join(", "), protocol.name());
                let course =
                    if protocol.is_classroom() { format!(", for {COURSE_RULES}") } else { String::new() };
                if !names.is_empty() {
                    context.inform(&format!("The protocol is {name}{course}: {names}."));
                }
            }
        }
        let game = start.game_spec();
        if admitted().any(|it| it.protocol.is_classroom()) && !game.contains("passes=no") {
            context.warn(&format!(
                "shape and toronto bots expect {COURSE_RULES}, which ends when a player has no move; {game} goes on"
            ));
        }
    }
}

/// Tries the submissions, as many at once as there are cores, so that a bot has one to itself when it is timed.
fn try_each<T: Send>(
    found: &[Found],
    context: &Context,
    try_one: impl Fn(&Found) -> T + Sync,
) -> Result<Vec<T>> {
    let try_one = |found: &Found| {
        context.watch.set_note(format!("trying {}", quoted(&found.name)));
        catch_rules_failure(|| try_one(found))
    };
    match rayon::ThreadPoolBuilder::new().num_threads(cores().min(found.len())).build() {
        Ok(pool) => pool.install(|| found.par_iter().with_max_len(1).map(try_one).collect()),
        Err(_) => found.iter().map(try_one).collect(),
    }
}

fn warn_of(found: &Found, verdict: &Verdict, context: &Context) {
    let path = quoted_path(&found.path);
    let Admitted { fault, given_depth, choice, .. } = match verdict {
        Ok(admitted) => admitted,
        Err(failures) => return context.warn(&format!("skipped {path}: {}", reasons(failures))),
    };
    if let Some(choice) = choice {
        context.warn(&format!("{path} plays with {choice}"));
    }
    if let Some(depth) = given_depth {
        let advice = "--bot-options depth=N gives every bot a depth";
        context.warn(&format!(
            "{path} does not move in time without a limit, so it is given depth {depth}; {advice}"
        ));
    }
    match fault {
        Some(fault) if fault.cause == Cause::Time => {
            context.warn(&format!("{path} may search without limit, and lose on time: in a trial, {fault}"));
        }
        Some(fault) => context.warn(&format!("{path} may forfeit its games: in a trial move, {fault}")),
        None => {}
    }
}

/// A path as a bot that runs in its folder would give it. Only on Windows does a bot not see through links.
pub(super) fn path_in_tracebacks(path: &Path) -> String {
    let whole = if cfg!(windows) { std::path::absolute(path) } else { path.canonicalize() };
    whole.as_deref().unwrap_or(path).to_string_lossy().into_owned()
}

/// Everything that was found, but for the helper modules that the bots import.
fn submissions(found: &[Found], verdicts: &[Verdict]) -> Vec<Submission> {
    let real = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let bots = verdicts.iter().flatten().filter_map(|it| it.spec.bot());
    let used = BTreeSet::from_iter(bots.flat_map(BotSpec::files).map(|path| real(&path)));
    let is_shared = |name: &str| found.iter().filter(|it| it.name == name).count() > 1;
    let submission = |(found, verdict): (&Found, &Verdict)| {
        // An archive often lies beside the folder that it was unpacked into, and only the archive fails to start.
        let name = match found.path.file_name() {
            Some(file) if verdict.is_err() && is_shared(&found.name) => file.to_string_lossy().into_owned(),
            _ => found.name.clone(),
        };
        let (path, failures) = (real(&found.path), verdict.as_ref().err().cloned().unwrap_or_default());
        let is_no_bot = found.candidates.is_empty() || !failures.is_empty() && failures.iter().all(is_helper);
        let (is_used, path) = (used.contains(&path), path_in_tracebacks(&found.path));
        (!(is_no_bot && is_used)).then_some(Submission { name, path, failures })
    };
    found.iter().zip(verdicts).filter_map(submission).collect()
}
