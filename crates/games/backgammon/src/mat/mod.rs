//! Jellyfish's `.mat` format: a match as games, each in two columns of rolls and plays.

mod read;
mod write;

use plyforge_records::Format;

/// The format.
pub const MAT: Format = Format { name: "mat", read: |_, text| read::games(text), writer: write::writer };
