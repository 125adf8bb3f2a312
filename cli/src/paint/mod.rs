//! The core's answers as text for a terminal.

pub mod diff;
mod grid;
mod kernel_page;
pub mod output;
mod overview;
mod pages;
mod rows;
pub mod style;

pub use kernel_page::kernel_page;
pub use overview::overview;
pub use rows::{csv, note, rows, table, warn_of_gaps};
