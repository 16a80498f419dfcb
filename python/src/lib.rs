//! The native part of the Python package. `plyforge/_native.pyi` has its types.

mod batch;
mod callback;
mod cluster;
mod engine;
mod errors;
mod finalization;
mod game;
mod jobs;
mod options;
mod records;
mod task;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::{
        batch::Batch,
        engine::Engine,
        game::{Game, State},
        jobs::{analyse, games, main, perform, rate, report, review, solve, tournament, train},
        records::{read_records, write_records},
        task::{forget_threads, shut_down},
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
