//! Flattens the ledgers into one list, in which no byte counts twice in any measure.

use hashbrown::HashMap;

use super::{ByteRole, SizeScope, Sizes};
use crate::base::id::ObjectId;
use crate::base::kinds::{Compression, Format, ObjectKind};
use crate::base::prelude::*;
use crate::report::{Entry, Object, ZipSize};

pub struct Cost<'a> {
    /// `Container` stands for a compressed stream.
    pub role: ByteRole,
    /// The image that these bytes are, announce or pad.
    pub image: Option<&'a Entry>,
    pub member: Option<&'a str>,
    pub sizes: Sizes,
    /// The compressed bundle or group that they are in.
    pub bundle: Option<&'a Entry>,
}

#[derive(Clone, Copy, Default)]
struct Nesting<'a> {
    is_in_stream: bool,
    bundle: Option<&'a Entry>,
}

impl Cost<'_> {
    /// The row for bytes that are no image's.
    pub fn bracketed(&self) -> &'static str {
        match self.role {
            ByteRole::HostCode => "[host code]",
            ByteRole::ContainerHeader | ByteRole::EntryHeader => "[container headers]",
            ByteRole::Container => "[shared compressed]",
            ByteRole::Padding => "[padding]",
            ByteRole::OtherMembers => "[other members]",
            ByteRole::Image | ByteRole::Unknown => "[unknown]",
        }
    }
}

/// What a zip, which is the member `own` if any, unpacks to beside its `listed` members.
fn other_members<'a>(zip: &'a ZipSize, listed: &[&Object], own: Option<&'a str>) -> impl Iterator<Item = Cost<'a>> {
    let is_listed = |path: &str| listed.iter().any(|object| object.member.as_deref() == Some(path));
    let large = zip.large_members.iter().filter(|large| !is_listed(&large.member));
    let mut parts = Vec::from_iter(large.map(|large| (Some(&*large.member), large.bytes)));
    let counted = listed.iter().filter_map(|object| object.decoded_size).chain(parts.iter().map(|&(_, bytes)| bytes));
    parts.push((own, zip.unpacked_bytes.saturating_sub(super::total(counted))));
    parts.into_iter().filter(|&(_, bytes)| bytes > 0).map(|(member, bytes)| {
        let sizes = Sizes { installed_bytes: Some(bytes), decoded_bytes: Some(bytes), ..Sizes::default() };
        Cost { role: ByteRole::OtherMembers, image: None, member, sizes, bundle: None }
    })
}

impl<'a> SizeScope<'a> {
    pub(super) fn costs(self) -> Vec<Cost<'a>> {
        let report = self.report;
        let (mut costs, mut nestings) = (Vec::new(), HashMap::<&ObjectId, Nesting<'a>>::new());
        for ledger in super::ledgers(report) {
            let container = ledger.container_id.as_ref().and_then(|id| report.entry(id)).map(|entry| &entry.object);
            let nesting = container.and_then(|object| nestings.get(&object.id).copied()).unwrap_or_default();
            let is_zip = container.map_or(report.format, |object| object.format) == Some(Format::Zip);
            if let Some(zip) = report.zips.get(&ledger.container_id) {
                let listed = ledger.rows.iter().filter(|row| row.role == ByteRole::Container);
                let listed =
                    Vec::from_iter(listed.filter_map(|row| Some(&report.entry(row.object_id.as_ref()?)?.object)));
                let others = other_members(zip, &listed, container.and_then(|object| object.member.as_deref()));
                costs.extend(others.filter(|cost| self.selection.admits_member(cost.member)));
            }
            for row in ledger.rows {
                let owner = row.object_id.as_ref().and_then(|id| report.entry(id));
                let image = owner.filter(|entry| entry.object.kind.is_gpu_image());
                let mut sizes = Sizes {
                    stored_bytes: (!nesting.is_in_stream).then_some(row.size),
                    installed_bytes: nesting.bundle.is_none().then_some(row.size),
                    decoded_bytes: image.is_none().then_some(row.size),
                    packed_bytes: None,
                };
                match (row.role, owner) {
                    (ByteRole::Container, Some(entry)) if entry.object.compression == Compression::None => {
                        nestings.insert(&entry.object.id, nesting);
                        continue;
                    }
                    (ByteRole::Container, Some(entry)) => {
                        let is_member = entry.object.kind == ObjectKind::Member;
                        let bundle = nesting.bundle.or((!is_member).then_some(entry));
                        nestings.insert(&entry.object.id, Nesting { is_in_stream: true, bundle });
                        sizes.installed_bytes = sizes.installed_bytes.filter(|_| !is_member);
                        sizes.decoded_bytes = None;
                    }
                    (ByteRole::Image, Some(entry)) => sizes.decoded_bytes = entry.object.decoded_size,
                    // Other members are counted as they unpack, and a zip's own headers are not installed.
                    _ if is_zip => (sizes.installed_bytes, sizes.decoded_bytes) = (None, None),
                    _ => {}
                }
                let member = owner.map(|entry| &entry.object).or(container).and_then(|object| object.member.as_deref());
                if self.selection.admits_member(member) && sizes != Sizes::default() {
                    costs.push(Cost { role: row.role, image, member, sizes, bundle: nesting.bundle });
                }
            }
        }
        costs
    }
}
