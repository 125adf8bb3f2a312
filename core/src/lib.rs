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

// The layers, from the bottom up. Each imports only from those before it.
mod base;

mod source;

mod formats;

mod report;

mod vendors;

mod code;

mod discover;

mod analysis;

mod view;

mod query;

#[warn(missing_docs)]
mod interface;

pub use base::error::{Error, ErrorCode};
pub use base::limits::Limits;
#[doc(hidden)]
pub use interface::frontend;
pub use interface::{Kernel, Options, Report, inspect};
pub use report::Analysis;
pub use source::{ReadError, Source};
