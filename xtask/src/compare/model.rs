//! What both sides are reduced to. The field names are those of fatlens's JSON.

use serde::Deserialize;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    Cubin,
    Ptx,
    Amdgpu,
    Ascend,
}

/// A SHA-256 in hex. It pairs an image of fatlens's with one that the vendors' tools extracted.
pub type Digest = String;

#[derive(Debug, Default, Deserialize)]
pub struct Kernel {
    pub id: String,
    pub object_id: String,
    pub name: String,
    pub registers: Registers,
    pub shared_bytes: Option<u64>,
    pub private_bytes: Option<u64>,
    pub spills: Spills,
    pub constant_banks: Option<Vec<ConstantBank>>,
    pub parameters: Option<Vec<Parameter>>,
    pub parameter_bytes: Option<u64>,
    pub code_bytes: Option<u64>,
    pub max_threads: Option<u64>,
    pub wavefront_size: Option<u64>,
    /// The `.amdhsa_kernel` block.
    #[serde(skip)]
    pub descriptor: Option<String>,
    /// Whether the descriptor sets bits that must be zero.
    #[serde(skip)]
    pub has_odd_bits: bool,
}

#[derive(Debug, Default, PartialEq, Deserialize)]
pub struct Registers {
    pub physical: Option<u64>,
    pub vgpr: Option<u64>,
    pub sgpr: Option<u64>,
    pub agpr: Option<u64>,
}

#[derive(Debug, Default, PartialEq, Deserialize)]
pub struct Spills {
    pub instructions: Option<u64>,
    pub vgpr: Option<u64>,
    pub sgpr: Option<u64>,
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
pub struct ConstantBank {
    pub bank: u64,
    pub bytes: u64,
}

#[derive(Debug, Default, PartialEq, Deserialize)]
pub struct Parameter {
    pub ordinal: u64,
    pub offset: Option<u64>,
    pub size: Option<u64>,
    pub name: Option<String>,
    pub kind: Option<String>,
}

/// A kernel as the vendors' tools describe it, with what may explain a difference.
#[derive(Debug, Default)]
pub struct Reference {
    pub kernel: Kernel,
    /// A cubin kernel's own stack frame.
    pub frame_bytes: Option<u64>,
}

#[derive(Debug, Default)]
pub struct Description {
    pub kernels: Vec<Reference>,
    pub device_functions: usize,
    pub is_relocatable: bool,
    pub needs_old_cuobjdump: bool,
}

impl Reference {
    pub fn named(name: &str) -> Self {
        Self { kernel: Kernel { name: name.into(), ..Kernel::default() }, ..Self::default() }
    }
}
