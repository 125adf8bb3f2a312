//! What changed between two reports: targets, kernels, their figures and their code.

mod cards;
mod figures;
mod gates;
mod matching;
mod members;
mod renumbering;
mod side_by_side;
mod summary;

use alloc::collections::BTreeSet;

pub use cards::StoppedCard;
pub use figures::{Compared, Trend};
pub use gates::Regression;
pub use members::pair as pair_paths;
pub use side_by_side::{KernelIn, SideBySide, SideBySideRow, SideLine};
pub use summary::{DiffSummary, DiffVerdict};

use crate::base::kinds::ObjectKind;
use crate::base::prelude::*;
use crate::base::target::Target;
use crate::report::{KernelRef, Report, Selection};

/// One of something for each side of a comparison.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Sides<T> {
    pub before: T,
    pub after: T,
}

impl<T> Sides<T> {
    pub fn map<To>(self, mut convert: impl FnMut(T) -> To) -> Sides<To> {
        Sides { before: convert(self.before), after: convert(self.after) }
    }

    pub fn zip<Other>(self, other: Sides<Other>) -> Sides<(T, Other)> {
        Sides { before: (self.before, other.before), after: (self.after, other.after) }
    }

    pub fn swapped_if(self, is_swapped: bool) -> Self {
        if is_swapped { Self { before: self.after, after: self.before } } else { self }
    }

    pub fn as_ref(&self) -> Sides<&T> {
        Sides { before: &self.before, after: &self.after }
    }
}

impl<T, E> Sides<Result<T, E>> {
    pub fn transpose(self) -> Result<Sides<T>, E> {
        Ok(Sides { before: self.before?, after: self.after? })
    }
}

impl<T> Sides<Option<T>> {
    pub fn both(self) -> Option<Sides<T>> {
        Some(Sides { before: self.before?, after: self.after? })
    }
}

named_enum! {
    pub enum Change { Added, Removed, Changed }
}

/// Which kernels are compared.
#[derive(Clone, Default, PartialEq)]
pub struct DiffScope {
    pub selection: Selection,
    pub names: Vec<String>,
}

/// It refers to kernels by position, so its methods take the reports that it was made from.
#[derive(Default)]
pub struct Diff {
    /// Worst first. Those of whole image sets come last.
    pub rows: Vec<Row>,
    pub image_sets: Vec<ImageSet>,
    pub targets_lost: BTreeSet<Target>,
    pub targets_gained: BTreeSet<Target>,
    /// The targets whose PTX a library no longer has.
    pub ptx_lost: BTreeSet<Target>,
    pub cards_lost: Vec<StoppedCard>,
    /// How many have no partner on the newer side.
    pub libraries_lost: usize,
    pub unchanged: usize,
    /// How many pairs are machine code, and so have figures.
    pub compiled_pairs: usize,
    /// How many pairs lack a digest of their code on one side or both.
    pub code_not_compared: usize,
    /// How many rows have other code.
    pub code_changed: usize,
    /// The figures that differ in some row.
    pub figures: BTreeSet<Compared>,
    pub has_several_members: bool,
    /// Whether a filter leaves something out.
    pub is_narrowed: bool,
}

/// A library's images of one kind for one target, which only one side has.
#[derive(Serialize)]
pub struct ImageSet {
    change: Change,
    target: Option<String>,
    kind: ObjectKind,
    member: Option<Arc<str>>,
    kernel_count: usize,
}

pub struct Row {
    kernels: Sides<Option<KernelAt>>,
    /// Whether it came or went with an [`ImageSet`], which speaks for it in a table.
    pub with_image_set: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct KernelAt {
    entry: usize,
    ordinal: u32,
}

impl KernelAt {
    fn of(self, report: &Report) -> Option<KernelRef<'_>> {
        let entry = report.entries.get(self.entry)?;
        Some(KernelRef { entry, kernel: entry.kernels.get(self.ordinal as usize)?, ordinal: self.ordinal })
    }
}

impl Row {
    pub fn change(&self) -> Change {
        match self.kernels {
            Sides { before: None, .. } => Change::Added,
            Sides { after: None, .. } => Change::Removed,
            _ => Change::Changed,
        }
    }

    pub fn kernels<'a>(&self, reports: Sides<&'a Report>) -> Sides<Option<KernelRef<'a>>> {
        self.kernels.zip(reports).map(|(at, report)| at?.of(report))
    }

    /// `None` unless both sides have a digest of it.
    pub fn has_other_code(&self, reports: Sides<&Report>) -> Option<bool> {
        let Sides { before, after } = self.kernels(reports).map(|found| found?.kernel.code_digest()).both()?;
        Some(before != after)
    }

    /// The kernel that names the row, with its report.
    pub fn newest<'a>(&self, reports: Sides<&'a Report>) -> Option<(KernelRef<'a>, &'a Report)> {
        let Sides { before, after } = self.kernels(reports);
        after.zip(Some(reports.after)).or(before.zip(Some(reports.before)))
    }
}

impl Diff {
    /// How many rows a table has.
    pub fn listed_count(&self) -> usize {
        self.rows.partition_point(|row| !row.with_image_set)
    }
}
