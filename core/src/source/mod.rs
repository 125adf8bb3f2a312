//! Bytes by `u64` offset: from the user's files, and through the codecs that lie between them and an image.

pub mod codec;
mod fields;
mod inflate;
mod pumped;
pub mod route;
mod space;
mod stream;
pub mod zstd;

pub use fields::{Fields, until_nul};
pub use inflate::{Checkpoint, GZIP_MAGIC, zlib_span};
pub use space::{Ranged, Space};
pub use stream::{Resumable, Stream};

use crate::base::id::InputId;
use crate::base::location::Span;
use crate::base::prelude::*;

/// Bytes that can be read at any offset, such as a file. Nothing assumes that they fit in memory.
#[warn(missing_docs)]
pub trait Source {
    /// The number of bytes.
    fn size(&self) -> u64;

    /// Fills all of `buffer` with the bytes from `offset`. Never asked for bytes past [`size`](Self::size).
    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> Result<(), ReadError>;
}

/// Why a [`Source`] could not give its bytes.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
#[warn(missing_docs)]
pub struct ReadError {
    /// The reason, as a phrase.
    pub reason: String,
}

impl ReadError {
    /// Wraps what the system said.
    pub fn new(reason: impl ToString) -> Self {
        Self { reason: reason.to_string() }
    }
}

impl Source for [u8] {
    fn size(&self) -> u64 {
        self.len() as u64
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> Result<(), ReadError> {
        let bytes = Span::new(offset, buffer.len() as u64).of(self).ok_or_else(|| ReadError::new("past the end"))?;
        buffer.copy_from_slice(bytes);
        Ok(())
    }
}

impl<S: Source + ?Sized> Source for &S {
    fn size(&self) -> u64 {
        (**self).size()
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> Result<(), ReadError> {
        (**self).read_at(offset, buffer)
    }
}

/// One of the files that were named or dropped.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Input {
    /// Its name, or its path inside a folder.
    pub path: String,
    pub size: u64,
}

/// Opens the inputs that the session was given.
pub trait Inputs {
    fn open(&self, input: InputId) -> Result<Box<dyn Source + '_>, ReadError>;
}

impl<S: Source> Inputs for Vec<S> {
    fn open(&self, input: InputId) -> Result<Box<dyn Source + '_>, ReadError> {
        Ok(Box::new(self.get(input.0).ok_or_else(|| ReadError::new("no such input"))?))
    }
}
