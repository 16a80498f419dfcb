//! A position drawn as text, with a terminal's colours.

use anstyle::{Ansi256Color, Color, Style};
use plyforge_analysis::words;
use plyforge_core::{BoardView, Piece, Tint};
use plyforge_registry::AnyGame;
use plyforge_search::AnyPosition;

/// The board, if the game has one, and who is to move.
pub fn position(game: &AnyGame, position: &AnyPosition) -> String {
    let drawn = position.view().map_or_else(|| position.text(), |view| board(&view, position));
    format!("{drawn}\n{}", words::status(game, position))
}

/// The same without colours.
pub fn plain(game: &AnyGame, at: &AnyPosition) -> String {
    anstream::adapter::strip_str(&position(game, at)).to_string()
}

/// Pieces keep their letters, so the board can be read without its colours. The square of the last
/// move is in brackets, and the squares of legal moves have a `+`.
fn board(view: &BoardView, position: &AnyPosition) -> String {
    let (legal, mut before) = (position.legal_moves(), position.clone());
    let before =
        before.undo().then(|| before.view()).flatten().filter(|before| before.rows.len() == view.rows.len());
    let margin = view.rows.iter().map(String::len).max().unwrap_or(0);
    let ground = Style::new().bg_color(view.background.map(|tint| colour(tint, true)));
    let square = |row: usize, column: usize| match view.squares[row][column] {
        Some(Piece { letter, tint, .. }) => {
            let is_new = before.as_ref().is_some_and(|before| before.squares[row][column].is_none());
            let is_dark = matches!(tint, Tint::Black | Tint::Red);
            let ink = colour(if is_dark { Tint::White } else { Tint::Black }, false);
            let style = Style::new().bg_color(Some(colour(tint, false))).fg_color(Some(ink)).bold();
            let (left, right) = if is_new { ('(', ')') } else { (' ', ' ') };
            format!("{style}{left}{letter}{right}{style:#}")
        }
        None => {
            let is_move = !view.rows[row].is_empty() && legal.contains(&view.square_name(row, column));
            let mark =
                view.marks.as_ref().map_or(if is_move { "+" } else { "." }, |marks| &marks[row][column]);
            let style = ground.fg_color(view.background.map(|_| colour(Tint::White, false)));
            format!("{style}{mark:^3}{style:#}")
        }
    };
    let labels: String = view.columns.iter().map(|label| format!("{label:^3}")).collect();
    let mut lines = vec![format!("{:margin$} {}", "", labels.trim_end())];
    for (row, label) in view.rows.iter().enumerate() {
        let squares: String = (0..view.columns.len()).map(|column| square(row, column)).collect();
        lines.push(format!("{label:>margin$} {squares}"));
    }
    lines.extend(view.caption.clone());
    lines.join("\n")
}

/// From the fixed part of the palette, which a terminal's theme does not change.
fn colour(tint: Tint, is_ground: bool) -> Color {
    let index = match tint {
        Tint::Black => 16,
        Tint::Red => 160,
        Tint::Yellow => 220,
        Tint::Green if is_ground => 28,
        Tint::Green => 40,
        Tint::Blue if is_ground => 19,
        Tint::Blue => 39,
        _ => 231,
    };
    Ansi256Color(index).into()
}
