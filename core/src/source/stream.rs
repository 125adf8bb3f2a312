//! Reads at any offset of bytes that can only be decoded forward.

use core::cell::{OnceCell, RefCell};

use super::codec::Codec;
use super::inflate::{Checkpoint, Gzip, Inflater};
use super::pumped::Pumped;
use super::space::Ranged;
use super::{Space, zstd};
use crate::base::budget::DecodeBudget;
use crate::base::fault::Fault;
use crate::base::location::Span;
use crate::base::prelude::*;

/// Decoded bytes kept behind the newest, so that a parser can step back without decoding again.
const HISTORY: usize = 4 << 20;

/// Shipped libraries expand up to 22 times.
const SUSPECT_EXPANSION: u64 = 32;

pub trait Decoder {
    /// Appends the next bytes to `output`, also those before a fault. `false` means that the data has ended.
    fn decode_more(&mut self, output: &mut Vec<u8>) -> Result<bool, Fault>;

    /// Moves to a better start for reaching `target` than the end of `current`, if there is one, and says where.
    fn seek(&mut self, target: u64, current: Span) -> Option<u64>;

    fn checkpoints(&self) -> &[Checkpoint] {
        &[]
    }

    /// How many stored bytes there were, up to the last frame or member that was whole.
    fn whole_end(&self) -> Option<u64> {
        None
    }
}

pub struct Stream<'a> {
    state: RefCell<State<'a>>,
    decode_budget: &'a DecodeBudget,
    size: u64,
    stored: Space<'a>,
    codec: Codec,
    seen_ahead: OnceCell<Measured>,
}

#[derive(Clone, Copy)]
struct Measured {
    /// It has at least this.
    size: u64,
    /// What decoding that takes of a budget.
    cost: u64,
}

struct State<'a> {
    decoder: Box<dyn Decoder + 'a>,
    held: Vec<u8>,
    held_offset: u64,
    ended: bool,
    fault: Option<Fault>,
}

impl State<'_> {
    fn held_span(&self) -> Span {
        Span::new(self.held_offset, self.held.len() as u64)
    }

    fn forget_before(&mut self, offset: u64) {
        let count = offset.saturating_sub(self.held_offset).min(self.held.len() as u64);
        self.held_offset += self.held.drain(..count as usize).len() as u64;
    }

    /// Decodes until the byte at `offset` is held, or the data ends.
    fn reach(&mut self, offset: u64, decode_budget: &DecodeBudget) {
        if let Some(start) = self.decoder.seek(offset, self.held_span()) {
            self.held.clear();
            (self.held_offset, self.ended) = (start, false);
        }
        while offset >= self.held_span().end() && !self.ended {
            // Seldom, since it moves what is kept.
            if self.held.len() > 4 * HISTORY {
                self.forget_before(self.held_span().end() - HISTORY as u64);
            }
            let before = self.held.len();
            let more = self.decoder.decode_more(&mut self.held);
            // Even a step that gives nothing costs something, or a file of empty blocks would be free.
            let charged = decode_budget.charge((self.held.len() - before).max(64) as u64);
            self.ended = !charged.and(more).unwrap_or_else(|fault| {
                self.fault = Some(fault);
                false
            });
        }
    }
}

impl<'a> Stream<'a> {
    /// The size given to a stream that does not state one.
    pub const UNKNOWN_SIZE: u64 = 1 << 62;

    /// `None` for a codec that is not decoded piece by piece.
    pub fn new(
        stored: Space<'a>,
        codec: Codec,
        size: Option<u64>,
        known: Vec<Checkpoint>,
        decode_budget: &'a DecodeBudget,
    ) -> Option<Self> {
        let decoder: Box<dyn Decoder> = match codec {
            Codec::Deflate { crc } => Box::new(Inflater::zip_member(stored, crc, known)),
            Codec::GzipStream => Box::new(Gzip::new(stored)),
            Codec::ZstdStream => Box::new(zstd::Frames::new(stored)),
            Codec::XzStream | Codec::Bzip2Stream | Codec::Lz4Stream => Box::new(Pumped::new(stored, codec)),
            Codec::Plain | Codec::Lz4Block | Codec::Lz4Frame | Codec::Zlib | Codec::Zstd | Codec::Unreadable => {
                return None;
            }
        };
        let state = State { decoder, held: Vec::new(), held_offset: 0, ended: false, fault: None };
        let size = size.unwrap_or(Self::UNKNOWN_SIZE);
        Some(Self { state: RefCell::new(state), decode_budget, size, stored, codec, seen_ahead: OnceCell::new() })
    }

    pub fn space(&self) -> Space<'_> {
        Space::Ranged(self, Span::new(0, self.size))
    }

    /// Decodes the rest, so that checksums are tested, and gives the decoded size.
    pub fn finish(&self) -> u64 {
        let mut state = self.state.borrow_mut();
        state.reach(self.size, self.decode_budget);
        state.held_span().end()
    }

    /// Gives `take` up to `most` bytes, each piece with how many came before it, and says how many there were.
    fn pieces(&self, offset: u64, most: usize, take: &mut dyn FnMut(usize, &[u8])) -> usize {
        let (mut state, mut taken) = (self.state.borrow_mut(), 0);
        while taken < most {
            let position = offset + taken as u64;
            state.reach(position, self.decode_budget);
            let wanted = Span::new(position - state.held_offset, (most - taken) as u64);
            let piece = wanted.clipped(state.held.len() as u64).of(&state.held).unwrap_or_default();
            if piece.is_empty() {
                break;
            }
            take(taken, piece);
            taken += piece.len();
        }
        taken
    }

    /// Decodes it again, to just past `most`.
    fn measure(&self, most: u64) -> Measured {
        // Once, and no further than the job could go, so it at most doubles that work.
        *self.seen_ahead.get_or_init(|| {
            let budget = self.decode_budget.twin();
            let twin = Stream::new(self.stored, self.codec, Some(most), Vec::new(), &budget);
            Measured { size: twin.map_or(0, |twin| twin.finish()), cost: budget.used() }
        })
    }

    /// Decodes on, and gives the stored size of the frames before whatever else follows. `None` if the first is damaged.
    pub fn whole_end(&self) -> Option<u64> {
        self.finish();
        self.state.borrow().decoder.whole_end()
    }

    /// The damage that ended the data early, if any did.
    pub fn fault(&self) -> Option<Fault> {
        self.state.borrow().fault.clone()
    }

    pub fn checkpoints(&self) -> Vec<Checkpoint> {
        self.state.borrow().decoder.checkpoints().to_vec()
    }
}

/// Decoded bytes that another job can start on in the middle.
pub trait Resumable {
    fn checkpoint_before(&self, offset: u64) -> Option<Checkpoint>;
}

impl Resumable for Stream<'_> {
    fn checkpoint_before(&self, offset: u64) -> Option<Checkpoint> {
        Checkpoint::before(self.state.borrow().decoder.checkpoints(), offset).cloned()
    }
}

impl Ranged for Stream<'_> {
    /// Damage reads as an early end. Whoever opened the stream reports its [`fault`](Self::fault).
    fn fill(&self, offset: u64, buffer: &mut [u8]) -> Result<usize, Fault> {
        Ok(self.pieces(offset, buffer.len(), &mut |at, piece| buffer[at..at + piece.len()].copy_from_slice(piece)))
    }

    fn append(&self, offset: u64, most: usize, bytes: &mut Vec<u8>) -> Result<(), Fault> {
        let taken = self.pieces(offset, most, &mut |_, piece| bytes.extend_from_slice(piece));
        // Whoever keeps this much steps back in their own copy. Holding little here keeps it in the cache.
        if bytes.len() > HISTORY {
            self.state.borrow_mut().forget_before(offset + taken as u64);
        }
        Ok(())
    }

    fn may_end_early(&self) -> bool {
        true
    }

    fn look_ahead(&self, most: u64) -> u64 {
        let suspect = self.stored.size().saturating_mul(SUSPECT_EXPANSION).max(4 * HISTORY as u64);
        if self.state.borrow().held_span().end() <= suspect {
            return 0;
        }
        self.measure(most).size
    }

    fn expect(&self, end: u64) {
        // A stated size may be that of a file that was cut short, so the bytes have to be there.
        if end < Self::UNKNOWN_SIZE / 2
            && !self.decode_budget.allows(end)
            && let Measured { cost, .. } = self.measure(end)
            && !self.decode_budget.allows(cost)
        {
            _ = self.decode_budget.charge(cost);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn expecting_more_than_the_budget_spends_it_only_if_the_bytes_are_there() {
        for (decoded, is_spent) in [(3 << 20, true), (1 << 20, false)] {
            let (stored, budget) =
                (miniz_oxide::deflate::compress_to_vec(&vec![0; decoded], 1), DecodeBudget::new(2 << 20));
            let codec = Codec::Deflate { crc: 0 };
            let stream = Stream::new(Space::Memory(&stored), codec, Some(3 << 20), Vec::new(), &budget).unwrap();
            stream.expect(3 << 20);
            assert_eq!((budget.is_spent(), stream.state.borrow().held.len()), (is_spent, 0));
        }
    }
}
