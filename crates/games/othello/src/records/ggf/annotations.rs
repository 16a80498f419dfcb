//! A move's annotations as GGF's fields and properties, and back.
//!
//! The score and the time after a move are the comment `[%score 1.5] [%emt 3.2]`, and a property that we do not
//! know is the comment `[%ggf XX value]`. Marks, variations and comments that no `CO` can hold are written as our own
//! records have them, inside `CO[Movetext "..."]`.

use plyforge_records::ggf::property;
use plyforge_records::{Annotations, Comment, Line};

use super::keys::{MOVETEXT, is_known_key, tag_in_comment};

/// The commands for the fields after a move, in their order.
const FIELDS: [&str; 2] = ["score", "emt"];
/// What a value cannot hold, each with the letter that stands for it after a backslash.
const ESCAPES: [(char, char); 5] = [('\\', '\\'), ('[', '('), (']', ')'), ('\n', 'n'), ('\t', 't')];

/// The comment for the fields that follow a move's name, unless they are empty.
pub(super) fn comment_of_fields<'a>(fields: impl IntoIterator<Item = &'a str>) -> Option<Comment> {
    let values = fields.into_iter().map(|field| field.replace(char::is_whitespace, ""));
    let given = FIELDS.iter().zip(values).filter(|(_, value)| !value.is_empty());
    let commands = Vec::from_iter(given.map(|(name, value)| format!("[%{name} {value}]")));
    (!commands.is_empty()).then(|| Comment::new(&commands.join(" ")))
}

/// The fields that a comment stands for, if it says nothing else and other programs read them as they are meant.
fn fields_of(comment: &Comment) -> Option<[&str; 2]> {
    let fields = FIELDS.map(|name| comment.command(name).unwrap_or_default());
    let is_plain = |field: &&str| !(field.contains(['/', '[']) || field.contains(':') && field.contains('.'));
    (fields.iter().all(is_plain) && comment_of_fields(fields).as_ref() == Some(comment)).then_some(fields)
}

/// Adds what a `CO` or an unknown property says.
pub(super) fn read(key: &str, value: &str, annotations: &mut Annotations) {
    let movetext = value.strip_prefix(MOVETEXT).and_then(|rest| rest.strip_prefix(" \"")?.strip_suffix('"'));
    match movetext.filter(|_| key == "CO").map(|text| Line::parse(&unescape(text))) {
        Some(Ok(line)) if line.moves.is_empty() => annotations.append(line.before),
        _ if key != "CO" => annotations.push_comment(Comment::new(&format!("[%ggf {key} {value}]"))),
        _ if value.is_empty() => {}
        _ => annotations.push_comment(Comment::new(value)),
    }
}

/// A move with its fields, and then its other annotations.
pub(super) fn write_move(key: &str, name: &str, annotations: &Annotations) -> String {
    let fields = annotations.comments.first().and_then(fields_of);
    let [score, time] = fields.unwrap_or_default();
    property(key, format!("{name}/{score}/{time}").trim_end_matches('/'))
        + &write(annotations, usize::from(fields.is_some()))
}

/// The annotations as properties, but for so many of the first comments.
pub(super) fn write(annotations: &Annotations, skipped: usize) -> String {
    let marks = movetext(Annotations { marks: annotations.marks.clone(), ..Annotations::default() });
    let comments = String::from_iter(annotations.comments[skipped..].iter().map(write_comment));
    marks
        + &comments
        + &movetext(Annotations { variations: annotations.variations.clone(), ..Annotations::default() })
}

fn write_comment(comment: &Comment) -> String {
    let text = comment.text();
    let unknown = text.strip_prefix("[%ggf ").and_then(|rest| rest.strip_suffix(']')?.split_once(' '));
    let unknown =
        unknown.filter(|(key, _)| key.chars().all(|it| it.is_ascii_uppercase()) && !is_known_key(key));
    let (key, value) = unknown.unwrap_or(("CO", text));
    let mut again = Annotations::default();
    read(key, value.trim(), &mut again);
    let fits = !value.contains(|letter: char| letter.is_control() || "[]".contains(letter))
        && tag_in_comment(value).is_none()
        && again.comments == std::slice::from_ref(comment);
    if fits {
        property(key, value)
    } else {
        movetext(Annotations { comments: vec![comment.clone()], ..Annotations::default() })
    }
}

fn movetext(annotations: Annotations) -> String {
    if annotations.is_empty() {
        return String::new();
    }
    let escape = |letter: char| match ESCAPES.iter().find(|escape| escape.0 == letter) {
        Some((_, sign)) => format!("\\{sign}"),
        None => letter.to_string(),
    };
    let text = Line { before: annotations, ..Line::default() }.to_string();
    property("CO", &format!("{MOVETEXT} \"{}\"", String::from_iter(text.chars().map(escape))))
}

fn unescape(text: &str) -> String {
    let (mut plain, mut letters) = (String::new(), text.chars());
    while let Some(letter) = letters.next() {
        let sign = if letter == '\\' { letters.next() } else { None };
        plain.push(
            ESCAPES
                .iter()
                .find(|escape| Some(escape.1) == sign)
                .map_or(sign.unwrap_or(letter), |escape| escape.0),
        );
    }
    plain
}
