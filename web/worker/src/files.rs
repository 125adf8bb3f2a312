//! The user's files as sources for the core.

use std::cell::RefCell;

use fatlens_core::frontend::{Input, InputId, Inputs, ReadError, Source, Span};
use js_sys::{Array, ArrayBuffer, Uint8Array};
use wasm_bindgen::prelude::*;
use web_sys::{Blob, FileReaderSync};

/// A call to the browser costs as much as copying half a megabyte, so small reads fetch more.
/// The amount doubles while reads move forward, and a jump starts it over.
const LEAST_AHEAD: u64 = 256 << 10;
const MOST_AHEAD: u64 = 8 << 20;
/// Up to this size, what a job is known to read is fetched in one call.
const MOST_AT_ONCE: u64 = 32 << 20;

pub struct Files {
    files: Vec<Content>,
    reader: FileReaderSync,
    /// The latest first. There are two, as a reader that looks past the end of one comes back to where it was.
    windows: RefCell<[Option<Window>; 2]>,
}

enum Content {
    Blob(Blob),
    /// The page has read it, since this worker may not.
    Bytes(Uint8Array),
}

impl Content {
    fn size(&self) -> u64 {
        match self {
            Self::Blob(blob) => blob.size() as u64,
            Self::Bytes(bytes) => bytes.length().into(),
        }
    }
}

/// Bytes that were fetched. They stay outside wasm memory, so that each is copied only once.
struct Window {
    file: usize,
    span: Span,
    bytes: Uint8Array,
}

struct OpenFile<'a> {
    files: &'a Files,
    index: usize,
    size: u64,
}

impl Files {
    pub fn new(attachments: &Array) -> Self {
        let content = |one: JsValue| match one.is_instance_of::<ArrayBuffer>() {
            true => Content::Bytes(Uint8Array::new(&one)),
            false => Content::Blob(one.unchecked_into()),
        };
        let files = attachments.iter().map(content).collect();
        Self { files, reader: FileReaderSync::new().unwrap_throw(), windows: RefCell::default() }
    }

    pub fn list(&self, paths: Vec<String>) -> Vec<Input> {
        self.files.iter().zip(paths).map(|(file, path)| Input { path, size: file.size() }).collect()
    }

    /// Only a hint: the read that needs these bytes reports a failure.
    pub fn fetch_ahead(&self, file: usize, span: Span) {
        if span.size <= MOST_AT_ONCE {
            _ = self.fetch(file, span);
        }
    }

    fn file(&self, index: usize) -> Result<&Content, ReadError> {
        self.files.get(index).ok_or_else(|| ReadError::new("no such input"))
    }

    fn fetch(&self, index: usize, span: Span) -> Result<(), ReadError> {
        let (file, mut windows) = (self.file(index)?, self.windows.borrow_mut());
        windows[1] = None;
        let span = span.clipped(file.size());
        let bytes =
            self.bytes(file, span).ok_or_else(|| ReadError::new("it has changed or moved since it was chosen"))?;
        windows[1] = windows[0].replace(Window { file: index, span, bytes });
        Ok(())
    }

    fn bytes(&self, file: &Content, span: Span) -> Option<Uint8Array> {
        let bytes = match file {
            Content::Blob(blob) => {
                let slice = blob.slice_with_f64_and_f64(span.offset as f64, span.end() as f64).ok()?;
                Uint8Array::new(&self.reader.read_as_array_buffer(&slice).ok()?.into())
            }
            Content::Bytes(bytes) => bytes.slice(span.offset as u32, span.end() as u32),
        };
        Some(bytes).filter(|bytes| u64::from(bytes.length()) == span.size)
    }

    /// All of the first.
    pub fn first(&self) -> Option<Uint8Array> {
        self.files.first().and_then(|file| self.bytes(file, Span::new(0, file.size())))
    }

    /// Fills the start of `buffer` from a window that has `offset`, and says how much.
    fn copy(&self, file: usize, offset: u64, buffer: &mut [u8]) -> Option<usize> {
        let windows = self.windows.borrow();
        let has_offset =
            |window: &&Window| window.file == file && (window.span.offset..window.span.end()).contains(&offset);
        let Window { span, bytes, .. } = windows.iter().flatten().find(has_offset)?;
        let (start, length) = (offset - span.offset, (span.end() - offset).min(buffer.len() as u64));
        bytes.subarray(start as u32, (start + length) as u32).copy_to(&mut buffer[..length as usize]);
        Some(length as usize)
    }

    /// How much to fetch for a read at `offset`.
    fn ahead(&self, file: usize, offset: u64) -> u64 {
        let leads_there = |window: &&Window| {
            window.file == file && offset.checked_sub(window.span.end()).is_some_and(|gap| gap < window.span.size)
        };
        self.windows.borrow().iter().flatten().filter(leads_there).map(|window| 2 * window.span.size).max().unwrap_or(0)
    }
}

/// Frees the bytes now, where the browser can. Left to the collector, they make it map fresh pages for each fetch.
impl Drop for Window {
    fn drop(&mut self) {
        _ = self.bytes.buffer().transfer_with_length(0);
    }
}

impl Inputs for Files {
    fn open(&self, InputId(index): InputId) -> Result<Box<dyn Source + '_>, ReadError> {
        Ok(Box::new(OpenFile { files: self, index, size: self.file(index)?.size() }))
    }
}

impl Source for OpenFile<'_> {
    fn size(&self) -> u64 {
        self.size
    }

    fn read_at(&self, mut offset: u64, mut buffer: &mut [u8]) -> Result<(), ReadError> {
        while !buffer.is_empty() {
            if offset >= self.size {
                return Err(ReadError::new("past the end"));
            }
            if let Some(length) = self.files.copy(self.index, offset, buffer) {
                (offset, buffer) = (offset + length as u64, &mut buffer[length..]);
            } else {
                let size = self.files.ahead(self.index, offset).max(buffer.len() as u64).clamp(LEAST_AHEAD, MOST_AHEAD);
                self.files.fetch(self.index, Span::new(offset, size))?;
            }
        }
        Ok(())
    }
}
