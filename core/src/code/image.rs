//! Chooses the instruction set of an image, and finds its functions.

use fatlens_amdgpu::{CodeObject, Decoder, MachineCode, Processor, Stack, Wave};
use fatlens_isa::{Disassembler, InstructionSet};
use hashbrown::HashMap;

use super::debug_info::DebugInfo;
use super::{Dialect, Listing, MachineFunction, text};
use crate::base::error::Error;
use crate::base::kinds::{Inspection, ObjectKind};
use crate::base::limits::Limits;
use crate::base::location::Span;
use crate::base::prelude::*;
use crate::base::target::{Sm, Target};
use crate::report::{Entry, Kernel, Name, Report};
use crate::vendors::amd::descriptor::has_stack_descriptor;
use crate::vendors::amd::functions::Functions;
use crate::vendors::function::Function;
use crate::vendors::nvidia::cubin::functions as cubin;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Language {
    Text(Dialect),
    AmdgpuMachineCode,
    Sass,
}

/// Those that have been needed, each unpacked once.
#[derive(Default)]
pub struct Decoders {
    amd: HashMap<(String, Wave), Option<Arc<Processor>>>,
    nvidia: HashMap<u16, Option<Arc<fatlens_sass::Decoder>>>,
}

/// An image, ready to be decoded.
pub struct OpenImage<Set: ?Sized = dyn InstructionSet> {
    pub set: Box<Set>,
    pub functions: Vec<Function>,
    /// How it is read, where that is not as its target says.
    pub note: Option<String>,
}

pub type MachineImage = OpenImage<dyn Disassembler>;

/// Tells which of an image's kernels a function is.
pub struct KernelIndex {
    by_offset: HashMap<u64, u32>,
    by_name: HashMap<Name, u32>,
}

impl KernelIndex {
    pub fn of(entry: &Entry) -> Self {
        Self {
            by_offset: entry.kernel_refs().map(|one| (one.kernel.place.span.offset, one.ordinal)).collect(),
            by_name: entry.kernel_refs().map(|one| (one.kernel.name.clone(), one.ordinal)).collect(),
        }
    }

    /// A kernel need not start its section, or its text.
    pub fn of_function(&self, function: &Function) -> Option<u32> {
        self.by_offset.get(&function.span.offset).or_else(|| self.by_name.get(&function.name)).copied()
    }
}

/// The image's own word goes before its container's.
fn processor(entry: &Entry) -> Option<String> {
    let own = entry.object.amd_target_metadata.as_ref().and_then(|amd| amd.processor.as_deref());
    own.map(String::from).or_else(|| match Target::parse(entry.object.target.as_deref()?) {
        Target::Amd(gfx) => Some(gfx.processor.to_string()),
        _ => None,
    })
}

/// 90 for sm_90a. The cubin's own word goes before its container's.
fn sm_number(entry: &Entry) -> Option<u16> {
    let object = &entry.object;
    Sm::parse(object.payload_target.as_deref().or(object.target.as_deref())?)?.number.try_into().ok()
}

fn refusal(entry: &Entry, why: &str) -> Error {
    Error::bad_option("object", format!("object {} cannot be disassembled: {why}", entry.object.id))
}

impl Language {
    pub fn title(self) -> &'static str {
        match self {
            Self::Text(Dialect::Ptx) => "PTX",
            Self::Text(Dialect::Amdgpu) => "AMDGPU assembly",
            Self::AmdgpuMachineCode => "AMDGPU machine code",
            Self::Sass => "SASS",
        }
    }

    /// `None` unless its code can be shown. A saved report may have text, and never has machine code.
    pub fn of(report: &Report, entry: &Entry) -> Option<Self> {
        let text = entry.dialect().map(Self::Text);
        text.or_else(|| Self::of_image(entry).filter(|_| !report.is_saved()))
    }

    /// `None` unless it was read, and can be decoded.
    pub fn of_image(entry: &Entry) -> Option<Self> {
        match (entry.object.inspection, entry.object.kind) {
            (Inspection::Inventory | Inspection::Complete | Inspection::Partial, kind) => match kind {
                _ if let Some(dialect) = entry.dialect() => Some(Self::Text(dialect)),
                ObjectKind::Amdgpu => Decoder::knows(&processor(entry)?).then_some(Self::AmdgpuMachineCode),
                ObjectKind::Cubin => fatlens_sass::Decoder::knows(sm_number(entry)?).then_some(Self::Sass),
                _ => None,
            },
            _ => None,
        }
    }
}

impl Decoders {
    fn get(&mut self, entry: &Entry, kernel: Option<&Kernel>) -> Option<Arc<Processor>> {
        let wave =
            if kernel.and_then(|kernel| kernel.wavefront_size) == Some(64) { Wave::Wave64 } else { Wave::Wave32 };
        let name = processor(entry)?;
        self.amd.entry((name.clone(), wave)).or_insert_with(|| Processor::new(&name, wave).map(Arc::new)).clone()
    }

    pub fn open(&mut self, limits: &Limits, entry: &Entry, bytes: &[u8]) -> Result<MachineImage, Error> {
        match entry.object.kind {
            ObjectKind::Cubin => self.open_cubin(limits, entry, bytes),
            ObjectKind::Amdgpu => self.open_code_object(limits, entry, bytes),
            _ => Err(refusal(entry, "its instruction set is not known")),
        }
    }

    /// The same for text too.
    pub fn open_any(&mut self, limits: &Limits, entry: &Entry, bytes: &[u8]) -> Result<OpenImage, Error> {
        let Some(dialect) = entry.dialect() else {
            let MachineImage { set, functions, note } = self.open(limits, entry, bytes)?;
            return Ok(OpenImage { set, functions, note });
        };
        let (set, outline) = text::open(bytes, dialect);
        let functions = outline.functions.iter().map(|function| {
            let span = Span::between(function.extent.start as u64, function.extent.end as u64);
            Function { name: Name::from_bytes(function.name), address: span.offset, span, constants: Span::default() }
        });
        Ok(OpenImage { set, functions: functions.collect(), note: None })
    }

    fn open_cubin(&mut self, limits: &Limits, entry: &Entry, bytes: &[u8]) -> Result<MachineImage, Error> {
        let with_decoder = |target| {
            let decoder = self.nvidia.entry(target).or_insert_with(|| fatlens_sass::Decoder::new(target).map(Arc::new));
            Some((target, decoder.clone()?))
        };
        let (target, decoder) =
            sm_number(entry).and_then(with_decoder).ok_or_else(|| refusal(entry, "its target is not known"))?;
        let cubin::Functions { functions, cubin } =
            cubin::Functions::read(bytes, limits).map_err(|fault| refusal(entry, &fault.message))?;
        let set = Box::new(fatlens_sass::MachineCode::new(decoder, target, cubin));
        Ok(MachineImage { set, functions, note: None })
    }

    /// A kernel states its wave size and how it finds its stack. A device function is taken to be like the first kernel.
    fn open_code_object(&mut self, limits: &Limits, entry: &Entry, bytes: &[u8]) -> Result<MachineImage, Error> {
        let refuse = |why: &str| refusal(entry, why);
        let first = entry.kernels.first();
        let usual = self.get(entry, first).ok_or_else(|| refuse("its processor is not known"))?;
        let Functions { functions, labels, symbols } =
            Functions::read(bytes, limits).map_err(|fault| refuse(&fault.message))?;
        let index = KernelIndex::of(entry);
        let kernel_of = |function| index.of_function(function).map(|ordinal| &entry.kernels[ordinal as usize]);
        let has_descriptor = |kernel: &Kernel| kernel.descriptor.as_deref().is_some_and(has_stack_descriptor);
        let mut object = CodeObject { labels, symbols, ..CodeObject::default() };
        for (function, kernel) in functions.iter().map(|function| (function, kernel_of(function))) {
            let like = kernel.or(first);
            if like.map(|kernel| kernel.wavefront_size) != first.map(|first| first.wavefront_size) {
                let addresses = function.address..function.address.saturating_add(function.span.size);
                object.others.extend(self.get(entry, kernel).map(|decoder| (addresses, decoder)));
            }
            let stack = if kernel.is_some() { Stack::Given(0) } else { Stack::Ready(0) };
            object.stacks.extend(like.is_some_and(has_descriptor).then_some((function.address, stack)));
        }
        let note = usual
            .read_as()
            .zip(processor(entry))
            .map(|(known, own)| format!("{own} is read as {known}, as LLVM no longer knows it."));
        Ok(MachineImage { set: Box::new(MachineCode::new(usual, object)), functions, note })
    }

    /// `bytes` are those of `entry`, which has a [`Language`].
    pub fn listing(&mut self, limits: &Limits, entry: &Entry, bytes: Cow<'_, [u8]>) -> Result<Listing, Error> {
        if let Some(dialect) = entry.dialect() {
            return Ok(Listing::new(bytes.into_owned(), dialect));
        }
        let MachineImage { set, functions, note } = self.open(limits, entry, &bytes)?;
        let index = KernelIndex::of(entry);
        let functions = functions.iter().map(|function| {
            let kernel = index.of_function(function).map(|ordinal| &entry.kernels[ordinal as usize]);
            let (name, offset) = (kernel.map_or(&function.name, |kernel| &kernel.name).clone(), function.span.offset);
            MachineFunction { name, is_kernel: kernel.is_some(), offset, code: function.code(&bytes) }
        });
        let listing = Listing::of_machine_code(set, functions, []);
        Ok(Listing { notes: Vec::from_iter(note), debug: DebugInfo::of(&entry.object, bytes, limits), ..listing })
    }
}
