//! What in a file deserves a look.

use hashbrown::{HashMap, HashSet};

use crate::base::id::{ObjectId, UnitId};
use crate::base::kinds::{Compression, Consistency, ObjectKind, UnitKind};
use crate::base::prelude::*;
use crate::base::target::{Sm, Target};
use crate::base::words::{counted, percent, readable_bytes};
use crate::report::{Analysis, Entry, Report};

/// Less waste than this is not worth a line.
const NOTABLE_BYTES: u64 = 32 << 10;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Lead {
    pub text: String,
    pub to: LeadTarget,
}

/// Where to look.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum LeadTarget {
    KernelsBySpills,
    Size,
    Compatibility,
    Object(ObjectId),
}

/// `entries` are in file order, with the relocatable copies.
#[inline(never)]
pub fn leads(report: &Report, entries: &[&Entry]) -> Vec<Lead> {
    let linked: Vec<&Entry> = entries.iter().copied().filter(|entry| !entry.is_relocatable_copy).collect();
    let debug = first_of(
        &linked,
        |entry| entry.object.producer.debug == Some(true),
        "from a debug build (-G), which is large and slow",
    );
    let conflict = first_of(
        &linked,
        |entry| entry.object.target_consistency == Consistency::Conflict,
        "with targets that contradict each other",
    );
    let all = [
        uncompressed(report, &linked),
        spills(&linked),
        duplicates(&linked),
        no_future(report, entries),
        debug,
        conflict,
    ];
    all.into_iter().flatten().collect()
}

fn first_of(entries: &[&Entry], holds: fn(&Entry) -> bool, what: &str) -> Option<Lead> {
    let found: Vec<&&Entry> = entries.iter().filter(|entry| holds(entry)).collect();
    Some(Lead {
        to: LeadTarget::Object(found.first()?.object.id.clone()),
        text: format!("{} {what}.", counted(found.len() as u64, "image")),
    })
}

fn uncompressed(report: &Report, entries: &[&Entry]) -> Option<Lead> {
    let is_plain = |entry: &&&Entry| {
        let parent = entry.object.parent_id.as_ref().and_then(|id| report.entry(id));
        entry.object.kind.is_gpu_image()
            && entry.object.compression == Compression::None
            && parent.is_none_or(|parent| parent.object.kind == ObjectKind::Member)
    };
    let mut by_unit: HashMap<&UnitId, u64> = HashMap::new();
    for object in entries.iter().filter(is_plain).map(|entry| &entry.object) {
        *by_unit.entry(object.unit_id.as_ref()?).or_default() += object.encoded_size;
    }
    let plain = |kind| {
        report.units.iter().filter(move |unit| unit.kind == kind).filter_map(|unit| by_unit.get(&unit.id).copied())
    };
    let (kind, noun) = [(UnitKind::CudaFatbin, "fatbin"), (UnitKind::HipBundle, "bundle")]
        .into_iter()
        .max_by_key(|(kind, _)| plain(*kind).sum::<u64>())?;
    let (count, bytes) =
        (plain(kind).count() as u64, Some(plain(kind).sum::<u64>()).filter(|&bytes| bytes >= NOTABLE_BYTES)?);
    let what = match count {
        1 => format!("an uncompressed {} {noun}", readable_bytes(bytes)),
        _ => format!("{} of uncompressed code in {}", readable_bytes(bytes), counted(count, noun)),
    };
    let size = report.artifact.file_size;
    let text =
        match entries.iter().any(|entry| entry.object.member.is_some() || entry.object.kind == ObjectKind::Member) {
            false if bytes > size / 2 => format!("This file's real cost is {what}: {} of it.", percent(bytes, size)),
            _ => format!("It holds {what}."),
        };
    Some(Lead { text, to: LeadTarget::Size })
}

fn spills(entries: &[&Entry]) -> Option<Lead> {
    let spilling = entries
        .iter()
        .flat_map(|entry| &entry.kernels)
        .filter(|kernel| kernel.spill_count().is_some_and(|count| count > 0));
    let names: HashSet<usize> = spilling.map(|kernel| kernel.name.identity()).collect();
    let text = format!(
        "{} {} registers on at least one target.",
        counted(names.len() as u64, "kernel"),
        if names.len() == 1 { "spills" } else { "spill" }
    );
    (!names.is_empty()).then_some(Lead { text, to: LeadTarget::KernelsBySpills })
}

/// By name and size. Whether the bytes are the same too is for the size analysis to say, which decodes them.
fn duplicates(entries: &[&Entry]) -> Option<Lead> {
    let (mut count, mut bytes) = (0, 0u64);
    for member in entries.chunk_by(|a, b| a.object.member == b.object.member) {
        let mut seen = HashSet::new();
        for found in member.iter().flat_map(|entry| entry.kernel_refs()) {
            let is_repeat = |&size: &u64| !seen.insert((found.kernel.name.identity(), &found.entry.target, size));
            if let Some(size) = found.kernel.code_bytes.filter(is_repeat) {
                (count, bytes) = (count + 1, bytes.saturating_add(size));
            }
        }
    }
    let text = format!(
        "{} with the name, target and size of another: {} of code that may be duplicates.",
        counted(count, "compiled kernel"),
        readable_bytes(bytes)
    );
    (bytes >= NOTABLE_BYTES).then_some(Lead { text, to: LeadTarget::Size })
}

fn no_future(report: &Report, entries: &[&Entry]) -> Option<Lead> {
    let is_portable = |entry: &&Entry| {
        entry.object.kind == ObjectKind::Ptx && matches!(entry.target, Some(Target::Nvidia(Sm { suffix: None, .. })))
    };
    let has_cubins = |entry: &&Entry| {
        entry.object.kind == ObjectKind::Cubin && (!entry.kernels.is_empty() || report.analysis == Analysis::Inventory)
    };
    let members = entries.chunk_by(|a, b| a.object.member == b.object.member);
    let lacking: Vec<&[&Entry]> =
        members.filter(|member| member.iter().any(has_cubins) && !member.iter().any(is_portable)).collect();
    let place = lacking.first()?[0]
        .object
        .member
        .as_ref()
        .map(|_| format!(" in {}", counted(lacking.len() as u64, "member")))
        .unwrap_or_default();
    Some(Lead {
        text: format!("No PTX for future cards{place}: a later NVIDIA generation will find no code."),
        to: LeadTarget::Compatibility,
    })
}
