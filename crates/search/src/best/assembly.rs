//! Making the parts of `best`. A game calls these from the inside out: a search, then whatever is tried before
//! that search, and last the level's mistakes.

use std::sync::Arc;

use plyforge_core::{Game, Position, Result, Rng, Selectivity};

use super::endgame::TablesFirst;
use super::guided::Guided;
use super::levels::{Level, STRONGEST_LEVEL};
use super::mistakes::{RandomMistakes, SafeMistakes};
use super::move_search::MoveSearch;
use super::solving::SolverFirst;
use super::values::ValuesFirst;
use crate::net::{Lookahead, Model, Net, NetworkEvaluator, USUAL_TREE};
use crate::player::suits_minimax;
use crate::solve::{Endgames, MakeSolver, SolverSettings, ValueTable};
use crate::{
    Analysis, Expectimax, ExpectimaxSettings, Limits, Mcts, MctsSettings, Playable, Player, Request,
    SharedEvaluation, Techniques, Tuned, TunedSettings,
};

/// A player of any kind.
pub type BoxedPlayer<G> = Box<dyn Player<G>>;

/// What a spec asks of `best`.
#[derive(Clone)]
pub struct BestSettings<'a, G> {
    /// The game.
    pub game: &'a G,
    /// From 1 to 10.
    pub level: usize,
    /// The spec's own limits, which tighten the level's.
    pub limits: Limits,
    /// The number of threads.
    pub threads: usize,
    /// The megabytes that its tables share, if the spec says.
    pub hash: Option<usize>,
    /// The evaluation of its searches.
    pub evaluation: SharedEvaluation<G>,
    /// The selective steps of its tuned search.
    pub selectivity: Selectivity,
    /// The network that comes with the game, if this level and this spec use it.
    pub network: Option<Arc<Model>>,
    /// Whether the spec names an evaluation.
    pub has_evaluation: bool,
}

impl<G: Playable> BestSettings<'_, G> {
    fn level_limits(&self) -> Limits {
        Level::new(self.level).limits.within(self.limits)
    }

    /// The same with half the budget at the levels that only nodes limit, for a game whose search does more with each.
    #[must_use]
    pub fn with_half_the_nodes(&self) -> Self {
        let level = Level::new(self.level);
        let nodes = level.limits.nodes.filter(|_| level.is_high).map(|nodes| nodes / 2);
        BestSettings { limits: self.limits.within(Limits { nodes, ..Limits::default() }), ..self.clone() }
    }

    fn usable_hash(&self) -> Option<usize> {
        self.hash.map(|hash| self.level_limits().usable_hash(hash, self.threads))
    }

    fn search_settings(&self, hash: Option<usize>) -> TunedSettings {
        TunedSettings {
            limits: self.level_limits(),
            threads: self.threads,
            hash,
            techniques: Techniques::default(),
            selectivity: self.selectivity,
            varied: true,
        }
    }

    /// Beside a solver, the search's table gets a quarter of the memory, and so does a network's tree.
    fn settings_beside_solver(&self) -> TunedSettings {
        self.search_settings(self.usable_hash().map(|hash| hash.div_ceil(4)))
    }

    /// The tuned search, with all the memory.
    pub fn search(&self) -> Result<Tuned<G>> {
        Tuned::new(self.evaluation.clone(), self.search_settings(self.hash))
    }

    /// The game's own selective search at the high levels, if the evaluation has one. Otherwise the tuned search.
    pub fn selective_search(&self) -> Result<Box<dyn MoveSearch<G>>> {
        let mut search = Tuned::new(self.evaluation.clone(), self.settings_beside_solver())?;
        if Level::new(self.level).is_high {
            search.selective = self.evaluation.clone().selective(self.game)?;
        }
        Ok(Box::new(search))
    }

    /// The tuned search for forced results, and the network's search for the rest if there is a network.
    pub fn guided_search(&self) -> Result<Box<dyn MoveSearch<G>>> {
        let settings = self.settings_beside_solver();
        let search = Tuned::new(self.evaluation.clone(), settings)?;
        let Some(model) = self.network.clone() else { return Ok(Box::new(search)) };
        let tree = settings.hash.unwrap_or(USUAL_TREE);
        let net = Net::new(self.game, model, self.level_limits(), None, tree);
        Ok(Box::new(Guided { search, net }))
    }

    /// At the high levels, a solver wherever the end is within its reach. Elsewhere `search`.
    pub fn solver_before(
        &self,
        solver: MakeSolver<G>,
        search: Box<dyn MoveSearch<G>>,
    ) -> Result<Box<dyn MoveSearch<G>>> {
        if !Level::new(self.level).is_high {
            return Ok(search);
        }
        let left =
            |hash: usize| hash.saturating_sub(hash.div_ceil(4) * (1 + usize::from(self.network.is_some())));
        let search_megabytes = self.settings_beside_solver().table_bytes() as f64 / f64::from(1 << 20);
        let hash = self.usable_hash().map_or((2.0 * search_megabytes) as usize, left).max(1);
        Ok(match solver(self.game, &SolverSettings { threads: self.threads, hash })? {
            Some(solver) => Box::new(SolverFirst { solver, threads: self.threads, search, rng: Rng::new(0) }),
            None => search,
        })
    }

    /// At the high levels, endgame tables wherever they hold the position or come near it. Elsewhere `search` alone.
    pub fn tables_before(&self, tables: Arc<dyn Endgames<G>>, search: Tuned<G>) -> Box<dyn MoveSearch<G>> {
        if Level::new(self.level).is_high {
            Box::new(TablesFirst { tables, search })
        } else {
            Box::new(search)
        }
    }

    /// At the strongest level, and unless the spec names an evaluation, a table of expected payoffs wherever it holds
    /// the position. Elsewhere `player`.
    pub fn values_before(&self, table: Arc<dyn ValueTable<G>>, player: BoxedPlayer<G>) -> BoxedPlayer<G> {
        if self.level == STRONGEST_LEVEL && !self.has_evaluation {
            Box::new(ValuesFirst { table, player })
        } else {
            player
        }
    }

    /// The player of a game for two without chance, which makes the level's mistakes.
    pub fn with_mistakes(&self, search: Box<dyn MoveSearch<G>>) -> BoxedPlayer<G> {
        let share = Level::new(self.level).mistakes;
        Box::new(SafeMistakes { search, limits: self.level_limits(), share, rng: Rng::new(0) })
    }

    /// The player of a game with chance or more than two seats. It looks ahead with the network if there is one,
    /// by expectimax if the evaluation gives expected payoffs, and otherwise by MCTS.
    pub fn for_chance(&self) -> Result<BoxedPlayer<G>> {
        let level = Level::with_chance(self.level);
        let limits = level.limits.within(self.limits);
        let is_weakened = self.level < STRONGEST_LEVEL;
        let has_payoffs = self.game.evaluation_scale().is_none();
        let player: BoxedPlayer<G> = if let Some(model) = self.network.clone() {
            let limits = Limits { depth: if is_weakened { Some(1) } else { limits.depth }, ..limits };
            let evaluator = NetworkEvaluator::new(self.game.clone(), model);
            Box::new(Lookahead { evaluator, limits, rng: Rng::new(0) })
        } else if has_payoffs {
            let settings = ExpectimaxSettings { limits, varied: true, ..ExpectimaxSettings::default() };
            Box::new(Expectimax::new(self.evaluation.clone(), settings))
        } else {
            let (limits, usual) = (self.level_limits(), MctsSettings::default());
            let sims =
                is_weakened.then(|| 3u64.pow(self.level as u32 + 1)).into_iter().chain(limits.nodes).min();
            let limits = Limits { depth: None, nodes: sims, ..limits };
            let hash = self.usable_hash().unwrap_or(usual.hash);
            Box::new(Mcts::new(MctsSettings { limits, threads: self.threads, hash, ..usual })?)
        };
        let share = if has_payoffs { level.mistakes } else { 0.0 };
        Ok(Box::new(RandomMistakes { player, share, rng: Rng::new(0) }))
    }

    /// The player of a game that puts none together itself.
    pub fn for_any_game(&self) -> Result<BoxedPlayer<G>> {
        let without_chance = self.with_mistakes(self.guided_search()?);
        Ok(Box::new(ByKindOfPosition { without_chance, other: self.for_chance()? }))
    }
}

/// One player for positions with two seats and no chance to come, and another for the rest.
struct ByKindOfPosition<G> {
    without_chance: BoxedPlayer<G>,
    other: BoxedPlayer<G>,
}

impl<G: Game> Player<G> for ByKindOfPosition<G> {
    fn choose(&mut self, position: &Position<G>, request: &Request) -> Result<Analysis<G::Move>> {
        if suits_minimax(position.game(), position.state()) {
            &mut self.without_chance
        } else {
            &mut self.other
        }
        .choose(position, request)
    }

    fn new_game(&mut self, seed: u64) {
        self.without_chance.new_game(seed);
        self.other.new_game(seed);
    }
}
