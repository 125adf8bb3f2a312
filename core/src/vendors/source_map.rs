//! Which line each address of an image was compiled from, with inlining.

use core::ops::Range;

use fatlens_isa::{SourceLine, SourcePoint};
use hashbrown::HashMap;
use object::elf::SHT_SYMTAB;

use crate::base::budget::MemoryBudget;
use crate::base::fault::{Fault, malformed};
use crate::base::prelude::*;
use crate::formats::elf::{Elf, Section, Symbol, Symbols};
use crate::report::Name;

/// Inlining deeper than this is not followed.
pub const DEEPEST_INLINING: usize = 64;

pub type Dwarf<'a> = gimli::EndianSlice<'a, gimli::LittleEndian>;

#[derive(Default)]
pub struct SourceMap {
    /// By their numbers.
    pub files: Vec<String>,
    functions: Vec<Name>,
    frames: Vec<Frame>,
    /// Each holds from its address to that of the next.
    rows: Vec<(u64, Option<FrameId>)>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct FrameId(u32);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Frame {
    /// Line 0 is no line.
    pub point: SourcePoint,
    /// The number of the function that it is in, and the call that this was inlined at.
    pub inlined: Option<(u32, FrameId)>,
}

/// Keeps each file, name and frame once.
pub struct MapBuilder<'m> {
    map: SourceMap,
    files: HashMap<String, u32>,
    functions: HashMap<Vec<u8>, u32>,
    frames: HashMap<Frame, FrameId>,
    memory: &'m MemoryBudget,
}

impl SourceMap {
    fn frame(&self, FrameId(id): FrameId) -> &Frame {
        &self.frames[id as usize]
    }

    fn row_after(&self, address: u64) -> usize {
        self.rows.partition_point(|&(start, _)| start <= address)
    }

    fn innermost(&self, address: u64) -> Option<&Frame> {
        self.rows[..self.row_after(address)].last()?.1.map(|id| self.frame(id))
    }

    /// Innermost first.
    pub fn points(&self, address: u64) -> impl Iterator<Item = SourcePoint> {
        let first = self.innermost(address).filter(|frame| frame.point.at.line > 0);
        let frames = core::iter::successors(first, |frame| frame.inlined.map(|(_, caller)| self.frame(caller)));
        frames.take(DEEPEST_INLINING).map(|frame| frame.point)
    }

    /// Cuts `addresses` into runs. Each has its size, its line, and the function that it was inlined from.
    pub fn runs(&self, addresses: Range<u64>) -> impl Iterator<Item = (u64, Option<SourceLine>, Option<&Name>)> {
        let mut start = addresses.start;
        core::iter::from_fn(move || {
            let end = self.rows.get(self.row_after(start)).map_or(u64::MAX, |row| row.0).min(addresses.end);
            let (size, frame) = (end.checked_sub(start).filter(|&size| size > 0)?, self.innermost(start));
            start = end;
            let function = frame.and_then(|frame| frame.inlined).map(|(number, _)| &self.functions[number as usize]);
            Some((size, frame.map(|frame| frame.point.at).filter(|at| at.line > 0), function))
        })
    }
}

impl<'m> MapBuilder<'m> {
    pub fn new(memory: &'m MemoryBudget) -> Self {
        let (map, files, functions, frames) = Default::default();
        Self { map, files, functions, frames, memory }
    }

    pub fn file(&mut self, path: &str) -> Result<u32, Fault> {
        if !self.files.contains_key(path) {
            self.memory.charge::<u8>(2 * path.len() + size_of::<[String; 2]>(), "source files")?;
            self.files.insert(path.into(), self.map.files.len() as u32);
            self.map.files.push(path.into());
        }
        Ok(self.files[path])
    }

    pub fn function(&mut self, name: &[u8]) -> Result<u32, Fault> {
        if !self.functions.contains_key(name) {
            self.memory.charge::<u8>(2 * name.len() + size_of::<[String; 4]>(), "inlined functions")?;
            self.functions.insert(name.into(), self.map.functions.len() as u32);
            self.map.functions.push(Name::from_bytes(name));
        }
        Ok(self.functions[name])
    }

    pub fn frame(&mut self, frame: Frame) -> Result<FrameId, Fault> {
        if !self.frames.contains_key(&frame) {
            self.memory.charge::<[Frame; 2]>(1, "source lines")?;
            self.frames.insert(frame, FrameId(self.map.frames.len() as u32));
            self.map.frames.push(frame);
        }
        Ok(self.frames[&frame])
    }

    /// `None` ends a run of rows. Of several rows at one address, the last counts.
    pub fn row(&mut self, address: u64, frame: Option<FrameId>) -> Result<(), Fault> {
        self.memory.charge::<(u64, Option<FrameId>)>(1, "source lines")?;
        self.map.rows.pop_if(|last| last.0 == address);
        self.map.rows.push((address, frame));
        Ok(())
    }

    pub fn finish(mut self) -> SourceMap {
        self.map.rows.order_by(|&(address, frame)| (address, frame.is_some()));
        self.map
    }
}

pub fn damaged(error: gimli::Error) -> Fault {
    malformed!("its DWARF is damaged: {error}")
}

/// A DWARF section with its relocations applied. `resolve` has the kind of each, and gives its size in bytes and the
/// value of its symbol.
pub fn relocated<'a>(
    elf: &Elf<'a>,
    section: &Section,
    resolve: impl Fn(u32, &Symbols<'_, '_>, &Symbol) -> Option<(usize, u64)>,
) -> Result<Cow<'a, [u8]>, Fault> {
    let (mut bytes, symbols) = (elf.data(section, "a DWARF section")?, elf.symbols(SHT_SYMTAB)?);
    let Some(symbols) = symbols else { return Ok(bytes) };
    for table in elf.sections.iter().filter(|table| table.has_relocations() && table.info == section.index) {
        for relocation in elf.relocations(table)? {
            let resolved =
                symbols.get(relocation.symbol).and_then(|symbol| resolve(relocation.kind, &symbols, &symbol));
            let (Some((size, value)), Ok(offset)) = (resolved, usize::try_from(relocation.offset)) else { continue };
            let Some(place) = bytes.to_mut().get_mut(offset..).and_then(|rest| rest.get_mut(..size)) else { continue };
            let stored = place.iter().rfold(0, |bits, &byte| bits << 8 | u64::from(byte));
            let addend = if table.kind == object::elf::SHT_REL { stored } else { relocation.addend.cast_unsigned() };
            place.copy_from_slice(&value.wrapping_add(addend).to_le_bytes()[..size]);
        }
    }
    Ok(bytes)
}
