//! How a game's positions are laid out in users' files.

/// What a file of positions may hold besides one position on each line.
pub trait PositionLines: Send + Sync {
    /// The position on a line, without the answer that may follow it.
    fn strip_answer<'a>(&self, line: &'a str) -> &'a str {
        line
    }

    /// Whether these lines begin a board that is spread over more lines.
    fn is_unfinished_board(&self, _lines: &str) -> bool {
        false
    }

    /// Whether this line can continue such a board.
    fn continues_board(&self, _line: &str) -> bool {
        false
    }
}

/// Each line is a position and nothing else.
impl PositionLines for () {}
