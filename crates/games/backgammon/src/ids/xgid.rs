//! eXtreme Gammon's XGID: a letter for each stack as White sees the board, with White's in capitals, and then nine
//! fields for the cube, its owner, the turn, the dice, the two scores, the rules, the match's length and the highest cube.

use plyforge_core::{Result, Seat, bail, ensure, input_error, quoted};

use crate::board::{BAR, Side, completed};
use crate::stakes::{Cube, HIGHEST_LIMIT, Scoring, Stakes, USUAL_LIMIT};
use crate::state::{Move, Stage, State};

const LABEL: &str = "XGID=";

fn sign(seat: Seat) -> i32 {
    if seat == Seat::FIRST { 1 } else { -1 }
}

pub(crate) fn write(state: &State) -> String {
    let ([white, black], stakes) = (state.sides(), state.stakes);
    let stack = |place: u8| {
        let counts =
            [if place > 0 { white[place] } else { 0 }, if place < BAR { black[BAR - place] } else { 0 }];
        match counts {
            [0, 0] => '-',
            [0, count] => char::from(b'a' + count - 1),
            [count, _] => char::from(b'A' + count - 1),
        }
    };
    let dice = match state.dice {
        Some([high, low]) => format!("{high}{low}"),
        None if matches!(state.stage, Stage::Doubled | Stage::Dropped) => "D".to_owned(),
        None => "00".to_owned(),
    };
    let rules = u8::from(stakes.is_crawford || stakes.scoring.has_jacoby())
        + 2 * u8::from(stakes.scoring.has_beavers());
    let Stakes { cube: Cube { level, owner }, score: [first, second], limit, .. } = stakes;
    let (board, length) = (String::from_iter((0..=BAR).map(stack)), stakes.scoring.length().unwrap_or(0));
    let (owner, turn) = (owner.map_or(0, sign), sign(state.seat));
    format!("{LABEL}{board}:{level}:{owner}:{turn}:{dice}:{first}:{second}:{rules}:{length}:{limit}")
}

/// The XGID that a text begins with, without its label, and the rest of the text.
pub(crate) fn split(text: &str) -> Option<(&str, &str)> {
    let text = text.trim_start();
    let has_label = text.get(..4).is_some_and(|start| start.eq_ignore_ascii_case("xgid"))
        && text[4..].starts_with(['=', ':', ' ']);
    let text = if has_label { text[4..].trim_start_matches(['=', ':', ' ']) } else { text };
    let (id, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
    (has_label || id.matches(':').count() > 4).then_some((id.trim_end_matches([',', ';', '.']), rest))
}

/// White's checkers and Black's.
fn read_board(text: &str) -> Result<[Side; 2]> {
    let malformed = || input_error!("an XGID's board is 26 of -, A-O and a-o, unlike {}", quoted(text));
    if text.len() != usize::from(BAR) + 1 {
        return Err(malformed());
    }
    let [mut white, mut black] = [Side::default(); 2];
    for (letter, place) in text.bytes().zip(0..) {
        match letter {
            b'-' => {}
            b'A'..=b'P' if place > 0 => white[place] = letter - b'A' + 1,
            b'a'..=b'p' if place < BAR => black[BAR - place] = letter - b'a' + 1,
            _ => return Err(malformed()),
        }
    }
    Ok([white, black])
}

/// Reads an XGID without its label. Old ones lack the last field.
pub(crate) fn read(text: &str) -> Result<State> {
    let fields = Vec::from_iter(text.split(':').take(12));
    let [board, level, owner, turn, dice, first, second, rules, length, ref rest @ ..] = fields[..] else {
        bail!("an XGID has ten fields with colons between them, and {} has {}", quoted(text), fields.len())
    };
    ensure!(rest.len() < 2, "an XGID has ten fields, and {} has more", quoted(text));
    let number = |name: &str, field: &str, most: u32| {
        let number = field.parse().ok().filter(|&number| number <= most);
        number.ok_or_else(|| input_error!("an XGID's {name} is from 0 to {most}, not {}", quoted(field)))
    };
    let seat_of = |name: &str, field: &str| match field {
        "1" => Ok(Seat::FIRST),
        "-1" => Ok(Seat::SECOND),
        _ => Err(input_error!("an XGID's {name} is 1 or -1, not {}", quoted(field))),
    };
    let seat = seat_of("turn", turn)?;
    let mut sides = read_board(board)?;
    sides.rotate_left(seat.index());
    let rules = number("field of rules", rules, 3)?;
    let scoring = match number("match length", length, 99_999)? {
        0 | 99_999 => Scoring::Money { jacoby: rules & 1 == 1, beavers: rules & 2 == 2 },
        length => Scoring::of_length(length)?,
    };
    let cube = Cube {
        level: number("cube", level, HIGHEST_LIMIT.into())? as u8,
        owner: if owner == "0" { None } else { Some(seat_of("cube owner", owner)?) },
    };
    let limit = rest.first().map_or(Ok(USUAL_LIMIT.into()), |limit| number("highest cube", limit, 31))?;
    let stakes = Stakes { cube, limit: HIGHEST_LIMIT.min(limit as u8), ..Stakes::new(scoring) };
    let score = [number("score", first, 99_999)?, number("score", second, 99_999)?];
    let state = State::on_roll(completed(sides)?, seat, stakes.at_score(score, rules & 1 == 1)?);

    // The cube's field has its value before any of these doubles.
    let answered = |answers: &[Move]| {
        let after = answers.iter().fold(state.doubled()?, |state, &mv| state.after(mv));
        ensure!(
            after.stakes.cube.level <= HIGHEST_LIMIT,
            "the cube goes no higher than {}",
            1 << HIGHEST_LIMIT
        );
        Ok(after)
    };
    match *dice.to_ascii_uppercase().as_bytes() {
        [b'0', b'0'] | [b'0'] => Ok(state),
        [b'D'] | [b'D', b'D'] => answered(&[]),
        [b'B'] => answered(&[Move::Beaver]),
        [b'R'] => answered(&[Move::Beaver, Move::Raccoon]),
        [a @ b'1'..=b'6', b @ b'1'..=b'6'] => state.rolled([a.max(b) - b'0', a.min(b) - b'0']),
        _ => bail!("an XGID's dice are a roll, 00, D, B or R, not {}", quoted(dice)),
    }
}
