//! A comparison's rows as text, the same for a terminal, a page and Markdown.

use super::Comparison;
use crate::analysis::diff::{Compared, Sides, Trend};
use crate::base::prelude::*;
use crate::base::words::grouped;
use crate::report::KernelRef;
use crate::view::{Cell, Heading, Measure};

/// What a column holds.
#[derive(Clone, Copy)]
pub(super) enum Content {
    Change,
    Kernel,
    Target,
    Kind,
    Code,
    Figure(Compared),
    Member,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct DiffCell {
    pub text: String,
    /// For a figure that differs.
    pub trend: Option<Trend>,
}

impl Content {
    fn described(self) -> (&'static str, &'static str, Measure) {
        match self {
            Self::Change => ("change", "Change", Measure::Word),
            Self::Kernel => ("demangled", "Kernel", Measure::Name),
            Self::Target => ("target", "Target", Measure::Word),
            Self::Kind => ("kind", "Kind", Measure::Word),
            Self::Code => ("code", "Code", Measure::Word),
            Self::Figure(figure) => (figure.into(), figure.title(), Measure::Number),
            Self::Member => ("member", "Member", Measure::Name),
        }
    }

    pub(super) fn field(self) -> &'static str {
        self.described().0
    }
}

impl Comparison<'_> {
    /// A figure has a column only if it differs somewhere.
    pub(super) fn contents(&self) -> impl Iterator<Item = Content> {
        let words = [Content::Change, Content::Kernel, Content::Target, Content::Kind];
        let code = (self.diff.code_changed > 0).then_some(Content::Code);
        let member = self.diff.has_several_members.then_some(Content::Member);
        words.into_iter().chain(code).chain(self.diff.figures.iter().copied().map(Content::Figure)).chain(member)
    }

    pub fn columns(&self) -> Vec<Heading> {
        let heading = |(field, title, measure): (&'static str, &'static str, _)| {
            let help = if measure == Measure::Number { "Sorts by how much it grew" } else { "" };
            Heading { field: field.into(), title: title.into(), help: help.into(), measure, largest: None }
        };
        self.contents().map(Content::described).map(heading).collect()
    }

    /// One for each of [`Self::columns`].
    pub fn cells(&self, row: usize) -> Vec<DiffCell> {
        self.contents().filter_map(|content| self.cell(content, row)).collect()
    }

    pub(super) fn cell(&self, content: Content, row: usize) -> Option<DiffCell> {
        let row = self.diff.rows.get(row)?;
        let (found, report) = row.newest(self.reports)?;
        let cell = match content {
            Content::Change => Cell::word(row.change()),
            Content::Kernel => Cell::text(Some(report.short_name(&found.kernel.name))),
            Content::Target => Cell::shown(found.entry.target.as_ref()),
            Content::Kind => Cell::word(found.entry.object.kind),
            Content::Code => Cell::text(row.has_other_code(self.reports).map(|is| if is { "differs" } else { "same" })),
            Content::Figure(figure) => return Some(figure_cell(figure, row.kernels(self.reports))),
            Content::Member => Cell::text(found.entry.object.member.as_deref()),
        };
        Some(DiffCell { text: cell.display().into_owned(), trend: None })
    }
}

fn figure_cell(figure: Compared, kernels: Sides<Option<KernelRef<'_>>>) -> DiffCell {
    let shown = kernels.map(|found| found.map(|found| figure.of(found.kernel).map_or("–".into(), grouped)));
    let text = match (shown.before, shown.after) {
        (Some(before), Some(after)) if before != after => format!("{before} → {after}"),
        (before, after) => after.or(before).unwrap_or_default(),
    };
    DiffCell { text, trend: figure.trend(kernels) }
}
