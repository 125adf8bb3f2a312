//! Compares the registers that each instruction reads and writes with those that `nvdisasm -plr` marks.
//!
//! ```text
//! registers list NVDISASM CUBIN... > marked.txt    each distinct word, with the vendor's marks
//! registers check marked.txt...                    the agreement by target, and the shortest miss of each kind
//! registers pick marked.txt...                     a line for each shape of instruction, for the tests
//! ```

mod ranges;
#[path = "../../tests/uses/mod.rs"]
mod uses;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::error::Error;
use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};
use std::{env, fs, io};

use fatlens_isa::Operand;
use fatlens_sass::Decoder;
use fatlens_sass::meaning::Meaning;

use crate::uses::{Sample, Verdict};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    let arguments: Vec<String> = env::args().skip(1).collect();
    match arguments.as_slice() {
        [command, nvdisasm, cubins @ ..] if command == "list" => list(nvdisasm, cubins),
        [command, lists @ ..] if command == "check" => check(lists),
        [command, lists @ ..] if command == "pick" => pick(lists),
        _ => Err("usage: registers list NVDISASM CUBIN... | check LIST... | pick LIST...".into()),
    }
}

fn list(nvdisasm: &str, cubins: &[String]) -> Result<()> {
    let (mut seen, mut out) = (HashSet::new(), io::BufWriter::new(io::stdout().lock()));
    for cubin in cubins {
        let mut child =
            Command::new(nvdisasm).args(["-c", "-hex", "-lrm", "narrow", cubin]).stdout(Stdio::piped()).spawn()?;
        let mut reader = ranges::Reader::default();
        for line in BufReader::new(child.stdout.take().ok_or("no pipe")?).lines() {
            if let Some(sample) = reader.read(&line?)
                && seen.insert((sample.target, sample.word.printed(), sample.uses.clone()))
            {
                writeln!(out, "{sample}")?;
            }
        }
        if !child.wait()?.success() {
            return Err(format!("nvdisasm failed on {cubin}").into());
        }
    }
    Ok(out.flush()?)
}

/// Visits each sample with its meaning, if the tables know its word.
fn each(lists: &[String], mut visit: impl FnMut(&Sample<'_>, Option<&Meaning>)) -> Result<()> {
    let (mut decoders, mut meaning) = (HashMap::new(), Meaning::default());
    for list in lists {
        for line in fs::read_to_string(list)?.lines() {
            let sample = Sample::parse(line).ok_or_else(|| format!("{list}: {line}"))?;
            let decoder = decoders.entry(sample.target).or_insert_with(|| Decoder::new(sample.target));
            let decoded = decoder.as_ref().and_then(|decoder| decoder.decode(sample.word, 0));
            if let Some(decoded) = &decoded {
                meaning.read(decoded, sample.target);
            }
            visit(&sample, decoded.map(|_| &meaning));
        }
    }
    Ok(())
}

fn check(lists: &[String]) -> Result<()> {
    let mut counts = BTreeMap::<u16, BTreeMap<Option<Verdict>, usize>>::new();
    let mut misses = BTreeMap::<(String, u16), (usize, String)>::new();
    each(lists, |sample, meaning| {
        let verdict = meaning.map(|meaning| sample.judge(meaning));
        *counts.entry(sample.target).or_default().entry(verdict).or_default() += 1;
        if let (Some(meaning), Some(Verdict::Different | Verdict::NotUnderstood)) = (meaning, verdict) {
            let miss = format!("{} {}   but fatlens {}", sample.text, sample.uses, uses::Uses::of(meaning));
            let (count, shortest) =
                misses.entry((sample.mnemonic().into(), sample.target)).or_insert((0, miss.clone()));
            *count += 1;
            if miss.len() < shortest.len() {
                *shortest = miss;
            }
        }
    })?;
    misses.iter().for_each(|((_, target), (count, miss))| println!("sm_{target}, {count} like {miss}"));
    for (target, counts) in counts {
        let name = |verdict: Option<Verdict>| verdict.map_or("NotDecoded".into(), |verdict| format!("{verdict:?}"));
        let parts: Vec<_> = counts.iter().map(|(verdict, count)| format!("{count} {}", name(*verdict))).collect();
        println!("sm_{target}: {}", parts.join(", "));
    }
    Ok(())
}

/// Of each shape it takes the sample with most marks, since its registers overlap least.
fn pick(lists: &[String]) -> Result<()> {
    let mut best = BTreeMap::<String, (usize, String)>::new();
    each(lists, |sample, meaning| {
        let is_unguarded = !sample.text.starts_with('@');
        let Some(meaning) = meaning.filter(|meaning| is_unguarded && sample.judge(meaning) < Verdict::NotUnderstood)
        else {
            return;
        };
        let named = meaning.operands().iter().filter_map(Operand::register);
        let telling = named.filter(|used| used.register.count > 1 || used.writes());
        let widths: Vec<_> = telling.map(|used| (used.writes(), used.register.count.next_power_of_two())).collect();
        let shape = format!("{} {widths:?} {}", sample.mnemonic(), meaning.implied().is_empty());
        let marks = sample.uses.read.0.len() + sample.uses.written.0.len();
        if best.get(&shape).is_none_or(|(most, _)| marks > *most) {
            best.insert(shape, (marks, sample.to_string()));
        }
    })?;
    best.values().for_each(|(_, line)| println!("{line}"));
    Ok(())
}
