//! Jellyfish's `.mat` format: a match as games, each in two columns of rolls and plays.

mod header;
mod read;
mod rows;
mod write;

use plyforge_records::{Format, LineBreak};

/// The format.
pub(crate) const MAT: Format =
    Format { name: "mat", read: read::games, begins_game, writer: write::writer, left_out: write::left_out };

/// A match's header stays with its first game.
fn begins_game(line_break: &LineBreak) -> bool {
    let after = line_break.after.to_lowercase();
    (read::is_heading(&after) || header::is_part(&after))
        && !header::is_part(&line_break.before.to_lowercase())
}
