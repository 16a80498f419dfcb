//! A position as a small SVG board, with two moves marked on it.

use itertools::iproduct;
use maud::{Markup, html};
use plyforge_core::{BoardView, Tint};
use plyforge_registry::AnyGame;
use plyforge_search::AnyPosition;

/// The side of a square, and the room for the labels.
const SIDE: usize = 24;
const MARGIN: usize = 32;

type Square = (usize, usize);

#[derive(Clone)]
pub(super) struct Diagram {
    text: String,
    view: Option<BoardView>,
    /// The sign on each piece that has one.
    symbols: Vec<(Square, char)>,
    /// The squares of the played move, and those of the better one.
    moves: [Vec<Square>; 2],
}

fn squares(view: &BoardView) -> impl Iterator<Item = Square> + Clone + use<> {
    iproduct!(0..view.rows.len(), 0..view.columns.len())
}

/// The squares that a move changes. Where it only adds a piece, those that it turns over are not among them.
fn changed(before: &BoardView, after: &BoardView) -> Vec<Square> {
    // A board may grow at its middle, to make room for a high stack.
    let row_after = |row: usize| {
        if row < before.rows.len() / 2 {
            Some(row)
        } else {
            (row + after.rows.len()).checked_sub(before.rows.len())
        }
    };
    let pieces = |(row, column): Square| {
        (before.squares[row][column], row_after(row).and_then(|row| *after.squares.get(row)?.get(column)?))
    };
    let is_any_lifted = squares(before).any(|square| matches!(pieces(square), (Some(_), None)));
    let is_changed = |square: &Square| match pieces(*square) {
        (old, new) if is_any_lifted => old != new,
        (old, new) => old.is_none() && new.is_some(),
    };
    squares(before).filter(is_changed).collect()
}

fn class(tint: Tint) -> String {
    format!("{tint:?}").to_lowercase()
}

impl Diagram {
    pub fn new(game: &AnyGame, position: &AnyPosition, moves: [&str; 2]) -> Diagram {
        let view = position.view();
        let of_move = |name: &str| {
            let mut after = position.clone();
            after.play(name).ok()?;
            Some(changed(view.as_ref()?, &after.view()?))
        };
        let symbols = view.iter().flat_map(|view| {
            let symbol = |(row, column): Square| game.plugin.records.symbol(view.squares[row][column]?);
            squares(view).filter_map(move |square| Some((square, symbol(square)?)))
        });
        let (symbols, moves) = (symbols.collect(), moves.map(|name| of_move(name).unwrap_or_default()));
        Diagram { text: position.text(), view, symbols, moves }
    }

    pub fn draw(&self) -> Markup {
        let Some(view) = &self.view else { return html! { code { (self.text) } } };
        let (width, height) = (SIDE * view.columns.len(), SIDE * view.rows.len());
        let corner = |(row, column): Square| (MARGIN + SIDE * column, SIDE * (row + 1));
        let centre = |square: Square| (corner(square).0 + SIDE / 2, corner(square).1 + SIDE / 2);
        let mark = |(row, column): Square| view.marks.as_ref().map(|marks| marks[row][column].as_str());
        // Without marks of its own, a board is chequered.
        let is_shaded =
            |square: &Square| mark(*square).map_or((square.0 + square.1) % 2 == 1, |mark| !mark.is_empty());
        let shade = |(x, y)| format!("M{x} {y}h{SIDE}v{SIDE}h-{SIDE}z");
        html! {
            svg.diagram role="img" aria-label=(self.text) viewBox=(format!("0 0 {} {}", MARGIN + width + 2, height + SIDE)) {
                rect class={ "ground " (view.background.map(class).unwrap_or_default()) } x=(MARGIN) y=(SIDE) width=(width) height=(height) {}
                path.shade d=(String::from_iter(squares(view).filter(is_shaded).map(corner).map(shade))) {}
                @for (row, label) in view.rows.iter().enumerate().filter(|it| !it.1.is_empty()) {
                    text x=(MARGIN / 2) y=(centre((row, 0)).1) { (label) }
                }
                @for (column, label) in view.columns.iter().enumerate().filter(|it| !it.1.is_empty()) {
                    text x=(centre((0, column)).0) y=(SIDE / 2) { (label) }
                }
                @for square in squares(view) {
                    @let (x, y) = centre(square);
                    @if let Some(piece) = view.squares[square.0][square.1] {
                        g class={ "piece " (class(piece.tint)) } {
                            circle cx=(x) cy=(y) r="10" {}
                            @if let Some((_, symbol)) = self.symbols.iter().find(|it| it.0 == square) {
                                // The selector keeps a chess pawn from becoming an emoji.
                                text x=(x) y=(y) { (symbol) @if !symbol.is_ascii() { "\u{fe0e}" } }
                            }
                        }
                    } @else if let Some(mark) = mark(square).filter(|mark| !["", "."].contains(mark)) {
                        text.mark x=(x) y=(y) { (mark) }
                    }
                }
                @for (squares, (kind, inset)) in self.moves.iter().zip([("played", 1), ("better", 3)]) {
                    @for (x, y) in squares.iter().copied().map(corner) {
                        rect class=(kind) x=(x + inset) y=(y + inset) width=(SIDE - 2 * inset) height=(SIDE - 2 * inset) {}
                    }
                }
            }
            @if let Some(caption) = &view.caption { small { (caption) } }
        }
    }
}
