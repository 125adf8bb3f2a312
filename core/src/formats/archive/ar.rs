//! Static libraries: GNU, BSD and MSVC `ar`.

use object::archive::{self, Header};

use super::{Member, Members, number, until_fault};
use crate::base::budget::MemoryBudget;
use crate::base::fault::{Fault, malformed};
use crate::base::limits::{Limit, Limits};
use crate::base::location::Span;
use crate::base::prelude::*;
use crate::formats::{Layout, Reader};
use crate::source::{Space, until_nul};

pub const READER: Reader = Reader {
    recognises: |head, _| head.starts_with(&archive::MAGIC),
    layout: Layout::Archive { members, is_sequential: false },
};

fn members<'a>(space: Space<'a>, limits: &Limits) -> Members<'a> {
    let mut cursor = Cursor::new(space, limits, false);
    until_fault(move || cursor.next())
}

/// The paths of the files that a thin archive stands for, from its own folder.
pub fn thin_members(space: Space<'_>, limits: &Limits) -> Result<Vec<String>, Fault> {
    let (mut cursor, memory) = (Cursor::new(space, limits, true), MemoryBudget::new(limits));
    let path = |member: Result<Member, Fault>| {
        let path = member?.path;
        memory.charge::<u8>(size_of::<String>() + path.len(), "members' paths").map(|()| path)
    };
    let mut paths: Vec<String> = until_fault(move || cursor.next()).map(path).collect::<Result<_, _>>()?;
    paths.dedup();
    Ok(paths)
}

struct Cursor<'a> {
    space: Space<'a>,
    limits: Limits,
    position: u64,
    long_names: Cow<'a, [u8]>,
    is_thin: bool,
}

impl<'a> Cursor<'a> {
    fn new(space: Space<'a>, limits: &Limits, is_thin: bool) -> Self {
        Self { space, limits: *limits, position: archive::MAGIC.len() as u64, long_names: Cow::default(), is_thin }
    }

    fn next(&mut self) -> Result<Option<Member>, Fault> {
        while self.position < self.space.size() {
            let header = Span::of_records::<Header>(self.position, 1);
            let fields: Header = self.space.read_record(header.offset, "an ar member's header")?;
            let size = number(&fields.size, 10).filter(|_| fields.terminator == archive::TERMINATOR);
            let bad_header = || malformed!(at = header.offset, "the ar member's header {at} is damaged");
            let stored = Span::new(header.end(), size.ok_or_else(bad_header)?);
            let is_table = matches!(fields.name, [b'/', b' ' | b'/' | b'S', ..]);
            self.position = if self.is_thin && !is_table { header.end() } else { stored.end().next_multiple_of(2) };
            if self.is_thin && is_table {
                self.space.require(stored, "a table")?;
            }
            match fields.name.trim_ascii_end() {
                b"//" => self.long_names = self.space.read(stored, "the table of long names")?,
                // In a thin archive, `/NAME:OFFSET` is a member of the archive with that name.
                [b'/', rest @ ..]
                    if let Some(offset) =
                        rest.split(|&byte| byte == b':').next().and_then(|digits| number(digits, 10)) =>
                {
                    let onward = Span::new(offset, self.limits.name_bytes).clipped(self.long_names.len() as u64);
                    // GNU ends a name with "/\n", and MSVC with a NUL.
                    let onward = onward.of(&self.long_names).unwrap_or_default();
                    let name = onward.get(..memchr::memchr2(0, b'\n', onward).unwrap_or(onward.len()));
                    let name = name.filter(|name| !name.is_empty()).ok_or_else(bad_header)?;
                    return Ok(Some(Member::plain(name.strip_suffix(b"/").unwrap_or(name), header, stored)));
                }
                // The symbol indexes.
                [b'/', ..] => {}
                [b'#', b'1', b'/', digits @ ..] => {
                    let length = number(digits, 10).filter(|&length| length <= stored.size).ok_or_else(bad_header)?;
                    self.limits.check(Limit::NameBytes, length, "the length of a member's name")?;
                    let name = self.space.read(Span::new(stored.offset, length), "a member's name")?;
                    let header = Span::new(header.offset, header.size + length);
                    return Ok(Some(Member::plain(
                        until_nul(&name),
                        header,
                        Span::between(header.end(), stored.end()),
                    )));
                }
                name => return Ok(Some(Member::plain(name.strip_suffix(b"/").unwrap_or(name), header, stored))),
            }
        }
        Ok(None)
    }
}
