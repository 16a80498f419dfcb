//! The jobs of `plyforge_api`, for Python. Each gives its answer as JSON, which `plyforge.results` has classes for.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;

use plyforge_analysis::Replayed;
use plyforge_api::analyse::{AnalyseOptions, TraceFormat, USUAL_PLAYER};
use plyforge_api::conditions::Conditions;
use plyforge_api::json::whole_numbers;
use plyforge_api::outputs::Force;
use plyforge_api::rate::RateOptions;
use plyforge_api::report::ReportOptions;
use plyforge_api::review::{ReviewOptions, ReviewPage, review_record};
use plyforge_api::solve::{SolveOptions, solve_all};
use plyforge_api::tournament::{Bots, TournamentOptions, TournamentRequest, USUAL_SPRT};
use plyforge_api::train::{TrainOptions, TrainSettings, write_shard};
use plyforge_api::tune::TuneOptions;
use plyforge_api::{Context, Notice, parse};
use plyforge_arena::ratings::{Sheet, Sprt};
use plyforge_arena::tune::Parameter;
use plyforge_arena::{DrawRule, Format, Shard, Standings, WinRule};
use plyforge_cluster::WorkerContext;
use plyforge_core::{Error, InputError, Result, printable};
use plyforge_files::quoted_path;
use plyforge_files::text::TextEncoding;
use plyforge_protocols::Protocol;
use plyforge_search::AnyPosition;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyString};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::callback::{Functions, callbacks};
use crate::cluster::{cluster, connector};
use crate::errors::{OrRaise, guarded, rules_failure};
use crate::game::{Game, State};
use crate::options::Keywords;
use crate::records::{PlayedGame, record_of};
use crate::task::{BackgroundTask, SendMessage};

/// A `Session` of `plyforge._session`: what a job needs from Python besides its options.
#[derive(FromPyObject)]
pub struct Session<'py> {
    functions: Functions,
    cluster: Option<Py<PyAny>>,
    encoding: Option<String>,
    /// Takes the kind and the text of each warning, piece of information, checkpoint and note of progress.
    on_message: Bound<'py, PyAny>,
}

fn to_json(answer: impl Serialize) -> String {
    whole_numbers(json!(answer)).to_string()
}

impl Session<'_> {
    /// Runs a job on a thread of its own, and returns its answer as JSON. The job's second argument sends a
    /// checkpoint of training to Python.
    pub(crate) fn run<T: Serialize>(
        self,
        job: impl FnOnce(&Context, &(dyn Fn(String) + Sync)) -> Result<T, Error> + Send + 'static,
    ) -> PyResult<String> {
        let (py, task) = (self.on_message.py(), Arc::<BackgroundTask>::default());
        let callbacks = callbacks(py, self.functions, &task)?;
        let cluster = self.cluster.map(|joined| cluster(joined, Some(task.clone())));
        let encoding = self.encoding.as_deref().map(TextEncoding::named).transpose().or_raise()?;
        let watch = task.watch.clone();
        let work = move |send: SendMessage| {
            let send_notice = send.clone();
            let mut context = Context::new(&watch, move |notice| match notice {
                Notice::Warning(text) => send_notice(("warning", printable(&text))),
                Notice::Info(text) => send_notice(("info", printable(&text))),
            });
            (context.callbacks, context.cluster, context.encoding) = (callbacks, cluster, encoding);
            job(&context, &|checkpoint| send(("checkpoint", checkpoint))).map(to_json)
        };
        let progress = || ("progress", task.watch.note());
        task.run(py, work, |message| self.on_message.call1(message.unwrap_or_else(progress)).map(drop))
    }
}

fn positions(states: &[Py<State>]) -> Vec<AnyPosition> {
    states.iter().map(|state| state.get().position.clone()).collect()
}

fn with_warnings(standings: Standings, context: &Context) -> Standings {
    plyforge_arena::report::warnings(&standings).iter().for_each(|warning| context.warn(warning));
    standings
}

#[pyfunction]
pub fn games() -> String {
    to_json(plyforge_api::games::games())
}

#[pyfunction]
pub fn analyse(session: Session, state: &State, keywords: Keywords) -> PyResult<String> {
    let (game, position) = (state.rules().clone(), state.position.clone());
    game.make_current(None);
    let spec = keywords.value("player")?.unwrap_or(USUAL_PLAYER.to_owned());
    let options = AnalyseOptions {
        all_moves: keywords.flag("all_moves")?,
        lines: keywords.parsed("lines", parse::lines)?,
        estimate: None,
        trace: keywords.flag("trace")?.then_some(TraceFormat::Json),
        trace_depth: keywords.parsed("trace_depth", parse::plies)?,
        seed: keywords.parsed("seed", parse::seed)?,
    };
    session.run(move |context, _| {
        let mut player = plyforge_api::analyse::player(&game, &spec, context)?;
        Ok(plyforge_api::analyse::analyse(&game, &position, &mut player, &options, context, &|_| ())?)
    })
}

#[pyfunction]
pub fn solve(session: Session, game: &Game, states: Vec<Py<State>>, keywords: Keywords) -> PyResult<String> {
    let (game, positions) = (game.any.clone(), positions(&states));
    let options = SolveOptions {
        threads: keywords.parsed("threads", parse::threads)?,
        hash: keywords.parsed("hash", parse::megabytes)?,
        weak: keywords.flag("weak")?,
        no_book: keywords.flag("no_book")?,
        all_moves: keywords.flag("all_moves")?,
    };
    session.run(move |context, _| solve_all(&game, positions, &options, context))
}

#[pyfunction]
pub fn review(session: Session, played: PlayedGame, keywords: Keywords) -> PyResult<String> {
    let game = played.0.get().rules().clone();
    game.make_current(None);
    let record = guarded(|| record_of(played).or_raise())?;
    let (html, force) = (keywords.value::<PathBuf>("html")?, Force { force: keywords.flag("force")? });
    let options = ReviewOptions {
        time: keywords.parsed("time", parse::time)?,
        depth: keywords.parsed("depth", parse::depth)?,
        threads: keywords.parsed("threads", parse::threads)?,
        hash: None,
        seed: keywords.parsed("seed", parse::seed)?,
    };
    session.run(move |context, _| {
        let page = html.map(|path| ReviewPage::new(&path, &game, None, force)).transpose()?;
        let replayed = Replayed::new(&game, Ok(record));
        replayed.error.clone().map_or(Ok(()), Err)?;
        let review = review_record(&replayed, 1, &options, context)?;
        if let Some(mut page) = page
            && !context.watch.is_stopped()
        {
            page.add(&replayed, &review);
            page.finish()?;
        }
        Ok(review)
    })
}

fn conditions(keywords: &Keywords) -> PyResult<Conditions> {
    Ok(Conditions {
        openings: keywords.value("openings")?,
        random_plies: keywords.parsed("random_plies", parse::plies)?,
        position: Default::default(),
        time: keywords.parsed("time", parse::time)?,
        clock: keywords.parsed("clock", parse::clock)?,
        threads: keywords.parsed("threads", parse::threads)?,
        adjudicate_win: keywords.parsed("adjudicate_win", WinRule::parse)?,
        adjudicate_draw: keywords.parsed("adjudicate_draw", DrawRule::parse)?,
        log: keywords.value("log")?,
    })
}

#[pyfunction]
pub fn tournament(
    session: Session,
    game: &Game,
    players: Vec<String>,
    openings: Option<Vec<Py<State>>>,
    keywords: Keywords,
) -> PyResult<String> {
    let game = game.any.clone();
    let sprt = match keywords.get("sprt")? {
        Some(flag) if flag.is_instance_of::<PyBool>() => {
            flag.is_truthy()?.then(|| Sprt::parse(USUAL_SPRT)).transpose().or_raise()?
        }
        _ => keywords.parsed("sprt", Sprt::parse)?,
    };
    let options = TournamentOptions {
        games: keywords.parsed("games", parse::games)?,
        conditions: conditions(&keywords)?,
        sprt,
        db: keywords.value("db")?,
        replace: keywords.value("replace")?.unwrap_or_default(),
        shard: keywords.parsed("shard", Shard::parse)?,
        force: Force { force: keywords.flag("force")? },
        seed: keywords.parsed("seed", parse::seed)?,
    };
    let bots = Bots {
        patterns: keywords.value("bots")?.unwrap_or_default(),
        protocol: keywords.parsed("protocol", Protocol::named)?,
        bot_options: keywords.value("bot_options")?,
    };
    let format = match (keywords.flag("is_match")?, keywords.flag("gauntlet")?) {
        (true, _) => Format::Match,
        (false, true) => Format::Gauntlet,
        (false, false) => Format::RoundRobin,
    };
    let openings = openings.as_deref().map(positions);
    session.run(move |context, _| {
        let players = players.iter().map(|spec| context.callbacks.player(spec)).collect::<Result<_, _>>()?;
        let request =
            TournamentRequest { format, players, bots, openings, options, ..TournamentRequest::default() };
        Ok(plyforge_api::tournament::tournament(&game, request, context)?
            .map(|it| with_warnings(it, context)))
    })
}

#[pyfunction]
pub fn tune(
    session: Session,
    game: &Game,
    player: String,
    openings: Option<Vec<Py<State>>>,
    keywords: Keywords,
) -> PyResult<String> {
    let (game, openings) = (game.any.clone(), openings.as_deref().map(positions));
    let options = TuneOptions {
        parameters: keywords.each_parsed("option", Parameter::parse)?,
        games: keywords.parsed("games", parse::games)?,
        rate: keywords.parsed("rate", parse::rate)?,
        state: keywords.value("state")?,
        conditions: conditions(&keywords)?,
        force: Force { force: keywords.flag("force")? },
        seed: keywords.parsed("seed", parse::seed)?,
    };
    session.run(move |context, _| plyforge_api::tune::tune(&game, &player, openings, options, context))
}

#[pyfunction]
pub fn report(session: Session, db: PathBuf, keywords: Keywords) -> PyResult<String> {
    let options = ReportOptions {
        html: keywords.value("html")?,
        export: keywords.value("export")?,
        feedback: keywords.value("feedback")?,
        depth: keywords.parsed("depth", parse::depth)?,
        numbers: Vec::new(),
        names: keywords.value("name")?.unwrap_or_default(),
        force: Force { force: keywords.flag("force")? },
    };
    session.run(move |context, _| {
        Ok(with_warnings(plyforge_api::report::report(&db, &options, context, &mut |_, _| ())?, context))
    })
}

/// The results to rate.
#[derive(FromPyObject)]
pub enum Results {
    File(PathBuf),
    /// For each game, the names in each place.
    Games(Vec<Vec<Vec<String>>>),
}

#[pyfunction]
pub fn rate(session: Session, results: Results, keywords: Keywords) -> PyResult<String> {
    let options = RateOptions { prior: keywords.parsed("prior", parse::prior)? };
    let header = keywords.flag("header")?;
    session.run(move |context, _| {
        let (sheet, source) = match results {
            Results::File(path) => {
                (plyforge_api::results_sheet::read(&path, header, context)?, quoted_path(&path))
            }
            Results::Games(games) => (Sheet::of_games(&games)?, "the list".to_owned()),
        };
        if let Some((line, error)) = sheet.errors.first() {
            return Err(error.clone().at(format!("line {line}")).into());
        }
        Ok(plyforge_api::rate::rate(&sheet, &source, &options, context)?)
    })
}

/// `settings` are JSON, with the names that a run's `settings.toml` has.
#[pyfunction]
pub fn train(session: Session, game: &Game, settings: &str, keywords: Keywords) -> PyResult<String> {
    let spec = game.any.spec().to_owned();
    let options = TrainOptions {
        out: keywords.value("out")?,
        threads: keywords.parsed("threads", parse::threads)?,
        gpu: keywords.flag("gpu")?,
        shards: keywords.value("shards")?.unwrap_or_default(),
        seed: keywords.parsed("seed", parse::seed)?,
        settings: train_settings(settings).or_raise()?,
    };
    let (shard, force) =
        (keywords.value::<PathBuf>("write_shard")?, Force { force: keywords.flag("force")? });
    session.run(move |context, send| match shard {
        Some(path) => write_shard(&spec, &path, &options, force, context).map(|it| send(to_json(it))),
        None => plyforge_api::train::train(&spec, &options, context, &|it| send(to_json(it))),
    })
}

fn train_settings(json: &str) -> Result<TrainSettings> {
    let invalid = |error: serde_json::Error| InputError::new(error.to_string());
    let settings: Map<String, Value> = serde_json::from_str(json).map_err(invalid)?;
    // Each is read alone first, so that an error names it.
    for (name, value) in &settings {
        TrainSettings::deserialize(json!({ name: value }))
            .map_err(|error| invalid(error).at(name.replace('-', "_")))?;
    }
    TrainSettings::deserialize(settings).map_err(invalid)
}

/// Runs the `plyforge` command in the terminal, and gives its exit status.
#[pyfunction]
pub fn main(py: Python, words: Vec<OsString>, connect: Py<PyAny>) -> u8 {
    let open_rules = |file: &str| {
        Python::attach(|py| {
            Game::of_rules(PyString::new(py, file).as_any()).map_err(|it| rules_failure(py, it))
        })
    };
    py.detach(|| plyforge_cli::main_with_rules(words, Some(connector(connect)), &open_rules))
}

/// Does a task on a worker of a cluster.
#[pyfunction]
pub fn perform(py: Python, workload: Vec<u8>, part: Vec<u8>, functions: Functions) -> PyResult<Vec<u8>> {
    let task = Arc::<BackgroundTask>::default();
    let (callbacks, watch) = (callbacks(py, functions, &task)?, task.watch.clone());
    let work = move |_| {
        plyforge_api::perform(&workload, &part, &WorkerContext { callbacks: &callbacks, watch: &watch })
    };
    task.run(py, work, |_| Ok(()))
}
