//! What each play and each cube action of a game lost, and what each roll was worth.
//!
//! The error rate counts decisions as GNU Backgammon's manual describes, and the performance rating as eXtreme
//! Gammon's does.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use plyforge_core::{Game, Notation, Position, Result, Seat};
use plyforge_plugin::{Decision, DecisionKind, Finding, ReviewTask, Reviewer};
use plyforge_search::{Clock, Limits, Stopped, Watch};

use super::decision::{Breadth, Ranking};
use super::evaluator::Evaluator;
use super::lookahead::Lookahead;
use super::report::rounded;
use super::workers::on_threads;
use crate::equity::{CubeValues, valuation};
use crate::rules::{Backgammon, PLAIN};
use crate::state::{Move, Stage, State, rolls};

/// GNU Backgammon's 2-ply.
const USUAL_DEPTH: u32 = 3;
/// Not doubling counts towards the error rate if a double would lose less than this.
const CLOSE: f64 = 0.16;
/// For the performance rating, a choice is none if it changes less than this, and not doubling is obvious if a double
/// would lose more than `OBVIOUS`, or the equity is below `HOPELESS`.
const INDIFFERENT: f64 = 0.001;
const OBVIOUS: f64 = 0.2;
const HOPELESS: f64 = -0.9;

pub(crate) struct MatchReviewer;

impl Reviewer<Backgammon> for MatchReviewer {
    fn review(&self, played: &Position<Backgammon>, task: &ReviewTask) -> Result<Vec<Finding>> {
        let (evaluator, watch, moves) = (Evaluator::new()?, task.watch, played.moves().len());
        let usual = Limits { depth: Some(USUAL_DEPTH), ..Limits::default() };
        let limits = if task.limits == Limits::default() { usual } else { task.limits };
        let (taken, count) = (AtomicUsize::new(0), moves.saturating_sub(task.opening_plies));
        let work = |on_move: &dyn Fn(usize)| {
            let mut evaluator = evaluator.clone();
            let turns =
                std::iter::repeat_with(|| taken.fetch_add(1, Relaxed)).take_while(|&turn| turn < count);
            let review = |turn: usize| {
                let ply = moves - turn;
                on_move(ply);
                let finding = finding(&mut evaluator, played, ply, &limits, watch);
                finding.ok().filter(|_| !watch.is_stopped())
            };
            Vec::from_iter(turns.map_while(review))
        };
        let mut findings =
            on_threads(task.threads.min(count), || work(task.on_move), || work(&|_| ())).concat();
        findings.sort_unstable_by_key(|finding| finding.ply);
        let whole =
            findings.iter().rev().zip((1..=moves).rev()).take_while(|(it, ply)| it.ply == *ply).count();
        Ok(findings.split_off(findings.len() - whole))
    }
}

fn finding(
    evaluator: &mut Evaluator,
    played: &Position<Backgammon>,
    ply: usize,
    limits: &Limits,
    watch: &Watch,
) -> Result<Finding, Stopped> {
    let ([state, next], mv) = ([ply - 1, ply].map(|index| &played.states()[index]), played.moves()[ply - 1]);
    let nothing =
        Finding { ply, seat: PLAIN.viewpoint(state), decision: None, counts_for_pr: false, luck: 0.0 };
    let is_roll = matches!(mv, Move::Roll(_));
    let clock = Clock::start(&if is_roll { Limits::default() } else { *limits }, watch);
    let mut lookahead = Lookahead { evaluator, meter: clock.meter() };
    if is_roll {
        return Ok(Finding { seat: next.seat, luck: rounded(luck(&mut lookahead, state, next)?), ..nothing });
    }
    let legal = PLAIN.legal_moves(state);
    if legal.len() == 1 || !legal.contains(&mv) {
        return Ok(nothing);
    }
    let mut spread = 0.0;
    let note_spread = |ranking: &Ranking| {
        let worst = ranking.candidates.last().map_or(0.0, |it| it.equity);
        spread = f64::max(spread, ranking.best().equity - worst);
    };
    let ranking = lookahead.decide(state, limits, Breadth { least: 0, kept: Some(mv) }, note_spread);
    let made = ranking.candidates.iter().find(|it| it.mv == mv).unwrap_or(ranking.best());
    let [played, most] = [made, ranking.best()].map(|it| rounded(it.equity));
    let (best, is_error) = if most > played { (ranking.best(), true) } else { (made, false) };
    let (counts, counts_for_pr) = match ranking.cube {
        Some(cube) if mv == Move::NoDouble && !is_error => (is_close(&cube), !is_obvious(&cube)),
        _ => (true, spread >= INDIFFERENT),
    };
    let kind = if ranking.cube.is_some() { DecisionKind::Cube } else { DecisionKind::Checker };
    let decision = Decision { kind, played, best: (PLAIN.write_move(state, best.mv), rounded(best.equity)) };
    Ok(Finding { decision: counts.then_some(decision), counts_for_pr, ..nothing })
}

/// A position that is too good to double is close by the same measure, as GNU Backgammon 1.07 counts it.
fn is_close(cube: &CubeValues) -> bool {
    cube.no_double - cube.take.min(cube.drop) < CLOSE
}

fn is_obvious(cube: &CubeValues) -> bool {
    !(INDIFFERENT..=OBVIOUS).contains(&(cube.no_double - cube.double())) || cube.no_double < HOPELESS
}

/// The equity that the roll between two states gained over the average roll, for the side that plays it.
fn luck(lookahead: &mut Lookahead, before: &State, rolled: &State) -> Result<f64, Stopped> {
    let mut value = |seat: Seat, dice: [u8; 2]| {
        let state = State { seat, dice: None, stage: Stage::Dice, ..*rolled };
        let value = lookahead.after_roll(&state, dice, &[state.stakes.cube], 0)?.1.values[0];
        Ok(if seat == rolled.seat { value } else { -value })
    };
    let seats = &[rolled.seat, rolled.seat.opponent()][..if before.rolls_for_the_start() { 2 } else { 1 }];
    let (mut sum, mut ways, mut actual) = (0.0, 0.0, 0.0);
    for (&seat, dice) in seats.iter().flat_map(|seat| rolls().map(move |dice| (seat, dice))) {
        let weight = if dice[0] != dice[1] { 2.0 } else { f64::from(!before.is_before_game()) };
        let value = value(seat, dice)?;
        (sum, ways) = (sum + weight * value, ways + weight);
        if seat == rolled.seat && Some(dice) == rolled.dice {
            actual = value;
        }
    }
    let [actual, mean] =
        [actual, sum / ways].map(|value| valuation(rolled.stakes).normalised(rolled.seat, value));
    Ok(actual - mean)
}
