//! Why is it so big? A ledger of every byte, its totals by group, and what a change would save.

mod costs;
mod duplicates;
mod estimate;
mod groups;
mod ledger;
mod sections;
mod sentence;
mod tree;
mod treemap;
mod what_if;

pub use duplicates::{Duplicate, Repeated};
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
        Section,
        SourceLine,
        Inlined,
    }
}

impl Grouping {
    /// The least that has to be read for it.
    pub fn analysis(self) -> Analysis {
        if self == Self::Template { Analysis::Kernels } else { Analysis::Inventory }
    }

    pub fn explanation(self) -> &'static str {
        match self {
            Self::Target | Self::Kind => {
                "Every stored byte is in one row. An image is stored with its entry header and padding, and decoded without."
            }
            Self::Member => "Every stored byte is in one row.",
            Self::Template => "Linked machine code only, by each kernel's name without its arguments.",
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
