//! Symbol tables.

use object::LittleEndian as LE;
use object::elf::{self, SectionType, Sym32, Sym64, SymbolBind, SymbolSection, SymbolType};
use object::read::elf::Sym;

use super::{Elf, Section};
use crate::base::fault::{Fault, malformed};
use crate::base::location::Span;
use crate::base::prelude::*;
use crate::source::Fields;

pub struct Symbols<'e, 'a> {
    elf: &'e Elf<'a>,
    table: Section,
    entries: Cow<'a, [u8]>,
    strings: Cow<'a, [u8]>,
    indexes: Option<Cow<'a, [u8]>>,
}

#[derive(Debug, Clone, Copy)]
pub struct Symbol {
    pub index: u32,
    name: u32,
    pub kind: SymbolType,
    pub binding: SymbolBind,
    pub other: u8,
    section: SymbolSection,
    pub value: u64,
    pub size: u64,
    /// Its entry in the table.
    pub entry: Span,
}

impl<'a> Elf<'a> {
    /// The table of `kind`, `SHT_SYMTAB` or `SHT_DYNSYM`, if there is one.
    pub fn symbols(&self, kind: SectionType) -> Result<Option<Symbols<'_, 'a>>, Fault> {
        let Some(table) = self.of_kind(kind) else { return Ok(None) };
        let offset = table.span.offset;
        let strings =
            self.section(table.link).ok_or_else(|| malformed!(at = offset, "the symbol table {at} has no strings"))?;
        let indexes =
            self.sections.iter().find(|section| section.kind == elf::SHT_SYMTAB_SHNDX && section.link == table.index);
        Ok(Some(Symbols {
            elf: self,
            table: *table,
            entries: self.data(table, "the symbol table")?,
            strings: self.data(strings, "the symbol names")?,
            indexes: indexes.map(|section| self.data(section, "the extended section indexes")).transpose()?,
        }))
    }
}

impl Symbol {
    #[inline(always)]
    fn new<S: Sym<Endian = LE>>(table: &Section, entries: &[S], index: usize) -> Option<Self> {
        let entry = entries.get(index)?;
        Some(Self {
            index: index as u32,
            name: entry.st_name(LE),
            kind: entry.st_type(),
            binding: entry.st_bind(),
            other: entry.st_other().0,
            section: entry.st_shndx(LE),
            value: entry.st_value(LE).into(),
            size: entry.st_size(LE).into(),
            entry: Span::of_records::<S>(table.span.offset + (index * size_of::<S>()) as u64, 1),
        })
    }

    pub fn is_undefined(&self) -> bool {
        self.section == elf::SHN_UNDEF
    }

    /// Where its bytes start in the file, given its section.
    pub fn offset_in(&self, section: &Section) -> Option<u64> {
        section.span.offset.checked_add(self.value.checked_sub(section.address)?)
    }
}

impl<'e> Symbols<'e, '_> {
    #[inline(always)]
    pub fn get(&self, index: u32) -> Option<Symbol> {
        match self.elf.header.is_64 {
            true => Symbol::new(&self.table, self.entries.records::<Sym64<LE>>(), index as usize),
            false => Symbol::new(&self.table, self.entries.records::<Sym32<LE>>(), index as usize),
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = Symbol> {
        (0..).map_while(|index| self.get(index))
    }

    pub fn name(&self, symbol: &Symbol) -> Result<&[u8], Fault> {
        let offset = symbol.entry.offset;
        let onward = self.strings.get(symbol.name as usize..).filter(|onward| !onward.is_empty());
        self.elf.text(
            onward.ok_or_else(|| malformed!(at = offset, "the name of the symbol {at} is outside its table"))?,
            offset,
        )
    }

    /// The section that defines `symbol`, if one does.
    pub fn section(&self, symbol: &Symbol) -> Result<Option<&'e Section>, Fault> {
        let offset = symbol.entry.offset;
        let index = match symbol.section {
            elf::SHN_XINDEX => {
                let entry =
                    self.indexes.as_ref().and_then(|indexes| Span::new(u64::from(symbol.index) * 4, 4).of(indexes));
                entry
                    .ok_or_else(|| malformed!(at = offset, "the extended section indexes end before the symbol {at}"))?
                    .u32_at(0)
            }
            index if index.is_special() => return Ok(None),
            index => index.0.into(),
        };
        self.elf
            .section(index)
            .map(Some)
            .ok_or_else(|| malformed!(at = offset, "the symbol {at} is in section {index}, which is not there"))
    }
}
