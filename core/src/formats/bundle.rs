//! Clang's offload bundles, plain and compressed.

use crate::base::fault::{Fault, malformed, unsupported};
use crate::base::kinds::{ObjectKind, UnitKind};
use crate::base::limits::{Limit, Limits};
use crate::base::location::Span;
use crate::base::prelude::*;
use crate::base::target::{Target, target_id};
use crate::formats::{FoundEntry, FoundUnit, Layout, Reader};
use crate::source::codec::Codec;
use crate::source::{Fields, Space, zlib_span, zstd};

pub const READER: Reader = Reader {
    recognises: |head, _| head.starts_with(MAGIC) || head.starts_with(COMPRESSED_MAGIC),
    layout: Layout::Units(UnitKind::HipBundle, read),
};

pub const MAGIC: &[u8] = b"__CLANG_OFFLOAD_BUNDLE__";
pub const COMPRESSED_MAGIC: &[u8] = b"CCOB";
const HEADER_SIZE: u64 = 32;
const ROW_SIZE: u64 = 24;

pub fn read(space: Space<'_>, offset: u64, limits: &Limits) -> Result<FoundUnit, Fault> {
    match space.read_up_to(Span::new(offset, HEADER_SIZE))? {
        head if head.starts_with(COMPRESSED_MAGIC) => compressed(space, offset, &head, limits),
        _ => plain(space, offset, limits),
    }
}

/// No size is stored: the bundle ends with its table or its furthest payload.
pub fn plain(space: Space<'_>, offset: u64, limits: &Limits) -> Result<FoundUnit, Fault> {
    if !MAGIC.starts_with(&space.read_up_to(Span::new(offset, MAGIC.len() as u64))?) {
        return Err(malformed!(at = offset, "the bytes {at} are not a bundle"));
    }
    let count = space.read(Span::new(offset, HEADER_SIZE), "a bundle's header")?.u64_at(24);
    let mut position = offset + HEADER_SIZE;
    space.require(Span::new(position, count.saturating_mul(ROW_SIZE)), "a bundle's table")?;
    let mut entries = Vec::new();
    for _ in 0..count.min(limits.entries) {
        match row(space, offset, position, limits) {
            Ok((entry, header)) => {
                position = header.end();
                entries.push(FoundEntry { header: Some(header), ..entry });
            }
            Err(fault) if entries.is_empty() => return Err(fault),
            Err(fault) => {
                entries.push(FoundEntry::unreadable(Span::new(position, 0), fault));
                break;
            }
        }
    }
    entries.extend(
        limits
            .truncation(Limit::Entries, count, "entries")
            .map(|fault| FoundEntry::unreadable(Span::new(position, 0), fault)),
    );
    let end = claim_payloads(space, position, &mut entries);
    Ok(FoundUnit { kind: UnitKind::HipBundle, span: Span::between(offset, end), entries })
}

fn row(space: Space<'_>, bundle: u64, position: u64, limits: &Limits) -> Result<(FoundEntry, Span), Fault> {
    let row = space.read(Span::new(position, ROW_SIZE), "a bundle's table")?;
    let id = Span::new(position + ROW_SIZE, row.u64_at(16));
    space.require(id, "a bundle entry's id")?;
    limits.check_at(Limit::NameBytes, id.size, "the length of the id", id.offset)?;
    let text = space.read(id, "a bundle entry's id")?;
    let text = str::from_utf8(&text)
        .ok()
        .filter(|text| text.contains('-') && text.bytes().all(|byte| byte.is_ascii_graphic()));
    let text = text.ok_or_else(|| malformed!(at = id.offset, "the bundle entry's id {at} is damaged"))?;
    Ok((describe(text, Span::new(row.u64_at(0), row.u64_at(8)).shifted(bundle)), Span::between(position, id.end())))
}

/// Gives each byte after the table to one entry at most, so that repeated ranges cannot multiply the work.
pub(super) fn claim_payloads(space: Space<'_>, table_end: u64, entries: &mut [FoundEntry]) -> u64 {
    let mut by_offset: Vec<&mut FoundEntry> = entries.iter_mut().collect();
    by_offset.order_by(|entry| (entry.stored.end() > space.size(), entry.stored.offset));
    let mut end = table_end;
    for entry in by_offset {
        let stored = entry.stored;
        if stored.size > 0 {
            let overlap = (stored.offset < end)
                .then(|| malformed!(at = stored.offset, "the payload {at} overlaps what is before it"));
            entry.fault = space.require(stored, "the payload").err().or(overlap).or(entry.fault.take());
            entry.stored = Span::between(stored.offset.max(end), stored.end());
        }
        entry.stored = entry.stored.clipped(space.size());
        end = if stored.size > 0 { end.max(entry.stored.end()) } else { end };
    }
    end
}

/// The entry that has the id `KIND-TRIPLE-TARGET`.
pub fn describe(id: &str, stored: Span) -> FoundEntry {
    let (offload_kind, triple) = id.split_once('-').unwrap_or((id, ""));
    let kind = if offload_kind == "host" { ObjectKind::Host } else { kind_of_triple(triple) };
    let target = match kind {
        ObjectKind::Host => None,
        ObjectKind::Unknown | ObjectKind::Spirv => {
            target_id(triple).or(triple.split('-').next()).filter(|name| !name.is_empty())
        }
        _ => target_id(triple)
            .filter(|found| !matches!(Target::parse(found), Target::Other(name) if name.starts_with("gfx"))),
    };
    FoundEntry { target: target.map(String::from), bundle_id: Some(id.into()), ..FoundEntry::new(kind, stored) }
}

pub fn kind_of_triple(triple: &str) -> ObjectKind {
    match triple.split(['-', '_']).next().unwrap_or_default() {
        arch if arch.starts_with("amdg") || triple.starts_with("spirv64-amd") => ObjectKind::Amdgpu,
        "nvptx" | "nvptx64" => ObjectKind::Cubin,
        "spir" | "spir64" | "spirv32" | "spirv64" => ObjectKind::Spirv,
        "x86" | "aarch64" | "powerpc64le" | "ppc64le" | "riscv64" => ObjectKind::Host,
        _ => ObjectKind::Unknown,
    }
}

fn compressed(space: Space<'_>, offset: u64, head: &[u8], limits: &Limits) -> Result<FoundUnit, Fault> {
    let (header_size, total, decoded_size) = match head.u16_at(4) {
        1 => (20, None, head.u32_at(8).into()),
        2 => (24, Some(head.u32_at(8).into()), head.u32_at(12).into()),
        3 => (32, Some(head.u64_at(8)), head.u64_at(16)),
        version => return Err(unsupported!(at = offset, "the compressed bundle {at} has version {version}")),
    };
    let header = Span::new(offset, header_size);
    space.require(header, "a compressed bundle's header")?;
    let method = head.u16_at(6);
    let unknown_method =
        unsupported!(at = offset, "the bundle {at} is compressed with method {method}, which fatlens does not read");
    let codec = [Codec::Zlib, Codec::Zstd].get(usize::from(method)).copied().unwrap_or(Codec::Unreadable);
    // Version 1 stores no total, and its payload may hold the magic, so its stream has to say where it ends.
    let stored = match (total, codec) {
        (Some(total), _) if total >= header_size => Span::new(header.end(), total - header_size),
        (Some(_), _) => {
            return Err(malformed!(at = offset, "the compressed bundle {at} is smaller than its header"));
        }
        (None, Codec::Zstd) => zstd::Frame::at(space, header.end())?.span(space)?,
        (None, Codec::Zlib) => {
            limits.check_at(Limit::ImageBytes, decoded_size, "the decoded size of the bundle", offset)?;
            zlib_span(space, header.end(), decoded_size)?
        }
        (None, _) => return Err(unknown_method),
    };
    let fault =
        space.require(stored, "a compressed bundle").err().or((codec == Codec::Unreadable).then_some(unknown_method));
    let stored = stored.clipped(space.size());
    let entry = FoundEntry {
        header: Some(header),
        codec,
        decoded_size: Some(decoded_size),
        fault,
        ..FoundEntry::new(ObjectKind::HipBundle, stored)
    };
    Ok(FoundUnit { kind: UnitKind::HipBundle, span: Span::between(offset, stored.end()), entries: vec![entry] })
}

/// Whether a compressed bundle's stream starts as one does. Four letters and two small numbers can be chance.
pub fn decodes_to_bundle(space: Space<'_>, unit: &FoundUnit) -> bool {
    let starts_like_bundle = |entry: &FoundEntry| {
        let mut start = [0; MAGIC.len()];
        if entry.codec == Codec::Zstd {
            start = zstd::Frame::at(space, entry.stored.offset).ok()?.peek(space)?;
        } else {
            let stored = space.read_up_to(entry.stored.clipped(entry.stored.offset + 1024)).ok()?;
            _ = miniz_oxide::inflate::decompress_slice_iter_to_slice(
                &mut start,
                core::iter::once(&*stored),
                true,
                true,
            );
        }
        Some(start == MAGIC)
    };
    unit.entries.first().and_then(starts_like_bundle) == Some(true)
}
