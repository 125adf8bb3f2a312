//! All that one processor can be given.

use crate::{Decoded, Decoder, Wave};

/// It reads a word as llvm-objdump does by default, and where that has no instruction, as with `+real-true16`.
pub struct Processor {
    pub(super) usual: Decoder,
    true16: Option<Decoder>,
}

impl Processor {
    /// `None` if there are no tables for it.
    pub fn new(name: &str, wave: Wave) -> Option<Self> {
        Some(Self { usual: Decoder::new(name, wave)?, true16: Decoder::true16(name, wave) })
    }

    /// The processor whose tables stand in for one that LLVM no longer knows.
    pub fn read_as(&self) -> Option<&'static str> {
        self.usual.read_as()
    }

    #[inline]
    pub(super) fn decode_in<'a>(&'a self, bytes: &[u8], room: &mut Option<Decoded<'a>>) {
        self.usual.decode_in(bytes, room);
        if let (None, Some(true16)) = (&room, &self.true16) {
            true16.decode_in(bytes, room);
        }
    }
}
