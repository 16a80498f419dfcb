//! How well a side played, as backgammon players rate it.

use std::ops::AddAssign;

use plyforge_plugin::{DecisionKind, Finding};
use serde::Serialize;

/// Some decisions, and the normalised equity that they lost.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Errors {
    decisions: usize,
    lost: f64,
}

impl Errors {
    fn and(self, other: Errors) -> Errors {
        Errors { decisions: self.decisions + other.decisions, lost: self.lost + other.lost }
    }

    /// In thousandths for each decision.
    fn rate(self) -> f64 {
        1000.0 * self.lost / self.decisions.max(1) as f64
    }
}

/// The sums that a side's rates come from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[serde(into = "Rates")]
pub struct Rating {
    checker: Errors,
    cube: Errors,
    pr_decisions: usize,
    luck: f64,
}

/// `docs/backgammon.md` explains the fields.
#[derive(Clone, Copy, Debug, Serialize)]
#[allow(missing_docs)]
pub struct Rates {
    pub checker_decisions: usize,
    pub cube_decisions: usize,
    pub checker_rate: f64,
    pub cube_rate: f64,
    pub error_rate: f64,
    pub pr: f64,
    pub luck: f64,
}

impl From<Rating> for Rates {
    fn from(Rating { checker, cube, pr_decisions, luck }: Rating) -> Rates {
        let all = checker.and(cube);
        Rates {
            checker_decisions: checker.decisions,
            cube_decisions: cube.decisions,
            checker_rate: checker.rate(),
            cube_rate: cube.rate(),
            error_rate: all.rate(),
            pr: Errors { decisions: pr_decisions, ..all }.rate() / 2.0,
            luck,
        }
    }
}

impl From<&Finding> for Rating {
    fn from(finding: &Finding) -> Rating {
        let errors = |kind| {
            let decision = finding.decision.as_ref().filter(|decision| decision.kind == kind);
            decision.map_or(Errors::default(), |it| Errors { decisions: 1, lost: it.lost() })
        };
        let (checker, cube) = (errors(DecisionKind::Checker), errors(DecisionKind::Cube));
        Rating { checker, cube, pr_decisions: finding.counts_for_pr.into(), luck: finding.luck }
    }
}

impl AddAssign for Rating {
    fn add_assign(&mut self, other: Rating) {
        (self.checker, self.cube) = (self.checker.and(other.checker), self.cube.and(other.cube));
        self.pr_decisions += other.pr_decisions;
        self.luck += other.luck;
    }
}
