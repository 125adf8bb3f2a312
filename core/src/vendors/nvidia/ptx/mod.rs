//! A PTX module: its grammar, and the kernels that it declares.

mod find;
pub mod grammar;
mod module;
mod outline;
mod shared;

use hashbrown::HashSet;

pub use find::{FIRST_DIRECTIVE, find_string, is_dump, modules, recognise};
pub use outline::outline;

use self::grammar::Variable;
use self::module::{Function, Module, SharedVariable};
use self::shared::SharedMemory;
use super::linking::{is_system_call, left_to_linker};
use crate::base::budget::MemoryBudget;
use crate::base::fault::{Fault, partial};
use crate::base::limits::{Limit, Limits};
use crate::base::prelude::*;
use crate::base::target::Sm;
use crate::report::{Entry, Kernel, Name, Object, Parameter, ParameterName, Place, thread_count};

#[inline(never)]
pub fn read(text: &[u8], entry: &mut Entry, memory: &MemoryBudget) -> Result<(), Fault> {
    let ((module, outcome), limits) = (Module::parse(text, memory), &memory.limits);
    let object = &mut entry.object;
    object.payload_target = module.target.map(String::from);
    if let Some((major, minor)) = module.version {
        object.producer.ptx_isa = Some(format!("{major}.{minor}"));
        object.producer.debug = Some(module.is_debug || object.producer.debug == Some(true));
    }
    object.producer.line_info = (module.has_source_files || outcome.is_ok()).then_some(module.has_source_files);
    for (space, variable) in &module.variables {
        object.add_variable(variable.name, *space, variable.size().unwrap_or(0), memory)?;
    }
    object.needs_linking = left_to_linker(undefined(text, &module));
    let target = module.target.and_then(Sm::parse);
    let mut shared = SharedMemory::new(text, &module.shared, &module.functions);
    for (index, function) in module.functions.iter().enumerate().filter(|(_, function)| function.is_kernel) {
        let what = format_args!("the length of the name at offset {:#x}", function.span.offset);
        match limits.check(Limit::NameBytes, function.name.len() as u64, what) {
            Ok(()) => entry.kernels.push(kernel(function, target, shared.of(index), object, limits)),
            Err(fault) => object.mark(fault),
        }
    }
    outcome
}

/// The declared functions that a body names, and that have none of their own or of an alias.
fn undefined<'a>(text: &'a [u8], module: &Module<'a>) -> impl Iterator<Item = &'a [u8]> {
    let mut unseen: HashSet<&[u8]> = module.declared.iter().copied().filter(|name| !is_system_call(name)).collect();
    module.functions.iter().for_each(|function| _ = unseen.remove(function.name));
    let words = |text: &'a [u8]| text.split(|&byte| !byte.is_ascii_alphanumeric() && !b"_$%".contains(&byte));
    if !unseen.is_empty() {
        for at in memchr::memmem::find_iter(text, ".alias") {
            words(&text[at..]).filter(|word| !word.is_empty()).nth(1).map(|alias| unseen.remove(alias));
        }
    }
    // Most modules have no such function, and are not searched.
    let bodies: Vec<_> =
        module.functions.iter().filter(|_| !unseen.is_empty()).filter_map(|one| one.body.of(text)).collect();
    bodies.into_iter().flat_map(words).filter(move |word| unseen.remove(word))
}

fn kernel(
    function: &Function<'_>,
    target: Option<Sm>,
    shared: Result<Vec<&SharedVariable<'_>>, Fault>,
    object: &mut Object,
    limits: &Limits,
) -> Kernel {
    let place = Place::outside_sections(function.span);
    let mut kernel = Kernel { name: Name::from_bytes(function.name), place, ..Kernel::default() };
    kernel.max_threads = function.launch.required_block.or(function.max_threads).and_then(thread_count);
    kernel.launch = function.launch.clone().boxed();
    kernel.sources.parameters = function.parameter_span.map(Place::outside_sections);
    kernel.sources.registers = function.register_span.map(Place::outside_sections);
    let registers = match function.has_unknown_registers {
        true => Err(partial!("a register of the kernel at offset {:#x} has an unknown type", function.span.offset)),
        false => Ok(function.registers.as_slice().into()),
    };
    let outcomes = [
        registers.map(|registers| kernel.registers.declared = Some(registers)),
        add_parameters(&mut kernel, function, target, limits),
        shared.and_then(|variables| add_shared(&mut kernel, &variables)),
    ];
    for fault in outcomes.into_iter().filter_map(Result::err) {
        kernel.limitations.push(fault.message.clone().into());
        object.mark(fault);
    }
    kernel
}

fn add_shared(kernel: &mut Kernel, variables: &[&SharedVariable<'_>]) -> Result<(), Fault> {
    kernel.sources.shared = variables.first().map(|variable| Place::outside_sections(variable.span));
    let bytes = variables
        .iter()
        .try_fold(0u64, |sum, variable| variable.bytes.clone().map(|bytes| sum.saturating_add(bytes)))?;
    kernel.shared_bytes = bytes.try_into().ok();
    Ok(())
}

/// Where parameters start in constant bank 0. Up to sm_90, alignment applies to that address and not to the offset.
fn bank_base(target: Sm, is_large: bool) -> u64 {
    match target.number {
        ..70 => 0x140,
        70..90 if is_large => 0x1a80,
        70..90 => 0x160,
        90..100 => 0x210,
        100.. => 0,
    }
}

fn add_parameters(
    kernel: &mut Kernel,
    function: &Function<'_>,
    target: Option<Sm>,
    limits: &Limits,
) -> Result<(), Fault> {
    const LARGEST_ORDINARY_BLOCK: u64 = 4352;
    limits.check(Limit::Parameters, function.parameters.len() as u64, "the count of a kernel's parameters")?;
    let sizes = function.parameters.iter().filter_map(Variable::size);
    let is_large = sizes.fold(0u64, u64::saturating_add) > LARGEST_ORDINARY_BLOCK;
    let base = target.map_or(0, |target| bank_base(target, is_large));
    // Once a size is unknown, so is every offset after it.
    let mut end = Some(0u64);
    let parameter = |(ordinal, variable): (usize, &Variable<'_>)| {
        let size = variable.size();
        let offset = end
            .zip(variable.alignment())
            .and_then(|(end, align)| Some(end.checked_add(base)?.checked_next_multiple_of(align)? - base));
        if !variable.is_opaque() {
            end = offset.zip(size).and_then(|(offset, size)| offset.checked_add(size));
        }
        let narrow = |number: Option<u64>| number?.try_into().ok();
        let name = ParameterName::new(variable.name, kernel.name.stored(), ordinal);
        Parameter { name, offset: narrow(offset), size: narrow(size), type_name: variable.type_name(), kind: None }
    };
    let parameters = function.parameters.iter().enumerate().map(parameter).collect();
    kernel.parameters = Some(parameters);
    kernel.parameter_bytes = end.and_then(|end| end.try_into().ok());
    if kernel.parameter_bytes.is_some() {
        return Ok(());
    }
    let offset = function.span.offset;
    Err(match function.parameters.iter().find_map(|variable| variable.qualifiers.unknown) {
        Some(word) => partial!(
            "a parameter of the kernel at offset {offset:#x} has the unknown qualifier `.{}`",
            String::from_utf8_lossy(word)
        ),
        None => partial!("the size of a parameter of the kernel at offset {offset:#x} cannot be told"),
    })
}
