//! ELF files, by ranged reads. Hosts and all three vendors' images use it.

mod dynamic;
mod header;
mod host;
mod notes;
mod relocations;
mod symbols;

use core::cell::Cell;

use object::LittleEndian as LE;
use object::elf::{self, SectionHeader32, SectionHeader64, SectionType};
use object::read::elf::SectionHeader;

pub use dynamic::LibraryName;
pub use header::{HEADER, Header, MAGIC, gpu_kind};
pub use host::READER;
pub use notes::{Note, notes};
pub use relocations::Relocation;
pub use symbols::{Symbol, Symbols};

use crate::base::fault::{Fault, capacity, malformed};
use crate::base::limits::{Limit, Limits};
use crate::base::location::Span;
use crate::base::prelude::*;
use crate::source::{Fields, Space, until_nul};

/// In a relocatable cubin, global and shared variables have types of their own that hold no file bytes.
const CUDA_NOBITS: [SectionType; 3] = [SectionType(0x7000_0007), SectionType(0x7000_0009), SectionType(0x7000_000a)];

#[derive(Debug, Clone, Copy)]
pub struct Section {
    pub index: u32,
    name: u32,
    pub kind: SectionType,
    pub flags: u64,
    pub address: u64,
    pub span: Span,
    pub link: u32,
    pub info: u32,
    /// Its entry in the section table.
    pub header: Span,
}

impl Section {
    pub fn has_bytes(&self) -> bool {
        self.index != 0 && self.kind != elf::SHT_NOBITS && !CUDA_NOBITS.contains(&self.kind)
    }
}

fn read_sections<S: SectionHeader<Endian = LE>>(
    space: Space<'_>,
    header: &Header,
    limits: &Limits,
) -> Result<Vec<Section>, Fault> {
    if usize::from(header.section_entry_size) != size_of::<S>() {
        return Err(malformed!(
            at = 0,
            "the ELF header {at} gives section headers {} bytes",
            header.section_entry_size
        ));
    }
    // Section 0 holds a count that does not fit the header.
    let first: S = space.read_record(header.section_table, "the section table")?;
    let count = if header.section_count == 0 { first.sh_size(LE).into() } else { header.section_count.into() };
    let table = Span::of_records::<S>(header.section_table, count);
    space.require(table, "the section table")?;
    limits.check_at(Limit::Sections, count, "the count of sections", table.offset)?;
    let section = |(index, entry): (usize, &S)| Section {
        index: index as u32,
        name: entry.sh_name(LE),
        kind: entry.sh_type(LE),
        flags: entry.sh_flags(LE).0,
        address: entry.sh_addr(LE).into(),
        span: Span::new(entry.sh_offset(LE).into(), entry.sh_size(LE).into()),
        link: entry.sh_link(LE),
        info: entry.sh_info(LE),
        header: Span::of_records::<S>(table.offset + (index * size_of::<S>()) as u64, 1),
    };
    Ok(space.read(table, "the section table")?.records().iter().enumerate().map(section).collect())
}

pub struct Elf<'a> {
    pub header: Header,
    pub sections: Vec<Section>,
    pub space: Space<'a>,
    names: Option<Cow<'a, [u8]>>,
    limits: Limits,
    /// Bytes that may still be read or copied. It stops sections and names that overlap from multiplying the work.
    budget: Cell<u64>,
}

impl<'a> Elf<'a> {
    /// A file with no section table has no sections. One whose table cannot be read is a fault.
    pub fn read(space: Space<'a>, header: Header, limits: &Limits) -> Result<Self, Fault> {
        let budget = Cell::new(space.size().saturating_mul(8).saturating_add(1 << 20));
        let mut elf = Self { header, sections: Vec::new(), space, names: None, limits: *limits, budget };
        if header.section_table == 0 {
            return Ok(elf);
        }
        elf.sections = match header.is_64 {
            true => read_sections::<SectionHeader64<LE>>(space, &header, limits)?,
            false => read_sections::<SectionHeader32<LE>>(space, &header, limits)?,
        };
        let names_index = match header.names_index {
            elf::SHN_XINDEX => elf.sections.first().map_or(0, |first| first.link),
            index => index.0.into(),
        };
        elf.names = elf.section(names_index).and_then(|names| elf.data(names, "the section names").ok());
        Ok(elf)
    }

    pub fn has_names(&self) -> bool {
        self.names.is_some()
    }

    pub fn section(&self, index: u32) -> Option<&Section> {
        self.sections.get(index as usize).filter(|_| index != 0)
    }

    /// The section's name and all that follows it in the table. Testing how it starts costs nothing.
    pub fn name_onward(&self, section: &Section) -> &[u8] {
        self.names.as_ref().and_then(|names| names.get(section.name as usize..)).unwrap_or_default()
    }

    pub fn name(&self, section: &Section) -> Result<&[u8], Fault> {
        self.text(self.name_onward(section), section.header.offset)
    }

    pub fn is_named(&self, section: &Section, name: &str) -> bool {
        self.name_onward(section).strip_prefix(name.as_bytes()).is_some_and(|rest| rest.u8_at(0) == 0)
    }

    pub fn named(&self, name: &str) -> Option<&Section> {
        self.sections.iter().find(|section| self.is_named(section, name))
    }

    /// `None` without the names of sections.
    pub fn has_line_table(&self) -> Option<bool> {
        self.has_names().then(|| self.named(".debug_line").is_some_and(|section| section.span.size > 0))
    }

    pub fn of_kind(&self, kind: SectionType) -> Option<&Section> {
        self.sections.iter().find(|section| section.kind == kind)
    }

    fn charge(&self, bytes: u64) -> Result<(), Fault> {
        let left = self.budget.get().checked_sub(bytes);
        self.budget.set(left.unwrap_or(0));
        left.map(drop)
            .ok_or_else(|| capacity!("its sections or names overlap so much that reading them would multiply the work"))
    }

    /// The C string at the start of `onward`, which the record at `offset` refers to.
    fn text<'t>(&self, onward: &'t [u8], offset: u64) -> Result<&'t [u8], Fault> {
        self.charge(1)?;
        let text = until_nul(onward);
        self.charge(text.len() as u64)?;
        self.limits.check_at(Limit::NameBytes, text.len() as u64, "the length of the name", offset)?;
        Ok(text)
    }

    pub fn data(&self, section: &Section, what: &str) -> Result<Cow<'a, [u8]>, Fault> {
        self.space.require(section.span, what)?;
        self.charge(section.span.size)?;
        self.limits.check(Limit::ImageBytes, section.span.size, format_args!("the size of {what}"))?;
        self.space.read(section.span, what)
    }

    /// The length of the file: the furthest end of its two tables and of the sections that have bytes.
    pub fn extent(&self) -> u64 {
        let sections = self.sections.iter().filter(|section| section.has_bytes()).map(|section| section.span);
        let tables = [self.header.span, self.header.segment_table]
            .into_iter()
            .chain(self.sections.last().map(|last| last.header));
        sections.chain(tables).filter(|span| span.size > 0).map(Span::end).max().unwrap_or(0)
    }
}
