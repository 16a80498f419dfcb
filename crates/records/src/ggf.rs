//! The syntax of the Generic Game Format: a game is `(;KEY[value]KEY[value]...;)`.

use plyforge_core::{Result, input_error, quoted};

/// The keys of each seat's moves.
pub const COLOURS: [&str; 2] = ["B", "W"];

/// Refuses a game whose `GM` property is given, and is none of these lower-case names.
pub fn check_game(given: Option<&str>, names: &[&str]) -> Result<()> {
    let other = given.filter(|name| !names.contains(&&*name.to_lowercase()));
    other.map_or(Ok(()), |name| Err(input_error!("{} is another game", quoted(name))))
}

/// The keys and values of a game, as far as they are whole.
///
/// ```
/// assert!(plyforge_records::ggf::properties("(;GM[Othello] B[f5//0.1];)").eq([("GM", "Othello"), ("B", "f5//0.1")]));
/// ```
pub fn properties(game: &str) -> impl Iterator<Item = (&str, &str)> {
    let whole = game.split_inclusive(']').filter_map(|property| property.strip_suffix(']')?.split_once('['));
    whole.map(|(before, value)| {
        let mut words = before.rsplit(|letter: char| !letter.is_ascii_alphabetic());
        (words.find(|word| !word.is_empty()).unwrap_or_default(), value.trim())
    })
}

/// A property as it is written. A value has no way to hold a bracket.
///
/// ```
/// assert_eq!(plyforge_records::ggf::property("PB", "Ann [A]"), "PB[Ann (A)]");
/// ```
pub fn property(key: &str, value: &str) -> String {
    format!("{key}[{}]", value.replace('[', "(").replace(']', ")").replace(char::is_control, " "))
}

/// The first game of a text, from after its `(;`; whether it is closed; and the text after it.
pub fn next_game(text: &str) -> Option<(&str, bool, &str)> {
    let (text, mut is_in_value) = (text.split_once("(;")?.1, false);
    for (at, letter) in text.char_indices() {
        match letter {
            '[' | ']' => is_in_value = letter == '[',
            ';' if !is_in_value && text[at..].starts_with(";)") => {
                return Some((&text[..at], true, &text[at..]));
            }
            '(' if text[at..].starts_with(if is_in_value { "(;GM[" } else { "(;" }) => {
                return Some((&text[..at], false, &text[at..]));
            }
            _ => {}
        }
    }
    Some((text, false, ""))
}
