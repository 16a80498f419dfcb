//! Our errors as Python's exceptions.

use std::sync::Mutex;

use plyforge_core::Error;
use plyforge_plugin::catch_rules_failure;
use pyo3::prelude::*;

use crate::lock::lock;

pyo3::import_exception!(plyforge, InputError);
pyo3::import_exception!(plyforge, PlyforgeError);

/// The latest exception of a game's rules, with the message that stands in for it on its way through the native code.
static RULES_EXCEPTION: Mutex<Option<(String, PyErr)>> = Mutex::new(None);

/// The error that stands in for an exception of a game's rules.
pub fn rules_failure(py: Python, exception: PyErr) -> plyforge_core::InputError {
    let is_ours = exception.is_instance_of::<PlyforgeError>(py);
    let error = plyforge_core::InputError::new(if is_ours {
        exception.value(py).to_string()
    } else {
        format!("the rules were stopped by {exception}")
    });
    // An exception that is dropped may run Python code, which must not happen under the lock.
    let _earlier = lock(&RULES_EXCEPTION).replace((error.to_string(), exception));
    error
}

/// Does work that may call a game's rules on this thread.
pub fn guarded<T>(work: impl FnOnce() -> PyResult<T>) -> PyResult<T> {
    catch_rules_failure(work).or_raise()?
}

/// A result whose error can be raised.
pub trait OrRaise<T> {
    fn or_raise(self) -> PyResult<T>;
}

impl<T, E: Into<Error>> OrRaise<T> for Result<T, E> {
    fn or_raise(self) -> PyResult<T> {
        self.map_err(|error| match error.into() {
            Error::Input(error) => {
                let message = error.to_string();
                let original = lock(&RULES_EXCEPTION).take_if(|(stand_in, _)| message.ends_with(&**stand_in));
                original.map_or_else(|| InputError::new_err(message), |(_, exception)| exception)
            }
            Error::Failed(message) => PlyforgeError::new_err(message),
        })
    }
}
