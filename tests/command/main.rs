//! Acceptance tests, through the built command.
//!
//! `samples` compares compiler-made files with the vendors' tools. `formats` changes one thing in an input from
//! `build`. `usage` covers options, output and exit codes.

mod build;
mod formats;
mod harness;
mod samples;
mod usage;
