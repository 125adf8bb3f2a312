//! Drives the built page in headless Chromium. Build it first with `cargo xtask dist`.

mod bytes;
mod code;
mod compatibility;
mod diff;
mod harness;
mod huge;
mod kernels;
mod objects;
mod overview;
mod packages;
mod privacy;
mod runtime;
mod shell;
mod size;
#[path = "../command/harness/sparse.rs"]
mod sparse;
