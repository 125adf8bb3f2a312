//! The figures of one kernel, from its sections and attribute records.

use core::cell::Cell;

use super::attributes::{self, Attribute, attributes};
use crate::base::budget::MemoryBudget;
use crate::base::fault::{Fault, malformed, partial};
use crate::base::limits::Limit;
use crate::base::location::Span;
use crate::base::prelude::*;
use crate::base::target::Sm;
use crate::formats::elf::{Elf, Section};
use crate::report::{ConstantBank, Kernel, Launch, Name, Object, Parameter, Place, thread_count};
use crate::source::Fields;

/// What a linked cubin for sm_90 and later adds to any shared memory.
const RESERVED_SHARED: u32 = 1024;
const UNKNOWN_STACK: u32 = u32::MAX;
const NO_REGISTER_CAP: u16 = 255;
/// The offset that a texture or surface reference has, which takes no room.
const OPAQUE_OFFSET: u16 = 0xffff;
/// ptxas marks spill instructions from CUDA 12.8 on.
const FIRST_ANNOTATING_TOOLKIT: u32 = 128;

pub struct Module<'e> {
    pub elf: &'e Elf<'e>,
    pub target: Option<Sm>,
    pub toolkit: Option<u32>,
    pub memory: &'e MemoryBudget,
    /// The parameters of the kernel before, which the next one mostly shares.
    pub last_parameters: Cell<Arc<[Parameter]>>,
}

#[derive(Default)]
pub struct KernelSections<'e> {
    pub info: Option<&'e Section>,
    pub shared: Option<&'e Section>,
    pub constants: Vec<(u8, &'e Section)>,
}

#[derive(Clone, Copy, Default)]
pub struct ModuleFigures<'e> {
    pub registers: Option<Stated<'e>>,
    /// The function's own stack.
    pub frame: Option<Stated<'e>>,
    /// With its callees.
    pub stack: Option<Stated<'e>>,
}

#[derive(Clone, Copy)]
pub struct Stated<'e> {
    pub value: u32,
    pub section: &'e Section,
    pub span: Span,
}

#[derive(Clone, Copy)]
pub struct ParameterRecord {
    pub ordinal: u16,
    pub offset: Option<u32>,
    pub size: u32,
}

impl ParameterRecord {
    #[inline]
    pub fn read(record: &Attribute<'_>) -> Result<Self, Fault> {
        let payload = record.payload(12)?;
        let size = if record.id == attributes::PARAMETER { payload.u32_at(8) >> 18 } else { payload.u16_at(8).into() };
        let offset = Some(payload.u16_at(6)).filter(|&offset| offset != OPAQUE_OFFSET).map(u32::from);
        Ok(Self { ordinal: payload.u16_at(4), offset, size })
    }
}

/// What a kernel's own `.nv.info` section says.
#[derive(Default)]
struct Info {
    parameters: Vec<ParameterRecord>,
    parameter_records: Option<Span>,
    parameter_bytes: Option<u32>,
    max_threads: Option<[u32; 3]>,
    launch: Launch,
    barriers: Option<u8>,
    spills: u32,
    toolkit: Option<u32>,
}

impl Module<'_> {
    /// Faults mark `object`, and leave only the figures that they touch unknown.
    pub fn kernel(
        &self,
        name: Name,
        text: &Section,
        sections: &KernelSections<'_>,
        figures: Option<ModuleFigures<'_>>,
        object: &mut Object,
    ) -> Kernel {
        let elf = self.elf;
        let mut kernel = Kernel {
            place: Place::in_section(elf, text, text.span.clipped(elf.space.size()), name.stored()),
            name,
            ..Kernel::default()
        };
        match elf.space.require(text.span, "a kernel's code") {
            Ok(()) => kernel.code_bytes = Some(text.span.size),
            Err(fault) => object.mark(fault),
        }
        if let Some(figures) = figures {
            self.add_stack(&mut kernel, figures);
            self.add_registers(&mut kernel, text, figures).unwrap_or_else(|fault| object.mark(fault));
        }
        if elf.has_names() {
            self.add_memory(&mut kernel, sections);
        }
        let frame = figures.and_then(|figures| figures.frame).map(|frame| frame.value);
        self.add_info(&mut kernel, text, sections.info, frame).unwrap_or_else(|fault| object.mark(fault));
        kernel
    }

    /// The linker raises the recorded count to cover callees, so it wins over the one in the section header.
    fn add_registers(&self, kernel: &mut Kernel, text: &Section, figures: ModuleFigures<'_>) -> Result<(), Fault> {
        let in_header =
            Some(Stated { value: text.info >> 24, section: text, span: text.header }).filter(|stated| stated.value > 0);
        let Some(stated) = figures.registers.or(in_header) else { return Ok(()) };
        kernel.registers.physical = Some(stated.value);
        kernel.sources.registers = Some(Place::in_section(self.elf, stated.section, stated.span, kernel.name.stored()));
        match in_header.filter(|header| header.value > stated.value) {
            Some(header) => Err(partial!(
                at = stated.span.offset,
                "the register count {} {at} is below the {} in its section header",
                stated.value,
                header.value
            )),
            None => Ok(()),
        }
    }

    fn add_stack(&self, kernel: &mut Kernel, figures: ModuleFigures<'_>) {
        let is_relocatable = self.elf.header.is_relocatable;
        if is_relocatable {
            kernel.limitations.push("not yet linked: its registers and stack leave out callees".into());
        }
        let Some(stated) = (if is_relocatable { figures.frame } else { figures.stack.or(figures.frame) }) else {
            return;
        };
        kernel.private_bytes = Some(stated.value).filter(|&bytes| bytes != UNKNOWN_STACK);
        kernel.sources.private = Some(Place::in_section(self.elf, stated.section, stated.span, kernel.name.stored()));
        if stated.value == UNKNOWN_STACK {
            kernel.limitations.push("the compiler could not bound its stack, as with recursion".into());
        }
    }

    fn add_memory(&self, kernel: &mut Kernel, sections: &KernelSections<'_>) {
        kernel.shared_bytes = sections.shared.map_or(Some(0), |section| section.span.size.try_into().ok());
        // One that uses only dynamic shared memory has the section too.
        kernel.dynamic_shared_bytes = (sections.shared.is_none() && !self.elf.header.is_relocatable).then_some(0);
        // The section has no bytes of its own, so its header is the source.
        kernel.sources.shared =
            sections.shared.map(|section| Place::in_section(self.elf, section, section.header, kernel.name.stored()));
        kernel.reserved_shared_bytes = kernel.shared_bytes.and_then(|bytes| {
            let reserves = bytes >= RESERVED_SHARED && !self.elf.header.is_relocatable && self.target?.number >= 90;
            Some(if reserves { RESERVED_SHARED } else { 0 })
        });
        let bank =
            |&(bank, section): &(u8, &Section)| Some(ConstantBank { bank, bytes: section.span.size.try_into().ok()? });
        kernel.constant_banks = sections.constants.iter().map(bank).collect();
        kernel.constant_banks.iter_mut().for_each(|banks| banks.order_by(|bank| bank.bank));
    }

    fn add_info(
        &self,
        kernel: &mut Kernel,
        text: &Section,
        section: Option<&Section>,
        frame: Option<u32>,
    ) -> Result<(), Fault> {
        let offset = text.header.offset;
        let section = section
            .ok_or_else(|| partial!(at = offset, "the kernel whose section header is {at} has no attribute section"))?;
        let mut info = Info::read(&self.elf.data(section, "a kernel's attributes")?, section.span.offset, self.memory)?;
        kernel.max_threads = info.launch.required_block.or(info.max_threads).and_then(thread_count);
        kernel.launch = core::mem::take(&mut info.launch).boxed();
        // ABI 7 keeps the count in the section's flags, where ABI 8 has zeros.
        kernel.barriers = Some(info.barriers.unwrap_or((text.flags >> 20 & 0x1f) as u8));
        let is_annotated = info.toolkit.or(self.toolkit).is_some_and(|toolkit| toolkit >= FIRST_ANNOTATING_TOOLKIT);
        kernel.spills.instructions = (info.spills > 0 || is_annotated || frame == Some(0)).then_some(info.spills);

        self.memory.limits.check(
            Limit::Parameters,
            info.parameters.len() as u64,
            "the count of a kernel's parameters",
        )?;
        info.parameters.order_by(|record| record.ordinal);
        if !info.parameters.iter().enumerate().all(|(expected, record)| usize::from(record.ordinal) == expected) {
            return Err(malformed!(at = section.span.offset, "the parameter records {at} skip or repeat an ordinal"));
        }
        let end = info.parameters.iter().filter_map(|record| Some(record.offset? + record.size)).max();
        kernel.parameter_bytes = info.parameter_bytes.or(end).or(Some(0));
        kernel.sources.parameters = Some(Place::in_section(
            self.elf,
            section,
            info.parameter_records.unwrap_or(section.span),
            kernel.name.stored(),
        ));
        // Some tools state the size of the block and leave out its layout.
        if end.is_some() || kernel.parameter_bytes == Some(0) {
            kernel.parameters = Some(self.parameters(&info.parameters));
        }
        Ok(())
    }

    fn parameters(&self, records: &[ParameterRecord]) -> Arc<[Parameter]> {
        let stated = records.iter().map(|record| (record.offset, Some(record.size)));
        let mut list = self.last_parameters.take();
        if !stated.clone().eq(list.iter().map(|known| (known.offset, known.size))) {
            list = stated.map(|(offset, size)| Parameter { offset, size, ..Parameter::default() }).collect();
        }
        self.last_parameters.set(list.clone());
        list
    }
}

impl Info {
    fn read(bytes: &[u8], offset: u64, memory: &MemoryBudget) -> Result<Self, Fault> {
        let mut info = Self { parameters: Vec::with_capacity(32), ..Self::default() };
        for record in attributes(bytes, offset) {
            let record = record?;
            match record.id {
                attributes::PARAMETER | attributes::LARGE_PARAMETER => {
                    memory.charge::<Parameter>(1, "parameters")?;
                    info.parameters.push(ParameterRecord::read(&record)?);
                    let first = info.parameter_records.unwrap_or(record.span).offset;
                    info.parameter_records = Some(Span::between(first, record.span.end()));
                }
                attributes::PARAMETER_BYTES => info.parameter_bytes = Some(record.value.into()),
                attributes::MAX_THREADS => info.max_threads = Some(record.dimensions()?),
                attributes::REQUIRED_THREADS => info.launch.required_block = Some(record.dimensions()?),
                attributes::CLUSTER => info.launch.cluster = Some(record.dimensions()?),
                attributes::REGISTER_CAP if record.value < NO_REGISTER_CAP => {
                    info.launch.max_registers = Some(record.value.into())
                }
                attributes::BARRIERS => info.barriers = Some(record.value as u8),
                attributes::TOOLKIT => info.toolkit = Some(record.payload(4)?.u32_at(0)),
                attributes::ANNOTATIONS => info.spills += record.spills()?.count() as u32,
                _ => {}
            }
        }
        Ok(info)
    }
}
