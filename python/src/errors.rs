//! Our errors as Python's exceptions.

use plyforge_core::Error;
use pyo3::prelude::*;

pyo3::import_exception!(plyforge, InputError);
pyo3::import_exception!(plyforge, PlyforgeError);

/// A result whose error can be raised.
pub trait OrRaise<T> {
    fn or_raise(self) -> PyResult<T>;
}

impl<T, E: Into<Error>> OrRaise<T> for Result<T, E> {
    fn or_raise(self) -> PyResult<T> {
        self.map_err(|error| match error.into() {
            Error::Input(error) => InputError::new_err(error.to_string()),
            Error::Failed(message) => PlyforgeError::new_err(message),
        })
    }
}
