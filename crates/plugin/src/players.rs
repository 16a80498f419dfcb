//! Building the players that every game has, from their specs.

use std::path::Path;
use std::sync::Arc;

use plyforge_core::{Position, Result, Selectivity, Spec};
use plyforge_search::net::{Model, Net, USUAL_TREE};
use plyforge_search::{
    Algorithm, AnyPosition, BestSettings, BoxedPlayer, Expectimax, ExpectimaxSettings, Greedy, Limits, Mcts,
    MctsSettings, Playable, Pruning, Random, STRONGEST_LEVEL, SharedEvaluation, Techniques, Textbook, Tuned,
    TunedSettings, memory, nnue,
};

use crate::callback::{CALLBACK, Callback, missing_callback};
use crate::options::{evaluation_name, hash, least_of_sims_and_nodes, limits, threads};

/// Puts a game's `best` together.
pub type AssembleBest<G> = fn(&BestSettings<G>) -> Result<BoxedPlayer<G>>;

/// What a game brings to its `best`.
pub(crate) struct BestParts<G> {
    pub assemble: AssembleBest<G>,
    pub lower_levels_evaluation: Option<&'static str>,
}

/// Builds one player, and takes the options that it uses out of the spec.
pub(crate) struct PlayerBuilder<'a, G> {
    pub game: &'a G,
    pub spec: &'a mut Spec,
    pub callback: Option<&'a Arc<dyn Callback>>,
    /// Whether the spec has asked for a network.
    pub has_model: bool,
}

impl<G: Playable> PlayerBuilder<'_, G> {
    /// The player, if the spec names one that every game has. `best` may take `cores` threads.
    pub fn build(&mut self, parts: &BestParts<G>, cores: usize) -> Result<Option<BoxedPlayer<G>>> {
        Ok(Some(match self.spec.name() {
            "random" => Box::new(Random::default()),
            "greedy" => Box::new(Greedy::new(self.evaluation()?)),
            "minimax" => self.textbook(Algorithm::Minimax)?,
            "alphabeta" => self.alphabeta()?,
            "expectimax" => self.expectimax()?,
            "mcts" => self.mcts()?,
            "net" => self.net()?,
            "best" => self.best(parts, cores)?,
            _ => return Ok(None),
        }))
    }

    fn one_thread(&mut self, player: &str) -> Result<()> {
        self.spec.take("threads", format!("1 for {player}"), |text| (text == "1").then_some(())).map(drop)
    }

    fn textbook(&mut self, algorithm: Algorithm) -> Result<BoxedPlayer<G>> {
        let limits = limits(self.spec)?;
        self.one_thread("a textbook search")?;
        Ok(Box::new(Textbook::new(algorithm, self.evaluation()?, limits)))
    }

    fn alphabeta(&mut self) -> Result<BoxedPlayer<G>> {
        if self.spec.flag("plain")? == Some(true) {
            return self.textbook(Algorithm::AlphaBeta);
        }
        let settings = TunedSettings {
            limits: limits(self.spec)?,
            threads: threads(self.spec)?.unwrap_or(1),
            hash: hash(self.spec, 0)?,
            techniques: Techniques {
                ordering: self.spec.flag("order")?.unwrap_or(true),
                quiescence: self.spec.flag("quiesce")?.unwrap_or(true),
                reductions: self.spec.flag("reduce")?.unwrap_or(true),
            },
            selectivity: self.game.selectivity().with_options(self.spec)?,
            varied: false,
        };
        Ok(Box::new(Tuned::new(self.evaluation()?, settings)?))
    }

    fn expectimax(&mut self) -> Result<BoxedPlayer<G>> {
        let pruning = self.spec.take("prune", "star2, star1 or none", |name| {
            let names = [("star2", Pruning::Star2), ("star1", Pruning::Star1), ("none", Pruning::None)];
            names.into_iter().find(|known| known.0.eq_ignore_ascii_case(name)).map(|known| known.1)
        })?;
        let limits = limits(self.spec)?;
        let slip = self.spec.real("slip", 0.0..=1.0)?.unwrap_or(0.0);
        self.one_thread("expectimax")?;
        let settings =
            ExpectimaxSettings { limits, pruning: pruning.unwrap_or_default(), slip, varied: false };
        Ok(Box::new(Expectimax::new(self.evaluation()?, settings)))
    }

    fn simulation_limits(&mut self) -> Result<Limits> {
        let time = self.spec.duration("time")?;
        Ok(Limits { depth: None, time, nodes: least_of_sims_and_nodes(self.spec)? })
    }

    fn mcts(&mut self) -> Result<BoxedPlayer<G>> {
        let defaults = MctsSettings::default();
        Ok(Box::new(Mcts::new(MctsSettings {
            limits: self.simulation_limits()?,
            exploration: self.spec.real("c", 0.0..=1000.0)?.unwrap_or(defaults.exploration),
            proving: self.spec.flag("solver")?.unwrap_or(defaults.proving),
            threads: threads(self.spec)?.unwrap_or(1),
            hash: hash(self.spec, 1)?.unwrap_or(defaults.hash),
        })?))
    }

    fn net(&mut self) -> Result<BoxedPlayer<G>> {
        self.one_thread("net")?;
        let limits = self.simulation_limits()?;
        let exploration = self.spec.real("c", 0.001..=1000.0)?.map(|c| c as f32);
        let megabytes = hash(self.spec, 1)?.unwrap_or(USUAL_TREE);
        memory::check(megabytes)?;
        Ok(Box::new(Net::new(self.game, self.model()?, limits, exploration, megabytes)))
    }

    fn best(&mut self, parts: &BestParts<G>, cores: usize) -> Result<BoxedPlayer<G>> {
        let level =
            self.spec.number("level", 1..=STRONGEST_LEVEL as u64)?.map_or(STRONGEST_LEVEL, |it| it as usize);
        let limits = Limits { nodes: least_of_sims_and_nodes(self.spec)?, ..limits(self.spec)? };
        // A second thread makes a search unrepeatable, which a clock does anyway.
        let only_the_clock = level == STRONGEST_LEVEL && limits.depth.is_none() && limits.nodes.is_none();
        let usual_threads = if only_the_clock && self.callback.is_none() { cores } else { 1 };
        // An evaluation that is asked for takes the network's place.
        let has_network = level + 1 >= STRONGEST_LEVEL && self.spec.clone().text("eval").is_none();
        let network = if has_network { Model::shipped(self.game)?.map(Arc::new) } else { None };
        let threads = threads(self.spec)?.unwrap_or(usual_threads);
        let hash = hash(self.spec, 1)?;
        memory::check(hash.unwrap_or(0))?;
        // The lower levels are meant to be beaten, and to stay as they are when the strongest improves.
        let is_strongest = level == STRONGEST_LEVEL;
        let selectivity = if is_strongest { self.game.selectivity() } else { Selectivity::default() };
        let selectivity = selectivity.with_options(self.spec)?;
        let has_evaluation = ["eval", "model"].into_iter().any(|key| self.spec.clone().text(key).is_some());
        if !is_strongest
            && !has_evaluation
            && let Some(name) = parts.lower_levels_evaluation
        {
            self.spec.set("eval", name.to_owned());
        }
        let (game, evaluation) = (self.game, self.evaluation()?);
        (parts.assemble)(&BestSettings {
            game,
            level,
            limits,
            threads,
            hash,
            evaluation,
            selectivity,
            network,
            has_evaluation,
        })
    }

    fn model(&mut self) -> Result<Arc<Model>> {
        self.has_model = true;
        Model::open(self.game, self.spec.text("model").as_deref().map(Path::new)).map(Arc::new)
    }

    fn evaluation(&mut self) -> Result<SharedEvaluation<G>> {
        match evaluation_name(self.spec)?.as_deref() {
            Some("net") => Ok(self.model()?),
            Some("nnue") if let Some(path) = self.spec.text("model") => {
                nnue::open(self.game, Path::new(&path))
            }
            Some(CALLBACK) => {
                let callback = self.callback.ok_or_else(missing_callback)?.clone();
                Ok(Arc::new(move |game: &G, state: &G::State, seat| {
                    callback
                        .evaluate(AnyPosition::erase(Position::from_state(game.clone(), state.clone())), seat)
                }))
            }
            name => self.game.evaluation(name, self.spec),
        }
    }
}
