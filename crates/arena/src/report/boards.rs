//! Boards on a page that has no script.
//!
//! A board is a stack of layers, of which each holds only the squares that a move has changed. To step through a game,
//! each move is a radio button, and the style sheet hides the layers after the one that is checked.

use maud::{Markup, PreEscaped, html};
use plyforge_core::{BoardView, Piece, Tint};
use plyforge_search::AnyPosition;

/// The style sheet has a rule for each of so many rows and columns. A larger board is shown as its position's text.
const LONGEST_SIDE: usize = 64;
/// About so many letters of a caption fit on a line of a small screen.
const LINE: usize = 40;

/// What is drawn at one place.
#[derive(Clone, Debug, PartialEq, Eq)]
enum Square {
    /// A coordinate, or nothing, outside the board.
    Label(String),
    Empty(String),
    Piece(Piece),
}

const NOTHING: &Square = &Square::Label(String::new());

/// A position as it is drawn, with the labels as its first row and column.
#[derive(Default)]
struct Frame {
    rows: Vec<Vec<Square>>,
    caption: String,
}

impl Frame {
    fn of(position: &AnyPosition) -> Frame {
        match position.view().filter(|view| view.rows.len().max(view.columns.len()) < LONGEST_SIDE) {
            Some(view) => Frame { rows: squares(&view), caption: view.caption.unwrap_or_default() },
            None => Frame { rows: Vec::new(), caption: position.text() },
        }
    }

    fn at(&self, row: usize, column: usize) -> &Square {
        self.rows.get(row).and_then(|squares| squares.get(column)).unwrap_or(NOTHING)
    }

    fn width(&self) -> usize {
        self.rows.first().map_or(0, Vec::len)
    }

    /// The layer that turns `before` into this frame.
    fn over(&self, before: &Frame) -> Markup {
        let (rows, columns) = (self.rows.len().max(before.rows.len()), self.width().max(before.width()));
        let places = (0..rows).flat_map(|row| (0..columns).map(move |column| (row, column)));
        html! {
            p {
                @for (row, column) in places.filter(|&(row, column)| self.at(row, column) != before.at(row, column)) {
                    @let place = format!("r{row} c{column}");
                    @match self.at(row, column) {
                        Square::Label(text) => i class={ (place) " l" } { (text) },
                        Square::Empty(text) => i class=(place) { (text) },
                        Square::Piece(piece) => i class={ (place) " " (class(piece.tint)) } { (piece.letter) },
                    }
                }
                @if self.caption != before.caption { b { (self.caption) } }
            }
        }
    }
}

fn squares(view: &BoardView) -> Vec<Vec<Square>> {
    let square = |row: usize, column: usize| {
        let mark = view.marks.as_ref().map(|marks| marks[row][column].as_str());
        match (view.squares[row][column], mark) {
            (Some(piece), _) => Square::Piece(piece),
            (None, Some("")) => NOTHING.clone(),
            (None, None | Some(".")) => Square::Empty(String::new()),
            (None, Some(mark)) => Square::Empty(mark.to_owned()),
        }
    };
    let heading = [String::new()].into_iter().chain(view.columns.clone()).map(Square::Label).collect();
    let row = |(row, label): (usize, &String)| {
        let squares = (0..view.columns.len()).map(|column| square(row, column));
        [Square::Label(label.clone())].into_iter().chain(squares).collect()
    };
    [heading].into_iter().chain(view.rows.iter().enumerate().map(row)).collect()
}

/// One letter, because a page may have a million of them.
fn class(tint: Tint) -> char {
    match tint {
        Tint::Black => 'k',
        Tint::Red => 'r',
        Tint::Yellow => 'y',
        Tint::Green => 'g',
        Tint::Blue => 'b',
        _ => 'w',
    }
}

/// The size that holds each of the frames, and the colour of the board, as the style sheet reads them.
fn variables(frames: &[Frame], position: &AnyPosition) -> String {
    let most = |measure: fn(&Frame) -> usize| frames.iter().map(measure).max().unwrap_or(0);
    let lines = most(|frame| frame.caption.lines().map(|line| line.chars().count().div_ceil(LINE)).sum());
    let (rows, columns) = (most(|frame| frame.rows.len()), most(Frame::width));
    let ground = match position.view().and_then(|view| view.background) {
        Some(Tint::Green) => ";--ground:#3d9c66",
        Some(Tint::Blue) => ";--ground:#8db8f0",
        _ => "",
    };
    // A position without a board is only its caption, which needs the width of one.
    format!("--rows:{rows};--columns:{};--lines:{lines}{ground}", if columns == 0 { 10 } else { columns })
}

/// The style sheet of a page that has boards.
pub(super) fn style() -> Markup {
    let place = |at: usize| format!(".r{at}{{grid-row:{0}}}.c{at}{{grid-column:{0}}}", at + 1);
    html! { style { (PreEscaped(include_str!("boards.css"))) (PreEscaped(String::from_iter((0..LONGEST_SIDE).map(place)))) } }
}

/// The board of a position or, if a move is given, the board after it, on which the changes are marked.
pub(super) fn board(position: &AnyPosition, mv: Option<&str>) -> Markup {
    let mut after = position.clone();
    let is_played = mv.is_some_and(|mv| after.play_on(mv).is_ok());
    let frames = Vec::from_iter([position].into_iter().chain(is_played.then_some(&after)).map(Frame::of));
    html! {
        .board role="img" aria-label=(after.text()) style=(variables(&frames, position)) {
            (frames[0].over(&Frame::default()))
            @if let [before, after] = &frames[..] { (after.over(before)) }
        }
    }
}

/// The game that led to a position, to be stepped through by its buttons or by the arrow keys.
pub(super) fn stepped_game(last: &AnyPosition) -> Markup {
    let frames = Vec::from_iter((0..=last.plies()).map(|plies| Frame::of(&last.state_at(plies))));
    html! {
        form.game style=(variables(&frames, last)) {
            (frames[0].over(&Frame::default()))
            label { input type="radio" name="m" checked; "start" }
            @for (pair, name) in frames.windows(2).zip(last.move_names()) {
                (pair[1].over(&pair[0]))
                label { input type="radio" name="m"; (name) }
            }
        }
    }
}
