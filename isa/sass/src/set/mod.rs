//! The code of a cubin as an instruction set.

pub mod cubin;
mod launch;
mod listing;
mod names;
mod schedule;

use alloc::collections::BTreeSet;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;

use fatlens_isa::{
    Access, Code, Convention, Counts, Feature, Flow, Instruction, InstructionSet, Item, Operand, Part, Reference,
    Register, RegisterFile, RegisterUse, Remark, Skimmed, Value,
};

use self::cubin::{Cubin, Relocation, Section};
use self::listing::{write_address, write_bytes};
use self::names::{ConstantRead, Name};
use crate::meaning::{self, Meaning};
use crate::text::write_with;
use crate::{Decoded, Decoder, Word};

/// The machine code of one cubin.
pub struct MachineCode {
    decoder: Arc<Decoder>,
    target: u16,
    cubin: Cubin,
    /// For code that the cubin says nothing of.
    bare: Section,
}

struct Line<'a> {
    address: u64,
    bytes: &'a [u8],
    /// `None` at the end of a section that has no whole number of them.
    word: Option<Word>,
    decoded: Option<Decoded<'a>>,
}

impl Line<'_> {
    /// In its section. It is the address that is printed.
    fn offset(&self) -> u32 {
        self.address as u32
    }

    /// The address of another offset in its section.
    fn beside(&self, offset: u32) -> u64 {
        self.address >> 32 << 32 | u64::from(offset)
    }

    /// Whether it goes where a register says. An address that it names is then only the base of that.
    fn is_indirect(&self, flow: Flow) -> bool {
        // With a test of their own, these are branches.
        let is_tested = || self.decoded.is_some_and(|one| matches!(one.mnemonic(), "RET" | "BRX" | "BRXU"));
        matches!(flow, Flow::Return | Flow::IndirectJump | Flow::IndirectCall) || flow == Flow::Branch && is_tested()
    }

    /// The one that it reads, such as `SR_TID.X`.
    fn special_register(&self) -> Option<RegisterUse> {
        let decoded = self.decoded.filter(|one| matches!(one.mnemonic(), "S2R" | "S2UR" | "CS2R" | "CS2UR"))?;
        let file = RegisterFile::Special(decoded.word.field(72, 8) as u32);
        Some(RegisterUse { register: Register::new(file, 0, 1), access: Access::Read })
    }

    /// A later place that it names without going there, as `BSSY` does. That gets a label too.
    fn mention(&self, flow: Flow) -> Option<u64> {
        let offset = u32::try_from(self.decoded.filter(|_| flow == Flow::Next)?.target()?).ok()?;
        (offset > self.offset()).then(|| self.beside(offset))
    }
}

fn utf8(text: &[u8]) -> &str {
    str::from_utf8(text).unwrap_or_default()
}

impl MachineCode {
    /// `decoder` was made for `target`.
    pub fn new(decoder: Arc<Decoder>, target: u16, mut cubin: Cubin) -> Self {
        cubin.sort();
        Self { decoder, target, cubin, bare: Section::default() }
    }

    /// The address to give the code of the section with this index. All sections start at 0, so their numbers from 1 stand
    /// in the high half, which is never printed.
    pub fn address_of(section: usize) -> u64 {
        (section as u64 + 1) << 32
    }

    fn section(&self, address: u64) -> &Section {
        self.cubin.sections.get(((address >> 32) as usize).wrapping_sub(1)).unwrap_or(&self.bare)
    }

    #[inline(always)]
    fn line<'a>(&'a self, address: u64, bytes: &'a [u8]) -> Line<'a> {
        let word = bytes.try_into().ok().map(Word::from_bytes);
        Line { address, bytes, word, decoded: word.and_then(|word| self.decoder.decode(word, (address as u32).into())) }
    }

    fn lines<'a>(&'a self, function: Code<'a>) -> impl Iterator<Item = Line<'a>> {
        let address = move |index| function.address.wrapping_add((index * Word::SIZE) as u64);
        function.bytes.chunks(Word::SIZE).enumerate().map(move |(index, bytes)| self.line(address(index), bytes))
    }

    /// Appends the text of `line`, without its semicolon.
    #[inline]
    fn write(&self, line: &Line<'_>, text: &mut Vec<u8>) {
        match &line.decoded {
            Some(decoded) => decoded.write(text),
            None => self.spell_unknown(line, &mut |_, piece| text.extend_from_slice(piece.as_bytes())),
        }
    }

    #[cold]
    fn spell_unknown(&self, line: &Line<'_>, write: &mut dyn FnMut(Part, &str)) {
        let mut bytes = Vec::new();
        write_bytes(line.bytes, &mut bytes);
        write(Part::Opcode, ".unknown");
        for piece in line.word.and_then(|word| self.decoder.mnemonic(word)).into_iter().chain([utf8(&bytes)]) {
            write(Part::Space, " ");
            write(Part::Other, piece);
        }
    }

    /// Adds where `line` leads to `targets`. Gives its flow, which its text says is `flow`.
    fn route(&self, line: &Line<'_>, flow: Flow, targets: &mut Vec<u64>) -> Flow {
        let section = self.section(line.address);
        let near = || u32::try_from(line.decoded?.target()?).ok();
        match (flow, section.relocation(line.offset())) {
            _ if line.is_indirect(flow) => {
                targets.extend(section.indirect_targets(line.offset()).iter().map(|&offset| line.beside(offset)));
            }
            (Flow::Call | Flow::Jump | Flow::Branch, Some(relocation)) => {
                let start = relocation.section.map(Self::address_of);
                targets.extend(start.map(|start| start.wrapping_add_signed(relocation.addend)));
            }
            (Flow::Call | Flow::Jump | Flow::Branch, None) if let Some(offset) = near() => {
                targets.push(line.beside(offset));
                // ptxas leaves a long loop by a guarded call that never returns, to a place that is no function.
                let is_guarded = line.decoded.is_some_and(|decoded| decoded.guard().is_some());
                if flow == Flow::Call && is_guarded && offset != 0 && section.subroutine(offset).is_none() {
                    return Flow::Jump;
                }
            }
            _ => {}
        }
        flow
    }

    fn skim_one(&self, function: Code<'_>) -> Skimmed {
        let (section, mut found) = (self.section(function.address), Skimmed::default());
        for line in self.lines(function) {
            found.addresses.push(line.address);
            found.jump_targets.extend(section.subroutine(line.offset()).map(|_| line.address));
            let (flow, before) = (line.decoded.as_ref().map_or(Flow::Unknown, meaning::flow), found.jump_targets.len());
            found.unknown += u64::from(flow == Flow::Unknown);
            if flow != Flow::Next && !self.route(&line, flow, &mut found.jump_targets).ends_block() {
                found.jump_targets.truncate(before);
            }
            found.jump_targets.extend(line.mention(flow));
        }
        found
    }
}

impl InstructionSet for MachineCode {
    fn open(&self, function: Code<'_>, visit: &mut dyn FnMut(Item<'_>)) {
        let (section, mut meaning) = (self.section(function.address), Meaning::default());
        let (mut operands, mut targets, mut mentioned) = (Vec::new(), Vec::new(), BTreeSet::new());
        for line in self.lines(function) {
            if mentioned.remove(&line.address) || section.subroutine(line.offset()).is_some() {
                visit(Item::Label { address: line.address });
            }
            let Some(decoded) = &line.decoded else {
                visit(Item::Instruction(&Instruction::unknown(line.address, line.bytes)));
                continue;
            };
            meaning.read(decoded, self.target);
            targets.clear();
            let flow = self.route(&line, meaning.flow(), &mut targets);
            mentioned.extend(line.mention(flow));
            let is_place = !line.is_indirect(flow) && section.relocation(line.offset()).is_none();
            let placed = |operand: &Operand| match operand.value {
                Value::Target(offset) => match u32::try_from(offset) {
                    Ok(offset) if is_place => Value::Target(line.beside(offset)),
                    _ => Value::Integer(offset.cast_signed()),
                },
                Value::Symbol => line.special_register().map_or(Value::Symbol, Value::Register),
                value => value,
            };
            operands.clear();
            operands.extend(meaning.operands().iter().map(|operand| Operand { value: placed(operand), ..*operand }));
            visit(Item::Instruction(&Instruction {
                guard: meaning.guard(),
                operands: &operands,
                implied: meaning.implied(),
                flow,
                targets: &targets,
                effect: meaning.effect(),
                ..Instruction::new(line.address, line.bytes, decoded.mnemonic(), meaning.work())
            }));
        }
    }

    fn skim(&self, functions: &[Code<'_>]) -> Vec<Skimmed> {
        functions.iter().map(|&function| self.skim_one(function)).collect()
    }

    fn texts(&self, function: Code<'_>, visit: &mut dyn FnMut(u64, &[u8])) -> Counts {
        let (mut counts, mut text) = (Counts::default(), Vec::new());
        for line in self.lines(function) {
            text.clear();
            self.write(&line, &mut text);
            visit(line.address, &text);
            counts.count(line.decoded.is_some());
        }
        counts
    }

    fn references(&self, function: Code<'_>, visit: &mut dyn FnMut(Reference<'_>)) {
        self.find_references(function, visit);
    }

    fn feature(&self, instruction: &Instruction<'_>) -> Option<Feature> {
        let &Instruction { address, bytes, mnemonic, .. } = instruction;
        let is_spill = self.section(address).is_spill(address as u32);
        is_spill.then_some(Feature::Spill).or_else(|| meaning::feature(mnemonic, || self.line(address, bytes).decoded))
    }

    fn spell(&self, instruction: &Instruction<'_>, write: &mut dyn FnMut(Part, &str)) {
        match self.line(instruction.address, instruction.bytes) {
            Line { decoded: Some(decoded), .. } => meaning::spell(&decoded, write),
            line => self.spell_unknown(&line, write),
        }
    }

    fn remarks(&self, instruction: &Instruction<'_>, write: &mut dyn FnMut(Remark, &str)) {
        let (line, mut text) = (self.line(instruction.address, instruction.bytes), Vec::new());
        let Some(word) = line.word else { return };
        let (section, read) = (self.section(line.address), line.decoded.as_ref().and_then(ConstantRead::of));
        let mut flush = |remark, text: &mut Vec<u8>| {
            if !text.is_empty() {
                write(remark, utf8(text));
                text.clear();
            }
        };
        write_with(&mut text, |text| schedule::push(word.schedule(), text));
        flush(Remark::Schedule, &mut text);
        self.names(section, line.offset(), read, |name| {
            if instruction.targets.is_empty() || !matches!(name, Name::Relocated(Relocation { section: Some(_), .. })) {
                text.extend_from_slice(b"; ");
                flush(Remark::Punctuation, &mut text);
                name.write(&mut text, |text| flush(name.remark(), text));
                flush(name.remark(), &mut text);
            }
        });
        if section.is_spill(line.offset()) {
            write(Remark::Punctuation, "; ");
            write(Remark::Spill, if instruction.mnemonic.starts_with("LD") { "refill" } else { "spill" });
        }
    }

    fn label(&self, address: u64) -> Option<&str> {
        self.section(address).subroutine(address as u32).map(|subroutine| &*subroutine.name)
    }

    fn opcode_width(&self) -> Option<usize> {
        Some(16)
    }

    fn explain(&self, instruction: &Instruction<'_>) -> String {
        let line = self.line(instruction.address, instruction.bytes);
        let work = line.decoded.as_ref().map_or_else(|| "A word that fatlens does not know".into(), meaning::explain);
        let Some(word) = line.word else { return work };
        alloc::format!("{}. {}", work.trim_end_matches('.'), schedule::explain(word.schedule()))
    }

    fn register_name(&self, Register { file, first, count }: Register) -> String {
        let letters = match file {
            RegisterFile::Uniform => "UR",
            RegisterFile::Predicate => "P",
            RegisterFile::UniformPredicate => "UP",
            _ => "R",
        };
        let last = (count > 1).then(|| alloc::format!("–{letters}{}", first + count - 1));
        alloc::format!("{letters}{first}{}", last.unwrap_or_default())
    }

    fn is_marked(&self, address: u64) -> bool {
        self.section(address).marked.binary_search(&(address as u32)).is_ok()
    }

    fn convention(&self) -> Convention {
        meaning::CONVENTION
    }

    fn address(&self, address: u64) -> Option<String> {
        let mut text = Vec::new();
        write_address(address as u32, &mut text);
        String::from_utf8(text).ok()
    }

    fn encoding(&self, instruction: &Instruction<'_>) -> String {
        let mut text = Vec::new();
        write_address(instruction.address as u32, &mut text);
        text.extend_from_slice(b": ");
        write_bytes(instruction.bytes, &mut text);
        utf8(&text).into()
    }
}
