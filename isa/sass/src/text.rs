//! Appends short texts without a branch on their length, which no processor can predict.

use alloc::vec::Vec;

/// Up to fifteen bytes, and in the last place how many they are.
#[derive(Clone, Copy, Default)]
#[repr(align(16))]
pub struct Short([u8; 16]);

impl Short {
    pub const MOST: usize = 15;

    /// Cuts `text` if it is longer.
    pub const fn new(text: &[u8]) -> Self {
        Self([0; 16]).and(text)
    }

    pub const fn and(mut self, text: &[u8]) -> Self {
        let (start, room) = (self.0[Self::MOST] as usize, Self::MOST - self.0[Self::MOST] as usize);
        let kept = if text.len() < room { text } else { text.split_at(room).0 };
        self.0.split_at_mut(start).1.split_at_mut(kept.len()).0.copy_from_slice(kept);
        self.0[Self::MOST] += kept.len() as u8;
        self
    }
}

/// Gathers text on its way to a vector. Where all is inlined its length stays in a register, as a vector's does not.
pub struct Writer<'a> {
    out: &'a mut Vec<u8>,
    held: &'a mut [u8],
    count: usize,
}

impl<'a> Writer<'a> {
    /// `held` must have room for the longest that is pushed at once. Call [`Self::flush`] last.
    #[inline(always)]
    pub fn new(out: &'a mut Vec<u8>, held: &'a mut [u8]) -> Self {
        Self { out, held, count: 0 }
    }

    /// Appends the first `count` of `padded`.
    #[inline(always)]
    pub fn push_first<const N: usize>(&mut self, padded: &[u8; N], count: usize) {
        if self.count > self.held.len() - N {
            self.flush();
        }
        self.held[self.count..][..N].copy_from_slice(padded);
        self.count += count;
    }

    #[inline(always)]
    pub fn push<const N: usize>(&mut self, text: &[u8; N]) {
        self.push_first(text, N);
    }

    #[inline(always)]
    pub fn push_short(&mut self, Short(text): &Short) {
        self.push_first(text, text[Short::MOST].into());
    }

    /// With at least this many digits.
    #[inline(always)]
    pub fn push_hex(&mut self, number: u32, least: u32) {
        let count = (8 - number.leading_zeros() / 4).max(least);
        let [a, b, c, d] = (number << (32 - 4 * count)).to_be_bytes().map(|byte| HEX_PAIRS[usize::from(byte)]);
        self.push_first(&[a[0], a[1], b[0], b[1], c[0], c[1], d[0], d[1]], count as usize);
    }

    /// Where in the vector the next byte will be.
    #[inline(always)]
    pub fn position(&self) -> usize {
        self.out.len() + self.count
    }

    /// Gives the vector, with all that was pushed.
    #[inline(always)]
    pub fn flush(&mut self) -> &mut Vec<u8> {
        extend(self.out, &self.held[..self.count]);
        self.count = 0;
        self.out
    }
}

#[cold]
#[inline(never)]
fn extend(out: &mut Vec<u8>, text: &[u8]) {
    out.extend_from_slice(text);
}

/// Appends to `out` what `write` pushes, for a text that is wanted on its own.
#[inline]
pub fn write_with(out: &mut Vec<u8>, write: impl FnOnce(&mut Writer<'_>)) {
    let mut held = [0; 128];
    let mut writer = Writer::new(out, &mut held);
    write(&mut writer);
    writer.flush();
}

pub static HEX_PAIRS: [[u8; 2]; 256] = {
    let (digits, mut pairs, mut byte) = (b"0123456789abcdef", [[0; 2]; 256], 0);
    while byte < 256 {
        pairs[byte] = [digits[byte >> 4], digits[byte & 15]];
        byte += 1;
    }
    pairs
};
