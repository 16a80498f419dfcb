//! `best`.

use plyforge_core::{Position, Result, Score, Turn};
use plyforge_search::{
    Analysis, BestSettings, BoxedPlayer, Clock, Deepening, Greedy, Iteration, Limits, Player, Request,
    STRONGEST_LEVEL, chooser,
};

use super::decision::{Breadth, Ranking};
use super::evaluator::{Estimate, Evaluator};
use super::lookahead::Lookahead;
use super::report::{details, rounded, row};
use crate::bearoff::one_sided;
use crate::rules::Backgammon;
use crate::stakes::Scoring;
use crate::state::{Move, State};

/// The chances of a play that another search has chosen are looked into no further than this.
const DEPTH_OF_CHANCES: u32 = 3;

/// Below the two strongest levels, `best` has no network. It makes its deliberate mistakes with the checkers alone.
pub(crate) fn best(settings: &BestSettings<Backgammon>) -> Result<BoxedPlayer<Backgammon>> {
    let general = settings.for_chance()?;
    if settings.level + 1 < STRONGEST_LEVEL {
        return Ok(Box::new(Weakened { checkers: general, cube: Greedy::new(settings.evaluation.clone()) }));
    }
    if settings.has_evaluation {
        return Ok(general);
    }
    if settings.game.scoring != Scoring::Cubeless {
        one_sided::prepare();
    }
    let depth = if settings.level < STRONGEST_LEVEL { Some(1) } else { settings.limits.depth };
    let limits = Limits { depth, ..settings.limits };
    Ok(Box::new(Best { cubeless: general, evaluator: Evaluator::new()?, limits }))
}

struct Weakened {
    checkers: BoxedPlayer<Backgammon>,
    cube: Greedy<Backgammon>,
}

impl Player<Backgammon> for Weakened {
    fn choose(&mut self, position: &Position<Backgammon>, request: &Request) -> Result<Analysis<Move>> {
        match position.state().dice {
            Some(_) => self.checkers.choose(position, request),
            None => self.cube.choose(position, request),
        }
    }

    fn new_game(&mut self, seed: u64) {
        self.checkers.new_game(seed);
        self.cube.new_game(seed);
    }
}

/// Refuses a position in which there is neither a choice nor a game to assess.
pub(super) fn check_assessable(position: &Position<Backgammon>, request: &Request) -> Result<()> {
    let is_assessed =
        request.explain && position.turn() == Turn::Chance && !position.state().is_before_game();
    if is_assessed { Ok(()) } else { chooser(position).map(drop) }
}

/// The number of moves whose scores are asked for.
pub(super) fn wanted_rows(request: &Request) -> usize {
    if request.all_moves { request.lines.unwrap_or(usize::MAX) } else { 0 }
}

struct Best {
    /// The search that every game with dice and a network has, which suits plays without the cube.
    cubeless: BoxedPlayer<Backgammon>,
    evaluator: Evaluator,
    limits: Limits,
}

impl Best {
    fn search(&mut self, position: &Position<Backgammon>, request: &Request) -> Analysis<Move> {
        let (state, limits) = (position.state(), request.limits(self.limits));
        let clock = Clock::start(&limits, &request.watch);
        let mut deepening = Deepening::new(position, request, &clock);
        deepening.averages = true;
        let record = |ranking: &Ranking| {
            let (score, pv) = (Score::estimate(rounded(ranking.best().equity)), vec![ranking.best().mv]);
            deepening.record(
                ranking.depth,
                Iteration { score, complete: false, pv, moves: Vec::new(), trace: None },
            );
        };
        let breadth = Breadth { least: wanted_rows(request).max(request.explain.into()), kept: None };
        let mut lookahead = Lookahead { evaluator: &mut self.evaluator, meter: clock.meter() };
        let ranking = lookahead.decide(state, &limits, breadth, record);
        drop(lookahead);
        let mut analysis = deepening.finish();
        analysis.moves =
            ranking.candidates.iter().take(wanted_rows(request)).map(|it| row(it, None)).collect();
        analysis.details = request.explain.then(|| details(state, &ranking, None));
        analysis
    }

    /// Adds the chances of the chosen play.
    fn explain(&mut self, state: &State, analysis: &mut Analysis<Move>) {
        let clock = Clock::unlimited();
        let mut lookahead = Lookahead { evaluator: &mut self.evaluator, meter: clock.meter() };
        let ranking = lookahead.rank(state, &[analysis.best], analysis.depth.clamp(1, DEPTH_OF_CHANCES), 1);
        analysis.details = ranking.ok().map(|ranking| details(state, &ranking, None));
    }
}

impl Player<Backgammon> for Best {
    fn choose(&mut self, position: &Position<Backgammon>, request: &Request) -> Result<Analysis<Move>> {
        check_assessable(position, request)?;
        let state = position.state();
        if state.stakes.has_cube()
            || state.dice.is_none()
            || request.explain && Estimate::known(state).is_some()
        {
            return Ok(self.search(position, request));
        }
        let mut analysis = self.cubeless.choose(position, request)?;
        if request.explain {
            self.explain(state, &mut analysis);
        }
        Ok(analysis)
    }

    fn new_game(&mut self, seed: u64) {
        self.cubeless.new_game(seed);
    }
}
