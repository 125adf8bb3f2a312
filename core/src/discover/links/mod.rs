//! What one member says of others. Jobs gather that, and it is applied once all members have been read.

mod layers;
mod triton;

use hashbrown::HashSet;

pub use self::layers::{Layer, LayerFile, is_layer};
use super::identify::Content;
use crate::base::id::ObjectId;
use crate::base::kinds::{Inspection, ObjectKind};
use crate::base::limits::Limits;
use crate::base::location::Span;
use crate::base::prelude::*;
use crate::formats::archive::ar;
use crate::formats::kpack;
use crate::report::{Entry, Object, Report};
use crate::source::Space;

/// Those that are wanted have a few kilobytes.
const LARGEST_JSON: u64 = 256 << 10;

#[derive(Serialize, Deserialize)]
pub enum Link {
    /// The row of a thin archive, and the paths of its members.
    Thin(ObjectId, Vec<String>),
    /// The paths of a container image's layers, from the bottom up.
    Image(Vec<String>),
    Layer(Layer),
    Launch(triton::Launch),
}

/// Those of the member `object`, which has these bytes.
pub fn of_member(object: &Object, content: Content, space: Space<'_>, limits: &Limits) -> Vec<Link> {
    let path = object.member.as_deref().unwrap_or_default();
    match content {
        Content::THIN_ARCHIVE => {
            Vec::from_iter(ar::thin_members(space, limits).ok().map(|paths| Link::Thin(object.id.clone(), paths)))
        }
        Content::Other(_) if space.size() <= LARGEST_JSON && (path.ends_with(".json") || is_layer(path)) => {
            let json = space.read_up_to(Span::new(0, LARGEST_JSON)).unwrap_or_default();
            let images = layers::images(path, &json).into_iter().map(Link::Image);
            images.chain(triton::Launch::of(path, &json).map(Link::Launch)).collect()
        }
        _ => Vec::new(),
    }
}

/// Whether [`apply`] may have anything to do.
pub fn are_any(links: &[Link], report: &Report) -> bool {
    !links.is_empty() || report.entries.iter().any(|entry| entry.kpack_reference().is_some())
}

pub fn apply(links: Vec<Link>, report: &mut Report) {
    let (mut thin, mut images, mut layers, mut launches) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for link in links {
        match link {
            Link::Thin(row, paths) => thin.push((row, paths)),
            Link::Image(paths) => images.push(paths),
            Link::Layer(layer) => layers.push(layer),
            Link::Launch(launch) => launches.push(launch),
        }
    }
    triton::apply(&launches, report);
    close_thin_archives(&thin, report);
    layers::apply(images, &layers, report);
    close_kpack_references(report);
}

/// The folder of `path` with its slash, and the name in it.
fn split(path: &str) -> (&str, &str) {
    path.split_at(path.rfind('/').map_or(0, |slash| slash + 1))
}

fn close(entry: &mut Entry) {
    (entry.object.inspection, entry.object.limitations) = (Inspection::Complete, Vec::new());
}

/// A thin archive hides nothing where its members were read beside it. Files that were dropped have lost their folders.
fn close_thin_archives(archives: &[(ObjectId, Vec<String>)], report: &mut Report) {
    let rows = report.entries.iter().chain(&report.members_without_code);
    let paths =
        rows.filter_map(|entry| entry.object.member.as_deref()).chain(report.inputs.iter().map(|one| &*one.path));
    let names: HashSet<&str> = paths.map(|path| split(path).1).collect();
    let whole = archives.iter().filter(|(_, paths)| paths.iter().all(|path| names.contains(split(path).1)));
    let whole: HashSet<&ObjectId> = whole.map(|(row, _)| row).collect();
    drop(names);
    report.entries.iter_mut().filter(|entry| whole.contains(&entry.object.id)).for_each(close);
}

fn close_kpack_references(report: &mut Report) {
    let images = report.entries.iter().filter(|entry| entry.object.kind == ObjectKind::Amdgpu);
    let served: HashSet<String> =
        images.filter_map(|entry| report.kpack_key(entry)).map(|key| kpack::library_of(key).into()).collect();
    let is_served = |entry: &&mut Entry| {
        entry.object.inspection.is_gap() && entry.kpack_reference().is_some_and(|name| served.contains(name))
    };
    report.entries.iter_mut().filter(is_served).for_each(close);
}
