//! What holds GPU code without being GPU code: host files, archives, and bytes that have to be scanned.

pub mod archive;
pub mod elf;
mod found;
pub mod host;
mod identify;
pub mod offload;
pub mod pe;
pub mod scan;

pub use found::{FoundEntry, FoundUnit};
pub use identify::{BITCODE_MAGIC, BYTE_ORDER_MARK, Content, SPIRV_MAGIC, identify, wide_text};
