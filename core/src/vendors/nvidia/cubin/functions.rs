//! Where the functions of a cubin are, and what it says of their code.

use fatlens_sass::MachineCode;
use fatlens_sass::cubin::{self, Constant, Cubin, Half, IndirectBranch, Parameter, Subroutine};
use hashbrown::HashMap;
use object::elf::{SHT_SYMTAB, STT_FUNC, STT_SECTION};

use super::INFO;
use super::attributes::{self, Attribute, attributes};
use super::kernel::ParameterRecord;
use crate::base::budget::MemoryBudget;
use crate::base::fault::{Fault, partial};
use crate::base::limits::Limits;
use crate::base::location::Span;
use crate::base::prelude::*;
use crate::base::words::inert;
use crate::formats::elf::{Elf, Header, Relocation, Section, Symbol, Symbols};
use crate::report::{Kernel, Name};
use crate::source::{Fields, Space};
use crate::vendors::function::Function;

const TEXT: &[u8] = b".text.";
/// The kinds of relocation that nvdisasm prints as `32@lo` and `32@hi`.
const LOW_HALF: [u32; 2] = [0x38, 0x3e];
const HIGH_HALF: [u32; 2] = [0x39, 0x3f];
/// The kind of relocation that stores a whole address.
pub(super) const ADDRESS: u32 = 2;
/// The start of the name of a function's own bank of literals.
const OWN_CONSTANTS: &[u8] = b".nv.constant2.";

pub struct Functions {
    /// In file order. Each is a whole section, with its subroutines and its padding.
    pub functions: Vec<Function>,
    pub cubin: Cubin,
}

struct Reader<'e> {
    elf: &'e Elf<'e>,
    symbols: &'e Symbols<'e, 'e>,
    memory: &'e MemoryBudget,
    /// The number of each function, by the index of its section.
    numbers: HashMap<u32, usize>,
    /// By the index of the symbol.
    names: HashMap<u32, Arc<str>>,
    cubin: Cubin,
}

/// In file order, which numbers them.
pub(super) fn code_sections<'e>(elf: &'e Elf<'_>) -> Vec<&'e Section> {
    let is_code = |section: &&Section| section.has_bytes() && elf.name_onward(section).starts_with(TEXT);
    let mut code: Vec<&Section> = elf.sections.iter().filter(is_code).collect();
    code.order_by(|section| section.span.offset);
    code
}

impl Functions {
    pub fn read(bytes: &[u8], limits: &Limits) -> Result<Self, Fault> {
        let (space, memory) = (Space::Memory(bytes), MemoryBudget::new(limits));
        let elf = Elf::read(space, Header::read(space)?, limits)?;
        let symbols = elf.symbols(SHT_SYMTAB)?.filter(|_| elf.has_names());
        let symbols = symbols.ok_or_else(|| partial!("it lacks the names of its sections or of its symbols"))?;
        let banks = elf.sections.iter().filter(|section| elf.name_onward(section).starts_with(OWN_CONSTANTS));
        let banks: HashMap<u32, Span> = banks.map(|section| (section.info, section.span)).collect();

        let (code, mut functions) = (code_sections(&elf), Vec::new());
        for (number, section) in code.iter().enumerate() {
            let name = &elf.name(section)?[TEXT.len()..];
            Kernel::charge(&memory, name, "functions")?;
            let end = code.get(number + 1).map_or(u64::MAX, |next| next.span.offset).min(space.size());
            let (address, span) = (MachineCode::address_of(number), section.span.clipped(end));
            let constants = banks.get(&section.index).copied().unwrap_or_default();
            functions.push(Function { name: Name::from_bytes(name), address, span, constants });
        }
        let mut reader = Reader {
            elf: &elf,
            symbols: &symbols,
            memory: &memory,
            numbers: code.iter().map(|section| section.index).zip(0..).collect(),
            names: HashMap::new(),
            cubin: Cubin { sections: code.iter().map(|_| cubin::Section::default()).collect(), constants: Vec::new() },
        };
        reader.read_symbols(&functions)?;
        for section in &elf.sections {
            reader.read_relocations(section)?;
            reader.read_attributes(section)?;
        }
        Ok(Self { functions, cubin: reader.cubin })
    }
}

impl Reader<'_> {
    fn name(&mut self, symbol: &Symbol) -> Result<Arc<str>, Fault> {
        if let Some(name) = self.names.get(&symbol.index) {
            return Ok(name.clone());
        }
        let stored = self.symbols.name(symbol)?;
        Kernel::charge(self.memory, stored, "symbols")?;
        let name: Arc<str> = inert(&String::from_utf8_lossy(stored)).into();
        self.names.insert(symbol.index, name.clone());
        Ok(name)
    }

    /// The number of a bank that belongs to no one function.
    fn bank(&self, section: &Section) -> Option<u16> {
        match *self.elf.name_onward(section).strip_prefix(b".nv.constant")? {
            [digit @ b'1'..=b'9', 0, ..] => Some((digit - b'0').into()),
            _ => None,
        }
    }

    fn read_symbols(&mut self, functions: &[Function]) -> Result<(), Fault> {
        let symbols = self.symbols;
        for symbol in symbols.iter() {
            let (Ok(Some(section)), Ok(offset)) = (self.symbols.section(&symbol), u32::try_from(symbol.value)) else {
                continue;
            };
            if let Some(&number) = self.numbers.get(&section.index).filter(|_| symbol.kind == STT_FUNC) {
                if offset > 0 || self.symbols.name(&symbol)? != functions[number].name.stored().as_bytes() {
                    let name = self.name(&symbol)?;
                    self.cubin.sections[number].subroutines.push(Subroutine { offset, name });
                }
            // Until it is linked, a variable has no place.
            } else if let Some(bank) = self.bank(section)
                && symbol.kind != STT_SECTION
                && !self.elf.header.is_relocatable
            {
                let bytes = offset..offset.saturating_add(symbol.size.try_into().unwrap_or(0));
                let symbol = self.name(&symbol)?;
                self.cubin.constants.push(Constant { bank, bytes, symbol, is_address: false });
            }
        }
        Ok(())
    }

    fn read_relocations(&mut self, table: &Section) -> Result<(), Fault> {
        let Some(patched) = self.elf.section(table.info).filter(|_| table.has_relocations()) else { return Ok(()) };
        let (number, bank) = (self.numbers.get(&patched.index).copied(), self.bank(patched));
        if number.is_none() && bank.is_none() {
            return Ok(());
        }
        for Relocation { offset, kind, symbol, addend } in self.elf.relocations(table)? {
            let (Ok(offset), Some(symbol)) = (u32::try_from(offset), self.symbols.get(symbol)) else { continue };
            let name = self.name(&symbol)?;
            self.memory.charge::<cubin::Relocation>(1, "relocations")?;
            match (number, bank) {
                _ if name.is_empty() => {}
                (Some(number), _) => {
                    let halves = [(LOW_HALF, Half::Low), (HIGH_HALF, Half::High)];
                    let half = halves.into_iter().find(|(kinds, _)| kinds.contains(&kind)).map(|(_, half)| half);
                    let home = self.symbols.section(&symbol).ok().flatten().filter(|_| symbol.value == 0);
                    let section = home.and_then(|home| self.numbers.get(&home.index).copied());
                    let relocation = cubin::Relocation { offset, half, symbol: name, addend, section };
                    self.cubin.sections[number].relocations.push(relocation);
                }
                (_, Some(bank)) if kind == ADDRESS && addend == 0 && !self.elf.header.is_relocatable => {
                    let bytes = offset..offset.saturating_add(8);
                    self.cubin.constants.push(Constant { bank, bytes, symbol: name, is_address: true });
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Damage here only leaves things unnamed. The report has the fault.
    fn read_attributes(&mut self, info: &Section) -> Result<(), Fault> {
        let Some(&number) = self.numbers.get(&info.info).filter(|_| info.kind == INFO) else { return Ok(()) };
        let (section, bytes) =
            (&mut self.cubin.sections[number], self.elf.data(info, "attributes").unwrap_or_default());
        self.memory.charge::<u64>(bytes.len() / 2, "attribute records")?;
        let records = || attributes(&bytes, info.span.offset).flatten();
        let bank = records().find(|record| record.id == attributes::PARAMETER_BANK);
        let base = bank.and_then(|record| Some(u32::from(record.payload(8).ok()?.u16_at(4))));
        for record in records() {
            section.marked.extend(record.instructions());
            match record.id {
                attributes::PARAMETER | attributes::LARGE_PARAMETER => {
                    section.parameters.extend(base.and_then(|base| parameter(&record, base)));
                }
                attributes::ANNOTATIONS => section.spills.extend(record.spills()?),
                attributes::INDIRECT_BRANCH_TARGETS => {
                    section.indirect_branches.extend(indirect_branches(record.payload(0)?));
                }
                _ => {}
            }
        }
        Ok(())
    }
}

fn parameter(record: &Attribute<'_>, base: u32) -> Option<Parameter> {
    let ParameterRecord { ordinal, offset, size } = ParameterRecord::read(record).ok()?;
    Some(Parameter { ordinal, bytes: base + offset?..base + offset? + size })
}

/// Each is its offset, four bytes that are not understood, a count, and as many offsets.
fn indirect_branches(mut bytes: &[u8]) -> impl Iterator<Item = IndirectBranch> {
    core::iter::from_fn(move || {
        let (head, rest) = bytes.split_at_checked(12)?;
        let (targets, rest) = rest.split_at_checked((head.u32_at(8) as usize).checked_mul(4)?)?;
        bytes = rest;
        let mut targets: Vec<u32> = targets.chunks(4).map(|target| target.u32_at(0)).collect();
        targets.order();
        targets.dedup();
        Some(IndirectBranch { offset: head.u32_at(0), targets })
    })
}
