//! Jellyfish's `.mat` format: a match as games, each in two columns of rolls and plays.

mod read;
mod write;

use plyforge_records::Format;

/// The format.
pub const MAT: Format = Format {
    name: "mat",
    read: |_, passage| read::games(passage),
    begins_game: |line_break| read::is_heading(&line_break.after.to_lowercase()),
    writer: write::writer,
};
