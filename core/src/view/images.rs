//! The ways from a row to its image: its text, its name as a file, and the tool that disassembles it.

use crate::base::id::{KernelId, ObjectId};
use crate::base::kinds::{Format, ObjectKind};
use crate::base::prelude::*;
use crate::base::words::inert;
use crate::code::Language;
use crate::formats::{BITCODE_MAGIC, SPIRV_MAGIC};
use crate::report::{Entry, KernelRef, Report};

/// A place in an image whose code can be shown.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct CodeLink {
    pub object: ObjectId,
    pub language: Language,
    pub target: Option<String>,
    pub offset: u64,
    pub kernel: KernelId,
}

/// How the vendor's tool disassembles a compiled kernel that cannot be shown. Its command is quoted for a shell.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Disassembly {
    /// For a saved report, the binary that it is of.
    pub binary: Option<String>,
    /// The image, which has first to be extracted into [`FOLDER`](Self::FOLDER).
    pub object: ObjectId,
    pub command: String,
}

impl CodeLink {
    /// `None` unless its code can be shown.
    pub fn to(report: &Report, found @ KernelRef { entry, kernel, .. }: KernelRef<'_>) -> Option<Self> {
        let (object, target) = (entry.object.id.clone(), entry.object.target.clone());
        Some(Self {
            object,
            language: Language::of(report, entry)?,
            target,
            offset: kernel.place.span.offset,
            kernel: found.id(),
        })
    }

    /// The kernel of this name in `image`, and one copy of it for each other language and target in the same file.
    /// Text comes first.
    pub fn to_copies(report: &Report, image: &Entry, name: &str) -> Vec<Self> {
        let Some(own) = image.kernels.iter().find(|kernel| kernel.name.stored() == name) else { return Vec::new() };
        let shown =
            |entry: &&Entry| entry.object.member == image.object.member && Language::of(report, entry).is_some();
        let kernels = report.entries.iter().filter(shown).flat_map(Entry::kernel_refs);
        let mut copies: Vec<_> = kernels.filter(|one| one.kernel.name.identity() == own.name.identity()).collect();
        let distance = |Entry { object, is_relocatable_copy, .. }: &Entry| {
            (object.id != image.object.id, *is_relocatable_copy, object.unit_id != image.object.unit_id)
        };
        copies.order_by(|one| (one.entry.dialect().is_none(), &one.entry.target, distance(one.entry)));
        copies.dedup_by_key(|one| (one.entry.dialect(), &one.entry.target));
        copies.into_iter().filter_map(|copy| Self::to(report, copy)).collect()
    }
}

impl Disassembly {
    pub const FOLDER: &str = "images";

    pub fn of(report: &Report, KernelRef { entry, kernel, .. }: KernelRef<'_>) -> Option<Self> {
        let name = quoted(kernel.name.stored());
        let image = quoted(&format!("{}/{}", Self::FOLDER, file_name(entry, &[])));
        let command = match entry.object.kind {
            _ if Language::of(report, entry).is_some() => return None,
            ObjectKind::Cubin => format!("cuobjdump -sass --function={name} {image}"),
            ObjectKind::Amdgpu if entry.is_machine_code() => {
                format!("llvm-objdump -d --disassemble-symbols={name} {image}")
            }
            _ => return None,
        };
        let binary = report.is_saved().then(|| report.artifact.name.clone());
        Some(Self { binary, object: entry.object.id.clone(), command })
    }

    /// What to extract from, as a shell's words, if the user has `opened` these paths.
    pub fn files(&self, opened: &[String]) -> String {
        let word = |path: &String| quoted(&if path.starts_with('-') { format!("./{path}") } else { path.clone() });
        Vec::from_iter(self.binary.as_ref().map_or(opened, core::slice::from_ref).iter().map(word)).join(" ")
    }
}

/// Only a NUL cannot be quoted, and inert text has none.
fn quoted(text: &str) -> String {
    shlex::try_quote(&inert(text)).unwrap_or_default().into_owned()
}

/// `ID.TARGET.EXTENSION`, for its `decoded` bytes. It is one step of a path, whatever text the file holds.
pub fn file_name(entry: &Entry, decoded: &[u8]) -> String {
    let extension = match entry.object.kind {
        _ if decoded.starts_with(BITCODE_MAGIC) => "bc",
        _ if decoded.starts_with(SPIRV_MAGIC) => "spv",
        _ if entry.object.format == Some(Format::AmdgpuAssembly) => "s",
        ObjectKind::Ptx => "ptx",
        ObjectKind::Cubin => "cubin",
        ObjectKind::Amdgpu => "hsaco",
        ObjectKind::Ascend => "o",
        ObjectKind::HipBundle => "hipfb",
        _ => "bin",
    };
    let safe = |c: char| if c.is_ascii_alphanumeric() || "+-".contains(c) { c } else { '_' };
    let target: String = entry.object.target.as_deref().unwrap_or("unknown").chars().take(64).map(safe).collect();
    format!("{}.{target}.{extension}", entry.object.id)
}
