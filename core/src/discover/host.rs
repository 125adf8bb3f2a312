//! Walks a host file: reads the sections that compilers put GPU code in, and scans what lies between them.

use super::packed::{self, Packed};
use super::scan::Scanner;
use super::scope::Placement;
use super::walk::Walker;
use crate::base::fault::{Fault, malformed, unsupported};
use crate::base::kinds::{ObjectKind, UnitKind};
use crate::base::location::{Location, Span};
use crate::base::prelude::*;
use crate::formats::host::{HostSection, ListSections, SectionTable, require_size};
use crate::formats::{FoundEntry, FoundUnit, ReadUnit, bundle, fatbin, kpack, offload, sycl};

const BUNDLE_SECTION: &str = "__CLANG_OFFLOAD_BUNDLE__";
const ASCEND_SECTION: &str = ".ascend.kernel.";

enum SectionContent {
    /// Units of one kind, back to back.
    Units { read: ReadUnit, relocatable: bool },
    /// One entry of a bundle, with its id, as `-fgpu-rdc` and SYCL write them.
    BundleEntry(String),
    /// Ascend objects for this chip.
    Ascend(String),
    /// ROCm's note that the device code is in a `.kpack` file.
    KpackReference,
    /// A packer's, with what it holds.
    Packed(&'static str),
}

struct GpuSection {
    content: SectionContent,
    index: u32,
    name: Arc<str>,
    span: Span,
}

/// A quick test that all names of [`content`] pass.
fn may_hold_gpu_code(name: &[u8]) -> bool {
    matches!(
        name,
        [b'_', b'_', ..] | [b'p', b'y', ..] | [b'U', b'P', ..] | [b'.', b'n' | b'h' | b'l' | b'r' | b'k' | b'a', ..]
    )
}

/// PE images cut names to 8 bytes.
fn content(name: &str) -> Option<SectionContent> {
    let units = |read: ReadUnit, relocatable| Some(SectionContent::Units { read, relocatable });
    match name {
        ".nv_fatbin" | ".nv_fatb" => units(fatbin::read, false),
        "__nv_relfatbin" | "__nv_rel" => units(fatbin::read, true),
        ".hip_fatbin" | ".hip_fat" => units(bundle::read, false),
        ".llvm.offloading" | ".llvm.of" => units(offload::read, false),
        ".rocm_kpack_ref" | ".kpackrf" => Some(SectionContent::KpackReference),
        "pydata" => Some(SectionContent::Packed(packed::PYINSTALLER)),
        "UPX1" => Some(SectionContent::Packed(packed::UPX)),
        "__CLANG_" => Some(SectionContent::BundleEntry(String::new())),
        _ if let Some(id) = name.strip_prefix(BUNDLE_SECTION) => Some(SectionContent::BundleEntry(id.into())),
        _ => name.strip_prefix(ASCEND_SECTION)?.split('.').next().map(|chip| SectionContent::Ascend(chip.into())),
    }
}

fn gpu_section(section: &HostSection) -> Option<GpuSection> {
    let name = str::from_utf8(&section.name).ok()?;
    Some(GpuSection { content: content(name)?, index: section.index, name: name.into(), span: section.span })
}

impl Walker<'_, '_> {
    /// Fails if the file is not the format that it starts like.
    pub fn host(&mut self, list: ListSections) -> Result<(), Fault> {
        let (size, (sections, own_end)) = (self.scope.space.size(), self.gpu_sections(list)?);
        let has_kpack_reference =
            sections.iter().any(|section| matches!(section.content, SectionContent::KpackReference));
        let mut position = 0;
        let are_one_bundle = |a: &GpuSection, b: &GpuSection| {
            matches!((&a.content, &b.content), (SectionContent::BundleEntry(_), SectionContent::BundleEntry(_)))
        };
        for group in sections.chunk_by(are_one_bundle) {
            // Sections that overlap are read once.
            let span =
                Span::between(group[0].span.offset.max(position), group[group.len() - 1].span.end()).clipped(size);
            self.scan(Span::between(position, span.offset));
            let placement = self.placement_in(&group[0]);
            match &group[0].content {
                SectionContent::Units { .. } if span.size == 0 && has_kpack_reference => {}
                SectionContent::Units { .. } if span.size == 0 && group[0].span.size > 0 => {
                    self.add_imageless_section(
                        &placement,
                        span,
                        Some(malformed!(
                            at = group[0].span.offset,
                            "the section {at} lies outside the file or in another"
                        )),
                    );
                }
                SectionContent::Units { read, relocatable } => {
                    self.units(&Placement { relocatable: *relocatable, ..placement }, span, *read)
                }
                SectionContent::BundleEntry(_) => self.bundle_sections(group, span),
                SectionContent::Ascend(chip) => self.ascend_section(&placement, span, chip),
                SectionContent::KpackReference => {
                    let fault =
                        unsupported!("the device code is in another file: a `.kpack` archive that this one refers to");
                    let bundle_id = kpack::referred_name(self.scope.space.clip(span), &self.limits);
                    let found = FoundEntry {
                        bundle_id,
                        fault: Some(fault),
                        ..FoundEntry::new(ObjectKind::NativeSection, span)
                    };
                    self.add_loose(&placement, found);
                }
                SectionContent::Packed(what) => _ = self.packed(Packed::Unreadable(what), span, position),
            }
            position = position.max(span.end());
            self.job.dispatch(self.scope, &mut self.batch);
        }
        self.scan_to_end(position, own_end);
        Ok(())
    }

    /// In file order, and where the file's own contents end. A file whose table cannot be read has none, and is scanned as a whole.
    fn gpu_sections(&mut self, list: ListSections) -> Result<(Vec<GpuSection>, u64), Fault> {
        let (sections, own_end, whole) = match list(self.scope.space, &self.limits, may_hold_gpu_code)? {
            SectionTable::Listed { sections, least_size } => {
                (sections, least_size, require_size(self.scope.space, least_size))
            }
            SectionTable::Unreadable(fault) => {
                (Vec::new(), 0, Err(Fault { message: format!("{}, so it was scanned", fault.message), ..fault }))
            }
        };
        whole.unwrap_or_else(|fault| self.add_gap(fault));
        let mut sections: Vec<_> = sections.iter().filter_map(gpu_section).collect();
        sections.order_by(|section| section.span.offset);
        Ok((sections, own_end))
    }

    fn placement_in(&self, section: &GpuSection) -> Placement {
        let placement = Placement::of(self.scope);
        let location = Location {
            section_index: Some(section.index),
            section_name: Some(section.name.clone()),
            ..placement.location
        };
        Placement { location, ..placement }
    }

    fn bundle_sections(&mut self, sections: &[GpuSection], span: Span) {
        let unit = FoundUnit { kind: UnitKind::HipBundle, span, entries: Vec::new() };
        let id = self.add_unit(&Placement::of(self.scope), unit);
        let (mut used, mut ordinals) = (span.offset, 0..);
        for section in sections {
            let SectionContent::BundleEntry(name) = &section.content else { continue };
            let stored = Span::between(section.span.offset.max(used), section.span.end()).clipped(span.end());
            used = used.max(stored.end());
            let whole = bundle::describe(name, stored);
            // PE cuts the name short, and only SYCL leaves such sections in a linked file.
            let is_sycl = (name.is_empty() || name.starts_with("sycl")) && whole.kind != ObjectKind::Host;
            let most = self.limits.objects as usize + 1;
            let images =
                if is_sycl { sycl::images(self.scope.space, &whole).take(most).collect() } else { vec![whole] };
            for (found, ordinal) in images.into_iter().zip(&mut ordinals) {
                let pending = self.placement_in(section).entry(id.image(ordinal), Some(&id), found);
                self.job.schedule(self.scope, &mut self.batch, pending);
            }
        }
    }

    /// The section's own header is not published, so its objects are found by their ELF headers.
    fn ascend_section(&mut self, placement: &Placement, span: Span, chip: &str) {
        let (mut scanner, first_ordinal) = (Scanner::new(self.scope.space, span, &self.limits), self.next_ordinal);
        let mut position = span.offset;
        while let Some(mut unit) = scanner.resume_at(position).filter(|_| !self.job.is_in_vain()) {
            position = unit.span.end();
            unit.entries
                .iter_mut()
                .filter(|entry| entry.kind == ObjectKind::Ascend)
                .for_each(|entry| entry.target = Some(chip.into()));
            self.add_unit(placement, unit);
        }
        if self.next_ordinal == first_ordinal {
            self.add_imageless_section(
                placement,
                span,
                Some(unsupported!(at = span.offset, "the section {at} holds no ELF object")),
            );
        }
    }
}
