//! Sorting that stays quick for a hundred thousand rows, in wasm too.

use core::cmp::Ordering;

use crate::base::prelude::*;

const DIGIT_BITS: usize = 8;
const DIGITS: usize = 1 << DIGIT_BITS;

/// How many bytes have to be put in, taken out or replaced to make one text of the other.
pub fn edit_distance(a: &str, b: &str) -> usize {
    let mut costs = Vec::from_iter(0..=b.len());
    for (row, of_a) in a.bytes().enumerate() {
        let mut diagonal = core::mem::replace(&mut costs[0], row + 1);
        for (column, of_b) in b.bytes().enumerate() {
            let cost = (diagonal + usize::from(of_a != of_b)).min(costs[column].min(costs[column + 1]) + 1);
            diagonal = core::mem::replace(&mut costs[column + 1], cost);
        }
    }
    costs[b.len()]
}

/// A stable radix sort. It skips the digits that all keys share, which for ranks and counts is most of them.
pub fn sort_by_number<T: Copy>(items: &mut Vec<(u64, T)>) {
    let Some(&(first, _)) = items.first() else { return };
    let varying = items.iter().fold(0, |bits, (key, _)| bits | (key ^ first));
    let mut sorted = items.clone();
    for shift in (0..u64::BITS).step_by(DIGIT_BITS) {
        let digit = |key: u64| (key >> shift) as usize % DIGITS;
        if digit(varying) == 0 {
            continue;
        }
        let (mut places, mut next) = ([0; DIGITS], 0);
        items.iter().for_each(|&(key, _)| places[digit(key)] += 1);
        for place in &mut places {
            next += core::mem::replace(place, next);
        }
        for &item in items.iter() {
            let place = &mut places[digit(item.0)];
            sorted[*place] = item;
            *place += 1;
        }
        core::mem::swap(items, &mut sorted);
    }
}

/// The order of `str`. Names share hundreds of bytes at their start, and wasm's `memcmp` takes one at a time.
pub fn compare_text(a: &str, b: &str) -> Ordering {
    let shared = shared_start(a.as_bytes(), b.as_bytes());
    a.as_bytes().get(shared).cmp(&b.as_bytes().get(shared))
}

/// How many bytes at the start of `a` and `b` are the same.
pub fn shared_start(a: &[u8], b: &[u8]) -> usize {
    let (a_words, b_words, mut words) = (a.as_chunks().0, b.as_chunks().0, 0);
    let most = a_words.len().min(b_words.len());
    while words < most && u64::from_ne_bytes(a_words[words]) == u64::from_ne_bytes(b_words[words]) {
        words += 1;
    }
    let start = words * size_of::<u64>();
    start + a[start..].iter().zip(&b[start..]).take_while(|(a, b)| a == b).count()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_sort_as_with_the_standard_stable_sort() {
        let mut random = fastrand::Rng::with_seed(1);
        for mask in [0, 0x7, 0x1ff, 0x3_0000_0003, u64::MAX] {
            let mut items: Vec<(u64, usize)> = (0..500).map(|index| (random.u64(..) & mask, index)).collect();
            let mut expected = items.clone();
            expected.sort_by_key(|(key, _)| *key);
            sort_by_number(&mut items);
            assert_eq!(items, expected, "keys within {mask:#x}");
        }
    }

    #[test]
    fn texts_compare_as_str_does() {
        let texts =
            ["", "a", "gemm<flo", "gemm<flo\0", "gemm<float, 128>", "gemm<float, 128>é", "gemm<float, 32>", "hemm<ala"];
        for (a, b) in texts.iter().flat_map(|a| texts.map(|b| (a, b))) {
            assert_eq!(compare_text(a, b), (*a).cmp(b), "{a} and {b}");
        }
    }
}
