//! The weights of a pattern evaluation, as they are stored.
//!
//! A position's value is the sum of its features' weights. A weight changes as the game goes on: it
//! is given at a few evenly spaced phases, the knots, and runs straight from one to the next.

use std::collections::BTreeMap;

use plyforge_core::{InputError, Result};

use crate::{Array, Contents};

const KIND: &str = "pattern table";
/// No table has more knots than this.
pub const MAX_KNOTS: usize = 8;

/// A weight for each feature and knot.
#[derive(Clone, Debug, PartialEq)]
pub struct Tables {
    /// What they are for, and how they were made.
    pub notes: BTreeMap<String, String>,
    /// From 2 to [`MAX_KNOTS`].
    pub knots: usize,
    /// A row for each feature, in the game's smallest step of value.
    pub weights: Vec<i16>,
    /// For a game with a selective search: how far its shallow values stray from its deep ones.
    pub spreads: Vec<f32>,
}

impl Tables {
    /// Tables whose weights are all zero.
    pub fn empty(features: usize, knots: usize) -> Tables {
        Tables { notes: BTreeMap::new(), knots, weights: vec![0; features * knots], spreads: Vec::new() }
    }

    /// The share of each of `knots` at a phase from 0 to 1.
    #[inline(always)]
    pub fn blend(knots: usize, phase: f32) -> [f32; MAX_KNOTS] {
        let place = phase.clamp(0.0, 1.0) * (knots - 1) as f32;
        std::array::from_fn(|knot| (1.0 - (knot as f32 - place).abs()).max(0.0))
    }

    /// Each feature's weight at a phase.
    pub fn at(&self, phase: f32) -> Vec<i16> {
        let blend = Tables::blend(self.knots, phase);
        let first = blend.iter().position(|&share| share > 0.0).unwrap_or(0).min(self.knots - 2);
        let weight = |row: &[i16]| {
            let mixed = blend[first] * f32::from(row[first]) + blend[first + 1] * f32::from(row[first + 1]);
            (mixed + 0.5f32.copysign(mixed)) as i16
        };
        self.weights.chunks_exact(self.knots).map(weight).collect()
    }

    /// Their file.
    pub fn write(&self) -> Vec<u8> {
        Contents { notes: self.notes.clone(), ..Contents::default() }
            .with(
                "weights",
                &[self.weights.len() / self.knots, self.knots],
                Array::Shorts(self.weights.clone()),
            )
            .with("spreads", &[self.spreads.len()], Array::Reals(self.spreads.clone()))
            .write(KIND)
    }

    /// Reads such a file.
    pub fn read(file: &[u8]) -> Result<Tables> {
        let mut contents = Contents::read(file, KIND)?;
        let spreads = contents.reals("spreads")?.1;
        match contents.tensors.remove("weights") {
            Some((shape, Array::Shorts(weights))) if matches!(shape[..], [_, 2..=MAX_KNOTS]) => {
                Ok(Tables { notes: contents.notes, knots: shape[1], weights, spreads })
            }
            _ => Err(InputError::new("the file is damaged: its weights are missing")),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_weight_runs_straight_between_its_knots() {
        let tables = Tables { weights: vec![0, 100, -100, 7, 7, 7], ..Tables::empty(2, 3) };
        let found = [0.0, 0.25, 0.5, 0.875, 1.0].map(|phase| tables.at(phase));
        assert_eq!(found, [[0, 7], [50, 7], [100, 7], [-50, 7], [-100, 7]]);
    }

    #[test]
    fn a_file_reads_back_unless_it_is_cut_short() {
        let tables = Tables { weights: vec![1, -2, 3, -4], spreads: vec![1.5], ..Tables::empty(2, 2) };
        let file = tables.write();
        assert_eq!(Tables::read(&file), Ok(tables));
        assert!(Tables::read(&file[..file.len() - 1]).is_err());
    }
}
