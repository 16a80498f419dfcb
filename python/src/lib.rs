//! The native part of the Python package. `plyforge/_native.pyi` has its types.

mod batch;
mod callback;
mod cluster;
mod collections;
mod engine;
mod errors;
mod finalization;
mod game;
mod jobs;
mod lock;
mod options;
mod records;
mod rules;
mod tables;
mod task;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::{
        batch::Batch,
        collections::{explore, find, review_files},
        engine::Engine,
        game::{Game, State, game_of_rules},
        jobs::{analyse, games, main, perform, rate, report, review, solve, tournament, train, tune},
        records::{read_records, write_records},
        tables::{build_tables, check_tables, estimate_tables, list_tables},
        task::{forget_threads, shut_down},
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
