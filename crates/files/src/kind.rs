//! Telling what a file is that is not text.

/// How some kinds of file begin, and what a message calls each.
const SIGNATURES: [(&[u8], &str); 12] = [
    (b"SQLite format 3\0", "an SQLite database, as a plyforge results file is"),
    (b"PK\x03\x04", "a ZIP archive or an office document; unpack it, or save it as text"),
    (b"\x1f\x8b", "compressed with gzip; unpack it"),
    (b"\x28\xb5\x2f\xfd", "compressed with zstd; unpack it"),
    (b"\xfd7zXZ\0", "compressed with xz; unpack it"),
    (b"BZh91AY", "compressed with bzip2; unpack it"),
    (b"7z\xbc\xaf", "a 7-Zip archive; unpack it"),
    (b"\xd0\xcf\x11\xe0", "an office document; save it as text"),
    (b"%PDF-", "a PDF document"),
    (b"\x89PNG", "a picture"),
    (b"\xff\xd8\xff", "a picture"),
    (b"\x7fELF", "a program"),
];

/// Whether a file that begins with these bytes is an SQLite database.
pub fn is_database(head: &[u8]) -> bool {
    head.starts_with(SIGNATURES[0].0)
}

pub(crate) fn by_signature(head: &[u8]) -> Option<&'static str> {
    if matches!(head, [_, _, _, _, 0, 0, 0, 0, b'{', b'"', ..]) {
        return Some("a safetensors file, as an opening book or a network is");
    }
    SIGNATURES.iter().find(|(signature, _)| head.starts_with(signature)).map(|it| it.1)
}

/// What a file is that begins with these bytes, unless it may be text in an encoding that extends ASCII.
///
/// ```
/// assert_eq!(plyforge_files::kind::binary(b"%PDF-1.7"), Some("a PDF document"));
/// assert_eq!(plyforge_files::kind::binary(b"1. e4 e5 *\x1a\0\0\0"), None);
/// ```
pub fn binary(head: &[u8]) -> Option<&'static str> {
    // Old transfers padded a text to a whole block.
    let text = &head[..head.iter().rposition(|byte| ![0, 0x1a].contains(byte)).map_or(0, |last| last + 1)];
    let controls = text.iter().filter(|byte| matches!(byte, 0..=8 | 0x0e..=0x19 | 0x1c..=0x1f)).count();
    by_signature(head).or((controls > 3 && controls > text.len() / 32).then_some("a binary file"))
}
