//! A position is each side's squares, who is to move, and the die: `1,9/-/30/- blue rolled=3`.
//! Squares count from the side's own start, 1, to the end of its goal, 32. Before a roll the die is
//! `last=3`, or left out if it has not been rolled yet.

use plyforge_core::{BoardView, InputError, Notation, Piece, Result, Seat, Tint, bail, quoted};
use plyforge_plugin::PositionLines;

use crate::die::Die;
use crate::rules::{GOAL, LAP, PIECES, each};
use crate::{ABOUT, Kimble, Move, State};

/// Clockwise from the top left.
pub(crate) const SIDES: [(&str, Tint); 4] =
    [("Red", Tint::Red), ("Blue", Tint::Blue), ("Yellow", Tint::Yellow), ("Green", Tint::Green)];

fn write_squares(squares: u32) -> String {
    let numbers: Vec<String> = each(squares).map(|square| (square + 1).to_string()).collect();
    if numbers.is_empty() { "-".to_owned() } else { numbers.join(",") }
}

fn read_squares(text: &str) -> Result<u32> {
    let mut squares = 0u32;
    for word in text.split(',').filter(|word| !["", "-"].contains(word)) {
        let Ok(square @ 1..=32) = word.parse::<u32>() else {
            bail!("{} is not a square from 1 to 32", quoted(word))
        };
        if squares >> (square - 1) & 1 == 1 {
            bail!("impossible position: two pieces are on square {square}");
        } else if squares.count_ones() == PIECES {
            bail!("impossible position: a side has {PIECES} pieces");
        }
        squares |= 1 << (square - 1);
    }
    Ok(squares)
}

/// Whether the face is still to be played, and the face.
fn read_die(text: &str) -> Result<(bool, u8)> {
    match text.split_once('=').map(|(key, face)| (key, face.parse())) {
        Some((key @ ("rolled" | "last"), Ok(face @ 1..=6))) => Ok((key == "rolled", face)),
        _ => bail!("the die is rolled=N or last=N, from 1 to 6, not {}", quoted(text)),
    }
}

/// The row and column of a square of the side that starts in this corner. The track is the rim of
/// an 8x8 grid, and each goal runs inside it.
fn place(corner: u32, square: u32) -> (usize, usize) {
    let (turns, spot) =
        if square < LAP { (corner + square / 7, (0, square % 7)) } else { (corner, (1, square - LAP + 1)) };
    let (row, column) = (0..turns).fold(spot, |(row, column), _| (column, 7 - row));
    (row as usize, column as usize)
}

impl Kimble {
    pub(crate) fn corner(&self, seat: usize) -> u32 {
        self.offset(0, seat) / 7
    }

    pub(crate) fn side(&self, seat: usize) -> (&'static str, Tint) {
        SIDES[self.corner(seat) as usize]
    }

    fn check(&self, state: &State) -> Result<()> {
        for (seat, &own) in state.pieces.iter().enumerate().take(self.players) {
            let name = self.side(seat).0;
            if let Some(square) = each(own & self.opponents(state, seat)).next() {
                bail!("impossible position: {name}'s square {} has another side's piece too", square + 1);
            }
            if own == GOAL && (seat != state.seat.index() || state.rolled) {
                bail!("impossible position: play went on after {name} had won");
            }
        }
        Ok(())
    }
}

impl Notation for Kimble {
    fn write_move(&self, state: &State, mv: Move) -> String {
        match mv {
            Move::Roll(face) => face.to_string(),
            Move::Enter => "enter".to_owned(),
            Move::From(square) => format!("{}-{}", square + 1, mv.destination(state.face) + 1),
            Move::Pass => "pass".to_owned(),
        }
    }

    fn write_position(&self, state: &State) -> String {
        let sides: Vec<String> = state.pieces[..self.players].iter().map(|&own| write_squares(own)).collect();
        let key = if state.rolled { "rolled" } else { "last" };
        let die = if state.face == 0 { String::new() } else { format!(" {key}={}", state.face) };
        format!("{} {}{die}", sides.join("/"), self.side(state.seat.index()).0.to_lowercase())
    }

    fn read_position(&self, text: &str) -> Result<State> {
        let text = text.to_lowercase();
        let (sides, name, die) = match text.split_whitespace().collect::<Vec<_>>()[..] {
            [sides, name] => (sides, name, None),
            [sides, name, die] => (sides, name, Some(die)),
            _ => bail!("a position is the squares, a colour and the die, such as 1,9/-/30/- blue rolled=3"),
        };
        let sides = sides.split('/').map(read_squares).collect::<Result<Vec<_>, _>>()?;
        if sides.len() != self.players {
            bail!("this game has {} players, not {}; see players=", self.players, sides.len());
        }
        let pieces = std::array::from_fn(|seat| sides.get(seat).copied().unwrap_or(0));
        let names: Vec<String> = (0..self.players).map(|seat| self.side(seat).0.to_lowercase()).collect();
        let unknown = || InputError::unknown("colour", name, names.iter().map(String::as_str));
        let seat = names.iter().position(|known| known == name).ok_or_else(unknown)?;
        let (rolled, face) = die.map_or(Ok((false, 0)), read_die)?;
        let state = State { pieces, seat: Seat::new(seat), face, rolled };
        self.check(&state).map(|()| state)
    }

    fn why_illegal(&self, state: &State, _: &str) -> Option<String> {
        let roll = state.rolled.then(|| format!("the roll is {}", state.face));
        roll.or_else(|| Some("the die is to be rolled".to_owned()))
    }

    fn spec(&self) -> String {
        ABOUT.spec([
            (self.players != 4).then(|| format!("players={}", self.players)),
            (self.die == Die::Fair).then(|| "die=fair".to_owned()),
            self.mine.then(|| "mine=yes".to_owned()),
        ])
    }

    fn seat_name(&self, seat: Seat) -> String {
        self.side(seat.index()).0.to_owned()
    }

    /// The mover's squares show their numbers.
    fn view(&self, state: &State) -> Option<BoardView> {
        let mut view = BoardView::grid(8, 8, |_, _| None);
        let (mut marks, mut lines) = (vec![vec![String::new(); 8]; 8], Vec::new());
        for (seat, &own) in state.pieces.iter().enumerate().take(self.players) {
            let ((name, tint), is_mover) = (self.side(seat), seat == state.seat.index());
            for square in (0..32).filter(|&square| is_mover || square >= LAP) {
                let (row, column) = place(self.corner(seat), square);
                marks[row][column] =
                    if is_mover { (square + 1).to_string() } else { name[..1].to_lowercase() };
            }
            for (row, column) in each(own).map(|square| place(self.corner(seat), square)) {
                view.squares[row][column] =
                    Some(Piece::new(Seat::new(seat), char::from(name.as_bytes()[0]), tint));
            }
            let in_base = PIECES - own.count_ones();
            lines.push(format!("{name}: {in_base} in base; squares {}", write_squares(own)));
        }
        lines.extend((state.face > 0).then(|| format!("The die shows {}.", state.face)));
        view.rows.iter_mut().chain(&mut view.columns).for_each(String::clear);
        (view.marks, view.caption) = (Some(marks), Some(lines.join("\n")));
        Some(view)
    }
}

impl PositionLines for Kimble {
    fn strip_answer<'a>(&self, line: &'a str) -> &'a str {
        let line = line.split([';', '#']).next().unwrap_or(line);
        // A bare number after the colour is likelier a roll than an answer, and is left to be refused.
        let answer =
            line.split_whitespace().nth(3).filter(|answer| line.contains('=') && !answer.contains('='));
        answer.map_or(line, |answer| &line[..answer.as_ptr().addr() - line.as_ptr().addr()])
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tests::USUAL;

    #[test]
    fn an_impossible_position_or_roll_is_refused_with_the_reason() {
        for (text, reason) in [
            ("8/1/-/- red", "Red's square 8 has another side's piece too"),
            ("3,3/-/-/- red", "two pieces are on square 3"),
            ("1,2,3,4,5/-/-/- red", "a side has 4 pieces"),
            ("33/-/-/- red", "'33' is not a square"),
            ("-/- red", "has 4 players, not 2"),
            ("-/-/-/- red rolled=7", "from 1 to 6"),
            ("-/-/-/- gren", "did you mean 'green'?"),
            ("29,30,31,32/-/-/- blue last=2", "after Red had won"),
        ] {
            assert!(USUAL.read_position(text).unwrap_err().to_string().contains(reason), "{text}");
        }
    }

    #[test]
    fn every_square_has_a_place_of_its_own() {
        let places = (0..4).flat_map(|corner| (0..32).map(move |square| place(corner, square)));
        assert_eq!(places.collect::<std::collections::HashSet<_>>().len(), 28 + 16);
    }
}
