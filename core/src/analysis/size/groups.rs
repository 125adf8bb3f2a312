//! Files each cost, kernel or section under the names of its group.

use super::costs::Cost;
use super::tree::Node;
use super::{ByteRole, Grouping, SizeMeasure, SizeScope, SizeTree, Sizes, sections, total};
use crate::base::error::Error;
use crate::base::kinds::Compression;
use crate::base::prelude::*;
use crate::code::{Decoders, source_map};
use crate::formats::{self, Layout};
use crate::report::lasting_names::lasting_name;
use crate::report::short_names::template;
use crate::report::{Entry, KernelOrigin};
use crate::source::Inputs;

impl SizeScope<'_> {
    /// Only sections, source lines and the samples of a wheel are read from `inputs`. All else comes from the report.
    pub fn tree(self, grouping: Grouping, inputs: &dyn Inputs) -> Result<SizeTree, Error> {
        let (mut costs, mut root) = (self.costs(), Node::default());
        if self.is_wheel()
            && matches!(grouping, Grouping::Target | Grouping::Kind | Grouping::Template | Grouping::Origin)
        {
            self.add_packed(&mut costs, inputs)?;
        }
        match grouping {
            Grouping::Template | Grouping::Origin => self.add_kernels(&mut root, grouping, &costs),
            Grouping::Section => self.add_sections(&mut root, inputs)?,
            Grouping::SourceLine | Grouping::Inlined => self.add_sources(&mut root, grouping, inputs)?,
            _ => costs.iter().for_each(|cost| self.add_cost(&mut root, grouping, cost)),
        }
        let whole = costs.iter().fold(Sizes::default(), |sum, cost| sum.plus(cost.sizes));
        let is_packed = costs.iter().any(|cost| cost.sizes.stored_bytes.is_none() && cost.bundle.is_none());
        let is_bundled = costs.iter().any(|cost| cost.bundle.is_some());
        let measure = match grouping {
            Grouping::Member if root.children.values().all(|node| node.sizes.stored_bytes.is_some()) => {
                SizeMeasure::Stored
            }
            Grouping::Template | Grouping::Origin | Grouping::Section | Grouping::SourceLine | Grouping::Inlined => {
                SizeMeasure::Decoded
            }
            _ if is_bundled => SizeMeasure::Decoded,
            _ if is_packed => SizeMeasure::Installed,
            _ => SizeMeasure::Stored,
        };
        let (total_bytes, sentence) = (whole.stored_bytes, self.sentence(&costs, whole, is_packed));
        Ok(SizeTree { grouping, root, total_bytes, sentence, measure, is_packed })
    }

    fn add_cost(self, root: &mut Node, grouping: Grouping, cost: &Cost<'_>) {
        let is_archive = matches!(
            self.report.format.map(|format| formats::reader(format).layout),
            Some(Layout::Archive { .. } | Layout::Folder)
        );
        let member = cost.member.or((!is_archive).then_some(&self.report.artifact.name));
        let Some(image) = cost.image else {
            let path: Vec<&str> =
                member.filter(|_| grouping == Grouping::Member).into_iter().chain([cost.bracketed()]).collect();
            return root.add(&path, cost.sizes);
        };
        let (target, kind) = (target_name(image), image.object.kind.into());
        let own = format!("{kind} {}", image.object.id);
        let own = image.title().map_or(own.clone(), |title| format!("{title} ({own})"));
        match (grouping, cost.member) {
            (Grouping::Member, _) => root.add(&[member.unwrap_or(cost.bracketed()), &target, &own], cost.sizes),
            (Grouping::Kind, _) => root.add(&[kind, &target, &own], cost.sizes),
            (_, Some(member)) => root.add(&[&target, member, &own], cost.sizes),
            (_, None) => root.add(&[&target, &own], cost.sizes),
        }
    }

    /// The kernels of an image share its packed bytes by the sizes of their code.
    fn add_kernels(self, root: &mut Node, grouping: Grouping, costs: &[Cost<'_>]) {
        for cost in costs.iter().filter(|cost| cost.role == ByteRole::Image) {
            let Some(image) = cost.image.filter(|image| image.is_machine_code() && !image.is_relocatable_copy) else {
                continue;
            };
            let (target, code) =
                (target_name(image), total(image.kernels.iter().filter_map(|kernel| kernel.code_bytes)));
            for found in image.kernel_refs() {
                let (name, bytes) = (&found.kernel.name, found.kernel.code_bytes);
                let group = if grouping == Grouping::Origin {
                    <&str>::from(KernelOrigin::of(found)).into()
                } else {
                    template(name.demangled())
                };
                let packed_bytes = cost
                    .sizes
                    .packed_bytes
                    .zip(bytes)
                    .map(|(packed, own)| (packed as f64 * own as f64 / code.max(1) as f64) as u64);
                root.add(
                    &[&group, self.report.short_name(name), &target],
                    Sizes { packed_bytes, ..self.part_of(image, bytes) },
                );
            }
        }
    }

    fn add_sections(self, root: &mut Node, inputs: &dyn Inputs) -> Result<(), Error> {
        let images: Vec<&Entry> = self.images().filter(|image| image.is_machine_code()).collect();
        self.report.each_decoded(&images, inputs, &mut |image, bytes| {
            let target = target_name(image);
            match bytes {
                Ok(bytes) => sections::each(bytes, &mut |name, size| {
                    root.add(&[name, &target], self.part_of(image, Some(size)));
                }),
                Err(_) => root.add(&["[unknown]", &target], self.part_of(image, image.object.decoded_size)),
            }
        })
    }

    fn add_sources(self, root: &mut Node, grouping: Grouping, inputs: &dyn Inputs) -> Result<(), Error> {
        let images: Vec<&Entry> =
            self.images().filter(|image| image.is_machine_code() && !image.is_relocatable_copy).collect();
        let (limits, mut decoders) = (&self.report.limits, Decoders::default());
        self.report.require_binary()?;
        self.report.each_decoded(&images, inputs, &mut |image, bytes| {
            let opened = bytes.ok().and_then(|bytes| {
                Some((decoders.open(limits, image, bytes).ok()?, source_map(image.object.kind, bytes, limits).ok()?))
            });
            let target = target_name(image);
            let Some((code, map)) = opened else {
                return root.add(&["[image not decoded]", &target], self.part_of(image, image.object.decoded_size));
            };
            for function in &code.functions {
                let own = (!map.files.is_empty()).then(|| template(function.name.demangled()));
                for (size, line, inlined) in
                    map.runs(function.address..function.address.saturating_add(function.span.size))
                {
                    let path = match line.zip(own.as_ref()) {
                        None => vec!["[no line information]".into()],
                        Some((line, own)) if grouping == Grouping::SourceLine => {
                            vec![format!("{}:{}", map.files[line.file as usize], line.line), own.clone()]
                        }
                        Some((_, own)) => {
                            vec![inlined.map_or_else(|| own.clone(), |name| template(&lasting_name(name))), own.clone()]
                        }
                    };
                    let path: Vec<&str> = path.iter().chain([&target]).map(String::as_str).collect();
                    root.add(&path, self.part_of(image, Some(size)));
                }
            }
        })
    }

    /// Part of an image has a stored size only where nothing around it is compressed.
    fn part_of(self, image: &Entry, bytes: Option<u64>) -> Sizes {
        let parent = image.object.parent_id.as_ref().and_then(|id| self.report.entry(id));
        let is_bundled = parent
            .is_some_and(|parent| parent.object.unit_id.is_some() && parent.object.compression != Compression::None);
        let installed_bytes = bytes.filter(|_| image.object.compression == Compression::None && !is_bundled);
        let stored_bytes = installed_bytes.filter(|_| !image.shares_stream);
        Sizes { stored_bytes, installed_bytes, decoded_bytes: bytes, packed_bytes: None }
    }
}

pub fn target_name(image: &Entry) -> String {
    image.target.as_ref().map_or_else(|| "[unknown target]".into(), ToString::to_string)
}
