//! One kernel or object in full, with the bytes that each figure came from.

use super::{Cell, CodeLink, Disassembly};
use crate::base::id::{KernelId, ObjectId};
use crate::base::kinds::ObjectKind;
use crate::base::location::Location;
use crate::base::prelude::*;
use crate::base::words::{grouped, listed};
use crate::code::Language;
use crate::report::rows::ParameterRow;
use crate::report::{KernelRef, Place, Report};
use crate::vendors::amd::descriptor::DecodedDescriptor;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Figure {
    pub label: String,
    pub value: Cell<'static>,
    /// How to read the value.
    pub remark: Option<String>,
    pub source: Option<Location>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct KernelDetail {
    pub id: KernelId,
    pub object_id: ObjectId,
    pub name: String,
    pub demangled: String,
    pub short_name: String,
    pub target: Option<String>,
    pub kind: ObjectKind,
    pub member: Option<String>,
    pub figures: Vec<Figure>,
    pub parameters: Option<Vec<ParameterRow<'static>>>,
    pub parameter_bytes: Option<u32>,
    pub descriptor: Option<DecodedDescriptor>,
    /// Its own, then those of its image.
    pub limitations: Vec<String>,
    /// Those that can be shown of its own code, and of the same kernel's PTX in the same file.
    pub code: Vec<CodeLink>,
    /// For machine code that cannot be shown.
    pub disassembly: Option<Disassembly>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ObjectDetail {
    pub id: ObjectId,
    pub kind: ObjectKind,
    /// Set if the code viewer can open it.
    pub language: Option<Language>,
    pub kernel_count: usize,
    pub figures: Vec<Figure>,
    pub limitations: Vec<String>,
}

const VARIABLES_SHOWN: usize = 32;

/// Collects the figures that are known.
#[derive(Default)]
struct Figures(Vec<Figure>);

impl Figures {
    fn add(&mut self, label: &str, value: Cell<'_>, remark: Option<String>, source: Option<Location>) {
        if value != Cell::Unknown {
            self.0.push(Figure { label: label.into(), value: value.into_owned(), remark, source });
        }
    }

    fn plain(&mut self, label: &str, value: Cell<'_>) {
        self.add(label, value, None, None);
    }
}

impl KernelDetail {
    pub fn of(report: &Report, id: &KernelId) -> Option<Self> {
        let found = report.kernel(id)?;
        let (object, kernel) = (&found.entry.object, found.kernel);
        let ptx = report.ptx_of(found).filter(|_| found.entry.dialect().is_none());
        let own = |text: Option<Cow<'_, str>>| text.map(|text| Cow::Owned(text.into_owned()));
        let owned = |row: ParameterRow<'_>| {
            let ParameterRow { ordinal, name, offset, size, type_name, kind, hidden } = row;
            ParameterRow { ordinal, name, offset, size, type_name: own(type_name), kind: own(kind), hidden }
        };
        Some(Self {
            id: id.clone(),
            object_id: object.id.clone(),
            name: kernel.name.stored().into(),
            demangled: kernel.name.demangled().into(),
            short_name: report.short_name(&kernel.name).into(),
            target: object.target.clone(),
            kind: object.kind,
            member: object.member.as_deref().map(String::from),
            figures: kernel_figures(found),
            parameters: found.parameter_rows().map(|rows| rows.into_iter().map(owned).collect()),
            parameter_bytes: kernel.parameter_bytes,
            descriptor: DecodedDescriptor::of(found),
            limitations: kernel
                .limitations
                .iter()
                .map(Cow::to_string)
                .chain(object.limitations.iter().cloned())
                .collect(),
            code: [Some(found), ptx].into_iter().filter_map(|code| CodeLink::to(report, code?)).collect(),
            disassembly: Disassembly::of(report, found),
        })
    }
}

fn kernel_figures(found: KernelRef<'_>) -> Vec<Figure> {
    let (kernel, kind) = (found.kernel, found.entry.object.kind);
    let at = |place: &Option<Place>| place.as_ref().map(|place| found.locate(place));
    let (registers, sources, is_amd) = (&kernel.registers, &kernel.sources, kind == ObjectKind::Amdgpu);
    let remark = |text: &str| Some(text.to_owned());
    let dimensions = |sizes: Option<[u32; 3]>| Cell::shown(sizes.map(|[x, y, z]| format!("{x} × {y} × {z}")));
    let mut figures = Figures::default();

    figures.add("Registers", Cell::number(registers.physical), remark("per thread"), at(&sources.registers));
    let with_agprs = registers.agpr.filter(|&count| count > 0).map(|count| format!("{count} AGPRs included"));
    figures.add("VGPRs", Cell::number(registers.vgpr), with_agprs, at(&sources.registers));
    figures.plain("SGPRs", Cell::number(registers.sgpr));
    let declared = registers.declared.as_deref().filter(|declared| !declared.is_empty());
    let by_type = declared.map(|all| listed(all.iter().map(|one| format!("{} {}", grouped(one.count), one.type_name))));
    let total = declared.map(|all| all.iter().fold(0u64, |sum, one| sum.saturating_add(one.count)));
    figures.add("Virtual registers", Cell::number(total), by_type, at(&sources.registers));

    let shared = match kernel.reserved_shared_bytes {
        Some(reserved @ 1..) => format!("bytes, {} of them reserved by the system", grouped(reserved.into())),
        _ if kind == ObjectKind::Ptx => "bytes declared, before padding".into(),
        _ => "bytes, static".into(),
    };
    figures.add(
        if is_amd { "LDS" } else { "Shared memory" },
        Cell::number(kernel.shared_bytes),
        Some(shared),
        at(&sources.shared),
    );
    let private = Cell::number(kernel.private_bytes);
    figures.add(if is_amd { "Scratch" } else { "Stack" }, private, remark("bytes per thread"), at(&sources.private));
    figures.add("Spills", Cell::number(kernel.spills.instructions), remark("spill and refill instructions"), None);
    figures.plain("VGPRs spilled", Cell::number(kernel.spills.vgpr));
    figures.plain("SGPRs spilled", Cell::number(kernel.spills.sgpr));

    figures.add("Parameters", Cell::number(kernel.parameter_bytes), remark("bytes"), at(&sources.parameters));
    let banks = kernel
        .constant_banks
        .iter()
        .flatten()
        .map(|bank| format!("{} in bank {}", grouped(bank.bytes.into()), bank.bank));
    figures.add("Constants", Cell::number(kernel.constant_bytes()), Some(format!("bytes: {}", listed(banks))), None);
    figures.add("Launch bound", Cell::number(kernel.max_threads), remark("threads per block"), None);
    if let Some(launch) = &kernel.launch {
        figures.plain("Required block", dimensions(launch.required_block));
        figures.plain("Cluster", dimensions(launch.cluster));
        figures.plain("Minimum blocks", Cell::number(launch.min_blocks));
        figures.plain("Register cap", Cell::number(launch.max_registers));
    }
    figures.plain("Barriers", Cell::number(kernel.barriers));
    figures.plain("Wave size", Cell::number(kernel.wavefront_size));
    let place = Some(found.locate(&kernel.place));
    match kind {
        ObjectKind::Ptx => figures.add("Text", Cell::Size(kernel.place.span.size), None, place),
        _ => figures.add("Code", Cell::size(kernel.code_bytes), None, place),
    }
    figures.0
}

impl ObjectDetail {
    pub fn of(report: &Report, id: &ObjectId) -> Option<Self> {
        let entry = report.entry(id)?;
        let (object, producer) = (&entry.object, &entry.object.producer);
        let text = |text: &Option<String>| Cell::shown(text.as_ref());
        let yes = |flag: bool| Cell::text(flag.then_some("yes"));
        let header = object.cuda_target_header.as_ref().map(|header| header.location.clone());
        let header = header.or_else(|| object.amd_target_metadata.as_ref().map(|amd| amd.header_location.clone()));
        let mut figures = Figures::default();
        figures.plain("Member", Cell::text(object.member.as_deref()));
        figures.add("Target", text(&object.target), None, object.metadata_location.clone());
        figures.add(
            "Target in the image",
            text(&object.payload_target),
            Some(object.target_consistency.to_string()),
            header,
        );
        figures.plain("Bundle id", text(&object.bundle_id));
        figures.plain("Format", Cell::shown(object.format));
        figures.plain("Read", Cell::word(object.inspection));
        let codec = Some(format!("compression: {}", object.compression));
        figures.add("Stored", Cell::Size(object.encoded_size), codec, Some(object.location.clone()));
        figures.plain("Decoded", Cell::size(object.decoded_size));
        figures.plain("Toolkit", text(&producer.toolkit));
        figures.plain("PTX ISA", text(&producer.ptx_isa));
        figures.plain("Code object version", Cell::number(producer.code_object_version));
        figures.plain("Options", text(&producer.options));
        figures.plain("Source", text(&producer.source_name));
        figures.plain("Debug build", yes(producer.debug == Some(true)));
        figures.plain("Source lines", Cell::text(producer.line_info.map(|has| if has { "yes" } else { "no" })));
        figures.plain("Relocatable", yes(object.relocatable));
        figures.plain("Found by scanning", yes(object.found_by_scanning));
        figures.plain("SHA-256", Cell::shown(object.sha256));
        let mut variables = Vec::from_iter(&object.variables);
        variables.order_by(|variable| core::cmp::Reverse(variable.bytes));
        let shown = (variables.len() > VARIABLES_SHOWN)
            .then(|| format!("the largest {VARIABLES_SHOWN} of {}", variables.len()));
        figures.add("Variables", Cell::size(object.variable_bytes()), shown, None);
        for variable in variables.into_iter().take(VARIABLES_SHOWN) {
            let name = crate::report::Name::new(&variable.name);
            figures.add(
                &format!("… {}", variable.space),
                Cell::Size(variable.bytes),
                Some(name.demangled().into()),
                None,
            );
        }
        let (kind, kernel_count, limitations) = (object.kind, entry.kernels.len(), object.limitations.clone());
        Some(Self {
            id: id.clone(),
            kind,
            language: Language::of(report, entry),
            kernel_count,
            figures: figures.0,
            limitations,
        })
    }
}
