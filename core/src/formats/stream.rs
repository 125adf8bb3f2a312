//! Compressed streams.

use super::{Layout, Reader};
use crate::source::codec::Codec;
use crate::source::{GZIP_MAGIC, zstd};

pub const XZ_MAGIC: &[u8] = b"\xfd7zXZ\0";
pub const BZIP2_MAGIC: &[u8] = b"BZh";
pub const LZ4_MAGIC: &[u8] = b"\x04\x22\x4d\x18";

pub const GZIP_READER: Reader =
    Reader { recognises: |head, _| head.starts_with(GZIP_MAGIC), layout: Layout::Stream(Codec::GzipStream) };

pub const ZSTD_READER: Reader = Reader {
    recognises: |head, _| head.starts_with(zstd::MAGIC) || zstd::is_skippable(head),
    layout: Layout::Stream(Codec::ZstdStream),
};

pub const XZ_READER: Reader =
    Reader { recognises: |head, _| head.starts_with(XZ_MAGIC), layout: Layout::Stream(Codec::XzStream) };

pub const BZIP2_READER: Reader = Reader {
    recognises: |head, _| head.starts_with(BZIP2_MAGIC) && head.get(4..10) == Some(b"1AY&SY"),
    layout: Layout::Stream(Codec::Bzip2Stream),
};

pub const LZ4_READER: Reader =
    Reader { recognises: |head, _| head.starts_with(LZ4_MAGIC), layout: Layout::Stream(Codec::Lz4Stream) };
