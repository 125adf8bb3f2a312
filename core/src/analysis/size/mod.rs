//! Why is it so big? A ledger of every byte, its totals by group, and what a change would save.

mod arch_lists;
mod costs;
mod duplicates;
mod estimate;
mod fit;
mod groups;
mod ledger;
mod packed;
mod sections;
mod sentence;
mod tree;
mod treemap;
mod what_if;

pub use duplicates::{Duplicate, Repeated};
pub use fit::{Fit, Goal};
pub use ledger::{ByteRole, Ledger, LedgerRow, ledgers};
pub use tree::{SizeMeasure, SizeRow, SizeTree, SizeView, Sizes};
pub use treemap::Tile;
pub use what_if::{Savings, WhatIf};

use crate::base::prelude::*;
use crate::report::{Analysis, Entry, Report, Selection};

named_enum! {
    /// What the rows of a size table are.
    #[derive(Default, strum::VariantArray)]
    pub enum Grouping {
        #[default]
        Target,
        Kind,
        Member,
        Template,
        Origin,
        Section,
        SourceLine,
        Inlined,
    }
}

impl Grouping {
    /// The least that has to be read for it.
    pub fn analysis(self) -> Analysis {
        if self.is_of_kernels() { Analysis::Kernels } else { Analysis::Inventory }
    }

    pub fn is_of_kernels(self) -> bool {
        matches!(self, Self::Template | Self::Origin)
    }

    pub fn explanation(self) -> &'static str {
        match self {
            Self::Target | Self::Kind => {
                "Every stored byte is in one row, relocatable copies too. An image is stored with its entry header and padding, and decoded without."
            }
            Self::Member => "Every stored byte is in one row.",
            Self::Template => "Linked machine code only, by each kernel's name without its arguments.",
            Self::Origin => "Linked machine code only, by the library whose namespace each kernel is in.",
            Self::SourceLine => {
                "Linked machine code only, by the line that it was compiled from. It needs -lineinfo or -g."
            }
            Self::Inlined => {
                "Linked machine code only, by the function that it was inlined from. It needs -lineinfo or -g."
            }
            Self::Section => "The ELF sections of all machine code, with those of single kernels taken together.",
        }
    }
}

/// The whole file, or what a member's path names in it.
#[derive(Clone, Copy)]
pub struct SizeScope<'a> {
    report: &'a Report,
    selection: &'a Selection,
}

impl<'a> SizeScope<'a> {
    /// Only the members of `selection` count.
    pub fn new(report: &'a Report, selection: &'a Selection) -> Self {
        Self { report, selection }
    }

    pub fn installed_bytes(self) -> u64 {
        total(self.costs().iter().filter_map(|cost| cost.sizes.installed_bytes))
    }

    fn entries(self) -> impl Iterator<Item = &'a Entry> {
        self.report.entries.iter().filter(move |entry| self.selection.admits_member(entry.object.member.as_deref()))
    }

    fn images(self) -> impl Iterator<Item = &'a Entry> {
        self.entries().filter(|entry| entry.object.kind.is_gpu_image())
    }
}

fn total(bytes: impl IntoIterator<Item = u64>) -> u64 {
    bytes.into_iter().fold(0, u64::saturating_add)
}
