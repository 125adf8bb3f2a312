//! Tells a buffer instruction that reaches the stack from one that reaches global memory, by its descriptor.

use fatlens_isa::{Effect, Instruction, Operand, Register, RegisterFile, StateSpace, Value};

/// Where the descriptor of a function's stack is. Processors with `scratch_` instructions need none.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stack {
    /// A kernel gets one at this register. If it has a stack, it adds the wave's offset to that one or to a copy.
    Given(u16),
    /// It stays at this register throughout, as a device function's does at `s0`.
    Ready(u16),
}

fn scalar(operand: &Operand) -> Option<Register> {
    operand.register().map(|used| used.register).filter(|one| one.file == RegisterFile::Uniform)
}

impl Stack {
    /// What is known after `instruction`. They come in the order of their addresses.
    pub(super) fn after(self, instruction: &Instruction<'_>) -> Option<Self> {
        let Self::Given(holder) = self else { return Some(self) };
        let first = |operand| scalar(operand).map(|register| register.first);
        let held = Register::new(RegisterFile::Uniform, holder, 1);
        match (instruction.mnemonic, instruction.operands) {
            ("s_mov_b32" | "s_mov_b64", [to, from]) if first(from) == Some(holder) => first(to).map(Self::Given),
            ("s_add_u32", [to, from, Operand { value: Value::Register(_), .. }]) if first(from) == Some(holder) => {
                first(to).map(Self::Ready)
            }
            _ if instruction.registers().any(|(_, used)| used.writes() && used.register.overlaps(held)) => None,
            _ => Some(self),
        }
    }

    /// The effect of `instruction`, if it is on the stack.
    pub(super) fn effect(self, instruction: &Instruction<'_>) -> Option<Effect> {
        let Self::Ready(first) = self else { return None };
        let effect = instruction.effect.filter(|effect| effect.touches(StateSpace::Global))?;
        let descriptor = Register::new(RegisterFile::Uniform, first, 4);
        let is_stack = instruction.operands.iter().filter_map(scalar).any(|register| register == descriptor);
        is_stack.then(|| effect.on_stack())
    }
}
