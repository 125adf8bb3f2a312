//! The kernels of a cubin. `docs/formats.md` says how each figure relates to cuobjdump's.

mod attributes;
pub mod functions;
mod kernel;
pub mod lines;
mod target;

use hashbrown::HashMap;
use object::elf::{SHT_LOPROC, SHT_SYMTAB, STT_FUNC, STT_OBJECT, SectionType, SymbolType};

pub use target::{certain_target, stated_at_start};

use self::attributes::attributes;
use self::kernel::{KernelSections, Module, ModuleFigures, Stated};
use super::linking::left_to_linker;
use crate::base::budget::MemoryBudget;
use crate::base::fault::{Fault, malformed, partial, unsupported};
use crate::base::kinds::ObjectKind;
use crate::base::location::Location;
use crate::base::prelude::*;
use crate::base::target::Sm;
use crate::formats::elf::{self, Elf, Header, Section, Symbol, Symbols};
use crate::report::{CudaTargetHeader, Entry, Kernel, Name, Object, VariableSpace};
use crate::source::{Fields, Space};

const ENTRY_POINT: u8 = 0x10;
const CUDA_OBJECT: SymbolType = SymbolType(13);
const INFO: SectionType = SectionType(SHT_LOPROC);

pub fn read(bytes: &[u8], entry: &mut Entry, memory: &MemoryBudget) -> Result<(), Fault> {
    let object = &mut entry.object;
    let header = Header::parse(bytes)?;
    if elf::gpu_kind(bytes) != Some(ObjectKind::Cubin) {
        return Err(malformed!(at = 0, "the ELF header {at} is for machine {}, not for CUDA", header.machine));
    }
    let (flags, location) = (format!("{:#010x}", header.flags), Location::new(Some(object.id.clone()), header.span));
    let target = target::header_target(&header);
    if target.is_none() {
        object.mark(partial!(
            at = 0x30,
            "its target is unknown: OS ABI {:#04x} with flags {flags} {at} names no GPU",
            header.os_abi
        ));
    }
    object.cuda_target_header = Some(Box::new(CudaTargetHeader { os_abi: header.os_abi, flags, location }));
    object.payload_target = target.map(|sm| sm.to_string());
    if !header.is_64 {
        return Err(unsupported!("it is a 32-bit cubin, whose kernels fatlens does not read"));
    }

    let elf = Elf::read(Space::Memory(bytes), header, &memory.limits)?;
    memory.charge::<Section>(elf.sections.len(), "sections")?;
    let build = target::build_info(&elf);
    let with_suffix = |sm: Sm| Sm { suffix: sm.suffix.or(build.suffix.filter(|_| sm.number >= 90)), ..sm };
    object.payload_target = target.map(|sm| with_suffix(sm).to_string());
    let toolkit = build.toolkit;
    build.describe(&mut object.producer);
    if object.producer.debug.is_none() {
        object.producer.debug = elf.has_names().then(|| elf.named(".nv_debug_info_reg_sass").is_some());
    }
    object.producer.line_info = elf.has_line_table();
    read_kernels(&Module { elf: &elf, target, toolkit, memory, last_parameters: Default::default() }, entry)
}

fn read_kernels(module: &Module<'_>, entry: &mut Entry) -> Result<(), Fault> {
    let (elf, object) = (module.elf, &mut entry.object);
    let symbols = elf.symbols(SHT_SYMTAB)?;
    let symbols =
        symbols.ok_or_else(|| partial!("it has no symbol table, so kernels cannot be told from device functions"))?;
    if !elf.has_names() {
        object.mark(partial!("it has no section-name table, so shared memory and constants are unknown"));
    }
    if elf.header.is_relocatable {
        let undefined = symbols.iter().filter(|symbol| symbol.kind == STT_FUNC && symbol.is_undefined());
        object.needs_linking = left_to_linker(undefined.filter_map(|symbol| symbols.name(&symbol).ok()));
    }
    add_variables(elf, &symbols, object, module.memory).unwrap_or_else(|fault| object.mark(fault));
    let mut found: Vec<(Symbol, &Section, Name)> = Vec::new();
    for symbol in symbols.iter().filter(|symbol| symbol.kind == STT_FUNC && symbol.other & ENTRY_POINT != 0) {
        match symbols.section(&symbol).and_then(|text| Ok(text.zip(Some(symbols.name(&symbol)?)))) {
            Ok(Some((text, name))) => match Kernel::charge(module.memory, name, "kernels") {
                Ok(()) => found.push((symbol, text, Name::from_bytes(name))),
                Err(fault) => {
                    object.mark(fault);
                    break;
                }
            },
            // Declared here, and defined in another module.
            Ok(None) => {}
            Err(fault) => object.mark(fault),
        }
    }
    found.order_by(|(_, text, _)| text.index);

    let sections = kernel_sections(elf, &found);
    let figures = module_figures(elf, module.memory, object);
    entry.kernels.reserve_exact(found.len());
    for ((symbol, text, name), sections) in found.into_iter().zip(sections) {
        let stated = figures.as_ref().map(|figures| figures.get(&symbol.index).copied().unwrap_or_default());
        entry.kernels.push(module.kernel(name, text, &sections, stated, object));
    }
    Ok(())
}

fn add_variables(
    elf: &Elf<'_>,
    symbols: &Symbols<'_, '_>,
    object: &mut Object,
    memory: &MemoryBudget,
) -> Result<(), Fault> {
    for symbol in symbols.iter().filter(|symbol| matches!(symbol.kind, STT_OBJECT | CUDA_OBJECT)) {
        let space = match symbols.section(&symbol).ok().flatten().map(|section| elf.name_onward(section)) {
            Some(name) if name.starts_with(b".nv.global") => VariableSpace::Global,
            // The other banks are the driver's and the compiler's.
            Some(name) if name.starts_with(b".nv.constant3") => VariableSpace::Constant,
            _ => continue,
        };
        object.add_variable(symbols.name(&symbol)?, space, symbol.size, memory)?;
    }
    Ok(())
}

/// The sections that belong to each kernel. They point to its code, and are named after it.
fn kernel_sections<'e>(elf: &'e Elf<'_>, kernels: &[(Symbol, &Section, Name)]) -> Vec<KernelSections<'e>> {
    let mut sections: Vec<KernelSections<'e>> = kernels.iter().map(|_| KernelSections::default()).collect();
    let by_name = core::cell::LazyCell::new(|| -> HashMap<&[u8], usize> {
        kernels.iter().enumerate().map(|(index, (.., name))| (name.stored().as_bytes(), index)).collect()
    });
    for section in &elf.sections {
        let linked = || kernels.binary_search_by_key(&section.info, |(_, text, _)| text.index).ok();
        let owner = |stem: usize| match section.info {
            0 => by_name.get(elf.name(section).ok()?.get(stem..)?).copied(),
            _ => linked(),
        };
        let Some(name) = elf.name_onward(section).strip_prefix(b".nv.") else {
            if let Some(index) = linked().filter(|_| !elf.has_names() && section.kind == INFO) {
                sections[index].info = Some(section);
            }
            continue;
        };
        let digits = name
            .strip_prefix(b"constant")
            .map(|rest| &rest[..rest.iter().take(3).take_while(|byte| byte.is_ascii_digit()).count()]);
        if name.starts_with(b"info.")
            && let Some(index) = owner(".nv.info.".len())
        {
            sections[index].info = Some(section);
        } else if name.starts_with(b"shared.")
            && let Some(index) = owner(".nv.shared.".len())
        {
            sections[index].shared = Some(section);
        } else if let Some(digits) = digits
            && let Some(bank) = str::from_utf8(digits).ok().and_then(|digits| digits.parse().ok())
            && let Some(index) = owner(".nv.constant.".len() + digits.len())
        {
            sections[index].constants.push((bank, section));
        }
    }
    sections
}

/// Register counts and stack sizes by symbol index. `None` if `.nv.info` is damaged, so that absence says nothing.
fn module_figures<'e>(
    elf: &'e Elf<'_>,
    memory: &MemoryBudget,
    object: &mut Object,
) -> Option<HashMap<u32, ModuleFigures<'e>>> {
    let mut figures: HashMap<u32, ModuleFigures<'e>> = HashMap::new();
    let is_module_info = |section: &&Section| {
        if elf.has_names() { elf.is_named(section, ".nv.info") } else { section.kind == INFO && section.info == 0 }
    };
    let read = elf.sections.iter().filter(is_module_info).try_for_each(|section| {
        for record in attributes(&elf.data(section, ".nv.info")?, section.span.offset) {
            let record = record?;
            if matches!(record.id, attributes::REGISTER_COUNT | attributes::FRAME_SIZE | attributes::MIN_STACK_SIZE) {
                let payload = record.payload(8)?;
                memory.charge::<ModuleFigures<'_>>(1, "attribute records")?;
                let function = figures.entry(payload.u32_at(0)).or_default();
                *match record.id {
                    attributes::REGISTER_COUNT => &mut function.registers,
                    attributes::FRAME_SIZE => &mut function.frame,
                    _ => &mut function.stack,
                } = Some(Stated { value: payload.u32_at(4), section, span: record.span });
            }
        }
        Ok(())
    });
    read.map(|()| figures).map_err(|fault| object.mark(fault)).ok()
}
