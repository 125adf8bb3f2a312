//! Drives the built page in headless Chromium, and for what can differ in Firefox and WebKit too. Build it first with `cargo xtask dist`.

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
mod legibility;
mod mishaps;
mod objects;
mod open;
mod overview;
#[expect(dead_code, reason = "other tests use the rest")]
#[path = "../library/pack.rs"]
mod pack;
mod packages;
mod place;
mod privacy;
mod runtime;
mod shell;
mod size;
#[path = "../command/harness/sparse.rs"]
mod sparse;
mod walk;
