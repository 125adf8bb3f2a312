//! zstd: zrip for frames of a stated size, where speed decides, and ruzstd for streams and frames of unknown length.

use ruzstd::decoding::errors::FrameDecoderError;
use ruzstd::decoding::{BlockDecodingStrategy, FrameDecoder};

use super::stream::Decoder;
use super::{Fields, Space};
use crate::base::fault::{Fault, capacity, malformed};
use crate::base::location::Span;
use crate::base::prelude::*;

#[cfg(test)]
mod tests;

pub const MAGIC: &[u8; 4] = b"\x28\xb5\x2f\xfd";
const LONGEST_HEADER: u64 = 18;
const LARGEST_BLOCK: u64 = 128 << 10;
/// `zstd --long=30`. The window is only as large in memory as the bytes decoded so far.
const LARGEST_WINDOW: u64 = 1 << 30;

pub fn decode(stored: &[u8], output: &mut [u8]) -> Result<usize, String> {
    let length = zrip::frame::find_frame_compressed_size(stored).map_err(|error| error.to_string())?;
    let frame = stored.get(..length).unwrap_or(stored);
    let header = zrip::frame::header::parse_frame_header(frame).map_err(|error| error.to_string())?;
    if header.frame_content_size.is_some() {
        return zrip::decode::decompress_to_slice(frame, output).map_err(|error| error.to_string());
    }
    new_decoder().decode_all(frame, output).map_err(|error| error.to_string())
}

fn new_decoder() -> FrameDecoder {
    let mut decoder = FrameDecoder::new();
    decoder.set_max_window_size(LARGEST_WINDOW);
    decoder
}

/// A frame's header, from which its length can be had without decoding it.
pub struct Frame {
    start: u64,
    first_block: u64,
    checksum_size: u64,
    pub decoded_size: Option<u64>,
}

struct Block {
    span: Span,
    last: bool,
}

impl Frame {
    pub fn at(space: Space<'_>, start: u64) -> Result<Self, Fault> {
        let head = space.read_up_to(Span::new(start, LONGEST_HEADER))?;
        let header = zrip::frame::header::parse_frame_header(&head)
            .map_err(|error| malformed!(at = start, "the zstd frame {at} has a bad header: {error}"))?;
        Ok(Self {
            start,
            first_block: start + header.header_size as u64,
            checksum_size: if header.content_checksum { 4 } else { 0 },
            decoded_size: header.frame_content_size,
        })
    }

    pub fn span(&self, space: Space<'_>) -> Result<Span, Fault> {
        let mut block = self.block(space, self.first_block)?;
        while !block.last {
            block = self.block(space, block.span.end())?;
        }
        Ok(Span::between(self.start, block.span.end()))
    }

    /// The first decoded bytes, as far as the first block gives them.
    pub fn peek<const N: usize>(&self, space: Space<'_>) -> Option<[u8; N]> {
        self.start(space, 1)?.first_chunk().copied()
    }

    /// What the first `blocks` decode to, each up to 128 KiB.
    pub fn start(&self, space: Space<'_>, blocks: usize) -> Option<Vec<u8>> {
        let following = |block: &Block| self.block(space, block.span.end()).ok().filter(|_| !block.last);
        let last = core::iter::successors(self.block(space, self.first_block).ok(), following).take(blocks).last()?;
        let stored = space.read(Span::between(self.first_block, last.span.end()), "a zstd block").ok()?;
        // The frame is closed after these blocks, and states no size, so nothing is set aside for the rest of it.
        let mut frame = [MAGIC.as_slice(), &[0, 0x38], &stored].concat();
        let last_header = frame.len() - last.span.size as usize;
        frame[last_header] |= 1;
        let mut decoded = Vec::new();
        zrip::decode::decompress_frame_into(&frame, &mut decoded, blocks * LARGEST_BLOCK as usize).ok()?;
        Some(decoded)
    }

    /// The block at `offset`, with the frame's checksum if it is the last.
    fn block(&self, space: Space<'_>, offset: u64) -> Result<Block, Fault> {
        let header = space.read(Span::new(offset, 3), "a zstd block header")?;
        let word = u64::from(header.u16_at(0)) | u64::from(header.u8_at(2)) << 16;
        let (last, kind, size) = (word & 1 == 1, word >> 1 & 3, word >> 3);
        // Zero padding would read as empty blocks without end.
        if kind == 3 || size > LARGEST_BLOCK || (word == 0 && space.skip_zeros(offset)? > offset + 64) {
            return Err(malformed!(at = offset, "the zstd block {at} has a bad header"));
        }
        let stored = if kind == 1 { 1 } else { size };
        let span = Span::new(offset, 3 + stored + if last { self.checksum_size } else { 0 });
        space.require(span, "a zstd block")?;
        Ok(Block { span, last })
    }
}

/// Frames one after another, as in a `.tar.zst`.
pub struct Frames<'a> {
    stored: Space<'a>,
    position: u64,
    open: Option<Frame>,
    decoder: FrameDecoder,
    whole_end: Option<u64>,
}

impl<'a> Frames<'a> {
    pub fn new(stored: Space<'a>) -> Self {
        Self { stored, position: 0, open: None, decoder: new_decoder(), whole_end: None }
    }

    fn damaged(&self, reason: impl core::fmt::Display) -> Fault {
        malformed!(at = self.position, "the zstd stream is damaged {at}: {reason}")
    }

    fn open_frame(&mut self) -> Result<(), Fault> {
        let head = self.stored.read(Span::new(self.position, 8), "a zstd frame")?;
        if is_skippable(&head) {
            self.position += 8 + u64::from(head.u32_at(4));
            return Ok(());
        }
        let frame = Frame::at(self.stored, self.position)?;
        let header = self.stored.read(Span::between(frame.start, frame.first_block), "a zstd frame")?;
        self.decoder.reset(&*header).map_err(|error| match error {
            FrameDecoderError::WindowSizeTooBig { requested, .. } => capacity!(
                at = frame.start,
                "the zstd frame {at} has a window of {requested} bytes, past the limit of 1 GiB; unpack it first"
            ),
            error => self.damaged(error),
        })?;
        self.position = frame.first_block;
        self.open = Some(frame);
        Ok(())
    }

    fn decode_block(&mut self, frame: Frame) -> Result<(), Fault> {
        let block = frame.block(self.stored, self.position)?;
        let bytes = self.stored.read(block.span, "a zstd block")?;
        self.decoder
            .decode_blocks(&*bytes, BlockDecodingStrategy::UptoBlocks(1))
            .map_err(|error| self.damaged(error))?;
        self.position = block.span.end();
        self.open = (!block.last).then_some(frame);
        Ok(())
    }
}

pub fn is_skippable(head: &[u8]) -> bool {
    head.u32_at(0) & !0xf == 0x184d_2a50
}

impl Decoder for Frames<'_> {
    fn decode_more(&mut self, output: &mut Vec<u8>) -> Result<bool, Fault> {
        let Some(frame) = self.open.take() else {
            self.position = self.stored.skip_zeros(self.position)?;
            return if self.position >= self.stored.size() { Ok(false) } else { self.open_frame().map(|()| true) };
        };
        let decoded = self.decode_block(frame);
        if decoded.is_err() {
            // The decoder holds back its window until the frame ends. An empty last block sets those bytes free.
            let _ = self.decoder.decode_blocks([1, 0, 0, 0, 0, 0, 0].as_slice(), BlockDecodingStrategy::All);
        }
        output.extend(self.decoder.collect().unwrap_or_default());
        decoded?;
        let stated = self.decoder.get_checksum_from_data();
        if self.open.is_none() && stated.is_some() && stated != self.decoder.get_calculated_checksum() {
            return Err(self.damaged("its checksum is wrong"));
        }
        self.whole_end = self.open.is_none().then_some(self.position).or(self.whole_end);
        Ok(true)
    }

    fn seek(&mut self, target: u64, current: Span) -> Option<u64> {
        (target < current.offset).then(|| {
            *self = Self::new(self.stored);
            0
        })
    }

    fn whole_end(&self) -> Option<u64> {
        self.whole_end
    }
}
