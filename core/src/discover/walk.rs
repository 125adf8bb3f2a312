//! The one walker of containers. It goes through some bytes once, in file order, as their [`Layout`] says, and numbers
//! what it finds. Each member is walked in turn, by [`member`](super::member).

use super::Fact;
use super::identify::{Content, UNKNOWN};
use super::links::{Layer, LayerFile, Link, is_layer};
use super::running::RunningJob;
use super::scan;
use super::schedule::Batch;
use super::scope::{Placement, Scope};
use crate::base::budget::MemoryBudget;
use crate::base::fault::{Fault, unsupported};
use crate::base::id::{Id, ObjectId, UnitId};
use crate::base::kinds::{Format, ObjectKind};
use crate::base::limits::{Limit, Limits};
use crate::base::location::Span;
use crate::base::prelude::*;
use crate::formats::archive::{FileLink, Members};
use crate::formats::{self, FoundEntry, FoundUnit, Layout};
use crate::report::{Unit, ZipSize};
use crate::source::codec::Codec;
use crate::vendors::nvidia::ptx;

/// Faults in an archive's list that are named. One is enough to make it partial.
const GAPS_KEPT: usize = 8;

/// What a walk has learnt of the bytes as a whole.
#[derive(Default)]
pub(super) struct Summary {
    /// Why the lists may not be whole.
    pub gaps: Vec<Fault>,
    /// What a stream held.
    pub inner_format: Option<Format>,
    /// Whether nothing was listed, and nothing is missing.
    pub is_empty: bool,
}

pub(super) struct Walker<'s, 'w> {
    pub job: &'s mut RunningJob<'w>,
    pub scope: &'s Scope<'s>,
    pub limits: Limits,
    pub batch: Batch,
    pub next_ordinal: u32,
    summary: Summary,
}

/// Fails if the bytes are not the `content` that they start like.
pub(super) fn walk(job: &mut RunningJob<'_>, scope: &Scope<'_>, content: Content) -> Result<Summary, Fault> {
    let (limits, (batch, summary)) = (job.options.limits, Default::default());
    let mut walker = Walker { job, scope, limits, batch, next_ordinal: 0, summary };
    match content {
        Content::Readable(format) => walker.container(format)?,
        Content::Image(kind) => walker.add_image(FoundEntry::new(kind, scope.space.whole())),
        Content::FramedImage => {
            if let Some(unit) = scan::framed_image(scope.space, 0) {
                walker.add_unit(&Placement::of(scope), unit);
            }
        }
        Content::SavedReport | Content::Unreadable(_) | Content::Other(_) => {}
    }
    walker.job.dispatch(scope, &mut walker.batch);
    Ok(Summary { is_empty: walker.next_ordinal == 0 && walker.summary.gaps.is_empty(), ..walker.summary })
}

impl Walker<'_, '_> {
    fn container(&mut self, format: Format) -> Result<(), Fault> {
        let space = self.scope.space;
        match formats::reader(format).layout {
            Layout::Host(list) => self.host(list)?,
            Layout::Units(kind, read) => self.file_of_units(kind, read)?,
            Layout::Archive { members, .. } => {
                self.check_nesting()?;
                self.archive(members(space, &self.limits), format);
            }
            Layout::Stream(codec) => {
                self.check_nesting()?;
                self.stream(codec)?;
            }
            Layout::Image(ObjectKind::Ptx) => self.ptx_modules()?,
            Layout::Image(kind) => {
                self.add_image(FoundEntry { format: Some(format), ..FoundEntry::new(kind, space.whole()) })
            }
            Layout::Data => self.scan_to_end(0, 0),
            // The session gives each input a job of its own.
            Layout::Folder => {}
        }
        Ok(())
    }

    pub fn next_id(&mut self) -> Id {
        self.next_ordinal += 1;
        Id::under(self.scope.container.as_deref(), self.next_ordinal - 1)
    }

    pub fn add_unit(&mut self, placement: &Placement, unit: FoundUnit) -> UnitId {
        let Placement { member, relocatable, found_by_scanning, .. } = placement.clone();
        let (id, kind, location) = (UnitId(self.next_id()), unit.kind, placement.location.moved_to(unit.span));
        self.job.add_unit(Unit { id: id.clone(), kind, location, relocatable, member, found_by_scanning });
        for (ordinal, found) in (0..).zip(unit.entries) {
            self.job.schedule(self.scope, &mut self.batch, placement.entry(id.image(ordinal), Some(&id), found));
        }
        id
    }

    fn add_image(&mut self, image: FoundEntry) {
        self.add_unit(&Placement::of(self.scope), FoundUnit::image(image));
    }

    /// Lists part of a GPU section that gives no image.
    pub fn add_imageless_section(&mut self, placement: &Placement, span: Span, fault: Option<Fault>) {
        self.add_loose(placement, FoundEntry { fault, ..FoundEntry::new(ObjectKind::NativeSection, span) });
    }

    /// Lists what belongs to no unit.
    pub fn add_loose(&mut self, placement: &Placement, found: FoundEntry) {
        let pending = placement.entry(ObjectId(self.next_id()), None, found);
        self.job.read(self.scope, pending);
    }

    pub fn has_gaps(&self) -> bool {
        !self.summary.gaps.is_empty()
    }

    pub fn add_gap(&mut self, fault: Fault) {
        if self.summary.gaps.len() < GAPS_KEPT {
            self.summary.gaps.push(fault);
        }
    }

    pub fn check_nesting(&self) -> Result<(), Fault> {
        self.limits.check(Limit::Nesting, self.scope.depth + 1, "the depth of archives inside archives")
    }

    fn archive(&mut self, members: Members<'_>, format: Format) {
        let mut zip = (format == Format::Zip)
            .then(|| ZipSize { container_id: self.scope.container.clone(), ..ZipSize::default() });
        let (scope, mut found, memory) = (self.scope, 0, MemoryBudget::new(&self.limits));
        let mut layer =
            scope.member.clone().filter(|path| is_layer(path)).map(|path| Layer { path, files: Vec::new() });
        for member in members {
            let member = match member {
                _ if self.job.is_in_vain() => break,
                Ok(member) => member,
                Err(fault) => {
                    self.add_gap(fault);
                    continue;
                }
            };
            if let Some(layer) = &mut layer {
                let same_as = if let Some(FileLink::Hard(target)) = &member.link { Some(target.clone()) } else { None };
                let bytes = size_of::<LayerFile>() + member.path.len() + same_as.as_ref().map_or(0, String::len);
                match memory.charge::<u8>(bytes, "members' paths") {
                    Ok(()) => layer.files.push(LayerFile { path: member.path.clone(), same_as }),
                    Err(fault) => return self.add_gap(fault),
                }
            }
            if member.link.is_some() {
                continue;
            }
            found += 1;
            if found > self.limits.entries {
                continue;
            }
            scope.space.require(member.stored, "a member").unwrap_or_else(|fault| self.add_gap(fault));
            let path = self.path_of(&member.path);
            // Many members can share one long name, and each path repeats those of the archives around it.
            let cost = path.as_deref().map_or(0, str::len);
            if let Err(fault) =
                memory.charge::<u8>(cost, "members' paths").and(self.job.decode_budget.charge(cost as u64))
            {
                self.add_gap(fault);
                break;
            }
            zip.iter_mut().for_each(|zip| zip.add(path.as_deref(), member.decoded_size));
            let entry = FoundEntry {
                header: Some(member.header),
                codec: member.codec,
                decoded_size: Some(member.decoded_size),
                fault: member.fault,
                ..FoundEntry::new(ObjectKind::Member, member.stored.clipped(scope.space.size()))
            };
            let placement = Placement { member: path, ..Placement::of(scope) };
            let pending = placement.entry(ObjectId(self.next_id()), None, entry);
            self.job.schedule(scope, &mut self.batch, pending);
        }
        self.summary.gaps.extend(self.limits.truncation(Limit::Entries, found, "members"));
        zip.into_iter().for_each(|zip| self.job.add_fact(Fact::Zip(zip)));
        layer.into_iter().for_each(|layer| self.job.add_fact(Fact::Link(Link::Layer(layer))));
    }

    /// That of the member with this name, or of one that has none.
    pub fn path_of(&self, name: &str) -> Option<Arc<str>> {
        match &self.scope.member {
            outer if name.is_empty() => outer.clone(),
            Some(outer) => Some(format!("{outer}/{name}").into()),
            None => Some(name.into()),
        }
    }

    /// A stream is a member with no name of its own.
    fn stream(&mut self, codec: Codec) -> Result<(), Fault> {
        let stored = self.scope.space.whole();
        let found = FoundEntry { codec, ..FoundEntry::new(ObjectKind::Member, stored) };
        let entry = Placement::of(self.scope).entry(ObjectId(self.next_id()), None, found).entry;
        let inside = self.job.member(self.scope, stored, entry);
        self.summary.inner_format = inside.format;
        match (&self.scope.container, inside.content) {
            // Where the stream is the whole file, what it holds decides whether there is a report at all.
            (None, Some(Content::Other(what) | Content::Unreadable(what))) => {
                Err(inside.stream_fault.unwrap_or_else(|| unsupported!("compressed, and inside that it is {what}")))
            }
            (None, Some(Content::Readable(Format::Data))) if inside.format.is_none() => {
                Err(inside.stream_fault.unwrap_or_else(|| unsupported!("compressed, and inside that it is {UNKNOWN}")))
            }
            _ => Ok(()),
        }
    }

    fn ptx_modules(&mut self) -> Result<(), Fault> {
        let space = self.scope.space;
        self.limits.check(Limit::ImageBytes, space.size(), "the size of the text")?;
        for span in ptx::modules(&space.read_up_to(space.whole())?) {
            if self.job.is_in_vain() {
                break;
            }
            self.add_image(FoundEntry::new(ObjectKind::Ptx, span));
        }
        Ok(())
    }
}
