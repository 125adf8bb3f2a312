//! Opens a member of an archive, a compressed stream or a file of a folder, and walks what is in it.

use super::Fact;
use super::identify::{Content, identify};
use super::links;
use super::running::RunningJob;
use super::scope::Scope;
use super::walk::walk;
use crate::base::fault::{Fault, malformed, unsupported};
use crate::base::kinds::{Format, Inspection};
use crate::base::location::Span;
use crate::base::prelude::*;
use crate::formats::{self, Layout};
use crate::report::{Entry, saved};
use crate::source::route::Step;
use crate::source::{Space, Stream};

/// A member up to this size is inflated once, into memory. A larger one is read through checkpoints.
const SMALL_MEMBER: u64 = 64 << 20;
/// For the progress bar, where a stream states no size. Packages of GPU code shrink to about a third.
const USUAL_EXPANSION: u64 = 3;

/// What a member turned out to be.
#[derive(Default)]
pub(super) struct Inside {
    /// `None` if its first bytes could not be read.
    pub content: Option<Content>,
    /// `None` unless it was walked: it may hold no GPU code, or not be selected.
    pub format: Option<Format>,
    /// The damage that ended its decoded bytes early.
    pub stream_fault: Option<Fault>,
}

impl RunningJob<'_> {
    /// Reads the member `entry`, whose bytes are `stored` in `outer`.
    pub fn member(&mut self, outer: &Scope<'_>, stored: Span, mut entry: Entry) -> Inside {
        let (codec, decoded_size, space) = (entry.codec, entry.object.decoded_size, outer.space.clip(stored));
        let stream = Stream::new(space, codec, decoded_size, Vec::new(), self.decode_budget);
        let is_forward_only = outer.is_forward_only || codec.is_forward_only();
        // A job can start in the middle of one stream, but not of a stream inside another.
        let is_reachable = !is_forward_only && (stream.is_none() || outer.stream.is_none());
        let step = Step { stored, codec, decoded_size, checkpoints: Vec::new() };
        let size = decoded_size.unwrap_or(stored.size.saturating_mul(USUAL_EXPANSION));
        let inner = Scope {
            space: stream.as_ref().map_or(space, Stream::space),
            container: Some(entry.object.id.clone()),
            member: entry.object.member.clone(),
            depth: outer.depth + 1,
            route: outer.route.as_ref().filter(|_| is_reachable).map(|route| route.then(step)),
            stream: match &stream {
                Some(stream) => Some((stream, 0)),
                None => outer.stream.map(|(stream, start)| (stream, start + stored.offset)),
            },
            is_forward_only,
            weight_per_byte: outer.weigh(stored.size) as f64 / size as f64,
        };
        let mut inside = Inside::default();
        let outcome = identify(inner.space).and_then(|content| {
            inside.content = Some(content);
            let links = links::of_member(&entry.object, content, inner.space, &self.options.limits);
            links.into_iter().for_each(|link| self.add_fact(Fact::Link(link)));
            self.open(&inner, content, &mut entry)
        });
        inside.format = entry.object.format;
        if let Some(stream) = &stream {
            close(stream, &mut entry, inside.format.is_some() && outcome.is_ok());
            inside.stream_fault = stream.fault();
        }
        if inside.format.is_some() || outcome.is_err() || entry.object.inspection.is_gap() {
            entry.object.conclude(outcome);
            self.add_row(entry);
        } else {
            self.add_progress(outer.weigh(stored.size));
        }
        inside
    }

    /// Walks a member's decoded bytes and gives `entry` their format, if they are selected and can hold GPU code.
    fn open(&mut self, scope: &Scope<'_>, content: Content, entry: &mut Entry) -> Result<(), Fault> {
        let layout = content.format().map(|format| formats::reader(format).layout);
        let is_data = matches!(layout, Some(Layout::Data));
        if is_data && self.options.skips_data {
            return Ok(());
        }
        let has_members = matches!(layout, Some(Layout::Archive { .. } | Layout::Stream(_)));
        if !has_members && !self.options.selection.admits_member(scope.member.as_deref()) {
            return Ok(());
        }
        if let Content::Unreadable(what) = content {
            return Err(unsupported!("it is {what}"));
        }
        if content == Content::SavedReport {
            let opened = saved::open(&scope.space.load(&self.options.limits)?);
            self.add_fact(Fact::Enclosed(opened.map(Box::new)));
        }
        let Some(format) = content.format() else { return Ok(()) };
        entry.object.format = Some(format);
        // Listed now, so that what is found in it can be opened while the rest is read.
        if !is_data {
            self.add_row(entry.clone());
        }
        let is_sequential =
            matches!(layout, Some(Layout::Archive { is_sequential: true, .. } | Layout::Stream(_) | Layout::Data));
        let is_small = scope.stream.is_some() && scope.space.size() <= SMALL_MEMBER;
        let walked = if is_small || (scope.is_forward_only && !is_sequential) {
            scope.space.load(&self.options.limits).and_then(|bytes| {
                let space = Space::Memory(&bytes);
                walk(
                    self,
                    &Scope { space, route: None, stream: None, is_forward_only: false, ..scope.clone() },
                    content,
                )
            })
        } else {
            walk(self, scope, content)
        };
        match walked {
            Ok(summary) if is_data && summary.is_empty => entry.object.format = None,
            Ok(summary) => summary.gaps.into_iter().for_each(|gap| entry.object.mark(gap)),
            // A data file may start with "MZ" or the like by chance.
            Err(fault) if fault.state == Inspection::Malformed && matches!(format, Format::Pe | Format::Coff) => {}
            Err(fault) => return Err(fault),
        }
        Ok(())
    }
}

/// Marks `entry` with what went wrong in its stream. One that `was_read` is first decoded to its end and checksum.
fn close(stream: &Stream<'_>, entry: &mut Entry, was_read: bool) {
    let size = was_read.then(|| stream.finish());
    let object = &mut entry.object;
    match (stream.fault(), size, object.decoded_size) {
        (Some(fault), ..) => object.mark(fault),
        (None, Some(size), Some(stated)) if size != stated => {
            object.mark(malformed!("it does not decode to its stated {stated} bytes"))
        }
        (None, size, stated) => object.decoded_size = stated.or(size),
    }
    if object.decoded_size.is_some_and(|size| size > SMALL_MEMBER) {
        entry.checkpoints = stream.checkpoints();
    }
}
