//! The answer in words, before any table.

use alloc::collections::BTreeMap;

use hashbrown::HashSet;

use super::shipped::{BundledLibrary, bundled_libraries, bundled_sentence, origins_sentence};
use crate::base::id::ObjectId;
use crate::base::kinds::{Compression, Format, Inspection, ObjectKind};
use crate::base::prelude::*;
use crate::base::target::{Target, Vendor};
use crate::base::words::{counted, grouped, listed, percent};
use crate::report::{Analysis, Artifact, Completeness, Coverage, Entry, Report, Selection, TargetRow, target_rows};

/// Notes list this many problems by name, and count the rest.
const PROBLEMS_NAMED: usize = 5;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Overview {
    pub artifact: Artifact,
    pub format: Option<Format>,
    pub is_saved: bool,
    pub coverage: Coverage,
    pub finding: Finding,
    pub sentence: String,
    /// Distinct kernel names.
    pub kernel_names: u64,
    /// Copies of them in machine code.
    pub compiled_kernels: u64,
    pub notes: Vec<Note>,
    /// What deserves a look.
    pub leads: Vec<super::leads::Lead>,
    pub targets: Vec<TargetBar>,
    /// The members that hold GPU code, or could not be read.
    pub members: Vec<MemberSummary>,
    /// The vendors' libraries among its members.
    pub bundled_libraries: Vec<BundledLibrary>,
}

named_enum! {
    pub enum Finding { GpuCode, PartlyRead, NoGpuCode }
}

named_enum! {
    pub enum Tone { Info, Caution }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Note {
    pub tone: Tone,
    pub text: String,
    /// The object that it is about.
    pub object: Option<ObjectId>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct TargetBar {
    pub row: TargetRow,
    pub vendor: Vendor,
    /// The part of its `kernel_count` that is machine code. The rest is PTX, assembly or SPIR-V.
    pub compiled_kernels: u64,
    /// Its decoded bytes as a part of the largest target's, from 0 to 1.
    pub share: f32,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct MemberSummary {
    pub path: String,
    pub bytes: Option<u64>,
    pub images: u64,
    /// Counted once for each image.
    pub kernels: u64,
    pub kernel_names: u64,
    /// Such as "sm_70 to sm_120".
    pub targets: String,
    pub coverage: Coverage,
}

impl Overview {
    pub fn of(report: &Report) -> Self {
        Self::within(report, &Selection::default())
    }

    /// Of what `member` names, as in [`Selection::members`].
    pub fn of_member(report: &Report, member: &str) -> Self {
        Self::within(report, &Selection::of_members([member.into()]))
    }

    fn within(report: &Report, scope: &Selection) -> Self {
        let is_inside = |entry: &&Entry| scope.admits_member(entry.object.member.as_deref());
        let inside: Vec<&Entry> = report.entries.iter().filter(is_inside).collect();
        let is_counted =
            |entry: &&Entry| !entry.is_relocatable_copy && entry.object.inspection != Inspection::NotSelected;
        let entries: Vec<&Entry> = inside.iter().copied().filter(is_counted).collect();
        let images: Vec<&Entry> = entries.iter().copied().filter(|entry| entry.object.kind.is_gpu_image()).collect();
        let (names, compiled) = (distinct_names(&images), images.iter().copied().map(compiled_kernels).sum());
        let coverage = report.coverage_of(inside.iter().copied());
        let finding = match images.is_empty() {
            _ if coverage.is_partial() => Finding::PartlyRead,
            true => Finding::NoGpuCode,
            false => Finding::GpuCode,
        };
        let (mut notes, bundled_libraries) = (notes(report, scope, &inside, finding), bundled_libraries(report, scope));
        let shipped = bundled_sentence(&bundled_libraries).into_iter().chain(origins_sentence(&images));
        notes.extend(shipped.map(|text| Note { tone: Tone::Info, text, object: None }));
        Self {
            artifact: report.artifact.clone(),
            format: report.format,
            is_saved: report.is_saved(),
            coverage,
            finding,
            sentence: sentence(report, scope, &images, names, compiled, finding),
            kernel_names: names,
            compiled_kernels: compiled,
            notes,
            leads: super::leads::leads(report, &inside),
            targets: bars(&images, report.analysis),
            members: members(report, &entries),
            bundled_libraries,
        }
    }
}

#[inline(never)]
fn distinct_names(images: &[&Entry]) -> u64 {
    let names: HashSet<usize> = images.iter().flat_map(|entry| &entry.kernels).map(|k| k.name.identity()).collect();
    names.len() as u64
}

fn compiled_kernels(image: &Entry) -> u64 {
    if image.is_machine_code() { image.kernels.len() as u64 } else { 0 }
}

#[inline(never)]
fn sentence(
    report: &Report,
    scope: &Selection,
    images: &[&Entry],
    names: u64,
    compiled: u64,
    finding: Finding,
) -> String {
    let targets = target_phrase(images);
    let what = match (names, compiled) {
        _ if finding == Finding::NoGpuCode && report.entries.is_empty() => return "No GPU code here.".into(),
        _ if finding == Finding::NoGpuCode && report.selection != Default::default() => {
            return "No GPU code matches what was asked for.".into();
        }
        _ if finding == Finding::NoGpuCode => return "No GPU code here.".into(),
        _ if images.is_empty() => return "No GPU code could be read here, but there may be some.".into(),
        _ if report.analysis == Analysis::Inventory => format!("{}{targets}.", counted(images.len() as u64, "image")),
        (0, _) if finding == Finding::PartlyRead => {
            format!("{}{targets}, with no kernel that could be read.", counted(images.len() as u64, "image"))
        }
        (0, _) => format!("{}{targets}, with no kernels.", counted(images.len() as u64, "image")),
        (_, 0) if images.iter().any(|entry| entry.dialect().is_none()) => {
            format!("{}{targets}, with no machine code that could be read.", counted(names, "kernel"))
        }
        (_, 0) => format!("{}{targets}, as text with no machine code.", counted(names, "kernel")),
        _ if compiled == names => format!("{}, compiled{targets}.", counted(names, "kernel")),
        _ => format!("{}, compiled {}{targets}.", counted(names, "kernel"), counted(compiled, "time")),
    };
    let coverage =
        report.coverage_of(report.entries.iter().filter(|entry| scope.admits_member(entry.object.member.as_deref())));
    let what = match coverage.discovery {
        Completeness::Partial => {
            format!("{}; a part that could not be read may hold more.", what.trim_end_matches('.'))
        }
        _ => what,
    };
    match gpu_share(report).filter(|_| scope.members.is_empty()) {
        Some(share) => format!("{what} {}{} of this file is GPU code.", share[..1].to_uppercase(), &share[1..]),
        None => what,
    }
}

/// ` for 8 NVIDIA targets, sm_70 to sm_120`.
fn target_phrase(images: &[&Entry]) -> String {
    let phrase = |(vendor, targets): (Vendor, Vec<&Target>)| {
        let noun = &format!("{} target", vendor.title());
        format!("{}, {}", counted(targets.len() as u64, noun), range(&targets))
    };
    let mut phrases: Vec<String> = by_vendor(images).into_iter().map(phrase).collect();
    if images.iter().any(|entry| entry.object.kind == ObjectKind::Ascend && entry.target.is_none()) {
        phrases.push("Ascend chips that are not named".into());
    }
    if phrases.is_empty() { String::new() } else { format!(" for {}", phrases.join(", and ")) }
}

fn by_vendor<'a>(images: &[&'a Entry]) -> BTreeMap<Vendor, Vec<&'a Target>> {
    let distinct: alloc::collections::BTreeSet<&Target> =
        images.iter().filter_map(|entry| entry.target.as_ref()).collect();
    let mut vendors: BTreeMap<Vendor, Vec<&Target>> = BTreeMap::new();
    distinct.into_iter().for_each(|target| vendors.entry(target.vendor()).or_default().push(target));
    vendors
}

fn range(targets: &[&Target]) -> String {
    // A portable form such as SPIR-V is no end of a range of processors.
    match targets.split_at(targets.partition_point(|target| !matches!(target, Target::Other(_)))) {
        ([first, _, .., last], others) => {
            listed([format!("{first} to {last}")].into_iter().chain(others.iter().map(ToString::to_string)))
        }
        ([], [first, _, .., last]) => format!("{first} to {last}"),
        _ => listed(targets),
    }
}

/// Only for a host file: a bare image is all GPU code, and an archive's members may share a stream.
fn gpu_share(report: &Report) -> Option<String> {
    let is_host = matches!(report.format?, Format::Elf | Format::Pe | Format::Coff | Format::Ar);
    let is_plain =
        report.entries.iter().all(|e| e.object.kind != ObjectKind::Member || e.object.compression == Compression::None);
    let bytes: u64 = report.units.iter().map(|unit| unit.location.size).sum();
    (is_host && is_plain && bytes < report.artifact.file_size).then(|| percent(bytes, report.artifact.file_size))
}

#[inline(never)]
fn notes(report: &Report, scope: &Selection, inside: &[&Entry], finding: Finding) -> Vec<Note> {
    let note = |tone, text| Note { tone, text, object: None };
    let mut notes: Vec<Note> = report.limitations.iter().map(|text| note(Tone::Caution, text.clone())).collect();
    let problems: Vec<&Entry> = inside.iter().copied().filter(|entry| entry.object.inspection.is_gap()).collect();
    for Entry { object, .. } in problems.iter().take(PROBLEMS_NAMED) {
        let about: Vec<&str> = [Some(object.kind.into()), object.target.as_deref(), object.member.as_deref()]
            .into_iter()
            .flatten()
            .collect();
        let reason = object.limitations.first().map_or("", String::as_str);
        let text =
            format!("Object {} ({}) is {}: {reason}.", object.id, about.join(", "), state_words(object.inspection));
        notes.push(Note { object: Some(object.id.clone()), ..note(Tone::Caution, text) });
    }
    if problems.len() > PROBLEMS_NAMED {
        let found = grouped(problems.len() as u64);
        notes.push(note(
            Tone::Caution,
            format!("{found} objects were not read completely; the first {PROBLEMS_NAMED} are named here."),
        ));
    }
    let copies: Vec<&Entry> = inside.iter().copied().filter(|entry| entry.is_relocatable_copy).collect();
    if !copies.is_empty() {
        let kernels = counted(copies.iter().map(|entry| entry.kernels.len() as u64).sum(), "kernel");
        let images = counted(copies.len() as u64, "relocatable image");
        notes.push(note(
            Tone::Info,
            format!("Left out: {images} ({kernels}), the inputs of the linked code that is counted here."),
        ));
    }
    let units = report.units.iter().filter(|unit| scope.admits_member(unit.member.as_deref()));
    let scanned = units.filter(|unit| unit.found_by_scanning).count() as u64;
    if scanned > 0 {
        notes.push(note(
            Tone::Info,
            format!("Found by scanning, outside the usual sections: {}.", counted(scanned, "unit")),
        ));
    }
    if finding == Finding::NoGpuCode && report.entries.is_empty() {
        let advice =
            "It was read completely. Its GPU code may be in another library that it loads, or be compiled at run time.";
        notes.push(note(Tone::Info, advice.into()));
    }
    notes
}

fn state_words(state: Inspection) -> &'static str {
    match state {
        Inspection::Unsupported => "unsupported",
        Inspection::Malformed => "malformed",
        Inspection::Capacity => "past a limit",
        _ => "partly read",
    }
}

#[inline(never)]
fn bars(images: &[&Entry], analysis: Analysis) -> Vec<TargetBar> {
    let (rows, mut compiled) = (target_rows(images.iter().copied(), analysis), BTreeMap::new());
    for (target, image) in images.iter().filter_map(|image| Some((image.target.as_ref()?, image))) {
        *compiled.entry(target).or_default() += compiled_kernels(image);
    }
    let largest = rows.iter().filter_map(|row| row.decoded_bytes).max().unwrap_or(0).max(1);
    let bar = |(row, (target, compiled_kernels)): (TargetRow, (&Target, u64))| {
        let share = row.decoded_bytes.unwrap_or(0) as f32 / largest as f32;
        TargetBar { row, vendor: target.vendor(), compiled_kernels, share }
    };
    rows.into_iter().zip(compiled).map(bar).collect()
}

impl TargetBar {
    /// Its kernels in machine code, and those that are yet to be compiled. `None` in an inventory.
    pub fn kernels(&self) -> [Option<u64>; 2] {
        let is_known = self.row.kernel_coverage != Completeness::NotRequested;
        [self.compiled_kernels, self.row.kernel_count - self.compiled_kernels].map(|count| is_known.then_some(count))
    }
}

#[inline(never)]
fn members(report: &Report, entries: &[&Entry]) -> Vec<MemberSummary> {
    let summary = |inside: &[&Entry]| {
        let first = &inside[0].object;
        let images: Vec<&Entry> = inside.iter().copied().filter(|entry| entry.object.kind.is_gpu_image()).collect();
        let coverage = report.coverage_of(inside.iter().copied());
        let ranges: Vec<String> = by_vendor(&images).values().map(|targets| range(targets)).collect();
        (!images.is_empty() || coverage.is_partial()).then_some(MemberSummary {
            path: first.member.as_deref()?.to_owned(),
            bytes: first.decoded_size.filter(|_| first.kind == ObjectKind::Member),
            images: images.len() as u64,
            kernels: images.iter().map(|entry| entry.kernels.len() as u64).sum(),
            kernel_names: distinct_names(&images),
            targets: ranges.join(", "),
            coverage,
        })
    };
    entries.chunk_by(|a, b| a.object.member == b.object.member).filter_map(summary).collect()
}
