//! The Generic Game Format, in which the protocol sends a game.

use std::time::Duration;

use plyforge_core::{InputError, Result, input_error, quoted};
use plyforge_records::ggf::{COLOURS, check_game, properties};
use plyforge_search::{AnyPosition, GameClock};

use super::{read_move, write_move};
use crate::host::{Host, moves_by_seat, othello_squares, resize};

/// A comment that begins so has the clock to the millisecond, which GGF's own clocks cannot hold.
const EXACT_CLOCK: &str = "seconds left/increment: ";
/// Below this time, a fraction of a second is worth that comment.
const SHORT_TIME: Duration = Duration::from_secs(5);

/// The game so far, with what is left on the clock rounded down to whole seconds. A reader adds the
/// increment for each move, so each is said to have taken just that long.
pub(super) fn write(position: &AnyPosition, clock: Option<GameClock>) -> String {
    let first = position.first();
    let (squares, size) = othello_squares(&first);
    let squares = squares.replace('X', "*");
    let side = ['*', 'O'][first.viewpoint().index()];
    let spent = match clock.map_or(0, whole_increment) {
        0 => String::new(),
        seconds => format!("//{seconds}"),
    };
    let write = |(seat, name): (usize, String)| format!("{}[{}{spent}]", COLOURS[seat], write_move(&name));
    let moves = String::from_iter(moves_by_seat(position).into_iter().map(write));
    let clock = clock.map(write_clock).unwrap_or_default();
    format!(
        "(;GM[Othello]PC[plyforge]PB[black]PW[white]RE[?]{clock}TY[{size}]BO[{size} {squares} {side}]{moves};)"
    )
}

/// No more than the time that is left, or else a reader would see the earlier moves overstep the clock.
fn whole_increment(clock: GameClock) -> u64 {
    clock.increment.min(clock.left).as_secs()
}

fn write_clock(clock: GameClock) -> String {
    let write_time = |seconds: u64| format!("{}:{:02}", seconds / 60, seconds % 60);
    let mut text = format!("TI[{}/{}]", write_time(clock.left.as_secs()), write_time(whole_increment(clock)));
    if [clock.left, clock.increment].iter().any(|time| *time < SHORT_TIME && time.subsec_nanos() > 0) {
        let [left, increment] = [clock.left, clock.increment]
            .map(|time| format!("{}.{:03}", time.as_secs(), time.subsec_millis()));
        text += &format!("CO[{EXACT_CLOCK}{left}/{increment}]");
    }
    text
}

/// Reads `days.hours:minutes:seconds`, of which the first ones may be left out.
fn read_time(text: &str) -> Option<Duration> {
    let text = text.split(',').next()?;
    let (days, rest) = match text.split_once('.') {
        Some((days, rest)) if rest.contains(':') => (days.trim().parse::<f64>().ok()?, rest),
        _ => (0.0, text),
    };
    let mut parts = rest.split(':');
    let seconds = parts.try_fold(0.0, |total, part| Some(total * 60.0 + part.trim().parse::<f64>().ok()?))?;
    let seconds = seconds + days * 24.0 * 3600.0;
    (0.0..1e7).contains(&seconds).then(|| Duration::from_secs_f64(seconds))
}

fn read_clock(text: &str) -> Option<GameClock> {
    let mut times = text.split('/').map(read_time);
    Some(GameClock::new(times.next()??, times.next().flatten().unwrap_or_default()))
}

/// Refuses a game that is not won by the most discs. A komi, a random start, a choice of colour and a
/// synchronous pair of games leave the best move as it is.
fn check_rules(name: Option<&str>, match_type: Option<&str>) -> Result<()> {
    check_game(name, &["othello", "reversi"])?;
    let is_plain = |letter: char| letter.is_ascii_digit() || "krbws".contains(letter.to_ascii_lowercase());
    match match_type.filter(|kind| !kind.chars().all(is_plain)) {
        Some(kind) => Err(input_error!("{} is not ordinary Othello", quoted(kind))),
        None => Ok(()),
    }
}

/// A game, and each side's clock if it has them.
pub(super) struct Game {
    pub position: AnyPosition,
    pub clocks: [Option<GameClock>; 2],
}

impl Game {
    /// Reads a record. The host changes to its size of board.
    pub(super) fn read(host: &mut dyn Host, text: &str) -> Result<Game> {
        let properties = Vec::from_iter(properties(text));
        let value = |key: &str| properties.iter().find(|it| it.0.eq_ignore_ascii_case(key)).map(|it| it.1);
        check_rules(value("GM"), value("TY"))?;
        let board = value("BO").and_then(|board| board.split_once(' '));
        let (size, squares) = board.ok_or_else(|| InputError::new("the game has no board, BO[8 ...]"))?;
        let size = size.parse().map_err(|_| input_error!("{} is no size of board", quoted(size)));
        resize(host, size?)?;

        // A game without a clock has one of no time.
        let clock = |key| read_clock(value(key).or(value("TI"))?).filter(|clock| !clock.left.is_zero());
        let mut game = Game { position: host.position(squares)?, clocks: [clock("TB"), clock("TW")] };
        for (key, text) in &properties {
            if let Some(seat) = COLOURS.iter().position(|colour| colour.eq_ignore_ascii_case(key)) {
                game.play(text, Some(seat))?;
            }
        }
        if let Some(exact) = value("CO").and_then(|comment| comment.strip_prefix(EXACT_CLOCK)) {
            game.clocks = [read_clock(exact); 2];
        }
        Ok(game)
    }

    /// Plays `move/score/seconds`, after a pass if that was left out. It has to be the turn of the seat
    /// that it is marked with.
    pub(super) fn play(&mut self, text: &str, seat: Option<usize>) -> Result<()> {
        let name = read_move(text);
        let mut position = self.position.clone();
        if name == "pass" && position.legal_moves().is_empty() {
            return Ok(());
        }
        if name != "pass" && position.must_pass() {
            position.play("pass")?;
        }
        let mover = position.viewpoint().index();
        if let Some(seat) = seat
            && seat != mover
            && !position.legal_moves().is_empty()
        {
            let [given, mover] = [seat, mover].map(|seat| ["Black", "White"][seat]);
            let fault = format!("{} is marked as {given}'s, but {mover} is to move", quoted(&name));
            return Err(InputError::new(fault));
        }
        self.position = position.play(&name).map(|()| position)?;
        if let Some((clock, spent)) =
            self.clocks[mover].as_mut().zip(text.split('/').nth(2).and_then(read_time))
        {
            clock.left = clock.left.saturating_sub(spent) + clock.increment;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_point_sets_off_days_before_the_hours_and_a_fraction_after_the_seconds() {
        let millis =
            ["1.02:00:00", "15:00", "3.25", "1:00,N20"].map(|text| read_time(text).unwrap().as_millis());
        assert_eq!(millis, [26 * 3_600_000, 900_000, 3250, 60_000]);
    }

    #[test]
    fn a_short_clock_is_rounded_down_and_its_comment_gives_it_back() {
        let clock = GameClock::new(Duration::from_millis(1750), Duration::from_millis(2500));
        let text = write_clock(clock);
        let [("TI", rounded), ("CO", comment)] = Vec::from_iter(properties(&text))[..] else {
            panic!("{text}")
        };
        assert_eq!(rounded, "0:01/0:01");
        assert_eq!(comment.strip_prefix(EXACT_CLOCK).and_then(read_clock), Some(clock));
    }
}
