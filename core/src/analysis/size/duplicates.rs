//! Images and kernels whose bytes are the same.

use alloc::collections::BTreeMap;
use core::cmp::Reverse;

use super::SizeScope;
use super::groups::target_name;
use crate::base::digest::Digest;
use crate::base::error::Error;
use crate::base::id::Id;
use crate::base::prelude::*;
use crate::report::Entry;
use crate::source::Inputs;

named_enum! {
    pub enum Repeated { Image, Kernel }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Duplicate {
    pub repeated: Repeated,
    /// Of the first copy. Kernels with the same code may have different names.
    pub name: String,
    pub target: Option<String>,
    /// Of one copy.
    pub decoded_bytes: u64,
    /// The decoded bytes of all copies but one.
    pub wasted_bytes: u64,
    /// Every copy, in file order.
    pub ids: Vec<Id>,
}

impl Duplicate {
    pub const CAVEAT: &str =
        "Sizes are decoded bytes. Kernels are compared by their code alone, and not again in the copies of an image.";
}

impl SizeScope<'_> {
    /// Most wasteful first.
    pub fn duplicates(self, inputs: &dyn Inputs) -> Result<Vec<Duplicate>, Error> {
        let mut found: BTreeMap<(Repeated, String, [u8; 32]), Duplicate> = BTreeMap::new();
        // Says whether these bytes were seen before.
        let mut note = |repeated, image: &Entry, id: Id, name: &dyn Fn() -> String, bytes: &[u8]| {
            let decoded_bytes = bytes.len() as u64;
            let copies = found.entry((repeated, target_name(image), Digest::of(bytes).0)).or_insert_with(|| {
                let target = image.target.as_ref().map(ToString::to_string);
                Duplicate { repeated, name: name(), target, decoded_bytes, wasted_bytes: 0, ids: Vec::new() }
            });
            copies.wasted_bytes = decoded_bytes * copies.ids.len() as u64;
            copies.ids.push(id);
            copies.ids.len() > 1
        };
        self.report.each_decoded(&self.images().collect::<Vec<_>>(), inputs, &mut |image, bytes| {
            let (Ok(bytes), object) = (bytes, &image.object) else { return };
            let name = || {
                let source = object.producer.source_name.as_deref().or(object.member.as_deref());
                format!("{} {}", object.kind, source.map_or_else(|| object.id.to_string(), String::from))
            };
            if note(Repeated::Image, image, object.id.0.clone(), &name, bytes)
                || image.is_relocatable_copy
                || !image.is_machine_code()
            {
                return;
            }
            let mut kernels: Vec<_> = image.kernel_refs().filter(|one| one.kernel.code_bytes.is_some()).collect();
            kernels.order_by(|one| one.kernel.place.span.offset);
            let mut position = 0;
            for one in kernels {
                // Two names for the same bytes waste nothing.
                let span = one.kernel.place.span;
                if let Some(code) = span.of(bytes).filter(|_| span.offset >= position) {
                    note(
                        Repeated::Kernel,
                        image,
                        one.id().0,
                        &|| self.report.short_name(&one.kernel.name).into(),
                        code,
                    );
                    position = span.end();
                }
            }
        })?;
        let mut duplicates: Vec<Duplicate> = found.into_values().filter(|copies| copies.wasted_bytes > 0).collect();
        duplicates.order_by(|copies| Reverse(copies.wasted_bytes));
        Ok(duplicates)
    }
}
