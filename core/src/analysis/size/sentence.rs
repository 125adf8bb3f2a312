//! Says what a file's real cost is.

use alloc::collections::BTreeMap;

use hashbrown::HashSet;

use super::costs::Cost;
use super::{SizeScope, Sizes, total};
use crate::base::kinds::{Compression, Format, UnitKind};
use crate::base::prelude::*;
use crate::base::words::{grouped, percent, readable_bytes};
use crate::report::Unit;

impl SizeScope<'_> {
    pub(super) fn sentence(self, costs: &[Cost<'_>], whole: Sizes, is_packed: bool) -> String {
        let size = whole.installed_bytes.unwrap_or(0);
        let subject = match (is_packed, whole.stored_bytes) {
            (true, Some(stored)) => {
                let lacks_members = self.report.format == Some(Format::Zip) && self.report.zips.is_empty();
                let least = if lacks_members { "at least " } else { "" };
                format!("{} packed, {least}{} installed", readable_bytes(stored), readable_bytes(size))
            }
            _ => readable_bytes(size),
        };
        let mut targets = BTreeMap::new();
        for (image, target) in self.images().filter_map(|image| Some((image, image.target.as_ref()?))) {
            let sum: &mut u64 = targets.entry(target).or_default();
            *sum = sum.saturating_add(image.object.decoded_size.unwrap_or(0));
        }
        let Some((target, _)) = targets.iter().max_by_key(|(_, bytes)| **bytes) else {
            return format!("{subject}, with no GPU code for a known target.");
        };
        let is_gpu_code = |cost: &&Cost<'_>| cost.image.is_some() || cost.role == super::ByteRole::Container;
        let gpu = total(costs.iter().filter(is_gpu_code).filter_map(|cost| cost.sizes.installed_bytes));
        let plain = self.uncompressed_units();
        let plain_bytes = total(plain.iter().map(|unit| unit.location.size));
        let noun = |unit: &Unit| if unit.kind == UnitKind::CudaFatbin { "fatbin" } else { "bundle" };
        let it = if is_packed { "what is installed" } else { "it" };
        let cost = match plain.iter().max_by_key(|unit| unit.location.size) {
            Some(unit) if unit.location.size > size / 2 => {
                let bytes = unit.location.size;
                format!(
                    "The real cost is an uncompressed {} {}, {} of {it}",
                    rough(bytes),
                    noun(unit),
                    percent(bytes, size)
                )
            }
            Some(unit) if plain_bytes > size / 2 => format!(
                "The real cost is {} in {} uncompressed {}s, {} of {it}",
                rough(plain_bytes),
                grouped(plain.len() as u64),
                noun(unit),
                percent(plain_bytes, size)
            ),
            _ if gpu > size / 2 => format!("The real cost is GPU code, {} of {it}", percent(gpu, size)),
            _ => format!("GPU code is only {} of {it}", percent(gpu, size)),
        };
        match targets.len() {
            1 => format!("{subject}. {cost}."),
            count => format!("{subject}. {cost}. Of {count} targets, {target} has the most code."),
        }
    }

    fn uncompressed_units(&self) -> Vec<&Unit> {
        let compressed = self.entries().filter(|entry| entry.object.compression != Compression::None);
        let compressed: HashSet<_> = compressed.filter_map(|entry| entry.object.unit_id.as_ref()).collect();
        let is_plain = |unit: &&Unit| {
            matches!(unit.kind, UnitKind::CudaFatbin | UnitKind::HipBundle)
                && !compressed.contains(&unit.id)
                && self.selection.admits_member(unit.member.as_deref())
        };
        self.report.units.iter().filter(is_plain).collect()
    }
}

/// `21 MB`: in a headline, two digits are enough.
fn rough(bytes: u64) -> String {
    match bytes {
        10_000_000..999_500_000 => format!("{} MB", (bytes + 500_000) / 1_000_000),
        _ => readable_bytes(bytes),
    }
}
