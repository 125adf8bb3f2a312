//! Ascend NPU objects. Their layout is not published, so only what plain ELF establishes is reported.

use crate::container::elf::{self, Elf, Header, Symbol};
use crate::fault::{Read, partial};
use crate::report::{Entry, Kernel, Name};
use crate::room::Room;
use crate::source::{Space, Span};

/// Entry points are the global functions. Helpers that were not inlined are weak or local.
pub fn read(space: Space<'_>, entry: &mut Entry, room: &Room) -> Read<()> {
    let elf = Elf::read(space, Header::read(space)?, &room.limits)?;
    let symbols =
        elf.symbols(elf::SYMTAB)?.ok_or_else(|| partial!("it has no symbol table, so its kernels cannot be named"))?;
    for symbol in symbols.iter().filter(|symbol| symbol.kind == Symbol::FUNCTION && symbol.binding == Symbol::GLOBAL) {
        let Some(section) = symbols.section(&symbol)? else { continue };
        let name = Name::from_bytes(symbols.name(&symbol)?);
        room.take_kernel(name.stored().as_bytes(), "kernels")?;
        let code = Span::new(symbol.offset_in(section).unwrap_or(u64::MAX), symbol.size);
        space.until(section.span.end()).require(code, "a kernel's code")?;
        let (place, code_bytes) = (elf.place(section, code, name.stored()), Some(symbol.size).filter(|&size| size > 0));
        entry.kernels.push(Kernel { name, place, code_bytes, ..Kernel::default() });
    }
    Ok(())
}
