//! Tells what some bytes are by their content, never by their name.

use super::scan;
use crate::base::budget::DecodeBudget;
use crate::base::error::Error;
use crate::base::fault::Fault;
use crate::base::id::InputId;
use crate::base::kinds::{Format, ObjectKind};
use crate::base::limits::Limits;
use crate::base::location::Span;
use crate::base::prelude::*;
use crate::base::text::{BYTE_ORDER_MARK, wide_text};
use crate::formats::archive::ar;
use crate::formats::{self, BITCODE_MAGIC, elf};
use crate::source::route::Route;
use crate::source::{Input, Inputs, Space, zstd};
use crate::vendors::amd::assembly;
use crate::vendors::nvidia::ptx;

/// Completes "it is".
pub const UNKNOWN: &str = "not a binary, package or text that fatlens knows";

const HEAD: u64 = 4096;
/// How far into a text file its first statement may be, behind a licence or other comments.
const TEXT_HEAD: u64 = 16 << 20;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Content {
    /// A host, a container or text.
    Readable(Format),
    /// A GPU's ELF file.
    Image(ObjectKind),
    /// The same, as one zstd frame.
    FramedImage,
    SavedReport,
    /// It may hold GPU code, in a form that is not read. The words complete "it is".
    Unreadable(&'static str),
    /// Not a binary that could hold GPU code.
    Other(&'static str),
}

impl Content {
    pub const THIN_ARCHIVE: Self = Self::Unreadable("a thin archive, which only names its members; open them with it");

    /// The format that a report gives it, if it is read.
    pub fn format(self) -> Option<Format> {
        match self {
            Self::Readable(format) => Some(format),
            Self::Image(_) | Self::FramedImage => Some(Format::Elf),
            Self::SavedReport | Self::Unreadable(_) | Self::Other(_) => None,
        }
    }
}

/// Formats that are known only so that a message can name them.
const NOT_READ: &[(&[u8], Content)] = &[
    (&object::archive::THIN_MAGIC, Content::THIN_ARCHIVE),
    (b"\x5d\0\0\x80\0", Content::Unreadable("compressed with LZMA, which fatlens does not read; unpack it first")),
    (
        b"\x02\x21\x4c\x18",
        Content::Unreadable("compressed with legacy LZ4, which fatlens does not read; unpack it first"),
    ),
    (b"PK\x07\x08PK", Content::Unreadable("the first part of a split zip archive; join the parts first")),
    (b"LZIP\x01", Content::Unreadable("compressed with lzip, which fatlens does not read; unpack it first")),
    (b"7z\xbc\xaf\x27\x1c", Content::Unreadable("a 7z archive, which fatlens does not read; unpack it first")),
    (b"Rar!\x1a\x07", Content::Unreadable("a RAR archive, which fatlens does not read; unpack it first")),
    (b"07070X", Content::Unreadable("the payload of an RPM in format 6, which fatlens does not read; unpack it first")),
    (b"KPAK", Content::Unreadable("a kpack archive of a version that fatlens does not read")),
    (b"\xcf\xfa\xed\xfe", Content::Other("a Mach-O file")),
    (BITCODE_MAGIC, Content::Other("LLVM bitcode")),
    (b"\xff\xd8\xff", Content::Other("a JPEG image")),
    (b"\x89PNG", Content::Other("a PNG image")),
    (b"version https://git-lfs", Content::Other("a Git LFS pointer; run `git lfs pull` to get the file")),
];

pub fn identify(space: Space<'_>) -> Result<Content, Fault> {
    let head = space.read_up_to(Span::new(0, HEAD))?;
    let at = |offset: usize, magic: &[u8]| head.get(offset..).is_some_and(|rest| rest.starts_with(magic));
    Ok(match formats::recognise(&head, space.size()) {
        Some(Format::Elf) if let Some(kind) = elf::gpu_kind(&head) => Content::Image(kind),
        Some(Format::Zstd) if at(0, zstd::MAGIC) && scan::is_one_framed_image(space) => Content::FramedImage,
        Some(format) => Content::Readable(format),
        None if head.is_empty() => Content::Other("empty"),
        None if let Some((_, content)) = NOT_READ.iter().find(|(magic, _)| at(0, magic)) => *content,
        None if let Some(what) = wide_text(&head) => {
            let narrow = Vec::from_iter(head.iter().copied().filter(|byte| (1..0x80).contains(byte)));
            let is_code = [ptx::recognise(&narrow), assembly::recognise(&narrow)].contains(&Some(true));
            if is_code { Content::Unreadable(what) } else { Content::Other(what) }
        }
        None => identify_text(space, &head)?,
    })
}

fn identify_text(space: Space<'_>, head: &[u8]) -> Result<Content, Fault> {
    let text = head.strip_prefix(BYTE_ORDER_MARK).unwrap_or(head).trim_ascii_start();
    if text.starts_with(b"{") && is_report(space, text)? {
        return Ok(Content::SavedReport);
    }
    let is_undecided = ptx::recognise(head).is_none() || assembly::recognise(head).is_none();
    let head = if is_undecided && space.size() > HEAD { &space.read_up_to(Span::new(0, TEXT_HEAD))? } else { head };
    Ok(match () {
        _ if ptx::recognise(head) == Some(true) => Content::Readable(Format::Ptx),
        _ if assembly::recognise(head) == Some(true) => Content::Readable(Format::AmdgpuAssembly),
        _ if ptx::is_dump(head) => Content::Other("cuobjdump's output with no PTX in it; open the binary itself"),
        // A script can have an archive after it.
        _ if head.contains(&0) || (head.starts_with(b"#!") && space.size() > HEAD) => Content::Readable(Format::Data),
        _ => Content::Other(UNKNOWN),
    })
}

/// Tools reorder keys, so any of a report's may be first. Other JSON may start so too, and lacks a report's own words.
fn is_report(space: Space<'_>, head: &[u8]) -> Result<bool, Fault> {
    const KEYS: &str = "format_version artifact format analysis selection coverage limitations targets units objects kernels ptx_artifacts";
    const OWN_WORDS: [&[u8]; 5] =
        [b"\"artifact\"", b"\"ptx_artifacts\"", b"\"container_id\"", b"\"kernel_coverage\"", b"\"object_id\""];
    let has = |text: &[u8], word: &[u8]| memchr::memmem::find(text, word).is_some();
    let first = head.split(|&byte| byte == b'"').nth(1);
    if !KEYS.split(' ').any(|key| first == Some(key.as_bytes())) && !has(head, b"\"format_version\"") {
        return Ok(false);
    }
    let has_own_word = |text: &[u8]| OWN_WORDS.iter().any(|word| has(text, word));
    Ok(has_own_word(head) || has_own_word(&space.read_up_to(Span::new(space.size().saturating_sub(HEAD), HEAD))?))
}

/// The paths of the files that `file` stands for, from its own folder. `None` unless it is a thin archive.
pub fn thin_members(file: &dyn Inputs, input: &Input, limits: &Limits) -> Result<Option<Vec<String>>, Error> {
    let list = |space: Space<'_>| match *space.read_up_to(Span::new(0, 8))? == object::archive::THIN_MAGIC {
        true => ar::thin_members(space, limits).map(Some),
        false => Ok(None),
    };
    let listed = Route::to_input(core::slice::from_ref(input), InputId(0)).follow(file, &DecodeBudget::new(0), list)?;
    listed.map_err(|fault| Error::not_as_claimed(&input.path, Format::Ar, &fault.message))
}
