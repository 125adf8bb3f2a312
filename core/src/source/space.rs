//! A bounded view of bytes. Every parser reads through one, so no read can leave its section or image.

use object::Pod;

use super::{Fields, Stream};
use crate::base::fault::{Fault, capacity, malformed};
use crate::base::limits::{Limit, Limits};
use crate::base::location::Span;
use crate::base::prelude::*;

/// The buffer first made for bytes that may not come. It doubles while they do.
const FIRST_GUESS: u64 = 64 << 10;

/// Bytes that are fetched or decoded when asked for.
pub trait Ranged {
    /// Fills as much of `buffer` as there are bytes for, and says how much.
    fn fill(&self, offset: u64, buffer: &mut [u8]) -> Result<usize, Fault>;

    /// Adds up to `most` bytes to `bytes`.
    fn append(&self, offset: u64, most: usize, bytes: &mut Vec<u8>) -> Result<(), Fault> {
        let start = bytes.len();
        bytes.resize(start + most, 0);
        self.fill(offset, &mut bytes[start..]).map(|filled| bytes.truncate(start + filled))
    }

    /// Whether there may be fewer bytes than were stated, so that no buffer may be sized by that.
    fn may_end_early(&self) -> bool {
        false
    }

    /// A size that it has at least. One that has grown like a bomb decodes on to just past `most`, and holds none of that.
    fn look_ahead(&self, _most: u64) -> u64 {
        0
    }

    /// All bytes before `end` are about to be read. If that would pass the decode budget, it may spend it at once.
    fn expect(&self, _end: u64) {}
}

#[derive(Clone, Copy)]
pub enum Space<'a> {
    Memory(&'a [u8]),
    Ranged(&'a dyn Ranged, Span),
}

impl<'a> Space<'a> {
    pub fn size(&self) -> u64 {
        match self {
            Self::Memory(bytes) => bytes.len() as u64,
            Self::Ranged(_, window) => window.size,
        }
    }

    pub fn whole(&self) -> Span {
        Span::new(0, self.size())
    }

    /// The part of this space that `span` covers. Its offsets start at 0.
    pub fn clip(&self, span: Span) -> Self {
        let span = span.clipped(self.size());
        match *self {
            Self::Memory(bytes) => Self::Memory(span.of(bytes).unwrap_or_default()),
            Self::Ranged(source, window) => Self::Ranged(source, span.shifted(window.offset)),
        }
    }

    /// See [`Ranged::expect`].
    pub fn expect(&self, span: Span) {
        if let Self::Ranged(source, window) = self.clip(span) {
            source.expect(window.end());
        }
    }

    /// This space up to `end`, with offsets unchanged.
    pub fn until(&self, end: u64) -> Self {
        self.clip(Span::new(0, end))
    }

    /// Fails unless `span`, which holds `what`, lies inside.
    pub fn require(&self, span: Span, what: &str) -> Result<(), Fault> {
        if span.end() > self.size() {
            return Err(cut_short(span, self.size().saturating_sub(span.offset), what));
        }
        Ok(())
    }

    pub fn read(&self, span: Span, what: &str) -> Result<Cow<'a, [u8]>, Fault> {
        self.require(span, what)?;
        let bytes = self.read_up_to(span)?;
        if (bytes.len() as u64) < span.size {
            return Err(cut_short(span, bytes.len() as u64, what));
        }
        Ok(bytes)
    }

    pub fn read_record<T: Pod>(&self, offset: u64, what: &str) -> Result<T, Fault> {
        Ok(self.read(Span::of_records::<T>(offset, 1), what)?.record_at(0))
    }

    /// Reads what there is of `span`.
    pub fn read_up_to(&self, span: Span) -> Result<Cow<'a, [u8]>, Fault> {
        match self.clip(span) {
            Self::Memory(bytes) => Ok(Cow::Borrowed(bytes)),
            ranged @ Self::Ranged(..) => {
                let mut buffer = Vec::new();
                let length = ranged.view(ranged.whole(), &mut buffer)?.len();
                buffer.truncate(length);
                Ok(Cow::Owned(buffer))
            }
        }
    }

    /// Like [`read_up_to`](Self::read_up_to), into a buffer that the caller keeps from one call to the next.
    pub fn view<'b>(&self, span: Span, buffer: &'b mut Vec<u8>) -> Result<&'b [u8], Fault>
    where
        'a: 'b,
    {
        match self.clip(span) {
            Self::Memory(bytes) => Ok(bytes),
            Self::Ranged(source, window) => {
                let (mut filled, mut size) = (0, if source.may_end_early() { FIRST_GUESS } else { window.size });
                loop {
                    size = size.min(window.size);
                    filled += source.fill(window.offset + filled as u64, &mut grown_to(buffer, size)?[filled..])?;
                    if (filled as u64) < size || size == window.size {
                        return Ok(&buffer[..filled]);
                    }
                    size *= 2;
                }
            }
        }
    }

    /// All the bytes of a member. They are counted as they come, since a stated size may be false or missing.
    pub fn load(&self, limits: &Limits) -> Result<Vec<u8>, Fault> {
        const STEP: usize = 1 << 20;
        let no_memory = |_| capacity!("there is no memory to hold it; unpack it first");
        let mut bytes = Vec::new();
        if self.size() < Stream::UNKNOWN_SIZE / 2 {
            limits.check(Limit::MemberBytes, self.size(), "its size")?;
            bytes.try_reserve_exact(self.size() as usize).map_err(no_memory)?;
        }
        loop {
            let start = bytes.len();
            let step = STEP.min(usize::try_from(self.size() - start as u64).unwrap_or(STEP));
            bytes.try_reserve(step).map_err(no_memory)?;
            match self.clip(Span::new(start as u64, step as u64)) {
                Self::Memory(piece) => bytes.extend_from_slice(piece),
                Self::Ranged(source, piece) => source.append(piece.offset, step, &mut bytes)?,
            }
            let mut least = bytes.len() as u64;
            if let Self::Ranged(source, window) = self.clip(Span::new(0, self.size()))
                && window.size >= Stream::UNKNOWN_SIZE / 2
                // Measuring decodes it twice, which only a large one is worth.
                && least > limits.member_bytes / 4
            {
                let end = source.look_ahead(window.offset.saturating_add(limits.member_bytes));
                least = least.max(end.saturating_sub(window.offset));
            }
            limits.check(Limit::MemberBytes, least, "its size so far")?;
            if bytes.len() - start < STEP {
                return Ok(bytes);
            }
        }
    }

    /// The offset of the first byte from `offset` on that is not 0.
    pub fn skip_zeros(&self, mut offset: u64) -> Result<u64, Fault> {
        let mut step = 64;
        loop {
            let bytes = self.read_up_to(Span::new(offset, step))?;
            let zeros = bytes.iter().position(|&byte| byte != 0);
            offset += zeros.unwrap_or(bytes.len()) as u64;
            if zeros.is_some() || bytes.is_empty() {
                return Ok(offset);
            }
            step = (step * 8).min(1 << 20);
        }
    }
}

impl Ranged for Space<'_> {
    fn fill(&self, offset: u64, buffer: &mut [u8]) -> Result<usize, Fault> {
        match self.clip(Span::new(offset, buffer.len() as u64)) {
            Self::Memory(bytes) => {
                buffer[..bytes.len()].copy_from_slice(bytes);
                Ok(bytes.len())
            }
            Self::Ranged(source, window) => source.fill(window.offset, &mut buffer[..window.size as usize]),
        }
    }

    fn may_end_early(&self) -> bool {
        matches!(self, Self::Ranged(source, _) if source.may_end_early())
    }
}

/// The first `size` bytes of `buffer`, grown if need be. Running out of memory is a fault, not an abort.
pub fn grown_to(buffer: &mut Vec<u8>, size: u64) -> Result<&mut [u8], Fault> {
    let no_memory = || capacity!("there is no memory for {size} bytes");
    let size = usize::try_from(size).map_err(|_| no_memory())?;
    if buffer.len() < size {
        buffer.try_reserve_exact(size - buffer.len()).map_err(|_| no_memory())?;
        buffer.resize(size, 0);
    }
    Ok(&mut buffer[..size])
}

fn cut_short(span: Span, remaining: u64, what: &str) -> Fault {
    malformed!(at = span.offset, "{what} {at} is cut short: it needs {} bytes, and {remaining} remain", span.size)
}
