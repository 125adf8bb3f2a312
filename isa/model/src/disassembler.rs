//! What a decoder of machine code implements besides, to print it as its vendor's tool does.

use alloc::vec::Vec;
use core::ops::Range;

use serde::Serialize;

use crate::{Code, InstructionSet};

/// Each call takes a whole function, so that the loop over its words is the decoder's own. Any bytes are accepted.
pub trait Disassembler: InstructionSet {
    /// Appends the lines of `function` in the vendor's layout, as UTF-8 that is safe for a terminal.
    fn write_listing(&self, function: Code<'_>, text: &mut Vec<u8>) -> Counts;

    /// Visits the instructions whose index in `function` is in `wanted`. The others are only counted.
    fn rows(&self, function: Code<'_>, wanted: Range<usize>, visit: &mut dyn FnMut(Row<'_>)) -> Counts;
}

/// One instruction as the vendor's tool prints it, comments aside.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Row<'a> {
    /// In hex.
    pub address: &'a str,
    pub bytes: &'a str,
    pub text: &'a str,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
pub struct Counts {
    /// Of instructions, the unknown ones included.
    pub total: usize,
    pub unknown: usize,
}

impl Counts {
    /// Counts one more instruction.
    #[inline]
    pub fn count(&mut self, is_known: bool) {
        self.add(Self { total: 1, unknown: (!is_known).into() });
    }

    #[inline]
    pub fn add(&mut self, other: Self) {
        (self.total, self.unknown) = (self.total + other.total, self.unknown + other.unknown);
    }
}
