//! A typed function for each job that a user can ask for. The command, the server and Python are adapters over these.
//!
//! A job's module has its options, its function and its answer. The options derive `clap::Args`, so their
//! comments are the help of the command. The function gives them their defaults. An answer serialises to the JSON that users see. Progress and
//! warnings go through a [`Context`].
//!
//! The jobs that need processes, SQLite or threads are left out of WebAssembly.
//!
//! This crate is internal to plyforge and may change in any release. Depend on `plyforge`.

pub mod analyse;
pub mod bench;
pub mod board;
#[cfg(not(target_family = "wasm"))]
pub mod book;
pub mod collection;
#[cfg(not(target_family = "wasm"))]
pub mod conditions;
mod context;
pub mod depths;
pub mod drawing;
#[cfg(not(target_family = "wasm"))]
pub mod engine;
pub mod explore;
pub mod find;
pub mod games;
pub mod json;
pub mod lead;
pub mod lesson;
#[cfg(not(target_family = "wasm"))]
pub mod outputs;
pub mod parse;
pub mod perft;
pub mod players;
pub mod position;
#[cfg(not(target_family = "wasm"))]
pub mod rate;
pub mod records;
#[cfg(not(target_family = "wasm"))]
pub mod report;
#[cfg(not(target_family = "wasm"))]
mod results_file;
#[cfg(not(target_family = "wasm"))]
pub mod results_sheet;
pub mod review;
#[cfg(not(target_family = "wasm"))]
pub mod solve;
pub mod study;
#[cfg(not(target_family = "wasm"))]
pub mod tables;
#[cfg(not(target_family = "wasm"))]
mod tasks;
#[cfg(not(target_family = "wasm"))]
pub mod tournament;
#[cfg(feature = "train")]
pub mod train;
#[cfg(not(target_family = "wasm"))]
pub mod tune;

pub use self::context::{Context, Notice};
#[cfg(not(target_family = "wasm"))]
pub use self::tasks::perform;
