//! GNU Backgammon's SGF. The points are the letters from `a` to `x` as White counts them, `y` is the bar and `z` is off.

mod read;
mod syntax;
mod write;

use plyforge_records::Format;

/// The format.
pub(crate) const SGF: Format = Format {
    name: "sgf",
    read: |_, passage| read::games(passage),
    begins_game: |line_break| line_break.after.starts_with("(;FF[") || line_break.after.starts_with("(;GM["),
    writer: write::writer,
    left_out: write::left_out,
};
