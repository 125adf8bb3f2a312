//! Answers the Size tab.

use fatlens_core::frontend::{Error, Grouping, Savings, Selection, SizeScope, SizeTree, SizeView};
use fatlens_worker::size_questions::{Duplicates, SizeChange, SizeLevel, WorstDuplicates};

use crate::answers::{Answerer, remember};

const DUPLICATES_SHOWN: usize = 50;

/// The latest tree with its member and grouping, so that zooming decodes nothing again.
pub type SizeCache = Option<((Option<String>, Grouping), SizeTree)>;

fn selecting(member: &Option<String>) -> Selection {
    Selection { members: member.iter().cloned().collect(), ..Selection::default() }
}

impl Answerer<'_> {
    pub fn size_level(&mut self, SizeLevel { member, by, zoom, measure }: SizeLevel) -> Result<SizeView, Error> {
        let selection = selecting(&member);
        let grow = || SizeScope::new(self.report, &selection).tree(by, self.inputs);
        Ok(remember(&mut self.cache.size, &(member, by), grow)?.view(&zoom, measure))
    }

    pub fn size_change(&self, SizeChange { member, change }: SizeChange) -> Result<Savings, Error> {
        SizeScope::new(self.report, &selecting(&member)).what_if(&change, self.inputs)
    }

    pub fn duplicates(&self, Duplicates(member): Duplicates) -> Result<WorstDuplicates, Error> {
        let mut rows = SizeScope::new(self.report, &selecting(&member)).duplicates(self.inputs)?;
        let (count, wasted_bytes) = (rows.len(), rows.iter().map(|row| row.wasted_bytes).sum());
        rows.truncate(DUPLICATES_SHOWN);
        Ok(WorstDuplicates { rows, count, wasted_bytes })
    }
}
