//! The columns of each collection: what they are called, what they mean, and how they sort.

use super::query::{Collection, Query};
use super::{Cell, Heading, Measure};
use crate::analysis::occupancy;
use crate::base::kinds::ObjectKind;
use crate::report::short_names::template;
use crate::report::{Entry, KernelOrigin, KernelRef, Name, Report, TargetRow, Uses};

/// One row of any collection.
#[derive(Clone, Copy)]
pub(super) enum Row<'a> {
    Target(&'a TargetRow),
    Object(&'a Entry),
    Kernel(KernelRef<'a>),
}

impl<'a> Row<'a> {
    /// Whether its image was not read completely.
    pub fn has_gap(self) -> bool {
        self.entry().is_some_and(|entry| entry.object.inspection.is_gap())
    }

    pub fn entry(self) -> Option<&'a Entry> {
        match self {
            Self::Target(_) => None,
            Self::Object(entry) | Self::Kernel(KernelRef { entry, .. }) => Some(entry),
        }
    }

    pub fn name(self) -> Option<&'a Name> {
        if let Self::Kernel(found) = self { Some(&found.kernel.name) } else { None }
    }
}

#[derive(Clone, Copy)]
enum Getter {
    Target(for<'a> fn(&'a TargetRow) -> Cell<'a>),
    /// Serves kernels too, with their image.
    Object(for<'a> fn(&'a Entry) -> Cell<'a>),
    Kernel(for<'a> fn(KernelRef<'a>) -> Cell<'a>),
}

/// When a table has the column without being asked for it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Shown {
    Always,
    /// If any row has a value.
    IfKnown,
    /// If any row is relocatable.
    IfRelocatable,
    /// In place of the figures, where what the code uses is asked for.
    WithUses,
    /// Only in exports, or when asked for.
    Never,
    /// Only when asked for.
    OnRequest,
}

pub(super) struct Column {
    pub field: &'static str,
    title: &'static str,
    help: &'static str,
    pub measure: Measure,
    pub shown: Shown,
    getter: Getter,
}

impl Column {
    pub fn cell<'a>(&self, row: Row<'a>) -> Cell<'a> {
        match (self.getter, row) {
            (Getter::Target(get), Row::Target(target)) => get(target),
            (Getter::Kernel(get), Row::Kernel(kernel)) => get(kernel),
            (Getter::Object(get), row) => row.entry().map_or(Cell::Unknown, get),
            _ => Cell::Unknown,
        }
    }

    /// As a table shows it: among the usual columns, a kernel has its short name.
    pub fn shown_cell<'a>(&self, report: &'a Report, query: &Query, row: Row<'a>) -> Cell<'a> {
        match row {
            Row::Kernel(kernel) if self.field == "demangled" && query.fields.is_empty() => {
                Cell::Text(report.short_name(&kernel.kernel.name).into())
            }
            _ => self.cell(row),
        }
    }

    /// Whether the code has to be decoded for it.
    pub fn is_use(&self) -> bool {
        self.field.starts_with("uses.")
    }

    /// Whether each kernel has a value of its own, and not its image's.
    pub fn is_of_kernel(&self) -> bool {
        matches!(self.getter, Getter::Kernel(_))
    }

    pub fn heading(&self, largest: Option<u64>) -> Heading {
        let (field, title, help) = (self.field.into(), self.title.into(), self.help.into());
        Heading { field, title, help, measure: self.measure, largest }
    }
}

pub(super) fn columns(collection: Collection) -> &'static [Column] {
    match collection {
        Collection::Targets => TARGETS,
        Collection::Objects => OBJECTS,
        Collection::Kernels => KERNELS,
    }
}

macro_rules! column {
    ($field:literal, $title:literal, $measure:ident, $shown:ident, $help:literal, $of:ident($get:expr)) => {
        Column {
            field: $field,
            title: $title,
            help: $help,
            measure: Measure::$measure,
            shown: Shown::$shown,
            getter: Getter::$of($get),
        }
    };
}

fn joined(sentences: &[impl core::borrow::Borrow<str>]) -> Cell<'static> {
    Cell::text((!sentences.is_empty()).then(|| sentences.join("; ")))
}

fn kernel_count(entry: &Entry) -> Cell<'_> {
    let object = &entry.object;
    let is_read = object.inspection == crate::base::kinds::Inspection::Complete || !entry.kernels.is_empty();
    Cell::number(
        (is_read && object.kind.is_gpu_image() && object.kind != ObjectKind::Unknown)
            .then_some(entry.kernels.len() as u64),
    )
}

fn used(found: KernelRef<'_>, figure: fn(&Uses) -> Option<u32>) -> Cell<'_> {
    Cell::number(found.kernel.uses().and_then(figure))
}

#[rustfmt::skip]
const TARGETS: &[Column] = &[
    column!("target", "Target", Word, Always, "The GPU that the code is built for", Target(|t| Cell::text(Some(&t.target)))),
    column!("object_count", "Images", Number, Always, "Images for this target", Target(|t| Cell::Number(t.object_count))),
    column!("kernel_count", "Kernel rows", Number, Always, "Kernels in machine code and in PTX, counted once for each image", Target(|t| Cell::Number(t.kernel_count))),
    column!("encoded_bytes", "Stored", Number, Always, "Bytes in the file; unknown where images share a compressed stream", Target(|t| Cell::size(t.encoded_bytes))),
    column!("decoded_bytes", "Decoded", Number, Always, "Bytes once decompressed", Target(|t| Cell::size(t.decoded_bytes))),
    column!("kernel_coverage", "Coverage", Word, Always, "Whether all its kernels were read", Target(|t| Cell::word(t.kernel_coverage))),
    column!("by_kind", "Kinds", Name, Always, "Images of each kind", Target(|t| Cell::text(Some(t.kinds())))),
];

#[rustfmt::skip]
const OBJECTS: &[Column] = &[
    column!("id", "Id", Word, Always, "The path of ordinals from the file down", Object(|e| Cell::shown(Some(&e.object.id)))),
    column!("parent_id", "Parent", Word, Never, "The object that holds it", Object(|e| Cell::shown(e.object.parent_id.as_ref()))),
    column!("unit_id", "Unit", Word, Never, "The fatbin or bundle that it is chosen from", Object(|e| Cell::shown(e.object.unit_id.as_ref()))),
    column!("kind", "Kind", Word, Always, "What it holds", Object(|e| Cell::word(e.object.kind))),
    column!("target", "Target", Word, Always, "As the container spells it", Object(|e| Cell::text(e.object.target.as_deref()))),
    column!("payload_target", "Inner target", Word, Never, "As the image spells it", Object(|e| Cell::text(e.object.payload_target.as_deref()))),
    column!("target_consistency", "Targets", Word, Never, "Whether container and image agree", Object(|e| Cell::word(e.object.target_consistency))),
    column!("kernel_count", "Kernels", Number, IfKnown, "Entry points", Object(kernel_count)),
    column!("compression", "Codec", Word, Always, "How it is compressed", Object(|e| Cell::word(e.object.compression))),
    column!("encoded_size", "Stored", Number, Always, "Bytes in its container", Object(|e| Cell::Size(e.object.encoded_size))),
    column!("decoded_size", "Decoded", Number, Always, "Bytes once decompressed", Object(|e| Cell::size(e.object.decoded_size))),
    column!("inspection", "Read", Word, Always, "How far it was read", Object(|e| Cell::word(e.object.inspection))),
    column!("location.offset", "Offset", Number, Never, "Where it starts in its container", Object(|e| Cell::Number(e.object.location.offset))),
    column!("location.section_name", "Section", Word, IfKnown, "The host section that holds it", Object(|e| Cell::text(e.object.location.section_name.as_deref()))),
    column!("relocatable", "Relocatable", Word, Never, "Whether it is an input of a device link", Object(|e| Cell::flag(e.object.relocatable))),
    column!("found_by_scanning", "Scanned", Word, Never, "Whether it lies outside the usual sections", Object(|e| Cell::flag(e.object.found_by_scanning))),
    column!("bundle_id", "Bundle id", Word, Never, "Its name in the bundle", Object(|e| Cell::text(e.object.bundle_id.as_deref()))),
    column!("producer.toolkit", "Toolkit", Word, IfKnown, "The CUDA release that built it", Object(|e| Cell::text(e.object.producer.toolkit.as_deref()))),
    column!("producer.ptx_isa", "PTX ISA", Word, Never, "The PTX version", Object(|e| Cell::text(e.object.producer.ptx_isa.as_deref()))),
    column!("producer.code_object_version", "Version", Number, IfKnown, "The AMDGPU code object version", Object(|e| Cell::number(e.object.producer.code_object_version))),
    column!("producer.line_info", "Lines", Word, IfKnown, "Whether it has source lines", Object(|e| e.object.producer.line_info.map_or(Cell::Unknown, Cell::flag))),
    column!("variable_bytes", "Variables", Number, IfKnown, "Bytes of its global and constant variables", Object(|e| Cell::size(e.object.variable_bytes()))),
    column!("producer.source_name", "Source", Word, Never, "The source file", Object(|e| Cell::text(e.object.producer.source_name.as_deref()))),
    column!("producer.options", "Options", Word, Never, "The compiler's options", Object(|e| Cell::text(e.object.producer.options.as_deref()))),
    column!("sha256", "SHA-256", Word, Never, "Of the decoded bytes", Object(|e| Cell::shown(e.object.sha256))),
    column!("member", "Member", Name, IfKnown, "The path inside the archive or folder", Object(|e| Cell::text(e.object.member.as_deref()))),
    column!("limitations", "Limitations", Name, IfKnown, "What could not be read, and where", Object(|e| joined(&e.object.limitations))),
];

#[rustfmt::skip]
const KERNELS: &[Column] = &[
    column!("id", "Id", Word, Never, "The path of ordinals from the file down", Kernel(|k| Cell::shown(Some(k.id())))),
    column!("object_id", "Object", Word, Never, "The image that holds it", Object(|e| Cell::shown(Some(&e.object.id)))),
    column!("name", "Symbol", Name, Never, "The name as stored", Kernel(|k| Cell::text(Some(k.kernel.name.stored())))),
    column!("demangled", "Kernel", Name, Always, "The name in the source", Kernel(|k| Cell::text(Some(k.kernel.name.demangled())))),
    column!("target", "Target", Word, Always, "The GPU that it is built for", Object(|e| Cell::text(e.object.target.as_deref()))),
    column!("kind", "Kind", Word, Always, "The kind of its image", Object(|e| Cell::word(e.object.kind))),
    column!("registers", "Regs", Number, IfKnown, "Registers per thread; on AMD, VGPRs with AGPRs", Kernel(|k| Cell::number(k.kernel.register_count()))),
    column!("registers.physical", "Physical", Number, Never, "NVIDIA registers per thread", Kernel(|k| Cell::number(k.kernel.registers.physical))),
    column!("registers.vgpr", "VGPRs", Number, Never, "AMD vector registers, with AGPRs", Kernel(|k| Cell::number(k.kernel.registers.vgpr))),
    column!("registers.sgpr", "SGPRs", Number, IfKnown, "AMD scalar registers", Kernel(|k| Cell::number(k.kernel.registers.sgpr))),
    column!("registers.agpr", "AGPRs", Number, Never, "AMD accumulation registers", Kernel(|k| Cell::number(k.kernel.registers.agpr))),
    column!("shared_bytes", "Shared", Number, IfKnown, "Bytes of static shared memory or LDS, with the reserved part", Kernel(|k| Cell::number(k.kernel.shared_bytes))),
    column!("reserved_shared_bytes", "Reserved", Number, Never, "Bytes of shared memory that the system reserves", Kernel(|k| Cell::number(k.kernel.reserved_shared_bytes))),
    column!("dynamic_shared_bytes", "Dynamic", Number, IfKnown, "Bytes of dynamic shared memory that Triton launches it with", Kernel(|k| Cell::number(k.kernel.dynamic_shared_bytes.filter(|&bytes| bytes > 0)))),
    column!("private_bytes", "Stack", Number, IfKnown, "Bytes of stack or scratch per thread", Kernel(|k| Cell::number(k.kernel.private_bytes))),
    column!("spills", "Spills", Number, IfKnown, "NVIDIA: spill and refill instructions. AMD: registers spilled", Kernel(|k| Cell::number(k.kernel.spill_count()))),
    column!("spills.instructions", "Spill ops", Number, Never, "NVIDIA spill and refill instructions", Kernel(|k| Cell::number(k.kernel.spills.instructions))),
    column!("spills.vgpr", "VGPR spills", Number, Never, "AMD vector registers spilled", Kernel(|k| Cell::number(k.kernel.spills.vgpr))),
    column!("spills.sgpr", "SGPR spills", Number, Never, "AMD scalar registers spilled", Kernel(|k| Cell::number(k.kernel.spills.sgpr))),
    column!("parameter_count", "Params", Number, IfKnown, "Parameters, without AMD's hidden ones", Kernel(|k| Cell::number(k.kernel.parameter_count()))),
    column!("parameter_bytes", "Param bytes", Number, Never, "Bytes of the whole parameter block", Kernel(|k| Cell::number(k.kernel.parameter_bytes))),
    column!("constant_bytes", "Constants", Number, Never, "Bytes of its constant banks, with bank 0", Kernel(|k| Cell::number(k.kernel.constant_bytes()))),
    column!("max_threads", "Threads", Number, IfKnown, "The launch bound: most threads in a block", Kernel(|k| Cell::number(k.kernel.max_threads))),
    column!("occupancy", "Occ. %", Number, IfKnown, "Occupancy at the launch bound, or else 256 threads, with no dynamic shared memory but Triton's", Kernel(|k| Cell::number(occupancy::percent(k)))),
    column!("code_bytes", "Code", Number, IfKnown, "Bytes of machine code", Kernel(|k| Cell::size(k.kernel.code_bytes))),
    column!("barriers", "Barriers", Number, Never, "Named barriers used", Kernel(|k| Cell::number(k.kernel.barriers))),
    column!("wavefront_size", "Wave", Number, Never, "AMD lanes in a wave", Kernel(|k| Cell::number(k.kernel.wavefront_size))),
    column!("relocatable", "Relocatable", Word, IfRelocatable, "Whether it is an input of a device link", Object(|e| Cell::flag(e.object.relocatable))),
    column!("member", "Member", Name, IfKnown, "The path inside the archive or folder", Object(|e| Cell::text(e.object.member.as_deref()))),
    column!("representation", "Read from", Word, Never, "What the figures were read from", Kernel(|k| Cell::word(k.representation()))),
    column!("inspection", "Read", Word, Never, "How far its image was read", Object(|e| Cell::word(e.object.inspection))),
    column!("limitations", "Limitations", Name, Never, "What to know about its figures", Kernel(|k| joined(&k.kernel.limitations))),
    column!("template", "Template", Name, OnRequest, "Its name without arguments", Kernel(|k| Cell::text(Some(template(k.kernel.name.demangled()))))),
    column!("origin", "Origin", Word, OnRequest, "The library that its code is from, by its namespace", Kernel(|k| Cell::word(KernelOrigin::of(k)))),
    column!("uses.instructions", "Instrs", Number, WithUses, "Its own instructions", Kernel(|k| used(k, |u| Some(u.instructions)))),
    column!("uses.tensor", "Tensor cores", Word, WithUses, "The generation and the input type of its matrix instructions", Kernel(|k| Cell::text(k.kernel.uses().map(Uses::tensor_words)))),
    column!("uses.tensor_instructions", "MMAs", Number, WithUses, "Matrix instructions", Kernel(|k| used(k, |u| Some(u.tensor_instructions)))),
    column!("uses.tma_copies", "TMA", Number, WithUses, "Copies of a whole range or tile", Kernel(|k| used(k, |u| Some(u.tma_copies)))),
    column!("uses.async_copies", "Async", Number, WithUses, "Copies between global and shared memory by each thread", Kernel(|k| used(k, |u| Some(u.async_copies)))),
    column!("uses.fp64", "FP64", Number, WithUses, "Arithmetic on 64-bit floats, and their conversions", Kernel(|k| used(k, |u| Some(u.fp64)))),
    column!("uses.atomics", "Atomics", Number, WithUses, "Atomics and reductions in memory", Kernel(|k| used(k, |u| Some(u.atomics)))),
    column!("uses.global_loads", "Loads", Number, Never, "Loads from global memory", Kernel(|k| used(k, |u| Some(u.global_loads)))),
    column!("uses.widest_global_load", "Widest load", Number, WithUses, "The most bytes that a thread loads from global memory at once", Kernel(|k| used(k, |u| u.widest_global_load))),
    column!("uses.calls", "Calls", Number, WithUses, "Calls. A callee outside its code is not counted in the other columns", Kernel(|k| used(k, |u| Some(u.calls)))),
    column!("uses.local_loads", "Local loads", Number, WithUses, "Loads from local memory or scratch", Kernel(|k| used(k, |u| u.local_loads))),
    column!("uses.local_stores", "Local stores", Number, WithUses, "Stores to local memory or scratch", Kernel(|k| used(k, |u| u.local_stores))),
    column!("uses.local_in_loops", "In loops", Number, WithUses, "Those local loads and stores that are inside loops", Kernel(|k| used(k, |u| u.local_in_loops))),
    column!("uses.spills_in_loops", "Spills in loops", Number, Never, "Of those, the ones that the file marks as spills or refills", Kernel(|k| used(k, |u| u.spills_in_loops))),
    column!("uses.unknown_instructions", "Unknown", Number, WithUses, "Words that were not understood. With any, the other counts may be too low", Kernel(|k| used(k, |u| Some(u.unknown_instructions)))),
];

/// Fields that only JSON has, because they do not fit a cell.
pub(super) fn nested_fields(collection: Collection) -> &'static [&'static str] {
    match collection {
        Collection::Targets => &[],
        Collection::Objects => {
            &["location", "metadata_location", "producer", "cuda_target_header", "amd_target_metadata", "format"]
        }
        Collection::Kernels => &[
            "parameters",
            "registers.virtual",
            "constant_banks",
            "launch",
            "descriptor",
            "location",
            "sources",
            "uses",
            "uses.global_load_widths",
        ],
    }
}

/// Fields that no list of fields takes out of JSON, so that a row keeps its address and cannot hide a gap.
pub(super) fn kept_fields(collection: Collection) -> &'static [&'static str] {
    match collection {
        Collection::Targets => &["target", "kernel_coverage"],
        Collection::Objects => &[
            "id",
            "parent_id",
            "unit_id",
            "inspection",
            "target",
            "payload_target",
            "target_consistency",
            "location",
            "metadata_location",
        ],
        Collection::Kernels => &["id", "object_id", "inspection", "target", "location", "sources"],
    }
}
