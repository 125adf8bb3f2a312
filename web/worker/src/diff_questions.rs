//! What the Diff tab asks. Other workers read the second file, and hand its report to the open file's owner.

use std::ops::Range;

use fatlens_core::frontend::{DiffCell, DiffColumn, DiffSummary, SideBySide};
use serde::{Deserialize, Serialize};

/// The report comes as a blob attached to the answer.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct HandOver;

/// Has that blob attached, and then the report's files. They become the old side.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct CompareWith;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct SwapSides;

/// There is no answer until there is a second file.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct DiffRows(pub Range<usize>);

#[derive(Serialize, Deserialize)]
pub struct DiffPage {
    pub summary: DiffSummary,
    pub columns: Vec<DiffColumn>,
    pub total: usize,
    pub rows: Vec<Vec<DiffCell>>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct DiffLines {
    pub row: usize,
    pub lines: Range<usize>,
}

#[derive(Serialize, Deserialize)]
pub struct DiffExcerpt {
    pub total: usize,
    /// With only the rows that were asked for.
    pub texts: SideBySide,
}
