//! Finds where one of several magics may start, by its first two bytes and 64 places at a time.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x16, u8x64};

const LANES: usize = 64;

/// For each of the four nibbles of two bytes, the magics that have each value there, as bits. Past eight, magics share
/// a bit, which lets a few more places through.
pub struct Sieve([[u8; 16]; 4]);

impl Sieve {
    pub const fn of<T>(magics: &[(&[u8], T)]) -> Self {
        let (mut tables, mut index) = ([[0; 16]; 4], 0);
        while index < magics.len() {
            let (first, second, bit) = (magics[index].0[0] as usize, magics[index].0[1] as usize, 1 << (index % 8));
            tables[0][first & 15] |= bit;
            tables[1][first >> 4] |= bit;
            tables[2][second & 15] |= bit;
            tables[3][second >> 4] |= bit;
            index += 1;
        }
        Self(tables)
    }

    /// Calls `test` with each place where a magic starts, and with some others, in order.
    pub fn sift(&self, bytes: &[u8], test: &mut dyn FnMut(usize)) {
        dispatch!(Level::try_detect().unwrap_or(Level::baseline()), simd => self.blocks(simd, bytes, test));
    }

    #[inline(always)]
    fn blocks<S: Simd>(&self, simd: S, bytes: &[u8], test: &mut dyn FnMut(usize)) {
        let [first_low, first_high, second_low, second_high] = &self.0;
        let (first_low, first_high) = (table(simd, first_low), table(simd, first_high));
        let (second_low, second_high) = (table(simd, second_low), table(simd, second_high));
        let mut last = [0; LANES + 1];
        for start in (0..bytes.len()).step_by(LANES) {
            let rest = &bytes[start..];
            let block = rest.first_chunk().unwrap_or_else(|| {
                last[..rest.len()].copy_from_slice(rest);
                &last
            });
            let (first, second) = (u8x64::from_slice(simd, &block[..LANES]), u8x64::from_slice(simd, &block[1..]));
            let magics = first_low.swizzle_dyn_within_blocks(first & 15)
                & first_high.swizzle_dyn_within_blocks(first >> 4)
                & second_low.swizzle_dyn_within_blocks(second & 15)
                & second_high.swizzle_dyn_within_blocks(second >> 4);
            let mut lanes = !magics.simd_eq(0).to_bitmask();
            while lanes != 0 && (lanes.trailing_zeros() as usize) < rest.len() {
                test(start + lanes.trailing_zeros() as usize);
                lanes &= lanes - 1;
            }
        }
    }
}

#[inline(always)]
fn table<S: Simd>(simd: S, values: &[u8; 16]) -> u8x64<S> {
    u8x64::block_splat(u8x16::load_array_ref(simd, values))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::prelude::*;

    #[test]
    fn a_magic_gets_through_at_every_place_and_little_else_does() {
        let magics = Vec::from_iter((1..=10u8).map(|number| [number * 23, number * 11]));
        let sieve = Sieve::of(&Vec::from_iter(magics.iter().map(|magic| (&magic[..], ()))));
        for (magic, at) in magics.iter().flat_map(|magic| (0..3 * LANES - 9).map(move |at| (magic, at))) {
            let (mut bytes, mut places) = ([0; 3 * LANES - 8], Vec::new());
            bytes[at..at + 2].copy_from_slice(magic);
            sieve.sift(&bytes, &mut |place| places.push(place));
            assert_eq!(places, [at]);
        }
    }

    #[test]
    fn no_place_is_past_the_end() {
        let mut places = Vec::new();
        Sieve::of(&[(b"\0\0", ())]).sift(&[1, 0, 0], &mut |place| places.push(place));
        assert_eq!(places, [1, 2]);
    }
}
