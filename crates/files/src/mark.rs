//! The words by which a text file that we wrote is recognised.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;

/// A mark is looked for in so many bytes at the start of a file.
const HEAD: u64 = 64 << 10;
/// What stands for the checksum while that is computed.
const BLANK: &str = "00000000";

/// Says what kind of output a file is and for which game, as in `plyforge report of chess 1a2b3c4d`.
///
/// It ends in a checksum of the whole file, so a file that somebody has added to is no longer ours. A
/// writer puts [`Mark::text`] wherever its format has room, and the draft fills the checksum in.
#[derive(Clone, Debug)]
pub struct Mark {
    kind: &'static str,
    game: String,
}

impl Mark {
    /// The mark of a kind of output, such as `report`, for the game with this spec.
    pub fn new(kind: &'static str, game: &str) -> Mark {
        // No format has to escape what is left.
        Mark { kind, game: game.replace([':', ',', '='], " ") }
    }

    /// The mark, with its checksum still blank.
    pub fn text(&self) -> String {
        self.words() + BLANK
    }

    /// What is true of a file that bears this mark, as a clause for a message.
    pub fn description(&self) -> String {
        format!("that plyforge wrote as its {} of {}, and that nobody has changed", self.kind, self.game)
    }

    /// Whether the file bears this mark, and is as it was written.
    pub fn is_on(&self, path: &Path) -> bool {
        let found = File::open(path).and_then(|mut file| self.find(&mut file));
        found.ok().flatten().is_some_and(|found| found.written == found.checksum.as_bytes())
    }

    /// Fills in the checksum of a file that has the mark's text.
    pub(crate) fn sign(&self, file: &mut File) -> io::Result<()> {
        let Some(Found { offset, checksum, .. }) = self.find(file)? else { return Ok(()) };
        file.seek(SeekFrom::Start(offset))?;
        file.write_all(checksum.as_bytes())
    }

    fn words(&self) -> String {
        format!("plyforge {} of {} ", self.kind, self.game)
    }

    fn find(&self, file: &mut File) -> io::Result<Option<Found>> {
        let (words, mut bytes) = (self.words(), Vec::new());
        file.rewind()?;
        file.take(HEAD).read_to_end(&mut bytes)?;
        let start =
            bytes.windows(words.len() + BLANK.len()).position(|text| text.starts_with(words.as_bytes()));
        let Some(offset) = start.map(|start| start + words.len()) else { return Ok(None) };
        let written = bytes.splice(offset..offset + BLANK.len(), BLANK.bytes()).collect();
        let mut crc = crc32fast::Hasher::new();
        while !bytes.is_empty() {
            crc.update(&bytes);
            bytes.clear();
            file.take(HEAD).read_to_end(&mut bytes)?;
        }
        Ok(Some(Found { offset: offset as u64, written, checksum: format!("{:08x}", crc.finalize()) }))
    }
}

/// Where a file has its checksum, what stands there, and what should.
struct Found {
    offset: u64,
    written: Vec<u8>,
    checksum: String,
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Draft;

    #[test]
    fn a_mark_holds_for_its_kind_its_game_and_the_very_text_that_was_written() {
        let folder = tempfile::tempdir().unwrap();
        let (path, mark) = (folder.path().join("page"), Mark::new("report", "othello:size=6"));
        let mut draft = Draft::marked(&path, mark.clone()).unwrap();
        draft.write(format!("<{}>{}", mark.text(), "text".repeat(50_000))).unwrap();
        draft.finish().unwrap();
        assert!(mark.is_on(&path));
        assert!(
            !Mark::new("review", "othello:size=6").is_on(&path)
                && !Mark::new("report", "othello").is_on(&path)
        );
        File::options().append(true).open(&path).unwrap().write_all(b"a note").unwrap();
        assert!(!mark.is_on(&path));
    }
}
