//! What a code object says of its code, besides the words.

use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::ops::Range;

use super::{Processor, Stack};

/// Each list is by address. All names are safe for a terminal.
#[derive(Default)]
pub struct CodeObject {
    /// The functions of the other wave size.
    pub others: Vec<(Range<u64>, Arc<Processor>)>,
    /// The symbols that branches are printed with.
    pub labels: Vec<(u64, String)>,
    /// The functions and variables that code may refer to.
    pub symbols: Vec<(Range<u64>, String)>,
    /// The functions that reach their stack through a buffer descriptor.
    pub stacks: Vec<(u64, Stack)>,
}

fn at<T>(sorted: &[(u64, T)], address: u64) -> Option<&T> {
    Some(&sorted[sorted.binary_search_by_key(&address, |(start, _)| *start).ok()?].1)
}

fn around<T>(sorted: &[(Range<u64>, T)], address: u64) -> Option<&(Range<u64>, T)> {
    let before = &sorted[..sorted.partition_point(|(range, _)| range.start <= address)];
    before.last().filter(|(range, _)| range.contains(&address))
}

impl CodeObject {
    pub(super) fn sort(&mut self) {
        self.others.sort_by_key(|(range, _)| range.start);
        self.labels.sort();
        self.labels.dedup_by_key(|(address, _)| *address);
        self.symbols.sort_by_key(|(range, _)| range.start);
        self.stacks.sort_by_key(|(address, _)| *address);
    }

    pub(super) fn other(&self, address: u64) -> Option<&Processor> {
        around(&self.others, address).map(|(_, processor)| &**processor)
    }

    pub(super) fn label(&self, address: u64) -> Option<&str> {
        at(&self.labels, address).map(String::as_str)
    }

    /// With the offset of `address` in it.
    pub(super) fn symbol(&self, address: u64) -> Option<(&str, u64)> {
        around(&self.symbols, address).map(|(range, name)| (name.as_str(), address - range.start))
    }

    pub(super) fn stack(&self, function: u64) -> Option<Stack> {
        at(&self.stacks, function).copied()
    }
}
