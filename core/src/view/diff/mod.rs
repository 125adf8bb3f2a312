//! A comparison as a table, as JSON and as Markdown.

mod json;
mod markdown;
mod order;
mod table;

pub use json::{ChangeRow, ChangesHead};
pub use order::DiffQuery;
pub use table::DiffCell;

use crate::analysis::diff::{Diff, DiffSummary, Sides};
use crate::base::prelude::*;
use crate::report::Report;

/// A `Diff` with the reports that it was made from.
#[derive(Clone, Copy)]
pub struct Comparison<'a> {
    pub(crate) diff: &'a Diff,
    pub summary: &'a DiffSummary,
    pub(crate) reports: Sides<&'a Report>,
}

impl Comparison<'_> {
    /// How many rows a table has.
    pub fn listed_count(self) -> usize {
        self.diff.listed_count()
    }

    /// The rows of the changed kernels whose name matches `pattern`.
    pub fn rows_called(self, pattern: &str) -> Vec<usize> {
        self.diff.changed_rows_called(self.reports, pattern)
    }

    /// The same, with one row for each kernel. Its PTX is much the same whichever row is taken.
    pub fn ptx_rows_called(self, pattern: &str) -> Vec<usize> {
        self.diff.one_for_each_kernel(self.reports, self.rows_called(pattern))
    }

    pub fn is_partial(self) -> bool {
        self.reports.before.coverage().is_partial() || self.reports.after.coverage().is_partial()
    }
}
