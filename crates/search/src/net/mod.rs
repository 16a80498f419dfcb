//! Playing with a trained network: by its own outputs alone, or with a search.

mod evaluator;
mod lookahead;
mod model;
mod probabilities;
mod puct;

use std::sync::Arc;

use plyforge_core::{Position, Result, Rng, Seat};

pub use self::evaluator::{NetworkEvaluator, Shares};
pub(crate) use self::lookahead::Lookahead;
pub use self::lookahead::look_ahead;
pub use self::model::{Model, ModelSignature, encoding};
pub use self::probabilities::{OutcomeProbabilities, Outcomes};
pub use self::puct::{Branch, Puct};
use crate::ranking::Ranking;
use crate::{Analysis, Clock, Limits, MoveRow, MoveTask, Playable, Player, Request, Verdict, chooser};

/// The megabytes that a tree may take, unless it is given others.
pub const USUAL_TREE: usize = 256;

/// The `net` player. Without limits it does not search.
pub struct Net<G: Playable> {
    search: Puct<G>,
    limits: Limits,
    rng: Rng,
}

impl<G: Playable> Net<G> {
    /// The player, with the model's own exploration constant unless another is given.
    pub fn new(
        game: &G,
        model: Arc<Model>,
        limits: Limits,
        exploration: Option<f32>,
        megabytes: usize,
    ) -> Net<G> {
        let mut search = Puct::new(NetworkEvaluator::new(game.clone(), model), megabytes);
        search.exploration = exploration.unwrap_or(search.exploration);
        Net { search, limits, rng: Rng::new(0) }
    }

    /// Searches all the position's moves within the task's limits, of which the depth counts for nothing.
    /// With `evenly`, the moves take turns.
    pub(crate) fn search(&mut self, task: &MoveTask<G>, evenly: bool) -> Analysis<G::Move> {
        let MoveTask { position, request, limits, .. } = task;
        let clock = Clock::start(limits, &request.watch);
        let (mut meter, search) = (clock.meter(), &mut self.search);
        search.begin(position, &mut self.rng, |_, _| ());
        // Outside an analysis, nobody wants to wait while the only move is weighed.
        let is_forced = search.branches().iter().filter(|branch| branch.prior > 0.0).count() == 1
            && request.skips_forced_move();
        let count = search.branches().len() as u64;
        meter.grant(if evenly { count } else { 1 });
        while meter.nodes() < if is_forced { 1 } else { u64::from(u32::MAX - 1) } && meter.tick().is_ok() {
            search.simulate(evenly.then(|| (meter.nodes() % count) as usize));
        }
        drop(meter);
        let mut analysis = self.report(position, request, evenly);
        (analysis.nodes, analysis.seconds) = (clock.nodes(), clock.seconds());
        analysis
    }

    fn report(&self, position: &Position<G>, request: &Request, evenly: bool) -> Analysis<G::Move> {
        let (search, game) = (&self.search, position.game());
        let (mut order, seat) = (search.ranking(), game.viewpoint(position.state()));
        let worth = |branch: &Branch<G::Move>| f64::from(search.evaluator.worth(branch.probabilities, seat));
        if evenly {
            order.rank_by(|&a, &b| worth(&search.branches()[b]).total_cmp(&worth(&search.branches()[a])));
        }
        let best = &search.branches()[order[0]];
        let mut analysis = Analysis::of(best.mv);
        (analysis.verdict, analysis.scores) =
            (Some(Verdict::payoff(worth(best))), search.evaluator.scores(best.probabilities));
        (analysis.pv, analysis.depth) = (search.line(order[0]), search.depth as u32);
        let largest_payoff = game.largest_payoff(position.state());
        let row = |branch: &Branch<G::Move>| MoveRow {
            mv: branch.mv,
            verdict: (branch.visits > 0).then(|| Verdict::payoff(worth(branch))),
            visits: Some(branch.visits.into()),
            wins: Some(f64::from(branch.visits) * (0.5 + 0.5 * worth(branch) / largest_payoff)),
            pv: Vec::new(),
            details: None,
        };
        if request.explain || request.all_moves {
            analysis.moves = order.iter().map(|&index| row(&search.branches()[index])).collect();
        }
        analysis
    }

    /// The policy's favourite or, without a policy, the move after which the value is highest.
    fn without_search(&mut self, position: &Position<G>, request: &Request, seat: Seat) -> Analysis<G::Move> {
        let clock = Clock::start(&Limits::default(), &request.watch);
        self.search.begin(position, &mut self.rng, |_, _| ());
        let mut branches = self.search.branches().to_vec();
        branches.rank_by(|a, b| b.prior.total_cmp(&a.prior));
        let (evaluator, mut analysis) = (&mut self.search.evaluator, Analysis::of(branches[0].mv));
        analysis.verdict = Some(Verdict::payoff(evaluator.worth(branches[0].probabilities, seat).into()));
        analysis.scores = evaluator.scores(branches[0].probabilities);
        if request.all_moves {
            for Branch { mv, .. } in branches {
                let after = evaluator.after_move(&position.game().play(position.state(), mv));
                let verdict = Verdict::payoff(evaluator.worth(after, seat).into());
                analysis.moves.push(MoveRow::scored(mv, verdict));
            }
        }
        (analysis.nodes, analysis.seconds) = (1, clock.seconds());
        analysis
    }
}

impl<G: Playable> Player<G> for Net<G> {
    fn choose(&mut self, position: &Position<G>, request: &Request) -> Result<Analysis<G::Move>> {
        let seat = chooser(position)?;
        if self.limits == Limits::default() {
            return Ok(self.without_search(position, request, seat));
        }
        let limits = request.limits(self.limits);
        Ok(self.search(&MoveTask { position, request, limits, moves: position.legal_moves() }, false))
    }

    fn new_game(&mut self, seed: u64) {
        self.rng = Rng::new(seed);
    }
}
