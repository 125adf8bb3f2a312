//! zip and zip64: wheels, `.conda` packages and release archives.

use super::{Member, Members, until_fault};
use crate::base::fault::{Fault, malformed, unsupported};
use crate::base::location::Span;
use crate::base::prelude::*;
use crate::formats::{Layout, Reader};
use crate::source::codec::Codec;
use crate::source::{Fields, Space};

pub const READER: Reader = Reader {
    recognises: |head, _| head.starts_with(LOCAL) || head.starts_with(END),
    layout: Layout::Archive { members: |space, _| members(space), is_sequential: false },
};

pub const LOCAL: &[u8] = b"PK\x03\x04";
const CENTRAL: &[u8] = b"PK\x01\x02";
pub const END: &[u8] = b"PK\x05\x06";
pub const END_SIZE: u64 = 22;
const END_64: &[u8] = b"PK\x06\x06";
const LOCATOR_64: &[u8] = b"PK\x06\x07";
const IN_ZIP64: u64 = 0xffff_ffff;
const ENCRYPTED: u16 = 1;
const SIZES_FOLLOW: u16 = 8;
/// Enough for a million members with long paths.
const LARGEST_DIRECTORY: u64 = 256 << 20;

/// What the central directory or a local header says of a member.
struct Record {
    path: Vec<u8>,
    flags: u16,
    method: u16,
    crc: u32,
    decoded_size: u64,
    stored_size: u64,
    header_offset: u64,
}

fn members(space: Space<'_>) -> Members<'_> {
    let mut records = match ending(space).and_then(|ending| records(space, &ending)) {
        Ok(records) => records,
        Err(fault) => return Box::new(core::iter::once(Err(fault)).chain(by_local_headers(space))),
    };
    records.order_by(|record| record.header_offset);
    let mut used = 0;
    Box::new(records.into_iter().filter(|record| !record.path.ends_with(b"/")).map(move |record| {
        let mut member = member(space, &record)?;
        if member.header.offset < used {
            return Err(malformed!(at = member.header.offset, "the member {at} overlaps the one before it"));
        }
        member.stored = member.stored.clipped(space.size());
        used = member.stored.end();
        Ok(member)
    }))
}

/// Where the directory is, and what to add to stated offsets. They leave out what was put before the zip.
struct Ending {
    directory: Span,
    shift: u64,
    end: u64,
}

fn ending(space: Space<'_>) -> Result<Ending, Fault> {
    const LOCATOR_SIZE: usize = 20;
    const END_64_SIZE: usize = 56;
    let start = space.size().saturating_sub((END_64_SIZE + LOCATOR_SIZE) as u64 + END_SIZE + 0xffff);
    let tail = space.read_up_to(Span::between(start, space.size()))?;
    let end_of = |at: usize| at as u64 + END_SIZE + u64::from(tail.u16_at(at + 20));
    let found = memchr::memmem::rfind_iter(&tail, END).find(|&at| end_of(at) <= tail.len() as u64);
    let at = found.ok_or_else(|| malformed!("it is cut short: its zip directory is missing"))?;
    let (mut stated, mut after) = (Span::new(tail.u32_at(at + 16).into(), tail.u32_at(at + 12).into()), at);
    if let Some(locator) = at.checked_sub(LOCATOR_SIZE).filter(|&locator| tail[locator..].starts_with(LOCATOR_64)) {
        after =
            memchr::memmem::rfind(&tail[..locator], END_64).ok_or_else(|| malformed!("its zip64 end is missing"))?;
        stated = Span::new(tail.u64_at(after + 48), tail.u64_at(after + 40));
    }
    let is_as_stated = *space.read_up_to(Span::new(stated.offset, 4))? == *CENTRAL;
    let shift =
        if is_as_stated { 0 } else { (start + after as u64).wrapping_sub(stated.size).wrapping_sub(stated.offset) };
    Ok(Ending { directory: Span::new(stated.offset.wrapping_add(shift), stated.size), shift, end: start + end_of(at) })
}

/// The bytes of the zip that `space` ends with, if it does.
pub fn extent(space: Space<'_>) -> Option<Span> {
    let ending = ending(space).ok()?;
    let first = records(space, &ending).ok()?.iter().map(|record| record.header_offset).min()?;
    local_header(space, first).ok().map(|_| Span::between(first, ending.end))
}

fn records(space: Space<'_>, &Ending { directory: span, shift, .. }: &Ending) -> Result<Vec<Record>, Fault> {
    let bytes = space.read(Span::new(span.offset, span.size.min(LARGEST_DIRECTORY)), "the zip directory")?;
    let (mut records, mut rest) = (Vec::new(), &*bytes);
    while !rest.is_empty() {
        let [name, extra, comment] = [28, 30, 32].map(|at| usize::from(rest.u16_at(at)));
        let split = rest.split_at_checked(46 + name + extra + comment).filter(|_| rest.starts_with(CENTRAL));
        let offset = span.offset + (bytes.len() - rest.len()) as u64;
        let (entry, after) = split.ok_or_else(|| malformed!(at = offset, "the zip directory is damaged {at}"))?;
        let record =
            Record::parse(&entry[8..], &entry[46..][..name], &entry[46 + name..][..extra], entry.u32_at(42).into());
        records.push(Record { header_offset: record.header_offset.wrapping_add(shift), ..record });
        rest = after;
    }
    Ok(records)
}

impl Record {
    /// `common` starts at the flags, from where both kinds of header are alike.
    fn parse(common: &[u8], path: &[u8], mut extra: &[u8], header_offset: u64) -> Self {
        while extra.len() >= 4 && extra.u16_at(0) != 1 {
            extra = extra.get(4 + usize::from(extra.u16_at(2))..).unwrap_or_default();
        }
        let mut wide = extra.get(4..).unwrap_or_default().chunks_exact(8).map(|field| field.u64_at(0));
        let [decoded_size, stored_size, header_offset] =
            [common.u32_at(16).into(), common.u32_at(12).into(), header_offset]
                .map(|narrow| if narrow == IN_ZIP64 { wide.next().unwrap_or(narrow) } else { narrow });
        let path = path.iter().map(|&byte| if byte == b'\\' { b'/' } else { byte }).collect();
        Self {
            path,
            flags: common.u16_at(0),
            method: common.u16_at(2),
            crc: common.u32_at(8),
            decoded_size,
            stored_size,
            header_offset,
        }
    }

    fn codec(&self) -> Result<Codec, Fault> {
        let name = match self.method {
            _ if self.flags & ENCRYPTED != 0 => return Err(unsupported!("it is encrypted; unpack it first")),
            0 => return Ok(Codec::Plain),
            8 => return Ok(Codec::Deflate { crc: self.crc }),
            93 => return Ok(Codec::ZstdStream),
            9 => "Deflate64".into(),
            12 => return Ok(Codec::Bzip2Stream),
            14 => "LZMA".into(),
            95 => return Ok(Codec::XzStream),
            98 => "PPMd".into(),
            method => format!("zip method {method}"),
        };
        Err(unsupported!("it is compressed with {name}, which fatlens does not read; unpack it first"))
    }
}

/// The local header at `offset`, with its name and extra fields.
fn local_header(space: Space<'_>, offset: u64) -> Result<(Span, Cow<'_, [u8]>), Fault> {
    let fixed = space.read(Span::new(offset, 30), "a zip member's header")?;
    if !fixed.starts_with(LOCAL) {
        return Err(malformed!(at = offset, "the zip member's header {at} is damaged"));
    }
    Ok((Span::new(offset, 30 + u64::from(fixed.u16_at(26)) + u64::from(fixed.u16_at(28))), fixed))
}

/// Whether a member starts at `offset`: its version, method and name are such as tools write.
pub fn starts_member(space: Space<'_>, offset: u64) -> bool {
    let Ok((_, fixed)) = local_header(space, offset) else { return false };
    let name = space.read(Span::new(offset + 30, fixed.u16_at(26).into()), "a zip member's name");
    matches!([4, 8].map(|at| fixed.u16_at(at)), [10..=63, 0..=99])
        && name.is_ok_and(|name| !name.is_empty() && !name.iter().any(u8::is_ascii_control))
}

fn member(space: Space<'_>, record: &Record) -> Result<Member, Fault> {
    let (header, _) = local_header(space, record.header_offset)?;
    space.require(header, "a zip member's header")?;
    let plain = Member::plain(&record.path, header, Span::new(header.end(), record.stored_size));
    Ok(match record.codec() {
        Ok(Codec::Plain) => plain,
        Ok(codec) => Member { codec, decoded_size: record.decoded_size, ..plain },
        Err(fault) => {
            Member { codec: Codec::Unreadable, decoded_size: record.decoded_size, fault: Some(fault), ..plain }
        }
    })
}

/// The members of a zip that has lost its directory, as far as their own headers give their sizes.
fn by_local_headers(space: Space<'_>) -> Members<'_> {
    let mut position = 0;
    until_fault(move || {
        let Ok((header, fixed)) = local_header(space, position) else { return Ok(None) };
        let bytes = space.read(header, "a zip member's header")?;
        let (path, extra) = bytes[30..].split_at(fixed.u16_at(26).into());
        let record = Record::parse(&fixed[6..], path, extra, position);
        if record.flags & SIZES_FOLLOW != 0 {
            return Err(malformed!(at = position, "without that directory, the size of the member {at} is unknown"));
        }
        let member = member(space, &record)?;
        position = member.stored.end();
        Ok(Some(member))
    })
}
