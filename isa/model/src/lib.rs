//! GPU instructions as data. An [`InstructionSet`] turns the bytes of one function into [`Instruction`]s, and whatever
//! finds blocks, traces registers or paints code sees only those.
//!
//! An instruction borrows all that it has, so a decoder can fill arrays on its stack and allocate nothing. It holds no
//! text but its mnemonic: [`InstructionSet::spell`] makes the rest, for what is shown or searched.
#![no_std]

extern crate alloc;

mod disassembler;
mod feature;
mod instruction;
mod operand;
mod register;
mod set;
mod work;

pub use disassembler::{Counts, Disassembler, Row};
pub use feature::{Element, Feature, MatrixUnit};
pub use instruction::{Flow, Guard, Instruction, SourceLine, SourcePoint};
pub use operand::{Operand, Value};
pub use register::{Access, Register, RegisterFile, RegisterUse};
pub use set::{Code, Convention, InstructionSet, Item, Part, Reference, Remark, Skimmed};
pub use work::{Effect, OperationKind, StateSpace, Work};
