//! What a code object's symbols add to its kernels: where the code is, its size, and the descriptor.

use hashbrown::{HashMap, HashSet};
use object::elf::{SHF_WRITE, SHT_DYNSYM, SHT_SYMTAB, STT_FUNC, STT_LOOS, STT_OBJECT, SymbolType};

use crate::base::budget::MemoryBudget;
use crate::base::fault::{Fault, malformed, partial};
use crate::base::location::Span;
use crate::base::prelude::*;
use crate::formats::elf::{Elf, Section, Symbol};
use crate::report::{Descriptor, Entry, Kernel, Name, Place, VariableSpace};

/// A V2 kernel's symbol points at an `amd_kernel_code_t`, which its code follows.
pub(super) const VERSION_2_KERNEL: SymbolType = SymbolType(STT_LOOS);
pub(super) const VERSION_2_HEADER: u64 = 256;
const DESCRIPTOR_SIZE: u64 = 64;

struct Defined<'e> {
    symbol: Symbol,
    section: &'e Section,
    offset: u64,
}

pub fn add(elf: &Elf<'_>, entry: &mut Entry, memory: &MemoryBudget) -> Result<(), Fault> {
    // The full table has all that the dynamic one has.
    let Some(symbols) = elf.symbols(SHT_SYMTAB)?.map_or_else(|| elf.symbols(SHT_DYNSYM), |table| Ok(Some(table)))?
    else {
        return Ok(());
    };
    let (mut functions, mut descriptors) = (HashMap::new(), Vec::new());
    for symbol in symbols.iter() {
        let Some(section) = symbols.section(&symbol)? else { continue };
        let (name, Some(offset)) = (symbols.name(&symbol)?, symbol.offset_in(section)) else { continue };
        let defined = Defined { symbol, section, offset };
        // Each may become a kernel.
        Kernel::charge(memory, name, "symbols")?;
        match name.strip_suffix(b".kd") {
            Some(kernel) => descriptors.push((kernel, defined)),
            None if matches!(symbol.kind, STT_FUNC | VERSION_2_KERNEL) => _ = functions.insert(name, defined),
            None if symbol.kind == STT_OBJECT => {
                let space =
                    if section.flags & SHF_WRITE.0 != 0 { VariableSpace::Global } else { VariableSpace::Constant };
                entry.object.add_variable(name, space, symbol.size, memory)?;
            }
            None => {}
        }
    }
    add_undeclared(elf, &descriptors, entry);
    let descriptors: HashMap<&[u8], Defined<'_>> = descriptors.into_iter().collect();
    let mut starts: Vec<u64> = functions.values().map(|function| function.offset).collect();
    starts.order();
    // Descriptors stand together, so their section is read once.
    let mut loaded: Option<(u32, Cow<'_, [u8]>)> = None;
    for kernel in &mut entry.kernels {
        let name = kernel.name.clone();
        if let Some(function) = functions.get(name.stored().as_bytes()) {
            add_code(elf, kernel, function, &starts).unwrap_or_else(|fault| entry.object.mark(fault));
        }
        let Some(Defined { section, offset, .. }) = descriptors.get(name.stored().as_bytes()) else { continue };
        if loaded.as_ref().is_none_or(|(index, _)| *index != section.index) {
            loaded = Some((section.index, elf.data(section, "the descriptors")?));
        }
        let bytes = loaded
            .as_ref()
            .and_then(|(_, bytes)| Span::new(offset - section.span.offset, DESCRIPTOR_SIZE).of(bytes)?.try_into().ok());
        let place = Place::in_section(elf, section, Span::new(*offset, DESCRIPTOR_SIZE), name.stored());
        match bytes {
            Some(bytes) => kernel.descriptor = Some(Box::new(Descriptor { bytes, place })),
            None => entry.object.mark(malformed!(at = *offset, "the descriptor {at} is not inside its section")),
        }
    }
    Ok(())
}

/// A descriptor makes a kernel, also where no metadata that could be read lists it.
fn add_undeclared(elf: &Elf<'_>, descriptors: &[(&[u8], Defined<'_>)], entry: &mut Entry) {
    let listed: Vec<Name> = entry.kernels.iter().map(|kernel| kernel.name.clone()).collect();
    let mut known: HashSet<&[u8]> = listed.iter().map(|name| name.stored().as_bytes()).collect();
    for (name, defined) in descriptors.iter().filter(|(name, _)| known.insert(name)) {
        let name = Name::from_bytes(name);
        let place = Place::in_section(
            elf,
            defined.section,
            Span::new(defined.offset, DESCRIPTOR_SIZE).clipped(elf.space.size()),
            name.stored(),
        );
        entry.kernels.push(Kernel {
            name,
            place,
            limitations: vec!["no metadata describes it".into()],
            ..Kernel::default()
        });
        entry.object.mark(partial!(at = defined.offset, "the kernel whose descriptor is {at} has no metadata"));
    }
}

fn add_code(elf: &Elf<'_>, kernel: &mut Kernel, function: &Defined<'_>, starts: &[u64]) -> Result<(), Fault> {
    let Defined { symbol, section, offset } = *function;
    // A hand-written kernel's symbol often has no size. Its code then runs to the next function.
    let next = starts.get(starts.partition_point(|&start| start <= offset)).copied().unwrap_or(u64::MAX);
    let end = if symbol.size > 0 { offset.saturating_add(symbol.size) } else { next.min(section.span.end()) };
    let code =
        Span::between(offset.saturating_add(if symbol.kind == VERSION_2_KERNEL { VERSION_2_HEADER } else { 0 }), end);
    elf.space.until(section.span.end()).require(code, "a kernel's code")?;
    kernel.code_bytes = Some(code.size);
    kernel.place = Place::in_section(elf, section, code, kernel.name.stored());
    Ok(())
}
