//! One turn of a review: what is known about each move, and which of them the played one is held against.
//!
//! Like is compared with like. Where one move is proven, the solver tries to prove the others too. If
//! it cannot, both are compared by the estimates of one search, since a proof that sees further than
//! the search would blame this move for what may have been lost long before.

use plyforge_core::{Result, Turn};
use plyforge_registry::AnyGame;
use plyforge_search::{
    AnyPlayer, AnyPosition, AnySolver, Assessment, Clock, Estimate, Limits, Outcome, Proof, Request, Unit,
    Verdict, Watch,
};

/// The solver gets as many nodes at a turn as the search has taken, and at least these.
const LEAST_SOLVER_NODES: u64 = 100_000;
/// The same for rules that an interpreter runs, whose nodes are far slower.
const LEAST_INTERPRETED_NODES: u64 = 2_000;
const SOLVER_MEGABYTES: usize = 16;

/// A legal move, with the search's estimate of it, or a proof, or both.
struct Candidate {
    name: String,
    estimate: Option<Estimate>,
    proof: Option<Proof>,
    /// The play that the search expects, from this move on.
    line: Vec<String>,
}

impl Candidate {
    fn assessment(&self) -> Option<Assessment> {
        self.proof.map(Assessment::Proven).or(self.estimate.map(Assessment::Estimated))
    }

    fn learn(&mut self, assessment: Assessment) {
        match assessment {
            Assessment::Proven(proof) => {
                self.proof = Some(self.proof.map_or(proof, |known| known.and(proof)))
            }
            Assessment::Estimated(estimate) => self.estimate = Some(estimate),
        }
    }
}

/// The moves of one turn.
pub(super) struct Candidates {
    /// The played move, and then the others from the best to the worst by the search.
    moves: Vec<Candidate>,
    /// What is proven of the position.
    pub position_proof: Option<Proof>,
}

/// The played move beside the best one, which may be the same.
pub(super) struct Comparison {
    pub played: Assessment,
    pub best: (String, Assessment),
}

impl Candidates {
    /// Passes proofs from the moves to the position, and back.
    fn share_proofs(&mut self) {
        let from_moves = Proof::of_best(self.moves.iter().map(|candidate| candidate.proof));
        self.position_proof = self.position_proof.into_iter().chain(from_moves).reduce(Proof::and);
        if let Some(position) = self.position_proof {
            self.moves.iter_mut().for_each(|candidate| candidate.proof = position.of_move(candidate.proof));
        }
    }

    /// The play that the search expects, from this move on.
    pub fn line_of(&self, name: &str) -> Vec<String> {
        self.moves
            .iter()
            .find(|candidate| candidate.name == name)
            .map(|it| it.line.clone())
            .unwrap_or_default()
    }

    fn is_position_exact(&self) -> bool {
        self.position_proof.is_some_and(Proof::is_exact)
    }

    /// The move that the played one loses most against, unless the played one has no score.
    pub fn compare(&self, unit: Unit) -> Option<Comparison> {
        let played = &self.moves[0];
        let known = played.assessment()?;
        let is_better = |rival: Assessment, own: Assessment| match (rival, own) {
            (Assessment::Proven(rival), Assessment::Proven(own)) if rival.is_exact() && own.is_exact() => {
                rival.score() > own.score()
            }
            _ => unit.value(rival) > unit.value(own),
        };
        let mut found = Comparison { played: known, best: (played.name.clone(), known) };
        for rival in &self.moves[1..] {
            let Some(theirs) = rival.assessment().filter(|&theirs| is_better(theirs, known)) else {
                continue;
            };
            if self.is_position_exact() && rival.proof != self.position_proof {
                continue;
            }
            let are_both_proven = rival.proof.is_some() && played.proof.is_some();
            let (theirs, own) = match rival.estimate.zip(played.estimate) {
                Some((theirs, own)) if !are_both_proven && !self.is_position_exact() => {
                    (Assessment::Estimated(theirs), Assessment::Estimated(own))
                }
                _ => (theirs, known),
            };
            let is_first = found.best.0 == played.name;
            if is_better(theirs, own)
                && (is_first || unit.loss(theirs, own) > unit.loss(found.best.1, found.played))
            {
                found = Comparison { played: own, best: (rival.name.clone(), theirs) };
            }
        }
        Some(found)
    }
}

/// The searches of a review.
pub(super) struct Analyst<'a> {
    game: &'a AnyGame,
    player: &'a mut AnyPlayer,
    /// Made when it is first needed.
    solver: Option<AnySolver>,
    request: Request<'a>,
}

impl<'a> Analyst<'a> {
    pub fn new(game: &'a AnyGame, player: &'a mut AnyPlayer, watch: &Watch) -> Analyst<'a> {
        let mut request = Request::watched(watch);
        request.explain = true;
        Analyst { game, player, solver: None, request }
    }

    /// Assesses every move of a position. `hindsight` is what the later moves have proven of the played one.
    pub fn candidates(
        &mut self,
        position: &AnyPosition,
        played: &str,
        hindsight: Option<Proof>,
    ) -> Result<Candidates> {
        self.request.all_moves = true;
        let analysis = self.player.choose(position, &self.request)?;
        self.request.all_moves = false;
        let rank = |name: &String| analysis.moves.iter().position(|row| row.mv == *name);
        let mut names = position.legal_moves();
        names.sort_by_cached_key(|name| (name != played, rank(name).unwrap_or(usize::MAX)));
        let candidate = |name: String| {
            let verdict = rank(&name).and_then(|rank| analysis.moves[rank].verdict);
            let of_row = rank(&name).map(|rank| &analysis.moves[rank].pv);
            let line = of_row.into_iter().chain([&analysis.pv]).find(|line| line.first() == Some(&name));
            let line = line.map_or_else(|| vec![name.clone()], Vec::clone);
            let mut candidate = Candidate { name, estimate: None, proof: None, line };
            verdict.into_iter().for_each(|verdict| candidate.learn(verdict.assessment()));
            candidate
        };
        let mut candidates = Candidates {
            moves: names.into_iter().map(candidate).collect(),
            position_proof: analysis.verdict.map(Verdict::assessment).and_then(Assessment::proof),
        };
        if let Some(proof) = hindsight {
            candidates.moves[0].learn(Assessment::Proven(proof));
        }
        candidates.share_proofs();
        if candidates.position_proof.or(candidates.moves[0].proof).is_some() {
            self.solve_the_rest(position, &mut candidates, analysis.nodes)?;
        }
        if candidates.moves[0].assessment().is_none()
            && let Some(assessment) = self.search_after(position, played)?
        {
            candidates.moves[0].learn(assessment);
            candidates.share_proofs();
        }
        Ok(candidates)
    }

    /// Solves the played move and then its rivals, until the turn is exact or the nodes are spent.
    fn solve_the_rest(
        &mut self,
        position: &AnyPosition,
        candidates: &mut Candidates,
        nodes: u64,
    ) -> Result<()> {
        // If the whole tree of the position was solved, that of each move can be too, so it gets no node limit.
        // That does not hold after a quick win, which is found at any stage of a game.
        let is_within_reach = candidates.position_proof.is_some_and(|proof| match self.game.plugin.unit {
            Unit::Score { .. } => proof.is_exact(),
            _ => proof.outcome() == Outcome::Draw,
        });
        let nodes = match self.game.plugin.interpreted {
            Some(_) => Some(nodes.max(LEAST_INTERPRETED_NODES)),
            None => (!is_within_reach).then_some(nodes.max(LEAST_SOLVER_NODES)),
        };
        let clock = Clock::start(&Limits { nodes, ..Limits::default() }, &self.request.watch);
        for index in 0..candidates.moves.len() {
            if index > 0 && candidates.is_position_exact() {
                break;
            }
            let candidate = &mut candidates.moves[index];
            if candidate.proof.is_some_and(Proof::is_exact) {
                continue;
            }
            let after = after(position, &candidate.name)?;
            let Some(proof) = self.solve(&after, &clock)? else { break };
            candidate.learn(for_mover(position, &after, Assessment::Proven(proof)));
            candidates.share_proofs();
        }
        Ok(())
    }

    /// A game that cannot be solved is refused by the solver, which is as good as running out of nodes.
    fn solve(&mut self, position: &AnyPosition, clock: &Clock) -> Result<Option<Proof>> {
        let solver = match &mut self.solver {
            Some(solver) => solver,
            None => self.solver.insert(self.game.solver(1, SOLVER_MEGABYTES)?),
        };
        Ok(solver.solve_within(position, clock).ok().and_then(|solution| solution.score()).map(Proof::exact))
    }

    /// The score of a game between two that is over, from which a review proves its last moves.
    pub fn final_score(&mut self, last: &AnyPosition) -> Result<Option<Proof>> {
        if !matches!(last.turn(), Turn::Over(_)) || last.seats() != 2 || self.game.plugin.unit == Unit::Payoff
        {
            return Ok(None);
        }
        self.solve(last, &Clock::start(&Limits::default(), &self.request.watch))
    }

    /// The search's assessment of one move, for when a solver had no time left for it.
    fn search_after(&mut self, position: &AnyPosition, name: &str) -> Result<Option<Assessment>> {
        let after = after(position, name)?;
        if !matches!(after.turn(), Turn::Seat(_)) || after.seats() != 2 {
            return Ok(None);
        }
        let verdict = self.player.choose(&after, &self.request)?.verdict;
        Ok(verdict.map(|verdict| for_mover(position, &after, verdict.assessment())))
    }
}

fn after(position: &AnyPosition, name: &str) -> Result<AnyPosition> {
    let mut after = position.clone();
    after.play(name).map(|()| after)
}

/// An assessment of the position after a move, as the one of two players who made it sees it.
fn for_mover(position: &AnyPosition, after: &AnyPosition, assessment: Assessment) -> Assessment {
    if position.viewpoint() == after.viewpoint() { assessment } else { -assessment }
}
