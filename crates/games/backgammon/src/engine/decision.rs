//! Ranking the moves of one decision, ever more deeply. Each depth leaves fewer plays in the running.

use std::time::Duration;

use plyforge_core::Game;
use plyforge_search::{Limits, Stopped};

use super::evaluator::Estimate;
use super::lookahead::{DEEPEST, Lookahead};
use crate::equity::{Chances, CubeValues, valuation};
use crate::rules::PLAIN;
use crate::state::{Move, Stage, State};

/// After each depth: the most plays that stay, and how much equity they may be behind the best.
const FILTERS: [(usize, f64); 3] = [(8, 0.14), (4, 0.04), (3, 0.02)];
/// After each depth, a cube action that leads by so much is not looked at again.
const CLEAR_CUBE_ACTIONS: [f64; 3] = [0.3, 0.12, 0.06];
/// A depth takes at least this many times as long as the one before it, for each move.
const GROWTH: f64 = 12.0;

/// A move, for the side that makes it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Candidate {
    pub mv: Move,
    pub chances: Chances,
    /// The expected payoff.
    pub value: f64,
    /// The same as normalised equity.
    pub equity: f64,
}

/// What one depth makes of a decision. Where there is only a roll to come, any roll stands for it.
#[derive(Clone, Debug)]
pub(super) struct Ranking {
    pub depth: u32,
    /// The best first.
    pub candidates: Vec<Candidate>,
    /// In a cube decision, the doubler's normalised equities.
    pub cube: Option<CubeValues>,
}

impl Ranking {
    pub fn best(&self) -> &Candidate {
        &self.candidates[0]
    }

    pub fn of_plays(depth: u32, mut candidates: Vec<Candidate>) -> Ranking {
        candidates.sort_by(|a, b| b.value.total_cmp(&a.value));
        Ranking { depth, candidates, cube: None }
    }

    /// That of a state without dice, from what the side on roll can expect without a double and after a take.
    pub fn before_roll(state: &State, depth: u32, chances: Chances, [no_double, take]: [f64; 2]) -> Ranking {
        let (valuation, chooser) = (valuation(state.stakes), PLAIN.viewpoint(state));
        let values = valuation.cube_values(state.seat, no_double, take);
        let cube = values.map(|value| valuation.normalised(state.seat, value));
        let candidate = |(mv, value): (Move, f64)| {
            let (chances, value) = if chooser == state.seat { (chances, value) } else { (-chances, -value) };
            Candidate { mv, chances, value, equity: valuation.normalised(chooser, value) }
        };
        let mut moves = match state.stage {
            Stage::MayDouble => vec![(Move::NoDouble, no_double), (Move::Double, values.double())],
            Stage::Doubled => vec![(Move::Take, take), (Move::Drop, values.drop)],
            _ => vec![(PLAIN.legal_moves(state)[0], no_double)],
        };
        if state.stage == Stage::Doubled {
            moves.extend(values.beaver.map(|value| (Move::Beaver, value)));
            moves.sort_by(|a, b| a.1.total_cmp(&b.1));
        } else if cube.should_double() {
            moves.reverse();
        }
        let cube = (moves.len() > 1).then_some(cube);
        Ranking { depth, candidates: moves.into_iter().map(candidate).collect(), cube }
    }
}

/// How much more than the best move is wanted.
#[derive(Clone, Copy, Default)]
pub(super) struct Breadth {
    /// So many moves stay at every depth. With any, the search goes on even when the choice is clear.
    pub least: usize,
    /// A move that stays, however bad it looks.
    pub kept: Option<Move>,
}

impl Breadth {
    /// The moves for the next depth, unless there is nothing more to learn.
    fn survivors(self, ranking: &Ranking) -> Option<Vec<Move>> {
        let step = (ranking.depth as usize).min(FILTERS.len()) - 1;
        let (most, window) = match ranking.cube {
            Some(_) => (usize::MAX, CLEAR_CUBE_ACTIONS[step]),
            None => FILTERS[step],
        };
        let stays = |&(rank, it): &(usize, &Candidate)| {
            let is_close = rank < most && ranking.best().equity - it.equity <= window;
            is_close || rank < self.least || Some(it.mv) == self.kept
        };
        let moves = Vec::from_iter(ranking.candidates.iter().enumerate().filter(stays).map(|it| it.1.mv));
        (moves.len() > 1 || self.least > 0).then_some(moves)
    }
}

impl Lookahead<'_> {
    /// Ranks these moves at one depth. If the time runs out, it is enough to have compared `enough` plays.
    pub fn rank(
        &mut self,
        state: &State,
        moves: &[Move],
        depth: u32,
        enough: usize,
    ) -> Result<Ranking, Stopped> {
        let cube = state.stakes.cube;
        if state.dice.is_none() {
            let cubes = [cube, cube.taken_by(state.seat.opponent())];
            let count = if state.stage == Stage::Dice { 1 } else { 2 };
            let found = self.no_double(state, &cubes[..count], depth - 1)?;
            return Ok(Ranking::before_roll(state, depth, found.chances, [found.values[0], found.values[1]]));
        }
        let mut candidates = Vec::with_capacity(moves.len());
        for play in moves.iter().filter_map(|mv| mv.play()) {
            let found = match self.after_play(state, play, &[cube], depth - 1) {
                Err(Stopped) if candidates.len() >= enough => break,
                found => found?,
            };
            let (chances, value) = (found.chances, found.values[0]);
            let equity = valuation(state.stakes).normalised(state.seat, value);
            candidates.push(Candidate { mv: Move::Play(play), chances, value, equity });
        }
        Ok(Ranking::of_plays(depth, candidates))
    }

    /// The ranking of the last depth that the limits allow. `on_depth` is shown that of each.
    pub fn decide(
        &mut self,
        state: &State,
        limits: &Limits,
        breadth: Breadth,
        mut on_depth: impl FnMut(&Ranking),
    ) -> Ranking {
        let clock = self.meter.clock();
        let (mut moves, started) = (PLAIN.legal_moves(state).into_vec(), clock.seconds());
        let mut ranking = self.rank(state, &moves, 1, 0).expect("the first depth never looks at the clock");
        let mut spent = clock.seconds() - started;
        let is_known = Estimate::known(state).is_some_and(|known| known.is_final(&valuation(state.stakes)));
        loop {
            self.meter.report();
            on_depth(&ranking);
            let searched = if state.dice.is_some() { moves.len() } else { 1 };
            let is_last = is_known || ranking.depth >= limits.deepest().min(DEEPEST);
            let Some(survivors) = breadth.survivors(&ranking).filter(|_| !is_last) else { break };
            moves = survivors;
            let place_of_kept =
                moves.iter().position(|&mv| Some(mv) == breadth.kept).map_or(0, |place| place + 1);
            let enough = breadth.least.max(place_of_kept).max(2).min(moves.len());
            let needed = GROWTH * spent * enough.min(searched) as f64 / searched as f64;
            let started = clock.seconds();
            // The first depth is too short to tell by.
            if ranking.depth > 1
                && limits.time.is_some_and(|time| Duration::from_secs_f64(started + needed) > time)
            {
                break;
            }
            let Ok(deeper) = self.rank(state, &moves, ranking.depth + 1, enough) else { break };
            (ranking, spent) = (deeper, clock.seconds() - started);
        }
        ranking
    }
}
