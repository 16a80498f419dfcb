//! `patterns`: learned piece-square tables, for the middlegame and for the ending.

use std::sync::Arc;

use cozy_chess::{Board, Color, Piece};
use plyforge_core::Inputs;
use plyforge_eval::Tables;
use plyforge_search::patterns::{Layout, Learned, Patterns};

use super::squares::{APPROACH, FULL_PHASE, LEARNED_UNIT, PAWN, PHASE, Squares};
use crate::Chess;

/// Each kind of piece has a weight of its own after those for its squares, so that rare squares begin with its worth.
const MATERIAL: usize = Piece::NUM * 64;
const RESOLUTION: f32 = 2048.0;

impl Learned<Chess> for Squares {}

impl Patterns for Chess {
    fn layout(&self) -> Option<Layout> {
        let features = MATERIAL + Piece::NUM;
        Some(Layout { version: 1, features, knots: 2, resolution: RESOLUTION, unit: Some(LEARNED_UNIT) })
    }

    fn features(&self, board: &Board, found: &mut Inputs) -> f32 {
        let mut phase = 0;
        for piece in Piece::ALL {
            let mut lead = 0.0;
            for colour in Color::ALL {
                let sign = if colour == board.side_to_move() { 1.0 } else { -1.0 };
                for square in board.colored_pieces(colour, piece) {
                    found.set(64 * piece as usize + square.relative_to(colour) as usize, sign);
                    (lead, phase) = (lead + sign, phase + PHASE[piece as usize]);
                }
            }
            found.set(MATERIAL + piece as usize, lead);
        }
        1.0 - phase as f32 / FULL_PHASE as f32
    }

    fn learned(&self, tables: Tables) -> Arc<dyn Learned<Chess>> {
        let step = LEARNED_UNIT * f64::from(PAWN) / f64::from(RESOLUTION);
        let weight = |feature: usize, knot: usize| f64::from(tables.weights[2 * feature + knot]) * step;
        let entry = |piece: usize, square: usize| {
            [0, 1].map(|knot| {
                (weight(64 * piece + square, knot) + weight(MATERIAL + piece, knot)).round() as i64
            })
        };
        let table = std::array::from_fn(|piece| std::array::from_fn(|square| entry(piece, square)));
        Arc::new(Squares { table, approach: APPROACH })
    }

    fn shipped_tables(&self) -> Option<&'static [u8]> {
        None
    }
}
