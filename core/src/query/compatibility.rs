//! Every library against a card of each generation, and the reasons for one cell of that grid.

use alloc::collections::BTreeMap;

use super::doctor::Doctor;
use super::{Question, Subject};
use crate::analysis::cards::{Card, UnknownCard};
use crate::analysis::compatibility::{Driver, Library, Verdict, libraries};
use crate::analysis::environment::{Package, Packages};
use crate::analysis::machine::Machine;
use crate::base::error::Error;
use crate::base::prelude::*;
use crate::base::target::Vendor;
use crate::report::Selection;
use crate::view::diagnosis::Diagnosis;
use crate::view::verdicts::{CheckResult, summarise};

const KERNELS_SHOWN: usize = 200;

/// Both texts are as typed, and either may be empty.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Compatibility {
    /// A name, or the output of `nvidia-smi` or `rocminfo`.
    pub card: String,
    /// It goes before the one in such output.
    pub driver: String,
    /// How many libraries of each vendor get a row.
    pub limit: usize,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct CompatibilityView {
    pub unknown_card: Option<UnknownCard>,
    /// The one that the verdicts are for.
    pub driver: Option<String>,
    /// With one, every NVIDIA verdict is unknown.
    pub driver_problem: Option<String>,
    /// The answer for each card that was given, in a sentence.
    pub summaries: Vec<String>,
    pub notes: Vec<String>,
    /// For those cards, where the libraries are in packages.
    pub diagnosis: Option<Diagnosis>,
    pub grids: Vec<VerdictGrid>,
}

/// Libraries against cards, for one vendor.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct VerdictGrid {
    pub vendor: Vendor,
    pub cards: Vec<Card>,
    /// How many of the first cards are those that were given.
    pub own_cards: usize,
    pub groups: Vec<VerdictGroup>,
    /// How many libraries are past the limit.
    pub left_out: usize,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct VerdictGroup {
    /// None for the files that are in no package.
    pub package: Option<Package>,
    pub rows: Vec<VerdictRow>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct VerdictRow {
    pub member: Option<Arc<str>>,
    pub verdicts: Vec<Verdict>,
}

/// Why one library has its verdict on one card.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Reasons {
    pub member: Option<Arc<str>>,
    pub card: Card,
    pub driver: Option<String>,
}

/// A result whose list of missing kernels is cut, and has their short names.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ExplainedVerdict {
    pub result: CheckResult,
    pub short_names: Vec<String>,
    pub missing_count: usize,
}

impl Question for Compatibility {
    type Answer<'a> = CompatibilityView;

    fn answer(self, file: Subject<'_>) -> Result<CompatibilityView, Error> {
        let given = (!self.card.trim().is_empty()).then(|| Machine::from_text(&self.card)).transpose();
        let mut machine = given.clone().ok().flatten().unwrap_or_default();
        machine.driver = Some(self.driver).filter(|typed| !typed.trim().is_empty()).or(machine.driver);
        let parsed = machine.driver.as_deref().map(str::parse::<Driver>).transpose();
        // A driver that is not understood must not pass for none.
        let driver_for = |vendor| if vendor == Vendor::Nvidia { parsed.clone().ok() } else { Some(None) };
        let libraries = libraries(file.report, &Selection::default());
        let packages = file.of_rows.latest(&(), || Ok(Packages::read(file.report, file.inputs)))?;
        let package_of =
            |library: &Library<'_>| Some(packages.of(library.member.as_deref())).filter(|one| one.version.is_some());

        let grid = |vendor: Vendor| {
            let own: Vec<Card> = machine.cards.iter().filter(|card| card.gpu.vendor() == vendor).cloned().collect();
            let (own_cards, cards) = (own.len(), [own, Card::generations(vendor)].concat());
            let mut chosen: Vec<_> =
                libraries.iter().filter(|one| one.is_for(vendor)).map(|one| (package_of(one), one)).collect();
            chosen.order_with(|a, b| a.0.cmp(&b.0));
            let (left_out, mut groups) = (chosen.len().saturating_sub(self.limit), BTreeMap::<_, Vec<_>>::new());
            for (package, library) in chosen.into_iter().take(self.limit) {
                let verdict = |card: &Card| {
                    driver_for(vendor).map_or(Verdict::Unknown, |driver| library.verdict(&card.gpu, driver))
                };
                let row = VerdictRow { member: library.member.clone(), verdicts: cards.iter().map(verdict).collect() };
                groups.entry(package).or_default().push(row);
            }
            let groups = groups.into_iter().map(|(package, rows)| VerdictGroup { package, rows }).collect();
            VerdictGrid { vendor, cards, own_cards, groups, left_out }
        };
        // A library whose vendor is not known may be anyone's, which is no reason to show a rare vendor.
        let has_ascend = libraries.iter().any(|library| library.vendors.contains(&Vendor::Ascend));
        let vendors = [Vendor::Nvidia, Vendor::Amd].into_iter().chain(has_ascend.then_some(Vendor::Ascend));
        let mut grids: Vec<VerdictGrid> = vendors.map(grid).filter(|grid| !grid.groups.is_empty()).collect();
        grids.order_by(|grid| grid.own_cards == 0);

        let summary =
            |card: &Card| Some(summarise(card, &CheckResult::all(&libraries, card, driver_for(card.gpu.vendor())?)));
        let summaries: Vec<String> = machine.cards.iter().filter_map(summary).collect();
        let has_packages = grids.iter().flat_map(|grid| &grid.groups).any(|group| group.package.is_some());
        let (driver, notes) = (machine.driver.clone(), machine.notes.clone());
        let doctor = (has_packages && !summaries.is_empty()).then(|| Doctor { machine, system_libraries: Vec::new() });
        let diagnosis = doctor.and_then(|doctor| doctor.answer(file).ok());
        Ok(CompatibilityView {
            unknown_card: given.err(),
            driver,
            driver_problem: parsed.err(),
            summaries,
            notes,
            diagnosis,
            grids,
        })
    }
}

impl Question for Reasons {
    type Answer<'a> = Option<ExplainedVerdict>;

    fn answer(self, Subject { report, .. }: Subject<'_>) -> Result<Option<ExplainedVerdict>, Error> {
        let driver =
            self.driver.as_deref().filter(|_| self.card.gpu.vendor() == Vendor::Nvidia).map(str::parse).transpose();
        let driver = driver.map_err(|reason| Error::bad_option("driver", reason))?;
        let results = CheckResult::all(&libraries(report, &Selection::default()), &self.card, driver);
        Ok(results.into_iter().find(|result| result.member == self.member).map(|mut result| {
            let missing_count = result.missing_kernels.len();
            result.missing_kernels.truncate(KERNELS_SHOWN);
            let short_names = result.missing_kernels.iter().map(|name| report.short_name(name).into()).collect();
            ExplainedVerdict { result, short_names, missing_count }
        }))
    }
}
