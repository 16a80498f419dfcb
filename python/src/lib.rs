//! The native part of the Python package. `plyforge/_native.pyi` has its types.

mod batch;
mod cluster;
mod engine;
mod errand;
mod errors;
mod finalization;
mod game;
mod guest;
mod jobs;
mod options;
mod records;
mod state;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::{
        batch::Batch,
        engine::Engine,
        errand::{forget_threads, shut_down},
        game::Game,
        jobs::{analyse, games, main, perform, rate, report, review, solve, tournament, train},
        records::{read_records, write_records},
        state::State,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
