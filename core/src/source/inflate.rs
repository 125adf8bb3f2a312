//! Deflate, piece by piece, for zip members and gzip streams. Checkpoints give a zip member random access.

use miniz_oxide::inflate::TINFLStatus;
use miniz_oxide::inflate::core::inflate_flags::{
    TINFL_FLAG_HAS_MORE_INPUT, TINFL_FLAG_STOP_ON_BLOCK_BOUNDARY, TINFL_FLAG_USING_NON_WRAPPING_OUTPUT_BUF,
};
use miniz_oxide::inflate::core::{BlockBoundaryState, DecompressorOxide, decompress};

use super::stream::Decoder;
use super::{Fields, Space};
use crate::base::fault::{Fault, malformed};
use crate::base::location::Span;
use crate::base::prelude::*;

pub const GZIP_MAGIC: &[u8] = b"\x1f\x8b\x08";
const WINDOW: usize = 32 << 10;
/// Steps start small, because most members of a package are only looked at to see what they are.
const FIRST_STEP: usize = 4 << 10;
const LARGEST_STEP: usize = 512 << 10;
const CHECKPOINT_SPACING: u64 = 2 << 20;

/// All that is needed to resume inflating at a block boundary.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Checkpoint {
    input: u64,
    pub output: u64,
    bits: u8,
    bit_count: u8,
    #[serde(with = "serde_bytes")]
    window: Vec<u8>,
}

impl Checkpoint {
    /// The last of `checkpoints` from which `offset` can be reached.
    pub fn before(checkpoints: &[Self], offset: u64) -> Option<&Self> {
        checkpoints[..checkpoints.partition_point(|checkpoint| checkpoint.output <= offset)].last()
    }
}

pub struct Inflater<'a> {
    stored: Space<'a>,
    state: Box<DecompressorOxide>,
    input: Cow<'a, [u8]>,
    input_used: usize,
    /// How far the stored and the decoded bytes have come.
    consumed: u64,
    produced: u64,
    /// The last decoded bytes, which matches refer to, and space for the next step.
    recent: Vec<u8>,
    recent_used: usize,
    step: usize,
    checkpoints: Option<Vec<Checkpoint>>,
    /// The checksum covers the bytes up to `summed`, each once, whatever is decoded again.
    crc: crc32fast::Hasher,
    summed: u64,
    expected_crc: Option<u32>,
}

impl<'a> Inflater<'a> {
    fn new(stored: Space<'a>) -> Self {
        Self {
            stored,
            state: Box::default(),
            input: Cow::Borrowed(&[]),
            input_used: 0,
            consumed: 0,
            produced: 0,
            recent: Vec::new(),
            recent_used: 0,
            step: FIRST_STEP,
            checkpoints: None,
            crc: crc32fast::Hasher::new(),
            summed: 0,
            expected_crc: None,
        }
    }

    pub fn zip_member(stored: Space<'a>, crc: u32, checkpoints: Vec<Checkpoint>) -> Self {
        Self { checkpoints: Some(checkpoints), expected_crc: Some(crc), ..Self::new(stored) }
    }

    fn restore(&mut self, checkpoint: Checkpoint) {
        let state =
            BlockBoundaryState { num_bits: checkpoint.bit_count, bit_buf: checkpoint.bits, ..Default::default() };
        *self.state = DecompressorOxide::from_block_boundary_state(&state);
        (self.input, self.input_used) = (Cow::default(), 0);
        (self.consumed, self.produced) = (checkpoint.input, checkpoint.output);
        self.recent_used = checkpoint.window.len();
        self.recent = checkpoint.window;
    }

    fn slide_window(&mut self) {
        if self.recent_used == self.recent.len() {
            let kept = self.recent_used.min(WINDOW);
            self.recent.copy_within(self.recent_used - kept.., 0);
            self.recent.resize(kept + self.step, 0);
            self.recent_used = kept;
            self.step = (self.step * 4).min(LARGEST_STEP);
        }
    }

    fn keep_checkpoint(&mut self) {
        let (Some(checkpoints), Some(state)) = (&mut self.checkpoints, self.state.block_boundary_state()) else {
            return;
        };
        if self.produced >= checkpoints.last().map_or(0, |last| last.output) + CHECKPOINT_SPACING {
            let window = self.recent[self.recent_used.saturating_sub(WINDOW)..self.recent_used].to_vec();
            let (input, output) = (self.consumed, self.produced);
            checkpoints.push(Checkpoint { input, output, bits: state.bit_buf, bit_count: state.num_bits, window });
        }
    }

    fn verify(&self, expected: u32) -> Result<(), Fault> {
        if self.summed == self.produced && self.crc.clone().finalize() != expected {
            return Err(malformed!("its decoded bytes fail their CRC-32, so the figures read from them may be wrong"));
        }
        Ok(())
    }
}

impl Decoder for Inflater<'_> {
    fn decode_more(&mut self, output: &mut Vec<u8>) -> Result<bool, Fault> {
        const FLAGS: u32 =
            TINFL_FLAG_HAS_MORE_INPUT | TINFL_FLAG_STOP_ON_BLOCK_BOUNDARY | TINFL_FLAG_USING_NON_WRAPPING_OUTPUT_BUF;
        if self.input_used == self.input.len() {
            (self.input, self.input_used) = (self.stored.read_up_to(Span::new(self.consumed, self.step as u64))?, 0);
        }
        self.slide_window();
        let input = &self.input[self.input_used..];
        let (status, read, written) = decompress(&mut self.state, input, &mut self.recent, self.recent_used, FLAGS);
        let new = &self.recent[self.recent_used..self.recent_used + written];
        output.extend_from_slice(new);
        if let Some(unsummed) =
            self.summed.checked_sub(self.produced).and_then(|seen| Span::between(seen, written as u64).of(new))
        {
            self.crc.update(unsummed);
            self.summed += unsummed.len() as u64;
        }
        self.input_used += read;
        self.recent_used += written;
        self.consumed += read as u64;
        self.produced += written as u64;
        match status {
            TINFLStatus::Done => return self.expected_crc.map_or(Ok(()), |crc| self.verify(crc)).map(|()| false),
            TINFLStatus::BlockBoundary => self.keep_checkpoint(),
            TINFLStatus::NeedsMoreInput if self.input.is_empty() => {
                return Err(malformed!("its deflate data is cut short, after {} decoded bytes", self.produced));
            }
            TINFLStatus::NeedsMoreInput | TINFLStatus::HasMoreOutput => {}
            _ => return Err(malformed!(at = self.consumed, "its deflate data is damaged {at}")),
        }
        Ok(true)
    }

    fn seek(&mut self, target: u64, current: Span) -> Option<u64> {
        let nearest = Checkpoint::before(self.checkpoints(), target);
        if target >= current.offset && nearest.is_none_or(|checkpoint| checkpoint.output <= current.end()) {
            return None;
        }
        self.restore(nearest.cloned().unwrap_or_default());
        Some(self.produced)
    }

    fn checkpoints(&self) -> &[Checkpoint] {
        self.checkpoints.as_deref().unwrap_or_default()
    }
}

/// The extent of the zlib stream at `offset`, which only decoding it can tell.
pub fn zlib_span(space: Space<'_>, offset: u64, decoded_size: u64) -> Result<Span, Fault> {
    const HEADER: u64 = 2;
    const CHECKSUM: u64 = 4;
    let (mut inflater, mut output) = (Inflater::new(space.clip(Span::between(offset + HEADER, u64::MAX))), Vec::new());
    while inflater.decode_more(&mut output)? {
        output.clear();
        if inflater.produced > decoded_size {
            return Err(malformed!(
                at = offset,
                "the zlib data {at} decodes to more than the stated {decoded_size} bytes"
            ));
        }
    }
    Ok(Span::new(offset, HEADER + inflater.consumed + CHECKSUM))
}

/// gzip members one after another.
pub struct Gzip<'a> {
    stored: Space<'a>,
    position: u64,
    open: Option<Inflater<'a>>,
    whole_end: Option<u64>,
}

impl<'a> Gzip<'a> {
    pub fn new(stored: Space<'a>) -> Self {
        Self { stored, position: 0, open: None, whole_end: None }
    }

    fn skip_header(&mut self) -> Result<(), Fault> {
        let header = self.stored.read(Span::new(self.position, 12), "a gzip header")?;
        if !header.starts_with(GZIP_MAGIC) {
            return Err(malformed!(at = self.position, "the bytes {at} are not a gzip member"));
        }
        let has = |flag: u8| header[3] & flag != 0;
        self.position += if has(0x04) { 12 + u64::from(header.u16_at(10)) } else { 10 };
        for _name_or_comment in [0x08, 0x10].into_iter().filter(|&flag| has(flag)) {
            let text = self.stored.read_up_to(Span::new(self.position, 4096))?;
            self.position += super::until_nul(&text).len() as u64 + 1;
        }
        self.position += if has(0x02) { 2 } else { 0 };
        Ok(())
    }
}

impl Decoder for Gzip<'_> {
    fn decode_more(&mut self, output: &mut Vec<u8>) -> Result<bool, Fault> {
        let Some(inflater) = &mut self.open else {
            self.position = self.stored.skip_zeros(self.position)?;
            if self.position >= self.stored.size() {
                return Ok(false);
            }
            self.skip_header()?;
            self.open = Some(Inflater::new(self.stored.clip(Span::between(self.position, u64::MAX))));
            return Ok(true);
        };
        if !inflater.decode_more(output)? {
            let trailer = Span::new(self.position + inflater.consumed, 8);
            inflater.verify(self.stored.read(trailer, "the gzip trailer")?.u32_at(0))?;
            (self.position, self.open, self.whole_end) = (trailer.end(), None, Some(trailer.end()));
        }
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
