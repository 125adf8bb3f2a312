//! A function's instructions as rows, for scripts.

use super::{BlockId, FunctionId, Listing, Live, SourcePosition, Work};
use crate::base::prelude::*;

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct InstructionFacts {
    /// In the module's listing, from 1.
    pub line: usize,
    pub address: Option<String>,
    pub text: String,
    pub work: Work,
    pub block: BlockId,
    pub loop_depth: u32,
    /// Null for text.
    pub live: Option<Live>,
    pub source: Option<SourcePosition>,
    /// In the PTX that a cubin holds.
    pub ptx_line: Option<u32>,
}

impl Listing {
    pub fn instructions(&self, function: FunctionId) -> Vec<InstructionFacts> {
        let (Some(body), mut rows) = (self.body(function), Vec::new()) else { return Vec::new() };
        let mut instructions = body.instructions().enumerate();
        self.set.texts(self.code(function), &mut |address, text| {
            rows.extend(instructions.next().map(|(index, (place, instruction))| InstructionFacts {
                line: place.line,
                address: self.set.address(address),
                text: String::from_utf8_lossy(text).into(),
                work: instruction.work,
                block: place.block,
                loop_depth: body.blocks[place.block].loop_depth,
                live: self.liveness(body).map(|liveness| liveness.counts[index]),
                source: self.source_position(&instruction),
                ptx_line: self.ptx_line(address).map(|at| at.line),
            }));
        });
        rows
    }
}
