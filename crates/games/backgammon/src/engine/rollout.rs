//! Rollouts: playing a position out many times, with the cube.
//!
//! Three things reduce the variance. Each roll's luck, as the evaluator sees it, is taken off the result; its mean is
//! zero, so that biases nothing (Dahl's method, as in Montgomery's "Variance Reduction", 2000). The first two rolls go
//! through all their combinations in turn. And all the moves are given the same dice.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use plyforge_core::{Position, Result, Rng, Spec, cores};
use plyforge_plugin::options::threads;
use plyforge_search::{Analysis, BoxedPlayer, Clock, Limits, Player, Request, Stopped, Verdict};

use super::decision::{Breadth, Candidate, Ranking};
use super::evaluator::{Estimate, Evaluator};
use super::lookahead::{Lookahead, Prospects};
use super::player::{check_assessable, wanted_rows};
use super::report::{Margins, details, rounded, row};
use super::workers::on_threads;
use crate::equity::{Chances, valuation};
use crate::rules::Backgammon;
use crate::state::{Move, Stage, State, rolls};

/// Each pair of first two rolls once.
const USUAL_TRIALS: u64 = 36 * 36;
const MOST_TRIALS: u64 = 1_000_000;
const USUAL_PLAYS: u64 = 3;
/// The depth at which the plays to roll out are picked.
const DEPTH_OF_SHORTLIST: u32 = 2;
/// The trials whose results are held at one time.
const BATCH: usize = 36 * 36;

/// The player `rollout`, if the spec names it.
pub(crate) fn rollout_player(spec: &mut Spec) -> Result<Option<BoxedPlayer<Backgammon>>> {
    if spec.name() != "rollout" {
        return Ok(None);
    }
    Ok(Some(Box::new(Rollout {
        trials: spec.number("trials", 1..=MOST_TRIALS)?.unwrap_or(USUAL_TRIALS) as usize,
        plays: spec.number("plays", 1..=100)?.unwrap_or(USUAL_PLAYS) as usize,
        depth: spec.number("depth", 1..=3)?.unwrap_or(1) as u32,
        limits: Limits { time: spec.duration("time")?, ..Limits::default() },
        threads: threads(spec)?,
        evaluator: Evaluator::new()?,
        seed: 0,
    })))
}

struct Rollout {
    trials: usize,
    /// How many of the best plays are rolled out, unless a request says.
    plays: usize,
    /// That of the decisions within a trial.
    depth: u32,
    limits: Limits,
    threads: Option<usize>,
    evaluator: Evaluator,
    seed: u64,
}

/// How one trial went for the side that was on roll at its start, less its luck.
#[derive(Clone, Copy, Default)]
struct Outcome {
    chances: Chances,
    value: f64,
}

impl Outcome {
    /// Adds what is known for the side on roll, which is the opponent unless `is_own`.
    fn add(&mut self, is_own: bool, chances: Chances, value: f64) {
        self.chances = self.chances + if is_own { chances } else { -chances };
        self.value += if is_own { value } else { -value };
    }
}

/// The trials of one state so far.
#[derive(Clone, Default)]
struct Tally {
    trials: usize,
    chances: [[f64; 3]; 2],
    mean: f64,
    /// The sum of the squared distances from the mean, by Welford's method.
    spread: f64,
}

impl Tally {
    fn add(&mut self, Outcome { chances, value }: Outcome) {
        self.trials += 1;
        let sums = self.chances.as_flattened_mut().iter_mut();
        sums.zip(chances.0.as_flattened()).for_each(|(sum, &chance)| *sum += f64::from(chance));
        let distance = value - self.mean;
        self.mean += distance / self.trials as f64;
        self.spread += distance * (value - self.mean);
    }

    fn chances(&self) -> Chances {
        Chances(self.chances.map(|side| side.map(|sum| (sum / self.trials as f64) as f32)))
    }

    /// Half the width of the 95% interval of the mean, as normalised equity at a state's stakes.
    fn margin(&self, state: &State) -> Option<f64> {
        let (trials, valuation) = (self.trials as f64, valuation(state.stakes));
        // The first terms of Student's t.
        let quantile = 1.96 + 2.37 / (trials - 1.0) + 2.82 / (trials - 1.0).powi(2);
        let margin = quantile * (self.spread / (trials - 1.0) / trials).sqrt();
        let equities = [margin, 0.0].map(|value| valuation.normalised(state.seat, value));
        (self.trials > 2).then(|| rounded(equities[0] - equities[1]))
    }
}

/// The dice of a trial. Every 36 trials have each first roll and each second roll once.
fn dice(seed: u64, trial: usize) -> impl Iterator<Item = [u8; 2]> {
    let [first, second] = [1, 2].map(|turn| {
        let mut order: [usize; 36] = std::array::from_fn(|index| index);
        Rng::stream(seed, u64::MAX - turn).shuffle(&mut order);
        order
    });
    let mut rng = Rng::stream(seed, trial as u64);
    let later = std::iter::repeat_with(move || rng.below(36));
    let pair = |index: usize| [index / 6, index % 6].map(|die| die as u8 + 1);
    [first[trial % 36], second[(trial + trial / 36) % 36]]
        .into_iter()
        .chain(later)
        .map(pair)
        .map(|[a, b]| [a.max(b), a.min(b)])
}

impl Lookahead<'_> {
    /// Plays a game out from a state without dice, until it ends or the bear-off tables know the rest.
    fn trial(
        &mut self,
        first: &State,
        dice: impl Iterator<Item = [u8; 2]>,
        depth: u32,
    ) -> Result<Outcome, Stopped> {
        let (mut state, mut outcome) = (*first, Outcome::default());
        let limits = Limits { depth: Some(depth), ..Limits::default() };
        for roll in dice {
            let (is_own, valuation) = (state.seat == first.seat, valuation(state.stakes));
            let may_double = state.stage == Stage::MayDouble;
            if let Some(known) = Estimate::known(&state).filter(|known| known.is_final(&valuation)) {
                let value = if may_double { known.value(&valuation) } else { known.no_double(&valuation) };
                outcome.add(is_own, known.chances, value);
                break;
            }
            let cubes = [state.stakes.cube, state.stakes.cube.taken_by(state.seat.opponent())];
            let cubes = &cubes[..1 + usize::from(may_double)];
            let by_roll =
                rolls().map(|dice| self.after_roll(&state, dice, cubes, 0)).collect::<Result<Vec<_>, _>>()?;
            let mean = Prospects::mean(by_roll.iter().map(|it| Ok(it.1)))?;
            let mut cube = 0;
            if may_double {
                let decision = match depth {
                    ..=2 => Ranking::before_roll(&state, 2, mean.chances, [mean.values[0], mean.values[1]]),
                    _ => self.decide(&state, &limits, Breadth::default(), |_| ()),
                };
                if let Some(values) = decision.cube.filter(|values| values.should_double()) {
                    if values.take > values.drop {
                        outcome.add(is_own, mean.chances, valuation.win(state.seat, 1));
                        break;
                    }
                    (state, cube) = (state.after(Move::Double).after(Move::Take), 1);
                }
            }
            let (favourite, rolled) = by_roll[rolls().position(|dice| dice == roll).unwrap_or(0)];
            outcome.add(is_own, mean.chances - rolled.chances, mean.values[cube] - rolled.values[cube]);
            state = match (depth, cube) {
                (1, 0) => state.after_play(favourite),
                _ => {
                    let rolled = state.after(Move::Roll(roll));
                    rolled.after(self.decide(&rolled, &limits, Breadth::default(), |_| ()).best().mv)
                }
            };
        }
        // A search that was cut short has played worse than it should.
        if self.meter.clock().is_out() { Err(Stopped) } else { Ok(outcome) }
    }
}

impl Rollout {
    /// Rolls each state out. Trials are added up in their order, so the threads cannot change the result, and if the
    /// clock stops them, those count that came before the first unfinished one.
    fn roll_out(&self, states: &[State], threads: usize, clock: &Clock) -> Vec<Tally> {
        let mut tallies = vec![Tally::default(); states.len()];
        for first in (0..self.trials).step_by(BATCH) {
            let next = AtomicUsize::new(first);
            let work = || {
                let mut lookahead =
                    Lookahead { evaluator: &mut self.evaluator.clone(), meter: clock.meter() };
                let numbers = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
                let play = |trial: usize| {
                    clock.watch().set_note(format!("trial {} of {}", trial + 1, self.trials));
                    let outcomes =
                        states.iter().map(|state| lookahead.trial(state, dice(self.seed, trial), self.depth));
                    Some((trial, outcomes.collect::<Result<Vec<_>, _>>().ok()?))
                };
                Vec::from_iter(
                    numbers.take_while(|&trial| trial < self.trials.min(first + BATCH)).map_while(play),
                )
            };
            let mut done = on_threads(threads, work, work).concat();
            done.sort_unstable_by_key(|trial| trial.0);
            for ((_, outcomes), _) in
                done.into_iter().zip(first..).take_while(|(done, trial)| done.0 == *trial)
            {
                tallies.iter_mut().zip(outcomes).for_each(|(tally, outcome)| tally.add(outcome));
            }
            if clock.is_out() {
                break;
            }
        }
        tallies
    }
}

/// The states to roll out: those after the plays, or those without a double and after a take.
fn starts(state: &State, shortlist: &Ranking) -> Vec<State> {
    match (state.dice, shortlist.cube) {
        (Some(_), _) => shortlist.candidates.iter().map(|it| state.after(it.mv)).collect(),
        (_, Some(_)) => vec![state.after(Move::NoDouble), state.after(Move::Take)],
        _ => vec![*state],
    }
}

/// The ranking by the tallies of those states, and the margins of each of its moves.
fn ranked(state: &State, shortlist: &Ranking, tallies: &[Tally], depth: u32) -> (Ranking, Vec<Margins>) {
    let margins =
        |tally: &Tally| Margins { trials: tally.trials, margin: tally.margin(state), ..Margins::default() };
    if state.dice.is_some() {
        let candidate = |(it, tally): (&Candidate, &Tally)| {
            let equity = valuation(state.stakes).normalised(state.seat, -tally.mean);
            Candidate { mv: it.mv, chances: -tally.chances(), value: -tally.mean, equity }
        };
        let ranking =
            Ranking::of_plays(depth, shortlist.candidates.iter().zip(tallies).map(candidate).collect());
        let tally =
            |it: &Candidate| shortlist.candidates.iter().zip(tallies).find(|known| known.0.mv == it.mv);
        let margins = ranking.candidates.iter().filter_map(tally).map(|it| margins(it.1)).collect();
        return (ranking, margins);
    }
    let [no_double, take] = [&tallies[0], &tallies[tallies.len() - 1]];
    let ranking = Ranking::before_roll(state, depth, no_double.chances(), [no_double.mean, take.mean]);
    let Some(cube) = ranking.cube else { return (ranking, vec![margins(no_double)]) };
    let (no_double_margin, take_margin) = (no_double.margin(state), take.margin(state));
    let of_move = |it: &Candidate| {
        let is_beavered =
            it.mv == Move::Beaver || it.mv == Move::Double && cube.double() < cube.take.min(cube.drop);
        let margin = match it.mv {
            Move::NoDouble => no_double_margin,
            Move::Drop => Some(0.0),
            Move::Double if cube.take > cube.drop => Some(0.0),
            _ => take_margin.map(|margin| if is_beavered { 2.0 * margin } else { margin }),
        };
        Margins { trials: take.trials, margin, no_double_margin, take_margin }
    };
    let margins = ranking.candidates.iter().map(of_move).collect();
    (ranking, margins)
}

impl Player<Backgammon> for Rollout {
    fn choose(&mut self, position: &Position<Backgammon>, request: &Request) -> Result<Analysis<Move>> {
        check_assessable(position, request)?;
        let state = position.state();
        // With a limit of its own, a player is not given the usual second.
        let limits = request.limits(Limits { depth: Some(DEPTH_OF_SHORTLIST), ..self.limits });
        let clock = Clock::start(&limits, &request.watch);
        let least = if request.all_moves { wanted_rows(request) } else { self.plays };
        let mut lookahead = Lookahead { evaluator: &mut self.evaluator, meter: clock.meter() };
        let mut ranking = lookahead.decide(state, &limits, Breadth { least, kept: None }, |_| ());
        drop(lookahead);
        if state.dice.is_some() {
            ranking.candidates.truncate(least);
        }

        let threads = self.threads.unwrap_or(if request.explain { cores() } else { 1 });
        let tallies = self.roll_out(&starts(state, &ranking), threads, &clock);
        let mut margins = Vec::new();
        // Without one whole trial, the search's own ranking stands, and has no margins.
        if tallies[0].trials > 0 {
            (ranking, margins) = ranked(state, &ranking, &tallies, self.depth);
        }
        let mut analysis = Analysis::of(ranking.best().mv);
        analysis.verdict = Some(Verdict::estimate(rounded(ranking.best().equity)));
        (analysis.depth, analysis.nodes, analysis.seconds) = (ranking.depth, clock.nodes(), clock.seconds());
        if request.explain || request.all_moves {
            let rows = ranking.candidates.iter().enumerate();
            analysis.moves = rows.map(|(rank, it)| row(it, margins.get(rank).copied())).collect();
            analysis.details = Some(details(state, &ranking, margins.first().copied()));
        }
        Ok(analysis)
    }

    fn new_game(&mut self, seed: u64) {
        self.seed = seed;
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use super::*;

    #[test]
    fn the_usual_trials_have_every_pair_of_first_rolls_as_often_as_the_dice_do() {
        let mut counts = HashMap::<_, u32>::new();
        for trial in 0..USUAL_TRIALS as usize {
            *counts.entry(Vec::from_iter(dice(7, trial).take(2))).or_default() += 1;
        }
        let ways = |&[high, low]: &[u8; 2]| if high == low { 1 } else { 2 };
        assert!(
            counts.len() == 21 * 21
                && counts.iter().all(|(two, &count)| count == two.iter().map(ways).product::<u32>())
        );
    }
}
