//! The records in `.nv.info` sections and `.nv.compat`.

use crate::base::fault::{Fault, malformed};
use crate::base::location::Span;
use crate::source::Fields;

pub const MAX_THREADS: u8 = 0x05;
pub const PARAMETER_BANK: u8 = 0x0a;
pub const REQUIRED_THREADS: u8 = 0x10;
pub const FRAME_SIZE: u8 = 0x11;
pub const MIN_STACK_SIZE: u8 = 0x12;
pub const PARAMETER: u8 = 0x17;
pub const PARAMETER_BYTES: u8 = 0x19;
pub const REGISTER_CAP: u8 = 0x1b;
pub const REGISTER_COUNT: u8 = 0x2f;
pub const INDIRECT_BRANCH_TARGETS: u8 = 0x34;
pub const TOOLKIT: u8 = 0x37;
pub const CLUSTER: u8 = 0x3d;
pub const LARGE_PARAMETER: u8 = 0x45;
pub const BARRIERS: u8 = 0x4c;
pub const ANNOTATIONS: u8 = 0x55;

pub struct Attribute<'a> {
    pub id: u8,
    /// For formats 2 and 3.
    pub value: u16,
    /// For format 4.
    payload: &'a [u8],
    /// In the file.
    pub span: Span,
}

impl<'a> Attribute<'a> {
    /// The payload, which must have at least `size` bytes.
    pub fn payload(&self, size: usize) -> Result<&'a [u8], Fault> {
        if self.payload.len() < size {
            return Err(malformed!(
                at = self.span.offset,
                "attribute {:#04x} {at} has {} bytes, not {size}",
                self.id,
                self.payload.len()
            ));
        }
        Ok(self.payload)
    }

    /// The offsets of the instructions that an `ANNOTATIONS` record marks as spills or refills.
    pub fn spills(&self) -> Result<impl Iterator<Item = u32> + use<'a>, Fault> {
        const SPILL: u32 = 1;
        Ok(self.payload(0)?.chunks_exact(8).filter(|pair| pair.u32_at(0) == SPILL).map(|pair| pair.u32_at(4)))
    }

    /// The offsets of the instructions that it points out, whatever it says of them.
    pub fn instructions(&self) -> impl Iterator<Item = u32> + use<'a> {
        // The size of an entry, and where its offset is.
        let (size, at) = match self.id {
            0x1c | 0x1d | 0x25 | 0x27 | 0x28 | 0x2d | 0x31 | 0x46 | 0x47 | 0x59 => (4, 0),
            0x2e | 0x44 => (8, 0),
            ANNOTATIONS => (8, 4),
            0x39 => (16, 0),
            _ => (usize::MAX, 0),
        };
        self.payload.chunks_exact(size).map(move |entry| entry.u32_at(at))
    }

    pub fn dimensions(&self) -> Result<[u32; 3], Fault> {
        self.payload(12).map(|payload| [0, 4, 8].map(|offset| payload.u32_at(offset)))
    }
}

/// The records in `bytes`, which start at `offset` of the file. A fault ends them.
pub fn attributes(mut bytes: &[u8], mut offset: u64) -> impl Iterator<Item = Result<Attribute<'_>, Fault>> {
    core::iter::from_fn(move || {
        let (format, word) = (*bytes.first()?, bytes.u16_at(2));
        let length = 4 + if format == 4 { usize::from(word) } else { 0 };
        let Some((record, rest)) = bytes.split_at_checked(length).filter(|_| (1..=4).contains(&format)) else {
            bytes = &[];
            return Some(Err(malformed!(at = offset, "the attribute record {at} is damaged")));
        };
        let span = Span::new(offset, length as u64);
        (bytes, offset) = (rest, span.end());
        Some(Ok(Attribute {
            id: record[1],
            value: if format == 2 { word & 0xff } else { word },
            payload: &record[4..],
            span,
        }))
    })
}
