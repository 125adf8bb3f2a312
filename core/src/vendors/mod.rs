//! Each vendor's images, from their bytes to rows of the report.

pub mod amd;
pub mod ascend;
pub mod function;
pub mod nvidia;
pub mod source_map;
pub mod spirv;
pub mod text;
