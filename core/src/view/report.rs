//! The whole report as JSON, a row at a time.

use core::iter::once;

use super::json::{Chunks, lines, to_json};
use crate::analysis::occupancy;
use crate::base::prelude::*;
use crate::report::rows::{KernelRow, PtxArtifact};
use crate::report::saved::FORMAT_VERSION;
use crate::report::{KernelRef, Report, target_rows};

/// The whole report. For it to be complete, read with `Options::for_report`.
pub fn report_json(report: &Report, with_ptx_text: bool) -> Chunks<'_> {
    let head = format!(
        "{{\"format_version\":{FORMAT_VERSION},\n\"artifact\":{},\n\"format\":{},\n\"analysis\":{},\n\
         \"selection\":{},\n\"coverage\":{},\n\"limitations\":{}",
        to_json(&report.artifact),
        to_json(&report.format),
        to_json(&report.analysis),
        to_json(&report.selection),
        to_json(&report.coverage()),
        to_json(&report.limitations),
    );
    let texts = report.entries.iter().filter_map(move |entry| PtxArtifact::of(entry, with_ptx_text));
    let lists = [
        json_list("targets", target_rows(&report.entries, report.analysis).into_iter().map(|row| to_json(&row))),
        json_list("zips", report.zip_sizes().map(to_json)),
        json_list("units", report.units.iter().map(to_json)),
        json_list("objects", report.entries.iter().map(|entry| to_json(&entry.object))),
        json_list("kernels", report.kernels().map(|kernel| to_json(&kernel_row(kernel)))),
        json_list("ptx_artifacts", texts.map(|artifact| to_json(&artifact))),
    ];
    let lists = lists.into_iter().flat_map(|list| once(",\n".into()).chain(list));
    Box::new(once(head).chain(lists).chain(once("}\n".into())))
}

fn json_list<'a>(name: &str, rows: impl Iterator<Item = String> + 'a) -> Chunks<'a> {
    Box::new(once(format!("\"{name}\":[")).chain(lines(rows)).chain(once("]".into())))
}

pub fn kernel_row(found: KernelRef<'_>) -> KernelRow<'_> {
    KernelRow { demangled: found.kernel.name.demangled().into(), ..mangled_kernel_row(found) }
}

/// With an empty `demangled`, for a view that leaves that out.
pub fn mangled_kernel_row(found: KernelRef<'_>) -> KernelRow<'_> {
    KernelRow { occupancy: occupancy::percent(found), ..found.stated_row() }
}
