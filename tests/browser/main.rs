//! Drives the built page in headless Chromium, and for privacy in Firefox too. Build it first with `cargo xtask dist`.

mod answers;
mod bytes;
mod code;
mod compatibility;
#[path = "../library/damaged.rs"]
mod damaged;
mod diff;
mod harness;
mod huge;
mod kernels;
mod mishaps;
mod objects;
mod open;
mod overview;
#[expect(dead_code, reason = "other tests use the rest")]
#[path = "../library/pack.rs"]
mod pack;
mod packages;
mod privacy;
mod runtime;
mod shell;
mod size;
#[path = "../command/harness/sparse.rs"]
mod sparse;
