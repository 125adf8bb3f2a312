//! The line tables of a cubin: one to the source, with NVIDIA's own record of inlining, and one to the PTX that it holds.

use fatlens_isa::{SourceLine, SourcePoint};
use fatlens_sass::MachineCode;
use gimli::{ColumnType, DebugLine, DebugLineOffset, DwLne, LineInstruction, LineRow, LittleEndian, Reader};
use hashbrown::HashMap;

use super::functions::{ADDRESS, code_sections};
use crate::base::budget::MemoryBudget;
use crate::base::fault::Fault;
use crate::base::limits::Limits;
use crate::base::prelude::*;
use crate::formats::elf::{Elf, Header};
use crate::source::{Fields, Space, until_nul};
use crate::vendors::source_map::{Dwarf, Frame, FrameId, MapBuilder, SourceMap, damaged, relocated};

/// The rows that follow are inlined at the row with this number in their sequence, from 1, or are not if it is 0. Then
/// comes the offset of the function's name.
const INLINED_CALL: DwLne = DwLne(0x90);
const PTX_TEXT: &str = ".nv_debug_ptx_txt";

#[derive(Default)]
pub struct PtxMap {
    pub map: SourceMap,
    /// For each file of the map, lines that end with a NUL. They lack comments, debug directives and indents.
    pub texts: Vec<Vec<u8>>,
}

pub fn source_map(bytes: &[u8], limits: &Limits) -> Result<SourceMap, Fault> {
    let space = Space::Memory(bytes);
    table(&Elf::read(space, Header::read(space)?, limits)?, ".debug_line", limits)
}

pub fn ptx_map(bytes: &[u8], limits: &Limits) -> Result<PtxMap, Fault> {
    let space = Space::Memory(bytes);
    let elf = Elf::read(space, Header::read(space)?, limits)?;
    let map = table(&elf, ".nv_debug_line_sass", limits)?;
    let sections = elf.sections.iter().filter(|section| elf.name_onward(section).starts_with(PTX_TEXT.as_bytes()));
    let sections: HashMap<_, _> =
        sections.map(|section| Ok((elf.name(section)?, section))).collect::<Result<_, Fault>>()?;
    let text = |name: &String| match sections.get(if name.is_empty() { PTX_TEXT } else { name }.as_bytes()) {
        Some(section) => elf.data(section, "the PTX").map(Cow::into_owned),
        None => Ok(Vec::new()),
    };
    Ok(PtxMap { texts: map.files.iter().map(text).collect::<Result<_, _>>()?, map })
}

fn table(elf: &Elf<'_>, name: &str, limits: &Limits) -> Result<SourceMap, Fault> {
    let Some(section) = elf.named(name) else { return Ok(SourceMap::default()) };
    let numbers: HashMap<u32, usize> = code_sections(elf).iter().map(|section| section.index).zip(0..).collect();
    let bytes = relocated(elf, section, |kind, symbols, symbol| {
        let number = *numbers.get(&symbols.section(symbol).ok()??.index).filter(|_| kind == ADDRESS)?;
        Some((8, MachineCode::address_of(number).wrapping_add(symbol.value)))
    })?;
    let names = elf.named(".debug_str").map(|names| elf.data(names, "the names")).transpose()?.unwrap_or_default();
    let memory = MemoryBudget::new(limits);
    let (mut builder, mut offset) = (MapBuilder::new(&memory), 0);
    while offset < bytes.len() {
        offset = read_program(&bytes, offset, &names, &mut builder)?;
    }
    Ok(builder.finish())
}

/// Gives the offset of the next.
fn read_program(bytes: &[u8], offset: usize, names: &[u8], builder: &mut MapBuilder<'_>) -> Result<usize, Fault> {
    let section = DebugLine::new(bytes, LittleEndian);
    let mut program = section.program(DebugLineOffset(offset), 8, None, None).map_err(damaged)?;
    let header = program.header().clone();
    let end = offset + usize::from(header.format().initial_length_size()) + header.unit_length();
    // Where there is inlining, the header ends with the offset that those of the names count from.
    let first_name = bytes.u32_at(end - header.raw_program_buf().len() - 4);
    let text = |value: Option<gimli::AttributeValue<Dwarf<'_>>>| match value {
        Some(gimli::AttributeValue::String(text)) => text.to_string_lossy().into_owned(),
        _ => String::new(),
    };
    let path = |index| {
        let file = header.file(index)?;
        let parts = [text(file.directory(&header)), text(Some(file.path_name()))];
        Some(if parts[0].is_empty() { parts[1].clone() } else { parts.join("/") })
    };

    let (mut instructions, mut row, mut files) = (header.instructions(), LineRow::new(&header), HashMap::new());
    let (mut sequence, mut inlined) = (Vec::<FrameId>::new(), None);
    while let Some(instruction) = instructions.next_instruction(&header).map_err(damaged)? {
        if let LineInstruction::UnknownExtended(INLINED_CALL, mut operands) = instruction {
            let [caller, name] = [(); 2].map(|()| operands.read_uleb128_u32());
            let caller = caller.map_err(damaged)?.checked_sub(1).and_then(|row| sequence.get(row as usize));
            let name = names.get(first_name.saturating_add(name.map_err(damaged)?) as usize..).unwrap_or_default();
            inlined = caller.map(|&caller| Ok::<_, Fault>((builder.function(until_nul(name))?, caller))).transpose()?;
        } else if row.execute(instruction, &mut program).map_err(damaged)? {
            if row.end_sequence() {
                builder.row(row.address(), None)?;
                (sequence, inlined) = (Vec::new(), None);
            } else {
                let file = match files.get(&row.file_index()) {
                    Some(&file) => file,
                    None => builder.file(&path(row.file_index()).unwrap_or_default())?,
                };
                files.insert(row.file_index(), file);
                let line = row.line().map_or(0, |line| line.get() as u32);
                let column = if let ColumnType::Column(column) = row.column() { column.get() as u32 } else { 0 };
                let frame =
                    builder.frame(Frame { point: SourcePoint { at: SourceLine { file, line }, column }, inlined })?;
                builder.row(row.address(), Some(frame))?;
                sequence.push(frame);
            }
            row.reset(&header);
        }
    }
    Ok(end)
}
