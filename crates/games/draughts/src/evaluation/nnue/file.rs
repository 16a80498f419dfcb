//! The network's weights in whole numbers, and their file.
//!
//! Nearly all the rows are those of windows. Each of these is stored as bytes and a step to multiply them by, or not at
//! all if it is too small to matter, as that of a rare window is.

use std::collections::BTreeMap;

use plyforge_core::{Notation, Result, input_error};
use plyforge_eval::{Array, Contents, Purpose};

use crate::Draughts;
use crate::board::{Board, each};
use crate::evaluation::features::{self, WINDOWS};

const KIND: &str = "draughts network";

/// The weights in a row.
pub(super) const WIDTH: usize = 64;
/// The parts of a game, by the number of pieces, that have their own output weights.
pub(super) const STAGES: usize = 8;
/// The rows for single men: one for each colour and bit of the board's far half.
pub(super) const MEN_ROWS: usize = 2 * 32;
/// The stored values of a weight of 1, in a row and in the output.
pub(super) const SUM_ONE: i16 = 1024;
pub(super) const OUTPUT_ONE: i16 = 2048;
/// With no larger weight in the output, its total fits in 32 bits.
pub(super) const LARGEST_OUTPUT: i16 = 4 * OUTPUT_ONE - 1;
/// A window's row is left out if none of its weights reaches this.
const NEGLIGIBLE: u16 = 24;

/// A row of weights, or a sum of rows.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Row(pub [i16; WIDTH]);

impl Row {
    pub const ZERO: Row = Row([0; _]);

    #[inline(always)]
    pub fn add(&mut self, row: &Row) {
        for unit in 0..WIDTH {
            self.0[unit] = self.0[unit].saturating_add(row.0[unit]);
        }
    }

    /// The step by which its weights fit in bytes, or 0 if it is left out.
    fn step(&self) -> u8 {
        let largest = self.0.iter().map(|weight| weight.unsigned_abs()).max().unwrap_or(0);
        if largest < NEGLIGIBLE { 0 } else { largest.div_ceil(127).min(255) as u8 }
    }
}

/// The rows of those of a side's men, and of its enemy's, that are in the far half of the board. The enemy sees the rest.
#[inline(always)]
pub(super) fn squares_of(board: &Board, [own, enemy]: [u64; 2]) -> impl Iterator<Item = usize> {
    let far_half: u64 = board.rows[..board.size / 2].iter().sum();
    each(own & far_half | (enemy & far_half) << 32).map(|man| man.trailing_zeros() as usize)
}

/// What is learned.
pub(super) struct Weights {
    /// One for each feature.
    pub rows: Vec<Row>,
    /// What a man adds wherever a window holds it. A rare window then needs few examples of its own.
    pub men: [Row; MEN_ROWS],
    pub output: [Row; STAGES],
}

fn purpose(game: &Draughts) -> Purpose {
    Purpose { game: game.spec(), encoding: 1 }
}

impl Weights {
    /// Their file, with `notes` on how they were made.
    pub fn write(&self, game: &Draughts, mut notes: BTreeMap<String, String>) -> Vec<u8> {
        notes.extend(purpose(game).notes());
        let (others, windows) = self.rows.split_at(WINDOWS);
        let steps = Vec::from_iter(windows.iter().map(Row::step));
        let in_bytes = |(row, &step): (&Row, &u8)| {
            row.0.map(|weight| ((f32::from(weight) / f32::from(step)).round() as i8).cast_unsigned())
        };
        let bytes = Vec::from_iter(windows.iter().zip(&steps).filter(|it| *it.1 > 0).flat_map(in_bytes));
        let shorts = |rows: &[Row]| Array::Shorts(rows.iter().flat_map(|row| row.0).collect());
        Contents { notes, ..Contents::default() }
            .with("rows", &[WINDOWS, WIDTH], shorts(others))
            .with("windows", &[bytes.len() / WIDTH, WIDTH], Array::Bytes(bytes))
            .with("steps", &[steps.len()], Array::Bytes(steps))
            .with("men", &[MEN_ROWS, WIDTH], shorts(&self.men))
            .with("output", &[STAGES, WIDTH], shorts(&self.output))
            .write(KIND)
    }

    /// Reads such a file, if it is for this game.
    pub fn read(game: &Draughts, file: &[u8]) -> Result<Weights> {
        let contents = Contents::read(file, KIND)?;
        purpose(game).check(&contents.notes)?;
        Weights::unpack(&game.variant().board, &contents)
            .ok_or_else(|| input_error!("the file is damaged: its weights are missing or out of range"))
    }

    fn unpack(board: &Board, contents: &Contents) -> Option<Weights> {
        let shorts = |name| match &contents.tensors.get(name)?.1 {
            Array::Shorts(weights) => Some(Vec::from_iter(weights.as_chunks().0.iter().copied().map(Row))),
            _ => None,
        };
        let bytes = |name| match &contents.tensors.get(name)?.1 {
            Array::Bytes(bytes) => Some(bytes),
            _ => None,
        };
        let (mut rows, steps) = (shorts("rows")?, bytes("steps")?);
        if rows.len() != WINDOWS || WINDOWS + steps.len() != features::count(board) {
            return None;
        }
        let mut windows = bytes("windows")?.as_chunks::<WIDTH>().0.iter();
        rows.reserve_exact(steps.len());
        for &step in steps {
            let bytes = if step == 0 { &[0; WIDTH] } else { windows.next()? };
            rows.push(Row(bytes.map(|byte| i16::from(byte.cast_signed()) * i16::from(step))));
        }
        let output: [Row; STAGES] = shorts("output")?.try_into().ok()?;
        let is_in_range = |weight: &i16| (-LARGEST_OUTPUT..=LARGEST_OUTPUT).contains(weight);
        let men = shorts("men")?.try_into().ok()?;
        output.iter().flat_map(|row| &row.0).all(is_in_range).then_some(Weights { rows, men, output })
    }
}
