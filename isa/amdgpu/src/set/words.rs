//! All bytes of a function in turn.

use fatlens_isa::Code;

use super::Processor;
use crate::{Decoded, Operand};

/// One word, or a few that belong together.
pub(super) struct Word<'a> {
    pub address: u64,
    pub bytes: &'a [u8],
    /// `None` if it is not known.
    pub decoded: Option<Decoded<'a>>,
}

/// It lends each word, where an iterator would move it.
pub(super) struct Words<'a> {
    processor: &'a Processor,
    latest: Word<'a>,
    rest: &'a [u8],
}

impl<'a> Words<'a> {
    pub fn new(processor: &'a Processor, Code { address, bytes }: Code<'a>) -> Self {
        Self { processor, latest: Word { address, bytes: &[], decoded: None }, rest: bytes }
    }

    pub fn rest(&self) -> &'a [u8] {
        self.rest
    }

    /// Passes an instruction whose size is known, and gives its address.
    #[inline]
    pub fn skip(&mut self, size: usize) -> u64 {
        self.latest.address = self.latest.end();
        (self.latest.bytes, self.rest) = self.rest.split_at(size);
        self.latest.address
    }

    #[inline]
    pub fn advance(&mut self) -> Option<&Word<'a>> {
        let Self { processor, latest, rest } = self;
        if rest.is_empty() {
            return None;
        }
        processor.decode_in(rest, &mut latest.decoded);
        let size = latest.decoded.as_ref().map_or_else(|| processor.usual.unknown_size(rest), Decoded::size);
        latest.address = latest.end();
        (latest.bytes, *rest) = rest.split_at(size.clamp(1, rest.len()));
        Some(latest)
    }
}

impl Word<'_> {
    pub fn end(&self) -> u64 {
        self.address.wrapping_add(self.bytes.len() as u64)
    }

    pub fn branch_target(&self) -> Option<u64> {
        let &Operand::Branch(offset) = self.decoded.as_ref()?.operands().last()? else { return None };
        Some(self.end().wrapping_add_signed(offset.into()))
    }
}
