//! Evaluations, in pawns.

mod nnue;
mod patterns;
mod squares;

use std::sync::Arc;

use plyforge_core::{Encoding, Result, Spec};
use plyforge_search::{Playable, SharedEvaluation};

use self::nnue::NnueEvaluation;
use self::squares::{LEARNED_UNIT, Squares};
use crate::{ABOUT, Chess};

/// The options of `squares` and `material`.
const WEIGHTS: [&str; 7] = ["pawn", "knight", "bishop", "rook", "queen", "place", "file"];

impl Playable for Chess {
    #[inline]
    fn encoding(&self) -> Option<&dyn Encoding<Self>> {
        Some(self)
    }

    fn evaluation(&self, name: Option<&str>, spec: &mut Spec) -> Result<SharedEvaluation<Self>> {
        // Only the formulas have weights to set.
        let has_weights = WEIGHTS.into_iter().any(|key| spec.clone().text(key).is_some());
        Ok(match name.unwrap_or(if has_weights { "squares" } else { "nnue" }) {
            "nnue" => match spec.text("model") {
                Some(path) => plyforge_search::nnue::open(self, path.as_ref())?,
                None => NnueEvaluation::shipped()?,
            },
            "patterns" => plyforge_search::patterns::open(self, spec)?,
            "squares" => Arc::new(Squares::by_formula(spec, 3.25, 1.0)?),
            "material" => Arc::new(Squares::by_formula(spec, 3.0, 0.0)?),
            name => return Err(ABOUT.unknown_evaluation(name)),
        })
    }

    fn nnue_unit(&self) -> f64 {
        LEARNED_UNIT
    }

    fn nnue(&self, file: &[u8]) -> Result<Option<SharedEvaluation<Self>>> {
        Ok(Some(Arc::new(NnueEvaluation::read(file)?)))
    }
}
