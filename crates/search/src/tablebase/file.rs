//! The file of one part of a tablebase. It is never read whole: each 4 KB has its own checksum, which is tested when
//! those bytes are first used.
//!
//! The file holds the data, the CRC-32 of each 4 KB of them, the notes as JSON, the data's length in eight bytes, and
//! the CRC-32 of the notes and the length. Numbers are little-endian.

use std::fs;
use std::io;
use std::ops::Range;
use std::path::Path;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use crc32fast::{Hasher, hash};
use plyforge_files::{Draft, remove_abandoned_drafts};
use serde::{Deserialize, Serialize};

use crate::memory::{FileBytes, map_file};

const CHUNK: usize = 4096;

/// What a part's file says of itself.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PartNotes {
    /// The game's spec.
    pub game: String,
    /// The part's name.
    pub part: String,
    /// The version of what the data mean.
    pub encoding: u32,
    /// No value in it is further than this from the truth.
    pub error: f64,
}

/// A part that is being written. Unless it is finished, it leaves no file.
pub struct PartWriter {
    draft: Draft,
    length: usize,
    chunk: Hasher,
    checksums: Vec<u8>,
    notes: PartNotes,
}

impl PartWriter {
    pub(super) fn new(path: &Path, notes: PartNotes) -> io::Result<PartWriter> {
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        remove_abandoned_drafts(path);
        Ok(PartWriter {
            draft: Draft::new(path)?,
            length: 0,
            chunk: Hasher::new(),
            checksums: Vec::new(),
            notes,
        })
    }

    /// Adds to the data.
    pub fn write(&mut self, mut bytes: &[u8]) -> io::Result<()> {
        self.draft.write(bytes)?;
        while !bytes.is_empty() {
            let (first, rest) = bytes.split_at(bytes.len().min(CHUNK - self.length % CHUNK));
            self.chunk.update(first);
            (self.length, bytes) = (self.length + first.len(), rest);
            if self.length.is_multiple_of(CHUNK) {
                self.end_chunk();
            }
        }
        Ok(())
    }

    fn end_chunk(&mut self) {
        self.checksums.extend(std::mem::take(&mut self.chunk).finalize().to_le_bytes());
    }

    /// Puts the file in its place. No value in it is further than `error` from the truth.
    pub fn finish(mut self, error: f64) -> io::Result<()> {
        if !self.length.is_multiple_of(CHUNK) {
            self.end_chunk();
        }
        let mut trailer = serde_json::to_vec(&PartNotes { error, ..self.notes })?;
        trailer.extend((self.length as u64).to_le_bytes());
        trailer.extend(hash(&trailer).to_le_bytes());
        self.draft.write([self.checksums, trailer].concat())?;
        self.draft.finish()
    }
}

/// A part's file, open for reading.
pub struct PartFile {
    /// What it says of itself.
    pub notes: PartNotes,
    map: FileBytes,
    length: usize,
    /// A bit for each chunk whose checksum has been found right.
    verified: Box<[AtomicU64]>,
}

impl PartFile {
    /// Opens a file, unless it is missing, cut short or of another kind.
    pub fn open(path: &Path) -> Option<PartFile> {
        let map = map_file(path)?;
        let (signed, checksum) = map.split_last_chunk()?;
        let length = usize::try_from(u64::from_le_bytes(*signed.last_chunk()?)).ok()?;
        let chunks = length.div_ceil(CHUNK);
        let trailer = signed.get(length.checked_add(4 * chunks)?..)?;
        if hash(trailer) != u32::from_le_bytes(*checksum) {
            return None;
        }
        let notes = serde_json::from_slice(trailer.split_last_chunk::<8>()?.0).ok()?;
        let verified = (0..chunks.div_ceil(64)).map(|_| AtomicU64::new(0)).collect();
        Some(PartFile { notes, map, length, verified })
    }

    /// The size of the whole file.
    pub fn file_size(&self) -> u64 {
        self.map.len() as u64
    }

    /// Some of the data, unless they are damaged.
    #[inline]
    pub fn bytes(&self, range: Range<usize>) -> Option<&[u8]> {
        let bytes = self.map[..self.length].get(range.clone())?;
        let is_sound = |chunk: usize| {
            self.verified[chunk / 64].load(Relaxed) >> (chunk % 64) & 1 == 1 || self.verify(chunk)
        };
        (range.start / CHUNK..range.end.div_ceil(CHUNK)).all(is_sound).then_some(bytes)
    }

    /// All the data, unless any are damaged.
    pub fn all_bytes(&self) -> Option<&[u8]> {
        self.bytes(0..self.length)
    }

    fn verify(&self, chunk: usize) -> bool {
        let data = &self.map[chunk * CHUNK..self.length.min((chunk + 1) * CHUNK)];
        let is_sound = self.map[self.length + 4 * chunk..].starts_with(&hash(data).to_le_bytes());
        self.verified[chunk / 64].fetch_or(u64::from(is_sound) << (chunk % 64), Relaxed);
        is_sound
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn written(path: &Path, data: &[u8]) -> Vec<u8> {
        let notes = PartNotes { game: "game".into(), part: "part".into(), encoding: 1, error: 0.0 };
        let mut writer = PartWriter::new(path, notes).unwrap();
        data.chunks(1000).for_each(|piece| writer.write(piece).unwrap());
        writer.finish(0.25).unwrap();
        fs::read(path).unwrap()
    }

    #[test]
    fn data_of_any_length_read_back() {
        let folder = tempfile::tempdir().unwrap();
        for length in [0, 1, CHUNK, 70 * CHUNK + 5] {
            let (path, data) =
                (folder.path().join("new/part"), Vec::from_iter((0..length).map(|it| it as u8)));
            written(&path, &data);
            let file = PartFile::open(&path).unwrap();
            assert_eq!((file.all_bytes(), file.notes.error), (Some(&data[..]), 0.25));
            assert_eq!(file.bytes(0..length + 1), None);
        }
    }

    #[test]
    fn damage_anywhere_is_found_and_spares_the_other_chunks() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("part");
        let whole = written(&path, &[7; 2 * CHUNK + 9]);
        for place in (0..whole.len()).filter(|place| place % 1000 == 0 || *place > 2 * CHUNK) {
            let mut damaged = whole.clone();
            damaged[place] ^= 0x80;
            fs::write(&path, damaged).unwrap();
            let file = PartFile::open(&path);
            assert!(file.as_ref().and_then(PartFile::all_bytes).is_none(), "{place}");
            assert!(place >= CHUNK || file.unwrap().bytes(CHUNK..CHUNK + 2) == Some(&[7, 7]));
            fs::write(&path, &whole[..place]).unwrap();
            assert!(PartFile::open(&path).is_none(), "{place}");
        }
    }
}
