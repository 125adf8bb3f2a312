//! RPM packages: two headers, and then a compressed cpio archive as the only member.

use super::{Member, Members};
use crate::base::fault::{Fault, malformed};
use crate::base::location::Span;
use crate::base::prelude::*;
use crate::formats::{Layout, Reader};
use crate::source::{Fields, Space};

pub const READER: Reader = Reader {
    recognises: |head, _| head.starts_with(b"\xed\xab\xee\xdb"),
    layout: Layout::Archive { members: |space, _| members(space), is_sequential: false },
};

const LEAD: u64 = 96;
const HEADER_MAGIC: &[u8] = b"\x8e\xad\xe8\x01";
/// Of a header's start, and of each entry of its index.
const RECORD: u64 = 16;

fn members(space: Space<'_>) -> Members<'_> {
    let payload = || {
        let start = header_end(space, header_end(space, LEAD)?.next_multiple_of(8))?;
        space.require(Span::new(start, 1), "the RPM's payload")?;
        Ok(Member::plain(b"", Span::new(0, start), Span::between(start, space.size())))
    };
    Box::new(core::iter::once(payload()))
}

fn header_end(space: Space<'_>, offset: u64) -> Result<u64, Fault> {
    let start = space.read(Span::new(offset, RECORD), "an RPM header")?;
    if !start.starts_with(HEADER_MAGIC) {
        return Err(malformed!(at = offset, "the RPM header {at} is damaged"));
    }
    let [entries, data] = [8, 12].map(|at| u64::from(u32::from_be_bytes(start.array_at(at))));
    Ok(offset + RECORD * (1 + entries) + data)
}
