//! Judges whole packages: those of a Python or conda environment, or a set of wheels.

mod packages;
mod supply;

use alloc::collections::{BTreeMap, BTreeSet};

use hashbrown::HashMap;
pub use packages::{Package, Packages};
pub use supply::Lack;

use self::supply::Supply;
use super::cards::Gpu;
use super::compatibility::{Assessment, Driver, Library, Mark, Variant, Verdict, assess_all, libraries};
use super::runtime::{Depth, HostBinary, host_binaries};
use crate::base::prelude::*;
use crate::base::target::Vendor;
use crate::report::{Analysis, Report, Selection};
use crate::source::Inputs;

/// It is of one report, which its methods take again.
pub struct Environment {
    packages: Packages,
    supply: Supply,
    binaries: Vec<HostBinary>,
}

/// One package on one GPU.
pub struct Finding {
    pub package: Package,
    pub verdict: Verdict,
    /// Those that would be loaded, the worst first, and of equals the largest.
    pub libraries: Vec<Judged>,
    pub lacks: BTreeSet<Lack>,
    /// Whom it has code for.
    pub vendors: BTreeSet<Vendor>,
}

pub struct Judged {
    pub member: Option<Arc<str>>,
    pub assessment: Assessment,
    /// Whether it is one of several variants.
    pub is_chosen: bool,
    variant: Variant,
    lacks: Vec<Lack>,
    bytes: u64,
}

impl Environment {
    /// `of_system` are the names of the libraries that the loader finds outside the environment.
    pub fn read(report: &Report, inputs: &dyn Inputs, of_system: &[String]) -> Self {
        let packages = Packages::read(report, inputs);
        // A saved report has no imports, and then nothing is said to be lacking.
        let binaries = host_binaries(report, inputs, Depth::Imports).unwrap_or_default();
        Self { supply: Supply::new(report, &packages, of_system), packages, binaries }
    }

    /// Each package that has GPU code, or lacks a library of the card's vendor.
    pub fn findings(&self, report: &Report, inputs: &dyn Inputs, gpu: &Gpu, driver: Option<Driver>) -> Vec<Finding> {
        let mut libraries = libraries(report, &Selection::default());
        libraries.retain(is_loaded);
        if report.analysis == Analysis::Inventory {
            let own = libraries.iter_mut().filter(|library| library.is_for(gpu.vendor()));
            own.for_each(|library| library.look_inside(report, inputs, gpu, driver));
        }
        libraries.retain(may_launch);
        let mut lacks: HashMap<&str, Vec<Lack>> = self
            .binaries
            .iter()
            .map(|binary| (binary.path.as_str(), self.supply.lacks(binary, gpu.vendor())))
            .collect();
        let mut findings = BTreeMap::new();
        for library in &libraries {
            self.finding(&mut findings, library.member.as_deref()).vendors.extend(&library.vendors);
        }
        for (library, assessment) in assess_all(&libraries, gpu, driver) {
            let path = library.member.as_deref().unwrap_or(&report.artifact.name);
            self.finding(&mut findings, library.member.as_deref()).libraries.push(Judged {
                member: library.member.clone(),
                assessment,
                is_chosen: false,
                variant: Variant::of(path),
                lacks: lacks.remove(path).unwrap_or_default(),
                bytes: library.images().map(|entry| entry.object.encoded_size).sum(),
            });
        }
        // A variant without GPU code is as likely to be one that is never loaded.
        for (path, lacks) in
            lacks.into_iter().filter(|(path, lacks)| !lacks.is_empty() && Variant::of(path).mark.is_none())
        {
            self.finding(&mut findings, Some(path)).lacks.extend(lacks);
        }
        findings.into_values().map(|finding| self.conclude(finding)).collect()
    }

    fn finding<'f>(&self, findings: &'f mut BTreeMap<Package, Finding>, member: Option<&str>) -> &'f mut Finding {
        findings.entry(self.packages.of(member)).or_insert_with_key(|package| Finding {
            package: package.clone(),
            verdict: Verdict::Unknown,
            libraries: Vec::new(),
            lacks: BTreeSet::new(),
            vendors: BTreeSet::new(),
        })
    }

    fn conclude(&self, mut finding: Finding) -> Finding {
        let mut variants: BTreeMap<String, Vec<Judged>> = BTreeMap::new();
        for library in core::mem::take(&mut finding.libraries) {
            variants.entry(library.variant.pattern.clone()).or_default().push(library);
        }
        let mut chosen: Vec<Judged> = variants.into_values().filter_map(|variants| self.choose(variants)).collect();
        chosen.order_by(|library| core::cmp::Reverse((library.assessment.verdict, library.bytes)));
        let any = |holds: fn(Verdict) -> bool| chosen.iter().any(|library| holds(library.assessment.verdict));
        finding.verdict = match chosen.first().map(|worst| worst.assessment.verdict) {
            None if finding.vendors.is_empty() => Verdict::Unknown,
            None => Verdict::None,
            Some(Verdict::None) if any(|one| one <= Verdict::Partial) => Verdict::Partial,
            Some(Verdict::None) if any(|one| one == Verdict::Unknown) => Verdict::Unknown,
            Some(worst) => worst,
        };
        // The code fits, and its file may not load. A lesser file is mostly an extension that is loaded on request.
        let main = chosen.iter().max_by_key(|library| library.bytes);
        if finding.verdict <= Verdict::Partial && main.is_some_and(|library| !library.lacks.is_empty()) {
            finding.verdict = Verdict::Unknown;
        }
        finding.lacks.extend(chosen.iter().flat_map(|library| &library.lacks).cloned());
        Finding { libraries: chosen, ..finding }
    }

    /// The variant that the package would load.
    fn choose(&self, mut variants: Vec<Judged>) -> Option<Judged> {
        let is_chosen = variants.len() > 1;
        let release = self.supply.cuda_release().map(|release| format!("{}{}", release.major, release.minor));
        let is_by_toolkit = |library: &Judged| library.variant.mark == Some(Mark::Toolkit);
        let is_for_release =
            |library: &Judged| is_by_toolkit(library) && release.as_ref() == Some(&library.variant.digits);
        for holds in [&is_for_release as &dyn Fn(&Judged) -> bool, &|library| library.lacks.is_empty()] {
            if variants.iter().any(holds) {
                variants.retain(holds);
            }
        }
        // An installed package goes by its toolkit and not by the card, so it may well load the worst.
        let is_blind = self.packages.are_installed() && variants.iter().all(is_by_toolkit);
        variants.order_by(|library| library.assessment.verdict);
        let library = if is_blind { variants.pop() } else { variants.into_iter().next() }?;
        Some(Judged { is_chosen, ..library })
    }
}

/// An environment also has static libraries, and data that cannot be opened. No program loads those.
fn is_loaded(library: &Library<'_>) -> bool {
    let is_gpu_code = library.vendors.iter().any(|&vendor| vendor != Vendor::Other);
    let may_be = library.vendors.is_empty() && (library.is_host || library.member.is_none());
    (is_gpu_code || may_be) && !(library.is_static && library.member.is_some())
}

/// Whatever nvcc compiles has a fatbin, with kernels or not.
fn may_launch(library: &Library<'_>) -> bool {
    !library.is_host || !library.gaps.is_empty() || library.units.iter().any(|unit| unit.has_kernels != Some(false))
}
