//! The GPU libraries that are there, and what a host file needs beyond them.

use super::packages::Packages;
use crate::analysis::runtime::{ApiFamily, HostBinary, Linkage, Product};
use crate::base::prelude::*;
use crate::base::target::Vendor;
use crate::base::version::Version;
use crate::base::words::file_name;
use crate::report::Report;

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Lack {
    /// With the same library in another major version, if there is one.
    Library {
        name: String,
        instead: Option<String>,
    },
    NvJitLink {
        needed: Version,
        found: Version,
    },
}

pub struct Supply {
    libraries: Vec<Supplied>,
    is_whole: bool,
}

struct Supplied {
    /// In lower case, as Windows ignores it.
    name: String,
    family: ApiFamily,
    /// That of its package, if that is the library's own.
    release: Option<Version>,
}

/// `libcudart` of `libcudart.so.12`, and `cudart64` of `cudart64_12.dll`.
fn stem(name: &str) -> &str {
    let stem = name.split('.').next().unwrap_or(name);
    if name.ends_with(".dll") {
        stem.trim_end_matches(|c: char| c.is_ascii_digit()).trim_end_matches('_')
    } else {
        stem
    }
}

impl Supply {
    /// `of_system` are the names of the libraries that the loader finds outside the environment.
    pub fn new(report: &Report, packages: &Packages, of_system: &[String]) -> Self {
        let supplied = |path: &str, is_own: bool| {
            let (name, family) = (file_name(path).to_ascii_lowercase(), ApiFamily::of_library(path)?);
            let package = is_own.then(|| packages.of(Some(path)));
            let is_vendors = |name: &str| ["nvidia-", "cuda-", "libnv"].iter().any(|start| name.starts_with(start));
            let release = package
                .filter(|package| is_vendors(&package.name))
                .and_then(|package| Version::at_start(&package.version?));
            // A toolkit's stubs are there to link against, and cannot run.
            (!path.contains("/stubs/")).then_some(Supplied { name, family, release })
        };
        let members = report.entries.iter().chain(&report.members_without_code);
        let own =
            members.filter(|entry| entry.object.format.is_some()).filter_map(|entry| entry.object.member.as_deref());
        let libraries = own
            .filter_map(|path| supplied(path, true))
            .chain(of_system.iter().filter_map(|name| supplied(name, false)));
        Self { libraries: libraries.collect(), is_whole: packages.are_installed() }
    }

    /// The release of the CUDA runtime, if there is only one.
    pub fn cuda_release(&self) -> Option<Version> {
        let mut releases =
            self.libraries.iter().filter(|one| one.family == ApiFamily::CudaRuntime).filter_map(|one| one.release);
        releases.next().filter(|first| releases.all(|other| other == *first))
    }

    pub fn lacks(&self, binary: &HostBinary, vendor: Vendor) -> Vec<Lack> {
        let is_wanted = |family: ApiFamily| family.vendor() == vendor && !family.comes_with_driver();
        let needed =
            binary.libraries.iter().filter(|library| library.linkage == Linkage::Needed && is_wanted(library.family));
        let mut lacks: Vec<Lack> =
            needed.filter_map(|library| self.lack_of(file_name(library.name.as_deref()?))).collect();
        for floor in
            binary.floors().iter().filter(|floor| floor.product == Product::NvJitLink && vendor == Vendor::Nvidia)
        {
            let releases =
                self.libraries.iter().filter(|one| one.family == ApiFamily::Nvjitlink).filter_map(|one| one.release);
            let found = releases.filter(|release| release.major == floor.version.major).max();
            lacks.extend(
                found
                    .filter(|&found| found < floor.version)
                    .map(|found| Lack::NvJitLink { needed: floor.version, found }),
            );
        }
        lacks
    }

    fn lack_of(&self, name: &str) -> Option<Lack> {
        let wanted = name.to_ascii_lowercase();
        let same = || self.libraries.iter().filter(|one| stem(&one.name) == stem(&wanted));
        // Links are not followed, so `libcudart.so.12` is met by `libcudart.so.12.4.127`.
        let is_there = same()
            .any(|one| one.name.strip_prefix(&wanted).is_some_and(|rest| rest.is_empty() || rest.starts_with('.')));
        let instead = same().map(|one| &one.name).max_by_key(|name| name.len()).map(|other| {
            let stem = stem(&wanted).len();
            format!("{}{}", &name[..stem], &other[stem..])
        });
        (!is_there && (self.is_whole || instead.is_some())).then(|| Lack::Library { name: name.into(), instead })
    }
}
