//! AMDGPU code objects, and their assembly text.

pub mod assembly;
pub mod code_object;
pub mod descriptor;
pub mod functions;
pub mod lines;
mod metadata;
mod processor;
mod symbols;

pub use processor::is_processor;
