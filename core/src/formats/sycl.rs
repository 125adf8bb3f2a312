//! A SYCL section: its images stand back to back, each plain or as a zstd frame.

use super::{FoundEntry, SPIRV_MAGIC, elf};
use crate::base::fault::unsupported;
use crate::base::kinds::ObjectKind;
use crate::base::location::Span;
use crate::base::prelude::*;
use crate::source::codec::Codec;
use crate::source::{Fields, Space, zstd};

const INTEL_TARGET: &str = "spir64_gen";

/// `whole` describes the section.
pub fn images<'a>(space: Space<'a>, whole: &'a FoundEntry) -> impl Iterator<Item = FoundEntry> {
    let (space, mut position) = (space.until(whole.stored.end()), whole.stored.offset);
    core::iter::from_fn(move || {
        let start = space.skip_zeros(position).ok().filter(|&start| start < space.size())?;
        let found = framed(space, start).or_else(|| plain(space, start));
        let mut found =
            found.unwrap_or_else(|| FoundEntry::new(ObjectKind::Unknown, Span::between(start, space.size())));
        if found.kind == ObjectKind::Unknown {
            found.fault = Some(unsupported!("it is SYCL code that is not SPIR-V, such as an Intel GPU's own"));
        }
        position = found.stored.end();
        let target = whole.target.clone().or(found.target);
        Some(FoundEntry { target, bundle_id: whole.bundle_id.clone(), ..found })
    })
}

fn framed(space: Space<'_>, start: u64) -> Option<FoundEntry> {
    let frame = zstd::Frame::at(space, start).ok()?;
    let head = frame.start(space, 1)?;
    let kind = if head.starts_with(SPIRV_MAGIC) { ObjectKind::Spirv } else { ObjectKind::Unknown };
    let (decoded_size, target) = (Some(frame.decoded_size?), is_intel(&head).then(|| INTEL_TARGET.into()));
    Some(FoundEntry { codec: Codec::Zstd, decoded_size, target, ..FoundEntry::new(kind, frame.span(space).ok()?) })
}

/// A DLL has one section for all targets, and its name is cut short. Intel's images are ELF files, alone or in an archive.
fn is_intel(head: &[u8]) -> bool {
    const EM_INTELGT: u16 = 205;
    let header = memchr::memmem::find(head, elf::MAGIC).and_then(|start| elf::Header::parse(&head[start..]).ok());
    header.is_some_and(|header| header.machine == EM_INTELGT)
}

/// A module states no length. It ends where a word cannot start an instruction: at padding, or at the next module.
fn plain(space: Space<'_>, start: u64) -> Option<FoundEntry> {
    const HEADER: u64 = 20;
    const STEP: u64 = 64 << 10;
    space.read_up_to(Span::new(start, 4)).ok().filter(|magic| **magic == *SPIRV_MAGIC)?;
    let (mut end, mut buffer) = (start + HEADER, Vec::new());
    loop {
        let (bytes, mut at) = (space.view(Span::new(end, STEP), &mut buffer).ok()?, 0);
        while bytes.get(at..at + 4).is_some_and(|word| word != SPIRV_MAGIC && word.u16_at(2) > 0) {
            at += 4 * usize::from(bytes.u16_at(at + 2));
        }
        end += at as u64;
        if (at as u64) < STEP {
            return Some(FoundEntry::new(ObjectKind::Spirv, Span::between(start, end).clipped(space.size())));
        }
    }
}
