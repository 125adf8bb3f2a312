//! The relocations of a 64-bit file.

use object::elf::{SHT_REL, SHT_RELA};

use super::{Elf, Section};
use crate::base::fault::Fault;
use crate::source::Fields;

pub struct Relocation {
    pub offset: u64,
    pub kind: u32,
    /// Its index.
    pub symbol: u32,
    /// 0 if the record has none.
    pub addend: i64,
}

impl Section {
    pub fn has_relocations(&self) -> bool {
        matches!(self.kind, SHT_REL | SHT_RELA)
    }
}

impl<'a> Elf<'a> {
    pub fn relocations(&self, table: &Section) -> Result<impl Iterator<Item = Relocation> + use<'a>, Fault> {
        let (bytes, size) = (self.data(table, "relocations")?, if table.kind == SHT_RELA { 24 } else { 16 });
        Ok((0..bytes.len() / size).map(move |index| {
            let record = &bytes[index * size..][..size];
            let (offset, addend) = (record.u64_at(0), record.u64_at(16).cast_signed());
            Relocation { offset, kind: record.u32_at(8), symbol: record.u32_at(12), addend }
        }))
    }
}
