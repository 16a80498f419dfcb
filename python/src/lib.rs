//! The native part of the Python package. `plyforge/_native.pyi` has its types.

mod batch;
mod cluster;
mod commands;
mod errand;
mod errors;
mod finalization;
mod game;
mod guest;
mod records;
mod state;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::{
        batch::Batch,
        commands::{Engine, call, main, perform},
        errand::{forget_threads, shut_down},
        game::Game,
        records::{read_records, write_records},
        state::State,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
