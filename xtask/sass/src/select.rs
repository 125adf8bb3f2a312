//! Chooses the kernels that are worth listing: listing all would take hours, and most bring nothing new.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use fatlens_sass::fitting::{Family, OPCODE};
use fatlens_sass::{Decoder, Word};
use hashbrown::{HashMap, HashSet};
use object::read::elf::ElfFile64;
use object::{Endianness, Object, ObjectSection};
use rayon::prelude::*;

/// Open-source packages also carry cubins that come prebuilt from NVIDIA. Nothing may be learned from those.
const CLOSED: [&str; 4] = [".text.fmha_v2", ".text.fmha_mhca", ".text.fused_multihead", ".text.nvshmem"];

/// Words with the same pattern teach much the same.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Pattern {
    /// A target, or for the finer patterns the first of its family.
    target: u16,
    aspect: u8,
    bits: u128,
}

/// Shorter ones come first.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Kernel {
    size: usize,
    pub target: u16,
    pub code: Arc<[u8]>,
}

const fn run(first: u8, count: u8) -> u128 {
    ((1 << count) - 1) << first
}

/// Where registers and predicates usually are, and how wide.
const FIELDS: [(u8, u8); 8] = [(12, 3), (16, 8), (24, 8), (32, 8), (64, 8), (81, 3), (84, 3), (87, 3)];
const MODIFIERS: u128 = run(72, 9) | run(90, 20);
const YIELD: u128 = 1 << 109;
const YIELD_AND_REUSE: u128 = YIELD | run(122, 6);

/// A longer kernel is listed only for a new opcode or new modifiers, which are the first two patterns.
const LONG_KERNEL_BYTES: usize = 48 << 10;
const COARSE_PATTERNS: usize = 2;

/// All that [`patterns`] looks at. Most words of a kernel repeat it, and are passed over quickly.
#[inline]
pub fn outline(word: Word) -> u128 {
    let mut bits = word.printed().0 & (OPCODE | MODIFIERS | run(81, 9) | run(122, 6)) | word.0 & YIELD;
    for (index, (first, count)) in FIELDS[..5].iter().enumerate() {
        bits |= u128::from(word.0 & run(*first, *count) == run(*first, *count)) << (16 + index);
    }
    let number = (word.0 >> 32) as u32;
    // Bits 9 to 11 say whether the number is an immediate. Otherwise its top holds modifiers.
    let is_immediate = matches!(word.0 >> 9 & 7, 2 | 4);
    bits | u128::from(number.leading_zeros() / 4) << 32
        | u128::from(number >> if is_immediate { 31 } else { 59 - 32 }) << 40
}

pub fn patterns(target: u16, word: Word) -> [Pattern; 5] {
    let (family, outline) = (first_of_family(target), outline(word));
    let absent = |first| u128::from(outline & run(first, 3) == run(first, 3)) << first;
    let top = if outline & run(32, 4) == 0 { outline & run(40, 5) } else { 0 };
    [
        (target, 0, 0),
        (family, 1, outline & MODIFIERS & !YIELD_AND_REUSE | absent(81) | absent(84) | absent(87)),
        (family, 2, outline & run(16, 5) | u128::from(outline >> 32 & 15 == 8) << 32),
        (family, 3, outline & YIELD_AND_REUSE),
        (family, 4, outline & run(32, 4) | top),
    ]
    .map(|(target, aspect, bits)| Pattern { target, aspect, bits: bits | word.0 & OPCODE })
}

/// For each pattern in `cubins` that is not `known`, the shortest kernel that has it.
pub fn by_patterns(cubins: &[PathBuf], known: &HashSet<Pattern>) -> Result<Vec<Kernel>> {
    shortest(cubins, |target, code| {
        let mut outlines = HashSet::new();
        let distinct = words(code).filter(|&word| outlines.insert(outline(word)));
        let worth_it = if code.len() > LONG_KERNEL_BYTES { COARSE_PATTERNS } else { usize::MAX };
        let all = distinct.flat_map(|word| patterns(target, word).into_iter().take(worth_it));
        all.filter(|pattern| !known.contains(pattern)).collect()
    })
}

/// For each outline of the words that their target's decoder does not know, the shortest kernel that has it.
pub fn by_unknown_words<'a>(
    cubins: &[PathBuf],
    decoder: impl Fn(u16) -> Option<&'a Decoder> + Sync,
) -> Result<Vec<Kernel>> {
    shortest(cubins, |target, code| {
        let decoder = decoder(target);
        let unknown = words(code).filter(|&word| decoder.is_some_and(|decoder| decoder.decode(word, 0).is_none()));
        unknown
            .map(|word| Pattern { target: first_of_family(target), aspect: 0, bits: outline(word) & !YIELD })
            .collect()
    })
}

fn first_of_family(target: u16) -> u16 {
    Family::of(target).map_or(target, |family| family.targets[0])
}

pub fn words(code: &[u8]) -> impl Iterator<Item = Word> {
    code.as_chunks().0.iter().map(|&bytes| Word::from_bytes(bytes))
}

fn shortest(cubins: &[PathBuf], news: impl Fn(u16, &[u8]) -> Vec<Pattern> + Sync) -> Result<Vec<Kernel>> {
    let offer = |best: &mut HashMap<Pattern, Kernel>, pattern, kernel: &Kernel| {
        best.entry(pattern).and_modify(|held| *held = kernel.min(held).clone()).or_insert_with(|| kernel.clone());
    };
    let of_cubin = |mut best, path: &PathBuf| {
        each_kernel(path, |target, code| {
            let news = news(target, code);
            if !news.is_empty() {
                let kernel = Kernel { size: code.len(), target, code: code.into() };
                news.into_iter().for_each(|pattern| offer(&mut best, pattern, &kernel));
            }
        })
        .with_context(|| path.display().to_string())?;
        anyhow::Ok(best)
    };
    let best = cubins.par_iter().try_fold(HashMap::new, of_cubin).try_reduce(HashMap::new, |mut best, other| {
        other.iter().for_each(|(&pattern, kernel)| offer(&mut best, pattern, kernel));
        Ok(best)
    })?;
    let mut kernels: Vec<Kernel> = best.into_values().collect();
    kernels.sort();
    kernels.dedup();
    Ok(kernels)
}

fn each_kernel(cubin: &Path, mut visit: impl FnMut(u16, &[u8])) -> Result<()> {
    let bytes = fs::read(cubin)?;
    let elf = ElfFile64::<Endianness>::parse(&*bytes)?;
    // Version 8 of the ABI moved the target up by a byte of the flags.
    let target = u16::from(bytes[if elf.elf_header().e_ident.abi_version < 8 { 48 } else { 49 }]);
    let names = || elf.sections().filter_map(|section| section.name().ok());
    let is_closed = names().any(|name| CLOSED.iter().any(|start| name.starts_with(start)));
    for section in elf.sections().filter(|_| !is_closed && Family::of(target).is_some()) {
        if section.name()?.starts_with(".text.") {
            visit(target, section.data()?);
        }
    }
    Ok(())
}
