//! The board in the terminal, and what is said of the cube and the score.

use plyforge_core::{BoardView, Piece, Seat, Tint};
use serde::Serialize;

use crate::board::{BAR, OFF, Side};
use crate::ids::xgid;
use crate::stakes::Scoring;
use crate::state::{Stage, State};

pub(crate) const SIDES: [(&str, char, Tint); 2] = [("White", 'O', Tint::White), ("Black", 'X', Tint::Black)];

pub(crate) fn side_name(seat: Seat) -> &'static str {
    SIDES[seat.index() % 2].0
}

pub(crate) fn points(count: u32) -> String {
    format!("{count} point{}", if count == 1 { "" } else { "s" })
}

/// White's home is at the bottom right. The points have the numbers of the side on roll.
pub(crate) fn view(state: &State) -> BoardView {
    let is_white = state.seat == Seat::FIRST;
    let sides = state.sides();
    let half = (1..BAR).flat_map(|point| sides.map(|side| usize::from(side[point]))).fold(5, usize::max);
    // White's point, and the height on it, unless this is the bar.
    let spot = |row: usize, column: usize| {
        let across = (column - usize::from(column > 6)) as u8;
        (column != 6).then(|| {
            if row < half { (13 + across, row) } else { (12 - across, (2 * half).saturating_sub(row)) }
        })
    };
    let mut view = BoardView::grid(2 * half + 2, 13, |row, column| {
        let (point, height) = if row <= 2 * half { spot(row, column)? } else { return None };
        let counts = [sides[0][point], sides[1][BAR - point]];
        let seat = counts.iter().position(|&count| usize::from(count) > height)?;
        Some(Piece::new(Seat::new(seat), SIDES[seat].1, SIDES[seat].2))
    });
    let number = |row, column| {
        spot(row, column)
            .map_or(String::new(), |(point, _)| if is_white { point } else { BAR - point }.to_string())
    };
    let mark = |row: usize, column: usize| match column {
        _ if row > 2 * half => number(row, column),
        6 => "|".to_owned(),
        _ => if row == half { "" } else { "." }.to_owned(),
    };
    view.marks =
        Some((0..2 * half + 2).map(|row| (0..13).map(|column| mark(row, column)).collect()).collect());
    view.columns = (0..13).map(|column| number(0, column)).collect();
    view.rows.fill(String::new());
    let count = |((name, letter, _), side): (&(&str, char, Tint), Side)| {
        format!("{name} ({letter}): {} pips, {} on the bar, {} off", side.pips(), side[BAR], side[OFF])
    };
    let dice = state.dice.map(|[high, low]| format!("The dice show {high}{low}."));
    let stakes = state.stakes.has_cube().then(|| [xgid::write(state), stakes(state)]);
    let lines = SIDES.iter().zip(sides).map(count).chain(stakes.into_iter().flatten()).chain(dice);
    (view.background, view.caption) = (Some(Tint::Green), Some(lines.collect::<Vec<_>>().join("\n")));
    view
}

/// The score and the cube, in two sentences.
fn stakes(state: &State) -> String {
    let (stakes, [white, black]) = (state.stakes, state.score());
    let scoring = match stakes.scoring {
        Scoring::Match(length) => format!("Match to {length}: White {white}, Black {black}."),
        Scoring::Money { jacoby: true, beavers: true } => {
            "For money, with the Jacoby rule and beavers.".into()
        }
        Scoring::Money { jacoby: true, .. } => "For money, with the Jacoby rule.".into(),
        Scoring::Money { beavers: true, .. } => "For money, with beavers.".into(),
        _ => "For money.".into(),
    };
    let value = stakes.cube.value();
    let cube = match (result(state), stakes.cube.owner) {
        (Some(result), _) => result,
        _ if state.stage == Stage::Doubled => format!("{} doubles to {}.", side_name(state.seat), 2 * value),
        _ if stakes.is_crawford => "This is the Crawford game, in which nobody doubles.".into(),
        (_, Some(owner)) => format!("{} owns the cube at {value}.", side_name(owner)),
        (_, None) => format!("The cube is in the middle at {value}."),
    };
    format!("{scoring} {cube}")
}

fn result(state: &State) -> Option<String> {
    state.result().map(|(winner, won)| format!("{} wins {}.", side_name(winner), points(won)))
}

/// The cube and the score for programs. `docs/backgammon.md` explains the fields.
#[derive(Serialize)]
pub(crate) struct Facts {
    xgid: String,
    cube: u32,
    cube_owner: Option<Seat>,
    doubled: bool,
    match_length: Option<u8>,
    score: [u32; 2],
    crawford: bool,
    jacoby: bool,
    beavers: bool,
    result: Option<String>,
}

impl Facts {
    pub fn of(state: &State) -> Option<Facts> {
        let stakes = state.stakes;
        stakes.has_cube().then(|| Facts {
            xgid: xgid::write(state),
            cube: stakes.cube.value(),
            cube_owner: stakes.cube.owner,
            doubled: state.stage == Stage::Doubled,
            match_length: stakes.scoring.length(),
            score: state.score(),
            crawford: stakes.is_crawford,
            jacoby: stakes.scoring.has_jacoby(),
            beavers: stakes.scoring.has_beavers(),
            result: result(state),
        })
    }
}
