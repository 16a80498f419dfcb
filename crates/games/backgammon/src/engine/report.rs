//! What an analysis says besides its move. `docs/backgammon.md` explains the fields.

use std::fmt;

use plyforge_core::Game;
use plyforge_search::{Details, MoveRow, Verdict};
use serde::Serialize;

use super::decision::{Candidate, Ranking};
use crate::equity::{Chances, CubeValues};
use crate::rules::PLAIN;
use crate::state::{Move, State};
use crate::view::side_name;

/// Without the digits that are only the noise of single precision.
pub(super) fn rounded(number: f64) -> f64 {
    (number * 1e6).round() / 1e6 + 0.0
}

/// As players count them: wins include gammons, and gammons include backgammons.
#[derive(Serialize)]
struct CumulativeChances {
    win: f64,
    gammon: f64,
    backgammon: f64,
    lose_gammon: f64,
    lose_backgammon: f64,
}

impl From<Chances> for CumulativeChances {
    fn from(Chances([won, lost]): Chances) -> CumulativeChances {
        let sum = |chances: &[f32]| rounded(f64::from(chances.iter().sum::<f32>()).clamp(0.0, 1.0));
        CumulativeChances {
            win: sum(&won),
            gammon: sum(&won[1..]),
            backgammon: sum(&won[2..]),
            lose_gammon: sum(&lost[1..]),
            lose_backgammon: sum(&lost[2..]),
        }
    }
}

impl fmt::Display for CumulativeChances {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let side = |chances: [f64; 3]| {
            let [all, gammon, backgammon] = chances.map(|chance| 100.0 * chance);
            format!("{all:.1}% (gammon {gammon:.1}%, backgammon {backgammon:.1}%)")
        };
        let won = side([self.win, self.gammon, self.backgammon]);
        write!(
            formatter,
            "wins {won}, loses {}",
            side([1.0 - self.win, self.lose_gammon, self.lose_backgammon])
        )
    }
}

#[derive(Serialize)]
struct CubeEquities {
    no_double: f64,
    take: f64,
    drop: f64,
}

/// How far a rollout's figures can be trusted: each margin is half the width of a 95% interval.
#[derive(Clone, Copy, Default, Serialize)]
pub(super) struct Margins {
    pub trials: usize,
    /// Of the score.
    pub margin: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub no_double_margin: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub take_margin: Option<f64>,
}

fn with_margin(equity: f64, margin: Option<f64>) -> String {
    format!("{equity:+.3}{}", margin.map(|margin| format!(" ± {margin:.3}")).unwrap_or_default())
}

/// About one move.
#[derive(Serialize)]
struct MoveReport {
    #[serde(skip)]
    equity: f64,
    chances: CumulativeChances,
    #[serde(skip_serializing_if = "Option::is_none")]
    rollout: Option<Margins>,
}

impl fmt::Display for MoveReport {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            formatter,
            "{}  {}",
            with_margin(self.equity, self.rollout.and_then(|it| it.margin)),
            self.chances
        )
    }
}

/// About a position.
#[derive(Serialize)]
struct Report {
    /// The side that chooses, and the one on roll.
    #[serde(skip)]
    sides: [&'static str; 2],
    #[serde(flatten)]
    best: MoveReport,
    #[serde(skip_serializing_if = "Option::is_none")]
    match_win: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cube: Option<CubeEquities>,
    #[serde(skip_serializing_if = "Option::is_none")]
    proper_action: Option<String>,
}

impl fmt::Display for Report {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Report { sides: [side, doubler], best: MoveReport { equity, chances, rollout }, .. } = self;
        let margins = rollout.unwrap_or_default();
        write!(formatter, "Chances: {side} {chances}\nEquity: {}", with_margin(*equity, margins.margin))?;
        if let Some(chance) = self.match_win {
            write!(formatter, ", or {:.1}% to win the match", 100.0 * chance)?;
        }
        if let Some((cube, action)) = self.cube.as_ref().zip(self.proper_action.as_ref()) {
            let no_double = with_margin(cube.no_double, margins.no_double_margin);
            let (take, drop) = (with_margin(cube.take, margins.take_margin), with_margin(cube.drop, None));
            write!(
                formatter,
                "\nFor {doubler}: no double {no_double}; double, take {take}; double, drop {drop}"
            )?;
            write!(formatter, "\nProper cube action: {action}")?;
        }
        rollout.map_or(Ok(()), |it| {
            write!(formatter, "\nFrom a rollout of {} trials, with 95% intervals", it.trials)
        })
    }
}

fn proper_action(cube: &CubeValues) -> String {
    let answer = match cube.beaver {
        Some(beaver) if beaver < cube.take => "beaver",
        _ if cube.take <= cube.drop => "take",
        _ => "drop",
    };
    let is_too_good = cube.no_double > cube.drop;
    let action = if cube.should_double() {
        "double"
    } else if is_too_good {
        "too good"
    } else {
        "no double"
    };
    format!("{action}, {answer}")
}

fn move_report(candidate: &Candidate, rollout: Option<Margins>) -> MoveReport {
    MoveReport { equity: rounded(candidate.equity), chances: candidate.chances.into(), rollout }
}

pub(super) fn row(candidate: &Candidate, rollout: Option<Margins>) -> MoveRow<Move> {
    let mut row = MoveRow::scored(candidate.mv, Verdict::estimate(rounded(candidate.equity)));
    row.details = Some(Details::new(&move_report(candidate, rollout)));
    row
}

pub(super) fn details(state: &State, ranking: &Ranking, rollout: Option<Margins>) -> Details {
    let equities =
        |cube: CubeValues| CubeEquities { no_double: cube.no_double, take: cube.take, drop: cube.drop };
    Details::new(&Report {
        sides: [PLAIN.viewpoint(state), state.seat].map(side_name),
        best: move_report(ranking.best(), rollout),
        match_win: state.stakes.scoring.length().map(|_| rounded((1.0 + ranking.best().value) / 2.0)),
        cube: ranking.cube.map(|cube| equities(cube.map(rounded))),
        proper_action: ranking.cube.as_ref().map(proper_action),
    })
}
