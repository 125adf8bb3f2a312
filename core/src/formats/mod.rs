//! Each format lists what it holds, and decides nothing.
//!
//! A new format is a variant of [`Format`], a file with its [`Reader`], and an arm of [`reader`].

pub mod archive;
pub mod bundle;
pub mod elf;
pub mod fatbin;
mod found;
pub mod host;
pub mod kpack;
pub mod offload;
pub mod pe;
pub mod stream;
pub mod sycl;
pub mod tree;

use strum::IntoEnumIterator;

pub use found::{FoundEntry, FoundUnit};

use self::archive::{Members, ar, cpio, rpm, tar, zip};
use self::host::ListSections;
use crate::base::fault::Fault;
use crate::base::kinds::{Format, ObjectKind, UnitKind};
use crate::base::limits::Limits;
use crate::source::Space;
use crate::source::codec::Codec;

pub const BITCODE_MAGIC: &[u8] = b"BC\xc0\xde";
pub const SPIRV_MAGIC: &[u8] = b"\x03\x02\x23\x07";

pub struct Reader {
    /// Whether a file with these first bytes and this size is of the format.
    pub recognises: fn(&[u8], u64) -> bool,
    pub layout: Layout,
}

/// What a format holds, and how that is listed.
#[derive(Clone, Copy)]
pub enum Layout {
    /// A program, library or object for a CPU, with a table of sections.
    Host(ListSections),
    /// Units of one kind, back to back.
    Units(UnitKind, ReadUnit),
    /// Files with paths.
    Archive {
        members: for<'a> fn(Space<'a>, &Limits) -> Members<'a>,
        /// Whether listing never steps back, so that it can be done while a stream around it is decoded.
        is_sequential: bool,
    },
    /// One compressed file with no name.
    Stream(Codec),
    /// GPU code and nothing else. If it is text, only its vendor's reader can recognise it.
    Image(ObjectKind),
    /// Bytes that can only be scanned.
    Data,
    /// Several inputs.
    Folder,
}

pub fn reader(format: Format) -> Reader {
    let unrecognised = |layout| Reader { recognises: |_, _| false, layout };
    match format {
        Format::Elf => elf::READER,
        Format::Pe => pe::IMAGE_READER,
        Format::Coff => pe::OBJECT_READER,
        Format::Ar => ar::READER,
        Format::Zip => zip::READER,
        Format::Tar => tar::READER,
        Format::Gzip => stream::GZIP_READER,
        Format::Zstd => stream::ZSTD_READER,
        Format::Xz => stream::XZ_READER,
        Format::Bzip2 => stream::BZIP2_READER,
        Format::Lz4 => stream::LZ4_READER,
        Format::Rpm => rpm::READER,
        Format::Cpio => cpio::READER,
        Format::Kpack => kpack::READER,
        Format::Spirv => {
            Reader { recognises: |head, _| head.starts_with(SPIRV_MAGIC), layout: Layout::Image(ObjectKind::Spirv) }
        }
        Format::Data => unrecognised(Layout::Data),
        Format::CudaFatbin => fatbin::READER,
        Format::HipBundle => bundle::READER,
        Format::OffloadBinary => offload::READER,
        Format::Ptx => unrecognised(Layout::Image(ObjectKind::Ptx)),
        Format::AmdgpuAssembly => unrecognised(Layout::Image(ObjectKind::Amdgpu)),
        Format::Folder => unrecognised(Layout::Folder),
    }
}

/// The binary format of a file of `size` bytes that starts with `head`.
pub fn recognise(head: &[u8], size: u64) -> Option<Format> {
    let matching = Format::iter().filter(|&format| (reader(format).recognises)(head, size));
    // A tar file starts with a member's name, which could be anyone's magic.
    matching.max_by_key(|&format| format == Format::Tar)
}

/// Lists the unit at an offset.
pub type ReadUnit = fn(Space<'_>, u64, &Limits) -> Result<FoundUnit, Fault>;
