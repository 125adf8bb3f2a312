//! What a decoder implements.

use alloc::string::String;
use alloc::vec::Vec;

use crate::{Flow, Instruction, Value};

/// The bytes of one function: machine code, or text. The address of text is its offset in its module.
#[derive(Debug, Clone, Copy)]
pub struct Code<'a> {
    pub address: u64,
    pub bytes: &'a [u8],
}

pub trait InstructionSet: Send + Sync {
    /// Visits what `function` holds, in the order of its addresses. Any bytes are accepted: a word that is no
    /// instruction is an [`Instruction::unknown`].
    fn open(&self, function: Code<'_>, visit: &mut dyn FnMut(Item<'_>));

    /// What [`Self::open`] would tell of where instructions are. A whole image is skimmed before any of it is shown, so a
    /// decoder should have a quicker way.
    fn skim(&self, function: Code<'_>) -> Skimmed {
        Skimmed::by_opening(self, function)
    }

    /// Writes an instruction that [`Self::open`] gave, piece by piece. The pieces, joined, are the vendor's text.
    fn spell(&self, instruction: &Instruction<'_>, write: &mut dyn FnMut(Part, &str));

    /// Writes what is known of it that the vendor's text leaves out, piece by piece. Its targets are named elsewhere.
    fn remarks(&self, _: &Instruction<'_>, _: &mut dyn FnMut(Remark, &str)) {}

    /// The name of an [`Item::Label`] in machine code.
    fn label(&self, _address: u64) -> Option<&str> {
        None
    }

    /// How many columns most of its opcodes fit in, if they are short.
    fn opcode_width(&self) -> Option<usize> {
        None
    }

    /// One line on what it does.
    fn explain(&self, instruction: &Instruction<'_>) -> String;

    /// Its address and bytes, as the vendor's tool shows them. Text has none.
    fn encoding(&self, _: &Instruction<'_>) -> String {
        String::new()
    }
}

/// Enough of a function to number its lines.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Skimmed {
    /// Of each instruction, in order.
    pub addresses: Vec<u64>,
    /// Where its jumps and branches lead, and its labels stand.
    pub jump_targets: Vec<u64>,
    /// How many words are no known instruction.
    pub unknown: u64,
}

impl Skimmed {
    pub fn by_opening(set: &(impl InstructionSet + ?Sized), function: Code<'_>) -> Self {
        let mut found = Self::default();
        set.open(function, &mut |item| match item {
            Item::Instruction(instruction) => {
                found.addresses.push(instruction.address);
                found.jump_targets.extend(instruction.jump_targets());
                found.unknown += u64::from(instruction.flow == Flow::Unknown);
            }
            Item::Label { address } => found.jump_targets.push(address),
            Item::Mention { .. } => {}
        });
        found
    }
}

/// Machine code has instructions, and may have labels.
#[derive(Debug, Clone, Copy)]
pub enum Item<'a> {
    Instruction(&'a Instruction<'a>),
    /// The name at this address starts a block, whether or not a jump leads there.
    Label {
        address: u64,
    },
    /// A name outside any instruction: a parameter where it is declared, or an entry of a jump table.
    Mention {
        address: u64,
        value: Value,
    },
}

/// What a piece of an instruction's text is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Part {
    /// The mnemonic and its modifiers, in one piece or several.
    Opcode,
    /// A piece of the opcode that makes it work on a vector or on packed values.
    PackedModifier,
    /// The predicate of the guard.
    Guard,
    /// All or some of the operand with this index in [`Instruction::operands`].
    Operand(usize),
    Space,
    Comment,
    /// Punctuation and flags.
    Other,
}

/// What a piece of the remarks on an instruction is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Remark {
    /// What the compiler tells the scheduler.
    Schedule,
    /// The parameter that it reads.
    Parameter,
    /// What it reads of the launch, such as `blockDim.x`.
    LaunchValue,
    /// A symbol that an operand stands for, or the text around one.
    Symbol,
    Punctuation,
}
