//! The import, delay-import and export tables of a PE image.

use core::cell::Cell;

use object::pe::{
    self, ImageDataDirectory, ImageDelayloadDescriptor, ImageExportDirectory, ImageImportDescriptor,
    ImageOptionalHeader32, ImageOptionalHeader64, ImageThunkData32, ImageThunkData64,
};
use object::read::pe::{ImageOptionalHeader, ImageThunkData};
use object::{LittleEndian as LE, Pod};

use super::{Headers, Section};
use crate::base::fault::{Fault, capacity, malformed};
use crate::base::limits::{Limit, Limits};
use crate::base::location::Span;
use crate::base::prelude::*;
use crate::source::{Fields, Space, until_nul};

const LONGEST_NAME: u64 = 512;
/// A symbol's name follows its hint.
const HINT_SIZE: u64 = 2;

pub struct Image<'a> {
    space: Space<'a>,
    /// By address.
    pub sections: Vec<Section>,
    is_64: bool,
    directories: Vec<ImageDataDirectory>,
    /// It stops descriptors that share a table from multiplying the work.
    reads_left: Cell<u64>,
}

pub enum Import<'a> {
    Library {
        name: &'a str,
        is_delayed: bool,
    },
    /// One that is imported by its ordinal is named as `#7`.
    Symbol {
        name: &'a str,
        library: &'a str,
    },
}

type Visitor<'v> = &'v mut dyn FnMut(Import<'_>);

/// The addresses of a library's name and of the list of its symbols.
struct Descriptor {
    name: u32,
    symbols: u32,
}

impl<'a> Image<'a> {
    pub fn new(space: Space<'a>, headers: &Headers, limits: &Limits) -> Result<Self, Fault> {
        fn directories<H: ImageOptionalHeader>(optional: &[u8]) -> Vec<ImageDataDirectory> {
            let count = optional.record_at::<H>(0).number_of_rva_and_sizes();
            optional.get(size_of::<H>()..).unwrap_or_default().records().iter().take(count as usize).copied().collect()
        }
        let mut sections = headers.sections(space, limits)?;
        sections.order_by(|section| section.address);
        let optional = space.read(headers.optional, "the optional header")?;
        let is_64 = optional.u16_at(0) == pe::IMAGE_NT_OPTIONAL_HDR64_MAGIC;
        let directories = match is_64 {
            true => directories::<ImageOptionalHeader64>(&optional),
            false => directories::<ImageOptionalHeader32>(&optional),
        };
        Ok(Self { space, sections, is_64, directories, reads_left: limits.entries.into() })
    }

    pub fn each_import(&self, visit: Visitor<'_>) -> Result<(), Fault> {
        self.each_library(pe::IMAGE_DIRECTORY_ENTRY_IMPORT, visit, |entry: ImageImportDescriptor| {
            // Before loading, the address table holds the same as the lookup table, and some linkers write only it.
            let lookup_table = Some(entry.original_first_thunk.get(LE)).filter(|&address| address != 0);
            Descriptor { name: entry.name.get(LE), symbols: lookup_table.unwrap_or(entry.first_thunk.get(LE)) }
        })?;
        self.each_library(pe::IMAGE_DIRECTORY_ENTRY_DELAY_IMPORT, visit, |entry: ImageDelayloadDescriptor| Descriptor {
            name: entry.dll_name_rva.get(LE),
            symbols: entry.import_name_table_rva.get(LE),
        })
    }

    /// The name that its export table gives it.
    pub fn own_name(&self) -> Option<String> {
        let exports: ImageExportDirectory = self.record(self.directory(pe::IMAGE_DIRECTORY_ENTRY_EXPORT)?).ok()?;
        self.text(exports.name.get(LE).into()).ok()
    }

    fn directory(&self, index: usize) -> Option<u64> {
        Some(self.directories.get(index)?.virtual_address.get(LE).into()).filter(|&address| address != 0)
    }

    fn each_library<D: Pod>(
        &self,
        directory: usize,
        visit: Visitor<'_>,
        describe: fn(D) -> Descriptor,
    ) -> Result<(), Fault> {
        let Some(mut address) = self.directory(directory) else { return Ok(()) };
        loop {
            let Descriptor { name, symbols } = describe(self.record(address)?);
            if name == 0 {
                return Ok(());
            }
            let name = &self.text(name.into())?;
            visit(Import::Library { name, is_delayed: directory == pe::IMAGE_DIRECTORY_ENTRY_DELAY_IMPORT });
            match self.is_64 {
                _ if symbols == 0 => {}
                true => self.each_symbol::<ImageThunkData64>(name, symbols.into(), visit)?,
                false => self.each_symbol::<ImageThunkData32>(name, symbols.into(), visit)?,
            }
            address += size_of::<D>() as u64;
        }
    }

    fn each_symbol<T: ImageThunkData>(&self, library: &str, mut address: u64, visit: Visitor<'_>) -> Result<(), Fault> {
        loop {
            let thunk: T = self.record(address)?;
            let name = &match thunk.raw() {
                0 => return Ok(()),
                _ if thunk.is_ordinal() => format!("#{}", thunk.ordinal()),
                hint => self.text(hint + HINT_SIZE)?,
            };
            visit(Import::Symbol { name, library });
            address += size_of::<T>() as u64;
        }
    }

    fn record<T: Pod>(&self, address: u64) -> Result<T, Fault> {
        Ok(self.read(address, size_of::<T>() as u64)?.record_at(0))
    }

    /// Up to `size` bytes, as far as their section goes.
    fn read(&self, address: u64, size: u64) -> Result<Cow<'a, [u8]>, Fault> {
        let left = self.reads_left.get().checked_sub(1);
        self.reads_left
            .set(left.ok_or_else(|| capacity!("its import tables are past the `{}` limit", Limit::Entries))?);
        let before = &self.sections[..self.sections.partition_point(|section| section.address <= address)];
        let in_section = |one: &Section| self.space.clip(one.span).read_up_to(Span::new(address - one.address, size));
        let bytes = before.last().map(in_section).transpose()?.filter(|bytes| !bytes.is_empty());
        bytes.ok_or_else(|| malformed!("an import table refers to address {address:#x}, which is not in the file"))
    }

    fn text(&self, address: u64) -> Result<String, Fault> {
        Ok(String::from_utf8_lossy(until_nul(&self.read(address, LONGEST_NAME)?)).into())
    }
}
