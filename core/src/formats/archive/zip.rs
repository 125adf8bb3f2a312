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

const LOCAL: &[u8] = b"PK\x03\x04";
const CENTRAL: &[u8] = b"PK\x01\x02";
const END: &[u8] = b"PK\x05\x06";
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
    let mut records = match directory(space) {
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

fn directory(space: Space<'_>) -> Result<Vec<Record>, Fault> {
    let tail = space.read_up_to(Span::between(space.size().saturating_sub(20 + 22 + 0xffff), space.size()))?;
    let found =
        memchr::memmem::rfind_iter(&tail, END).find(|at| at + 22 + usize::from(tail.u16_at(at + 20)) <= tail.len());
    let at = found.ok_or_else(|| malformed!("it is cut short: its zip directory is missing"))?;
    let mut span = Span::new(tail.u32_at(at + 16).into(), tail.u32_at(at + 12).into());
    if let Some(locator) =
        at.checked_sub(20).map(|start| &tail[start..]).filter(|locator| locator.starts_with(LOCATOR_64))
    {
        let end = space.read(Span::new(locator.u64_at(8), 56), "the zip64 end record")?;
        span = Span::new(end.u64_at(48), end.u64_at(40));
    }
    let bytes = space.read(Span::new(span.offset, span.size.min(LARGEST_DIRECTORY)), "the zip directory")?;
    let (mut records, mut rest) = (Vec::new(), &*bytes);
    while !rest.is_empty() {
        let [name, extra, comment] = [28, 30, 32].map(|at| usize::from(rest.u16_at(at)));
        let split = rest.split_at_checked(46 + name + extra + comment).filter(|_| rest.starts_with(CENTRAL));
        let offset = span.offset + (bytes.len() - rest.len()) as u64;
        let (entry, after) = split.ok_or_else(|| malformed!(at = offset, "the zip directory is damaged {at}"))?;
        records.push(Record::parse(
            &entry[8..],
            &entry[46..][..name],
            &entry[46 + name..][..extra],
            entry.u32_at(42).into(),
        ));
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
            12 => "bzip2".into(),
            14 => "LZMA".into(),
            95 => "xz".into(),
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
