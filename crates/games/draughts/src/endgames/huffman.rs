//! A canonical Huffman code whose words are short enough to be decoded by one look-up.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

pub(super) const SYMBOLS: usize = 1 << 12;
/// The most bits in a word.
const LONGEST: u32 = 15;

/// The length of each symbol's word, which is 0 if it does not occur.
pub(super) fn lengths(counts: &[u64]) -> Vec<u8> {
    // Raising the rarest counts flattens the tree.
    let mut floor = 1;
    loop {
        let used = counts.iter().enumerate().filter(|it| *it.1 > 0);
        let mut trees =
            BinaryHeap::from_iter(used.map(|(symbol, &count)| Reverse((count.max(floor), vec![symbol]))));
        let mut lengths = Vec::from_iter(counts.iter().map(|&count| u8::from(count > 0 && trees.len() == 1)));
        while let (Some(Reverse(first)), Some(Reverse(second))) = (trees.pop(), trees.pop()) {
            let symbols = [first.1, second.1].concat();
            symbols.iter().for_each(|&symbol| lengths[symbol] += 1);
            trees.push(Reverse((first.0 + second.0, symbols)));
        }
        if lengths.iter().all(|&length| u32::from(length) <= LONGEST) {
            return lengths;
        }
        floor *= 4;
    }
}

/// Each symbol that occurs, with its word's length and the word itself, followed by zeros up to the longest length.
fn words(lengths: &[u8]) -> impl Iterator<Item = (usize, u32, usize)> {
    let of_length = move |length| {
        (0..lengths.len()).filter(move |&it| u32::from(lengths[it]) == length).map(move |it| (it, length))
    };
    (1..=LONGEST).flat_map(of_length).scan(0, |next, (symbol, length)| {
        Some((symbol, length, std::mem::replace(next, *next + (1 << (LONGEST - length)))))
    })
}

/// Writes words, with the first bit of each highest.
pub(super) struct Encoder {
    words: Vec<(u32, u32)>,
    pub bytes: Vec<u8>,
    pending: u32,
    pending_bits: u32,
}

impl Encoder {
    pub fn new(lengths: &[u8]) -> Encoder {
        let mut by_symbol = vec![(0, 0); SYMBOLS];
        for (symbol, length, word) in words(lengths) {
            by_symbol[symbol] = (word as u32 >> (LONGEST - length), length);
        }
        Encoder { words: by_symbol, bytes: Vec::new(), pending: 0, pending_bits: 0 }
    }

    fn write_bits(&mut self, bits: u32, count: u32) {
        (self.pending, self.pending_bits) = (self.pending << count | bits, self.pending_bits + count);
        while self.pending_bits >= 8 {
            self.pending_bits -= 8;
            self.bytes.push((self.pending >> self.pending_bits) as u8);
        }
    }

    pub fn write(&mut self, symbol: usize) {
        let (word, length) = self.words[symbol];
        self.write_bits(word, length);
    }

    /// Fills the last byte.
    pub fn align(&mut self) {
        self.write_bits(0, self.pending_bits.wrapping_neg() % 8);
    }
}

/// Under the next bits, the symbol whose word they begin with, above four bits for the word's length.
pub(super) struct Decoder(Box<[u16; 1 << LONGEST]>);

impl Decoder {
    /// The bytes that have to follow the last word.
    pub const PADDING: usize = 4;

    /// None unless the lengths are those of a code.
    pub fn new(lengths: &[u8]) -> Option<Decoder> {
        let mut table = Box::new([0; 1 << LONGEST]);
        for (symbol, length, word) in words(lengths) {
            table.get_mut(word..word + (1 << (LONGEST - length)))?.fill((symbol << 4) as u16 | length as u16);
        }
        Some(Decoder(table))
    }

    #[inline(always)]
    pub fn symbols<'a>(&'a self, bytes: &'a [u8]) -> impl Iterator<Item = usize> + 'a {
        let mut bit = 0;
        std::iter::from_fn(move || {
            let next = u32::from_be_bytes(*bytes.get(bit / 8..)?.first_chunk()?) << (bit % 8);
            let found = usize::from(self.0[(next >> (32 - LONGEST)) as usize]);
            bit += found % 16;
            Some(found >> 4)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_symbol_or_all_with_counts_far_apart_read_back() {
        for used in [1, 2, SYMBOLS] {
            let counts = Vec::from_iter((0..SYMBOLS).map(|symbol| u64::from(symbol < used) << (symbol % 40)));
            let lengths = lengths(&counts);
            let mut encoder = Encoder::new(&lengths);
            (0..used).for_each(|symbol| encoder.write(symbol));
            encoder.align();
            encoder.bytes.extend([0; Decoder::PADDING]);
            assert!(Decoder::new(&lengths).unwrap().symbols(&encoder.bytes).take(used).eq(0..used));
        }
        assert!(Decoder::new(&[1, 1, 1]).is_none());
    }
}
