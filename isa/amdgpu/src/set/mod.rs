//! Machine code as an instruction set.

mod addresses;
mod listing;
mod processor;
mod words;

use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::ops::Range;

use fatlens_isa::{Access, Code, Flow, Instruction, InstructionSet, Item, Part, Register, RegisterUse, Skimmed, Value};

use self::addresses::Addresses;
use self::listing::{write_bytes, write_encoding};
pub use self::processor::Processor;
use self::words::{Word, Words};
use crate::line::Line;
use crate::meaning::{self, Meaning, RETURN_ADDRESS, Shape, named_register};
use crate::{Decoded, Operand, Piece, RegisterFile};

/// Working out a meaning takes ten times as long as decoding, and a function uses a few hundred mnemonics.
const MEANINGS_KEPT: usize = 512;
/// With one of these, an atomic gives the former value.
const RETURNING: [&str; 4] = ["glc", "sc0", "th:TH_ATOMIC_RETURN", "th:TH_ATOMIC_NT_RETURN"];

/// The machine code of one code object.
pub struct MachineCode {
    usual: Arc<Processor>,
    /// The functions of the other wave size.
    others: Vec<(Range<u64>, Arc<Processor>)>,
    /// In the order of their addresses.
    labels: Vec<(u64, String)>,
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
    /// `others` are in the order of their addresses. `labels` are the symbols that branches are printed with.
    pub fn new(
        usual: Arc<Processor>,
        others: Vec<(Range<u64>, Arc<Processor>)>,
        mut labels: Vec<(u64, String)>,
    ) -> Self {
        labels.sort();
        labels.dedup_by_key(|(address, _)| *address);
        Self { usual, others, labels }
    }

    fn decoder_at(&self, address: u64) -> &Processor {
        let next = self.others.get(self.others.partition_point(|(range, _)| range.end <= address));
        next.filter(|(range, _)| range.contains(&address)).map_or(&self.usual, |(_, decoder)| decoder)
    }

    fn words<'a>(&'a self, function: Code<'a>) -> Words<'a> {
        Words::new(self.decoder_at(function.address), function)
    }

    /// The symbol that a branch leads to.
    fn label(&self, word: &Word<'_>) -> Option<&str> {
        let target = word.branch_target().filter(|_| !self.labels.is_empty())?;
        Some(&self.labels[self.labels.binary_search_by_key(&target, |(address, _)| *address).ok()?].1)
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
            let target = branch.or(computed);
            visit(Item::Instruction(&Instruction { targets: target.as_slice(), ..instruction }));
        }
    }

    fn skim(&self, function: Code<'_>) -> Skimmed {
        let (mut words, mut found, mut reads_counter) = (self.words(function), Skimmed::default(), false);
        while let Some(word) = words.advance() {
            found.addresses.push(word.address);
            match word.decoded.as_ref().map(Decoded::mnemonic) {
                None => found.unknown += 1,
                Some("s_getpc_b64" | "s_get_pc_i64") => reads_counter = true,
                // It may be a far jump, whose target has to be worked out.
                Some("s_setpc_b64" | "s_set_pc_i64") if reads_counter => return Skimmed::by_opening(self, function),
                Some(name) => found.jump_targets.extend(word.branch_target().filter(|_| name.contains("branch"))),
            }
        }
        found
    }

    fn spell(&self, &Instruction { address, bytes, .. }: &Instruction<'_>, write: &mut dyn FnMut(Part, &str)) {
        if let Some(word) = self.words(Code { address, bytes }).advance() {
            self.spell_word(word, write);
        }
    }

    fn explain(&self, instruction: &Instruction<'_>) -> String {
        meaning::explain(instruction)
    }

    fn encoding(&self, instruction: &Instruction<'_>) -> String {
        let mut line = Line::new();
        write_encoding(instruction.address, instruction.bytes, &mut line);
        line.as_str().into()
    }
}
