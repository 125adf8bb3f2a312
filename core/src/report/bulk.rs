//! Opens many objects again in one pass, so that a stream or bundle around them is decoded once.
//!
//! It follows the spans and codecs that the rows have, and so knows no format.

use alloc::borrow::Cow;

use super::payload::{Undecodable, step_into};
use super::{Entry, Report, find, trim_nuls};
use crate::base::budget::DecodeBudget;
use crate::base::error::Error;
use crate::base::id::{InputId, ObjectId};
use crate::base::kinds::{Format, ObjectKind};
use crate::source::route::{Route, Step, descend};
use crate::source::{Inputs, Space};

/// Gets each image with its decoded bytes, or with the reason why there are none.
pub type Visitor<'v> = &'v mut dyn FnMut(&Entry, Result<&[u8], Error>);
type Keeper<'v> = &'v mut dyn FnMut(&Entry, Result<Cow<'_, [u8]>, Error>);
type SpaceVisitor<'v> = &'v mut dyn FnMut(&Entry, Result<Space<'_>, Undecodable>);

impl Report {
    /// Calls `visit` for each of `images`, which are in file order. Fails if the inputs cannot be read.
    pub fn each_decoded(&self, images: &[&Entry], inputs: &dyn Inputs, visit: Visitor<'_>) -> Result<(), Error> {
        self.each_kept(images, inputs, &mut |image, bytes| match bytes {
            Ok(bytes) => visit(image, Ok(if image.dialect().is_some() { trim_nuls(&bytes) } else { &bytes })),
            Err(error) => visit(image, Err(error)),
        })
    }

    /// The same for one who keeps the bytes, and so is spared a copy of those read from a file. Text is not trimmed.
    pub(crate) fn each_kept(&self, images: &[&Entry], inputs: &dyn Inputs, visit: Keeper<'_>) -> Result<(), Error> {
        let budget = DecodeBudget::new(self.limits.decoded_allowance(self.artifact.file_size));
        for group in self.by_child_of(None, images) {
            // A saved report may hold PTX text, and then needs no binary for it.
            if group.iter().all(|image| image.text.is_some()) {
                group
                    .iter()
                    .for_each(|image| visit(image, Ok(Cow::Borrowed(image.text.as_deref().map_or(&[], |text| text)))));
                continue;
            }
            self.each_opened(group, inputs, &budget, &mut |image, opened| {
                let undecodable = |fault| Undecodable::new(image, fault);
                let bytes = opened.and_then(|space| space.read_up_to(space.whole()).map_err(undecodable));
                visit(image, bytes.map_err(Error::from));
            })?;
        }
        Ok(())
    }

    /// Like [`each_decoded`](Self::each_decoded), for members too, and without reading more of each than `visit` does.
    pub(crate) fn each_opened(
        &self,
        wanted: &[&Entry],
        inputs: &dyn Inputs,
        budget: &DecodeBudget,
        visit: SpaceVisitor<'_>,
    ) -> Result<(), Error> {
        let mut pass = Pass { report: self, budget, visit };
        for group in self.by_child_of(None, wanted) {
            self.require_binary()?;
            let top = self.child_of(None, group[0]);
            // Each input of a folder is one member, numbered as the input is.
            let is_input = self.format == Some(Format::Folder);
            let input = if is_input { InputId(top.object.id.ordinals()[0] as usize) } else { self.only_input };
            Route::to_input(&self.inputs, input).follow(inputs, budget, |space| {
                pass.open(if is_input { space } else { space.clip(top.object.location.span()) }, top, group, false)
            })?;
        }
        Ok(())
    }

    /// The child of `parent` that is `entry` or holds it.
    fn child_of<'a>(&'a self, parent: Option<&ObjectId>, entry: &'a Entry) -> &'a Entry {
        let above = |entry: &&'a Entry| {
            let id = entry.object.parent_id.as_ref().filter(|id| Some(*id) != parent)?;
            self.entry(id).or_else(|| find(&self.members_without_code, id))
        };
        core::iter::successors(Some(entry), above).last().unwrap_or(entry)
    }

    /// The runs of `entries` that lie in one child of `parent`.
    fn by_child_of<'a, 'e>(
        &self,
        parent: Option<&ObjectId>,
        entries: &'a [&'e Entry],
    ) -> impl Iterator<Item = &'a [&'e Entry]> {
        entries.chunk_by(move |a, b| self.child_of(parent, a).object.id == self.child_of(parent, b).object.id)
    }
}

struct Pass<'a, 'v> {
    report: &'a Report,
    budget: &'a DecodeBudget,
    visit: SpaceVisitor<'v>,
}

impl Pass<'_, '_> {
    /// Decodes `entry` from its `stored` bytes, and visits those of `wanted` that are it or in it.
    fn open(&mut self, stored: Space<'_>, entry: &Entry, wanted: &[&Entry], is_forward_only: bool) {
        let (report, id) = (self.report, &entry.object.id);
        let is_forward_only = is_forward_only || entry.codec.is_forward_only();
        let opened = step_into(entry, &report.limits).and_then(|step| {
            let step = Step { stored: stored.whole(), checkpoints: entry.checkpoints.clone(), ..step };
            let opened = descend(stored, &[step], self.budget, &mut |space| {
                for group in report.by_child_of(Some(id), wanted) {
                    if group[0].object.id == *id {
                        self.visit(entry, space, is_forward_only);
                    } else {
                        let child = report.child_of(Some(id), group[0]);
                        self.open(space.clip(child.object.location.span()), child, group, is_forward_only);
                    }
                }
            });
            opened.map_err(|fault| Undecodable::new(entry, fault))
        });
        if let Err(failure) = opened {
            wanted.iter().for_each(|entry| (self.visit)(entry, Err(failure.clone())));
        }
    }

    /// A member is read at many offsets, so one in a forward-only stream is held in memory, as on the first read.
    fn visit(&mut self, entry: &Entry, space: Space<'_>, is_forward_only: bool) {
        match (is_forward_only && entry.object.kind == ObjectKind::Member).then(|| space.load(&self.report.limits)) {
            None => (self.visit)(entry, Ok(space)),
            Some(Ok(bytes)) => (self.visit)(entry, Ok(Space::Memory(&bytes))),
            Some(Err(fault)) => (self.visit)(entry, Err(Undecodable::new(entry, fault))),
        }
    }
}
