//! Headers, lists of functions and source code.

pub mod doxygen;
pub mod header;
pub mod list;
pub mod tokens;

use crate::base::error::{Error, ErrorCode};
use crate::base::id::InputId;
use crate::base::prelude::*;
use crate::base::text::{BYTE_ORDER_MARK, wide_text};
use crate::base::words::file_name;
use crate::source::{Input, Inputs};

const API_HEADERS: [&str; 3] = ["hip_runtime_api.h", "cuda_runtime_api.h", "cuda.h"];
const SOURCE_EXTENSIONS: [&str; 14] =
    ["c", "cc", "cpp", "cxx", "c++", "cu", "hip", "h", "hh", "hpp", "hxx", "cuh", "inc", "inl"];

pub fn is_api_header(path: &str) -> bool {
    API_HEADERS.contains(&file_name(path))
}

/// Any header that is dropped by itself, and of those in a folder only the vendors'.
pub fn is_dropped_header(path: &str) -> bool {
    is_api_header(path) || (path.ends_with(".h") && file_name(path) == path)
}

pub fn is_source_file(path: &str) -> bool {
    let is_known = |extension: &str| SOURCE_EXTENSIONS.iter().any(|known| known.eq_ignore_ascii_case(extension));
    path.rsplit_once('.').is_some_and(|(_, extension)| is_known(extension))
}

/// Text with `\n` for every line end.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct TextFile {
    pub path: String,
    pub(super) text: String,
}

impl TextFile {
    /// The largest header is about 1 MB.
    pub const MOST_BYTES: u64 = 64 << 20;

    pub fn new(path: &str, bytes: &[u8]) -> Result<Self, Error> {
        let head = &bytes[..bytes.len().min(4096)];
        match head {
            _ if let Some(what) = wide_text(head) => Err(refused(path, what)),
            _ if head.contains(&0) => Err(refused(path, "not text. Check that it is the file you meant")),
            _ => {
                let text = String::from_utf8_lossy(bytes.strip_prefix(BYTE_ORDER_MARK).unwrap_or(bytes));
                Ok(Self { path: path.into(), text: text.replace("\r\n", "\n").replace('\r', "\n") })
            }
        }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn read(inputs: &dyn Inputs, id: InputId, Input { path, size }: &Input) -> Result<Self, Error> {
        if *size > Self::MOST_BYTES {
            return Err(refused(path, "too large for a header or source file. Check that it is the file you meant"));
        }
        let mut bytes = vec![0; *size as usize];
        let read = inputs.open(id).and_then(|source| source.read_at(0, &mut bytes));
        read.map_err(|error| Error::unreadable(path, error.reason))?;
        Self::new(path, &bytes)
    }
}

/// `what` completes "it is", and says what to do.
pub(super) fn refused(path: &str, what: &str) -> Error {
    Error::new(ErrorCode::UnsupportedTarget, format!("{path} is {what}.")).with("path", path)
}

named_enum! {
    /// What marks a function as deprecated, from the firmest sign down.
    pub enum Deprecation { Declaration, Comment, Group }
}

/// The functions of a header or list that belong together.
#[derive(Default)]
pub struct Group {
    pub title: String,
    pub functions: Vec<Function>,
    /// Only source files that contain this count.
    pub restriction: Option<String>,
    /// Doxygen groups whose test cases cover all of its functions.
    pub stand_ins: Vec<String>,
}

pub struct Function {
    pub name: String,
    pub line: usize,
    pub deprecation: Option<Deprecation>,
    /// The other names that macros give it.
    pub aliases: Vec<String>,
}

impl Group {
    pub fn is_deprecated(&self) -> bool {
        self.title.to_ascii_lowercase().contains("deprecated")
    }
}
