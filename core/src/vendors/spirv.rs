//! The kernels of a SPIR-V module, with their parameters.

use hashbrown::{HashMap, HashSet};

use crate::base::budget::MemoryBudget;
use crate::base::fault::{Fault, malformed};
use crate::base::kinds::Format;
use crate::base::location::Span;
use crate::base::prelude::*;
use crate::report::{Entry, Kernel, Launch, Name, Parameter, ParameterName, Place, thread_count};
use crate::source::{Fields, until_nul};

const HEADER: usize = 20;

// Opcodes.
const NAME: u16 = 5;
const LINE: u16 = 8;
const MEMORY_MODEL: u16 = 14;
const ENTRY_POINT: u16 = 15;
const EXECUTION_MODE: u16 = 16;
const TYPE_INT: u16 = 21;
const TYPE_FLOAT: u16 = 22;
const TYPE_VECTOR: u16 = 23;
const TYPE_ARRAY: u16 = 28;
const TYPE_STRUCT: u16 = 30;
const TYPE_POINTER: u16 = 32;
const CONSTANT: u16 = 43;
const FUNCTION: u16 = 54;
const FUNCTION_PARAMETER: u16 = 55;
const FUNCTION_END: u16 = 56;
const DECORATE: u16 = 71;

// Values of operands.
const COMPUTE_MODELS: [u32; 2] = [5, 6];
const LOCAL_SIZE: u32 = 17;
const PACKED: u32 = 10;
const BY_VALUE: [u32; 2] = [38, 2];

#[derive(Clone)]
struct Type {
    name: Cow<'static, str>,
    /// Its size and its alignment, as OpenCL lays it out.
    layout: Option<(u32, u32)>,
    pointee: Option<u32>,
}

#[derive(Default)]
struct Module<'a> {
    pointer_bytes: Option<u32>,
    names: HashMap<u32, &'a [u8]>,
    types: HashMap<u32, Type>,
    constants: HashMap<u32, u32>,
    packed: HashSet<u32>,
    by_value: HashSet<u32>,
    /// The ordinal of the kernel that each function is.
    entry_points: HashMap<u32, usize>,
    /// The kernel whose function is being read, with its parameters so far.
    open: Option<(usize, Vec<Parameter>)>,
    has_lines: bool,
}

#[inline(never)]
pub fn read(bytes: &[u8], entry: &mut Entry, memory: &MemoryBudget) -> Result<(), Fault> {
    let (mut module, mut at) = (Module::default(), HEADER);
    entry.object.format = Some(Format::Spirv);
    // A container may pad it with zeros.
    while bytes.get(at..).is_some_and(|rest| rest.iter().any(|&byte| byte != 0)) {
        let span = Span::new(at as u64, 4 * u64::from(bytes.u16_at(at + 2)));
        let operands = span.of(bytes).and_then(|words| words.get(4..));
        let operands =
            operands.ok_or_else(|| malformed!(at = span.offset, "the SPIR-V instruction {at} is cut short"))?;
        module.instruction(bytes.u16_at(at), operands, span, &mut entry.kernels, memory)?;
        at += span.size as usize;
    }
    entry.object.producer.line_info = Some(module.has_lines);
    if entry.object.bundle_id.is_none() {
        let name = module.pointer_bytes.map_or("spirv", |bytes| if bytes == 8 { "spir64" } else { "spir" });
        entry.object.payload_target = Some(name.into());
    }
    match bytes.len() < HEADER || entry.kernels.iter().any(|kernel| kernel.parameters.is_none()) {
        true => Err(malformed!(at = bytes.len() as u64, "the SPIR-V is cut short {at}")),
        false => Ok(()),
    }
}

impl<'a> Module<'a> {
    fn instruction(
        &mut self,
        opcode: u16,
        operands: &'a [u8],
        span: Span,
        kernels: &mut Vec<Kernel>,
        memory: &MemoryBudget,
    ) -> Result<(), Fault> {
        let word = |index: usize| operands.u32_at(4 * index);
        let text = |index: usize| until_nul(operands.get(4 * index..).unwrap_or_default());
        if matches!(opcode, NAME | TYPE_INT..=TYPE_POINTER | CONSTANT | FUNCTION_PARAMETER | DECORATE) {
            memory.charge::<Parameter>(1, "names and types")?;
        }
        match opcode {
            NAME => _ = self.names.insert(word(0), text(1)),
            LINE => self.has_lines = true,
            MEMORY_MODEL => self.pointer_bytes = matches!(word(0), 1 | 2).then(|| 4 * word(0)),
            ENTRY_POINT if COMPUTE_MODELS.contains(&word(0)) => {
                Kernel::charge(memory, text(2), "kernels")?;
                self.entry_points.insert(word(1), kernels.len());
                kernels.push(Kernel {
                    name: Name::from_bytes(text(2)),
                    place: Place::outside_sections(span),
                    ..Kernel::default()
                });
            }
            EXECUTION_MODE if let (Some(&ordinal), LOCAL_SIZE) = (self.entry_points.get(&word(0)), word(1)) => {
                let block = [2, 3, 4].map(word);
                kernels[ordinal].max_threads = thread_count(block);
                kernels[ordinal].launch = Launch { required_block: Some(block), ..Launch::default() }.boxed();
            }
            DECORATE if word(1) == PACKED => _ = self.packed.insert(word(0)),
            DECORATE if [word(1), word(2)] == BY_VALUE => _ = self.by_value.insert(word(0)),
            CONSTANT => _ = self.constants.insert(word(1), word(2)),
            TYPE_INT..=TYPE_POINTER => _ = self.types.insert(word(0), self.declared_type(opcode, operands)),
            FUNCTION if let Some(&ordinal) = self.entry_points.get(&word(1)) => {
                (kernels[ordinal].place.span, self.open) = (span, Some((ordinal, Vec::new())));
            }
            FUNCTION_PARAMETER => {
                let parameter = self.parameter(word(0), word(1));
                self.open.iter_mut().for_each(|(_, parameters)| parameters.push(parameter.clone()));
            }
            FUNCTION_END if let Some((ordinal, parameters)) = self.open.take() => {
                let kernel = &mut kernels[ordinal];
                kernel.place.span = Span::between(kernel.place.span.offset, span.end());
                kernel.parameters = Some(parameters.into());
            }
            _ => {}
        }
        Ok(())
    }

    fn declared_type(&self, opcode: u16, operands: &[u8]) -> Type {
        let word = |index: usize| operands.u32_at(4 * index);
        let layout_of = |id: u32| self.types.get(&id)?.layout;
        let aligned = |size: Option<u32>| size.filter(|&size| size > 0).map(|size| (size, size));
        let (name, layout) = match opcode {
            TYPE_INT | TYPE_FLOAT => (
                format!("{}{}", if opcode == TYPE_INT { 'i' } else { 'f' }, word(1)).into(),
                aligned(Some(word(1) / 8)),
            ),
            TYPE_VECTOR => {
                let lanes = word(2).checked_next_power_of_two();
                (
                    "vector".into(),
                    aligned(layout_of(word(1)).zip(lanes).and_then(|((size, _), lanes)| size.checked_mul(lanes))),
                )
            }
            TYPE_ARRAY => {
                let repeated =
                    |((size, alignment), &count): ((u32, u32), &u32)| Some((size.checked_mul(count)?, alignment));
                ("array".into(), layout_of(word(1)).zip(self.constants.get(&word(2))).and_then(repeated))
            }
            TYPE_STRUCT => {
                let add = |(end, widest): (u32, u32), member: usize| {
                    let (size, alignment) = layout_of(word(member))?;
                    let alignment = if self.packed.contains(&word(0)) { 1 } else { alignment };
                    Some((end.checked_next_multiple_of(alignment)?.checked_add(size)?, widest.max(alignment)))
                };
                let members = (1..operands.len() / 4).try_fold((0, 1), add);
                (
                    "struct".into(),
                    members.and_then(|(end, widest)| Some((end.checked_next_multiple_of(widest)?, widest))),
                )
            }
            TYPE_POINTER => ("pointer".into(), aligned(self.pointer_bytes)),
            _ => ("opaque".into(), None),
        };
        Type { name, layout, pointee: (opcode == TYPE_POINTER).then(|| word(2)) }
    }

    /// The runtime chooses its offset.
    fn parameter(&self, type_id: u32, id: u32) -> Parameter {
        let declared = self.types.get(&type_id);
        let passed =
            if self.by_value.contains(&id) { declared.and_then(|one| self.types.get(&one.pointee?)) } else { declared };
        Parameter {
            name: self
                .names
                .get(&id)
                .map(|name| ParameterName::Other(String::from_utf8_lossy(name).into()))
                .unwrap_or_default(),
            size: passed.and_then(|passed| passed.layout).map(|(size, _)| size),
            type_name: passed.map(|passed| passed.name.clone()),
            ..Parameter::default()
        }
    }
}
