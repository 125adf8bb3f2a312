//! Decides for each object that is listed whether it is read at all, and by this job or by another.

use super::Pending;
use super::running::RunningJob;
use super::scope::Scope;
use crate::base::kinds::{Inspection, ObjectKind};
use crate::base::prelude::*;
use crate::report::{Analysis, Entry};
use crate::source::codec::Codec;

/// A job is worth its overhead at about this many decoded bytes, and still short enough to keep all threads busy.
const JOB_BYTES: u64 = 24 << 20;
/// So many jobs at the start are each half the next, so that the first rows come soon.
const SMALLER_JOBS: u32 = 5;
/// What one more object costs a job, as if in decoded bytes.
const OBJECT_COST: u64 = 32 << 10;

/// Objects of one scope that wait to become a job.
#[derive(Default)]
pub(super) struct Batch {
    objects: Vec<Pending>,
    cost: u64,
    /// How many jobs it has become.
    jobs: u32,
}

impl RunningJob<'_> {
    /// Reads `pending` now if that is cheap or no other job could, and otherwise adds it to `batch`.
    pub fn schedule(&mut self, scope: &Scope<'_>, batch: &mut Batch, mut pending: Pending) {
        let object = &pending.entry.object;
        let cost = object.decoded_size.unwrap_or(object.encoded_size).saturating_add(OBJECT_COST);
        if scope.route.is_none() || self.conclude_without_payload(&mut pending.entry) {
            return self.read(scope, pending);
        }
        if batch.cost.saturating_add(cost) > JOB_BYTES >> SMALLER_JOBS.saturating_sub(batch.jobs) {
            self.dispatch(scope, batch);
        }
        self.count_deferred_row();
        batch.cost = batch.cost.saturating_add(cost);
        batch.objects.push(pending);
    }

    /// Makes a job of what is in `batch`.
    pub fn dispatch(&mut self, scope: &Scope<'_>, batch: &mut Batch) {
        let jobs = batch.jobs + u32::from(!batch.objects.is_empty());
        let objects = core::mem::replace(batch, Batch { jobs, ..Batch::default() }).objects;
        let (Some(first), Some(mut route)) =
            (objects.iter().map(|one| one.entry.object.location.offset).min(), scope.route.clone())
        else {
            return;
        };
        if let (Some((stream, start)), Some(step)) =
            (scope.stream, route.steps.iter_mut().rfind(|step| step.codec != Codec::Plain))
        {
            step.checkpoints = stream.checkpoint_before(start + first).into_iter().collect();
        }
        let weight = scope.weigh(objects.iter().map(|one| one.entry.object.encoded_size).sum());
        self.hand_over(objects, route, scope.depth, weight);
    }

    /// Gives `entry` its final state if no payload has to be read for that, and says whether it did.
    pub fn conclude_without_payload(&self, entry: &mut Entry) -> bool {
        let (object, selection) = (&mut entry.object, &self.options.selection);
        let known_target = object.target.as_deref().or(object.payload_target.as_deref());
        let is_bare = known_target.is_none() && object.metadata_location.is_none() && object.bundle_id.is_none();
        let is_selected = match object.kind {
            ObjectKind::Member => {
                selection.reaches_into(&object.id)
                    && (!object.inspection.is_gap() || selection.admits_member(object.member.as_deref()))
            }
            kind if kind.is_container() || !kind.is_gpu_image() || object.hides_code() => {
                selection.reaches_into(&object.id) && selection.admits_member(object.member.as_deref())
            }
            // What a bare image is for is known only once it is read.
            _ if is_bare && !object.inspection.is_gap() => return false,
            _ => selection.admits_place(object) && selection.admits_target(known_target),
        };
        match object.kind {
            _ if !is_selected => (object.inspection, object.limitations) = (Inspection::NotSelected, Vec::new()),
            _ if object.inspection.is_gap() => {}
            ObjectKind::Host | ObjectKind::NativeSection => object.inspection = Inspection::Complete,
            kind if kind.is_container() || self.options.analysis == Analysis::Kernels => return false,
            _ => {}
        }
        if object.target.is_none() && object.payload_target.is_some() {
            super::image::compare_targets(object);
        }
        true
    }

    /// Reads an object of `scope`, whatever its kind.
    pub fn read(&mut self, scope: &Scope<'_>, mut pending: Pending) {
        let stored = pending.entry.object.location.span();
        if self.conclude_without_payload(&mut pending.entry) {
            core::iter::once(pending.entry).chain(pending.children).for_each(|mut entry| {
                self.conclude_without_payload(&mut entry);
                self.add_row(entry);
            });
        } else if pending.entry.object.kind == ObjectKind::Member {
            self.member(scope, stored, pending.entry);
            return;
        } else if !self.is_in_vain() {
            self.payload(scope, pending);
        }
        self.add_progress(scope.weigh(stored.size));
    }
}
