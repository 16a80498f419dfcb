//! How a game stands, in a sentence.

use std::collections::HashSet;

use plyforge_core::{InputError, Payoffs, Seat, Turn, printable};
use plyforge_registry::AnyGame;
use plyforge_search::AnyPosition;

use crate::Replayed;

/// Who is to move or to roll, or how the game ended.
pub fn status(game: &AnyGame, position: &AnyPosition) -> String {
    match position.turn() {
        Turn::Chance if position.view().is_some() => {
            format!("{} to roll.", game.seat_name(position.viewpoint()))
        }
        next => turn(game, next),
    }
}

/// Who is to move, or how the game ended.
pub fn turn(game: &AnyGame, turn: Turn) -> String {
    match turn {
        Turn::Seat(seat) => format!("{} to move.", game.seat_name(seat)),
        Turn::Chance => "Chance moves next.".to_owned(),
        Turn::Over(payoffs) => format!("The game is over: {}.", result(game, payoffs)),
    }
}

/// Who won.
pub(crate) fn result(game: &AnyGame, payoffs: Payoffs) -> String {
    let first = (0..game.seats()).map(Seat::new).filter(|&seat| payoffs.share(seat) > 0.0);
    match &first.map(|seat| game.seat_name(seat)).collect::<Vec<_>>()[..] {
        [winner] if game.plugin.counts_points => match payoffs[Seat::FIRST].abs() {
            1.0 => format!("{winner} wins 1 point"),
            points => format!("{winner} wins {points} points"),
        },
        [_] if game.seats() > 2 => ranking(game, payoffs),
        [winner] => format!("{winner} wins"),
        names if names.len() == game.seats() => "it is a draw".to_owned(),
        names => format!("{} share first place", names.join(" and ")),
    }
}

fn ranking(game: &AnyGame, payoffs: Payoffs) -> String {
    let mut seats: Vec<Seat> = (0..game.seats()).map(Seat::new).collect();
    seats.sort_by(|&a, &b| payoffs[b].total_cmp(&payoffs[a]));
    let place =
        |tied: &[Seat]| tied.iter().map(|&seat| game.seat_name(seat)).collect::<Vec<_>>().join(" and ");
    let places: Vec<String> = seats.chunk_by(|&a, &b| payoffs[a] == payoffs[b]).map(place).collect();
    format!("{} wins, then come {}", places[0], places[1..].join(", "))
}

/// Who played a game, and how it ended.
pub fn played_game(replayed: &Replayed, number: u64) -> String {
    let game = &replayed.game;
    let player = |(seat, name)| format!(" {}: {name}.", game.seat_name(Seat::new(seat)));
    let seats = String::from_iter(replayed.names().into_iter().enumerate().map(player));
    let mut ending = turn(game, replayed.turn());
    if replayed.record.is_adjudicated() {
        ending += " It was adjudicated.";
    }
    let score = replayed.record.tag("Score").map(|score| format!(" Score: {score}.")).unwrap_or_default();
    let notes = replayed.record.tag("Notes").map(|notes| format!(" Notes: {notes}.")).unwrap_or_default();
    printable(&format!("Game {number}.{seats} {} moves. {ending}{score}{notes}", replayed.position.plies()))
}

/// The line that an error's message begins with, if it begins with one, and the error without it.
pub fn split_line(error: InputError) -> (Option<usize>, InputError) {
    let message = error.to_string();
    let parts = message.strip_prefix("line ").and_then(|rest| rest.split_once([':', ',']));
    match parts.map(|(line, rest)| (line.parse(), rest)) {
        Some((Ok(line), rest)) => (Some(line), InputError::new(rest.trim_start())),
        _ => (None, error),
    }
}

/// So many warnings are remembered.
const REMEMBERED: usize = 1000;

/// The warnings that have been given, so that one about a whole file is not repeated for each game.
#[derive(Default)]
pub struct SeenWarnings(HashSet<String>);

impl SeenWarnings {
    /// Those of a game that are new.
    pub fn new_in<'a>(&mut self, replayed: &'a Replayed) -> Vec<&'a str> {
        let mut is_new = |warning: &&String| {
            !self.0.contains(*warning) && (self.0.len() >= REMEMBERED || self.0.insert((*warning).clone()))
        };
        replayed.record.warnings.iter().filter(&mut is_new).map(String::as_str).collect()
    }
}
