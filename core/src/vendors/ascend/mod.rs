//! Ascend NPU objects. Their layout is not published, so only what plain ELF establishes is reported.

use object::elf::{SHT_SYMTAB, STB_GLOBAL, STT_FUNC};

use crate::base::budget::MemoryBudget;
use crate::base::fault::{Fault, partial};
use crate::base::location::Span;
use crate::formats::elf::{Elf, Header};
use crate::report::{Entry, Kernel, Name, Place};
use crate::source::Space;

/// An object names no chip. CANN keeps each in a folder that does, such as `kernel/ascend910b/`.
pub fn chip_in_path(path: &str) -> Option<&str> {
    let names_chip = |step: &&str| {
        let is_plain = step.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
        is_plain && step.strip_prefix("ascend").is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
    };
    path.rsplit(['/', '\\']).skip(1).find(names_chip)
}

/// Entry points are the global functions. Helpers that were not inlined are weak or local.
#[inline(never)]
pub fn read(space: Space<'_>, entry: &mut Entry, memory: &MemoryBudget) -> Result<(), Fault> {
    let elf = Elf::read(space, Header::read(space)?, &memory.limits)?;
    let symbols =
        elf.symbols(SHT_SYMTAB)?.ok_or_else(|| partial!("it has no symbol table, so its kernels cannot be named"))?;
    for symbol in symbols.iter().filter(|symbol| symbol.kind == STT_FUNC && symbol.binding == STB_GLOBAL) {
        let Some(section) = symbols.section(&symbol)? else { continue };
        let name = Name::from_bytes(symbols.name(&symbol)?);
        Kernel::charge(memory, name.stored().as_bytes(), "kernels")?;
        let code = Span::new(symbol.offset_in(section).unwrap_or(u64::MAX), symbol.size);
        space.until(section.span.end()).require(code, "a kernel's code")?;
        let (place, code_bytes) =
            (Place::in_section(&elf, section, code, name.stored()), Some(symbol.size).filter(|&size| size > 0));
        entry.kernels.push(Kernel { name, place, code_bytes, ..Kernel::default() });
    }
    Ok(())
}
