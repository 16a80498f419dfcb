//! The Generic Game Format, in which the protocol sends a game.

use std::time::Duration;

use plyforge_core::{InputError, quoted};
use plyforge_records::ggf::properties;
use plyforge_search::{AnyPosition, GameClock};

use super::{read_move, write_move};
use crate::host::{Host, moves_by_seat, othello_squares, resize};

/// The game so far. Its moves took no time, so the clock says what is left.
pub(super) fn write(position: &AnyPosition, clock: Option<GameClock>) -> String {
    let first = position.first();
    let ((squares, size), side) = (othello_squares(&first), ['*', 'O'][first.viewpoint().index()]);
    let clock = clock.map(|clock| format!("TI[{}/{}]", write_time(clock.left), write_time(clock.increment)));
    let moves = moves_by_seat(position)
        .into_iter()
        .map(|(seat, name)| format!("{}[{}]", ['B', 'W'][seat], write_move(&name)));
    let (clock, squares, moves) =
        (clock.unwrap_or_default(), squares.replace('X', "*"), moves.collect::<String>());
    format!(
        "(;GM[Othello]PC[plyforge]PB[black]PW[white]RE[?]{clock}TY[{size}]BO[{size} {squares} {side}]{moves};)"
    )
}

/// Whole seconds where those are near enough, since not every engine reads a fraction.
fn write_time(time: Duration) -> String {
    let (minutes, seconds, millis) = (time.as_secs() / 60, time.as_secs() % 60, time.subsec_millis());
    if millis == 0 || time.as_secs() >= 5 {
        format!("{minutes}:{seconds:02}")
    } else {
        format!("0:{seconds:02}.{millis:03}")
    }
}

fn read_time(text: &str) -> Option<Duration> {
    let mut parts = text.split(',').next()?.split(':');
    let seconds = parts.try_fold(0.0, |total, part| Some(total * 60.0 + part.trim().parse::<f64>().ok()?))?;
    (0.0..1e7).contains(&seconds).then(|| Duration::from_secs_f64(seconds))
}

/// A game, and each side's clock if it has them.
pub(super) struct Game {
    pub position: AnyPosition,
    pub clocks: [Option<GameClock>; 2],
}

impl Game {
    pub(super) fn new(position: AnyPosition) -> Game {
        Game { position, clocks: [None; 2] }
    }

    /// Reads a record. The host changes to its size of board.
    pub(super) fn read(host: &mut dyn Host, text: &str) -> Result<Game, InputError> {
        let properties = Vec::from_iter(properties(text));
        let value = |wanted: &str| properties.iter().find(|(key, _)| *key == wanted).map(|(_, value)| *value);
        let board = value("BO").and_then(|board| board.split_once(' '));
        let (size, squares) = board.ok_or_else(|| InputError::new("the game has no board, BO[8 ...]"))?;
        resize(
            host,
            size.parse().map_err(|_| InputError::new(format!("{} is no size of board", quoted(size))))?,
        )?;

        let clock = |key| {
            let mut times = value(key).or(value("TI"))?.split('/').map(read_time);
            let left = times.next()?.filter(|left| !left.is_zero())?;
            Some(GameClock::new(left, times.next().flatten().unwrap_or_default()))
        };
        let mut game = Game { position: host.position(squares)?, clocks: [clock("TB"), clock("TW")] };
        properties
            .iter()
            .filter(|(key, _)| ["B", "W"].contains(key))
            .try_for_each(|(_, mv)| game.play(mv))?;
        Ok(game)
    }

    /// Plays `move/score/seconds`, after a pass if that was left out.
    pub(super) fn play(&mut self, text: &str) -> Result<(), InputError> {
        let (name, mut position) = (read_move(text), self.position.clone());
        if name == "pass" && position.legal_moves().is_empty() {
            return Ok(());
        }
        if name != "pass" && position.must_pass() {
            position.play("pass")?;
        }
        let mover = position.viewpoint().index();
        self.position = position.play(&name).map(|()| position)?;
        if let Some((clock, spent)) =
            self.clocks[mover].as_mut().zip(text.split('/').nth(2).and_then(read_time))
        {
            clock.left = clock.left.saturating_sub(spent) + clock.increment;
        }
        Ok(())
    }
}
