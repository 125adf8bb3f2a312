//! Puts a family's table together, and checks it with the decoder that will read it.

use std::collections::BTreeMap;
use std::fmt::Write;

use anyhow::{Result, anyhow};
use fatlens_sass::Decoder;
use fatlens_sass::fitting::Family;
use hashbrown::HashMap;
use rayon::prelude::*;

use crate::fit::{self, Example, Habits, grouped};
use crate::listing::Sample;

const HEADING: &str = "# Written by `cargo xtask tables sass`. docs/sass.md says how to read it.\n\n";

/// The decoders of a family's targets.
pub struct Decoders(BTreeMap<u16, Decoder>);

/// How a table reads some samples.
#[derive(Default)]
pub struct Score<'a> {
    pub equal: usize,
    pub unknown: Vec<Sample<'a>>,
    /// With our text.
    pub different: Vec<(Sample<'a>, String)>,
}

pub fn fit(family: &Family, samples: &[Sample<'_>]) -> Result<String> {
    let examples: Vec<Example<'_>> = samples.par_iter().copied().map(Example::new).collect();
    let habits = fit::habits(&examples);
    let mut opcodes = grouped(&examples, |example| example.word.opcode());
    // The forms of one instruction differ in the bits above the ninth.
    opcodes.sort_by_key(|group| group[0].word.opcode().rotate_right(9));
    let texts: Result<String> =
        opcodes.par_iter().with_max_len(1).map(|group| of_opcode(family, group, &habits)).collect();
    Ok(HEADING.to_owned() + &texts?)
}

/// Targets share their samples of an opcode, unless they print it differently.
fn of_opcode<'a>(family: &Family, examples: &[&Example<'a>], habits: &HashMap<&str, Habits<'a>>) -> Result<String> {
    let attempt = |examples: &[&Example<'a>], targets: &[u16]| {
        let text: String = fit::forms(examples, habits).iter().map(|form| form.paragraph(targets)).collect();
        let score = Decoders::new(family, &text)?.score(examples.iter().map(|example| example.sample));
        anyhow::Ok((text, score.different.is_empty()))
    };
    let (whole, is_right) = attempt(examples, &[])?;
    if is_right {
        return Ok(whole);
    }
    let mut alike: Vec<(Vec<u16>, Vec<&Example<'a>>)> = Vec::new();
    let mut by_target = grouped(examples.iter().copied(), |example| example.sample.target);
    by_target.sort_by_key(|group| group[0].sample.target);
    for own in by_target {
        let target = own[0].sample.target;
        match alike.last_mut() {
            Some((targets, all)) if attempt(&[&all[..], &own].concat(), &[])?.1 => {
                targets.push(target);
                all.extend(own);
            }
            _ => alike.push((vec![target], own)),
        }
    }
    alike.iter().map(|(targets, examples)| Ok(attempt(examples, targets)?.0)).collect()
}

impl Decoders {
    pub fn new(family: &Family, table: &str) -> Result<Self> {
        let decoder = |&target: &u16| match Decoder::from_table(table, target) {
            Ok(decoder) => Ok((target, decoder)),
            Err(paragraph) => Err(anyhow!("the decoder cannot read this form:\n{paragraph}")),
        };
        family.targets.iter().map(decoder).collect::<Result<_>>().map(Self)
    }

    pub fn of(&self, target: u16) -> Option<&Decoder> {
        self.0.get(&target)
    }

    pub fn score<'a>(&self, samples: impl IntoIterator<Item = Sample<'a>>) -> Score<'a> {
        let (mut score, mut text) = (Score::default(), Vec::new());
        for sample in samples {
            text.clear();
            match self.0[&sample.target].decode(sample.word, sample.address).map(|decoded| decoded.write(&mut text)) {
                None => score.unknown.push(sample),
                Some(()) if text == sample.text.as_bytes() => score.equal += 1,
                Some(()) => score.different.push((sample, String::from_utf8_lossy(&text).into_owned())),
            }
        }
        score
    }
}

impl Score<'_> {
    /// The counts, and one miss of each opcode.
    pub fn summary(&self) -> String {
        let mut text =
            format!("{} equal, {} unknown, {} different", self.equal, self.unknown.len(), self.different.len());
        let different = self.different.iter().map(|(sample, ours)| (sample, ours.as_str()));
        let mut misses = BTreeMap::new();
        for (sample, ours) in different.chain(self.unknown.iter().map(|sample| (sample, ""))) {
            misses.entry((ours.is_empty(), sample.word.opcode())).or_insert((0, sample, ours)).0 += 1;
        }
        for (count, Sample { target, word, text: theirs, .. }, ours) in misses.into_values() {
            let ours = if ours.is_empty() { "unknown".into() } else { format!("read as `{ours}`") };
            _ = write!(text, "\n  {count:>6} like sm_{target} {:032x} `{theirs}`: {ours}", word.0);
        }
        text
    }
}
