//! Has nvdisasm list whole kernels, and keeps each distinct word with its text.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::fs;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use fatlens_sass::Word;
use hashbrown::HashSet;
use rayon::prelude::*;

use crate::select::{Kernel, words};

/// Starting nvdisasm takes as long as listing some thousands of words.
const BATCH_BYTES: usize = 2 << 20;

#[derive(clap::Args)]
pub struct Nvdisasm {
    #[arg(long = "nvdisasm")]
    current: PathBuf,
    /// One from CUDA 12, which knows sm_70 and sm_72
    #[arg(long = "old-nvdisasm")]
    old: PathBuf,
}

#[derive(Clone, Copy)]
pub struct Sample<'a> {
    pub target: u16,
    pub address: u64,
    pub word: Word,
    pub text: &'a str,
}

impl Nvdisasm {
    /// A line for each of [`samples`].
    pub fn list(&self, kernels: &[Kernel]) -> Result<String> {
        let mut by_target = BTreeMap::<u16, Vec<Vec<u8>>>::new();
        for Kernel { target, code, .. } in kernels {
            let batches = by_target.entry(*target).or_default();
            match batches.last_mut().filter(|batch| batch.len() < BATCH_BYTES) {
                Some(batch) => batch.extend_from_slice(code),
                None => batches.push(code.to_vec()),
            }
        }
        let batches: Vec<_> =
            by_target.iter().flat_map(|(&target, all)| all.iter().map(move |one| (target, one))).collect();
        batches.into_par_iter().with_max_len(1).map(|(target, code)| self.list_batch(target, code)).collect()
    }

    fn list_batch(&self, target: u16, code: &[u8]) -> Result<String> {
        let file = tempfile::NamedTempFile::new()?;
        fs::write(&file, code)?;
        let name = format!("SM{target}{}", if target >= 90 { "a" } else { "" });
        let program = if target < 75 { &self.old } else { &self.current };
        let output = Command::new(program).args(["-ndf", "-b", &name]).arg(file.path()).output()?;
        ensure!(output.status.success(), "nvdisasm -b {name}: {}", String::from_utf8_lossy(&output.stderr));

        let words: Vec<Word> = words(code).collect();
        let (mut lines, mut seen) = (String::new(), HashSet::new());
        for (address, text) in str::from_utf8(&output.stdout)?.lines().filter_map(instruction) {
            let word = *words.get(address / Word::SIZE).context("nvdisasm listed more than it was given")?;
            if seen.insert((word.printed(), word.schedule().yields, text)) {
                writeln!(lines, "{target} {address:x} {:032x} {text}", word.0)?;
            }
        }
        Ok(lines)
    }
}

/// The address and the text in `/*0010*/ S2R R0, SR_TID.X ;`.
fn instruction(line: &str) -> Option<(usize, &str)> {
    let (address, rest) = line.trim_start().strip_prefix("/*")?.split_once("*/")?;
    Some((usize::from_str_radix(address, 16).ok()?, rest.split_once(';')?.0.trim()))
}

pub fn samples(lines: &str) -> impl Iterator<Item = Sample<'_>> {
    lines.lines().filter_map(|line| {
        let mut parts = line.splitn(4, ' ');
        Some(Sample {
            target: parts.next()?.parse().ok()?,
            address: u64::from_str_radix(parts.next()?, 16).ok()?,
            word: Word(u128::from_str_radix(parts.next()?, 16).ok()?),
            text: parts.next()?,
        })
    })
}
