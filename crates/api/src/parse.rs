//! The values of options, from text. Every front end reads them here, and so has the same limits.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;
use std::time::Duration;

use plyforge_core::{InputError, MAX_THREADS, Result, input_error, parse_duration};
use plyforge_search::{GameClock, MAX_DEPTH};

fn whole_number<T: FromStr + PartialOrd + Display>(text: &str, range: RangeInclusive<T>) -> Result<T> {
    let number = text.parse().ok().filter(|number| range.contains(number));
    number.ok_or_else(|| input_error!("it must be a whole number from {} to {}", range.start(), range.end()))
}

/// A number of threads.
pub fn threads(text: &str) -> Result<usize> {
    whole_number(text, 1..=MAX_THREADS)
}

/// A number of best lines.
pub fn lines(text: &str) -> Result<usize> {
    whole_number(text, 1..=10_000)
}

/// A number of moves, which may be none.
pub fn plies(text: &str) -> Result<u32> {
    whole_number(text, 0..=MAX_DEPTH)
}

/// A number of moves to look ahead.
pub fn depth(text: &str) -> Result<u32> {
    whole_number(text, 1..=MAX_DEPTH)
}

/// The size of a transposition table.
pub fn megabytes(text: &str) -> Result<usize> {
    whole_number(text, 1..=u32::MAX as usize)
}

/// The number of a tournament's games.
#[cfg(not(target_family = "wasm"))]
pub fn games(text: &str) -> Result<u64> {
    whole_number(text, 1..=plyforge_arena::MOST_GAMES)
}

/// A seed for random choices.
pub fn seed(text: &str) -> Result<u64> {
    whole_number(text, 0..=u64::MAX)
}

/// The number of draws against an average player that a rating begins with.
pub fn prior(text: &str) -> Result<f64> {
    let prior = text.parse().ok().filter(|prior| *prior == 0.0 || (1e-4..=1e6).contains(prior));
    prior.ok_or_else(|| InputError::new("a prior is 0, or from 0.0001 to 1000000"))
}

/// The final learning rate of tuning.
pub fn rate(text: &str) -> Result<f64> {
    let rate = text.parse().ok().filter(|rate| 0.0 < *rate && *rate <= 1.0);
    rate.ok_or_else(|| InputError::new("a rate is above 0 and at most 1, such as 0.002"))
}

/// A time of at least a millisecond, with its unit.
pub fn time(text: &str) -> Result<Duration> {
    let time = parse_duration(text).filter(|time| time.as_millis() > 0);
    time.ok_or_else(|| InputError::new("a time has its unit, such as 100ms or 2s, and is at least 1ms"))
}

/// A time and an increment. Bare numbers are seconds, as in other tournament programs.
pub fn clock(text: &str) -> Result<GameClock> {
    let (left, increment) = text.split_once('+').unwrap_or((text, "0"));
    let read = |text: &str| parse_duration(text).or_else(|| parse_duration(&format!("{text}s")));
    let clock = read(left).filter(|left| left.as_millis() > 0).zip(read(increment));
    let clock = clock.map(|(left, increment)| GameClock::new(left, increment));
    clock.ok_or_else(|| InputError::new("a clock is a time and an increment, such as 1m or 10s+100ms"))
}
