//! Tags, such as `[Event "Club night"]`.

pub(crate) fn find_tag<'a>(tags: &'a [(String, String)], name: &str) -> Option<&'a str> {
    tags.iter().find(|(given, _)| given.eq_ignore_ascii_case(name)).map(|(_, value)| value.as_str())
}

/// A tag, and the text after it.
pub(crate) struct Tag<'a> {
    pub name: &'a str,
    pub value: String,
    /// Whether a quote in it is not escaped as it should be.
    pub is_sloppy: bool,
    pub rest: &'a str,
}

/// The tag that the text begins with. Its value ends at the first quote that has a `]` after it.
pub(crate) fn split_tag(text: &str) -> Option<Tag<'_>> {
    let inside = text.strip_prefix('[')?.trim_start();
    let (name, after) = inside.split_at(inside.find(['"', '[', ']', '\n']).filter(|&at| at > 0)?);
    let after = after.trim_start().strip_prefix('"')?;
    let rest = |quote: usize| after[quote + 1..].trim_start().strip_prefix(']');
    let (mut is_escaped, mut first, mut last) = (false, None, None);
    for (at, letter) in after.char_indices().take_while(|&(_, letter)| letter != '\n') {
        // A value may end in a backslash that was not meant to escape anything.
        last = if letter == '"' { Some(at) } else { last };
        if letter == '"' && !is_escaped {
            first = first.or(last);
            if rest(at).is_some() {
                break;
            }
        }
        is_escaped = letter == '\\' && !is_escaped;
    }
    let end = last?;
    Some(Tag {
        rest: rest(end)?,
        name: name.trim(),
        value: unescape(&after[..end]),
        is_sloppy: first != last,
    })
}

/// A tag's value without its backslashes.
pub(crate) fn unescape(escaped: &str) -> String {
    let (mut value, mut letters) = (String::new(), escaped.chars().peekable());
    while let Some(letter) = letters.next() {
        let unescaped = letters.next_if(|&next| letter == '\\' && matches!(next, '\\' | '"'));
        value.push(unescaped.unwrap_or(letter));
    }
    value
}

/// A value as it stands between quotes.
pub(crate) fn escape(value: &str) -> String {
    value.replace('\\', "\\\\").replace('"', "\\\"").replace(char::is_control, " ")
}

/// A tag's line.
pub(crate) fn write_tag(name: &str, value: &str) -> String {
    format!("[{name} \"{}\"]\n", escape(value))
}

/// The name of the tag that a line begins with, and the rest of the line.
pub fn tag_name_of(line: &str) -> Option<(&str, &str)> {
    split_tag(line.trim()).map(|tag| (tag.name, tag.rest))
}
