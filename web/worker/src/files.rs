//! The user's files as sources for the core.

use std::cell::RefCell;

use fatlens_core::frontend::{Input, Inputs, ReadError, Source};
use js_sys::Uint8Array;
use wasm_bindgen::prelude::*;
use web_sys::{File, FileReaderSync};

/// A call to the browser costs as much as copying half a megabyte, so small reads fetch more.
/// The amount doubles while reads move forward, and a jump starts it over.
const LEAST_AHEAD: usize = 256 << 10;
const MOST_AHEAD: usize = 8 << 20;

pub struct Files {
    files: Vec<File>,
    reader: FileReaderSync,
    window: RefCell<Window>,
}

/// The bytes last fetched. They stay outside wasm memory, so that each is copied only once.
struct Window {
    file: usize,
    offset: u64,
    size: u64,
    bytes: Uint8Array,
}

struct OpenFile<'a> {
    files: &'a Files,
    index: usize,
    size: u64,
}

impl Files {
    pub fn new(files: Vec<File>) -> Self {
        let window = RefCell::new(Window { file: 0, offset: 0, size: 0, bytes: Uint8Array::new_with_length(0) });
        Self { files, reader: FileReaderSync::new().unwrap_throw(), window }
    }

    pub fn list(&self, paths: Vec<String>) -> Vec<Input> {
        self.files.iter().zip(paths).map(|(file, path)| Input { path, size: file.size() as u64 }).collect()
    }
}

impl Inputs for Files {
    fn open(&self, index: usize) -> Result<Box<dyn Source + '_>, ReadError> {
        let file = self.files.get(index).ok_or_else(|| ReadError::new("no such input"))?;
        Ok(Box::new(OpenFile { files: self, index, size: file.size() as u64 }))
    }
}

impl OpenFile<'_> {
    fn fetch(&self, offset: u64, size: u64) -> Result<Window, ReadError> {
        let size = size.min(self.size.saturating_sub(offset));
        let slice = self.files.files[self.index].slice_with_f64_and_f64(offset as f64, (offset + size) as f64);
        let buffer = slice.and_then(|slice| self.files.reader.read_as_array_buffer(&slice)).ok();
        let bytes = buffer.map(|buffer| Uint8Array::new(&buffer)).filter(|bytes| u64::from(bytes.length()) == size);
        let bytes = bytes.ok_or_else(|| ReadError::new("it has changed or moved since it was chosen"))?;
        Ok(Window { file: self.index, offset, size, bytes })
    }
}

impl Source for OpenFile<'_> {
    fn size(&self) -> u64 {
        self.size
    }

    fn read_at(&self, mut offset: u64, mut buffer: &mut [u8]) -> Result<(), ReadError> {
        let mut window = self.files.window.borrow_mut();
        while !buffer.is_empty() {
            if offset >= self.size {
                return Err(ReadError::new("past the end"));
            }
            let distance = offset.checked_sub(window.offset).filter(|_| window.file == self.index);
            match distance {
                Some(start) if start < window.size => {
                    let length = (window.size - start).min(buffer.len() as u64);
                    let (filled, rest) = buffer.split_at_mut(length as usize);
                    window.bytes.subarray(start as u32, (start + length) as u32).copy_to(filled);
                    (offset, buffer) = (offset + length, rest);
                }
                _ => {
                    let is_onward = distance.is_some_and(|distance| distance < 2 * window.size);
                    let ahead = if is_onward { 2 * window.size as usize } else { 0 };
                    *window = self.fetch(offset, ahead.max(buffer.len()).clamp(LEAST_AHEAD, MOST_AHEAD) as u64)?;
                }
            }
        }
        Ok(())
    }
}
