//! The board of a game that is written in Python, for the page.

use plyforge_core::{BoardView, Game, Notation, Seat};
use plyforge_plugin::{BoardUi, Scene, Spot, Token, Way};

use super::game::PythonGame;
use super::notation::{Cell, Rows, TINTS};
use super::state::{Move, State};

/// A grid of squares that hold pieces or text.
pub struct Cells(pub PythonGame);

/// The squares that are no gaps, in the order of their spots, each with its row and its column.
fn squares(rows: &Rows) -> impl Iterator<Item = (usize, usize, &Cell)> {
    let rows = rows.iter().enumerate();
    rows.flat_map(|(row, cells)| {
        (0..).zip(cells).filter_map(move |(column, it)| Some((row, column, it.as_ref()?)))
    })
}

impl Cells {
    fn scene_of(&self, state: &State, rows: &Rows) -> Scene {
        let BoardView { columns, rows: row_labels, .. } = self.0.view_of(state, rows);
        let coordinates = BoardView::grid(rows.len(), columns.len(), |_, _| None);
        let mut scene = Scene {
            look: "cells",
            size: [columns.len() as f64, rows.len() as f64],
            tints: TINTS[..self.0.seats()].to_vec(),
            columns,
            rows: row_labels,
            ..Scene::default()
        };
        for (spot, (row, column, cell)) in squares(rows).enumerate() {
            let owner = cell.seat.filter(|_| cell.is_piece);
            scene.tokens.extend(owner.map(|seat| Token {
                spot,
                seat: Seat::new(seat),
                kind: cell.text.clone(),
            }));
            scene.spots.push(Spot {
                name: coordinates.square_name(row, column),
                at: [column as f64 + 0.5, row as f64 + 0.5],
                kind: "light",
                label: if cell.is_piece { String::new() } else { cell.text.clone() },
                tint: cell.seat.filter(|_| !cell.is_piece).map(|seat| TINTS[seat]),
            });
        }
        scene
    }
}

impl BoardUi<PythonGame> for Cells {
    fn scene(&self, state: &State, _: &[usize]) -> Scene {
        self.scene_of(state, &self.0.rows(state))
    }

    /// A move is made on the squares that name it, or else on those that its own name has.
    fn ways(&self, state: &State, moves: &[Move]) -> Option<Vec<Vec<Way>>> {
        let rows = self.0.rows(state);
        let scene = self.scene_of(state, &rows);
        let mut ways = vec![Vec::new(); moves.len()];
        for (spot, (.., cell)) in squares(&rows).enumerate() {
            if let Some(ways) = cell.click.and_then(|index| ways.get_mut(index)) {
                ways.push(vec![spot]);
            }
        }
        for (ways, &mv) in ways.iter_mut().zip(moves).filter(|(ways, _)| ways.is_empty()) {
            ways.extend(scene.way_of(&self.0.write_move(state, mv)));
        }
        Some(ways)
    }

    /// A scene has no kinds of piece to set up, so a position can only be typed.
    fn arrange(&self, _: &[Token], _: Seat) -> String {
        String::new()
    }
}
