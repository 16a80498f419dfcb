//! Results of games between two, such as `1-0`, as people write them.

use std::cmp::Ordering;

/// Whether a letter is a hyphen, a dash or a minus sign.
pub fn is_dash(letter: char) -> bool {
    matches!(letter, '-' | '\u{2010}'..='\u{2015}' | '\u{2212}' | '\u{fe58}' | '\u{fe63}' | '\u{ff0d}')
}

/// A result with no spaces, a hyphen between its figures, and `1/2` for a half.
///
/// ```
/// assert_eq!(plyforge_records::result::normalised("0,5 – ½"), "1/2-1/2");
/// ```
pub fn normalised(result: &str) -> String {
    let figure = |text: &'_ str| {
        if matches!(text, "½" | "0.5" | "0,5" | ".5") { "1/2".to_owned() } else { text.to_owned() }
    };
    let result = result.replace(char::is_whitespace, "");
    Vec::from_iter(result.split(|letter| is_dash(letter) || letter == ':').map(figure)).join("-")
}

/// The two sides' points in a result such as `1-0`, `½-½` or `40-24`.
pub(crate) fn points(result: &str) -> Option<[f64; 2]> {
    let result = normalised(result);
    let (first, second) = result.split_once('-')?;
    Some([number(first)?, number(second)?])
}

/// A figure of a result.
pub(crate) fn number(text: &str) -> Option<f64> {
    match text {
        "1/2" | "½" => Some(0.5),
        _ => text
            .replace(',', ".")
            .replace(is_dash, "-")
            .parse()
            .ok()
            .filter(|number: &f64| number.is_finite()),
    }
}

/// The `Payoffs` of a game in which the first seat did so against the second.
pub(crate) fn payoffs(first: Ordering) -> [f64; 2] {
    [first, first.reverse()].map(|order| f64::from(order as i8))
}
