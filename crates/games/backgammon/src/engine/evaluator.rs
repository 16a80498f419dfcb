//! Judging a position without looking ahead: by the bear-off tables where they hold it, and else by the network.

use std::sync::{Arc, LazyLock};

use plyforge_core::{Encoding, Result, Seat};
use plyforge_eval::Activations;
use plyforge_search::net::Model;

use crate::bearoff::{Home, one_sided, two_sided};
use crate::board::{OFF, Side, have_contact};
use crate::equity::{Chances, Valuation, cube_efficiency};
use crate::rules::PLAIN;
use crate::stakes::Scoring;
use crate::state::State;

/// The exact money equities know no highest cube, so they need room for this many more doubles.
const ROOM_TO_DOUBLE: u8 = 4;

/// What is known or thought of a position before its roll, for the side on roll.
#[derive(Clone, Copy)]
pub(super) struct Estimate {
    pub chances: Chances,
    seat: Seat,
    source: Source,
}

#[derive(Clone, Copy)]
enum Source {
    /// The game is over.
    Result,
    TwoSided(two_sided::Equities),
    /// With the cube's efficiency.
    OneSided(f64),
    Network(f64),
}

impl Estimate {
    /// The value if the side on roll does not double now.
    #[inline]
    pub fn no_double(&self, valuation: &Valuation) -> f64 {
        /// That of the last few rolls.
        const LOW_EFFICIENCY: f64 = 0.6;
        let efficiency = match self.source {
            Source::Result => 0.0,
            Source::TwoSided(equities) if has_exact_equities(valuation) => {
                return equities.with(valuation.stakes.cube, self.seat);
            }
            Source::TwoSided(_) => LOW_EFFICIENCY,
            Source::OneSided(efficiency) | Source::Network(efficiency) => efficiency,
        };
        valuation.no_double(self.seat, &self.chances, efficiency)
    }

    /// The value if it doubles when it should.
    #[inline]
    pub fn value(&self, valuation: &Valuation) -> f64 {
        match self.source {
            Source::Result => self.no_double(valuation),
            _ => valuation.with_best_action(self.seat, |valuation| self.no_double(valuation)),
        }
    }

    /// Whether looking ahead can add nothing of note: the tables hold it, and no formula has to stand in for the cube.
    #[inline]
    pub fn is_final(&self, valuation: &Valuation) -> bool {
        let is_cube_dead =
            || [Seat::FIRST, Seat::SECOND].iter().all(|&seat| !valuation.stakes.may_double(seat));
        match self.source {
            Source::Result => true,
            Source::TwoSided(_) => has_exact_equities(valuation) || is_cube_dead(),
            Source::OneSided(_) => is_cube_dead(),
            Source::Network(_) => false,
        }
    }

    /// The estimate of a position that is over, or that the bear-off tables hold.
    #[inline]
    pub fn known(state: &State) -> Option<Estimate> {
        let estimate = |chances, source| Some(Estimate { chances, seat: state.seat, source });
        if let Some(margin) = state.margin_lost() {
            return estimate(Chances::lost(margin), Source::Result);
        }
        let (own, other) = Home::of(&state.own).zip(Home::of(&state.other))?;
        match two_sided::equities(own, other) {
            Some(exact) => {
                estimate(Chances::new((1.0 + exact.cubeless) / 2.0, 0.0, 0.0), Source::TwoSided(exact))
            }
            None => {
                let efficiency = cube_efficiency(&state.own, &state.other);
                estimate(one_sided::chances(own, other), Source::OneSided(efficiency))
            }
        }
    }
}

#[inline]
fn has_exact_equities(Valuation { stakes, .. }: &Valuation) -> bool {
    matches!(stakes.scoring, Scoring::Money { .. }) && stakes.cube.level + ROOM_TO_DOUBLE <= stakes.limit
}

/// One thread's use of the network.
#[derive(Clone)]
pub(super) struct Evaluator {
    model: Arc<Model>,
    activations: Activations,
}

impl Evaluator {
    pub fn new() -> Result<Evaluator> {
        static MODEL: LazyLock<Result<Arc<Model>>> =
            LazyLock::new(|| Model::open(&PLAIN, None).map(Arc::new));
        Ok(Evaluator { model: MODEL.clone()?, activations: Activations::default() })
    }

    /// The state has no dice.
    #[inline]
    pub fn estimate(&mut self, state: &State) -> Estimate {
        if let Some(known) = Estimate::known(state) {
            return known;
        }
        self.activations.inputs.0.clear();
        PLAIN.encode(state, &mut self.activations.inputs);
        let [a, b, c, d, e, f, ..] = self.model.network.think(&mut self.activations);
        let (own, other) = (&state.own, &state.other);
        let chances = Chances([possible([a, b, c], own, other), possible([d, e, f], other, own)]);
        Estimate { chances, seat: state.seat, source: Source::Network(cube_efficiency(own, other)) }
    }
}

/// The winner's chances, without the margins that the loser has put out of reach.
#[inline]
fn possible([single, gammon, backgammon]: [f32; 3], winner: &Side, loser: &Side) -> [f32; 3] {
    if loser[OFF] > 0 {
        [single + gammon + backgammon, 0.0, 0.0]
    } else if loser.with(1) >> 19 == 0 && !have_contact(winner, loser) {
        [single, gammon + backgammon, 0.0]
    } else {
        [single, gammon, backgammon]
    }
}
