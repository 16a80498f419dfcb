//! The ranges that an engine declares for its numeric settings.

use plyforge_core::{Result, ensure, quoted};

pub(crate) struct DeclaredRange {
    name: String,
    min: f64,
    max: f64,
    is_whole: bool,
}

impl DeclaredRange {
    /// The range of a setting, if both its ends are numbers.
    pub fn new(name: &str, [min, max]: [Option<&str>; 2], is_whole: bool) -> Option<DeclaredRange> {
        Some(DeclaredRange {
            name: name.to_owned(),
            min: min?.parse().ok()?,
            max: max?.parse().ok()?,
            is_whole,
        })
    }

    /// Refuses a value that is for this setting, and does not fit it.
    pub fn check(&self, name: &str, value: &str) -> Result<()> {
        let DeclaredRange { min, max, is_whole, .. } = *self;
        let fits = |number: f64| (min..=max).contains(&number) && (!is_whole || number.fract() == 0.0);
        let kind = if is_whole { "a whole number" } else { "a number" };
        ensure!(
            !name.eq_ignore_ascii_case(&self.name) || value.parse().is_ok_and(fits),
            "{} must be {kind} from {min} to {max}, not {}",
            quoted(&self.name),
            quoted(value)
        );
        Ok(())
    }
}
