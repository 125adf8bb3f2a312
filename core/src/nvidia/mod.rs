//! CUDA: fatbins, and the cubins and PTX in them.

pub mod cubin;
pub mod fatbin;
pub mod ptx;
