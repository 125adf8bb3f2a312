//! The host files of a report: the file itself, or the members of a package.

use super::{Depth, Findings, HostBinary};
use crate::base::budget::DecodeBudget;
use crate::base::error::Error;
use crate::base::kinds::{Format, ObjectKind};
use crate::base::prelude::*;
use crate::formats::{self, Layout};
use crate::report::{Entry, Report};
use crate::source::Inputs;
use crate::source::route::Route;

/// Tables lie all over a host file, so parts of a compressed one are decoded several times.
const PASSES_ALLOWED: u64 = 4;

/// Says where a package may hold host files that were not reached.
pub fn unread_members(report: &Report) -> Vec<String> {
    let members = report.entries.iter().map(|entry| &entry.object).filter(|one| one.kind == ObjectKind::Member);
    let unread = members.filter(|one| one.inspection.is_gap()).map(|one| {
        let path = one.member.as_deref().unwrap_or(&report.artifact.name);
        format!("{path} is not read completely: {}.", one.limitations.join("; "))
    });
    report.limitations.iter().filter(|_| report.has_file_gap).cloned().chain(unread).collect()
}

/// The host files that use a GPU library, with or without GPU code of their own.
pub fn host_binaries(report: &Report, inputs: &dyn Inputs, depth: Depth) -> Result<Vec<HostBinary>, Error> {
    report.require_binary()?;
    let (name, limits) = (&report.artifact.name, &report.limits);
    let budget = DecodeBudget::new(limits.decoded_allowance(report.artifact.file_size).saturating_mul(PASSES_ALLOWED));
    let entries = report.entries.iter().chain(&report.members_without_code);
    let mut hosts: Vec<&Entry> = entries.filter(|entry| entry.object.format.as_ref().is_some_and(is_host)).collect();
    // A compressed file has the format of what it holds, and that is its one member.
    if let (Some(format), []) = (report.format.filter(is_host), hosts.as_slice()) {
        let route = Route::to_input(&report.inputs, report.only_input);
        return route
            .follow(inputs, &budget, |space| Vec::from_iter(HostBinary::read(space, name, format, depth, limits)));
    }
    hosts.order_with(|a, b| a.object.id.cmp(&b.object.id));
    let mut found = Vec::new();
    report.each_opened(&hosts, inputs, &budget, &mut |Entry { object, .. }, opened| {
        let path = object.member.as_deref().unwrap_or(name);
        found.extend(object.format.and_then(|format| match opened {
            Ok(space) => HostBinary::read(space, path, format, depth, limits),
            Err(failure) => Some(HostBinary::of(Findings::default(), Err(failure.fault), path, format)),
        }));
    })?;
    Ok(found)
}

fn is_host(format: &Format) -> bool {
    matches!(formats::reader(*format).layout, Layout::Host(_))
}
