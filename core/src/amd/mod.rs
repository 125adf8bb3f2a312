//! HIP: offload bundles, and the AMDGPU code objects in them.

pub mod assembly;
pub mod bundle;
pub mod code_object;
pub mod descriptor;
mod metadata;
mod processor;
mod symbols;
mod tree;

pub use processor::is_processor;
