//! Writing `.mat`, as a session for money without a cube.

use std::collections::BTreeMap;

use plyforge_core::{Game, Notation, Position, Result, Turn, bail};
use plyforge_records::{Record, Writer};

use crate::board::{POINTS, mirrored};
use crate::{Backgammon, Move, State};

const COLUMN: usize = 34;

#[derive(Default)]
struct Session {
    games: u32,
    /// Who has the left column, in whichever seat.
    left: Option<String>,
    scores: BTreeMap<String, u32>,
}

pub(super) fn writer() -> Writer {
    let mut session = Session::default();
    Box::new(move |record| session.write(record))
}

/// Every step on its own, with 25 for the bar and 0 for off, which all programs read.
fn entry(state: &State, mv: Move) -> Option<String> {
    let (Move::Play(play), Some([high, low])) = (mv, state.dice) else { return None };
    let mut blots = mirrored(state.other.with(1)) & POINTS;
    let step = |(from, to): (u8, u8)| {
        let star = if blots >> to & 1 == 1 { "*" } else { "" };
        blots &= !(1 << to);
        format!(" {from}/{to}{star}")
    };
    Some(format!("{high}{low}:{}", play.steps().map(step).collect::<String>()))
}

impl Session {
    fn write(&mut self, record: &Record) -> Result<String> {
        let mut position = record
            .tag("Position")
            .map_or(Ok(Position::new(Backgammon)), |text| Position::parse(Backgammon, text))?;
        let (first, start) = (*position.state(), Backgammon.start());
        if (first.own, first.other) != (start.own, start.other) {
            bail!("a .mat file holds only games from the starting position");
        }
        position.play_text(&record.moves)?;

        let name = |seat: usize| {
            let usual = Backgammon.seat_name(plyforge_core::Seat::new(seat));
            record.player(seat).map_or(usual, |name| {
                name.replace(|letter: char| ":;#".contains(letter) || letter.is_control(), "_")
            })
        };
        let swap = usize::from(*self.left.get_or_insert_with(|| name(0)) == name(1) && name(0) != name(1));
        let [left, right] = [swap, 1 - swap]
            .map(|seat| format!("{} : {}", name(seat), self.scores.get(&name(seat)).unwrap_or(&0)));
        self.games += 1;
        // The format has comments only above the match.
        let comment = |&index: &usize| {
            let turns =
                position.moves().iter().take(index + 1).filter(|mv| matches!(mv, Move::Play(_))).count();
            let number = (turns + usize::from(first.seat.index() != swap)).div_ceil(2);
            Some(format!("; {number}) {}\n", record.comment(index)?))
        };
        let comments = String::from_iter(record.comments.keys().filter_map(comment));
        let generator = record.tag(Record::GENERATOR).filter(|name| !name.contains(['"', '\n', '\r']));
        let generator =
            generator.map(|name| format!("; [{} \"{name}\"]\n", Record::GENERATOR)).unwrap_or_default();
        let heading =
            if self.games == 1 { generator + &comments + " 0 point match\n\n" } else { String::new() };
        // GNU Backgammon takes a comment on a line of its own inside a match for a move.
        let plies = record.tag(Record::OPENING_PLIES).and_then(|plies| plies.parse::<u32>().ok());
        let opening =
            plies.map(|plies| format!(" ; [{} \"{plies}\"]", Record::OPENING_PLIES)).unwrap_or_default();
        let mut text =
            format!("{heading} Game {}{opening}\n {left:width$} {right}\n", self.games, width = COLUMN + 3);

        let plays =
            position.states().iter().zip(position.moves()).filter_map(|(state, &mv)| entry(state, mv));
        let entries: Vec<String> =
            (first.seat.index() != swap).then(String::new).into_iter().chain(plays).collect();
        for (pair, number) in entries.chunks(2).zip(1..) {
            let line = format!("{number:3}) {:width$} {}", pair[0], pair[1..].concat(), width = COLUMN - 1);
            text.extend([line.trim_end(), "\n"]);
        }
        let recorded = record.payoffs().and_then(|payoffs| payoffs.first().copied());
        let on_board = match position.turn() {
            Turn::Over(payoffs) => Some(payoffs.as_slice()[0]),
            _ => None,
        };
        let first_gets = recorded.filter(|payoff| (1.0..=3.0).contains(&payoff.abs())).or(on_board);
        if let Some(payoff) = first_gets {
            let (winner, points) = (usize::from(payoff < 0.0), payoff.abs() as u32);
            *self.scores.entry(name(winner)).or_default() += points;
            let indent = " ".repeat(6 + COLUMN * (winner ^ swap));
            text += &format!("{indent}Wins {points} point{}\n", if points > 1 { "s" } else { "" });
        }
        Ok(text + "\n")
    }
}
