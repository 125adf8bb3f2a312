//! What a decoder implements.

use alloc::string::String;
use alloc::vec::Vec;

use crate::{Counts, Feature, Flow, Instruction, Register, Value};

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

    /// What [`Self::open`] would tell of where the instructions of each function are. A whole image is skimmed before
    /// any of it is shown, so a decoder should have a quicker way.
    fn skim(&self, functions: &[Code<'_>]) -> Vec<Skimmed> {
        functions.iter().map(|&function| Skimmed::by_opening(self, function)).collect()
    }

    /// Visits the address and the text of each instruction, on one line and without comments, for a search.
    fn texts(&self, function: Code<'_>, visit: &mut dyn FnMut(u64, &[u8])) -> Counts {
        let (mut counts, mut text) = (Counts::default(), String::new());
        self.open(function, &mut |item| {
            let Item::Instruction(instruction) = item else { return };
            text.clear();
            self.spell(instruction, &mut |part, piece| match part {
                Part::Space | Part::Comment => text.extend((!text.ends_with(' ')).then_some(' ')),
                _ => text.push_str(piece),
            });
            visit(instruction.address, text.trim_matches([' ', ';']).as_bytes());
            counts.count(instruction.flow != Flow::Unknown);
        });
        counts
    }

    /// Visits, in order, the instructions whose bits change when something outside `function` moves.
    fn references(&self, _function: Code<'_>, _: &mut dyn FnMut(Reference<'_>)) {}

    fn feature(&self, _: &Instruction<'_>) -> Option<Feature> {
        None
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

    /// As the vendor's tool shows it. Text has none.
    fn address(&self, _: u64) -> Option<String> {
        None
    }

    /// Its address and bytes, likewise.
    fn encoding(&self, _: &Instruction<'_>) -> String {
        String::new()
    }

    /// For a run of physical registers, which no one operand need name.
    fn register_name(&self, _: Register) -> String {
        String::new()
    }

    /// Whether the file points out the instruction at this address. The vendor's live ranges start a new stretch there.
    fn is_marked(&self, _address: u64) -> bool {
        false
    }

    fn convention(&self) -> Convention {
        Convention::default()
    }
}

/// What calls do with registers that they do not name.
#[derive(Debug, Clone, Copy, Default)]
pub struct Convention {
    /// It is always in use.
    pub stack_pointer: Option<Register>,
    /// What a callee outside the function reads, whatever its arguments. No word tells which those are.
    pub read: &'static [Register],
    /// What it may overwrite.
    pub overwritten: &'static [Register],
    /// Whether every caller has all of those, so that they count as used at a call.
    pub is_reserved: bool,
}

/// An instruction that holds the place of a symbol.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Reference<'a> {
    pub address: u64,
    /// The bits that hold the place, of the sixteen bytes at `address`.
    pub mask: u128,
    /// Empty if the file does not name it.
    pub symbol: &'a str,
    /// From the start of the symbol.
    pub offset: i64,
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
    /// That the file marks it as a spill or a refill.
    Spill,
    Punctuation,
}
