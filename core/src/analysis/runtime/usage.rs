//! Joins imports, headers and source code into one answer.

use super::binary::{HostBinary, Linkage};
use super::catalog::Catalog;
use super::family::ApiFamily;
use super::suite::{CallSite, Suite, TestCase};
use super::text::Deprecation;
use crate::base::prelude::*;
use crate::base::words::{counted, grouped, percent};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct ApiUsage {
    pub binaries: Vec<HostBinary>,
    pub source_file_count: usize,
    pub total: ApiCounts,
    /// Whether a library of these APIs is linked statically or loaded by name, so that its calls are no imports.
    pub has_hidden_uses: bool,
    pub groups: Vec<ApiGroup>,
    pub apis: Vec<ApiRow>,
    /// Inputs that were not read, and why.
    pub limitations: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct ApiCounts {
    pub apis: usize,
    pub deprecated: usize,
    /// Imported or called.
    pub used: usize,
    /// `None` without source files.
    pub tested: Option<usize>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct ApiGroup {
    pub name: String,
    /// The header or list.
    pub declared_in: String,
    pub counts: ApiCounts,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct ApiRow {
    pub name: String,
    pub group: String,
    pub declared_in: String,
    pub line: usize,
    pub aliases: Vec<String>,
    pub deprecated: bool,
    pub deprecated_by: Option<Deprecation>,
    /// The paths of binaries.
    pub imported_by: Vec<String>,
    pub call_sites: Vec<CallSite>,
    pub test_cases: Vec<TestCase>,
}

named_enum! {
    pub enum ApiFilter { Used, Unused, Tested, Untested, Deprecated }
}

impl ApiRow {
    pub fn is(&self, filter: ApiFilter) -> bool {
        match filter {
            ApiFilter::Used => !self.imported_by.is_empty() || !self.call_sites.is_empty(),
            ApiFilter::Unused => !self.is(ApiFilter::Used),
            ApiFilter::Tested => !self.test_cases.is_empty(),
            ApiFilter::Untested => self.test_cases.is_empty(),
            ApiFilter::Deprecated => self.deprecated,
        }
    }
}

impl ApiUsage {
    pub fn new(mut binaries: Vec<HostBinary>, suite: &Suite<'_>, mut limitations: Vec<String>) -> Self {
        let catalog = suite.catalog;
        let row = |index: usize| {
            let (function, group) = (&catalog.apis[index].function, &catalog.groups[catalog.apis[index].group]);
            ApiRow {
                name: function.name.clone(),
                group: group.group.title.clone(),
                declared_in: group.path.clone(),
                line: function.line,
                aliases: function.aliases.clone(),
                deprecated: function.deprecation.is_some(),
                deprecated_by: function.deprecation,
                imported_by: Vec::new(),
                call_sites: suite.call_sites[index].clone(),
                test_cases: suite.test_cases(index),
            }
        };
        let mut apis: Vec<ApiRow> = (0..catalog.apis.len()).map(row).collect();
        binaries.iter_mut().for_each(|binary| match_imports(binary, catalog, &mut apis));
        let counts = |apis: &[ApiRow]| {
            let count = |filter| apis.iter().filter(|api| api.is(filter)).count();
            let tested = (suite.file_count > 0).then(|| count(ApiFilter::Tested));
            ApiCounts {
                apis: apis.len(),
                deprecated: count(ApiFilter::Deprecated),
                used: count(ApiFilter::Used),
                tested,
            }
        };
        let groups = catalog.groups.iter().map(|one| ApiGroup {
            name: one.group.title.clone(),
            declared_in: one.path.clone(),
            counts: counts(&apis[one.apis.clone()]),
        });
        let (total, groups) = (counts(&apis), groups.collect());
        let families = Vec::from_iter(apis.iter().filter_map(|api| ApiFamily::of_symbol(&api.name)));
        let has_hidden_uses = binaries.iter().flat_map(|binary| &binary.libraries).any(|library| {
            matches!(library.linkage, Linkage::Static | Linkage::ByName) && families.contains(&library.family)
        });
        limitations.extend(catalog.gaps());
        Self { binaries, source_file_count: suite.file_count, total, has_hidden_uses, groups, apis, limitations }
    }

    /// How many are used at least. `None` if none is seen to be, and some may be.
    pub fn used(&self, counts: ApiCounts) -> Option<usize> {
        Some(counts.used).filter(|&used| used > 0 || !self.has_hidden_uses)
    }

    /// Keeps the APIs that pass every filter. The counts stay those of all.
    pub fn keep_only(&mut self, filters: &[ApiFilter]) {
        self.apis.retain(|api| filters.iter().all(|&filter| api.is(filter)));
    }

    pub fn is_partial(&self) -> bool {
        !self.limitations.is_empty() || self.binaries.iter().any(|binary| !binary.limitations.is_empty())
    }

    /// What to say in place of the binaries, if there is nothing else to show for the input.
    pub fn absence(&self) -> Option<&'static str> {
        let words = "No host code here imports, links or names a CUDA, HIP or ROCm library.";
        (self.binaries.is_empty() && self.source_file_count == 0).then_some(words)
    }

    /// The coverage in a sentence, if there is a header or list.
    pub fn coverage_sentence(&self) -> Option<String> {
        let ApiCounts { apis, used, tested, deprecated } = self.total;
        let share = |part: usize| format!("{} ({})", grouped(part as u64), percent(part as u64, apis as u64));
        let tested = tested.map(|tested| format!(", {} tested", share(tested))).unwrap_or_default();
        let (all, deprecated) = (counted(apis as u64, "API"), grouped(deprecated as u64));
        let why = "Calls into a library that is linked statically or loaded by name cannot be seen.";
        (apis > 0).then(|| match self.used(self.total) {
            None => format!("{all}: use unknown{tested}, {deprecated} deprecated. {why}"),
            _ if self.has_hidden_uses => {
                format!("{all}: at least {} used{tested}, {deprecated} deprecated. {why}", share(used))
            }
            _ => format!("{all}: {} used{tested}, {deprecated} deprecated.", share(used)),
        })
    }
}

fn match_imports(binary: &mut HostBinary, catalog: &Catalog, apis: &mut [ApiRow]) {
    for import in &mut binary.imports {
        let found = catalog.behind_symbol(&import.symbol);
        for &index in found {
            if apis[index].imported_by.last() != Some(&binary.path) {
                apis[index].imported_by.push(binary.path.clone());
            }
        }
        let api = found.first().map(|&index| &apis[index]);
        let is_expected = catalog.families.contains(&import.family) && !import.symbol.starts_with("__");
        import.in_header = (api.is_some() || is_expected).then_some(api.is_some());
        (import.api, import.deprecated) = (api.map(|api| api.name.clone()), api.map(|api| api.deprecated));
    }
}
