//! A report's distinct names end to end, since one pass over them is much quicker than a visit to each kernel.

use hashbrown::HashMap;

use crate::base::prelude::*;
use crate::report::{Entry, Kernel, Report};

pub(super) struct NameIndex {
    /// Both spellings of each, in lower case.
    text: String,
    ends: Vec<usize>,
    /// For each kernel of each entry, the number of its name.
    pub numbers: Vec<Vec<u32>>,
}

impl NameIndex {
    pub fn of(report: &Report) -> Self {
        let (mut text, mut ends, mut known) = (String::new(), Vec::new(), HashMap::<usize, u32>::new());
        let mut number_of = |Kernel { name, .. }: &Kernel| {
            *known.entry(name.identity()).or_insert_with(|| {
                text.extend([name.stored(), "\n", name.demangled()]);
                ends.push(text.len());
                ends.len() as u32 - 1
            })
        };
        let numbers = |entry: &Entry| entry.kernels.iter().map(&mut number_of).collect();
        let numbers = report.entries.iter().map(numbers).collect();
        text.make_ascii_lowercase();
        Self { text, ends, numbers }
    }

    /// In the order of their numbers.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.ends.iter().scan(0, |start, &end| Some(&self.text[core::mem::replace(start, end)..end]))
    }
}
