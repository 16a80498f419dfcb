//! Running Python on our own threads, which may still be at work when the interpreter exits.
//!
//! Before version 3.14, Python ends a thread that wants the GIL during finalization with `pthread_exit`. That
//! unwinds the thread's stack, and aborts the process when it reaches Rust's frames. Such a thread is parked
//! here instead, as Python 3.14 does itself, and as PyO3 does wherever it takes the GIL.
#![allow(unsafe_code)]

use pyo3::ffi::{self, PyObject};
use pyo3::prelude::*;

type Call = unsafe extern "C" fn(*mut PyObject, ...) -> *mut PyObject;
type UnwindingCall = unsafe extern "C-unwind" fn(*mut PyObject, ...) -> *mut PyObject;

struct ParkOnUnwind;

impl Drop for ParkOnUnwind {
    fn drop(&mut self) {
        loop {
            std::thread::park();
        }
    }
}

/// Calls the function with up to three arguments. If the interpreter exits meanwhile, this never returns.
#[inline]
pub fn call_or_park<'py>(
    function: &Bound<'py, PyAny>,
    arguments: &[Bound<'py, PyAny>],
) -> PyResult<Bound<'py, PyAny>> {
    assert!(arguments.len() <= 3);
    let [first, second, third, end] =
        std::array::from_fn(|index| arguments.get(index).map_or(std::ptr::null_mut(), Bound::as_ptr));
    // SAFETY: the two conventions differ only in whether the caller is ready for unwinding.
    let call = unsafe { std::mem::transmute::<Call, UnwindingCall>(ffi::PyObject_CallFunctionObjArgs) };
    // The compiler must not see which function it is, or it would take PyO3's word that it cannot unwind.
    let call = std::hint::black_box(call);
    let guard = ParkOnUnwind;
    // SAFETY: the GIL is held, the objects are alive, and a null ends the arguments.
    let result = unsafe { call(function.as_ptr(), first, second, third, end) };
    std::mem::forget(guard);
    // SAFETY: the call gives a new reference, or null with an exception set.
    unsafe { Bound::from_owned_ptr_or_err(function.py(), result) }
}

/// Keeps Python's state for this thread, until it is dropped on the same thread. Otherwise Python would make one
/// and destroy it each time that the thread takes the GIL, which costs more than a move of a game.
pub struct KeptThreadState(*mut ffi::PyThreadState);

impl KeptThreadState {
    /// None if the thread has a state already.
    pub fn new() -> Option<KeptThreadState> {
        // SAFETY: Python has been initialised, and this needs no GIL.
        if !unsafe { ffi::PyGILState_GetThisThreadState() }.is_null() {
            return None;
        }
        // SAFETY: the GIL is held, so this only adds one to the count of the state's users.
        Python::attach(|_| unsafe {
            ffi::PyGILState_Ensure();
            Some(KeptThreadState(ffi::PyGILState_GetThisThreadState()))
        })
    }
}

impl Drop for KeptThreadState {
    fn drop(&mut self) {
        // SAFETY: the GIL is held, so this only takes back what `new` added to the count of this very state.
        Python::try_attach(|_| unsafe {
            if ffi::PyGILState_GetThisThreadState() == self.0 {
                ffi::PyGILState_Release(ffi::PyGILState_STATE::PyGILState_LOCKED);
            }
        });
    }
}
