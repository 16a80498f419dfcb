//! Hub 2, Fabien Letouzey's protocol for draughts. A line is a command and then `name=value` pairs.

pub(crate) mod client;
pub(crate) mod server;

use plyforge_core::Position;
use plyforge_draughts::Draughts;
use plyforge_search::AnyPosition;

/// One line.
struct Message<'a> {
    command: &'a str,
    /// A flag has an empty value.
    pairs: Vec<(&'a str, &'a str)>,
}

impl<'a> Message<'a> {
    fn read(line: &'a str) -> Message<'a> {
        let cut =
            |text: &'a str, is_end: fn(char) -> bool| text.split_at(text.find(is_end).unwrap_or(text.len()));
        let (command, mut rest) = cut(line.trim(), char::is_whitespace);
        let mut pairs = Vec::new();
        while !rest.is_empty() {
            let (name, after) = cut(rest.trim_start(), |letter| letter.is_whitespace() || letter == '=');
            let (value, after) = match after.trim_start().strip_prefix('=').map(str::trim_start) {
                Some(text) if text.starts_with('"') => text[1..].split_once('"').unwrap_or((&text[1..], "")),
                Some(text) => cut(text, char::is_whitespace),
                None => ("", after),
            };
            pairs.push((name, value));
            rest = after;
        }
        Message { command, pairs }
    }

    fn get(&self, name: &str) -> Option<&'a str> {
        self.pairs.iter().find(|pair| pair.0 == name).map(|pair| pair.1)
    }
}

fn draughts(position: &AnyPosition) -> &Position<Draughts> {
    position.typed().expect("the protocol has checked that the game is draughts")
}

/// The moves from the one with this index on.
fn write_moves(position: &Position<Draughts>, first: usize) -> Vec<String> {
    position.moves()[first..].iter().map(|&mv| position.game().write_hub_move(mv)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_may_be_quoted_spaced_or_missing() {
        let message = Message::read(" pos  pos = Wb moves=\"1-7 a=b\" flag empty=\"\" open=\"x y");
        assert_eq!(message.command, "pos");
        assert_eq!(
            message.pairs,
            [("pos", "Wb"), ("moves", "1-7 a=b"), ("flag", ""), ("empty", ""), ("open", "x y")]
        );
    }
}
