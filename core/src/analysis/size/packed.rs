//! Estimates how far each kind of image shrinks, by compressing samples of it.

use super::costs::Cost;
use super::estimate::{as_stored, deflated_size};
use super::{ByteRole, SizeScope, total};
use crate::base::budget::DecodeBudget;
use crate::base::error::Error;
use crate::base::kinds::{Compression, Format, ObjectKind};
use crate::base::location::Span;
use crate::base::prelude::*;
use crate::base::target::Target;
use crate::report::Entry;
use crate::source::Inputs;

const SAMPLE_BYTES: u64 = 96 << 10;
/// A small image is much like the one for the target before it, and deflate sees that far back.
const DEFLATE_WINDOW: u64 = 32 << 10;
const SAMPLES: u64 = 160;
const FEWEST_OF_A_CLASS: u64 = 4;
/// Far more than any package has. The rarest beyond these count as not shrinking.
const MOST_CLASSES: usize = 128;

type Class<'a> = (Option<&'a Target>, ObjectKind, Compression);

/// For each class of image, what a byte of each sample became.
pub(super) struct Shrinkage<'a>(Vec<(Class<'a>, Vec<f64>)>);

fn class_of(image: &Entry) -> Class<'_> {
    (image.target.as_ref(), image.object.kind, image.object.compression)
}

impl Shrinkage<'_> {
    pub fn of(&self, image: &Entry, bytes: u64) -> u64 {
        let sampled = self.0.iter().find(|(class, ratios)| *class == class_of(image) && !ratios.is_empty());
        sampled.map_or(bytes, |(_, ratios)| (bytes as f64 * ratios.iter().sum::<f64>() / ratios.len() as f64) as u64)
    }
}

impl Cost<'_> {
    /// What an image takes once installed. Those of a compressed bundle share it by their decoded sizes.
    pub fn image_bytes(&self) -> Option<u64> {
        self.image?;
        let Some(Entry { object: bundle, .. }) = self.bundle else { return self.sizes.installed_bytes };
        Some(
            (bundle.encoded_size as f64 * self.sizes.decoded_bytes? as f64 / bundle.decoded_size?.max(1) as f64) as u64,
        )
    }
}

impl<'a> SizeScope<'a> {
    /// Whether it is a zip such as a wheel, whose bytes are at hand.
    pub(super) fn is_wheel(self) -> bool {
        self.report.format == Some(Format::Zip) && !self.report.is_saved()
    }

    /// Gives the images that are deflated in a wheel their packed sizes.
    pub(super) fn add_packed(self, costs: &mut [Cost<'a>], inputs: &dyn Inputs) -> Result<(), Error> {
        let is_deflated = |cost: &Cost<'_>| cost.bundle.is_none() && cost.sizes.stored_bytes.is_none();
        let images = costs.iter().filter(|cost| cost.role == ByteRole::Image && is_deflated(cost));
        let shrinkage =
            self.shrinkage(images.filter_map(|cost| cost.image).collect(), inputs, DEFLATE_WINDOW, deflated_size)?;
        for cost in costs {
            let Some((image, bytes)) = cost.image.zip(cost.image_bytes()) else { continue };
            cost.sizes.packed_bytes = Some(if is_deflated(cost) { shrinkage.of(image, bytes) } else { bytes });
        }
        Ok(())
    }

    /// The samples are evenly spaced over the bytes of each class, so a large image has more of them.
    /// Each costs what it adds to the `window` bytes before it.
    pub(super) fn shrinkage(
        self,
        mut images: Vec<&'a Entry>,
        inputs: &dyn Inputs,
        window: u64,
        packed_size: fn(&[u8]) -> usize,
    ) -> Result<Shrinkage<'a>, Error> {
        let size = |image: &&Entry| image.object.location.size;
        let all = total(images.iter().map(size)).max(1);
        images.order_by(|image| class_of(image));
        let mut classes = Vec::from_iter(
            images.chunk_by(|a, b| class_of(a) == class_of(b)).map(|class| (total(class.iter().map(size)), class)),
        );
        classes.order_by(|&(bytes, _)| core::cmp::Reverse(bytes));
        let (mut samples, mut ratios) = (Vec::new(), Vec::new());
        for (bytes, class) in classes.into_iter().take(MOST_CLASSES) {
            let stride = bytes.div_ceil(FEWEST_OF_A_CLASS + (SAMPLES as f64 * bytes as f64 / all as f64) as u64).max(1);
            let mut next = stride / 2;
            for &image in class {
                let offsets =
                    Vec::from_iter((next..size(&image)).step_by(usize::try_from(stride).unwrap_or(usize::MAX)));
                next = (next + offsets.len() as u64 * stride).saturating_sub(size(&image));
                if !offsets.is_empty() {
                    let (mut widened, lead) = (as_stored(&image.object), window.min(image.object.location.offset));
                    widened.object.location.offset -= lead;
                    widened.object.location.size += lead;
                    samples.push((widened, ratios.len(), lead, offsets));
                }
            }
            ratios.push((class_of(class[0]), Vec::new()));
        }
        samples.order_with(|a, b| a.0.object.id.cmp(&b.0.object.id));
        let budget = DecodeBudget::new(self.report.limits.decoded_allowance(self.report.artifact.file_size));
        self.report.each_opened(
            &Vec::from_iter(samples.iter().map(|(entry, ..)| entry)),
            inputs,
            &budget,
            &mut |entry, space| {
                let found = samples.binary_search_by(|(other, ..)| other.object.id.cmp(&entry.object.id));
                let (Ok(space), Ok((_, class, lead, offsets))) = (space, found.map(|index| &samples[index])) else {
                    return;
                };
                for same in offsets.chunk_by(|a, b| a / SAMPLE_BYTES == b / SAMPLE_BYTES) {
                    let start = lead + same[0] - same[0] % SAMPLE_BYTES;
                    let before = window.min(start);
                    let bytes = space.read_up_to(Span::new(start - before, before + SAMPLE_BYTES)).unwrap_or_default();
                    let parts = bytes.split_at_checked(before as usize).filter(|(_, sample)| !sample.is_empty());
                    let ratio = parts.map(|(before, sample)| {
                        packed_size(&bytes).saturating_sub(packed_size(before)) as f64 / sample.len() as f64
                    });
                    ratios[*class].1.extend(same.iter().filter_map(|_| ratio));
                }
            },
        )?;
        Ok(Shrinkage(ratios))
    }
}
