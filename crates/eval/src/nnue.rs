//! An efficiently updatable neural network (NNUE; Nasu, 2018), in 16-bit whole numbers.
//!
//! Each input has a row of weights. Each side adds up the rows of the inputs that it sees, so a move changes its sums
//! by only a few rows. The sums are clipped to lie between 0 and 1 and squared, and the output is their weighted total.
//! The `tanh` of the output is the expected payoff of the side to move.

use std::collections::BTreeMap;

use plyforge_core::{InputError, Inputs, Result};

use crate::{Array, Contents};

/// The weights in a row.
pub const NNUE_WIDTH: usize = 128;

/// A row of weights, or a sum of rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(align(64))]
pub struct Row(pub [i16; NNUE_WIDTH]);

impl Default for Row {
    fn default() -> Row {
        Row([0; _])
    }
}

impl Row {
    /// Adds another row.
    #[inline(always)]
    pub fn add(&mut self, row: &Row) {
        for unit in 0..NNUE_WIDTH {
            self.0[unit] = self.0[unit].wrapping_add(row.0[unit]);
        }
    }

    /// Takes another row off.
    #[inline(always)]
    pub fn subtract(&mut self, row: &Row) {
        for unit in 0..NNUE_WIDTH {
            self.0[unit] = self.0[unit].wrapping_sub(row.0[unit]);
        }
    }
}

/// The network.
#[derive(Clone, Debug, PartialEq)]
pub struct Nnue {
    /// What it is for, and how it was made.
    pub notes: BTreeMap<String, String>,
    /// One for each input, and then the bias.
    pub rows: Vec<Row>,
    /// For the sums of the side to move, and for those of the other. None is larger than [`Nnue::LARGEST_OUTPUT_WEIGHT`].
    pub output: [Row; 2],
}

impl Nnue {
    /// The kind of its file.
    pub const KIND: &str = "updatable network";
    /// The stored values of a weight of 1, in a row and in the output.
    pub const ONE: [f32; 2] = [255.0, 256.0];
    /// Its product with a clipped sum still fits in 16 bits.
    pub const LARGEST_OUTPUT_WEIGHT: i16 = 127;
    /// The steps of [`Nnue::output`] that make 1.
    pub const OUTPUT_STEPS: i64 = 255 * 255 * 256;

    /// The sums of a side that sees no input.
    #[inline(always)]
    pub fn bias(&self) -> &Row {
        self.rows.last().expect("there is a bias")
    }

    /// The sums of a side that sees these inputs.
    #[inline(always)]
    pub fn sums(&self, inputs: &Inputs) -> Row {
        let mut sums = *self.bias();
        for &(input, value) in &inputs.0 {
            let row = &self.rows[input as usize];
            if value == 1.0 {
                sums.add(row);
            } else {
                sums.add(&Row(row.0.map(|weight| (f32::from(weight) * value) as i16)));
            }
        }
        sums
    }

    /// The output for the sums of the side to move and of the other.
    #[inline(always)]
    pub fn output(&self, [own, other]: [&Row; 2]) -> i64 {
        weighted_total(own, &self.output[0]) + weighted_total(other, &self.output[1])
    }

    /// Its file.
    pub fn write(&self) -> Vec<u8> {
        let weights = |rows: &[Row]| Array::Shorts(rows.iter().flat_map(|row| row.0).collect());
        Contents { notes: self.notes.clone(), ..Contents::default() }
            .with("rows", &[self.rows.len(), NNUE_WIDTH], weights(&self.rows))
            .with("output", &[2, NNUE_WIDTH], weights(&self.output))
            .write(Nnue::KIND)
    }

    /// Reads such a file.
    pub fn read(file: &[u8]) -> Result<Nnue> {
        let Contents { notes, mut tensors } = Contents::read(file, Nnue::KIND)?;
        let mut rows = |name| match tensors.remove(name)? {
            (shape, Array::Shorts(weights)) if matches!(shape[..], [(1..), NNUE_WIDTH]) => {
                Some(Vec::from_iter(weights.as_chunks().0.iter().copied().map(Row)))
            }
            _ => None,
        };
        let range = -Nnue::LARGEST_OUTPUT_WEIGHT..=Nnue::LARGEST_OUTPUT_WEIGHT;
        let output =
            rows("output").filter(|rows| rows.iter().flat_map(|row| &row.0).all(|it| range.contains(it)));
        match (rows("rows"), output.and_then(|rows| rows.try_into().ok())) {
            (Some(rows), Some(output)) => Ok(Nnue { notes, rows, output }),
            _ => Err(InputError::new("the file is damaged: its weights are missing or out of range")),
        }
    }
}

/// The first product is made in 16 bits, which lets the compiler use one instruction for the second and the sum.
#[cfg(not(target_feature = "simd128"))]
#[inline(always)]
fn weighted_total(sums: &Row, weights: &Row) -> i64 {
    let mut total = 0i32;
    for unit in 0..NNUE_WIDTH {
        let clipped = sums.0[unit].clamp(0, 255);
        total = total.wrapping_add(i32::from(clipped.wrapping_mul(weights.0[unit])) * i32::from(clipped));
    }
    total.into()
}

/// In WebAssembly the compiler does not find that instruction by itself.
#[cfg(target_feature = "simd128")]
fn weighted_total(sums: &Row, weights: &Row) -> i64 {
    use std::arch::wasm32::*;

    let vector = |&[a, b, c, d, e, f, g, h]: &[i16; 8]| i16x8(a, b, c, d, e, f, g, h);
    let mut totals = i32x4_splat(0);
    for (sums, weights) in sums.0.as_chunks().0.iter().zip(weights.0.as_chunks().0) {
        let clipped = i16x8_min(i16x8_max(vector(sums), i16x8_splat(0)), i16x8_splat(255));
        totals = i32x4_add(totals, i32x4_dot_i16x8(i16x8_mul(clipped, vector(weights)), clipped));
    }
    let pairs = i64x2_add(i64x2_extend_low_i32x4(totals), i64x2_extend_high_i32x4(totals));
    i64x2_extract_lane::<0>(pairs) + i64x2_extract_lane::<1>(pairs)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_largest_output_does_not_overflow_and_a_larger_weight_is_refused() {
        let (rows, output) =
            (vec![Row([400; _]), Row([-100; _])], [Row([Nnue::LARGEST_OUTPUT_WEIGHT; _]); 2]);
        let mut network = Nnue { notes: BTreeMap::new(), rows, output };
        let [whole, half] = [1.0, 0.5].map(|value| network.sums(&Inputs(vec![(0, value)])));
        assert_eq!(network.output([&whole, &half]), 128 * 127 * (255 * 255 + 100 * 100));
        assert_eq!(Nnue::read(&network.write()), Ok(network.clone()));
        network.output[1].0[5] += 1;
        assert!(Nnue::read(&network.write()).is_err());
    }
}
