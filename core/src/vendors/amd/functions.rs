//! Where the functions of a code object are, and the labels in them.

use core::ops::Range;

use object::elf::{SHF_EXECINSTR, SHT_DYNSYM, SHT_SYMTAB, STT_FUNC, STT_NOTYPE, STT_OBJECT};

use super::symbols::{VERSION_2_HEADER, VERSION_2_KERNEL};
use crate::base::budget::MemoryBudget;
use crate::base::fault::{Fault, partial};
use crate::base::limits::Limits;
use crate::base::location::Span;
use crate::base::prelude::*;
use crate::base::words::inert;
use crate::formats::elf::{Elf, Header};
use crate::report::{Kernel, Name};
use crate::source::Space;
use crate::vendors::function::Function;

#[derive(Default)]
pub struct Functions {
    /// In file order.
    pub functions: Vec<Function>,
    /// Each with its address. Code that is written in assembly keeps them.
    pub labels: Vec<(u64, String)>,
    /// The functions and variables, with their addresses. There are none until it is linked.
    pub symbols: Vec<(Range<u64>, String)>,
}

impl Functions {
    pub fn read(bytes: &[u8], limits: &Limits) -> Result<Self, Fault> {
        let (space, memory, mut found) = (Space::Memory(bytes), MemoryBudget::new(limits), Self::default());
        let elf = Elf::read(space, Header::read(space)?, limits)?;
        let symbols = elf.symbols(SHT_SYMTAB)?.map_or_else(|| elf.symbols(SHT_DYNSYM), |table| Ok(Some(table)))?;
        let symbols = symbols.ok_or_else(|| partial!("it has no symbol table, so its functions cannot be found"))?;
        let placed = symbols.iter().filter(|symbol| !elf.header.is_relocatable && !symbol.is_undefined());
        for symbol in placed.filter(|symbol| matches!(symbol.kind, STT_FUNC | STT_OBJECT)) {
            let (name, end) = (symbols.name(&symbol)?, symbol.value.saturating_add(symbol.size));
            memory.charge::<u8>(name.len() + size_of::<(Range<u64>, String)>(), "symbols")?;
            found.symbols.push((symbol.value..end, inert(&String::from_utf8_lossy(name)).into()));
        }
        let mut starts = Vec::new();
        for symbol in symbols.iter().filter(|symbol| matches!(symbol.kind, STT_FUNC | STT_NOTYPE | VERSION_2_KERNEL)) {
            let section = symbols.section(&symbol)?.filter(|one| one.flags & SHF_EXECINSTR.0 != 0 && one.has_bytes());
            let Some((section, offset)) = section.and_then(|one| Some((one, symbol.offset_in(one)?))) else { continue };
            let name = symbols.name(&symbol)?;
            Kernel::charge(&memory, name, "symbols")?;
            if symbol.kind == STT_NOTYPE {
                found.labels.push((symbol.value, inert(&String::from_utf8_lossy(name)).into()));
                continue;
            }
            // A hand-written function's symbol often has no size. Its code then runs to the next function.
            let end = if symbol.size > 0 { offset.saturating_add(symbol.size) } else { u64::MAX };
            let header = if symbol.kind == VERSION_2_KERNEL { VERSION_2_HEADER } else { 0 };
            let span = Span::between(offset.saturating_add(header), end.min(section.span.end())).clipped(space.size());
            let (name, address) = (Name::from_bytes(name), symbol.value.wrapping_add(header));
            starts.push((offset, Function { name, address, span, constants: Span::default() }));
        }
        // Of several names for one function, the first keeps the code.
        starts.order_by(|(offset, _)| *offset);
        starts.dedup_by_key(|(offset, _)| *offset);
        let mut next = u64::MAX;
        for (offset, function) in starts.into_iter().rev() {
            found.functions.push(Function { span: function.span.clipped(next), ..function });
            next = offset;
        }
        found.functions.reverse();
        Ok(found)
    }
}
