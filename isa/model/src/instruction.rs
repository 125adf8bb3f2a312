//! One instruction.

use serde::{Deserialize, Serialize};

use crate::{Effect, Operand, Part, RegisterUse, Work};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Instruction<'a> {
    pub address: u64,
    pub bytes: &'a [u8],
    /// Without modifiers: `ld`, `LDG`, `v_add_f32`.
    pub mnemonic: &'a str,
    pub guard: Option<Guard>,
    /// In the order in which they are written.
    pub operands: &'a [Operand],
    /// The registers that it uses without naming them.
    pub implied: &'a [RegisterUse],
    pub flow: Flow,
    /// Where it jumps to or what it calls, as far as that is known.
    pub targets: &'a [u64],
    pub work: Work,
    pub effect: Option<Effect>,
    /// Its place in the source, and then the calls that it was inlined at, innermost first.
    pub source: &'a [SourcePoint],
}

/// The instruction runs only in the threads where the predicate holds, or where it fails if negated.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Guard {
    pub predicate: Operand,
    pub is_negated: bool,
}

/// Where a thread goes after an instruction that its guard lets run.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Flow {
    Next,
    Jump,
    /// To its target or to the next instruction, by a test of its own.
    Branch,
    /// To an address that a register holds or picks.
    IndirectJump,
    Call,
    IndirectCall,
    Return,
    Exit,
    /// The word was not understood. It may use any register, and is taken to go on to the next.
    Unknown,
}

impl Flow {
    /// A call comes back, and so ends none.
    pub fn ends_block(self) -> bool {
        matches!(self, Self::Jump | Self::Branch | Self::IndirectJump | Self::Return | Self::Exit)
    }
}

/// A line of a source file, which is known by its number in the module.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct SourceLine {
    pub file: u32,
    pub line: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct SourcePoint {
    pub at: SourceLine,
    pub column: u32,
}

impl<'a> Instruction<'a> {
    /// One that uses nothing and goes on to the next, for a decoder to fill in.
    pub const fn new(address: u64, bytes: &'a [u8], mnemonic: &'a str, work: Work) -> Self {
        Self {
            address,
            bytes,
            mnemonic,
            guard: None,
            operands: &[],
            implied: &[],
            flow: Flow::Next,
            targets: &[],
            work,
            effect: None,
            source: &[],
        }
    }

    /// A word that the decoder does not know.
    pub const fn unknown(address: u64, bytes: &'a [u8]) -> Self {
        Self { flow: Flow::Unknown, ..Self::new(address, bytes, ".unknown", Work::Unknown) }
    }

    /// Its targets, unless it is a call.
    pub fn jump_targets(&self) -> &'a [u64] {
        if self.flow.ends_block() { self.targets } else { &[] }
    }

    /// Whether the instruction after it can run next.
    pub fn falls_through(&self) -> bool {
        !self.flow.ends_block() || self.flow == Flow::Branch || self.guard.is_some()
    }

    /// The operand that a piece of its text stands for.
    pub fn operand(&self, part: Part) -> Option<Operand> {
        match part {
            Part::Guard => self.guard.map(|guard| guard.predicate),
            Part::Operand(index) => self.operands.get(index).copied(),
            _ => None,
        }
    }

    /// Every register that it reads or writes, with the part that names it. The opcode names the implied ones.
    pub fn registers(&self) -> impl Iterator<Item = (Part, RegisterUse)> + use<'a> {
        let implied = self.implied.iter().map(|&used| (Part::Opcode, used));
        let guard = self.guard.and_then(|guard| Some((Part::Guard, guard.predicate.register()?)));
        let named = |(index, operand): (usize, &Operand)| Some((Part::Operand(index), operand.register()?));
        implied.chain(guard).chain(self.operands.iter().enumerate().filter_map(named))
    }
}
