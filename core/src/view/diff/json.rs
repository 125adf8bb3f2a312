//! A comparison's JSON fields.

use super::Comparison;
use crate::analysis::diff::{Change, Compared, DiffVerdict, ImageSet, Sides, StoppedCard};
use crate::base::kinds::ObjectKind;
use crate::base::prelude::*;
use crate::base::target::Target;
use crate::report::rows::KernelRow;
use crate::report::{Artifact, Coverage, Report};
use crate::view::json::{Chunks, NO_ROWS, with_rows};
use crate::view::kernel_row;

/// All but the rows.
#[derive(Serialize)]
pub struct ChangesHead<'a> {
    pub verdict: &'a DiffVerdict,
    pub artifacts: Sides<&'a Artifact>,
    pub coverage: Sides<Coverage>,
    pub limitations: &'a [String],
    pub targets_lost: Vec<String>,
    pub targets_gained: Vec<String>,
    pub ptx_lost: Vec<String>,
    pub cards_lost: &'a [StoppedCard],
    pub image_sets: &'a [ImageSet],
    pub unchanged: usize,
    pub code_not_compared: usize,
}

#[derive(Serialize)]
pub struct ChangeRow<'a, Kernel = KernelRow<'a>> {
    change: Change,
    name: &'a str,
    demangled: &'a str,
    target: Option<String>,
    kind: ObjectKind,
    member: Option<&'a str>,
    figures: Vec<Compared>,
    /// Null where it was not compared.
    code_changed: Option<bool>,
    with_image_set: bool,
    before: Option<Kernel>,
    after: Option<Kernel>,
}

impl<'a> ChangeRow<'a> {
    /// With what `keep` leaves of each side's kernel.
    pub fn keeping<Kept>(self, keep: fn(KernelRow<'a>) -> Kept) -> ChangeRow<'a, Kept> {
        let Self {
            change,
            name,
            demangled,
            target,
            kind,
            member,
            figures,
            code_changed,
            with_image_set,
            before,
            after,
        } = self;
        let (before, after) = (before.map(keep), after.map(keep));
        ChangeRow {
            change,
            name,
            demangled,
            target,
            kind,
            member,
            figures,
            code_changed,
            with_image_set,
            before,
            after,
        }
    }
}

impl<'a> Comparison<'a> {
    pub fn head(self) -> ChangesHead<'a> {
        let Self { diff, summary, reports } = self;
        ChangesHead {
            verdict: &summary.verdict,
            artifacts: reports.map(|report| &report.artifact),
            coverage: reports.map(Report::coverage),
            limitations: &summary.cautions,
            targets_lost: diff.targets_lost.iter().map(Target::to_string).collect(),
            targets_gained: diff.targets_gained.iter().map(Target::to_string).collect(),
            ptx_lost: diff.ptx_lost.iter().map(Target::to_string).collect(),
            cards_lost: &diff.cards_lost,
            image_sets: &diff.image_sets,
            unchanged: diff.unchanged,
            code_not_compared: diff.code_not_compared,
        }
    }

    /// With every row, also those that a table leaves to their image set.
    pub fn json(self) -> Chunks<'a> {
        #[derive(Serialize)]
        struct Whole<'a> {
            #[serde(flatten)]
            head: ChangesHead<'a>,
            total: usize,
            rows: [(); 0],
        }
        let total = self.diff.rows.len();
        with_rows(&Whole { head: self.head(), total, rows: NO_ROWS }, (0..total).filter_map(move |row| self.row(row)))
    }

    pub fn row(self, number: usize) -> Option<ChangeRow<'a>> {
        let row = self.diff.rows.get(number)?;
        let (kernels, (found, _)) = (row.kernels(self.reports), row.newest(self.reports)?);
        Some(ChangeRow {
            change: row.change(),
            name: found.kernel.name.stored(),
            demangled: found.kernel.name.demangled(),
            target: found.entry.target.as_ref().map(Target::to_string),
            kind: found.entry.object.kind,
            member: found.entry.object.member.as_deref(),
            figures: Compared::differing(kernels).collect(),
            code_changed: row.has_other_code(self.reports),
            with_image_set: row.with_image_set,
            before: kernels.before.map(kernel_row),
            after: kernels.after.map(kernel_row),
        })
    }
}
