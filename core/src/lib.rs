//! Reads the GPU code in a binary.
#![no_std]

extern crate alloc;

mod container;
mod error;
mod fault;
#[doc(hidden)]
pub mod frontend;
mod job;
mod limits;
mod listing;
mod prelude;
mod report;
mod source;
mod target;
mod view;
mod words;
