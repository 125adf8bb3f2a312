//! Groups a report's images into libraries and their units.

use alloc::collections::BTreeSet;

use hashbrown::HashSet;

use super::driver::{Floor, toolkit_of_ptx};
use super::{kernel_files, kpack};
use crate::base::kinds::{Compression, Format, Inspection, ObjectKind};
use crate::base::prelude::*;
use crate::base::target::{Target, Vendor};
use crate::base::version::Version;
use crate::formats::{self, Layout};
use crate::report::{Entry, Report, Selection};

/// What is loaded as one: a file, a member, a static library with all its objects, or a set of kernel files.
#[derive(Default)]
pub struct Library<'a> {
    pub member: Option<Arc<str>>,
    pub vendors: BTreeSet<Vendor>,
    pub units: Vec<Unit<'a>>,
    /// Why code may be missing from `units`.
    pub gaps: Vec<&'a str>,
    /// Whether it is host code with GPU code inside.
    pub is_host: bool,
    /// Whether it is an archive of objects, which no program loads.
    pub is_static: bool,
    /// Where its kernels lie in a file for each target.
    pub kernel_folder: Option<String>,
    /// What kpack archives call it, if its code is in some.
    pub kpack_name: Option<&'a str>,
    /// Learnt from one image that an inventory left unread, and taken to hold for the others.
    pub(super) sample: Build,
    /// That of the code which loads the units that scanning found. They may be far older.
    pub(super) host_floor: Option<Floor>,
}

/// What made an image.
#[derive(Clone, Copy, Default)]
pub struct Build {
    pub toolkit: Option<Version>,
    pub code_object_version: Option<u8>,
}

#[derive(Clone)]
pub struct Unit<'a> {
    pub images: Vec<Image<'a>>,
    pub used_as: UnitUse,
    /// An image that could not be read may have some. `None` where an inventory has not looked.
    pub has_kernels: Option<bool>,
}

#[derive(Clone, Copy)]
pub struct Image<'a> {
    pub entry: &'a Entry,
    /// That of the form that the driver is given.
    compression: Compression,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum UnitUse {
    Loaded,
    /// Made from the library's relocatable units, from which the driver can link it again.
    DeviceLinked,
    Relocatable,
    Scanned,
    /// Files for several targets, which the library cannot do without.
    KernelFile,
}

impl Build {
    pub fn of(entry: &Entry) -> Self {
        let producer = &entry.object.producer;
        let of_ptx = || toolkit_of_ptx(Version::at_start(producer.ptx_isa.as_deref()?)?);
        let toolkit = producer.toolkit.as_deref().and_then(Version::at_start).or_else(of_ptx);
        Self { toolkit, code_object_version: producer.code_object_version }
    }
}

impl Library<'_> {
    /// One whose vendor could not be told may be anyone's.
    pub fn is_for(&self, vendor: Vendor) -> bool {
        self.vendors.contains(&vendor) || self.vendors.is_empty()
    }

    pub fn images(&self) -> impl Iterator<Item = &Entry> {
        self.units.iter().flat_map(|unit| &unit.images).map(|image| image.entry)
    }

    pub(super) fn build_of(&self, entry: &Entry) -> Build {
        let own = Build::of(entry);
        match entry.object.inspection {
            Inspection::Inventory => Build {
                toolkit: own.toolkit.or(self.sample.toolkit),
                code_object_version: own.code_object_version.or(self.sample.code_object_version),
            },
            _ => own,
        }
    }

    pub(super) fn floor_of(&self, image: &Image<'_>) -> Option<Floor> {
        let own = Floor::of(image.entry, self.build_of(image.entry).toolkit, image.compression)?;
        Some(self.host_floor.filter(|_| image.entry.object.found_by_scanning).map_or(own, |host| host.max(own)))
    }

    /// The host code was compiled along with the cubins in its own sections.
    pub(super) fn date_host(&mut self) {
        let own = self.images().filter(|one| one.object.kind == ObjectKind::Cubin && !one.object.found_by_scanning);
        self.host_floor = own.filter_map(|entry| self.build_of(entry).toolkit).min().and_then(Floor::of_host);
    }
}

impl<'a> Unit<'a> {
    pub(super) fn empty(used_as: UnitUse) -> Self {
        Self { images: Vec::new(), used_as, has_kernels: Some(false) }
    }

    /// Takes in the same code for other targets, from another file.
    pub(super) fn absorb(&mut self, other: Self) {
        self.images.extend(other.images);
        self.has_kernels = if other.has_kernels == Some(false) { self.has_kernels } else { Some(true) };
    }

    pub fn vendor(&self) -> Option<Vendor> {
        self.images.iter().find_map(|image| vendor_of(image.entry))
    }
}

fn vendor_of(entry: &Entry) -> Option<Vendor> {
    let section = entry.object.location.section_name.as_deref().unwrap_or_default();
    match entry.object.kind {
        ObjectKind::Cubin | ObjectKind::Ptx | ObjectKind::LtoIr | ObjectKind::CudaGroup => Some(Vendor::Nvidia),
        ObjectKind::Amdgpu | ObjectKind::HipBundle => Some(Vendor::Amd),
        ObjectKind::Ascend => Some(Vendor::Ascend),
        ObjectKind::Spirv => Some(Vendor::Other),
        _ if section.contains("nv_") => Some(Vendor::Nvidia),
        _ if section.starts_with(".hip") || section.contains("kpack") => Some(Vendor::Amd),
        ObjectKind::Unknown if entry.object.bundle_id.is_some() => Some(Vendor::Other),
        _ => entry.target.as_ref().map(Target::vendor),
    }
}

/// Those in the members of `scope`.
pub fn libraries<'a>(report: &'a Report, scope: &Selection) -> Vec<Library<'a>> {
    let members: Vec<(Option<Arc<str>>, &Entry)> =
        report.entries.iter().map(|entry| (library_path(report, entry), entry)).collect();
    let mut libraries: Vec<Library<'_>> =
        members.chunk_by(|a, b| a.0 == b.0).map(|inside| library(report, scope, inside)).collect();
    // A cut-off package may have lost libraries; a cut-off library, units.
    if report.has_file_gap {
        if libraries.iter().all(|library| library.member.is_some()) {
            libraries.push(Library::default());
        }
        libraries
            .iter_mut()
            .filter(|library| library.member.is_none())
            .for_each(|library| library.gaps.extend(report.limitations.iter().map(String::as_str)));
    }
    kpack::join(report, scope, &mut libraries);
    libraries.retain(|library| !library.units.is_empty() || !library.gaps.is_empty());
    libraries.iter_mut().for_each(Library::date_host);
    kernel_files::gather(libraries)
}

/// An object file in a static library counts for that library.
fn library_path(report: &Report, entry: &Entry) -> Option<Arc<str>> {
    let mut members = core::iter::successors(Some(entry), |entry| report.entry(entry.object.parent_id.as_ref()?))
        .filter(|entry| entry.object.kind == ObjectKind::Member);
    let is_object_file =
        members.next().is_some_and(|own| matches!(own.object.format, Some(Format::Elf | Format::Coff)));
    let (format, path) =
        members.next().map_or((report.format, None), |outer| (outer.object.format, outer.object.member.clone()));
    if is_object_file && format == Some(Format::Ar) { path } else { entry.object.member.clone() }
}

fn library<'a>(report: &'a Report, scope: &Selection, inside: &[(Option<Arc<str>>, &'a Entry)]) -> Library<'a> {
    let entries = || {
        inside.iter().map(|(_, entry)| *entry).filter(|entry| {
            let is_admitted =
                [scope, &report.selection].iter().all(|one| one.admits_member(entry.object.member.as_deref()));
            (is_admitted || report.kpack_key(entry).is_some()) && !entry.is_set_aside()
        })
    };
    let images: Vec<&Entry> = entries().filter(|entry| entry.object.kind.is_gpu_image()).collect();
    let names = |entry: &'a Entry| entry.kernels.iter().map(|kernel| kernel.name.identity());
    let relocatable_names: HashSet<usize> =
        images.iter().copied().filter(|entry| entry.is_relocatable_copy).flat_map(names).collect();
    let image = |&entry: &&'a Entry| {
        let group = entry
            .object
            .parent_id
            .as_ref()
            .and_then(|id| report.entry(id))
            .filter(|parent| parent.object.kind == ObjectKind::CudaGroup);
        // The driver decodes a fatbin's entries. A bare zstd frame is decoded by the library itself.
        let compression = if entry.object.metadata_location.is_none() {
            Compression::None
        } else {
            group.unwrap_or(entry).object.compression
        };
        Image { entry, compression }
    };
    let unit = |entries: &[&'a Entry]| {
        let used_as = match entries[0] {
            first if first.is_relocatable_copy => UnitUse::Relocatable,
            first if first.object.found_by_scanning => UnitUse::Scanned,
            _ if entries.iter().copied().flat_map(names).any(|name| relocatable_names.contains(&name)) => {
                UnitUse::DeviceLinked
            }
            _ => UnitUse::Loaded,
        };
        let images: Vec<Image<'a>> = entries.iter().map(image).collect();
        let is_listed = |entry: &&Entry| entry.object.inspection == Inspection::Inventory;
        let is_opaque = |entry: &Entry| {
            !matches!(entry.object.inspection, Inspection::Complete | Inspection::Partial)
                && (entry.object.kind != ObjectKind::LtoIr || entries.len() == 1)
        };
        let has_kernels = entries.iter().any(|entry| !entry.kernels.is_empty() || is_opaque(entry));
        Unit { has_kernels: (!entries.iter().any(is_listed)).then_some(has_kernels), images, used_as }
    };
    let is_own_row = |entry: &&Entry| entry.object.kind == ObjectKind::Member && entry.object.member == inside[0].0;
    let own_row = inside.iter().map(|(_, entry)| *entry).rfind(is_own_row);
    let format = own_row.map_or(report.format, |entry| entry.object.format);
    // A cubin and a code object are ELF files too.
    let size = own_row.map_or(report.artifact.file_size, |entry| entry.object.decoded_size.unwrap_or(0));
    let is_an_image = matches!(images[..], [only] if only.object.location.size == size);
    let hidden = entries().filter(|entry| !entry.object.kind.is_gpu_image() && entry.object.hides_code());
    Library {
        member: inside[0].0.clone(),
        vendors: entries().filter_map(vendor_of).collect(),
        units: images
            .chunk_by(|a, b| a.object.unit_id == b.object.unit_id && report.kpack_key(a) == report.kpack_key(b))
            .map(unit)
            .collect(),
        gaps: hidden.filter_map(|entry| entry.object.limitations.first()).map(String::as_str).collect(),
        is_host: !is_an_image && format.is_some_and(|format| matches!(formats::reader(format).layout, Layout::Host(_))),
        is_static: format == Some(Format::Ar),
        kpack_name: entries().find_map(Entry::kpack_reference),
        ..Library::default()
    }
}
