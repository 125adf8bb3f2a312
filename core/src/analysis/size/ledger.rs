//! Gives every byte of the file, and of each container's decoded bytes, to exactly one row.

use core::cmp::Reverse;

use hashbrown::HashMap;

use crate::base::id::ObjectId;
use crate::base::kinds::{Compression, Format, ObjectKind, UnitKind};
use crate::base::location::Span;
use crate::base::prelude::*;
use crate::report::{Entry, Object, Report, Unit};

named_enum! {
    pub enum ByteRole {
        /// All of a host file that is not GPU code: its code, data and tables.
        HostCode,
        ContainerHeader,
        /// The header that announces one object.
        EntryHeader,
        Image,
        /// A member, bundle or group, which has a ledger of its own.
        Container,
        Padding,
        /// An archive's index, and its members without GPU code.
        OtherMembers,
        Unknown,
    }
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct LedgerRow {
    pub offset: u64,
    pub size: u64,
    pub role: ByteRole,
    /// The object that would take these bytes with it.
    pub object_id: Option<ObjectId>,
}

/// One byte space. Its rows lie end to end, from 0 to `total_bytes`.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Ledger {
    /// Null for the file.
    pub container_id: Option<ObjectId>,
    pub total_bytes: u64,
    pub rows: Vec<LedgerRow>,
}

#[derive(Default)]
struct Contents<'a> {
    objects: Vec<&'a Object>,
    units: Vec<&'a Unit>,
}

/// The file's ledger, then each container's. A container comes after the one that holds it.
pub fn ledgers(report: &Report) -> Vec<Ledger> {
    let mut spaces: HashMap<Option<&ObjectId>, Contents<'_>> = HashMap::new();
    for Entry { object, .. } in &report.entries {
        spaces.entry(object.location.container_id.as_ref()).or_default().objects.push(object);
    }
    for unit in &report.units {
        spaces.entry(unit.location.container_id.as_ref()).or_default().units.push(unit);
    }
    let file = spaces.remove(&None).unwrap_or_default();
    let mut ledgers = vec![file.ledger(None, report.artifact.file_size, filler(report.format))];
    let mut next = 0;
    while let Some(outer) = ledgers.get(next) {
        let inner = |row: &LedgerRow| {
            let object = &report.entry(row.object_id.as_ref()?)?.object;
            let contents = spaces.remove(&Some(&object.id)).unwrap_or_default();
            let furthest = || contents.objects.iter().map(|inside| inside.location.span().end()).max().unwrap_or(0);
            let size = match object.compression {
                Compression::None => row.size,
                _ => object.decoded_size.unwrap_or_else(furthest),
            };
            let filler = match object.kind {
                ObjectKind::Member => filler(object.format),
                _ if object.inspection.is_gap() || contents.objects.is_empty() => ByteRole::Unknown,
                _ => ByteRole::Padding,
            };
            Some(contents.ledger(Some(object), size, filler))
        };
        let containers = outer.rows.iter().filter(|row| row.role == ByteRole::Container);
        let found: Vec<Ledger> = containers.filter_map(inner).collect();
        ledgers.extend(found);
        next += 1;
    }
    ledgers
}

/// What the bytes outside all units and objects are.
fn filler(format: Option<Format>) -> ByteRole {
    match format {
        Some(Format::Elf | Format::Pe | Format::Coff) => ByteRole::HostCode,
        Some(Format::Ar | Format::Zip | Format::Tar | Format::Cpio | Format::Rpm | Format::Folder) => {
            ByteRole::OtherMembers
        }
        Some(Format::CudaFatbin | Format::HipBundle | Format::OffloadBinary | Format::Kpack | Format::Ptx) => {
            ByteRole::Padding
        }
        Some(Format::Gzip | Format::Zstd | Format::Xz | Format::Bzip2 | Format::Lz4) => ByteRole::Unknown,
        Some(Format::AmdgpuAssembly | Format::Spirv | Format::Data) | None => ByteRole::Unknown,
    }
}

struct Claim<'a> {
    span: Span,
    role: ByteRole,
    object: &'a Object,
}

impl Contents<'_> {
    fn claims(&self) -> Vec<Claim<'_>> {
        let mut claims = Vec::new();
        for &object in &self.objects {
            // The header of a group's member lies in the group's own header.
            let header = object.metadata_location.as_ref().filter(|at| at.container_id == object.location.container_id);
            claims.extend(header.map(|at| Claim { span: at.span(), role: ByteRole::EntryHeader, object }));
            let role = match object.kind {
                ObjectKind::Host => ByteRole::HostCode,
                ObjectKind::NativeSection if object.inspection.is_gap() => ByteRole::Unknown,
                ObjectKind::NativeSection => ByteRole::Padding,
                kind if kind.is_container() => ByteRole::Container,
                _ => ByteRole::Image,
            };
            claims.push(Claim { span: object.location.span(), role, object });
        }
        claims.order_by(|claim| (claim.span.offset, Reverse(claim.span.size > 0)));
        claims
    }

    fn ledger(mut self, container: Option<&Object>, total_bytes: u64, filler: ByteRole) -> Ledger {
        self.units.order_by(|unit| unit.location.offset);
        let mut writer = Writer { rows: Vec::new(), position: 0, total_bytes };
        let claims = self.claims();
        let mut claims = claims.iter().peekable();
        if let (Some(ObjectKind::HipBundle), Some(first)) = (container.map(|object| object.kind), claims.peek()) {
            writer.fill(first.span.offset, ByteRole::ContainerHeader, None);
        }
        let mut previous: Option<&Unit> = None;
        for &unit in &self.units {
            let span = unit.location.span();
            while let Some(claim) = claims.next_if(|claim| claim.span.offset < span.offset) {
                writer.claim(claim, filler, None);
            }
            let shares_section = previous.is_some_and(|previous| {
                let section = unit.location.section_index;
                section.is_some() && section == previous.location.section_index && unit.kind != UnitKind::Image
            });
            writer.fill(span.offset, if shares_section { ByteRole::Padding } else { filler }, None);
            let (mut gap, mut padded) = (ByteRole::ContainerHeader, None);
            while let Some(claim) = claims.next_if(|claim| claim.span.offset < span.end()) {
                writer.claim(claim, gap, padded);
                // Only in a fatbin does the padding after a payload belong to that entry.
                (gap, padded) = (ByteRole::Padding, (unit.kind == UnitKind::CudaFatbin).then_some(claim.object));
            }
            writer.fill(span.end(), gap, padded);
            previous = Some(unit);
        }
        claims.for_each(|claim| writer.claim(claim, filler, None));
        writer.fill(total_bytes, filler, None);
        debug_assert_eq!(super::total(writer.rows.iter().map(|row| row.size)), total_bytes);
        Ledger { container_id: container.map(|object| object.id.clone()), total_bytes, rows: writer.rows }
    }
}

/// It only goes forward, so of two claims on a byte in a damaged file the first wins.
struct Writer {
    rows: Vec<LedgerRow>,
    position: u64,
    total_bytes: u64,
}

impl Writer {
    fn fill(&mut self, end: u64, role: ByteRole, object: Option<&Object>) {
        let size = end.min(self.total_bytes).saturating_sub(self.position);
        if size > 0 || matches!(role, ByteRole::Image | ByteRole::Container) {
            let object_id = object.map(|object| object.id.clone());
            self.rows.push(LedgerRow { offset: self.position, size, role, object_id });
            self.position += size;
        }
    }

    fn claim(&mut self, claim: &Claim<'_>, gap: ByteRole, padded: Option<&Object>) {
        self.fill(claim.span.offset, gap, padded);
        self.fill(claim.span.end(), claim.role, Some(claim.object));
    }
}
