//! A problem that ends a read or a request.

use alloc::collections::BTreeMap;
use core::fmt;

use crate::base::prelude::*;

/// Why a file or a request gave no report.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ErrorCode {
    /// Not a format that fatlens reads.
    UnsupportedTarget,
    /// Missing or unreadable, or not the format that it claims to be.
    TargetUnavailable,
    /// The file's SHA-256 is not the expected one.
    DigestMismatch,
    /// The file as a whole is past a limit.
    Capacity,
    /// A bad option, or a saved report that fails validation.
    InvalidRequest,
}

/// A failure, with a message that names the cause and a next step.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Error {
    /// The kind of failure.
    pub code: ErrorCode,
    /// One or two sentences for a person.
    pub message: String,
    /// The same facts by name, for a program.
    pub details: BTreeMap<String, String>,
}

named_enum! {
    /// What would get past an error. Each front end says how to give that.
    #[allow(missing_docs)]
    pub enum Need { Baseline, Binary, CodeFindings, Environment, Gpu, Header, HigherLimit, PtxText, RoomForText }
}

impl Error {
    #[doc(hidden)]
    pub fn new(code: ErrorCode, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), details: BTreeMap::new() }
    }

    #[doc(hidden)]
    pub fn with(mut self, key: &str, value: impl ToString) -> Self {
        self.details.insert(key.to_owned(), value.to_string());
        self
    }

    #[doc(hidden)]
    pub fn needing(self, need: Need) -> Self {
        self.with("needs", need)
    }

    /// Ends the message with what a front end says about its need, if it has one.
    #[doc(hidden)]
    pub fn advise(mut self, advice: impl FnOnce(Need) -> Option<&'static str>) -> Self {
        if let Some(advice) = self.details.get("needs").and_then(|need| advice(need.parse().ok()?)) {
            self.message = format!("{}. {advice}", self.message.trim_end_matches('.'));
        }
        self
    }

    /// A [`bad_option`](Self::bad_option) with the option called otherwise.
    #[doc(hidden)]
    pub fn about_option(mut self, option: &str) -> Self {
        self.message = format!("{option}: {}", self.details.get("reason").unwrap_or(&self.message));
        self.with("option", option)
    }

    /// `option` is a field of the question. A front end that calls it otherwise renames it.
    #[doc(hidden)]
    pub fn bad_option(option: &str, reason: impl fmt::Display) -> Self {
        Self::new(ErrorCode::InvalidRequest, format!("{option}: {reason}"))
            .with("option", option)
            .with("reason", reason)
    }

    #[doc(hidden)]
    pub fn unreadable(path: &str, reason: impl fmt::Display) -> Self {
        let message = format!("{path} cannot be read: {reason}. Check that it is there and readable, then try again.");
        Self::unavailable(message, path, "readable", reason)
    }

    #[doc(hidden)]
    pub fn unwritable(path: &str, reason: impl fmt::Display) -> Self {
        let message = format!("{path} cannot be written to: {reason}. Choose another place, or make room there.");
        Self::unavailable(message, path, "writable", reason)
    }

    pub(crate) fn not_as_claimed(path: &str, format: impl fmt::Display, reason: &str) -> Self {
        let message = format!("{path} starts like {format} data, but {reason}. Download or build it again.");
        Self::unavailable(message, path, &format!("valid {format}"), reason)
    }

    fn unavailable(message: String, path: &str, constraint: &str, reason: impl fmt::Display) -> Self {
        let error = Self::new(ErrorCode::TargetUnavailable, message);
        error.with("path", path).with("constraint", constraint).with("reason", reason)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl core::error::Error for Error {}
