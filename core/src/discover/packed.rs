//! Compressed and packed regions that scanning recognises. Each is opened, or else named as a gap.

use super::scope::Placement;
use super::walk::Walker;
use crate::base::fault::unsupported;
use crate::base::id::ObjectId;
use crate::base::kinds::ObjectKind;
use crate::base::location::Span;
use crate::base::prelude::*;
use crate::formats::archive::zip;
use crate::formats::{self, FoundEntry, Layout, stream};
use crate::source::codec::Codec;
use crate::source::{Fields, Space, Stream};
use crate::vendors::nvidia::ptx;

const HEAD: u64 = 4096;

pub const UPX: &str = "a program packed with UPX";
pub const PYINSTALLER: &str = "a PyInstaller archive";

#[derive(Clone, Copy)]
pub enum Packed {
    Stream(Codec),
    Zip(Span),
    /// A zip is opened from its end, so this matters only if none follows.
    ZipMember,
    /// The words complete "there is".
    Unreadable(&'static str),
}

pub type Recognise = fn(Space<'_>, u64) -> Option<Packed>;

/// Packers add these after a program, so they are looked for only there and in files of no known format.
pub const APPENDED: [(&[u8], Recognise); 11] = [
    (stream::BZIP2_MAGIC, stream_at),
    (stream::LZ4_MAGIC, stream_at),
    (zip::LOCAL, |space, at| zip::starts_member(space, at).then_some(Packed::ZipMember)),
    (zip::END, |space, at| {
        let record = head(space, at)?;
        let end = at + zip::END_SIZE + u64::from(record.u16_at(20));
        let is_split = end == space.size() && record.u16_at(4) > 0;
        zip::extent(space.until(end))
            .map(Packed::Zip)
            .or(is_split.then_some(Packed::Unreadable("the end of a split zip archive")))
    }),
    (b"7z\xbc\xaf\x27\x1c", |space, at| {
        unreadable("a 7z archive", space, at, |head| crc32fast::hash(&head.array_at::<20>(12)) == head.u32_at(8))
    }),
    (b"Rar!\x1a\x07", |space, at| {
        unreadable("a RAR archive", space, at, |head| {
            matches!([6, 9, 13].map(|at| head.u8_at(at)), [0, 0x73, _] | [1, _, 1])
        })
    }),
    (b"hsqs", |space, at| unreadable("a SquashFS image", space, at, |head| head.u32_at(28) == 4)),
    (b"MSCF\0\0\0\0", |space, at| unreadable("a cabinet", space, at, |head| head.u16_at(24) == 0x103)),
    (b"\xef\xbe\xad\xdeNullsoftInst", |_, _| Some(Packed::Unreadable("an NSIS installer"))),
    (b"MEI\x0c\x0b\x0a\x0b\x0e", |space, at| {
        unreadable(PYINSTALLER, space, at, |head| head.array_at::<12>(24).windows(5).any(|name| name == b"ython"))
    }),
    (b"UPX!", |space, at| {
        unreadable(UPX, space, at, |head| matches!([4, 6].map(|at| head.u8_at(at)), [13 | 14, 2..=15]))
    }),
];

fn head(space: Space<'_>, offset: u64) -> Option<Cow<'_, [u8]>> {
    space.read_up_to(Span::new(offset, 64)).ok()
}

/// Programs that recognise these formats have their magics too, so more of the header must `hold`.
fn unreadable(what: &'static str, space: Space<'_>, offset: u64, holds: fn(&[u8]) -> bool) -> Option<Packed> {
    holds(&head(space, offset)?).then_some(Packed::Unreadable(what))
}

pub fn stream_at(space: Space<'_>, offset: u64) -> Option<Packed> {
    match formats::reader(formats::recognise(&head(space, offset)?, 0)?).layout {
        Layout::Stream(codec) => Some(Packed::Stream(codec)),
        _ => None,
    }
}

impl Walker<'_, '_> {
    /// Lists the region that scanning met at the start of `rest`, and gives its end. Nothing before `earliest` is free.
    pub fn packed(&mut self, packed: Packed, rest: Span, earliest: u64) -> Option<u64> {
        let (at, placement) = (rest.offset, Placement { found_by_scanning: true, ..Placement::of(self.scope) });
        let (span, name) = match packed {
            Packed::Stream(codec) => (self.stream_extent(codec, rest)?, format!("{}@{at:#x}", codec.stream_name())),
            Packed::Zip(span) if span.offset >= earliest => (span, format!("zip@{:#x}", span.offset)),
            Packed::Zip(_) => return self.packed(Packed::Unreadable("a part of a zip archive"), rest, earliest),
            Packed::ZipMember => return self.packed(Packed::Zip(rest), rest, earliest),
            Packed::Unreadable(what) => {
                let fault = unsupported!(at = at, "there is {what} {at}, which fatlens does not open; unpack it first");
                self.add_imageless_section(&placement, Span::new(at, 0), Some(fault));
                return None;
            }
        };
        self.add_region(Placement { member: self.path_of(&name), ..placement }, span);
        Some(span.end())
    }

    /// Lists bytes that are a file of their own.
    pub fn add_region(&mut self, placement: Placement, span: Span) {
        if let Err(fault) = self.check_nesting() {
            return self.add_gap(fault);
        }
        let pending = placement.entry(ObjectId(self.next_id()), None, FoundEntry::new(ObjectKind::Member, span));
        self.job.schedule(self.scope, &mut self.batch, pending);
    }

    /// Only decoding a stream tells where it ends. That is done if it starts like something that may hold GPU code.
    fn stream_extent(&self, codec: Codec, rest: Span) -> Option<Span> {
        let stream = Stream::new(self.scope.space.clip(rest), codec, None, Vec::new(), self.job.decode_budget)?;
        let head = stream.space().read_up_to(Span::new(0, HEAD)).unwrap_or_default();
        // A block of bzip2 or LZ4 that is cut short gives nothing to judge it by.
        if head.is_empty() && stream.fault().is_some() && stream.whole_end() == Some(rest.size) {
            return Some(rest);
        }
        if formats::recognise(&head, Stream::UNKNOWN_SIZE).is_none() && ptx::recognise(&head) != Some(true) {
            return None;
        }
        Some(Span::new(rest.offset, stream.whole_end().unwrap_or(rest.size)))
    }
}
