//! Puts a family's table together, and checks it with the decoder that will read it.

use std::collections::BTreeMap;
use std::fmt::Write;

use anyhow::{Result, anyhow};
use fatlens_sass::Decoder;
use fatlens_sass::fitting::Family;
use hashbrown::{HashMap, HashSet};
use rayon::prelude::*;

use crate::fit::{self, Example};
use crate::habits::Habits;
use crate::listing::Sample;
use crate::select;

const HEADING: &str = "# Written by `cargo xtask tables sass`. docs/sass.md says how to read it.\n\n";
/// How many samples with one outline a fit starts from.
const ALIKE: usize = 24;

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
    let mut operations = BTreeMap::<u16, Vec<Sample<'_>>>::new();
    // The bits of the opcode above the ninth choose where the operands come from.
    samples.iter().for_each(|&sample| operations.entry(sample.word.opcode() & 0x1ff).or_default().push(sample));
    let texts: Result<String> = operations.into_par_iter().map(|(_, samples)| of_operation(family, &samples)).collect();
    Ok(HEADING.to_owned() + &texts?)
}

/// Most samples differ only in their registers, so a few of each kind are fitted, and then any that this misses.
fn of_operation(family: &Family, samples: &[Sample<'_>]) -> Result<String> {
    let mut counts = HashMap::<_, usize>::new();
    let is_among_first = |sample: &&Sample<'_>| {
        let count = counts.entry((sample.target, select::outline(sample.word))).or_default();
        *count += 1;
        *count <= ALIKE
    };
    let mut examples: Vec<_> = samples.iter().filter(is_among_first).copied().map(Example::new).collect();
    let mut tried = HashSet::new();
    loop {
        let text = by_target(family, &examples)?;
        let Score { unknown, different, .. } = Decoders::new(family, &text)?.score(samples.iter().copied());
        let missed = unknown.into_iter().chain(different.into_iter().map(|(sample, _)| sample));
        let before = examples.len();
        examples.extend(missed.filter(|sample| tried.insert((sample.target, sample.word))).map(Example::new));
        if examples.len() == before {
            return Ok(text);
        }
    }
}

/// Targets share their examples of an operation unless they print it differently. One that has none may too, so it
/// gets no forms.
fn by_target(family: &Family, examples: &[Example<'_>]) -> Result<String> {
    let habits = Habits::new(examples);
    let attempt = |targets: &[u16]| {
        let own = || examples.iter().filter(|example| targets.contains(&example.sample.target));
        let forms = fit::forms(&own().collect::<Vec<_>>(), &habits).into_iter();
        let text: String =
            forms.map(|form| form.paragraph(if targets == family.targets { &[] } else { targets })).collect();
        let score = Decoders::new(family, &text)?.score(own().map(|example| example.sample));
        anyhow::Ok((text, score.different.is_empty()))
    };
    let is_seen = |target: &u16| examples.iter().any(|example| example.sample.target == *target);
    let targets: Vec<u16> = family.targets.iter().copied().filter(is_seen).collect();
    if let (text, true) = attempt(&targets)? {
        return Ok(text);
    }
    let mut groups: Vec<(Vec<u16>, String)> = Vec::new();
    'targets: for target in targets {
        for group in &mut groups {
            let joined = [&group.0[..], &[target]].concat();
            if let (text, true) = attempt(&joined)? {
                *group = (joined, text);
                continue 'targets;
            }
        }
        groups.push((vec![target], attempt(&[target])?.0));
    }
    Ok(groups.into_iter().map(|(_, text)| text).collect())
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
