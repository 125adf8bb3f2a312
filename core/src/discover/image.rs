//! Decodes one payload, reads it with its vendor's reader, and drops it.

use super::Pending;
use super::run::digest_of;
use super::running::RunningJob;
use super::scope::{Placement, Scope};
use crate::base::budget::MemoryBudget;
use crate::base::fault::{Fault, partial, unsupported};
use crate::base::kinds::{Consistency, Format, Inspection, ObjectKind};
use crate::base::limits::Limit;
use crate::base::location::{Location, Span};
use crate::base::prelude::*;
use crate::base::target::{Target, target_id};
use crate::formats::{BITCODE_MAGIC, SPIRV_MAGIC, bundle, elf, fatbin};
use crate::report::{Analysis, Entry, Object, trim_nuls};
use crate::source::codec::Codec;
use crate::source::{Space, zstd};
use crate::vendors::amd::{assembly, code_object};
use crate::vendors::nvidia::{cubin, ptx};
use crate::vendors::{ascend, spirv};

impl RunningJob<'_> {
    pub fn payload(&mut self, scope: &Scope<'_>, pending: Pending) {
        let Pending { mut entry, mut children } = pending;
        if self.conclude_from_its_start(scope, &mut entry) {
            return self.add_row(entry);
        }
        let [mut stored, mut decoded] = [&mut self.scratch.stored, &mut self.scratch.decoded].map(core::mem::take);
        let is_group = entry.object.kind == ObjectKind::CudaGroup;
        // A group's header lists its members, so it is decoded only for one that has to be read.
        let is_needed = !is_group || children.iter_mut().any(|child| !self.conclude_without_payload(child));
        let opened = is_needed.then(|| self.decode(scope, &entry, &mut stored, &mut decoded));
        let outcome = match opened.clone() {
            Some(Ok(space)) if entry.object.kind.is_container() => {
                self.container(scope, space, &mut entry.object, core::mem::take(&mut children))
            }
            Some(Ok(space)) => self.image(space, &mut entry),
            Some(Err(fault)) => Err(fault),
            None => Ok(()),
        };
        for mut child in children {
            if let (false, Err(fault)) = (self.conclude_without_payload(&mut child), &outcome) {
                child.object.mark(fault.clone());
            }
            self.add_row(child);
        }
        entry.object.conclude(outcome);
        if entry.object.kind == ObjectKind::Ascend && entry.object.target.is_none() {
            let path = scope.member.as_deref().or(scope.route.as_ref().map(|route| &*route.input_path));
            entry.object.target = path.and_then(ascend::chip_in_path).map(String::from);
        }
        if entry.object.kind.is_gpu_image() {
            compare_targets(&mut entry.object);
            if let Some(inspection) = self.lesser_request(&entry.object) {
                entry = cut_back(entry, inspection);
            }
            if let (true, Some(Ok(space))) = (self.options.survey.is_wanted(), opened) {
                self.scratch.surveyor.survey(&self.options.survey, &self.options.limits, &mut entry, space);
            }
        }
        (self.scratch.stored, self.scratch.decoded) = (stored, decoded);
        self.add_row(entry);
    }

    /// A cubin in a bare zstd frame may be wanted only for its target, which its first blocks give.
    fn conclude_from_its_start(&self, scope: &Scope<'_>, entry: &mut Entry) -> bool {
        const BLOCKS: [usize; 2] = [2, 16];
        let object = &mut entry.object;
        let is_wanted_whole = self.options.analysis == Analysis::Kernels
            && self.options.selection.targets.is_empty()
            && self.options.selection.admits_place(object);
        let is_bare = object.target.is_none() && object.payload_target.is_none() && object.metadata_location.is_none();
        if is_wanted_whole || !is_bare || (object.kind, entry.codec) != (ObjectKind::Cubin, Codec::Zstd) {
            return false;
        }
        let Ok(frame) = zstd::Frame::at(scope.space, object.location.offset) else { return false };
        let stated = BLOCKS.into_iter().find_map(|blocks| {
            let start = frame.start(scope.space, blocks)?;
            self.decode_budget.charge(start.len() as u64).ok().and_then(|()| cubin::stated_at_start(&start))
        });
        let Some((target, build)) = stated else { return false };
        object.payload_target = Some(target.to_string());
        build.describe(&mut object.producer);
        self.conclude_without_payload(entry)
    }

    /// A bare image is read to learn its target. This is its state if what else was learnt was not asked for.
    fn lesser_request(&self, object: &Object) -> Option<Inspection> {
        let selection = &self.options.selection;
        match self.options.analysis {
            _ if !selection.admits_place(object) => Some(Inspection::NotSelected),
            Analysis::Kernels if object.hides_code() => None,
            _ if object.hides_code() => Some(object.inspection),
            _ if !selection.admits_target(object.target.as_deref()) => Some(Inspection::NotSelected),
            Analysis::Inventory => Some(Inspection::Inventory),
            Analysis::Kernels => None,
        }
    }

    fn decode<'b>(
        &self,
        scope: &Scope<'b>,
        entry: &Entry,
        stored: &'b mut Vec<u8>,
        decoded: &'b mut Vec<u8>,
    ) -> Result<Space<'b>, Fault> {
        let object = &entry.object;
        let space = scope.space.clip(object.location.span());
        // A code object's notes and symbols are a small part of it, so a plain one is not loaded.
        if entry.codec == Codec::Plain
            && matches!(object.kind, ObjectKind::Amdgpu | ObjectKind::Ascend)
            && object.format.is_none()
        {
            return Ok(space);
        }
        let (offset, size) = (object.location.offset, object.decoded_size.unwrap_or(0));
        self.options.limits.check_at(Limit::ImageBytes, size.max(space.size()), "the size of the payload", offset)?;
        self.decode_budget.charge(if entry.codec == Codec::Plain { 0 } else { size })?;
        let bytes = entry.codec.decode(space.view(space.whole(), stored)?, size, decoded);
        bytes.map(Space::Memory).map_err(|fault| fault.in_payload_at(offset))
    }

    /// Reads the entries of a compressed bundle, or the listed `members` of a group.
    fn container(
        &mut self,
        outer: &Scope<'_>,
        space: Space<'_>,
        object: &mut Object,
        members: Vec<Entry>,
    ) -> Result<(), Fault> {
        object.sha256 = self.options.object_digests.then(|| digest_of(space)).transpose()?;
        let scope = Scope {
            space,
            container: Some(object.id.clone()),
            route: None,
            stream: None,
            weight_per_byte: 0.0,
            ..outer.clone()
        };
        let mut children: Vec<Pending> =
            members.into_iter().map(|entry| Pending { entry, children: Vec::new() }).collect();
        if object.kind == ObjectKind::HipBundle {
            let location = Location::new(scope.container.clone(), Span::default());
            let placement = Placement {
                location,
                member: object.member.clone(),
                relocatable: false,
                found_by_scanning: object.found_by_scanning,
            };
            let entries = (0..).zip(bundle::plain(space, 0, &self.options.limits)?.entries);
            children.extend(
                entries
                    .map(|(ordinal, found)| placement.entry(object.id.child(ordinal), object.unit_id.as_ref(), found)),
            );
        }
        children.into_iter().for_each(|child| self.read(&scope, child));
        Ok(())
    }

    fn image(&mut self, mut space: Space<'_>, entry: &mut Entry) -> Result<(), Fault> {
        let (options, kind) = (&*self.options, entry.object.kind);
        let is_text = kind == ObjectKind::Ptx || entry.object.format == Some(Format::AmdgpuAssembly);
        if let (true, Space::Memory(bytes)) = (is_text, space) {
            space = Space::Memory(trim_nuls(bytes));
        }
        entry.object.sha256 =
            (options.object_digests && options.analysis == Analysis::Kernels).then(|| digest_of(space)).transpose()?;
        entry.object.target_consistency = Consistency::Unknown;
        let head = space.read_up_to(elf::HEADER)?;
        let portable = |what: &str| Err(unsupported!("it is {what}, whose validity and inner target were not checked"));
        let memory = MemoryBudget::new(&options.limits);
        let outcome = match (kind, space) {
            _ if head.starts_with(BITCODE_MAGIC) || head.starts_with(b"\xde\xc0\x17\x0b") => portable("LLVM bitcode"),
            _ if head.starts_with(SPIRV_MAGIC) => {
                options.limits.check(Limit::ImageBytes, space.size(), "the size of the SPIR-V")?;
                spirv::read(&space.read_up_to(space.whole())?, entry, &memory)
            }
            _ if head.starts_with(fatbin::MAGIC) => portable("a fatbin inside another container"),
            (ObjectKind::Ptx, Space::Memory(text)) => {
                entry.text_length = Some(space.size());
                entry.text = options.keep_ptx_text.then(|| text.to_vec().into());
                ptx::read(text, entry, &memory)
            }
            (ObjectKind::Amdgpu, Space::Memory(text)) if is_text => assembly::read(text, entry, &memory),
            (ObjectKind::Cubin, Space::Memory(bytes)) => cubin::read(bytes, entry, &memory),
            (ObjectKind::Amdgpu, _) => code_object::read(space, entry, &memory),
            (ObjectKind::Ascend, _) => ascend::read(space, entry, &memory),
            (ObjectKind::LtoIr, _) => portable("LTO-IR"),
            _ => portable("code of a kind that fatlens does not read"),
        };
        // Making records is work too. A total that is passed here fails the whole read.
        _ = self.decode_budget.charge(memory.used());
        outcome
    }
}

/// Compares what the container and the image say. A bare image takes its own word.
pub(super) fn compare_targets(object: &mut Object) {
    let is_bare = object.metadata_location.is_none() && object.bundle_id.is_none();
    object.target_consistency = match (&object.target, &object.payload_target) {
        _ if object.target_consistency == Consistency::Conflict => return,
        (Some(outer), Some(inner)) => {
            let consistency = Target::parse(outer).compare(&Target::parse(inner));
            if consistency == Consistency::Conflict {
                let offset = object.metadata_location.as_ref().unwrap_or(&object.location).offset;
                object
                    .mark(partial!(at = offset, "its container says {outer} {at}, and the image itself says {inner}"));
            }
            consistency
        }
        (None, Some(inner)) => {
            object.target = Some(target_id(inner).unwrap_or(inner).to_owned());
            if !is_bare {
                object.mark(partial!("its container names no target, so the image's own is used"));
            }
            Consistency::SingleSource
        }
        (Some(_), None) if object.inspection == Inspection::Complete => Consistency::SingleSource,
        (Some(_), None) if object.inspection == Inspection::Unsupported => Consistency::Unexamined,
        _ => Consistency::Unknown,
    };
}

/// Leaves out what reading found beyond `inspection`. A gap keeps its reasons.
fn cut_back(Entry { object, codec, .. }: Entry, inspection: Inspection) -> Entry {
    if inspection.is_gap() {
        return Entry::new(object, codec);
    }
    Entry::new(Object { inspection, limitations: Vec::new(), sha256: None, variables: Vec::new(), ..object }, codec)
}
