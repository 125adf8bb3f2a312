//! Reads the GPU code in a binary: CUDA fatbins, cubins and PTX, HIP bundles and AMDGPU code objects, bare or in
//! libraries, wheels and archives. It needs `alloc` and not `std`, and reads by offset, so a file need not fit in memory.
//!
//! ```
//! let ptx = b".version 8.0\n.target sm_80\n.entry scale(.param .f32 by) { ret; }";
//! let report = fatlens_core::inspect("scale.ptx", ptx.as_slice(), &Default::default())?;
//! let kernel = report.kernels().next().unwrap();
//! assert_eq!((kernel.name(), kernel.target()), ("scale", Some("sm_80")));
//! # Ok::<(), fatlens_core::Error>(())
//! ```
//!
//! To read a file on disk, implement [`Source`] for it, as `examples/list_kernels.rs` does.
#![no_std]

extern crate alloc;

mod amd;
mod analysis;
#[warn(missing_docs)]
mod api;
mod ascend;
mod container;
#[warn(missing_docs)]
mod error;
mod fault;
#[doc(hidden)]
pub mod frontend;
mod job;
mod limits;
mod listing;
mod nvidia;
mod prelude;
mod report;
mod room;
mod runtime;
mod source;
mod target;
mod view;
mod words;

pub use api::{Kernel, Options, Report, inspect};
pub use error::{Error, ErrorCode};
pub use limits::Limits;
pub use report::Analysis;
pub use source::{ReadError, Source};
