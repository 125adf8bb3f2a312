//! What the page and its workers say to each other.
//!
//! ```text
//! page  --questions-->  owner  --jobs-->      decoders
//!       <--answers----         <--outcomes--
//! ```
//!
//! The owner holds the report. Every worker has the files, and reads the ranges that it needs.

pub mod code_questions;
pub mod diff_questions;
pub mod envelope;
pub mod protocol;
pub mod questions;
pub mod runtime_questions;
pub mod size_questions;
