//! Chooses the instruction set of an image, and finds its functions.

use fatlens_amdgpu::{Decoder, MachineCode, Processor, Wave};
use fatlens_isa::Disassembler;
use hashbrown::HashMap;

use super::{Dialect, Listing, MachineFunction};
use crate::base::error::Error;
use crate::base::kinds::{Inspection, ObjectKind};
use crate::base::prelude::*;
use crate::base::target::{Sm, Target};
use crate::report::{Entry, Kernel, Report};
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

/// An image of machine code, ready to be decoded.
pub struct MachineImage {
    pub set: Box<dyn Disassembler>,
    pub functions: Vec<Function>,
    /// How it is read, where that is not as its target says.
    pub note: Option<String>,
}

/// The image's own word goes before its container's.
fn processor(entry: &Entry) -> Option<&str> {
    let own = entry.object.amd_target_metadata.as_ref().and_then(|amd| amd.processor.as_deref());
    own.or(if let Some(Target::Amd(gfx)) = &entry.target { Some(&gfx.processor) } else { None })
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
    /// `None` unless its code can be shown. A saved report may have text, and never has machine code.
    pub fn of(report: &Report, entry: &Entry) -> Option<Self> {
        let is_read =
            matches!(entry.object.inspection, Inspection::Inventory | Inspection::Complete | Inspection::Partial);
        let machine_code = || match entry.object.kind {
            _ if !is_read || report.is_saved() => None,
            ObjectKind::Amdgpu => Decoder::knows(processor(entry)?).then_some(Self::AmdgpuMachineCode),
            ObjectKind::Cubin => fatlens_sass::Decoder::knows(sm_number(entry)?).then_some(Self::Sass),
            _ => None,
        };
        entry.dialect().map(Self::Text).or_else(machine_code)
    }
}

impl Decoders {
    fn get(&mut self, entry: &Entry, kernel: Option<&Kernel>) -> Option<Arc<Processor>> {
        let wave =
            if kernel.and_then(|kernel| kernel.wavefront_size) == Some(64) { Wave::Wave64 } else { Wave::Wave32 };
        let name = processor(entry)?;
        self.amd.entry((name.into(), wave)).or_insert_with(|| Processor::new(name, wave).map(Arc::new)).clone()
    }

    pub fn open(&mut self, report: &Report, entry: &Entry, bytes: &[u8]) -> Result<MachineImage, Error> {
        match entry.object.kind {
            ObjectKind::Cubin => self.open_cubin(report, entry, bytes),
            _ => self.open_code_object(report, entry, bytes),
        }
    }

    fn open_cubin(&mut self, report: &Report, entry: &Entry, bytes: &[u8]) -> Result<MachineImage, Error> {
        let with_decoder = |target| {
            let decoder = self.nvidia.entry(target).or_insert_with(|| fatlens_sass::Decoder::new(target).map(Arc::new));
            Some((target, decoder.clone()?))
        };
        let (target, decoder) =
            sm_number(entry).and_then(with_decoder).ok_or_else(|| refusal(entry, "its target is not known"))?;
        let cubin::Functions { functions, cubin } =
            cubin::Functions::read(bytes, &report.limits).map_err(|fault| refusal(entry, &fault.message))?;
        let set = Box::new(fatlens_sass::MachineCode::new(decoder, target, cubin));
        Ok(MachineImage { set, functions, note: None })
    }

    /// A kernel states its wave size. A device function is taken to have that of the first kernel.
    fn open_code_object(&mut self, report: &Report, entry: &Entry, bytes: &[u8]) -> Result<MachineImage, Error> {
        let refuse = |why: &str| refusal(entry, why);
        let first = entry.kernels.first();
        let usual = self.get(entry, first).ok_or_else(|| refuse("its processor is not known"))?;
        let Functions { functions, labels } =
            Functions::read(bytes, &report.limits).map_err(|fault| refuse(&fault.message))?;
        let unlike = entry
            .kernels
            .iter()
            .filter(|kernel| Some(kernel.wavefront_size) != first.map(|first| first.wavefront_size));
        let unlike: HashMap<u64, &Kernel> = unlike.map(|kernel| (kernel.place.span.offset, kernel)).collect();
        let other = |function: &Function| {
            let decoder = self.get(entry, Some(unlike.get(&function.span.offset)?))?;
            Some((function.address..function.address.saturating_add(function.span.size), decoder))
        };
        let others = functions.iter().filter_map(other).collect();
        let note = usual
            .read_as()
            .zip(processor(entry))
            .map(|(known, own)| format!("{own} is read as {known}, as LLVM no longer knows it."));
        Ok(MachineImage { set: Box::new(MachineCode::new(usual, others, labels)), functions, note })
    }

    /// `bytes` are those of `entry`, which has a [`Language`].
    pub fn listing(&mut self, report: &Report, entry: &Entry, bytes: Cow<'_, [u8]>) -> Result<Listing, Error> {
        if let Some(dialect) = entry.dialect() {
            return Ok(Listing::new(bytes.into_owned(), dialect));
        }
        let MachineImage { set, functions, note } = self.open(report, entry, &bytes)?;
        let kernels: HashMap<u64, &Kernel> =
            entry.kernels.iter().map(|kernel| (kernel.place.span.offset, kernel)).collect();
        let functions = functions.iter().map(|function| {
            let kernel = kernels.get(&function.span.offset);
            let name = kernel.map_or(&function.name, |kernel| &kernel.name).clone();
            MachineFunction {
                name,
                is_kernel: kernel.is_some(),
                offset: function.span.offset,
                code: function.code(&bytes),
            }
        });
        Ok(Listing { note, ..Listing::of_machine_code(set, functions, []) })
    }
}
