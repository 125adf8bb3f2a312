//! The source lines of a code object, from DWARF as any compiler writes it.

use core::ptr;

use addr2line::{Context, Location};
use fatlens_isa::{SourceLine, SourcePoint};
use gimli::{DwarfSections, LittleEndian, SectionId};
use hashbrown::HashMap;
use object::elf::{SHF_COMPRESSED, SHF_EXECINSTR};

use crate::base::budget::MemoryBudget;
use crate::base::fault::{Fault, unsupported};
use crate::base::limits::Limits;
use crate::base::prelude::*;
use crate::formats::elf::{Elf, Header};
use crate::source::Space;
use crate::vendors::source_map::{DEEPEST_INLINING, Dwarf, Frame, MapBuilder, SourceMap, damaged, relocated};

/// Kinds of relocation.
const ABS64: u32 = 3;
const ABS32: u32 = 6;

pub fn source_map(bytes: &[u8], limits: &Limits) -> Result<SourceMap, Fault> {
    let space = Space::Memory(bytes);
    let elf = Elf::read(space, Header::read(space)?, limits)?;
    if elf.named(SectionId::DebugLine.name()).is_none() {
        return Ok(SourceMap::default());
    }
    let code = elf.sections.iter().filter(|section| section.flags & SHF_EXECINSTR.0 != 0 && section.span.size > 0);
    if elf.header.is_relocatable && code.count() > 1 {
        return Err(unsupported!("it is not linked, so the addresses of its sections overlap"));
    }
    let sections = DwarfSections::load(|id| match elf.named(id.name()) {
        Some(section) if section.flags & SHF_COMPRESSED.0 != 0 => Err(unsupported!("its DWARF is compressed")),
        Some(section) => relocated(&elf, section, |kind, _, symbol| {
            [(ABS64, 8), (ABS32, 4)].into_iter().find(|(known, _)| *known == kind).map(|(_, size)| (size, symbol.value))
        }),
        None => Ok(Cow::default()),
    })?;
    let context = Context::from_dwarf(sections.borrow(|bytes| Dwarf::new(bytes, LittleEndian))).map_err(damaged)?;

    let memory = MemoryBudget::new(limits);
    let (mut builder, mut chain) = (MapBuilder::new(&memory), Vec::new());
    // Paths and names are long, and each lies in one place, so they are known again by that.
    let (mut files, mut functions) = (HashMap::new(), HashMap::new());
    for (address, size, _) in context.find_location_range(0, u64::MAX).map_err(damaged)? {
        let mut frames = context.find_frames(address).skip_all_loads().map_err(damaged)?;
        while let Some(frame) = frames.next().map_err(damaged)?.filter(|_| chain.len() < DEEPEST_INLINING) {
            chain.push((frame.location, frame.function.map(|function| function.name.slice())));
        }
        let mut caller = None;
        for (location, function) in chain.drain(..).rev() {
            let Location { file, line, column } = location.unwrap_or(Location { file: None, line: None, column: None });
            let (file, function) = (file.unwrap_or_default(), function.unwrap_or_default());
            let file = files.entry(ptr::from_ref(file)).or_insert_with(|| builder.file(file)).clone()?;
            let function =
                functions.entry(ptr::from_ref(function)).or_insert_with(|| builder.function(function)).clone()?;
            let at = SourceLine { file, line: line.unwrap_or(0) };
            let point = SourcePoint { at, column: column.unwrap_or(0) };
            let frame = Frame { point, inlined: caller.map(|caller| (function, caller)) };
            caller = Some(builder.frame(frame)?);
        }
        builder.row(address, caller)?;
        builder.row(address.saturating_add(size), None)?;
    }
    Ok(builder.finish())
}
