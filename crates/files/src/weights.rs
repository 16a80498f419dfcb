//! An evaluation's named weights, from a spec or a file.

use std::path::Path;

use plyforge_core::{InputError, Result, Spec, input_error, quoted};

use crate::{table, text};

const LARGEST_WEIGHT: f32 = 1e6;

/// Reads one weight: a number no larger than a million.
pub fn parse_weight(text: &str) -> Result<f32> {
    let number = text.trim().replace('\u{2212}', "-").parse::<f32>().ok();
    number
        .filter(|weight| weight.abs() <= LARGEST_WEIGHT)
        .ok_or_else(|| input_error!("{} is not a number from -1000000 to 1000000", quoted(text.trim())))
}

/// The weights with these names: the defaults, overridden by the `name = value` lines of the
/// spec's `file`, and then by the spec's own options.
///
/// ```
/// # use plyforge_core::Spec;
/// # use plyforge_files::read_weights;
/// let mut spec = Spec::parse("lines:two=5")?;
/// assert_eq!(read_weights(&mut spec, [("three", 50.0), ("two", 10.0)])?, [50.0, 5.0]);
/// # Ok::<(), plyforge_core::InputError>(())
/// ```
pub fn read_weights<const N: usize>(spec: &mut Spec, defaults: [(&'static str, f32); N]) -> Result<[f32; N]> {
    let names = defaults.map(|(name, _)| name);
    let mut weights = defaults.map(|(_, weight)| weight);
    if let Some(path) = spec.text("file") {
        let given =
            read_file(&text::read(Path::new(&path))?, &names).map_err(|error| error.at(quoted(&path)))?;
        given.into_iter().for_each(|(slot, weight)| weights[slot] = weight);
    }
    for (name, weight) in names.into_iter().zip(&mut weights) {
        if let Some(text) = spec.text(name) {
            *weight = parse_weight(&text).map_err(|error| error.at(name))?;
        }
    }
    Ok(weights)
}

/// The weights that a file gives, each with its place among the names.
fn read_file(text: &str, names: &[&str]) -> Result<Vec<(usize, f32)>> {
    let mut given: Vec<(usize, f32)> = Vec::new();
    for (line, number) in text.lines().zip(1..) {
        let line = line.split('#').next().unwrap_or_default();
        let (name, value) = split_setting(line);
        let slot = names.iter().position(|known| known.eq_ignore_ascii_case(name));
        // A misspelt name with its number is no title.
        let is_title =
            given.is_empty() && slot.is_none() && !line.contains('=') && !begins_with_number(value);
        if table::is_empty_row(line) || is_title {
            continue;
        }
        let setting = match slot {
            None => Err(InputError::unknown("weight", name, names.iter().copied())),
            Some(slot) if given.iter().any(|it| it.0 == slot) => {
                Err(input_error!("{} is given twice", quoted(name)))
            }
            Some(slot) => parse_weight(value).map(|weight| (slot, weight)),
        };
        given.push(setting.map_err(|error| error.at(format!("line {number}")))?);
    }
    if given.is_empty() { Err(InputError::new("it has no line such as 'name = number'")) } else { Ok(given) }
}

fn split_setting(line: &str) -> (&str, &str) {
    let is_gap = |letter: char| letter.is_whitespace() || "=:,;|\"".contains(letter);
    let line = line.trim_matches(is_gap);
    line.split_once(is_gap).map_or((line, ""), |(name, value)| (name, value.trim_matches(is_gap)))
}

fn begins_with_number(text: &str) -> bool {
    text.trim_start_matches(['+', '-', '\u{2212}', '.']).starts_with(|letter: char| letter.is_ascii_digit())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<Vec<(usize, f32)>, String> {
        read_file(text, &["three", "two"]).map_err(|error| error.to_string())
    }

    #[test]
    fn weights_may_come_from_a_spreadsheet() {
        for text in [
            "two = 5 # a note\nthree: -1.5",
            "My weights of 2026\n\nname,value\nTWO,5,\n,,\n\"Three\",\"-1.5\"",
            "sep=;\nWeight;Value\ntwo;5\nthree;-1.5 ",
            "two\t5\nthree -1.5",
        ] {
            assert_eq!(read(text), Ok(vec![(1, 5.0), (0, -1.5)]), "{text}");
        }
    }

    #[test]
    fn a_line_that_may_have_been_meant_as_a_weight_is_never_passed_over() {
        for (text, message) in [
            ("Tow 5\nthree 1", "line 1: unknown weight 'Tow'"),
            ("tow = five\nthree 1", "line 1: unknown weight 'tow'"),
            ("two;1,5", "line 1: '1,5' is not a number"),
            ("two 1\nTwo 2", "line 2: 'Two' is given twice"),
            ("two 1\nThe end", "line 2: unknown weight 'The'"),
            ("A title", "it has no line"),
        ] {
            assert!(read(text).unwrap_err().starts_with(message), "{text}: {:?}", read(text));
        }
    }
}
