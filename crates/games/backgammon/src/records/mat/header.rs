//! What stands above a match: tags such as `; [Site "Club"]`, other comments, and the match's length.

use plyforge_records::{Comment, Record};

use crate::records::played::is_held;

/// Each game of a match gets a copy of its tags. Those beyond these limits stay comments.
const MOST_TAGS: usize = 32;
const MOST_BYTES: usize = 2000;
/// Besides those that the format holds, the names that have a meaning in our records. A header's tag with one of them
/// gets `Original` in front.
const OUR_TAGS: [&str; 7] =
    ["Player3", "Player4", "Notes", "Number", "Forfeit", "Dice", Record::OPENING_PLIES];
/// The names that other programs write with spaces.
const SPACED: [&str; 5] = ["Match ID", "Player 1 Elo", "Player 2 Elo", "Player 1", "Player 2"];
const ORIGINAL: &str = "Original";

fn is_ours(name: &str) -> bool {
    name != Record::GENERATOR && is_held(name) || OUR_TAGS.iter().any(|ours| ours.eq_ignore_ascii_case(name))
}

/// The name under which a header holds a record's tag, if it does.
pub(super) fn written_name(name: &str) -> Option<&str> {
    let own = name.strip_prefix(ORIGINAL).filter(|rest| is_ours(rest));
    let is_word = name.chars().all(|it| it.is_ascii_alphanumeric() || it == '_');
    let name = own.or((is_word && !is_ours(name) && name != Record::GENERATOR).then_some(name))?;
    Some(SPACED.into_iter().find(|spaced| spaced.replace(' ', "") == name).unwrap_or(name))
}

#[derive(Clone, Default)]
pub(super) struct Header {
    tags: Vec<(String, String)>,
    /// A session for money has a length of 0.
    pub length: Option<u32>,
}

impl Header {
    /// Keeps a comment if it is a tag that there is room for, and says whether that is all there is to do with it.
    pub fn add(&mut self, comment: &str) -> bool {
        let Some((name, value)) = tag(comment) else { return false };
        // Our own mark is about the file, and not about its games.
        if name == Record::GENERATOR && value.starts_with("plyforge ") {
            return true;
        }
        let bytes = self.tags.iter().map(|(name, value)| name.len() + value.len()).sum::<usize>();
        let fits = self.tags.len() < MOST_TAGS && bytes + comment.len() <= MOST_BYTES;
        if fits {
            self.tags.push((name, value.to_owned()));
        }
        fits
    }

    /// Its tags as the comments that they were, for when no match follows them.
    pub fn into_comments(self) -> impl Iterator<Item = Comment> {
        self.tags.into_iter().map(|(name, value)| Comment::new(&format!("[{name} \"{value}\"]")))
    }

    pub fn value(&self, name: &str) -> Option<&str> {
        self.tags.iter().find(|tag| tag.0.eq_ignore_ascii_case(name)).map(|tag| tag.1.trim())
    }

    /// Whether a tag such as `Jacoby` is on, if the header has it.
    pub fn flag(&self, name: &str) -> Option<bool> {
        self.value(name)
            .map(|value| ["on", "yes", "true", "1"].iter().any(|on| on.eq_ignore_ascii_case(value)))
    }

    /// Gives a game the tags of its match.
    pub fn describe(&self, record: &mut Record) {
        for (name, value) in &self.tags {
            let is_known = value.is_empty() || record.players().any(|player| player == value);
            if !(["Player1", "Player2"].contains(&name.as_str()) && is_known) {
                let prefix = if is_ours(name) { ORIGINAL } else { "" };
                record.tags.push((format!("{prefix}{name}"), value.clone()));
            }
        }
    }
}

/// Reads `[Match ID "17"]`. The name loses its spaces.
fn tag(comment: &str) -> Option<(String, &str)> {
    let (name, value) = comment.strip_prefix('[')?.strip_suffix("\"]")?.split_once(" \"")?;
    let name = name.replace(' ', "");
    (!name.is_empty() && name.chars().all(|it| it.is_ascii_alphanumeric() || it == '_'))
        .then_some((name, value))
}

/// The first word of a line like `7 point match`, which comes again where files were joined.
pub(super) fn length(line: &str) -> Option<&str> {
    match Vec::from_iter(line.split_whitespace().take(4))[..] {
        [length, "point" | "points", "match"] => Some(length),
        _ => None,
    }
}

/// Whether a line, in lower case, is a tag or a length.
pub(super) fn is_part(line: &str) -> bool {
    length(line).is_some() || line.strip_prefix(';').and_then(|comment| tag(comment.trim())).is_some()
}

/// A comment of the file as one of a game, unless it is empty.
pub(super) fn comment(text: &str) -> Option<Comment> {
    Some(Comment::new(text)).filter(|comment| !comment.text().is_empty())
}
