//! PTX as an instruction set.

mod effects;
mod labels;
mod modifiers;
mod opcodes;
mod reader;
mod scopes;

use fatlens_isa::{Code, Feature, Instruction, InstructionSet, Item, Part};

pub use self::modifiers::packed_modifier;
use super::parts;
use crate::base::prelude::*;
use crate::vendors::text::Dialect;

pub struct Ptx;

impl InstructionSet for Ptx {
    fn open(&self, function: Code<'_>, visit: &mut dyn FnMut(Item<'_>)) {
        reader::read(function, visit);
    }

    fn spell(&self, instruction: &Instruction<'_>, write: &mut dyn FnMut(Part, &str)) {
        parts::spell(instruction, Dialect::Ptx, write);
    }

    fn feature(&self, instruction: &Instruction<'_>) -> Option<Feature> {
        effects::feature(instruction, parts::opcode(instruction))
    }

    fn explain(&self, instruction: &Instruction<'_>) -> String {
        modifiers::explain(parts::opcode(instruction))
    }
}
