//! What is found by decoding instructions. That takes many times as long as a read, so each part is asked for.

use fatlens_isa::{Element, MatrixUnit};
use schemars::JsonSchema;

use super::Name;
use crate::base::prelude::*;

/// Which findings are wanted.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Survey {
    pub digests: bool,
    pub uses: bool,
    pub search: Option<Pattern>,
    /// Only of functions with these names, if there are any.
    pub names: Vec<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pattern {
    pub regex: String,
    pub ignore_case: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Findings {
    pub digest: Option<CodeDigest>,
    pub uses: Option<Uses>,
}

/// It is the same for two kernels whose code differs only in where things lie. In hex.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
pub struct CodeDigest(
    #[serde(with = "hex")]
    #[schemars(with = "String")]
    pub [u8; 8],
);

/// Static counts of a kernel's own instructions. Those of functions that it calls outside its code are left out.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Uses {
    pub instructions: u32,
    /// Words that were not understood. Unless this is 0, the other counts may be too low.
    pub unknown_instructions: u32,
    pub tensor_instructions: u32,
    pub tensor: Vec<TensorUse>,
    /// Copies of a whole range or tile.
    pub tma_copies: u32,
    /// Copies between global and shared memory by each thread.
    pub async_copies: u32,
    pub fp64: u32,
    pub atomics: u32,
    pub global_loads: u32,
    /// Bytes for each thread.
    pub widest_global_load: Option<u32>,
    pub global_load_widths: Vec<LoadWidth>,
    pub calls: u32,
    /// These three are null for a kernel that has a stack, and reaches it in a way that was not recognised.
    pub local_loads: Option<u32>,
    pub local_stores: Option<u32>,
    pub local_in_loops: Option<u32>,
    /// Of `local_in_loops`, those that the file marks as spills or refills. Null if it marks none anywhere.
    pub spills_in_loops: Option<u32>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct TensorUse {
    pub unit: MatrixUnit,
    #[serde(rename = "type")]
    pub element: Element,
    pub count: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct LoadWidth {
    pub bytes: u32,
    pub count: u32,
}

/// What a search found in one image.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Matches {
    /// In file order.
    pub functions: Vec<FunctionMatches>,
    pub searched: u64,
    /// Of those, the words that are no known instruction.
    pub unknown: u64,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct FunctionMatches {
    pub name: Name,
    /// Its ordinal among the kernels of the image, if it is one.
    pub kernel: Option<u32>,
    /// In the image.
    pub offset: u64,
    pub count: usize,
}

impl Survey {
    pub fn is_wanted(&self) -> bool {
        self.digests || self.uses || self.search.is_some()
    }
}

impl Uses {
    /// Such as `wgmma bf16, mma f16`.
    pub fn tensor_words(&self) -> String {
        let words: Vec<String> = self.tensor.iter().map(|one| format!("{} {}", one.unit, one.element)).collect();
        if words.is_empty() { "none".into() } else { words.join(", ") }
    }

    pub fn local_accesses(&self) -> Option<u32> {
        self.local_loads?.checked_add(self.local_stores?)
    }
}
