//! ROCm's kpack archives, which hold the code objects that were taken out of host libraries.

use super::tree::{Item, Tree};
use super::{FoundEntry, FoundUnit, Layout, Reader};
use crate::base::budget::MemoryBudget;
use crate::base::fault::{Fault, malformed, unsupported};
use crate::base::kinds::{ObjectKind, UnitKind};
use crate::base::limits::{Limit, Limits};
use crate::base::location::Span;
use crate::base::prelude::*;
use crate::source::codec::Codec;
use crate::source::{Fields, Space};

pub const READER: Reader =
    Reader { recognises: |head, _| head.starts_with(b"KPAK\x01\0\0\0"), layout: Layout::Units(UnitKind::Kpack, read) };

/// The library that a key such as `lib/libfoo.so#2` is of. The number tells its units apart.
pub fn library_of(key: &str) -> &str {
    key.rsplit_once('#').map_or(key, |(library, _)| library)
}

/// What the archives call the library that has this `.rocm_kpack_ref` section.
pub fn referred_name(section: Space<'_>, limits: &Limits) -> Option<String> {
    let (bytes, memory) = (section.read_up_to(Span::new(0, limits.name_bytes)).ok()?, MemoryBudget::new(limits));
    let tree = Tree::from_message_pack(&bytes, 0, &memory).ok()?;
    Some(String::from_utf8_lossy(tree.root().ok()?.get("kernel_name")?.text()?).into())
}

/// Each entry's `bundle_id` is its key.
fn read(space: Space<'_>, offset: u64, limits: &Limits) -> Result<FoundUnit, Fault> {
    let start = offset.saturating_add(space.read(Span::new(offset, 16), "a kpack header")?.u64_at(8));
    space.require(Span::new(start, 1), "the kpack index")?;
    limits.check(Limit::TableBytes, space.size() - start, "the size of the kpack index")?;
    let (bytes, memory) = (space.read_up_to(Span::between(start, space.size()))?, MemoryBudget::new(limits));
    let tree = Tree::from_message_pack(&bytes, start, &memory)?;
    let (index, damaged) = (tree.root()?, || malformed!(at = start, "the kpack index {at} is damaged"));
    let number = |item: Item<'_>, key| item.get(key).and_then(Item::number).map(u64::from).ok_or_else(damaged);
    let (codec, blobs) = match index.get("compression_scheme").and_then(Item::text).unwrap_or(b"none") {
        b"none" => {
            let blobs = index.get("blobs").and_then(Item::list).ok_or_else(damaged)?;
            let span = |blob| Ok(Span::new(offset + number(blob, "offset")?, number(blob, "size")?));
            (Codec::Plain, blobs.map(span).collect::<Result<_, Fault>>()?)
        }
        b"zstd-per-kernel" => (Codec::Zstd, frames(space, offset + number(index, "zstd_offset")?, limits)?),
        other => return Err(unsupported!("its compression is `{}`", String::from_utf8_lossy(other))),
    };
    let mut entries = Vec::new();
    for (key, targets) in index.get("toc").ok_or_else(damaged)?.pairs() {
        for (target, listed) in targets.pairs() {
            memory.charge::<u8>(size_of::<FoundEntry>() + key.len() + target.len(), "entries")?;
            let stored = *blobs.get(number(listed, "ordinal")? as usize).ok_or_else(damaged)?;
            let [bundle_id, target] = [key, target].map(|text| Some(String::from_utf8_lossy(text).into()));
            let decoded_size = (codec == Codec::Zstd).then(|| number(listed, "original_size")).transpose()?;
            entries.push(FoundEntry {
                codec,
                decoded_size,
                target,
                bundle_id,
                ..FoundEntry::new(ObjectKind::Amdgpu, stored)
            });
        }
    }
    entries.order_by(|entry| entry.stored.offset);
    super::bundle::claim_payloads(space.until(start), offset + 16, &mut entries);
    Ok(FoundUnit { kind: UnitKind::Kpack, span: Span::between(offset, space.size()), entries })
}

/// A count, and then each frame after its size.
fn frames(space: Space<'_>, offset: u64, limits: &Limits) -> Result<Vec<Span>, Fault> {
    let word = |at| Ok::<_, Fault>(u64::from(space.read(Span::new(at, 4), "a kpack's list of frames")?.u32_at(0)));
    let (count, mut last) = (word(offset)?, Span::new(offset, 4));
    limits.check_at(Limit::Entries, count, "the count of entries", offset)?;
    let next = |_| {
        last = Span::new(last.end() + 4, word(last.end())?);
        Ok(last)
    };
    (0..count).map(next).collect()
}
