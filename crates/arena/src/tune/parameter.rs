//! An option to be tuned, with its start and its range.

use std::fmt;

use plyforge_core::{InputError, Result, ensure};

const SYNTAX: &str =
    "it must be NAME=START:MIN..MAX or NAME=START:MIN..MAX:PERTURBATION, such as c=1.4:0.1..4";
/// The usual final perturbation is the range divided by this.
const PARTS_OF_RANGE: f64 = 10.0;
const LARGEST: f64 = 1e12;
const NARROWEST: f64 = 1e-9;

/// A numeric option of a player.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct Parameter {
    /// The option's name.
    pub name: String,
    /// The value that tuning begins from.
    pub start: f64,
    /// Its least value.
    pub min: f64,
    /// Its greatest.
    pub max: f64,
    /// How far from the current value the last pair of games is played, on each side.
    pub perturbation: f64,
    /// Whether the player is given only whole numbers.
    #[serde(rename = "whole")]
    pub is_whole: bool,
}

impl Parameter {
    /// Reads `NAME=START:MIN..MAX[:PERTURBATION]`. It takes whole numbers if START, MIN and MAX are all written so.
    pub fn parse(text: &str) -> Result<Parameter> {
        let malformed = || InputError::new(SYNTAX);
        let (name, numbers) = text.split_once('=').ok_or_else(malformed)?;
        let (start, rest) = numbers.split_once(':').ok_or_else(malformed)?;
        let (range, perturbation) =
            rest.split_once(':').map_or((rest, None), |(range, it)| (range, Some(it)));
        let (min, max) = range.split_once("..").filter(|_| !range.contains("...")).ok_or_else(malformed)?;
        let is_whole = [start, min, max].iter().all(|number| number.trim().parse::<i64>().is_ok());
        let number =
            |text: &str| text.trim().parse().ok().filter(|it: &f64| it.is_finite()).ok_or_else(malformed);
        let (name, start, min, max) = (name.trim().to_owned(), number(start)?, number(min)?, number(max)?);

        let is_unfit = |letter: char| letter.is_control() || ",;\"{}".contains(letter);
        ensure!(!name.is_empty() && !name.contains(is_unfit), "{SYNTAX}");
        ensure!(max - min >= NARROWEST, "MIN must be below MAX");
        ensure!(-LARGEST <= min && max <= LARGEST, "the range must lie within -{LARGEST:e}..{LARGEST:e}");
        ensure!((min..=max).contains(&start), "the start, {start}, is outside {min}..{max}");
        // Less than a half would often give both players the same whole number.
        let usual = ((max - min) / PARTS_OF_RANGE).max(if is_whole { 0.5 } else { 0.0 });
        let perturbation = perturbation.map_or(Ok(usual), number)?;
        let half = (max - min) / 2.0;
        ensure!(
            half * NARROWEST <= perturbation && perturbation <= half,
            "the perturbation must be above 0, and at most half the range"
        );
        Ok(Parameter { name, start, min, max, perturbation, is_whole })
    }

    pub(super) fn clamp(&self, value: f64) -> f64 {
        value.clamp(self.min, self.max)
    }

    /// The value that a spec gives. A whole number is rounded up if `dither`, from 0 to 1, carries it to the next.
    /// Any other keeps five digits of its range, and at least two decimals.
    pub(super) fn round(&self, value: f64, dither: f64) -> f64 {
        let rounded = if self.is_whole {
            (value + dither).floor()
        } else {
            let scale = 10f64.powi((4 - (self.max - self.min).log10().floor() as i32).max(2));
            (value * scale).round() / scale
        };
        // Adding zero turns -0 into 0.
        self.clamp(rounded) + 0.0
    }

    /// The nearest value that a spec gives.
    pub(super) fn nearest(&self, value: f64) -> f64 {
        self.round(value, 0.5)
    }

    /// Values that a player has to accept: the start, both ends and, unless it is whole, one with a fraction.
    pub(super) fn samples(&self) -> [f64; 4] {
        let fraction = self.nearest(self.min.floor() + 0.5);
        [self.start, self.min, self.max, fraction]
    }
}

/// The text that it is read from.
impl fmt::Display for Parameter {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Parameter { name, start, min, max, perturbation, is_whole } = self;
        let point = if !is_whole && start.fract() == 0.0 { ".0" } else { "" };
        write!(formatter, "{name}={start}{point}:{min}..{max}:{perturbation}")
    }
}

#[cfg(test)]
mod tests {
    use plyforge_core::Rng;

    use super::*;

    #[test]
    fn an_option_is_whole_only_if_its_start_and_its_range_are_written_so() {
        for (text, full, is_whole) in [
            ("c=1.5:0..4", "c=1.5:0..4:0.4", false),
            ("c=1:0..4.0", "c=1.0:0..4:0.4", false),
            ("depth=2:1..4", "depth=2:1..4:0.5", true),
            (" Skill Level = -3 : -20..20 : 2.5", "Skill Level=-3:-20..20:2.5", true),
        ] {
            let parameter = Parameter::parse(text).unwrap();
            assert_eq!((parameter.to_string().as_str(), parameter.is_whole), (full, is_whole));
            assert_eq!(Parameter::parse(full), Ok(parameter));
        }
    }

    #[test]
    fn a_bad_option_is_refused_with_the_reason() {
        for (texts, reason) in [
            (
                &["c", "c=1", "c=1:4", "=1:0..4", "a,b=1:0..4", "c=nan:0..4", "c=1:0...4", "c=1:0..4:"][..],
                "NAME=",
            ),
            (&["c=1:1..1", "c=1:4..0"], "below MAX"),
            (&["c=5:0..4"], "outside 0..4"),
            (&["c=1:0..1e300"], "within"),
            (&["c=1:0..4:0", "c=1:0..4:-1", "c=1:0..4:2.1"], "perturbation"),
        ] {
            for text in texts {
                assert!(Parameter::parse(text).unwrap_err().to_string().contains(reason), "{text}");
            }
        }
    }

    #[test]
    fn stochastic_rounding_keeps_the_mean() {
        let (parameter, mut rng) = (Parameter::parse("margin=0:-9..9").unwrap(), Rng::new(1));
        let values = Vec::from_iter((0..10_000).map(|_| parameter.round(-2.3, rng.unit())));
        assert!(values.iter().all(|&value| value == -2.0 || value == -3.0));
        assert!((values.iter().sum::<f64>() / 10_000.0 + 2.3).abs() < 0.02);
    }
}
