//! The reports that later calls can ask about, within a bound.

use std::collections::VecDeque;
use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;

use fatlens_core::frontend::{Error, Report};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// What a row of a report takes in memory, with its share of the names. Shipped libraries need about half of it.
const ROW_BYTES: u64 = 1024;

#[derive(Clone, Copy)]
pub struct Bound {
    pub reports: usize,
    pub bytes: u64,
}

#[derive(Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct ReportId(String);

impl std::fmt::Display for ReportId {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}

struct Kept {
    id: ReportId,
    report: Arc<Report>,
    bytes: u64,
}

pub struct KeptReports {
    bound: Bound,
    /// The least recently used first.
    kept: VecDeque<Kept>,
}

impl KeptReports {
    pub fn new(bound: Bound) -> Self {
        Self { bound, kept: VecDeque::new() }
    }

    pub fn keep(&mut self, report: Arc<Report>) -> Result<ReportId, Error> {
        let of_entries = report.entries.iter().map(|entry| {
            ROW_BYTES * (1 + entry.kernels.len() as u64) + entry.text.as_ref().map_or(0, |text| text.len() as u64)
        });
        let (bytes, most) = (of_entries.sum(), self.bound.bytes);
        if bytes > most {
            return Err(Error::not_kept(format_args!("it takes {bytes} bytes,"), most));
        }
        while self.kept.len() >= self.bound.reports
            || self.kept.iter().map(|kept| kept.bytes).sum::<u64>() > most - bytes
        {
            self.kept.pop_front();
        }
        // Random, so that an id from before a restart never means another file.
        let id = ReportId(format!("{:016x}", RandomState::new().hash_one(bytes)));
        self.kept.push_back(Kept { id: id.clone(), report, bytes });
        Ok(id)
    }

    pub fn get(&mut self, id: &ReportId) -> Result<Arc<Report>, Error> {
        let found = self.kept.iter().position(|kept| kept.id == *id).and_then(|index| self.kept.remove(index));
        let gone = || Error::bad_option("report_id", "no report with this id is kept now. Inspect the file again");
        let kept = found.ok_or_else(gone)?;
        let report = kept.report.clone();
        self.kept.push_back(kept);
        Ok(report)
    }
}
