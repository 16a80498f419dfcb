//! The fields that a game adds to an analysis.

use std::fmt::Display;

use serde::Serialize;

/// A game's own part of an analysis, without its type. It serialises as its fields, which join those of the answer.
///
/// ```
/// # use plyforge_search::Details;
/// #[derive(serde::Serialize)]
/// struct Race {
///     lead: u32,
/// }
///
/// impl std::fmt::Display for Race {
///     fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
///         write!(formatter, "Lead: {} pips", self.lead)
///     }
/// }
///
/// let details = Details::new(&Race { lead: 8 });
/// assert_eq!((serde_json::to_string(&details)?.as_str(), details.text()), (r#"{"lead":8}"#, "Lead: 8 pips"));
/// # Ok::<(), serde_json::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(transparent)]
pub struct Details {
    fields: serde_json::Value,
    #[serde(skip)]
    text: String,
}

impl Details {
    /// Those of a struct, which displays as the text for people.
    pub fn new(value: &(impl Serialize + Display)) -> Details {
        Details { fields: serde_json::json!(value), text: value.to_string() }
    }

    /// The same for people to read.
    pub fn text(&self) -> &str {
        &self.text
    }
}
