//! The model: what was found, kept compactly, in file order.

mod bulk;
mod findings;
pub mod fitted_names;
mod kernel;
pub mod lasting_names;
mod location;
mod name;
mod object;
mod origin;
mod pattern;
mod payload;
pub mod rows;
pub mod saved;
mod selection;
pub mod short_names;
mod store;
mod targets;
mod text;
mod variable;
mod zip_size;

use schemars::JsonSchema;

pub use findings::*;
pub use kernel::*;
pub use location::Place;
pub use name::Name;
pub use object::*;
pub use origin::KernelOrigin;
pub use pattern::{Likeness, NamePattern};
pub use payload::trim_nuls;
pub use selection::{Selection, matches_wildcard, passes};
pub use store::Store;
pub use targets::{TargetRow, target_rows};
pub use text::Dialect;
pub use variable::{DeviceVariable, VariableSpace};
pub use zip_size::ZipSize;

use crate::base::digest::Digest;
use crate::base::id::{InputId, KernelId, ObjectId};
use crate::base::kinds::{Format, Inspection, ObjectKind};
use crate::base::location::Location;
use crate::base::prelude::*;
use crate::base::target::Target;
use crate::source::codec::Codec;
use crate::source::{Checkpoint, Input};

named_enum! {
    /// How much is read.
    #[derive(Default)]
    #[non_exhaustive]
    #[warn(missing_docs)]
    pub enum Analysis {
        /// Which images are there. Decodes only what listing them needs.
        Inventory,
        /// The kernels of every image too.
        #[default]
        Kernels,
    }
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Artifact {
    pub name: String,
    pub file_size: u64,
    /// Null for several inputs, and until it is computed.
    pub sha256: Option<Digest>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Coverage {
    /// Whether every image was found and its target told.
    pub discovery: Completeness,
    /// Whether every image that was asked for was read.
    pub payloads: Completeness,
}

impl Coverage {
    pub fn is_partial(self) -> bool {
        self.discovery == Completeness::Partial || self.payloads == Completeness::Partial
    }
}

/// An object with its kernels, and what it takes to decode it again.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    pub object: Object,
    pub kernels: Vec<Kernel>,
    pub codec: Codec,
    pub checkpoints: Vec<Checkpoint>,
    /// The length of PTX text that was read, and the text if it was asked for.
    pub text_length: Option<u64>,
    pub text: Option<serde_bytes::ByteBuf>,
    /// What the latest search found, if it searched this image.
    pub matches: Option<Box<Matches>>,
    /// The rest is filled in by the `Store`.
    pub target: Option<Target>,
    /// Whether its bytes are part of a compressed stream that holds other things too.
    pub shares_stream: bool,
    /// Whether it is a relocatable copy in a file that also has linked code.
    pub is_relocatable_copy: bool,
}

impl Entry {
    pub fn new(object: Object, codec: Codec) -> Self {
        let (kernels, checkpoints) = (Vec::new(), Vec::new());
        let (text_length, text, target) = (None, None, None);
        Self {
            object,
            kernels,
            codec,
            checkpoints,
            text_length,
            text,
            matches: None,
            target,
            shares_stream: false,
            is_relocatable_copy: false,
        }
    }

    pub fn kernel_refs(&self) -> impl Iterator<Item = KernelRef<'_>> {
        (0..).zip(&self.kernels).map(|(ordinal, kernel)| KernelRef { entry: self, kernel, ordinal })
    }

    /// `name`, which is at `place` in this image, with the image's target and member.
    pub(crate) fn heading(&self, name: &str, place: core::fmt::Arguments<'_>) -> String {
        let (target, kind) = (self.object.target.as_deref().unwrap_or("unknown target"), self.object.kind);
        let member = self.object.member.as_ref().map(|member| format!(", in {member}")).unwrap_or_default();
        format!("{name}  [{target} {kind}, {place}{member}]")
    }

    /// For the section by which a library points to kpack archives, what those call the library.
    pub fn kpack_reference(&self) -> Option<&str> {
        self.object.bundle_id.as_deref().filter(|_| self.object.kind == ObjectKind::NativeSection)
    }

    /// Whether it was read and then left out, for the reason that it gives.
    pub fn is_set_aside(&self) -> bool {
        self.object.inspection == Inspection::NotSelected && !self.object.limitations.is_empty()
    }

    /// Whether it is compiled for a processor, not text or a portable form.
    pub fn is_machine_code(&self) -> bool {
        self.object.kind.is_machine_code() && self.object.format.is_none()
    }
}

/// A kernel with its image.
#[derive(Clone, Copy)]
pub struct KernelRef<'a> {
    pub entry: &'a Entry,
    pub kernel: &'a Kernel,
    pub ordinal: u32,
}

impl KernelRef<'_> {
    pub fn id(&self) -> KernelId {
        self.entry.object.id.kernel(self.ordinal)
    }

    /// One line that tells it from the other kernels that a command prints.
    pub fn heading(&self) -> String {
        self.entry.heading(self.kernel.name.demangled(), format_args!("kernel {}", self.id()))
    }

    pub fn locate(&self, place: &Place) -> Location {
        place.locate(&self.entry.object.id, self.kernel.name.stored())
    }
}

#[derive(Default, Serialize, Deserialize)]
pub struct Report {
    pub artifact: Artifact,
    /// `None` until the first bytes have been read.
    pub format: Option<Format>,
    pub analysis: Analysis,
    pub selection: Selection,
    pub units: Vec<Unit>,
    pub entries: Vec<Entry>,
    /// Members that were read and hold no GPU code. They are not objects of the report.
    pub members_without_code: Vec<Entry>,
    /// By their containers. A report that was saved without them has none.
    pub zips: alloc::collections::BTreeMap<Option<ObjectId>, ZipSize>,
    pub limitations: Vec<String>,
    /// Whether the file as a whole is cut short or damaged.
    pub has_file_gap: bool,
    /// The files that the report was read from; none for a saved report.
    pub inputs: Vec<Input>,
    /// Which of them it is of, unless its format is `folder`.
    pub only_input: InputId,
    /// Those of the read, which also hold when an object is decoded again.
    pub limits: crate::base::limits::Limits,
    #[serde(skip)]
    pub(crate) families: once_cell::race::OnceBox<short_names::Families>,
}

impl Report {
    /// That of a read of no file.
    pub fn is_empty(&self) -> bool {
        self.format.is_none()
    }

    /// Whether it was opened from saved JSON, so that the binary's bytes are not at hand.
    pub fn is_saved(&self) -> bool {
        self.inputs.is_empty()
    }

    pub fn entry(&self, id: &ObjectId) -> Option<&Entry> {
        find(&self.entries, id)
    }

    pub fn kernel(&self, id: &KernelId) -> Option<KernelRef<'_>> {
        let (object, ordinal) = id.split()?;
        let entry = self.entry(&object)?;
        Some(KernelRef { entry, kernel: entry.kernels.get(ordinal as usize)?, ordinal })
    }

    pub fn kernels(&self) -> impl Iterator<Item = KernelRef<'_>> {
        self.entries.iter().flat_map(Entry::kernel_refs)
    }

    /// For an image of a kpack archive, the library and the unit that it belongs to.
    pub fn kpack_key<'a>(&self, entry: &'a Entry) -> Option<&'a str> {
        let key = entry.object.bundle_id.as_deref()?;
        let format = entry.object.parent_id.as_ref().map_or(self.format, |id| self.entry(id)?.object.format);
        (format == Some(Format::Kpack)).then_some(key)
    }

    pub fn coverage(&self) -> Coverage {
        self.coverage_of(&self.entries)
    }

    /// The coverage of a part of the report, such as one member.
    pub fn coverage_of<'a>(&self, entries: impl IntoIterator<Item = &'a Entry>) -> Coverage {
        let (mut hidden, mut unread) = (self.has_file_gap, self.has_file_gap);
        for Entry { object, .. } in entries {
            hidden |= object.hides_code();
            unread |= object.inspection.is_gap();
        }
        let payloads = match self.analysis {
            Analysis::Inventory => Completeness::NotRequested,
            Analysis::Kernels => Completeness::unless(unread),
        };
        Coverage { discovery: Completeness::unless(hidden), payloads }
    }
}

fn find<'a>(sorted: &'a [Entry], id: &ObjectId) -> Option<&'a Entry> {
    sorted.binary_search_by(|entry| entry.object.id.cmp(id)).ok().map(|index| &sorted[index])
}
