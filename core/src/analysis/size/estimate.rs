//! Estimates savings by compressing the very bytes: with zstd as a compiler would, and with deflate as a wheel does.

use alloc::collections::BTreeMap;

use super::costs::Cost;
use super::{ByteRole, SizeScope};
use crate::base::error::Error;
use crate::base::id::ObjectId;
use crate::base::kinds::{Compression, ObjectKind};
use crate::base::prelude::*;
use crate::report::{Entry, Object};
use crate::source::Inputs;
use crate::source::codec::Codec;

/// The defaults of zstd and of Python's zipfile.
const ZSTD_LEVEL: i32 = 3;
const DEFLATE_LEVEL: u8 = 6;

#[derive(Default)]
pub struct Estimate {
    /// Beyond the bytes that are known exactly.
    pub installed: u64,
    pub wheel: i64,
}

enum Change<'a> {
    Drop,
    Compress,
    /// Takes these images out of a compressed bundle.
    Thin(Vec<&'a Entry>),
}

impl<'a> SizeScope<'a> {
    pub(super) fn estimate(
        self,
        costs: &[Cost<'a>],
        is_dropped: &dyn Fn(&Entry) -> bool,
        compress: bool,
        inputs: &dyn Inputs,
    ) -> Result<Estimate, Error> {
        let mut changes: BTreeMap<&ObjectId, (Entry, Change<'_>)> = BTreeMap::new();
        for cost in costs.iter().filter(|cost| cost.role == ByteRole::Image) {
            let Some(image @ Entry { object, .. }) = cost.image else { continue };
            match (cost.bundle, is_dropped(image)) {
                (Some(bundle), true) => {
                    let change = changes.entry(&bundle.object.id);
                    if let (_, Change::Thin(images)) = change.or_insert_with(|| (bundle.clone(), Change::Thin(vec![])))
                    {
                        images.push(image);
                    }
                }
                (None, true) => _ = changes.insert(&object.id, (as_stored(object), Change::Drop)),
                (None, false) if compress && can_compress(object) => {
                    changes.insert(&object.id, (as_stored(object), Change::Compress));
                }
                _ => {}
            }
        }
        let (mut estimate, mut failure) = (Estimate::default(), None);
        let entries: Vec<&Entry> = changes.values().map(|(entry, _)| entry).collect();
        self.report.each_decoded(
            &entries,
            inputs,
            &mut |entry, bytes| match (bytes, changes.get(&entry.object.id)) {
                (Ok(bytes), Some((_, change))) => estimate.add(change, entry, bytes),
                (bytes, _) => failure = failure.take().or(bytes.err()),
            },
        )?;
        failure.map_or(Ok(estimate), Err)
    }
}

impl Estimate {
    fn add(&mut self, change: &Change<'_>, entry: &Entry, bytes: &[u8]) {
        match change {
            Change::Drop => self.wheel += deflated_size(bytes) as i64,
            Change::Compress => {
                let packed = zstd(bytes);
                self.installed += (bytes.len() - packed.len()) as u64;
                self.wheel += deflated_size(bytes) as i64 - deflated_size(&packed) as i64;
            }
            Change::Thin(images) => {
                let (mut kept, mut position) = (Vec::new(), 0);
                for span in images.iter().map(|image| image.object.location.span().clipped(bytes.len() as u64)) {
                    kept.extend_from_slice(bytes.get(position..span.offset as usize).unwrap_or_default());
                    position = position.max(span.end() as usize);
                }
                kept.extend_from_slice(bytes.get(position..).unwrap_or_default());
                // The compiler's settings are not known, so only the ratio is taken from this compressor.
                let share = zstd(&kept).len() as f64 / zstd(bytes).len().max(1) as f64;
                let saved = entry.object.encoded_size as f64 * (1.0 - share).max(0.0);
                self.installed += saved as u64;
                self.wheel += saved as i64;
            }
        }
    }
}

/// A bare image has no container that could say that it is compressed.
pub fn can_compress(object: &Object) -> bool {
    object.compression == Compression::None && (object.metadata_location.is_some() || object.bundle_id.is_some())
}

/// An entry that decodes to the stored bytes of `object`.
pub fn as_stored(object: &Object) -> Entry {
    Entry::new(Object::new(object.id.clone(), ObjectKind::Unknown, object.location.clone()), Codec::Plain)
}

/// Bytes that do not shrink stay as they are.
pub fn zstd(bytes: &[u8]) -> Cow<'_, [u8]> {
    let packed = zrip::compress(bytes, ZSTD_LEVEL).ok().filter(|packed| packed.len() < bytes.len());
    packed.map_or(Cow::Borrowed(bytes), Cow::Owned)
}

pub fn deflated_size(bytes: &[u8]) -> usize {
    miniz_oxide::deflate::compress_to_vec(bytes, DEFLATE_LEVEL).len()
}
