//! A part's file, from which one entry can be read without the rest.
//!
//! The entries are cut into blocks. A block is a series of runs of one entry, each of which is one word of a Huffman
//! code. A place that need not be stored joins whichever run it is in. The data are the length of each symbol's word,
//! where each block and the last one's end are among the words, and the words.

use std::io;

use plyforge_search::tablebase::{PartFile, PartWriter};

use super::huffman::{self, Decoder, Encoder, SYMBOLS};

/// The places in a block.
const BLOCK: usize = 512;
/// The lengths that a run can have. A symbol is an entry times their number, plus which of them.
const RUNS: [u16; SYMBOLS / 256] = [1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 16, 24, 32, 64, 128, 512];

/// Visits the symbols of each block, and then `None`.
fn cut_into_runs(mut entries: impl Iterator<Item = Option<u8>>, mut visit: impl FnMut(Option<usize>)) {
    let mut block = Vec::with_capacity(BLOCK);
    loop {
        block.clear();
        block.extend(entries.by_ref().take(BLOCK));
        if block.is_empty() {
            return;
        }
        let mut rest = &block[..];
        while let Some(&entry) = rest.iter().flatten().next() {
            // The last run of a block may overshoot it.
            let most = rest.iter().position(|it| it.is_some_and(|it| it != entry)).unwrap_or(BLOCK);
            let run = RUNS.partition_point(|&run| usize::from(run) <= most) - 1;
            visit(Some(usize::from(entry) * RUNS.len() + run));
            rest = rest.get(RUNS[run].into()..).unwrap_or_default();
        }
        visit(None);
    }
}

/// Writes the entries that `entries` gives each time it is called.
pub(super) fn write<I: Iterator<Item = Option<u8>>>(
    entries: impl Fn() -> I,
    mut writer: PartWriter,
) -> io::Result<()> {
    let mut counts = vec![0; SYMBOLS];
    cut_into_runs(entries(), |symbol| symbol.into_iter().for_each(|symbol| counts[symbol] += 1));
    let lengths = huffman::lengths(&counts);
    let (mut encoder, mut starts) = (Encoder::new(&lengths), vec![0; 4]);
    cut_into_runs(entries(), |symbol| match symbol {
        Some(symbol) => encoder.write(symbol),
        None => {
            encoder.align();
            starts.extend((encoder.bytes.len() as u32).to_le_bytes());
        }
    });
    [&lengths[..], &starts, &encoder.bytes, &[0; Decoder::PADDING]]
        .into_iter()
        .try_for_each(|it| writer.write(it))?;
    writer.finish(0.0)
}

/// Such a file, open for reading.
pub(super) struct Packed {
    file: PartFile,
    decoder: Decoder,
    places: usize,
}

impl Packed {
    pub fn new(file: PartFile, places: usize) -> Option<Packed> {
        Some(Packed { decoder: Decoder::new(file.bytes(0..SYMBOLS)?)?, file, places })
    }

    /// Each run of a block, as its entry and length. Those beyond the block's stored places mean nothing.
    #[inline]
    fn runs(&self, block: usize) -> Option<impl Iterator<Item = (u8, usize)>> {
        let (bounds, _) = self.file.bytes(SYMBOLS + 4 * block..SYMBOLS + 4 * block + 8)?.as_chunks();
        let words = SYMBOLS + 4 * (self.places.div_ceil(BLOCK) + 1);
        let [start, end] = [0, 1].map(|which| words + u32::from_le_bytes(bounds[which]) as usize);
        let symbols = self.decoder.symbols(self.file.bytes(start..end + Decoder::PADDING)?);
        Some(symbols.map(|symbol| ((symbol / RUNS.len()) as u8, RUNS[symbol % RUNS.len()].into())))
    }

    /// The entry at a place that is stored, unless the file is damaged there.
    pub fn entry(&self, place: usize) -> Option<u8> {
        let mut end = 0;
        let covers = |&(_, length): &(u8, usize)| {
            end += length;
            end > place % BLOCK
        };
        self.runs(place / BLOCK)?.find(covers).map(|run| run.0)
    }

    /// A byte for each place, unless the file is damaged.
    pub fn unpack(&self) -> Option<Vec<u8>> {
        let mut entries = vec![0; self.places];
        for (block, mut rest) in entries.chunks_mut(BLOCK).enumerate() {
            for (entry, length) in self.runs(block)? {
                rest.split_off_mut(..length.min(rest.len()))?.fill(entry);
                if rest.is_empty() {
                    break;
                }
            }
        }
        Some(entries)
    }
}
