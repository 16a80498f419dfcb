//! The one text reader. Every parser of users' files gets its lines from here.
//!
//! Lines may end in LF, CRLF or CR. The encoding is the one that the user names, or that a byte-order mark gives.
//! Otherwise chardetng guesses it, once, where the text first has a byte that is not ASCII.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytesBuilder;
use plyforge_core::{InputError, Result, bail, ensure, input_error, quoted};

use crate::kind;

/// A text's encoding.
#[derive(Clone, Copy, Debug)]
pub struct TextEncoding(&'static Encoding);

impl TextEncoding {
    /// What other programs and terminals speak.
    pub const UTF_8: TextEncoding = TextEncoding(UTF_8);

    /// The encoding with one of the names that browsers know.
    pub fn named(name: &str) -> Result<TextEncoding> {
        let found = Encoding::for_label_no_replacement(name.as_bytes()).map(TextEncoding);
        found.ok_or_else(|| {
            InputError::new("an encoding is a name such as utf-8, utf-16le, latin1 or windows-1251")
        })
    }
}

/// The bytes that are read at a time, and so the most that a guess is made from.
const BUFFER: usize = 64 << 10;
/// No line is longer, so a binary file is refused before it fills the memory.
const LONGEST_LINE: usize = 16 << 20;
/// No file that has to be held whole is larger.
const LARGEST_FILE: usize = 64 << 20;

/// The lines of a text, each handed over as soon as it has arrived.
///
/// ```
/// # use plyforge_files::text::Lines;
/// let lines = Lines::new(&b"one\r\ncaf\xe9\rthree"[..], "the example", None)?;
/// assert_eq!(lines.collect::<Result<Vec<_>, _>>()?, ["one", "café", "three"]);
/// # Ok::<(), plyforge_core::InputError>(())
/// ```
pub struct Lines {
    source: BufReader<Box<dyn Read + Send>>,
    /// The encoding, once it is named, marked or guessed.
    known: Option<&'static Encoding>,
    /// Whether the user has named an encoding. Only then may bytes fail to fit it.
    is_named: bool,
    name: String,
    after_carriage_return: bool,
    failed: bool,
}

impl Lines {
    /// The lines of a file, or of standard input if the path is `-`.
    pub fn open(path: &Path, encoding: Option<TextEncoding>) -> Result<Lines> {
        let (reader, name) = open_bytes(path)?;
        Lines::new(reader, &name, encoding)
    }

    /// The lines from any reader. Errors call it `name`.
    pub fn new(
        reader: impl Read + Send + 'static,
        name: &str,
        encoding: Option<TextEncoding>,
    ) -> Result<Lines> {
        let mut source = BufReader::with_capacity(BUFFER, Box::new(reader) as Box<dyn Read + Send>);
        let start = source.fill_buf().map_err(|error| unreadable(name, &error))?;
        let mut known = Encoding::for_bom(start).map(|found| found.0).or(encoding.map(|named| named.0));
        if known.is_none() && start.iter().take(2).any(|&byte| byte == 0) {
            if let Some(kind) = kind::by_signature(start) {
                bail!("{name} is not text: it is {kind}");
            }
            let advice = "if it is UTF-16 without a byte-order mark, give --encoding utf-16le or utf-16be";
            bail!("{name} is not text; {advice}");
        }
        // UTF-16 has to be decoded before it can be split into lines.
        if let Some(wide) = known.filter(|encoding| !encoding.is_ascii_compatible()) {
            source =
                BufReader::new(Box::new(DecodeReaderBytesBuilder::new().encoding(Some(wide)).build(source)));
            known = Some(UTF_8);
        }
        let (name, is_named) = (name.to_owned(), encoding.is_some());
        Ok(Lines { source, known, is_named, name, after_carriage_return: false, failed: false })
    }

    /// The lines of a text that is already here.
    pub fn of(text: impl Into<Vec<u8>>) -> Result<Lines> {
        Lines::new(io::Cursor::new(text.into()), "the text", None)
    }

    /// What errors call the text.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The start of the text, as far as it has arrived, which stays to be read. A binary file is refused.
    pub fn beginning(&mut self) -> Result<String> {
        let start = self.source.fill_buf().map_err(|error| unreadable(&self.name, &error))?;
        if let Some(kind) = kind::binary(start) {
            bail!("{} is not text: it is {kind}", self.name);
        }
        let encoding =
            self.known.unwrap_or_else(|| if str::from_utf8(start).is_ok() { UTF_8 } else { guess(start) });
        let text = encoding.decode_without_bom_handling(start).0;
        Ok(text.replace("\r\n", "\n").replace('\r', "\n").replace(['\u{feff}', '\u{1a}'], ""))
    }

    /// The same lines, once all of their [beginning](Lines::beginning) has arrived.
    pub fn with_whole_beginning(mut self) -> Result<Lines> {
        let (_, source) = head_of(self.source, &self.name)?;
        self.source = BufReader::with_capacity(BUFFER, source);
        Ok(self)
    }

    /// All the rest, its lines ended by LF.
    pub fn whole(mut self) -> Result<String> {
        let mut text = String::new();
        while let Some(line) = self.next() {
            text += &line?;
            text.push('\n');
            ensure!(text.len() <= LARGEST_FILE, "{} is larger than 64 MB", self.name);
        }
        Ok(text)
    }

    fn decode(&mut self, line: &[u8]) -> io::Result<String> {
        let guess = || guess(&[line, b"\n", self.source.buffer()].concat());
        let encoding = if line.is_ascii() { UTF_8 } else { *self.known.get_or_insert_with(guess) };
        let (text, is_malformed) = encoding.decode_without_bom_handling(line);
        // Any bytes fit an encoding such as Latin-1, so there a line of UTF-8 would be garbled without notice.
        let is_garbled = encoding.is_single_byte() && str::from_utf8(line).is_ok();
        if (is_malformed || is_garbled) && !self.is_named {
            let message = format!("only a part of it is {}; name one --encoding", encoding.name());
            return Err(io::Error::other(message));
        }
        // Joined files have byte-order marks in the middle, and DOS ended a file with Ctrl-Z.
        Ok(text.replace(['\u{feff}', '\u{1a}'], ""))
    }

    fn read_line(&mut self) -> io::Result<Option<Vec<u8>>> {
        let mut line = Vec::new();
        loop {
            let buffer = match self.source.fill_buf() {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                result => result?,
            };
            if buffer.is_empty() {
                return Ok((!line.is_empty()).then_some(line));
            }
            if std::mem::take(&mut self.after_carriage_return) && buffer[0] == b'\n' {
                self.source.consume(1);
                continue;
            }
            let end = buffer.iter().position(|byte| matches!(byte, b'\n' | b'\r'));
            let taken = end.unwrap_or(buffer.len());
            line.extend_from_slice(&buffer[..taken]);
            if line.len() > LONGEST_LINE {
                return Err(io::Error::other("a line is longer than 16 MB"));
            }
            self.after_carriage_return = buffer.get(taken) == Some(&b'\r');
            self.source.consume(taken + usize::from(end.is_some()));
            if end.is_some() {
                return Ok(Some(line));
            }
        }
    }
}

impl Iterator for Lines {
    type Item = Result<String>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.failed {
            return None;
        }
        let line = self.read_line().transpose()?.and_then(|bytes| self.decode(&bytes));
        self.failed = line.is_err();
        Some(line.map_err(|error| unreadable(&self.name, &error)))
    }
}

fn guess(bytes: &[u8]) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, false);
    detector.guess(None, Utf8Detection::Allow)
}

/// The bytes of a file.
pub type Bytes = Box<dyn Read + Send>;

/// The bytes of a file, or of standard input if the path is `-`, and what errors call it.
pub fn open_bytes(path: &Path) -> Result<(Bytes, String)> {
    if path == Path::new("-") {
        return Ok((Box::new(io::stdin()), "standard input".to_owned()));
    }
    let name = quoted(&path.to_string_lossy());
    Ok((Box::new(File::open(path).map_err(|error| unreadable(&name, &error))?), name))
}

/// The first 64 KB of a file that errors call `name`, and all its bytes again.
pub fn head_of(mut reader: impl Read + Send + 'static, name: &str) -> Result<(Vec<u8>, Bytes)> {
    let mut head = Vec::new();
    reader.by_ref().take(BUFFER as u64).read_to_end(&mut head).map_err(|error| unreadable(name, &error))?;
    // A terminal would wait for a second end of its input.
    let rest = reader.take(if head.len() < BUFFER { 0 } else { u64::MAX });
    Ok((head.clone(), Box::new(io::Cursor::new(head).chain(rest))))
}

/// A whole file, its lines ended by LF.
pub fn read(path: &Path) -> Result<String> {
    Lines::open(path, None)?.whole()
}

fn unreadable(name: &str, error: &io::Error) -> InputError {
    input_error!("cannot read {name}: {error}")
}

#[cfg(test)]
mod tests {
    use std::io::Cursor;

    use super::*;

    fn lines(bytes: impl Into<Vec<u8>>, encoding: Option<&str>) -> Result<Vec<String>, InputError> {
        let encoding = encoding.map(TextEncoding::named).transpose()?;
        Lines::new(Cursor::new(bytes.into()), "test", encoding)?.collect()
    }

    #[test]
    fn utf16_is_read_by_its_mark_or_its_name_and_refused_without_either() {
        for (name, bytes) in
            [("utf-16le", u16::to_le_bytes as fn(u16) -> [u8; 2]), ("utf-16be", u16::to_be_bytes)]
        {
            let file = |text: &str| Vec::from_iter(text.encode_utf16().flat_map(bytes));
            assert_eq!(lines(file("\u{feff}é1\r\n\r\nb"), None).unwrap(), ["é1", "", "b"]);
            assert_eq!(lines(file("1é\r\n\r\nb"), Some(name)).unwrap(), ["1é", "", "b"]);
            assert!(lines(file("1é"), None).unwrap_err().to_string().contains("--encoding utf-16le"));
        }
    }

    #[test]
    fn an_encoding_is_guessed_however_late_its_first_letter_comes() {
        let names = [
            (encoding_rs::WINDOWS_1251, "[White \"Иванов Сергей\"]"),
            (encoding_rs::WINDOWS_1252, "Jürgen Müller,José Núñez,Åsa Öberg"),
            (UTF_8, "Łukasz, 李"),
        ];
        for (encoding, name) in names {
            let text = "plain\n".repeat(BUFFER) + name;
            assert_eq!(lines(encoding.encode(&text).0, None).unwrap().last().unwrap(), name);
        }
        assert_eq!(lines(*b"caf\xe9", Some("windows-1251")).unwrap(), ["cafй"]);
    }

    #[test]
    fn a_change_of_encoding_is_an_error_unless_one_is_named() {
        let (utf8, latin1) = ("Jürgen\n".as_bytes(), &b"Jos\xe9 N\xfa\xf1ez\n"[..]);
        for between in [String::new(), "plain\n".repeat(BUFFER)] {
            for (first, last) in [(utf8, latin1), (latin1, utf8), ("\u{feff}".as_bytes(), latin1)] {
                let file = [first, between.as_bytes(), last].concat();
                assert!(lines(file.clone(), None).unwrap_err().to_string().contains("name one --encoding"));
                assert!(lines(file, Some("utf-8")).unwrap().concat().contains("Jos\u{fffd} N"));
            }
        }
    }

    #[test]
    fn a_crlf_split_between_two_reads_is_one_line_end() {
        let reader = Cursor::new("a\r").chain(Cursor::new("\nb\n"));
        assert_eq!(
            Lines::new(reader, "test", None).unwrap().map(Result::unwrap).collect::<Vec<_>>(),
            ["a", "b"]
        );
    }

    #[test]
    fn endless_utf16_is_read_line_by_line() {
        let endless = Cursor::new(b"\xff\xfea\0\n\0").chain(io::repeat(b'x'));
        assert_eq!(Lines::new(endless, "test", None).unwrap().next(), Some(Ok("a".to_owned())));
    }

    #[test]
    fn an_endless_line_is_refused() {
        let mut lines = Lines::new(io::repeat(b'x'), "the pipe", None).unwrap();
        assert!(lines.next().unwrap().unwrap_err().to_string().contains("longer than 16 MB"));
        assert!(lines.next().is_none());
    }
}
