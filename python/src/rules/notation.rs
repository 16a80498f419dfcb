//! The positions, the moves and the board of a game that is written in Python, as text.

use plyforge_core::{BoardView, InputError, Notation, Piece, Result, Seat, Tint, Turn, quoted};
use pyo3::prelude::*;

use super::game::PythonGame;
use super::interpreter::with_python;
use super::state::{Move, State};

/// Each seat's colour.
pub const TINTS: [Tint; 4] = [Tint::Red, Tint::Blue, Tint::Yellow, Tint::Green];

/// A `Cell` of `plyforge._board`.
#[derive(FromPyObject)]
pub struct Cell {
    pub text: String,
    pub seat: Option<usize>,
    pub is_piece: bool,
    /// The index, among the legal moves, of the one that a click makes.
    #[pyo3(attribute("move"))]
    pub click: Option<usize>,
}

/// The rows of a board, with None for a gap.
pub type Rows = Vec<Vec<Option<Cell>>>;

impl PythonGame {
    /// The answer of the author's `board`.
    pub fn rows(&self, state: &State) -> Rows {
        let moves = if matches!(state.turn, Turn::Seat(_)) { &self.legal(state).moves[..] } else { &[] };
        with_python(|py| self.ask_adapter(py, "cells", (&state.value, moves))?.extract())
    }

    /// The view of those rows. Where no column has two moves, as with pits, the columns are labelled by their moves.
    pub fn view_of(&self, state: &State, rows: &Rows) -> BoardView {
        let piece = |row: usize, column: usize| {
            let cell = rows[row][column].as_ref().filter(|cell| cell.is_piece)?;
            cell.seat
                .zip(cell.text.chars().next())
                .map(|(seat, it)| Piece::new(Seat::new(seat), it, TINTS[seat]))
        };
        let mut view = BoardView::grid(rows.len(), rows[0].len(), piece);
        let mark = |cell: &Option<Cell>| match cell {
            Some(cell) if cell.text.is_empty() => ".".to_owned(),
            Some(cell) => cell.text.clone(),
            None => String::new(),
        };
        let is_plain =
            |cell: &Option<Cell>| cell.as_ref().is_some_and(|it| it.is_piece || it.text.is_empty());
        if !rows.iter().flatten().all(is_plain) {
            view.marks = Some(rows.iter().map(|row| row.iter().map(mark).collect()).collect());
        }
        if self.labels_columns_by_moves {
            let label = |column: usize| {
                let click = rows.iter().find_map(|row| row[column].as_ref()?.click);
                click.map_or(String::new(), |index| self.write_move(state, self.legal(state).moves[index]))
            };
            view.columns = (0..view.columns.len()).map(label).collect();
            view.rows.fill(String::new());
        }
        view
    }
}

impl Notation for PythonGame {
    fn write_move(&self, state: &State, mv: Move) -> String {
        with_python(|py| self.ask_adapter(py, "move_name", (&state.value, mv))?.extract())
    }

    fn write_position(&self, state: &State) -> String {
        with_python(|py| self.ask_adapter(py, "position", (&state.value,))?.extract())
    }

    fn read_position(&self, text: &str) -> Result<State> {
        with_python(|py| match self.ask_adapter(py, "read_position", (text,)) {
            Ok(value) => self.state(value, 0).map(Ok),
            Err(error) if error.is_instance_of::<crate::errors::InputError>(py) => {
                Ok(Err(InputError::new(error.value(py).to_string()).at(quoted(text))))
            }
            Err(other) => Err(other),
        })
    }

    fn spec(&self) -> String {
        self.spec.clone()
    }

    fn seat_name(&self, seat: Seat) -> String {
        self.seat_names[seat.index()].clone()
    }

    fn view(&self, state: &State) -> Option<BoardView> {
        self.has_board.then(|| self.view_of(state, &self.rows(state)))
    }
}
