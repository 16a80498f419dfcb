//! A function's keyword arguments, as the values of a job's options.

use std::path::PathBuf;

use plyforge_core::{InputError, quoted};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::errors::OrRaise;

/// Options by name. One that is missing or None is not given.
#[derive(FromPyObject)]
pub struct Options<'py>(Bound<'py, PyDict>);

impl<'py> Options<'py> {
    pub fn get(&self, name: &str) -> PyResult<Option<Bound<'py, PyAny>>> {
        Ok(self.0.get_item(name)?.filter(|value| !value.is_none()))
    }

    pub fn flag(&self, name: &str) -> PyResult<bool> {
        self.get(name)?.map_or(Ok(false), |value| value.is_truthy())
    }

    /// A number or a text, within the limits that `parse` sets for every front end.
    pub fn parsed<T>(&self, name: &str, parse: fn(&str) -> Result<T, InputError>) -> PyResult<Option<T>> {
        let Some(value) = self.get(name)? else { return Ok(None) };
        let text = value.str()?.to_string();
        parse(&text)
            .map(Some)
            .map_err(|error| error.at(format!("invalid value {} for {name}", quoted(&text))))
            .or_raise()
    }

    pub fn text(&self, name: &str) -> PyResult<Option<String>> {
        self.get(name)?.map(|value| value.extract()).transpose()
    }

    pub fn texts(&self, name: &str) -> PyResult<Vec<String>> {
        self.get(name)?.map_or(Ok(Vec::new()), |value| value.extract())
    }

    pub fn path(&self, name: &str) -> PyResult<Option<PathBuf>> {
        self.get(name)?.map(|value| value.extract()).transpose()
    }
}
