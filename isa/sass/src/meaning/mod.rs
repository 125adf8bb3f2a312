//! What an instruction means, by rules over its text.

mod spell;
mod syntax;
mod tokens;

use alloc::string::String;
use alloc::vec::Vec;

use fatlens_isa::{Access, Effect, Flow, Guard, Operand, RegisterUse, Value, Work};

pub use self::spell::spell;
use self::syntax::{Modifiers, Operands, modelled};
use crate::Decoded;

/// The meaning of the instruction that was read last. Keep one, and it allocates nothing after the first few.
#[derive(Default)]
pub struct Meaning {
    guard: Option<Guard>,
    operands: Operands,
    implied: Vec<RegisterUse>,
    flow: Option<Flow>,
    work: Option<Work>,
    effect: Option<Effect>,
}

impl Meaning {
    /// `target` is 90 for both sm_90 and sm_90a.
    pub fn read(&mut self, decoded: &Decoded<'_>, _target: u16) {
        let mut modifiers = Modifiers::default();
        self.operands.read(decoded, &mut modifiers);
        self.guard = decoded
            .guard()
            .map(|guard| Guard { predicate: Operand::new(0, modelled(guard.predicate)), is_negated: guard.is_negated });
        let is_bare = self.operands.written.first().is_some_and(|first| first.brackets == syntax::Brackets::None);
        if is_bare && let Some(Operand { value: Value::Register(used), .. }) = self.operands.values.first_mut() {
            used.access = Access::Write;
        }
        self.flow = Some(if modifiers.has("DIV") { Flow::Branch } else { flow(decoded) });
        self.work = Some(if self.flow() == Flow::Next { Work::Scalar } else { Work::Control });
    }

    pub fn guard(&self) -> Option<Guard> {
        self.guard
    }

    /// `c[0x3][R2+0x10]` is a [`Value::Constant`] with that bank and offset, and then `R2` at the same position.
    pub fn operands(&self) -> &[Operand] {
        &self.operands.values
    }

    pub fn implied(&self) -> &[RegisterUse] {
        &self.implied
    }

    pub fn flow(&self) -> Flow {
        self.flow.unwrap_or(Flow::Unknown)
    }

    pub fn work(&self) -> Work {
        self.work.unwrap_or(Work::Unknown)
    }

    pub fn effect(&self) -> Option<Effect> {
        self.effect
    }
}

pub fn flow(decoded: &Decoded<'_>) -> Flow {
    match decoded.mnemonic() {
        "BRA" | "JMP" => Flow::Jump,
        "BRX" | "BRXU" | "JMX" | "JMXU" => Flow::IndirectJump,
        "CALL" => Flow::Call,
        "RET" => Flow::Return,
        "EXIT" | "KILL" => Flow::Exit,
        _ => Flow::Next,
    }
}

pub fn explain(decoded: &Decoded<'_>) -> String {
    decoded.mnemonic().into()
}
