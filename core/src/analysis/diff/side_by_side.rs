//! The code of two kernels, aligned by instruction.

use alloc::collections::{BTreeMap, BTreeSet};

use super::renumbering::same_lines;
use super::{Change, Diff, Sides};
use crate::base::error::{Error, ErrorCode};
use crate::base::prelude::*;
use crate::base::words::{counted, grouped};
use crate::code::{ComparableLine, Decoders, Language, MixRow, Numbering, Work};
use crate::report::{Dialect, KernelRef, NamePattern, Report};
use crate::source::Inputs;

/// Equal lines that are kept on each side of a change.
const CONTEXT: usize = 3;
const LINE_CHARACTERS: usize = 400;
/// The sentence on the mix names this many opcodes.
const OPCODES_NAMED: usize = 12;

#[derive(Clone, Copy)]
pub struct KernelIn<'a> {
    pub report: &'a Report,
    pub inputs: &'a dyn Inputs,
    pub kernel: KernelRef<'a>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct SideBySide {
    pub name: String,
    pub sentence: String,
    /// The opcodes whose counts differ, most first.
    pub mix: Vec<MixChange>,
    pub mix_sentence: String,
    pub rows: Vec<SideBySideRow>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct MixChange {
    pub opcode: String,
    pub work: Work,
    pub before: usize,
    pub after: usize,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum SideBySideRow {
    Same(Sides<SideLine>),
    Different(Sides<Option<SideLine>>),
    /// Says how many equal lines are left out.
    Skipped(String),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct SideLine {
    /// In its module.
    pub number: usize,
    pub text: String,
}

impl Diff {
    /// The changed rows of the kernels that `pattern` names, worst first.
    pub fn changed_rows_called(&self, reports: Sides<&Report>, pattern: &str) -> Vec<usize> {
        let pattern = NamePattern::new(pattern).among(reports.after.kernels().map(|found| &found.kernel.name));
        let is_called =
            |row: &super::Row| row.newest(reports).is_some_and(|(found, _)| pattern.admits(&found.kernel.name));
        let rows = self.rows.iter().enumerate().filter(|(_, row)| row.change() == Change::Changed && is_called(row));
        rows.map(|(index, _)| index).collect()
    }

    /// One of `rows` for each kernel: that of its PTX, if that is among them.
    pub fn one_for_each_kernel(&self, reports: Sides<&Report>, mut rows: Vec<usize>) -> Vec<usize> {
        let (kernel, mut seen) = (|row: usize| self.rows[row].newest(reports).map(|(found, _)| found), BTreeSet::new());
        rows.order_by(|&row| kernel(row).map(|found| found.entry.dialect().is_none()));
        rows.retain(|&row| {
            seen.insert(kernel(row).map(|found| (&found.entry.object.member, found.kernel.name.stored())))
        });
        rows.order();
        rows
    }
}

fn absent(message: String) -> Error {
    Error::new(ErrorCode::InvalidRequest, message)
}

impl KernelIn<'_> {
    /// The same kernel as PTX, for the nearest target that has it.
    pub fn ptx(self) -> Result<Self, Error> {
        let Self { report, kernel, .. } = self;
        let ptx = report.ptx_of(kernel).filter(|ptx| ptx.entry.dialect() == Some(Dialect::Ptx));
        let lacking = || format!("{} has no PTX for {}.", report.artifact.name, report.short_name(&kernel.kernel.name));
        Ok(Self { kernel: ptx.ok_or_else(|| absent(lacking()))?, ..self })
    }

    fn open(self, numbering: Numbering) -> Result<(Language, Vec<ComparableLine>, Vec<MixRow>), Error> {
        let Self { report, inputs, kernel: KernelRef { entry, kernel, .. } } = self;
        let undecoded = || format!("fatlens cannot decode {}.", entry.object.target.as_deref().unwrap_or("this code"));
        let language = Language::of_image(entry).ok_or_else(|| absent(undecoded()))?;
        let listing = Decoders::default().listing(&report.limits, entry, report.decoded(entry, inputs)?.into())?;
        let function = listing.function_called(kernel.name.stored());
        let function = function.ok_or_else(|| absent("The image has no code for this kernel.".into()))?;
        Ok((language, listing.comparable_lines(function, numbering), listing.mix(function)))
    }
}

impl SideBySide {
    pub fn of(kernels: Sides<KernelIn<'_>>, numbering: Numbering) -> Result<Self, Error> {
        let opened = kernels.map(|kernel| kernel.open(numbering)).transpose()?;
        let lines = opened.as_ref().map(|(_, lines, _)| &lines[..]);
        let (same, language) = (same_lines(lines), opened.after.0);
        let digests = kernels.map(|one| one.kernel.kernel.code_digest()).both();
        let is_text = matches!(language, Language::Text(_));
        let outcome = match (lines.before.len() - same.len(), lines.after.len() - same.len()) {
            (0, 0)
                if !is_text && numbering == Numbering::Counts && digests.is_some_and(|all| all.before != all.after) =>
            {
                "the same text, with another schedule or other constants".into()
            }
            (0, 0) => "the same".into(),
            (old, new) => format!("{} removed, {} added", counted(old as u64, "line"), counted(new as u64, "line")),
        };
        let rule = match (numbering, language) {
            (Numbering::Ignored, _) => "Register numbers and labels do not count.",
            (_, Language::Text(Dialect::Ptx)) => "Renumbered registers and labels do not count.",
            _ => "Labels and the places of symbols do not count.",
        };
        let Sides { before, after } =
            kernels.map(|one| one.kernel.entry.object.target.as_deref().unwrap_or("an unknown target"));
        let (mix, mix_sentence) = mix_changes(opened.as_ref().map(|(.., mix)| &mix[..]));
        Ok(Self {
            name: kernels.after.report.short_name(&kernels.after.kernel.kernel.name).into(),
            sentence: format!("{} for {before} → {after}: {outcome}. {rule}", language.title()),
            mix,
            mix_sentence,
            rows: rows(lines, &same),
        })
    }
}

fn mix_changes(mixes: Sides<&[MixRow]>) -> (Vec<MixChange>, String) {
    let mut counts = BTreeMap::<(&str, Work), [usize; 2]>::new();
    for (side, mix) in [mixes.before, mixes.after].into_iter().enumerate() {
        for (work, one) in mix.iter().flat_map(|row| row.opcodes.iter().map(|one| (row.work, one))) {
            counts.entry((&one.opcode, work)).or_default()[side] += one.count;
        }
    }
    let changed = counts.into_iter().filter(|(_, [before, after])| before != after);
    let mut changes: Vec<_> = changed
        .map(|((opcode, work), [before, after])| MixChange { opcode: opcode.into(), work, before, after })
        .collect();
    changes.order_by(|change| core::cmp::Reverse(change.before.abs_diff(change.after)));
    let in_words = |MixChange { opcode, before, after, .. }: &MixChange| {
        format!("{}{} {opcode}", if after > before { "+" } else { "−" }, grouped(before.abs_diff(*after) as u64))
    };
    let more = changes.len().checked_sub(OPCODES_NAMED + 1).map(|more| format!("and {} more", more + 1));
    let words: Vec<String> = changes.iter().take(OPCODES_NAMED).map(in_words).chain(more).collect();
    let Sides { before, after } = mixes.map(|mix| grouped(mix.iter().map(|row| row.count as u64).sum()));
    let words = if words.is_empty() { "the same mix".into() } else { words.join(", ") };
    (changes, format!("{before} → {after} instructions: {words}."))
}

fn rows(lines: Sides<&[ComparableLine]>, same: &[Sides<usize>]) -> Vec<SideBySideRow> {
    let shown = |line: &ComparableLine| SideLine {
        number: line.number,
        text: line.text.chars().take(LINE_CHARACTERS).collect(),
    };
    let (mut rows, mut next, end) = (Vec::new(), Sides::default(), lines.map(<[_]>::len));
    let differ = |rows: &mut Vec<SideBySideRow>, from: Sides<usize>, to: Sides<usize>| {
        let parts = lines.zip(from.zip(to)).map(|(lines, (from, to))| &lines[from..to]);
        let row = |index| SideBySideRow::Different(parts.map(|part| part.get(index).map(shown)));
        rows.extend((0..parts.before.len().max(parts.after.len())).map(row));
    };
    for run in same.chunk_by(|a, b| a.map(|at| at + 1) == *b) {
        differ(&mut rows, next, run[0]);
        next = run[0].map(|at| at + run.len());
        let head = if rows.is_empty() { 0 } else { CONTEXT };
        let tail = if next == end { 0 } else { CONTEXT };
        let skipped = run.len().saturating_sub(head + tail);
        for (index, &at) in run.iter().enumerate() {
            if skipped < 2 || !(head..head + skipped).contains(&index) {
                rows.push(SideBySideRow::Same(lines.zip(at).map(|(lines, at)| shown(&lines[at]))));
            } else if index == head {
                rows.push(SideBySideRow::Skipped(counted(skipped as u64, "equal line")));
            }
        }
    }
    differ(&mut rows, next, end);
    rows
}
