//! Looks for GPU code in bytes that no table describes. A magic alone is never enough to give a row.

use super::packed::{self, Packed, Recognise};
use super::sieve::Sieve;
use crate::base::fault::Fault;
use crate::base::kinds::ObjectKind;
use crate::base::limits::Limits;
use crate::base::location::Span;
use crate::base::prelude::*;
use crate::formats::elf::{self, Elf};
use crate::formats::{FoundEntry, FoundUnit, bundle, fatbin, offload, stream};
use crate::source::codec::Codec;
use crate::source::{GZIP_MAGIC, Space, zstd};
use crate::vendors::nvidia::{cubin, ptx};

/// Small enough to stay in the cache between being read and being searched.
const CHUNK: u64 = 256 << 10;
/// A chunk is read with this many bytes more, so that a magic at its end is whole.
const OVERLAP: u64 = 32;
/// Testing a false magic can read far. Those tests may read as much as is scanned and this, and no more.
const EXTRA_TEST_BYTES: u64 = 64 << 20;

/// Opening a decoder to look at a stream's start costs about as much as reading this.
const PACKED_TEST_BYTES: u64 = 16 << 10;

#[derive(Clone, Copy)]
enum Check {
    Unit(fn(Space<'_>, u64, &Limits) -> Option<FoundUnit>),
    Packed(Recognise),
}

/// Of two with one magic, the second is tried if the first fails.
const SIGNATURES: [(&[u8], Check); 10] = [
    (fatbin::SIGNATURE, Check::Unit(|space, offset, limits| fatbin::read(space, offset, limits).ok())),
    (bundle::MAGIC, Check::Unit(|space, offset, limits| bundle::read(space, offset, limits).ok())),
    (
        bundle::COMPRESSED_MAGIC,
        Check::Unit(|space, offset, limits| {
            bundle::read(space, offset, limits).ok().filter(|unit| bundle::decodes_to_bundle(space, unit))
        }),
    ),
    (offload::MAGIC, Check::Unit(|space, offset, limits| offload::read(space, offset, limits).ok())),
    (elf::MAGIC, Check::Unit(elf_image)),
    (ptx::FIRST_DIRECTIVE, Check::Unit(ptx::find_string)),
    (GZIP_MAGIC, Check::Packed(packed::stream_at)),
    (stream::XZ_MAGIC, Check::Packed(packed::stream_at)),
    (zstd::MAGIC, Check::Unit(|space, offset, _| framed_image(space, offset))),
    (zstd::MAGIC, Check::Packed(packed::stream_at)),
];

pub struct Scanner<'a> {
    space: Space<'a>,
    limits: Limits,
    /// Nothing before it is looked at, or becomes part of a unit.
    pub earliest: u64,
    pub position: u64,
    /// Whether the bytes may end early, so that a unit may run past their end.
    pub may_be_cut: bool,
    /// From here on, what packers append is looked for too.
    pub appended_from: u64,
    buffer: Vec<u8>,
    /// Offsets in the current chunk that start with a signature, last first.
    candidates: Vec<(u64, Check)>,
    test_bytes_left: core::cell::Cell<u64>,
}

pub enum ScanStep {
    Found(FoundUnit),
    Packed(Packed, u64),
    /// Another chunk held nothing.
    Progress,
    End,
    /// There are so many false magics that scanning stopped here.
    GaveUp,
}

impl<'a> Scanner<'a> {
    pub fn new(space: Space<'a>, span: Span, limits: &Limits) -> Self {
        let test_bytes_left = span.size.saturating_add(EXTRA_TEST_BYTES).into();
        let (earliest, position, buffer, candidates) = (span.offset, span.offset, Vec::new(), Vec::new());
        Self {
            space: space.until(span.end()),
            limits: *limits,
            earliest,
            position,
            may_be_cut: false,
            appended_from: u64::MAX,
            buffer,
            candidates,
            test_bytes_left,
        }
    }

    pub fn step(&mut self) -> ScanStep {
        while let Some((offset, check)) = self.candidates.pop() {
            if offset < self.earliest {
                continue;
            }
            let test_bytes_before = self.test_bytes_left.get();
            let counted = Counted { space: self.space, test_bytes_left: &self.test_bytes_left };
            let space = Space::Ranged(&counted, self.space.whole());
            let found = match check {
                Check::Unit(check) => check(space, offset, &self.limits),
                Check::Packed(recognise)
                    if let Some(packed) = recognise(space, offset).filter(|_| test_bytes_before > 0) =>
                {
                    self.test_bytes_left.update(|left| left.saturating_sub(PACKED_TEST_BYTES));
                    return ScanStep::Packed(packed, offset);
                }
                Check::Packed(_) => None,
            };
            if let Some(mut unit) = found.filter(|unit| self.is_sound(unit)) {
                // A PTX string starts before its magic, and may not reach back into the unit before it.
                if unit.span.offset < self.earliest {
                    unit = FoundUnit::image(FoundEntry::new(ObjectKind::Ptx, Span::between(offset, unit.span.end())));
                }
                // Reading a unit of its own size takes a few times that, which is not wasted.
                self.test_bytes_left
                    .set(test_bytes_before.min(self.test_bytes_left.get().saturating_add(8 * unit.span.size)));
                self.skip_to(unit.span.end());
                return ScanStep::Found(unit);
            }
            if self.test_bytes_left.get() == 0 {
                self.position = offset;
                return ScanStep::GaveUp;
            }
        }
        let chunk = self.space.view(Span::new(self.position, CHUNK + OVERLAP), &mut self.buffer).unwrap_or_default();
        if chunk.is_empty() {
            return ScanStep::End;
        }
        let position = self.position;
        const SIEVE: Sieve = Sieve::of(&SIGNATURES);
        find(&SIEVE, &SIGNATURES, chunk, |at, check| self.candidates.push((position + at, check)));
        if position + CHUNK > self.appended_from {
            const APPENDED: Sieve = Sieve::of(&packed::APPENDED);
            find(&APPENDED, &packed::APPENDED, chunk, |at, recognise| {
                let offset = Some(position + at).filter(|&offset| offset >= self.appended_from);
                self.candidates.extend(offset.map(|offset| (offset, Check::Packed(recognise))));
            });
            self.candidates.order_by(|&(offset, _)| offset);
        }
        self.candidates.reverse();
        self.position += CHUNK.min(chunk.len() as u64);
        ScanStep::Progress
    }

    pub fn skip_to(&mut self, offset: u64) {
        (self.earliest, self.position) = (offset, self.position.max(offset));
    }

    /// The first unit from `offset` on.
    pub fn resume_at(&mut self, offset: u64) -> Option<FoundUnit> {
        self.skip_to(offset);
        loop {
            match self.step() {
                ScanStep::Found(unit) => return Some(unit),
                ScanStep::Progress | ScanStep::Packed(..) => {}
                ScanStep::End | ScanStep::GaveUp => return None,
            }
        }
    }

    /// Its table adds up, or adds up as far as the bytes go: a cut-off file ends in part of a unit.
    fn is_sound(&self, unit: &FoundUnit) -> bool {
        let is_cut_short = || {
            self.may_be_cut
                && unit.entries.iter().any(|entry| entry.target.is_some() || entry.kind.is_container())
                // A stream's size is not known.
                && self.space.read_up_to(Span::new(unit.span.end(), 1)).is_ok_and(|after| after.is_empty())
        };
        unit.entries.iter().any(|entry| entry.kind != ObjectKind::Host) && (!unit.is_damaged() || is_cut_short())
    }
}

/// Calls `hit` for each of `magics` that starts in `chunk`, before its overlap. `sieve` is theirs.
fn find<T: Copy>(sieve: &Sieve, magics: &[(&[u8], T)], chunk: &[u8], mut hit: impl FnMut(u64, T)) {
    sieve.sift(chunk, &mut |at| {
        let starts_here = |magic: &[u8]| at < CHUNK as usize && magic[0] == chunk[at] && chunk[at..].starts_with(magic);
        magics.iter().filter(|(magic, _)| starts_here(magic)).for_each(|&(_, found)| hit(at as u64, found));
    });
}

/// Charges every read to what the scanner may spend on tests.
struct Counted<'a> {
    space: Space<'a>,
    test_bytes_left: &'a core::cell::Cell<u64>,
}

impl crate::source::Ranged for Counted<'_> {
    fn fill(&self, offset: u64, buffer: &mut [u8]) -> Result<usize, Fault> {
        self.test_bytes_left.set(self.test_bytes_left.get().saturating_sub(buffer.len().max(64) as u64));
        self.space.fill(offset, buffer)
    }
}

/// A GPU's ELF file at `offset`.
pub fn elf_image(space: Space<'_>, offset: u64, limits: &Limits) -> Option<FoundUnit> {
    let rest = space.clip(Span::between(offset, u64::MAX));
    let head = rest.read_up_to(elf::HEADER).ok()?;
    let kind = elf::gpu_kind(&head)?;
    let elf = Elf::read(rest, elf::Header::parse(&head).ok()?, limits).ok()?;
    let is_whole = elf.sections.len() > 1 && elf.extent() <= rest.size();
    is_whole.then(|| FoundUnit::image(FoundEntry::new(kind, Span::new(offset, elf.extent()))))
}

/// A zstd frame at `offset` that decodes to a GPU's ELF file. The magic occurs by chance, so its start is decoded.
pub fn framed_image(space: Space<'_>, offset: u64) -> Option<FoundUnit> {
    let frame = zstd::Frame::at(space, offset).ok()?;
    let decoded_size = Some(frame.decoded_size?);
    let head: [u8; 64] = frame.peek(space)?;
    let kind = elf::gpu_kind(&head)?;
    let own_target = cubin::certain_target(&elf::Header::parse(&head).ok()?).filter(|_| kind == ObjectKind::Cubin);
    let entry = FoundEntry::new(kind, frame.span(space).ok()?);
    Some(FoundUnit::image(FoundEntry {
        codec: Codec::Zstd,
        decoded_size,
        own_target: own_target.map(|sm| sm.to_string()),
        ..entry
    }))
}

pub fn is_one_framed_image(space: Space<'_>) -> bool {
    framed_image(space, 0).is_some_and(|unit| unit.span.size == space.size())
}
