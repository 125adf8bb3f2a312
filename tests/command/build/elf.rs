//! A 64-bit ELF file with sections and no segments.

use super::{padded, zeros};

pub const PROGBITS: u32 = 1;
pub const NOTE: u32 = 7;
pub const SYMTAB_SHNDX: u32 = 18;
const SYMTAB: u32 = 2;
const STRTAB: u32 = 3;
const HEADER_BYTES: usize = 64;
const FIRST_RESERVED_INDEX: u32 = 0xff00;
const EXTENDED_INDEX: u16 = 0xffff;

#[derive(Default)]
pub struct Elf {
    pub os_abi: u8,
    pub abi_version: u8,
    pub file_type: u16,
    pub machine: u16,
    pub flags: u32,
    /// From index 1. The table of their names is added last.
    pub sections: Vec<Section>,
    pub lacks_section_names: bool,
}

#[derive(Clone, Default)]
pub struct Section {
    pub name: String,
    pub kind: u32,
    pub address: u64,
    pub link: u32,
    pub info: u32,
    pub entry_size: u64,
    pub data: Vec<u8>,
}

/// A global symbol.
pub struct Symbol {
    pub name: String,
    pub kind: SymbolKind,
    pub other: u8,
    pub section: u32,
    pub value: u64,
    pub size: u64,
}

#[derive(Clone, Copy)]
pub enum SymbolKind {
    Object = 1,
    Function = 2,
}

impl Section {
    pub fn new(name: &str, kind: u32, data: Vec<u8>) -> Self {
        Self { name: name.into(), kind, data, ..Self::default() }
    }

    fn header(&self, name: u32, offset: u64, size: u64) -> Vec<u8> {
        bytes![name, self.kind, 0u64, self.address, offset, size, self.link, self.info, 4u64, self.entry_size]
    }
}

impl Elf {
    /// An x86-64 shared library.
    pub fn host(sections: impl Into<Vec<Section>>) -> Self {
        Self { file_type: 3, machine: 62, sections: sections.into(), ..Self::default() }
    }

    /// Returns the section's index.
    pub fn add(&mut self, section: Section) -> u32 {
        self.sections.push(section);
        self.sections.len() as u32
    }

    pub fn section(&mut self, name: &str) -> &mut Section {
        self.sections.iter_mut().find(|section| section.name == name).unwrap()
    }

    /// Adds `.strtab`, `.symtab` and, if a symbol needs it, `.symtab_shndx`. Returns the index of `.symtab`.
    pub fn add_symbols(&mut self, symbols: &[Symbol]) -> u32 {
        let (mut names, mut table, mut indexes) = (zeros(1), zeros(24), zeros(4));
        for symbol in symbols {
            let (info, section) = (0x10 | symbol.kind as u8, short_index(symbol.section));
            table.extend(bytes![names.len() as u32, info, symbol.other, section, symbol.value, symbol.size]);
            names.extend(bytes![symbol.name, 0u8]);
            indexes.extend(bytes![symbol.section]);
        }
        let link = self.add(Section::new(".strtab", STRTAB, names));
        let link = self.add(Section { link, info: 1, entry_size: 24, ..Section::new(".symtab", SYMTAB, table) });
        if symbols.iter().any(|symbol| symbol.section >= FIRST_RESERVED_INDEX) {
            self.add(Section { link, entry_size: 4, ..Section::new(".symtab_shndx", SYMTAB_SHNDX, indexes) });
        }
        link
    }

    pub fn bytes(&self) -> Vec<u8> {
        let mut sections = self.sections.clone();
        sections.push(Section::new(".shstrtab", STRTAB, Vec::new()));
        let names = sections.iter().flat_map(|section| bytes![0u8, section.name]).chain([0]).collect();
        sections.last_mut().unwrap().data = names;

        // Counts that do not fit the header go in section 0.
        let count = sections.len() as u32 + 1;
        let names_index = if self.lacks_section_names { 0 } else { count - 1 };
        let overflow = |number: u32| if number >= FIRST_RESERVED_INDEX { number } else { 0 };
        let mut table =
            Section { link: overflow(names_index), ..Section::default() }.header(0, 0, overflow(count).into());

        let (mut body, mut name) = (Vec::new(), 1);
        for section in &sections {
            table.extend(section.header(name, (HEADER_BYTES + body.len()) as u64, section.data.len() as u64));
            body.extend(padded(section.data.clone(), 8));
            name += section.name.len() as u32 + 1;
        }
        let identity = bytes!["\x7fELF\x02\x01\x01", self.os_abi, self.abi_version, zeros(7)];
        let table_offset = (HEADER_BYTES + body.len()) as u64;
        let start = bytes![identity, self.file_type, self.machine, 1u32, zeros(16), table_offset, self.flags];
        let short_count = (count - overflow(count)) as u16;
        bytes![start, HEADER_BYTES as u16, zeros(4), 64u16, short_count, short_index(names_index), body, table]
    }
}

fn short_index(index: u32) -> u16 {
    if index >= FIRST_RESERVED_INDEX { EXTENDED_INDEX } else { index as u16 }
}

pub fn with_section_table_past_the_end(mut elf: Vec<u8>) -> Vec<u8> {
    let past = elf.len() as u64 + 4096;
    elf[40..48].copy_from_slice(&past.to_le_bytes());
    elf
}
