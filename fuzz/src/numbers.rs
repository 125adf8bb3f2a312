//! libFuzzer seldom writes a large number in decimal, so targets that read text add this mutation.

use libfuzzer_sys::fuzzer_mutate;

const EDGES: [u64; 8] = [0, 1, 1 << 16, 1 << 31, u32::MAX as u64, 1 << 32, 1 << 63, u64::MAX];

/// One time in three, puts a number at the edge of a type in place of another, or of JSON's `null`.
pub fn mutate_text(data: &mut [u8], size: usize, max_size: usize, seed: u32) -> usize {
    let (text, seed) = (&data[..size], seed as usize);
    let length_at = |at: usize| match &text[at..] {
        rest if rest.starts_with(b"null") => 4,
        rest => rest.iter().take_while(|byte| byte.is_ascii_digit()).count(),
    };
    let starts_word = |at: usize| at == 0 || !text[at - 1].is_ascii_digit();
    if seed.is_multiple_of(3)
        && let Some(start) = ((seed >> 3) % size.max(1)..size).find(|&at| starts_word(at) && length_at(at) > 0)
    {
        let edge = EDGES[seed % EDGES.len()].to_string();
        let changed = [&text[..start], edge.as_bytes(), &text[start + length_at(start)..]].concat();
        if changed.len() <= max_size {
            data[..changed.len()].copy_from_slice(&changed);
            return changed.len();
        }
    }
    fuzzer_mutate(data, size, max_size)
}
