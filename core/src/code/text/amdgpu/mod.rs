//! AMDGPU assembly as an instruction set: clang's output, and llvm-objdump's.

mod reader;
mod registers;

use fatlens_isa::{Code, Instruction, InstructionSet, Item, Part};

use super::parts;
use crate::base::prelude::*;
use crate::vendors::text::Dialect;

pub struct Assembly;

impl InstructionSet for Assembly {
    fn open(&self, function: Code<'_>, visit: &mut dyn FnMut(Item<'_>)) {
        reader::read(function, visit);
    }

    fn spell(&self, instruction: &Instruction<'_>, write: &mut dyn FnMut(Part, &str)) {
        parts::spell(instruction, Dialect::Amdgpu, write);
    }

    fn feature(&self, instruction: &Instruction<'_>) -> Option<fatlens_isa::Feature> {
        fatlens_amdgpu::meaning::feature(instruction)
    }

    fn explain(&self, instruction: &Instruction<'_>) -> String {
        fatlens_amdgpu::meaning::explain(instruction)
    }
}
