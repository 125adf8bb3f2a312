//! What a package ships besides its own code: other people's GPU libraries and kernels.

use hashbrown::HashSet;
use strum::VariantArray;

use crate::analysis::runtime::{ApiFamily, library_version};
use crate::base::kinds::{Format, ObjectKind};
use crate::base::prelude::*;
use crate::base::words::{file_name, grouped, listed};
use crate::report::{Entry, KernelOrigin, Report, Selection};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct BundledLibrary {
    pub member: String,
    pub family: ApiFamily,
    /// As far as its file name gives it.
    pub version: Option<String>,
}

#[inline(never)]
pub fn bundled_libraries(report: &Report, scope: &Selection) -> Vec<BundledLibrary> {
    let library = |Entry { object, .. }: &Entry| {
        let is_binary =
            object.kind == ObjectKind::Member && matches!(object.format?, Format::Elf | Format::Pe | Format::Ar);
        let member = object.member.as_deref().filter(|path| is_binary && scope.admits_member(Some(path)))?;
        let (name, family) = (file_name(member), ApiFamily::of_library(member)?);
        let is_library = name.contains(".so") || [".dll", ".a", ".lib"].iter().any(|end| name.ends_with(end));
        // `cublas.cpython-312.so` is a binding.
        let is_bare = name.starts_with("lib") || !name.contains(".so");
        (is_library && is_bare).then(|| BundledLibrary {
            member: member.into(),
            family,
            version: library_version(name).map(Into::into),
        })
    };
    let mut all = Vec::from_iter(report.entries.iter().chain(&report.members_without_code).filter_map(library));
    all.order_with(|a, b| (a.family, &a.version, &a.member).cmp(&(b.family, &b.version, &b.member)));
    all
}

pub fn bundled_sentence(libraries: &[BundledLibrary]) -> Option<String> {
    let name = |one: &BundledLibrary| {
        one.version.as_ref().map_or_else(|| one.family.to_string(), |version| format!("{} {version}", one.family))
    };
    let mut names = Vec::from_iter(libraries.iter().map(name));
    names.dedup();
    (!names.is_empty()).then(|| format!("It bundles GPU libraries: {}.", listed(names)))
}

/// `None` if all kernels are its own.
#[inline(never)]
pub fn origins_sentence(images: &[&Entry]) -> Option<String> {
    let (mut seen, kernels) = (HashSet::new(), images.iter().flat_map(|image| image.kernel_refs()));
    let origins =
        Vec::from_iter(kernels.filter(|found| seen.insert(found.kernel.name.identity())).map(KernelOrigin::of));
    let part = |origin: &KernelOrigin| {
        let count = origins.iter().filter(|other| *other == origin).count() as u64;
        (count > 0).then(|| format!("{} {}", <&str>::from(origin), grouped(count)))
    };
    let has_others = origins.iter().any(|&origin| origin != KernelOrigin::Own);
    has_others.then(|| format!("Kernels by origin: {}.", listed(KernelOrigin::VARIANTS.iter().filter_map(part))))
}
