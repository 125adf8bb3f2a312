//! Checks every opcode of every encoding, with random operands and modifiers. It does not look at the tables.

use anyhow::{Result, ensure};
use fastrand::Rng;
use fatlens_amdgpu::tables::Field;

use crate::layout::Layout;
use crate::layout::bits;
use crate::learn::Start;
use crate::llvm::{self, Answer};
use crate::oracle::Oracle;
use crate::tally::Tally;
use crate::target::Target;

/// How many words to try for each variant of an opcode that exists.
const TRIES: usize = 16;
/// Literals that some type prints in a way of its own.
const LITERALS: &[u64] = &[0, 1, 64, 65, 0x3118, 0x3c00, 0x3f80, 0xfff0, 0x10001, 0x3f800000, 0x3ff00000, 0xfffffff0];

pub fn run(names: &[String]) -> Result<()> {
    let named: Vec<Target> = names.iter().map(|name| Target::named(name)).collect::<Result<_>>()?;
    let mut different = 0;
    for (target, number) in Target::all().zip(0..).filter(|(target, _)| named.is_empty() || named.contains(target)) {
        let tally = sweep(target, &mut Rng::with_seed(number))?;
        tally.print(&target.to_string());
        if !named.is_empty() {
            tally.unknown.print("unknown");
        }
        different += tally.different.count() + tally.never_read().count() as u64;
    }
    ensure!(different == 0, "{different} instructions differ, or are never read");
    Ok(())
}

fn sweep(target: Target, rng: &mut Rng) -> Result<Tally> {
    let (layouts, mut oracle, decoder) = (Layout::all(target.generation), Oracle::new(target), target.decoder()?);
    let starts = Start::all(&layouts, target);
    let mut words = Vec::new();
    for (start, seed) in starts.iter().zip(oracle.run_until_answered(&starts, |oracle, start| start.seed(oracle))?) {
        match seed {
            Some((word, answer)) => {
                words.extend((0..tries(start, &answer)).map(|_| vary(start, word, answer.size, rng)));
                words.extend([word, with_plain_registers(start, word, answer.size)]);
            }
            // It may exist after all, with bits that the hints miss.
            None if start.rank == 0 => words.push(start.word ^ rng.u128(..) & !start.layout.identity()),
            None => {}
        }
    }
    // LLVM goes on to read what follows the instruction.
    words.retain(|word| (0..4).all(|skipped| !llvm::crashes(target.generation, word >> (32 * skipped))));
    let mut tally = Tally::default();
    let answers = oracle.run_until_answered(&words, |oracle, &word| Ok(oracle.ask(word)?.cloned()))?;
    for (word, answer) in words.iter().zip(answers) {
        tally.add(&decoder, &word.to_le_bytes(), answer.as_ref());
    }
    Ok(tally)
}

fn tries(start: &Start, answer: &Answer) -> usize {
    match &answer.text {
        // These have dozens of variants each.
        text if text.starts_with("image") && start.layout.variants.len() > 1 => TRIES / 8,
        // These are few, and have the most fields.
        text if text.contains("mfma") || text.contains("wmma") => TRIES * 8,
        _ => TRIES,
    }
}

/// Random operands can all be invalid, as the zeros of a seed can.
fn with_plain_registers(start: &Start, word: u128, size: usize) -> u128 {
    let open = open_bits(start, size);
    let places = start.layout.places.iter().filter(|place| place.field.mask() & !open == 0);
    places.zip(1..).fold(word, |word, (place, number)| place.put(word, 256 + 16 * number))
}

fn open_bits(start: &Start, size: usize) -> u128 {
    u128::MAX >> (128 - 8 * size.min(16)) & !start.layout.identity() & !start.pinned()
}

fn vary(start: &Start, mut word: u128, size: usize, rng: &mut Rng) -> u128 {
    let mut open = open_bits(start, size);
    let mut in_places = 0;
    if size < 16 {
        let literal = if rng.bool() { rng.u64(..) } else { LITERALS[rng.usize(..LITERALS.len())] };
        word = Field::new(8 * size as u8, if size < 12 { 64 } else { 32 }).put(word, literal);
    }
    for place in start.layout.places.iter().filter(|place| place.field.mask() & !open == 0) {
        in_places |= place.field.mask();
        let code = match rng.u8(..12) {
            0..3 => continue,
            3..8 => 256 + 4 * rng.u64(..24),
            8 => 256 + rng.u64(..256),
            9 => rng.u64(96..132),
            10 => rng.u64(228..260).min(255),
            _ => rng.u64(..512),
        };
        word = place.put(word, code);
    }
    if rng.bool() {
        open &= !in_places;
    }
    let open: Vec<u8> = bits(open).collect();
    let flips = [0, 1, 2, 2, 3, 4, 6, 12][rng.usize(..8)];
    (0..flips).filter_map(|_| rng.choice(&open)).fold(word, |word, bit| word ^ 1 << bit)
}
