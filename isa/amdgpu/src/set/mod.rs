//! Machine code as an instruction set.

mod addresses;
mod code_object;
mod listing;
mod processor;
mod references;
mod skim;
mod stack;
mod words;

use alloc::format;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;

use fatlens_isa::{
    Access, Code, Convention, Counts, Feature, Flow, Instruction, InstructionSet, Item, Part, Reference, Register,
    RegisterUse, Skimmed, Value,
};

use self::addresses::Addresses;
pub use self::code_object::CodeObject;
use self::listing::{write_address, write_bytes, write_encoding};
pub use self::processor::Processor;
use self::skim::Plain;
pub use self::stack::Stack;
use self::words::{Word, Words};
use crate::line::Line;
use crate::meaning::{self, Meaning, RETURN_ADDRESS, Shape, named_register};
use crate::{Operand, Piece, RegisterFile};

/// Working out a meaning takes ten times as long as decoding, and a function uses a few hundred mnemonics.
const MEANINGS_KEPT: usize = 512;
/// With one of these, an atomic gives the former value.
const RETURNING: [&str; 4] = ["glc", "sc0", "th:TH_ATOMIC_RETURN", "th:TH_ATOMIC_NT_RETURN"];

/// The machine code of one code object.
pub struct MachineCode {
    usual: Arc<Processor>,
    object: CodeObject,
}

struct Meanings<'a>(Vec<Option<(&'a str, Shape, Meaning)>>);

impl<'a> Meanings<'a> {
    fn of(&mut self, mnemonic: &'a str, shape: Shape) -> Meaning {
        let slot = &mut self.0[(mnemonic.as_ptr().addr() / 4 + shape.operands) % MEANINGS_KEPT];
        match *slot {
            Some((kept, same, meaning)) if core::ptr::eq(kept, mnemonic) && same == shape => meaning,
            _ => slot.insert((mnemonic, shape, Meaning::of(mnemonic, shape))).2,
        }
    }
}

impl MachineCode {
    /// `usual` reads all but the functions of the other wave size.
    pub fn new(usual: Arc<Processor>, mut object: CodeObject) -> Self {
        object.sort();
        Self { usual, object }
    }

    fn words<'a>(&'a self, function: Code<'a>) -> Words<'a> {
        Words::new(self.object.other(function.address).unwrap_or(&self.usual), function)
    }

    /// The symbol that a branch leads to.
    fn label(&self, word: &Word<'_>) -> Option<&str> {
        self.object.label(word.branch_target()?)
    }

    fn spell_word(&self, word: &Word<'_>, write: &mut dyn FnMut(Part, &str)) {
        let Some(decoded) = &word.decoded else {
            let mut bytes = Line::new();
            write_bytes(word.bytes, &mut bytes);
            return [(Part::Opcode, ".unknown"), (Part::Space, " "), (Part::Other, bytes.as_str())]
                .into_iter()
                .for_each(|(part, text)| write(part, text));
        };
        let label = self.label(word);
        decoded.spell(&mut |piece, text| match piece {
            Piece::Mnemonic => write(Part::Opcode, text),
            Piece::Operand(index) => {
                let is_branch = matches!(decoded.operands().get(index), Some(Operand::Branch(_)));
                write(Part::Operand(index), label.filter(|_| is_branch).unwrap_or(text));
            }
            Piece::Space => write(Part::Space, text),
            Piece::Other => write(Part::Other, text),
        });
    }
}

fn value(operand: Operand, access: Access, target: Option<u64>) -> Value {
    use fatlens_isa::RegisterFile::{Accumulator, General, Trap, Uniform};
    let used = |register| Value::Register(RegisterUse { register, access });
    match operand {
        Operand::Registers { file, first, count } => {
            let file = match file {
                RegisterFile::Vector => General,
                RegisterFile::Accumulator => Accumulator,
                RegisterFile::Scalar => Uniform,
                RegisterFile::Trap => Trap,
            };
            used(Register::new(file, first, count.into()))
        }
        Operand::Named(name) => named_register(name.text()).map_or(Value::Symbol, used),
        Operand::Integer(number) => Value::Integer(number),
        Operand::Literal(bits) => Value::Integer(bits.cast_signed()),
        Operand::Float(number) => {
            number.text().parse().map_or(Value::Symbol, |number: f64| Value::Float(number.to_bits()))
        }
        Operand::Branch(_) => target.map_or(Value::Symbol, Value::Target),
        Operand::Other => Value::Symbol,
    }
}

impl InstructionSet for MachineCode {
    fn open(&self, function: Code<'_>, visit: &mut dyn FnMut(Item<'_>)) {
        let (mut meanings, mut addresses) = (Meanings(alloc::vec![None; MEANINGS_KEPT]), Addresses::default());
        let (mut words, mut operands, mut implied) = (self.words(function), Vec::new(), Vec::new());
        let mut stack = self.object.stack(function.address);
        while let Some(word) = words.advance() {
            let Some(decoded) = &word.decoded else {
                addresses.forget();
                visit(Item::Instruction(&Instruction::unknown(word.address, word.bytes)));
                continue;
            };
            let (mnemonic, all, branch) = (decoded.mnemonic(), decoded.operands(), word.branch_target());
            let is_memory = !mnemonic.starts_with("v_") && (!mnemonic.starts_with("s_") || mnemonic.contains("atomic"));
            let has = |flag| is_memory && decoded.has_modifier(flag);
            let returns = mnemonic.contains("atomic") && RETURNING.into_iter().any(has);
            let shape = |operands| Shape { operands, has_lds_flag: has("lds"), returns };
            // The halves of a dual instruction each have a result.
            let split = decoded.second().map_or(all.len(), |(_, first)| first);
            let meaning = meanings.of(mnemonic, shape(split));
            let second = decoded.second().map(|(other, _)| meanings.of(other, shape(all.len() - split)));
            let access = |index: usize| {
                second
                    .filter(|_| index >= split)
                    .map_or_else(|| meaning.access(index), |other| other.access(index - split))
            };
            operands.clear();
            operands.extend(
                all.iter()
                    .enumerate()
                    .map(|(index, &one)| fatlens_isa::Operand::new(index as u16, value(one, access(index), branch))),
            );
            implied.clear();
            implied.extend(meaning.implied().chain(second.iter().flat_map(Meaning::implied)));

            let mut instruction = Instruction {
                operands: &operands,
                implied: &implied,
                flow: meaning.flow,
                effect: meaning.effect,
                ..Instruction::new(word.address, word.bytes, mnemonic, meaning.work)
            };
            let (computed, source) =
                (addresses.step(&instruction, branch), operands.last().and_then(fatlens_isa::Operand::register));
            let is_inside = |target: u64| target.wrapping_sub(function.address) < function.bytes.len() as u64;
            instruction.flow = match (meaning.flow, computed) {
                (Flow::IndirectCall, Some(_)) => Flow::Call,
                // A jump too far for a branch, or else a call that does not come back here.
                (Flow::IndirectJump, Some(target)) if is_inside(target) => Flow::Jump,
                (Flow::IndirectJump, None) if source.is_some_and(|used| used.register == RETURN_ADDRESS) => {
                    Flow::Return
                }
                (flow, _) => flow,
            };
            stack = stack.and_then(|stack| stack.after(&instruction));
            if let Some(effect) = stack.and_then(|stack| stack.effect(&instruction)) {
                (instruction.effect, instruction.work) = (Some(effect), effect.work());
            }
            let target = branch.or(computed);
            visit(Item::Instruction(&Instruction { targets: target.as_slice(), ..instruction }));
        }
    }

    fn skim(&self, functions: &[Code<'_>]) -> Vec<Skimmed> {
        let mut plain = Plain::new();
        functions.iter().map(|&function| self.skim_one(function, &mut plain)).collect()
    }

    fn texts(&self, function: Code<'_>, visit: &mut dyn FnMut(u64, &[u8])) -> Counts {
        let (mut words, mut counts, mut text) = (self.words(function), Counts::default(), String::new());
        while let Some(word) = words.advance() {
            self.set_text(word, &mut text);
            visit(word.address, text.as_bytes());
            counts.count(word.decoded.is_some());
        }
        counts
    }

    fn references(&self, function: Code<'_>, visit: &mut dyn FnMut(Reference<'_>)) {
        self.find_references(function, visit);
    }

    fn feature(&self, instruction: &Instruction<'_>) -> Option<Feature> {
        meaning::feature(instruction)
    }

    fn spell(&self, &Instruction { address, bytes, .. }: &Instruction<'_>, write: &mut dyn FnMut(Part, &str)) {
        if let Some(word) = self.words(Code { address, bytes }).advance() {
            self.spell_word(word, write);
        }
    }

    fn explain(&self, instruction: &Instruction<'_>) -> String {
        meaning::explain(instruction)
    }

    fn register_name(&self, Register { file, first, count }: Register) -> String {
        let letter = match file {
            fatlens_isa::RegisterFile::Uniform => 's',
            fatlens_isa::RegisterFile::Accumulator => 'a',
            _ => 'v',
        };
        if count == 1 { format!("{letter}{first}") } else { format!("{letter}[{first}:{}]", first + count - 1) }
    }

    /// LLVM's.
    fn convention(&self) -> Convention {
        use fatlens_isa::RegisterFile::{General, Uniform};
        const OVERWRITTEN: &[Register] = &[Register::new(General, 0, 40), Register::new(Uniform, 4, 26)];
        Convention { overwritten: OVERWRITTEN, ..Convention::default() }
    }

    fn address(&self, address: u64) -> Option<String> {
        let mut line = Line::new();
        write_address(address, &mut line);
        Some(line.as_str().into())
    }

    fn encoding(&self, instruction: &Instruction<'_>) -> String {
        let mut line = Line::new();
        write_encoding(instruction.address, instruction.bytes, &mut line);
        line.as_str().into()
    }
}
