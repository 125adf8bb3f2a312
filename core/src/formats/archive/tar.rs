//! tar: V7, ustar, GNU and pax.

use super::{FileLink, Member, Members, number, path_text, until_fault};
use crate::base::fault::{Fault, malformed, unsupported};
use crate::base::limits::{Limit, Limits};
use crate::base::location::Span;
use crate::base::prelude::*;
use crate::formats::{Layout, Reader};
use crate::source::{Fields, Space, until_nul};

pub const READER: Reader =
    Reader { recognises: |head, _| is_tar(head), layout: Layout::Archive { members, is_sequential: true } };

const BLOCK: u64 = 512;
const CHECKSUM: core::ops::Range<usize> = 148..156;

/// The oldest form has no magic, so the header's checksum is the test.
fn is_tar(head: &[u8]) -> bool {
    let Some(header) = head.get(..BLOCK as usize) else { return false };
    let sum =
        header.iter().enumerate().map(|(at, &byte)| u64::from(if CHECKSUM.contains(&at) { b' ' } else { byte })).sum();
    number(&header[CHECKSUM], 8) == Some(sum)
}

fn members<'a>(space: Space<'a>, limits: &Limits) -> Members<'a> {
    let (mut position, limits) = (0, *limits);
    until_fault(move || next(space, &mut position, &limits))
}

/// What the headers before a member say about it.
#[derive(Default)]
struct Overrides {
    path: Option<Vec<u8>>,
    /// Of a link.
    target: Option<Vec<u8>>,
    size: Option<u64>,
    is_sparse: bool,
}

fn next(space: Space<'_>, position: &mut u64, limits: &Limits) -> Result<Option<Member>, Fault> {
    let mut overrides = Overrides::default();
    loop {
        let span = Span::new(position.checked_next_multiple_of(BLOCK).unwrap_or(u64::MAX), BLOCK);
        // umoci ends a layer with the last byte of its last file. A cut would hardly fall just there.
        let header = match space.read(span, "a tar header") {
            Err(_) if *position < span.offset && space.read_up_to(Span::new(*position - 1, 2))?.len() == 1 => {
                return Ok(None);
            }
            header => header?,
        };
        if header.iter().all(|&byte| byte == 0) {
            // `cat` joins archives with their ends between them.
            *position = space.skip_zeros(span.end())? / BLOCK * BLOCK;
            match is_tar(&space.read_up_to(Span::new(*position, BLOCK))?) {
                true => continue,
                false => return Ok(None),
            }
        }
        // Sizes from 8 GiB are big-endian binary.
        let size = if header[124] == 0x80 {
            Some(u64::from_be_bytes(header.array_at(128)))
        } else if header[156] == b'V' {
            // A volume's label states no size.
            Some(0)
        } else {
            number(&header[124..136], 8)
        };
        let size = size
            .filter(|_| is_tar(&header))
            .ok_or_else(|| malformed!(at = span.offset, "the tar header {at} is damaged"))?;
        let kind = header[156];
        let is_file = matches!(kind, 0 | b'0' | b'7' | b'S');
        let stored = Span::new(span.end(), if is_file { overrides.size.unwrap_or(size) } else { size });
        *position = stored.end();
        let text = || {
            limits.check(Limit::NameBytes, size / 16, "a sixteenth of an extended tar header")?;
            space.read(stored, "an extended tar header")
        };
        match kind {
            b'L' => overrides.path = Some(until_nul(&text()?).to_vec()),
            b'x' => overrides.read_pax(&text()?),
            b'K' => overrides.target = Some(until_nul(&text()?).to_vec()),
            b'g' => {}
            b'1' | b'2' => {
                let target = overrides.target.as_deref().unwrap_or(until_nul(&header[157..257]));
                let link = Some(if kind == b'1' { FileLink::Hard(path_text(target)) } else { FileLink::Symbolic });
                return Ok(Some(Member {
                    link,
                    ..Member::plain(&overrides.path.unwrap_or_else(|| path(&header)), span, stored)
                }));
            }
            _ if is_file => {
                let path = overrides.path.unwrap_or_else(|| path(&header));
                let fault = (overrides.is_sparse || kind == b'S')
                    .then(|| unsupported!("it is a sparse tar member; unpack it first"));
                return Ok(Some(Member { fault, ..Member::plain(&path, span, stored) }));
            }
            _ => overrides = Overrides::default(),
        }
    }
}

fn path(header: &[u8]) -> Vec<u8> {
    let (name, prefix) = (until_nul(&header[..100]), until_nul(&header[345..500]));
    if header[257..263] == *b"ustar\0" && !prefix.is_empty() { [prefix, b"/", name].concat() } else { name.to_vec() }
}

impl Overrides {
    /// Each record is `LENGTH key=value\n`.
    fn read_pax(&mut self, mut records: &[u8]) {
        while let Some(space) = memchr::memchr(b' ', records)
            && let Some(length) = number(&records[..space], 10).and_then(|length| usize::try_from(length).ok())
            && let Some(record) = records.get(space + 1..length.saturating_sub(1))
        {
            if let Some(path) = record.strip_prefix(b"path=") {
                self.path = Some(path.to_vec());
            }
            if let Some(target) = record.strip_prefix(b"linkpath=") {
                self.target = Some(target.to_vec());
            }
            self.size = record.strip_prefix(b"size=").and_then(|digits| number(digits, 10)).or(self.size);
            self.is_sparse |= record.starts_with(b"GNU.sparse.");
            records = records.get(length..).unwrap_or_default();
        }
    }
}
