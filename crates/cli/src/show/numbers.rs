//! Counts, times and scores as people read them.

use indicatif::HumanCount;

/// `1,234,567`.
pub fn count(number: u64) -> String {
    HumanCount(number).to_string()
}

/// A count that may be astronomical.
pub fn large(number: f64) -> String {
    if number < 1e15 { count(number as u64) } else { format!("{number:.1e}") }
}

/// A time in the unit that suits it.
pub fn time(seconds: f64) -> String {
    const YEAR: f64 = 365.25 * 86400.0;
    match seconds {
        ..0.01 => format!("{:.2} ms", seconds * 1e3),
        ..1.0 => format!("{:.0} ms", seconds * 1e3),
        ..120.0 => format!("{seconds:.2} s"),
        ..7200.0 => format!("{:.1} min", seconds / 60.0),
        ..172_800.0 => format!("{:.1} h", seconds / 3600.0),
        _ if seconds < 2.0 * YEAR => format!("{:.0} days", seconds / 86400.0),
        _ => format!("{} years", large(seconds / YEAR)),
    }
}

/// An exact score with its sign.
pub fn signed(points: f64) -> String {
    if points == 0.0 { "0".to_owned() } else { format!("{points:+}") }
}

/// An exact average over rolls, with its sign and up to four decimals.
pub fn average(payoff: f64) -> String {
    signed((payoff * 1e4).round() / 1e4)
}

/// A number rounded to two decimals.
pub fn hundredths(number: f64) -> f64 {
    (number * 100.0).round() / 100.0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_takes_the_unit_that_suits_it() {
        assert_eq!(
            [0.002, 0.25, 3.0, 600.0, 1e9].map(time),
            ["2.00 ms", "250 ms", "3.00 s", "10.0 min", "31 years"]
        );
    }
}
