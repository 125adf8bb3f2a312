//! What host code asks of GPU libraries, as tables.

use core::iter::once;

use super::{Cell, Measure, Sheet};
use crate::analysis::runtime::{ApiCounts, ApiUsage, HostBinary, HostImport};
use crate::base::prelude::*;
use crate::base::words::percent;

named_enum! {
    pub enum ApiTableKind { Libraries, Imports, Groups, Apis, CallSites, TestCases }
}

/// A table of `$items`, with each column beside the cell that fills it.
macro_rules! table {
    ($items:expr, |$item:pat_param| { $($field:literal $measure:ident $cell:expr,)* }) => {
        Sheet {
            columns: vec![$(($field, Measure::$measure)),*],
            rows: $items.map(|$item| vec![$($cell),*]).collect(),
        }
    };
}

fn text(text: &str) -> Cell<'_> {
    Cell::Text(text.into())
}

fn count(count: usize) -> Cell<'static> {
    Cell::Number(count as u64)
}

impl<'a> Sheet<'a> {
    pub fn libraries(binaries: &'a [HostBinary]) -> Self {
        table!(binaries.iter().flat_map(|one| one.libraries.iter().map(move |library| (one, library))), |(binary, one)| {
            "binary" Name text(&binary.path),
            "family" Word Cell::word(one.family),
            "library" Name Cell::text(one.name.as_deref()),
            "version" Word Cell::text(one.version.as_deref()),
            "linkage" Word Cell::word(one.linkage),
        })
    }

    pub fn imports(binaries: &'a [HostBinary]) -> Self {
        table!(binaries.iter().flat_map(|one| one.imports.iter().map(move |import| (one, import))), |(binary, one)| {
            "binary" Name text(&binary.path),
            "family" Word Cell::word(one.family),
            "symbol" Name text(&one.symbol),
            "library" Word Cell::text(one.library.as_deref()),
            "symbol_version" Word Cell::text(one.symbol_version.as_deref()),
            "api" Name Cell::text(one.api.as_deref()),
            "header" Word Cell::text(standing(one)),
        })
    }
}

fn standing(import: &HostImport) -> Option<&'static str> {
    Some(match (import.in_header?, import.deprecated) {
        (false, _) => "missing",
        (true, Some(true)) => "deprecated",
        (true, _) => "declared",
    })
}

/// The table to export when none is named.
pub fn main_api_table(usage: &ApiUsage) -> ApiTableKind {
    if usage.groups.is_empty() { ApiTableKind::Imports } else { ApiTableKind::Apis }
}

pub fn api_sheet(usage: &ApiUsage, kind: ApiTableKind) -> Sheet<'_> {
    let apis = usage.apis.iter();
    match kind {
        ApiTableKind::Libraries => Sheet::libraries(&usage.binaries),
        ApiTableKind::Imports => Sheet::imports(&usage.binaries),
        ApiTableKind::Groups => group_table(usage),
        ApiTableKind::Apis => api_table(usage),
        ApiTableKind::CallSites => {
            table!(apis.flat_map(|api| api.call_sites.iter().map(move |site| (api, site))), |(api, site)| {
                "api" Name text(&api.name),
                "group" Name text(&api.group),
                "file" Name text(&site.file),
                "line" Number count(site.line),
            })
        }
        ApiTableKind::TestCases => {
            table!(apis.flat_map(|api| api.test_cases.iter().map(move |test| (api, test))), |(api, test)| {
                "api" Name text(&api.name),
                "group" Name text(&api.group),
                "test_case" Name text(&test.name),
                "file" Name text(&test.file),
                "line" Number count(test.line),
            })
        }
    }
}

fn group_table(usage: &ApiUsage) -> Sheet<'_> {
    let share = |part: usize, counts: ApiCounts| percent(part as u64, counts.apis as u64);
    let groups = usage.groups.iter().map(|group| (&*group.name, Some(&*group.declared_in), group.counts));
    table!(groups.chain(once(("Total", None, usage.total))), |(name, declared_in, counts)| {
        "group" Name text(name),
        "declared_in" Name Cell::text(declared_in),
        "apis" Number count(counts.apis),
        "deprecated" Number count(counts.deprecated),
        "used" Number usage.used(counts).map_or(Cell::Unknown, count),
        "used_share" Number Cell::text(usage.used(counts).map(|used| share(used, counts))),
        "tested" Number counts.tested.map_or(Cell::Unknown, count),
        "tested_share" Number Cell::text(counts.tested.map(|tested| share(tested, counts))),
    })
}

fn api_table(usage: &ApiUsage) -> Sheet<'_> {
    let of_sources = |number| if usage.source_file_count > 0 { count(number) } else { Cell::Unknown };
    let of_binaries = |number| if usage.binaries.is_empty() { Cell::Unknown } else { count(number) };
    table!(usage.apis.iter(), |api| {
        "api" Name text(&api.name),
        "group" Name text(&api.group),
        "declared_in" Name text(&api.declared_in),
        "deprecated" Word Cell::flag(api.deprecated),
        "binaries" Number of_binaries(api.imported_by.len()),
        "call_sites" Number of_sources(api.call_sites.len()),
        "test_cases" Number of_sources(api.test_cases.len()),
    })
}
