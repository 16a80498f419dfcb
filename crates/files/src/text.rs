//! The one text reader. Every parser of users' files gets its lines from here.
//!
//! It reads UTF-8, UTF-16 of either byte order and Latin-1 (as Windows-1252), with or without a
//! byte-order mark, and lines that end in LF, CRLF or CR.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};
use encoding_rs_io::DecodeReaderBytesBuilder;

use plyforge_core::{InputError, quoted};

/// No line is longer, so a binary file is refused before it fills the memory.
const LONGEST_LINE: usize = 16 << 20;
/// No file that has to be held whole is larger.
const LARGEST_FILE: usize = 64 << 20;

/// The lines of a text, each handed over as soon as it has arrived.
///
/// ```
/// # use plyforge_files::text::Lines;
/// let lines = Lines::new(&b"\xef\xbb\xbfone\r\ncaf\xe9\rthree"[..], "the example")?;
/// assert_eq!(lines.collect::<Result<Vec<_>, _>>()?, ["one", "café", "three"]);
/// # Ok::<(), plyforge_core::InputError>(())
/// ```
pub struct Lines {
    source: Box<dyn BufRead + Send>,
    name: String,
    after_carriage_return: bool,
    failed: bool,
}

impl Lines {
    /// The lines of a file, or of standard input if the path is `-`.
    pub fn open(path: &Path) -> Result<Lines, InputError> {
        if path == Path::new("-") {
            return Lines::new(io::stdin(), "standard input");
        }
        let name = quoted(&path.to_string_lossy());
        Lines::new(File::open(path).map_err(|error| unreadable(&name, &error))?, &name)
    }

    /// The lines from any reader. Errors call it `name`.
    pub fn new(reader: impl Read + Send + 'static, name: &str) -> Result<Lines, InputError> {
        let source = as_bytes_of_lines(BufReader::new(reader)).map_err(|error| unreadable(name, &error))?;
        Ok(Lines { source, name: name.to_owned(), after_carriage_return: false, failed: false })
    }

    /// The lines of a text that is already here.
    pub fn of(text: impl Into<Vec<u8>>) -> Result<Lines, InputError> {
        Lines::new(io::Cursor::new(text.into()), "the text")
    }

    /// All the rest, its lines ended by LF.
    pub fn whole(mut self) -> Result<String, InputError> {
        let mut text = String::new();
        while let Some(line) = self.next() {
            text += &line?;
            text.push('\n');
            if text.len() > LARGEST_FILE {
                return Err(InputError::new(format!("{} is larger than 64 MB", self.name)));
            }
        }
        Ok(text)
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
    type Item = Result<String, InputError>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.failed {
            return None;
        }
        let line = self.read_line().transpose()?;
        self.failed = line.is_err();
        Some(line.map(|bytes| decode(&bytes)).map_err(|error| unreadable(&self.name, &error)))
    }
}

/// A whole file, its lines ended by LF.
pub fn read(path: &Path) -> Result<String, InputError> {
    Lines::open(path)?.whole()
}

/// Turns UTF-16 into UTF-8. The other encodings can be split into lines as they are.
fn as_bytes_of_lines(mut source: impl BufRead + Send + 'static) -> io::Result<Box<dyn BufRead + Send>> {
    let encoding: &Encoding = match source.fill_buf()? {
        [0xff, 0xfe, ..] | [1..=0x7f, 0, ..] => UTF_16LE,
        [0xfe, 0xff, ..] | [0, 1..=0x7f, ..] => UTF_16BE,
        _ => return Ok(Box::new(source)),
    };
    Ok(Box::new(BufReader::new(DecodeReaderBytesBuilder::new().encoding(Some(encoding)).build(source))))
}

fn decode(bytes: &[u8]) -> String {
    let bytes = bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes);
    let text =
        str::from_utf8(bytes).map_or_else(|_| WINDOWS_1252.decode_without_bom_handling(bytes).0, Into::into);
    // Joined files have byte-order marks in the middle, and DOS ended a file with Ctrl-Z.
    text.replace(['\u{feff}', '\u{1a}'], "")
}

fn unreadable(name: &str, error: &io::Error) -> InputError {
    InputError::new(format!("cannot read {name}: {error}"))
}

#[cfg(test)]
mod tests {
    use std::io::Cursor;

    use super::*;

    fn lines(bytes: Vec<u8>) -> Vec<String> {
        Lines::new(Cursor::new(bytes), "test").unwrap().map(Result::unwrap).collect()
    }

    #[test]
    fn utf16_is_read_in_both_byte_orders_with_and_without_a_mark() {
        for text in ["\u{feff}é1\r\n\r\nb", "1é\r\n\r\nb"] {
            let expected: Vec<_> = text.trim_start_matches('\u{feff}').lines().collect();
            assert_eq!(lines(text.encode_utf16().flat_map(u16::to_le_bytes).collect()), expected);
            assert_eq!(lines(text.encode_utf16().flat_map(u16::to_be_bytes).collect()), expected);
        }
    }

    #[test]
    fn a_crlf_split_between_two_reads_is_one_line_end() {
        let reader = Cursor::new("a\r").chain(Cursor::new("\nb\n"));
        assert_eq!(Lines::new(reader, "test").unwrap().map(Result::unwrap).collect::<Vec<_>>(), ["a", "b"]);
    }

    #[test]
    fn endless_utf16_is_read_line_by_line() {
        let endless = Cursor::new(b"\xff\xfea\0\n\0").chain(io::repeat(b'x'));
        assert_eq!(Lines::new(endless, "test").unwrap().next(), Some(Ok("a".to_owned())));
    }

    #[test]
    fn an_endless_line_is_refused() {
        let mut lines = Lines::new(io::repeat(b'x'), "the pipe").unwrap();
        assert!(lines.next().unwrap().unwrap_err().to_string().contains("longer than 16 MB"));
        assert!(lines.next().is_none());
    }
}
