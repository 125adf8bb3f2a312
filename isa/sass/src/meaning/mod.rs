//! What an instruction means, by rules over its text.

mod effects;
mod explain;
mod features;
mod list;
mod modifiers;
mod opcodes;
mod registers;
mod spell;
mod syntax;
mod tokens;

use fatlens_isa::{Access, Convention, Effect, Flow, Guard, Operand, Register, RegisterFile, RegisterUse, Work};

pub use self::explain::explain;
pub use self::features::feature;
use self::modifiers::Modifiers;
use self::opcodes::Kind;
use self::registers::{Implied, Uses};
pub use self::spell::spell;
use self::syntax::{Operands, modelled};
use crate::Decoded;

/// As `nvdisasm -plr` marks it.
pub const CONVENTION: Convention = Convention {
    stack_pointer: Some(Register::new(RegisterFile::General, 1, 1)),
    overwritten: &[
        Register::new(RegisterFile::General, 0, 1),
        Register::new(RegisterFile::General, 3, 13),
        Register::new(RegisterFile::Uniform, 4, 32),
        Register::new(RegisterFile::Predicate, 0, 7),
    ],
    read: &[Register::new(RegisterFile::General, 0, 1)],
    is_reserved: true,
};

/// The meaning of the instruction that was read last. It allocates nothing.
pub struct Meaning {
    guard: Option<Guard>,
    operands: Operands,
    implied: Implied,
    flow: Flow,
    work: Work,
    effect: Option<Effect>,
}

impl Default for Meaning {
    fn default() -> Self {
        let filler = RegisterUse { register: Register::new(RegisterFile::General, 0, 1), access: Access::Read };
        let (operands, implied) = (Operands::new(), Implied::new(filler));
        Self { guard: None, operands, implied, flow: Flow::Unknown, work: Work::Unknown, effect: None }
    }
}

impl Meaning {
    /// All but the implied registers, which alone depend on the target.
    fn of(decoded: &Decoded<'_>) -> Self {
        let mut meaning = Self::default();
        meaning.read(decoded, 0);
        meaning
    }

    /// `target` is 90 for both sm_90 and sm_90a.
    pub fn read(&mut self, decoded: &Decoded<'_>, target: u16) {
        let mut modifiers = Modifiers::new();
        self.operands.read(decoded, &mut modifiers);
        self.implied.clear();
        self.guard = decoded
            .guard()
            .map(|guard| Guard { predicate: Operand::new(0, modelled(guard.predicate)), is_negated: guard.is_negated });
        let Some(opcode) = opcodes::find(decoded.mnemonic()) else {
            return (self.flow, self.work, self.effect) = (Flow::Unknown, Work::Unknown, None);
        };
        let Operands { values: operands, written } = &mut self.operands;
        let implied = &mut self.implied;
        let mut uses = Uses { decoded, target, modifiers: &modifiers, operands, written, implied, bytes: None };
        self.flow = match (uses.apply(opcode.rule), opcode.kind) {
            (None, _) => Flow::Unknown,
            (_, Kind::Control(usual)) => effects::flow(decoded, usual),
            _ => Flow::Next,
        };
        let bytes = uses.bytes.map(u32::from);
        self.effect = effects::effect(opcode, &modifiers, written, bytes);
        self.work = effects::work(opcode.kind, &modifiers, self.effect);
        // ptxas pads with loads such as `@!PT LDS RZ, [RZ]`, which never run.
        if self.guard.is_some_and(|guard| guard.predicate.register().is_none()) {
            (self.work, self.effect) = (Work::Control, None);
        }
    }

    pub fn guard(&self) -> Option<Guard> {
        self.guard
    }

    /// `c[0x3][R2+0x10]` is a constant with that bank and offset, and then `R2` at the same position. `RZ` is the
    /// integer 0, and `PT` is 1.
    pub fn operands(&self) -> &[Operand] {
        &self.operands.values
    }

    /// Those that a call passes or overwrites are not among them: no word tells which they are.
    pub fn implied(&self) -> &[RegisterUse] {
        &self.implied
    }

    /// It is [`Flow::Unknown`] if the rules cannot tell which registers are used.
    pub fn flow(&self) -> Flow {
        self.flow
    }

    pub fn work(&self) -> Work {
        self.work
    }

    pub fn effect(&self) -> Option<Effect> {
        self.effect
    }
}

/// Whether there are rules and a hint for it.
pub fn knows(mnemonic: &str) -> bool {
    opcodes::find(mnemonic).is_some()
}

/// What [`Meaning::flow`] would give. Few instructions need to be read for it.
pub fn flow(decoded: &Decoded<'_>) -> Flow {
    let Some(opcode) = opcodes::find(decoded.mnemonic()) else { return Flow::Unknown };
    match opcode.kind {
        Kind::Control(usual) => effects::flow(decoded, usual),
        _ if opcode.rule.may_fail() => Meaning::of(decoded).flow,
        _ => Flow::Next,
    }
}
