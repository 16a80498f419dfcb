//! Asking a student's bot for its moves.

use plyforge_search::AnyPosition;

use crate::client::{Answer, Client, GameSetup, MoveLimits};
use crate::host::othello_squares;
use crate::process::Process;
use crate::{Cause, Fault};

pub(crate) struct ClassroomClient {
    /// In Toronto's form: whether the bot is to use minimax, caching and ordering.
    pub toronto: Option<[bool; 3]>,
}

fn discs(squares: &str) -> String {
    format!("{} {}", squares.matches('X').count(), squares.matches('O').count())
}

impl Client for ClassroomClient {
    fn handshake(&mut self, process: &mut Process, setup: &GameSetup) -> Result<(), Fault> {
        // The first line is its name, which may be anything.
        process.receive_one(|_| true)?;
        let (colour, limit) = (setup.seat.index() + 1, setup.depth.map_or(-1, i64::from));
        process.send(&match self.toronto.map(|switches| switches.map(u8::from)) {
            Some([minimax, caching, ordering]) => format!("{colour},{limit},{minimax},{caching},{ordering}"),
            None => colour.to_string(),
        });
        Ok(())
    }

    fn ask(&mut self, process: &mut Process, position: &AnyPosition, _: MoveLimits) -> Answer {
        let (squares, size) = othello_squares(position);
        let digits: Vec<String> =
            squares.chars().map(|square| "-XO".find(square).unwrap_or(0).to_string()).collect();
        let rows: Vec<String> = digits.chunks(size).map(|row| format!("({})", row.join(", "))).collect();
        process.send(&format!("SCORE {}", discs(&squares)));
        process.send(&format!("({})", rows.join(", ")));

        let line = process.receive()?;
        let on_board = |number: i64| (0..size as i64).contains(&number);
        match line.split_whitespace().map(str::parse).collect::<Result<Vec<i64>, _>>().as_deref() {
            Ok(&[column, row]) if on_board(column) && on_board(row) => {
                Ok(format!("{}{}", char::from(b'a' + column as u8), row + 1))
            }
            Ok(&[column, row]) => {
                Err(Fault::new(Cause::Illegal, format!("column {column}, row {row} is off the board")))
            }
            _ => Err(Fault::rubbish(&line, "a column and a row")),
        }
    }

    fn end_game(&mut self, process: &mut Process, position: &AnyPosition) -> bool {
        process.send(&format!("FINAL {}", discs(&othello_squares(position).0)));
        false
    }
}
