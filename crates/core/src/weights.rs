//! An evaluation's named weights, from a spec or a file.

use std::path::Path;

use crate::{InputError, Spec, quoted, text};

const LARGEST_WEIGHT: f32 = 1e6;

/// Reads one weight: a number no larger than a million.
pub fn parse_weight(text: &str) -> Result<f32, InputError> {
    let number = text.trim().replace('\u{2212}', "-").parse::<f32>().ok();
    number.filter(|weight| weight.abs() <= LARGEST_WEIGHT).ok_or_else(|| {
        InputError::new(format!("{} is not a number from -1000000 to 1000000", quoted(text.trim())))
    })
}

/// The weights with these names: the defaults, overridden by the `name = value` lines of the
/// spec's `file`, and then by the spec's own options.
///
/// ```
/// # use plyforge_core::{Spec, read_weights};
/// let mut spec = Spec::parse("lines:two=5")?;
/// assert_eq!(read_weights(&mut spec, [("three", 50.0), ("two", 10.0)])?, [50.0, 5.0]);
/// # Ok::<(), plyforge_core::InputError>(())
/// ```
pub fn read_weights<const N: usize>(
    spec: &mut Spec,
    defaults: [(&'static str, f32); N],
) -> Result<[f32; N], InputError> {
    let names = defaults.map(|(name, _)| name);
    let mut weights = defaults.map(|(_, weight)| weight);
    if let Some(path) = spec.text("file") {
        let text = text::read(Path::new(&path))?;
        if text.trim().is_empty() {
            return Err(InputError::new(format!("{} is empty", quoted(&path))));
        }
        for (index, line) in text.lines().enumerate() {
            let setting = read_line(line, &names);
            let setting =
                setting.map_err(|error| error.at(format!("{}, line {}", quoted(&path), index + 1)))?;
            if let Some((slot, weight)) = setting {
                weights[slot] = weight;
            }
        }
    }
    for (name, weight) in names.into_iter().zip(&mut weights) {
        if let Some(text) = spec.text(name) {
            *weight = parse_weight(&text).map_err(|error| error.at(name))?;
        }
    }
    Ok(weights)
}

fn read_line(line: &str, names: &[&str]) -> Result<Option<(usize, f32)>, InputError> {
    let line = line.split('#').next().unwrap_or_default().trim();
    if line.is_empty() {
        return Ok(None);
    }
    let (name, value) = line
        .split_once(['=', ':', ','])
        .or_else(|| line.split_once(char::is_whitespace))
        .ok_or_else(|| InputError::new(format!("expected 'name = number', found {}", quoted(line))))?;
    let slot = names.iter().position(|known| known.eq_ignore_ascii_case(name.trim()));
    let slot = slot.ok_or_else(|| InputError::unknown("weight", name.trim(), names.iter().copied()))?;
    Ok(Some((slot, parse_weight(value)?)))
}
