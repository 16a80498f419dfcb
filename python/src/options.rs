//! A function's keyword arguments, as the values of a job's options.

use plyforge_core::{InputError, Result, quoted};
use pyo3::conversion::FromPyObjectOwned;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::errors::OrRaise;

/// A dict of keyword arguments. A value of None counts as missing.
#[derive(FromPyObject)]
pub struct Keywords<'py>(Bound<'py, PyDict>);

fn parse_value<T>(name: &str, value: &Bound<PyAny>, parse: fn(&str) -> Result<T>) -> PyResult<T> {
    let text = value.str()?.to_string();
    let name_it = |error: InputError| error.at(format!("invalid value {} for {name}", quoted(&text)));
    parse(&text).map_err(name_it).or_raise()
}

impl<'py> Keywords<'py> {
    pub fn get(&self, name: &str) -> PyResult<Option<Bound<'py, PyAny>>> {
        Ok(self.0.get_item(name)?.filter(|value| !value.is_none()))
    }

    pub fn flag(&self, name: &str) -> PyResult<bool> {
        self.get(name)?.map_or(Ok(false), |value| value.is_truthy())
    }

    /// A number or a text, within the limits that `parse` sets for every front end.
    pub fn parsed<T>(&self, name: &str, parse: fn(&str) -> Result<T>) -> PyResult<Option<T>> {
        self.get(name)?.map(|value| parse_value(name, &value, parse)).transpose()
    }

    /// The same for each item of a list.
    pub fn each_parsed<T>(&self, name: &str, parse: fn(&str) -> Result<T>) -> PyResult<Vec<T>> {
        let Some(list) = self.get(name)? else { return Ok(Vec::new()) };
        list.try_iter()?.map(|value| parse_value(name, &value?, parse)).collect()
    }

    /// A value of any type that PyO3 converts, such as a text, a path or a list.
    pub fn value<T: FromPyObjectOwned<'py>>(&self, name: &str) -> PyResult<Option<T>> {
        self.get(name)?.map(|value| value.extract().map_err(Into::into)).transpose()
    }
}
