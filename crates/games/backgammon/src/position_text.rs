//! A position as text. Without the cube it is a Position ID, then the dice if they are rolled, and `black` if that
//! side is to move. With the cube it is a Position ID and a Match ID, and then words for what those cannot say.

use plyforge_core::{InputError, Result, Seat, input_error, quoted};
use plyforge_plugin::PositionLines;

use crate::ids::{match_id, position_id, xgid};
use crate::stakes::{HIGHEST_LIMIT, Scoring, Stakes, USUAL_LIMIT};
use crate::state::{Move, Stage, State};

/// What GNU Backgammon prints around its IDs.
const LABELS: [&str; 9] =
    ["", "gnu", "backgammon", "gnubg", "gnubgid", "position", "match", "id", "gnubg-id"];
const SIDES: [&str; 2] = ["white", "black"];
/// The side on roll has chosen not to double.
const NO_DOUBLE: &str = "roll";
const BEAVERS: [&str; 2] = ["beavers=no", "beavers=yes"];
const LIMIT: &str = "limit=";

/// Reads `31`, `13`, `3-1`, `3 1` or `31:`, and keeps the order of the dice.
pub(crate) fn read_dice(text: &str) -> Option<[u8; 2]> {
    match *text.trim().trim_end_matches(':').as_bytes() {
        [a @ b'1'..=b'6', b @ b'1'..=b'6'] | [a @ b'1'..=b'6', b'-' | b' ', b @ b'1'..=b'6'] => {
            Some([a - b'0', b - b'0'])
        }
        _ => None,
    }
}

/// The same with the higher die first.
pub(crate) fn read_roll(text: &str) -> Result<[u8; 2]> {
    read_dice(text).map(|[a, b]| [a.max(b), a.min(b)]).ok_or_else(|| no_roll(text))
}

fn no_roll(text: &str) -> InputError {
    input_error!("{} is not a roll, which is two dice from 1 to 6, such as 31", quoted(text))
}

/// The text of a state in a game with this scoring.
pub(crate) fn write(scoring: Scoring, state: &State) -> String {
    let (board, stakes) = (position_id::write(&state.own, &state.other), state.stakes);
    if !stakes.has_cube() {
        // The starting position alone is the start of a game, so if it comes again it names its side.
        let dice = state.dice.map(|[high, low]| format!(" {high}{low}")).unwrap_or_default();
        let recurs = state.has_starting_board() && state.dice.is_none() && state.stage != Stage::Opening;
        let side = (state.seat == Seat::SECOND || recurs).then(|| format!(" {}", SIDES[state.seat.index()]));
        return board + &dice + &side.unwrap_or_default();
    }
    let has_declined = state.stage == Stage::Dice
        && state.dice.is_none()
        && state.result().is_none()
        && stakes.may_double(state.seat);
    let beavers = stakes.scoring.has_beavers();
    let words = [
        Some(format!("{board}:{}", match_id::write(state))),
        has_declined.then(|| NO_DOUBLE.to_owned()),
        (stakes.scoring.length().is_none() && beavers != scoring.has_beavers())
            .then(|| BEAVERS[usize::from(beavers)].to_owned()),
        (stakes.limit != USUAL_LIMIT).then(|| format!("{LIMIT}{}", 1 << stakes.limit)),
    ];
    Vec::from_iter(words.into_iter().flatten()).join(" ")
}

/// What follows the IDs.
#[derive(Default)]
struct Words {
    seat: Option<Seat>,
    dice: Option<[u8; 2]>,
    has_declined: bool,
    beavers: Option<bool>,
    limit: Option<u8>,
}

impl Words {
    /// Any other word ends them, unless it stands where dice are `expected`: then it is a bad roll.
    fn read<'a>(words: impl Iterator<Item = &'a str>, are_dice_expected: bool) -> Result<Words> {
        let mut read = Words::default();
        for word in words.take_while(|word| !word.starts_with([';', '#'])) {
            let among = |names: [&str; 2]| names.iter().position(|name| name.eq_ignore_ascii_case(word));
            if let Some(index) = among(SIDES) {
                read.seat.get_or_insert(Seat::new(index));
            } else if let Some(index) = among(BEAVERS) {
                read.beavers = Some(index == 1);
            } else if word == NO_DOUBLE {
                read.has_declined = true;
            } else if let Some(value) = word.strip_prefix(LIMIT) {
                let level = (0..=HIGHEST_LIMIT).find(|level| value.parse() == Ok(1 << level));
                read.limit =
                    Some(level.ok_or_else(|| input_error!("{} is no value of the cube", quoted(value)))?);
            } else if read.dice.is_none() && (are_dice_expected || read_dice(word).is_some()) {
                read.dice = Some(read_roll(word)?);
            } else {
                break;
            }
        }
        Ok(read)
    }

    /// Dice that the IDs have go before these.
    fn apply(&self, state: State) -> Result<State> {
        match self.dice {
            Some(dice) if state.dice.is_none() => state.rolled(dice),
            _ if self.has_declined && state.stage == Stage::MayDouble => Ok(state.after(Move::NoDouble)),
            _ => Ok(state),
        }
    }
}

fn without_labels(text: &str) -> impl Iterator<Item = &str> {
    let is_label =
        |word: &str| LABELS.iter().any(|label| label.eq_ignore_ascii_case(word.trim_end_matches(':')));
    let words = text.split_whitespace().map(move |word| match word.split_once(':') {
        Some((label, rest)) if is_label(label) => rest,
        _ => word,
    });
    words.map(|word| word.trim_end_matches(',')).filter(move |word| !is_label(word))
}

/// Reads a position of a game with this scoring, which a Match ID or an XGID overrules.
pub(crate) fn read(scoring: Scoring, text: &str) -> Result<State> {
    if let Some((id, rest)) = xgid::split(text) {
        return Words::read(rest.split_whitespace(), false)?.apply(xgid::read(id)?);
    }
    let mut words = without_labels(text).peekable();
    let first = words.next().unwrap_or_default();
    let (board, of_match) = match first.split_once(':') {
        Some((board, of_match)) if !of_match.is_empty() => (board, Some(of_match)),
        _ if match_id::is_match_id(first) && words.peek().is_some() => (first, words.next()),
        _ => (first.trim_end_matches(':'), words.next_if(|word| match_id::is_match_id(word))),
    };
    let (board, of_match) = match of_match {
        Some(second) if match_id::is_match_id(board) && second.len() > board.len() => (second, Some(board)),
        _ => (board, of_match),
    };
    let sides = position_id::read(board)?;
    let words = Words::read(words, of_match.is_none())?;
    if let Some(id) = of_match {
        let beavers = words.beavers.unwrap_or(scoring.has_beavers());
        return words.apply(match_id::read(
            id,
            sides,
            words.seat,
            beavers,
            words.limit.unwrap_or(USUAL_LIMIT),
        )?);
    }
    let state = State::on_roll(sides, words.seat.unwrap_or(Seat::FIRST), Stakes::new(scoring));
    let is_opening = state.has_starting_board() && words.seat.is_none();
    words.apply(if is_opening { State::opening(state.stakes) } else { state })
}

/// GNU Backgammon prints its two IDs on a line each.
pub(crate) struct IdLines;

impl PositionLines for IdLines {
    fn is_unfinished_board(&self, lines: &str) -> bool {
        lines.to_lowercase().contains("position id") && !self.continues_board(lines)
    }

    fn continues_board(&self, line: &str) -> bool {
        line.to_lowercase().contains("match id")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const BOARD: &str = "XGID=-b---BD-B---eE---c-e----B-";

    fn state(text: &str) -> State {
        read(Scoring::Cubeless, text).unwrap()
    }

    #[test]
    fn an_xgid_and_the_ids_that_gnubg_gives_for_it_are_the_same_position() {
        for (fields, ids) in [
            (":0:0:-1:64:0:0:0:5:10", "sGfwATDgc/ABMA:MAGzAAAAAAAE"),
            (":1:1:1:00:1:3:0:5:10", "4HPwATCwZ/ABMA:UQmgADAACAAE"),
            (":1:-1:-1:00:1:3:0:5:10", "sGfwATDgc/ABMA:AQGgADAACAAE"),
            (":0:0:1:00:0:0:1:0:10", "4HPwATCwZ/ABMA:cAkAAAAAAAAA"),
        ] {
            let xgid = format!("{BOARD}{fields}");
            assert_eq!(write(Scoring::Cubeless, &state(&xgid)), ids);
            assert_eq!(xgid::write(&state(ids)), xgid);
        }
    }

    #[test]
    fn every_field_of_an_xgid_survives_our_text() {
        for fields in [":0:0:1:D:4:2:0:7:10", ":0:0:-1:21:6:2:1:7:10", ":2:-1:-1:00:12:30:3:0:6"] {
            let xgid = format!("{BOARD}{fields}");
            assert_eq!(xgid::write(&state(&write(Scoring::Cubeless, &state(&xgid)))), xgid);
        }
        let beavered = state(&format!("{BOARD}:0:0:1:B:0:0:2:0:10"));
        assert_eq!(xgid::write(&beavered), format!("{BOARD}:2:-1:1:00:0:0:2:0:10"));
    }

    #[test]
    fn ids_are_read_with_the_labels_that_they_are_pasted_with() {
        let ids = state("4HPwATDgc/ABMA:QYkqASAAIAAA");
        assert_eq!(
            (ids.dice, ids.stakes.score, ids.stakes.scoring),
            (Some([5, 2]), [4, 2], Scoring::Match(9))
        );
        for text in [
            "4HPwATDgc/ABMA QYkqASAAIAAA",
            "QYkqASAAIAAA:4HPwATDgc/ABMA",
            "GNUbg ID: 4HPwATDgc/ABMA:QYkqASAAIAAA",
            "Position ID: 4HPwATDgc/ABMA Match ID: QYkqASAAIAAA",
            "Position ID:4HPwATDgc/ABMA, Match ID:QYkqASAAIAAA",
            " GNU Backgammon  Position ID: 4HPwATDgc/ABMA\n      Match ID   : QYkqASAAIAAA",
        ] {
            assert_eq!(state(text), ids, "{text}");
        }
        let bare = "-b---BD-B---eE---c-e----B-:0:0:1:52:0:0:0:5";
        assert_eq!(state(bare), state(&format!("xgid = {bare}:10 a note")));
    }

    #[test]
    fn a_position_id_alone_has_no_cube() {
        assert_eq!(write(Scoring::Cubeless, &state("4HPwATDgc/ABMA")), "4HPwATDgc/ABMA");
        assert_eq!(write(Scoring::Cubeless, &state("4HPwATDgc/ABMA white 25 more")), "4HPwATDgc/ABMA 52");
    }

    #[test]
    fn an_impossible_position_or_roll_is_refused_with_the_reason() {
        for (text, reason) in [
            ("4HPwATDgc/ABM", "not a Position ID"),
            ("//////////////", "more than 15"),
            ("AAAAAAAAAAAAAA", "already borne"),
            ("AQAAAAAAAgAAAA", "both sides are on the mover's point 24"),
            ("4HPwATDgc/ABMA 71", "'71' is not a roll"),
            ("4HPwATDgc/ABMA black rolled=31", "is not a roll"),
            ("4HPwATDgc/ABMA:cIkF", "not a Match ID"),
            ("XGID=-b---BD-B:0:0:1:52:0:0:0:5:10", "board is 26"),
            (&format!("{BOARD}:0:0:1:52"), "has 5"),
            (&format!("{BOARD}:0:0:1:52:5:0:0:5:10"), "over at the score 5-0"),
            (&format!("{BOARD}:0:0:1:52:0:0:0:99:10"), "at most 64 points"),
            (&format!("{BOARD}:1:-1:1:D:0:0:0:5:10"), "does not have the cube"),
        ] {
            let error = read(Scoring::Cubeless, text).unwrap_err().to_string();
            assert!(error.contains(reason), "{text}: {error}");
        }
    }
}
