//! Follows the `.loc` lines of a function.

use fatlens_isa::SourcePoint;
use hashbrown::HashMap;

use crate::base::prelude::*;
use crate::vendors::source_map::DEEPEST_INLINING;
use crate::vendors::text::source::Located;

#[derive(Default)]
pub struct Inlining {
    /// Each position, with the index of the one that it is inlined at.
    entries: Vec<(SourcePoint, Option<usize>)>,
    latest: HashMap<SourcePoint, usize>,
    current: Vec<SourcePoint>,
}

impl Inlining {
    fn add(&mut self, point: SourcePoint, caller: Option<usize>) -> usize {
        self.latest.insert(point, self.entries.len());
        self.entries.push((point, caller));
        self.entries.len() - 1
    }

    /// `inlined_at` names an earlier `.loc`, which may be inlined in turn. Line 0 means no source line.
    pub fn enter(&mut self, Located { point, inlined_at }: Located) {
        let caller = inlined_at.map(|point| self.latest.get(&point).copied().unwrap_or_else(|| self.add(point, None)));
        let innermost = point.map(|point| self.add(point, caller)).filter(|&index| self.entries[index].0.at.line > 0);
        let chain = core::iter::successors(innermost, |&index| self.entries[index].1).take(DEEPEST_INLINING);
        self.current.clear();
        self.current.extend(chain.map(|index| self.entries[index].0));
    }

    /// The source of the instructions that follow, innermost first.
    pub fn current(&self) -> &[SourcePoint] {
        &self.current
    }
}
