//! Where a fact is in the bytes.

use schemars::JsonSchema;

use crate::base::id::ObjectId;
use crate::base::prelude::*;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Span {
    pub offset: u64,
    pub size: u64,
}

impl Span {
    pub const fn new(offset: u64, size: u64) -> Self {
        Self { offset, size }
    }

    pub const fn between(start: u64, end: u64) -> Self {
        Self::new(start, end.saturating_sub(start))
    }

    /// `count` records of type `T`, back to back.
    pub const fn of_records<T>(offset: u64, count: u64) -> Self {
        Self::new(offset, count.saturating_mul(size_of::<T>() as u64))
    }

    pub const fn end(self) -> u64 {
        self.offset.saturating_add(self.size)
    }

    pub const fn shifted(self, by: u64) -> Self {
        Self::new(self.offset.saturating_add(by), self.size)
    }

    /// The part of the span that lies before `end`.
    pub fn clipped(self, end: u64) -> Self {
        Self::between(self.offset.min(end), self.end().min(end))
    }

    pub fn of(self, bytes: &[u8]) -> Option<&[u8]> {
        bytes.get(usize::try_from(self.offset).ok()?..usize::try_from(self.end()).ok()?)
    }
}

/// A range of the decoded bytes of the object `container_id`, or of the file where that is null.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Location {
    pub container_id: Option<ObjectId>,
    pub offset: u64,
    pub size: u64,
    pub section_index: Option<u32>,
    pub section_name: Option<Arc<str>>,
}

impl Location {
    pub fn new(container_id: Option<ObjectId>, span: Span) -> Self {
        Self { container_id, offset: span.offset, size: span.size, section_index: None, section_name: None }
    }

    pub fn span(&self) -> Span {
        Span::new(self.offset, self.size)
    }

    pub fn end_by(&mut self, end: u64) {
        Span { offset: self.offset, size: self.size } = self.span().clipped(end);
    }

    /// Another range of the same container and section.
    pub fn moved_to(&self, span: Span) -> Self {
        Self { offset: span.offset, size: span.size, ..self.clone() }
    }
}

impl core::fmt::Display for Location {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        write!(f, "{} at {:#x} in ", crate::base::words::counted(self.size, "byte"), self.offset)?;
        match &self.container_id {
            Some(id) => write!(f, "object {id}")?,
            None => f.write_str("the file")?,
        }
        self.section_name.as_ref().map_or(Ok(()), |name| write!(f, ", {name}"))
    }
}
