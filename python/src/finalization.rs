//! Calling a Python function that may still be running when the interpreter exits.
//!
//! Before version 3.14, Python ends a thread that wants the GIL during finalization with `pthread_exit`. That
//! unwinds the thread's stack, and aborts the process when it reaches Rust's frames. Such a thread is parked
//! here instead, as Python 3.14 does itself, and as PyO3 does wherever it takes the GIL.
#![allow(unsafe_code)]

use pyo3::ffi::{self, PyObject};
use pyo3::prelude::*;
use pyo3::types::PyTuple;

type Call = unsafe extern "C" fn(*mut PyObject, *mut PyObject) -> *mut PyObject;
type UnwindingCall = unsafe extern "C-unwind" fn(*mut PyObject, *mut PyObject) -> *mut PyObject;

struct ParkOnUnwind;

impl Drop for ParkOnUnwind {
    fn drop(&mut self) {
        loop {
            std::thread::park();
        }
    }
}

/// Calls the function. If the interpreter exits meanwhile, this never returns.
pub fn call_or_park<'py>(
    function: &Bound<'py, PyAny>,
    arguments: &Bound<'py, PyTuple>,
) -> PyResult<Bound<'py, PyAny>> {
    // SAFETY: the two conventions differ only in whether the caller is ready for unwinding.
    let call = unsafe { std::mem::transmute::<Call, UnwindingCall>(ffi::PyObject_CallObject) };
    // The compiler must not see which function it is, or it would take PyO3's word that it cannot unwind.
    let call = std::hint::black_box(call);
    let guard = ParkOnUnwind;
    // SAFETY: the GIL is held, both objects are alive, and the arguments are a tuple.
    let result = unsafe { call(function.as_ptr(), arguments.as_ptr()) };
    std::mem::forget(guard);
    // SAFETY: the call gives a new reference, or null with an exception set.
    unsafe { Bound::from_owned_ptr_or_err(function.py(), result) }
}
