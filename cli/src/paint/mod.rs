//! The core's answers as text for a terminal.

pub mod diff;
mod grid;
pub mod output;
mod overview;
mod pages;
pub mod progress;
mod rows;
pub mod style;
pub mod whole_file;

pub use overview::overview;
pub use pages::Crew;
pub use rows::{csv, groups, nearest, note, rows, table, warn_of_gaps};
