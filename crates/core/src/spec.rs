//! Specs: `name:key=value,key=value`, the way that games, players and evaluations are written.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::time::Duration;

use crate::{InputError, Result, bail, ensure, input_error, quoted};

/// A name and its options. Each reader takes the options that it knows; [`Spec::finish`] refuses
/// what is left.
///
/// ```
/// # use plyforge_core::Spec;
/// let mut spec = Spec::parse(r#"alphabeta:depth=6,name="Deep, blue""#)?;
/// assert_eq!(spec.name(), "alphabeta");
/// assert_eq!(spec.number("depth", 1..=100)?, Some(6));
/// assert_eq!(spec.text("name").as_deref(), Some("Deep, blue"));
/// spec.finish()?;
/// # Ok::<(), plyforge_core::InputError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Spec {
    name: String,
    options: Vec<(String, String)>,
    asked: Vec<&'static str>,
}

/// Reads a time with its unit, such as `100ms`, `2s` or `5m`, of up to 1000 hours.
pub fn parse_duration(text: &str) -> Option<Duration> {
    let text = text.trim().to_lowercase();
    let (number, unit) = text.split_at(text.find(char::is_alphabetic)?);
    let units = [("ms", 0.001), ("s", 1.0), ("m", 60.0), ("min", 60.0), ("h", 3600.0)];
    let seconds = number.trim().parse::<f64>().ok()? * units.iter().find(|known| known.0 == unit)?.1;
    (0.0..=3.6e6).contains(&seconds).then(|| Duration::from_secs_f64(seconds))
}

impl Spec {
    /// Reads a spec. Names and keys may be in any case; double quotes protect a value.
    pub fn parse(text: &str) -> Result<Spec> {
        let (name, rest) = text.split_once(':').unwrap_or((text, ""));
        let mut spec = Spec { name: name.trim().to_lowercase(), options: Vec::new(), asked: Vec::new() };
        spec.add_options(rest).map_err(|error| error.at(quoted(text)))?;
        Ok(spec)
    }

    /// Adds options written `key=value,key=value`. `cmd` takes all the rest, quotes included.
    #[doc(hidden)]
    pub fn add_options(&mut self, mut text: &str) -> Result<()> {
        ensure!(text.matches('"').count() % 2 != 1, "a double quote is not closed");
        let begins_option = |at: usize| {
            let before = text[..at].trim_end();
            (before.is_empty() || before.ends_with(',')) && before.matches('"').count().is_multiple_of(2)
        };
        if let Some(at) =
            text.to_ascii_lowercase().match_indices("cmd=").map(|found| found.0).find(|&at| begins_option(at))
        {
            self.options.push(("cmd".to_owned(), text[at + "cmd=".len()..].trim().to_owned()));
            text = &text[..at];
        }
        let mut in_quotes = false;
        let is_separator = |letter| {
            in_quotes ^= letter == '"';
            letter == ',' && !in_quotes
        };
        for option in text.split(is_separator).filter(|option| !option.trim().is_empty()) {
            let Some((key, value)) = option.split_once('=').filter(|(key, _)| !key.contains('"')) else {
                bail!("{} needs a value: write key=value", quoted(option));
            };
            let key = key.trim().to_lowercase();
            if self.options.iter().any(|(earlier, _)| *earlier == key) {
                bail!("{} is given twice", quoted(&key));
            }
            self.options.push((key, value.trim().replace('"', "")));
        }
        Ok(())
    }

    /// Gives an option this value, whether or not it had one.
    #[doc(hidden)]
    pub fn set(&mut self, key: &str, value: String) {
        let key = key.to_lowercase();
        self.options.retain(|(given, _)| *given != key);
        self.options.push((key, value));
    }

    /// The part before the colon, in lower case.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Takes an option as it was written.
    pub fn text(&mut self, key: &'static str) -> Option<String> {
        if !self.asked.contains(&key) {
            self.asked.push(key);
        }
        let index = self.options.iter().position(|(given, _)| given == key)?;
        Some(self.options.remove(index).1)
    }

    /// Takes a whole number, which may be written `1_000_000` or `1e6`.
    pub fn number(&mut self, key: &'static str, range: RangeInclusive<u64>) -> Result<Option<u64>> {
        let wanted = match range.end() {
            // So large a limit is only that of the number's type, and tells the user nothing.
            most if *most >= 1 << 53 => format!("a whole number from {} up", range.start()),
            most => format!("a whole number from {} to {most}", range.start()),
        };
        self.take(key, wanted, |text| {
            let number = text.replace('_', "").parse::<f64>().ok()?;
            (number >= 0.0 && number.fract() == 0.0 && range.contains(&(number as u64)))
                .then_some(number as u64)
        })
    }

    /// Takes a number that may have a fraction.
    pub fn real(&mut self, key: &'static str, range: RangeInclusive<f64>) -> Result<Option<f64>> {
        let wanted = format!("a number from {} to {}", range.start(), range.end());
        self.take(key, wanted, |text| text.parse().ok().filter(|number| range.contains(number)))
    }

    /// Takes `yes` or `no`.
    pub fn flag(&mut self, key: &'static str) -> Result<Option<bool>> {
        self.take(key, "yes or no", |text| match text.to_lowercase().as_str() {
            "yes" | "true" | "on" => Some(true),
            "no" | "false" | "off" => Some(false),
            _ => None,
        })
    }

    /// Takes a time such as `100ms`, `2s` or `5m`.
    pub fn duration(&mut self, key: &'static str) -> Result<Option<Duration>> {
        self.take(key, "a time with its unit, such as 100ms or 2s, from 1ms to 1000h", |text| {
            parse_duration(text).filter(|time| *time >= Duration::from_millis(1))
        })
    }

    /// Takes an option through `read`, which returns `None` unless the value is what is `wanted`.
    pub fn take<T>(
        &mut self,
        key: &'static str,
        wanted: impl Display,
        read: impl FnOnce(&str) -> Option<T>,
    ) -> Result<Option<T>> {
        let Some(text) = self.text(key) else { return Ok(None) };
        let refusal = || input_error!("{key} must be {wanted}, not {}", quoted(&text)).at(&self.name);
        read(&text).map(Some).ok_or_else(refusal)
    }

    /// Refuses any option that nobody took.
    pub fn finish(&self) -> Result<()> {
        match self.options.first() {
            Some((key, _)) => {
                Err(InputError::unknown("option", key, self.asked.iter().copied()).at(&self.name))
            }
            None => Ok(()),
        }
    }
}

/// The name and the options that are left, in the order of their keys.
impl Display for Spec {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut options: Vec<_> = self.options.iter().collect();
        options.sort_by_key(|(key, _)| (key == "cmd", key));
        formatter.write_str(&self.name)?;
        options.iter().enumerate().try_for_each(|(index, (key, value))| {
            let quote = if value.contains(',') && key != "cmd" { "\"" } else { "" };
            write!(formatter, "{}{key}={quote}{value}{quote}", if index == 0 { ':' } else { ',' })
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_option_that_nobody_takes_is_refused_with_the_near_match() {
        let mut spec = Spec::parse("AlphaBeta:dpeth=3").unwrap();
        assert_eq!(spec.number("depth", 1..=9), Ok(None));
        assert_eq!(
            spec.finish().unwrap_err().to_string(),
            "alphabeta: unknown option 'dpeth'; did you mean 'depth'?"
        );
    }

    #[test]
    fn malformed_specs_are_refused() {
        for text in ["a:b", "a:b=1,b=2", "a:b=\"1"] {
            assert!(Spec::parse(text).is_err(), "{text}");
        }
    }

    #[test]
    fn times_need_a_unit_and_a_sane_size() {
        let time = |text: &str| Spec::parse(&format!("a:time={text}")).unwrap().duration("time");
        assert_eq!(time("1.5s"), Ok(Some(Duration::from_millis(1500))));
        assert_eq!(time("100MS"), Ok(Some(Duration::from_millis(100))));
        for text in ["5", "-1s", "0s", "s", "nans", "1e99s", ""] {
            assert!(time(text).is_err(), "{text}");
        }
    }

    #[test]
    fn whole_numbers_may_be_written_in_scientific_notation_but_not_with_a_fraction() {
        let sims = |text: &str| Spec::parse(&format!("a:sims={text}")).unwrap().number("sims", 0..=1 << 30);
        assert_eq!(sims("1e6"), Ok(Some(1_000_000)));
        assert!(sims("2.5").is_err() && sims("-1").is_err() && sims("inf").is_err() && sims("nan").is_err());
    }
}
