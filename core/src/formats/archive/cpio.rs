//! cpio in its `newc` form, which is what an RPM holds.

use super::{Member, Members, number, until_fault};
use crate::base::fault::{Fault, malformed};
use crate::base::limits::{Limit, Limits};
use crate::base::location::Span;
use crate::formats::{Layout, Reader};
use crate::source::{Space, until_nul};

pub const READER: Reader =
    Reader { recognises: |head, _| has_magic(head), layout: Layout::Archive { members, is_sequential: true } };

const HEADER: u64 = 110;
const FILE_TYPE: u64 = 0o170_000;
const REGULAR_FILE: u64 = 0o100_000;

fn has_magic(head: &[u8]) -> bool {
    matches!(head.get(..6), Some(b"070701" | b"070702")) && head[6..].iter().take(104).all(u8::is_ascii_hexdigit)
}

fn members<'a>(space: Space<'a>, limits: &Limits) -> Members<'a> {
    let (mut position, limits) = (0, *limits);
    until_fault(move || next(space, &mut position, &limits))
}

fn next(space: Space<'_>, position: &mut u64, limits: &Limits) -> Result<Option<Member>, Fault> {
    loop {
        let (start, fields) = (*position, space.read(Span::new(*position, HEADER), "a cpio header")?);
        let field = |index: usize| number(&fields[6 + 8 * index..][..8], 16).filter(|_| has_magic(&fields));
        let [Some(mode), Some(size), Some(name_size)] = [1, 6, 11].map(field) else {
            return Err(malformed!(at = start, "the cpio header {at} is damaged"));
        };
        limits.check(Limit::NameBytes, name_size, "the length of a member's name")?;
        let name = space.read(Span::new(start + HEADER, name_size), "a member's name")?;
        let stored = Span::new((start + HEADER + name_size).next_multiple_of(4), size);
        *position = stored.end().next_multiple_of(4);
        match until_nul(&name) {
            b"TRAILER!!!" => return Ok(None),
            path if mode & FILE_TYPE == REGULAR_FILE => {
                return Ok(Some(Member::plain(path, Span::between(start, stored.offset), stored)));
            }
            _ => {}
        }
    }
}
