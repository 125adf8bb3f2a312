//! What a code viewer asks about one module. Rows count from 0, lines from 1.

mod beside;
mod function;
mod moving;

pub use beside::{Pointed, RelatedTo, Side, SideExcerpt, SideLines, SideRow};
pub use function::{
    DrawnGraph, Function, FunctionDetail, GraphOf, InstructionsFrom, OperationsOf, PressureAt, RegisterAt,
    RegisterDetail, Text,
};
pub use moving::{Arrival, Destination, Excerpt, Go, Lines, Outline, OutlinePage};

use core::cell::OnceCell;
use core::ops::Range;

use super::memo::Latest;
use super::{Question, Subject};
use crate::base::error::Error;
use crate::base::id::ObjectId;
use crate::base::prelude::*;
use crate::code::{Decoders, Language, Listing, OutlineEntry};
use crate::report::{Dialect, Entry};

pub(super) const REHEARSALS: usize = 8;

/// Every module whose code can be shown, relocatable ones too: they can be a library's only PTX.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Modules;

/// Opens a module, and the function with the byte at `offset`, while the page draws the frame for them.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Preload {
    pub module: ObjectId,
    pub offset: u64,
}

/// An image that the viewer can open.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Module {
    pub object: ObjectId,
    pub language: Language,
    pub target: Option<String>,
    pub member: Option<String>,
    /// Its source file or its largest kernel.
    pub title: Option<String>,
    pub bytes: u64,
    pub kernel_count: usize,
}

pub(super) struct OpenModule {
    pub(super) listing: Listing,
    /// By their numbers. Their names take long to shorten, so the text is shown first.
    functions: OnceCell<Vec<OutlineEntry>>,
    /// Those that pass the outline's filter.
    filtered: Latest<String, Vec<OutlineEntry>>,
}

impl OpenModule {
    fn functions(&self) -> &[OutlineEntry] {
        self.functions.get_or_init(|| self.listing.outline(""))
    }
}

impl Question for Modules {
    type Answer<'a> = Vec<Module>;

    fn answer(self, file: Subject<'_>) -> Result<Vec<Module>, Error> {
        let module = |entry: &Entry| {
            let (object, language) = (&entry.object, Language::of(file.report, entry)?);
            Some(Module {
                object: object.id.clone(),
                language,
                target: object.target.clone(),
                member: object.member.as_deref().map(String::from),
                title: entry.title(),
                bytes: if language == Language::Text(Dialect::Ptx) { entry.text_length } else { object.decoded_size }?,
                kernel_count: entry.kernels.len(),
            })
        };
        let all = || file.report.entries.iter().filter_map(module).collect();
        Ok(file.of_rows.of::<Option<Vec<Module>>>().get_or_insert_with(all).clone())
    }
}

impl Question for Preload {
    type Answer<'a> = ();

    fn answer(self, file: Subject<'_>) -> Result<(), Error> {
        let listing = &open(file, &self.module)?.listing;
        listing.encoding(listing.position(self.offset).line);
        Ok(())
    }
}

/// The latest module stays open, and the tables of every decoder.
#[derive(Default)]
struct Viewing {
    decoders: Decoders,
    module: Latest<ObjectId, OpenModule>,
}

/// Shows some machine code to nobody. A browser compiles the decoder and the painter as they are used, which would else
/// take most of the time that the first kernel needs to open.
pub(super) fn rehearse(file: Subject<'_>, step: usize) {
    const IMAGE_BYTES: Range<u64> = 64 << 10..512 << 10;
    const ROWS: usize = 64;
    if step == 0 {
        return drop(Modules.answer(file));
    }
    let is_at_hand = |entry: &&Entry| {
        let is_small = entry.object.decoded_size.is_some_and(|size| IMAGE_BYTES.contains(&size));
        is_small && !entry.shares_stream && entry.is_machine_code() && Language::of(file.report, entry).is_some()
    };
    let Some(image) = file.report.entries.iter().find(is_at_hand) else { return };
    let Viewing { decoders, .. } = file.of_bytes.of();
    let listing = file
        .report
        .decoded(image, file.inputs)
        .and_then(|bytes| decoders.listing(&file.report.limits, image, bytes.into()));
    if let Ok(listing) = listing {
        let view = listing.first_view();
        let first = listing.row_count(&view) * step / REHEARSALS;
        core::hint::black_box(listing.rows(&view, first..first + ROWS));
    }
}

pub(super) fn open<'a>(file: Subject<'a>, id: &ObjectId) -> Result<&'a mut OpenModule, Error> {
    let Viewing { decoders, module } = file.of_bytes.of();
    module.get(id, || {
        let entry = file.report.entry(id).filter(|entry| Language::of(file.report, entry).is_some());
        let entry =
            entry.ok_or_else(|| Error::bad_option("object", format!("this file has no module {id} to show")))?;
        let listing = decoders.listing(&file.report.limits, entry, file.report.decoded(entry, file.inputs)?.into())?;
        Ok(OpenModule { functions: OnceCell::new(), listing, filtered: Latest::default() })
    })
}
