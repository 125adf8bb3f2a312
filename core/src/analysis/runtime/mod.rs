//! What host code asks of CUDA and HIP: its imports, set against the vendors' headers and against source code.

mod binary;
mod catalog;
mod family;
mod floors;
mod suite;
mod text;
mod usage;

pub use binary::{Depth, HostBinary, HostImport, Linkage, host_binaries, unread_members};
pub use catalog::Catalog;
pub use family::{ApiFamily, library_version};
pub use floors::Product;
pub use suite::Suite;
pub use text::{TextFile, is_api_header, is_dropped_header, is_source_file};
pub use usage::{ApiCounts, ApiFilter, ApiGroup, ApiRow, ApiUsage};
