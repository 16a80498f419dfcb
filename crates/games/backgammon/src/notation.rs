//! A position is a Position ID, then the dice if they are rolled, and `black` if that side is to move.

use plyforge_core::{
    BoardView, Game, InputError, Notation, Piece, Result, Seat, Tint, bail, input_error, quoted,
};

use crate::board::{BAR, CHECKERS, OFF, Side};
use crate::{ABOUT, Backgammon, Move, State, id, steps};

pub(crate) const SIDES: [(&str, char, Tint); 2] = [("White", 'O', Tint::White), ("Black", 'X', Tint::Black)];

/// Reads `31`, `13`, `3-1`, `3 1` or `31:`.
pub(crate) fn read_roll(text: &str) -> Option<[u8; 2]> {
    match *text.trim().trim_end_matches(':').as_bytes() {
        [a @ b'1'..=b'6', b @ b'1'..=b'6'] | [a @ b'1'..=b'6', b'-' | b' ', b @ b'1'..=b'6'] => {
            Some([a.max(b) - b'0', a.min(b) - b'0'])
        }
        _ => None,
    }
}

fn no_roll(text: &str) -> InputError {
    input_error!("{} is not a roll, which is two dice from 1 to 6, such as 31", quoted(text))
}

fn is_start(state: &State) -> bool {
    state.own == Side::start() && state.other == state.own && state.dice.is_none()
}

impl Notation for Backgammon {
    fn write_move(&self, state: &State, mv: Move) -> String {
        match mv {
            Move::Roll([high, low]) => format!("{high}{low}"),
            Move::Play(play) => steps::write(state, play),
        }
    }

    fn read_move(&self, state: &State, text: &str) -> Result<Move> {
        match (state.dice, read_roll(text)) {
            (Some(dice), _) => steps::read(state, dice, text),
            (None, Some([a, b])) if a == b && state.is_opening => {
                bail!("the first roll of a game is never a double")
            }
            (None, roll) => roll.map(Move::Roll).ok_or_else(|| no_roll(text)),
        }
    }

    /// The starting position alone is the start of a game, so if it comes again it names its side.
    fn write_position(&self, state: &State) -> String {
        let dice = state.dice.map(|[high, low]| format!(" {high}{low}")).unwrap_or_default();
        let is_named = state.seat == Seat::SECOND || is_start(state) && !state.is_opening;
        let side = is_named.then(|| format!(" {}", self.seat_name(state.seat).to_lowercase()));
        id::write(&state.own, &state.other) + &dice + &side.unwrap_or_default()
    }

    /// Whatever follows the side is ignored, as is all of a Match ID but its dice.
    fn read_position(&self, text: &str) -> Result<State> {
        let mut words = text.split_whitespace().peekable();
        let first = words.next().unwrap_or_default();
        let (position, of_match) =
            first.split_once(':').map_or((first, None), |(position, rest)| (position, Some(rest)));
        let [own, other] = id::read(position)?;
        let of_match = of_match.or_else(|| words.next_if(|word| id::dice_of_match(word).is_some()));
        let of_match = match of_match.map(|text| (text, id::dice_of_match(text))) {
            None | Some((_, Some([0, 0]))) => None,
            Some((_, Some([a, b]))) => Some(format!("{a}{b}")),
            Some((text, None)) => bail!("{} is not a Match ID", quoted(text)),
        };
        // The side comes after the dice, or before them. Anything else in the dice's place is a bad roll.
        let side = |word: &str| SIDES.iter().position(|side| side.0.eq_ignore_ascii_case(word));
        let named = words.next_if(|word| side(word).is_some()).and_then(side);
        let roll = of_match.as_deref().or_else(|| words.next_if(|word| !word.starts_with([';', '#'])));
        let dice = roll.map(|roll| read_roll(roll).ok_or_else(|| no_roll(roll))).transpose()?;
        let named = named.or_else(|| words.next().and_then(side));
        if dice.is_some() && other[OFF] == CHECKERS {
            bail!("impossible position: the game is over, so there are no dice");
        }
        let state = State { own, other, seat: Seat::new(named.unwrap_or(0)), dice, is_opening: false };
        Ok(State { is_opening: is_start(&state) && named.is_none(), ..state })
    }

    /// The steps of a play belong together, so commas are not needed.
    fn split_moves<'a>(&self, text: &'a str) -> Vec<&'a str> {
        let is_step = |word: &str| word.contains('/') || word.contains('-') && read_roll(word).is_none();
        let mut moves = Vec::new();
        for part in text.split(',').map(str::trim) {
            let words = Vec::from_iter(part.split_whitespace());
            let offset = |word: &str| word.as_ptr().addr() - part.as_ptr().addr();
            let is_split_roll = words.len() == 2 && words.iter().all(|word| word.len() == 1);
            for run in words.chunk_by(|a, b| is_step(a) && is_step(b) || is_split_roll) {
                let last = run[run.len() - 1];
                moves.push(&part[offset(run[0])..offset(last) + last.len()]);
            }
        }
        moves
    }

    fn spec(&self) -> String {
        ABOUT.name.to_owned()
    }

    fn seat_name(&self, seat: Seat) -> String {
        SIDES[seat.index() % 2].0.to_owned()
    }

    /// White's home is at the bottom right. The points have the numbers of the side to move.
    fn view(&self, state: &State) -> Option<BoardView> {
        let is_white = self.viewpoint(state) == Seat::FIRST;
        let sides = if is_white { [state.own, state.other] } else { [state.other, state.own] };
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
        let lines = SIDES.iter().zip(sides).map(count).chain(dice);
        (view.background, view.caption) = (Some(Tint::Green), Some(lines.collect::<Vec<_>>().join("\n")));
        Some(view)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_start_has_its_known_id_and_a_match_id_gives_the_dice() {
        assert_eq!(Backgammon.write_position(&Backgammon.start()), "4HPwATDgc/ABMA");
        let state = Backgammon.read_position("4HPwATDgc/ABMA:QYkqASAAIAAA").unwrap();
        assert_eq!(Backgammon.write_position(&state), "4HPwATDgc/ABMA 52");
        assert_eq!(Backgammon.read_position("4HPwATDgc/ABMA QYkqASAAIAAA"), Ok(state));
        assert_eq!(Backgammon.read_position("4HPwATDgc/ABMA white 25 more"), Ok(state));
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
        ] {
            assert!(Backgammon.read_position(text).unwrap_err().to_string().contains(reason), "{text}");
        }
    }

    #[test]
    fn rolls_and_plays_are_told_apart_with_or_without_commas() {
        assert_eq!(
            Backgammon.split_moves("31: 8/5 6/5 6-4 pass, 2 1, 13-11 6/5"),
            ["31:", "8/5 6/5", "6-4", "pass", "2 1", "13-11 6/5"]
        );
    }
}
