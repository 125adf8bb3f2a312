//! Decodes a whole payload whose decoded size is stated.

use miniz_oxide::inflate::decompress_slice_iter_to_slice;

use super::space::grown_to;
use super::{Fields, zstd};
use crate::base::fault::{Fault, malformed, unsupported};
use crate::base::kinds::Compression;
use crate::base::prelude::*;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Codec {
    #[default]
    Plain,
    Lz4Block,
    Lz4Frame,
    Zlib,
    /// One frame, decoded whole.
    Zstd,
    /// A zip member, with the CRC-32 of its decoded bytes.
    Deflate {
        crc: u32,
    },
    GzipStream,
    ZstdStream,
    XzStream,
    Bzip2Stream,
    Lz4Stream,
    Unreadable,
}

impl Codec {
    pub fn compression(self) -> Compression {
        match self {
            Self::Plain => Compression::None,
            Self::Lz4Block | Self::Lz4Frame | Self::Lz4Stream => Compression::Lz4,
            Self::XzStream => Compression::Xz,
            Self::Bzip2Stream => Compression::Bzip2,
            Self::Zlib | Self::Deflate { .. } | Self::GzipStream => Compression::Zlib,
            Self::Zstd | Self::ZstdStream => Compression::Zstd,
            Self::Unreadable => Compression::Unsupported,
        }
    }

    pub fn stream_name(self) -> &'static str {
        if self == Self::GzipStream { "gzip" } else { self.compression().into() }
    }

    /// Whether the bytes are decoded piece by piece, by a [`Stream`](super::Stream).
    pub fn is_streamed(self) -> bool {
        self.is_forward_only() || matches!(self, Self::Deflate { .. })
    }

    /// Whether a step back in the decoded bytes means decoding them from their start again.
    pub fn is_forward_only(self) -> bool {
        match self {
            Self::GzipStream | Self::ZstdStream | Self::XzStream | Self::Bzip2Stream | Self::Lz4Stream => true,
            Self::Plain | Self::Lz4Block | Self::Lz4Frame | Self::Zlib | Self::Zstd => false,
            Self::Deflate { .. } | Self::Unreadable => false,
        }
    }

    /// Decodes `stored` into `buffer`. The caller has checked `size` against its limit.
    pub fn decode<'b>(self, stored: &'b [u8], size: u64, buffer: &'b mut Vec<u8>) -> Result<&'b [u8], Fault> {
        if self == Self::Plain {
            return Ok(stored);
        }
        let output = grown_to(buffer, size)?;
        let written = match self {
            Self::Lz4Block => lz4_flex::block::decompress_into(stored, output).map_err(|error| error.to_string()),
            Self::Lz4Frame => lz4_frame(stored, output),
            Self::Zlib => decompress_slice_iter_to_slice(output, core::iter::once(stored), true, false)
                .map_err(|status| format!("{status:?}")),
            Self::Zstd => zstd::decode(stored, output),
            _ => return Err(unsupported!("its compression is not one that fatlens reads")),
        };
        let name = self.compression();
        match written {
            Ok(written) if written == output.len() => Ok(output),
            Ok(written) => Err(malformed!("its {name} data decodes to {written} bytes, not the stated {size}")),
            Err(reason) => Err(malformed!("its {name} data does not decode to the stated {size} bytes: {reason}")),
        }
    }
}

/// `lz4_flex` reads frames only with std, so the framing is done here and the blocks there.
fn lz4_frame(stored: &[u8], output: &mut [u8]) -> Result<usize, String> {
    const MAGIC: u32 = 0x184d_2204;
    const PLAIN_BLOCK: u32 = 1 << 31;
    if stored.u32_at(0) != MAGIC {
        return Err("it has no frame magic".into());
    }
    let flags = stored.u8_at(4);
    let optional = |bit: u8, length: usize| if flags & bit == 0 { 0 } else { length };
    let cut = || "the frame is cut short".to_owned();
    let mut rest = stored.get(7 + optional(0x08, 8) + optional(0x01, 4)..).ok_or_else(cut)?;
    let mut written = 0;
    loop {
        let (word, after) = rest.split_first_chunk().ok_or_else(cut)?;
        let word = u32::from_le_bytes(*word);
        if word == 0 {
            return Ok(written);
        }
        let (block, after) = after.split_at_checked((word & !PLAIN_BLOCK) as usize).ok_or_else(cut)?;
        let (earlier, free) = output.split_at_mut(written);
        written += if word & PLAIN_BLOCK == 0 {
            lz4_flex::block::decompress_into_with_dict(block, free, earlier).map_err(|error| error.to_string())?
        } else {
            free.get_mut(..block.len()).ok_or("there is more")?.copy_from_slice(block);
            block.len()
        };
        rest = after.get(optional(0x10, 4)..).ok_or_else(cut)?;
    }
}
