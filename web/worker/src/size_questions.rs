//! What the Size tab asks. Each question is about one member, if one is given.

use fatlens_core::frontend::{Duplicate, Grouping, SizeMeasure, WhatIf};
use serde::{Deserialize, Serialize};

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct SizeLevel {
    pub member: Option<String>,
    pub by: Grouping,
    pub zoom: Vec<String>,
    pub measure: Option<SizeMeasure>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct SizeChange {
    pub member: Option<String>,
    pub change: WhatIf,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Duplicates(pub Option<String>);

#[derive(Serialize, Deserialize)]
pub struct WorstDuplicates {
    pub rows: Vec<Duplicate>,
    /// Of all, not only of `rows`.
    pub count: usize,
    pub wasted_bytes: u64,
}
