//! Takes rows in any order, and gives the same report whatever that order was.

use hashbrown::HashSet;

use super::{Entry, Kernel, Name, Parameter, Report, Unit, find};
use crate::base::digest::Digest;
use crate::base::kinds::{Compression, ObjectKind};
use crate::base::prelude::*;
use crate::base::target::Target;

#[derive(Default)]
pub struct Store {
    report: Report,
    names: HashSet<Name>,
    parameter_lists: HashSet<Arc<[Parameter]>>,
    /// Neighbours often have one list, and comparing is quicker than hashing.
    last_list: Option<Arc<[Parameter]>>,
    is_out_of_order: bool,
    /// Rises with each edit.
    pub revision: u64,
    pub object_count: u64,
    pub kernel_count: u64,
    /// About the memory that the rows take, without PTX text.
    pub row_bytes: u64,
}

impl Store {
    /// Takes over `report`, whose rows need not be in order.
    pub fn new(mut report: Report) -> Self {
        let entries = core::mem::take(&mut report.entries);
        let mut store = Self { report, ..Self::default() };
        entries.into_iter().for_each(|entry| store.add_entry(entry));
        store
    }

    pub fn replace(&mut self, report: Report) {
        *self = Self { revision: self.revision + 1, ..Self::new(report) };
    }

    /// No edit, as nothing is worked out from it.
    pub fn set_digest(&mut self, digest: Digest) {
        self.report.artifact.sha256 = Some(digest);
    }

    pub fn add_unit(&mut self, unit: Unit) {
        self.edit().units.push(unit);
    }

    /// A later entry with the same id replaces the earlier one.
    pub fn add_entry(&mut self, mut entry: Entry) {
        entry.kernels.iter_mut().for_each(|kernel| self.share(kernel));
        entry.kernels.shrink_to_fit();
        entry.target = entry.object.target.as_deref().map(Target::parse);
        self.object_count += 1;
        let object = &entry.object;
        // The objects of a member share its path.
        let path = object.member.as_deref().filter(|_| object.kind == ObjectKind::Member);
        let texts = [path, object.bundle_id.as_deref(), object.producer.options.as_deref()];
        let notes = object.amd_target_metadata.as_ref().map_or(0, |amd| size_of_val(&*amd.notes));
        let variables: usize =
            object.variables.iter().map(|variable| size_of_val(variable) + variable.name.len()).sum();
        let rows = size_of::<Entry>() + size_of_val(&*entry.kernels) + notes + variables;
        self.row_bytes += (rows + texts.into_iter().flatten().map(str::len).sum::<usize>()) as u64;
        self.kernel_count += entry.kernels.len() as u64;
        self.edit().entries.push(entry);
    }

    /// Makes the kernel's name and parameter list clones of equal ones that are kept already.
    pub fn share(&mut self, kernel: &mut Kernel) {
        let (names, lists) = (self.names.len(), self.parameter_lists.len());
        kernel.name = self.names.get_or_insert(kernel.name.clone()).clone();
        self.row_bytes += ((self.names.len() - names) * kernel.name.stored().len()) as u64;
        let Some(parameters) = &mut kernel.parameters else { return };
        if self.last_list.as_ref() != Some(parameters) {
            self.last_list = Some(self.parameter_lists.get_or_insert(parameters.clone()).clone());
            self.row_bytes += ((self.parameter_lists.len() - lists) * size_of_val(&**parameters)) as u64;
        }
        kernel.parameters = self.last_list.clone();
    }

    /// Takes what a second read found in the code of an image that is here already.
    pub fn add_findings(&mut self, read_again: Entry) {
        let entries = &mut self.report.entries;
        let Ok(index) = entries.binary_search_by(|entry| entry.object.id.cmp(&read_again.object.id)) else { return };
        if entries[index].is_set_aside() {
            return;
        }
        for (kernel, again) in entries[index].kernels.iter_mut().zip(read_again.kernels) {
            kernel.add_findings(again.findings.map(|findings| *findings).unwrap_or_default());
        }
        entries[index].matches = read_again.matches.or(entries[index].matches.take());
        self.revision += 1;
    }

    pub fn forget_matches(&mut self) {
        self.report.entries.iter_mut().for_each(|entry| entry.matches = None);
        self.revision += 1;
    }

    pub fn edit(&mut self) -> &mut Report {
        self.is_out_of_order = true;
        self.revision += 1;
        &mut self.report
    }

    pub fn report(&mut self) -> &Report {
        if core::mem::take(&mut self.is_out_of_order) {
            put_in_order(&mut self.report);
        }
        &self.report
    }

    pub fn into_report(mut self) -> Report {
        self.report();
        self.report
    }
}

fn put_in_order(report: &mut Report) {
    report.families = Default::default();
    report.units.order_with(|a, b| a.id.cmp(&b.id));
    let mut entries = core::mem::take(&mut report.members_without_code);
    entries.append(&mut report.entries);
    entries.reverse();
    entries.order_with(|a, b| a.object.id.cmp(&b.object.id));
    entries.dedup_by(|a, b| a.object.id == b.object.id);

    let holds_linked_code = |entry: &&Entry| entry.object.kind.is_gpu_image() && is_linked(entry);
    let linked: HashSet<_> =
        entries.iter().filter(holds_linked_code).map(|entry| entry.object.member.clone()).collect();
    for index in 0..entries.len() {
        let (before, after) = entries.split_at_mut(index);
        let entry = &mut after[0];
        let parent = entry.object.parent_id.as_ref().and_then(|id| find(before, id));
        if let Some(end) = parent.and_then(|parent| parent.object.decoded_size) {
            entry.object.end_by(end);
        }
        entry.shares_stream =
            parent.is_some_and(|parent| parent.shares_stream || parent.object.compression != Compression::None);
        entry.is_relocatable_copy = entry.object.relocatable && linked.contains(&entry.object.member);
    }
    for Unit { location, .. } in &mut report.units {
        let container = location.container_id.as_ref().and_then(|id| find(&entries, id));
        if let Some(end) = container.and_then(|container| container.object.decoded_size) {
            location.end_by(end);
        }
    }

    // Backwards, the next listed object tells whether a member has anything listed below it.
    for entry in entries.into_iter().rev() {
        let object = &entry.object;
        let has_rows = report.entries.last().is_some_and(|next| object.id.covers(&next.object.id));
        let is_listed = object.kind != ObjectKind::Member || has_rows || object.inspection.is_gap();
        if is_listed { &mut report.entries } else { &mut report.members_without_code }.push(entry);
    }
    report.entries.reverse();
    report.members_without_code.reverse();
}

fn is_linked(entry: &Entry) -> bool {
    let object = &entry.object;
    !object.relocatable && !object.found_by_scanning && matches!(object.kind, ObjectKind::Cubin | ObjectKind::Ptx)
}
