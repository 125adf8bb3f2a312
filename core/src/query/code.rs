//! The code of whole functions, to be printed one after another.

use alloc::collections::BTreeSet;

use hashbrown::HashSet;

use super::{Filters, Question, Subject};
use crate::base::error::Error;
use crate::base::id::ObjectId;
use crate::base::kinds::ObjectKind;
use crate::base::prelude::*;
use crate::base::words::counted;
use crate::code::{Decoders, FunctionId, Language, Listing, Segment, View};
use crate::discover::Options;
use crate::report::{Coverage, Entry, Name, Report, passes};
use crate::source::Inputs;
use crate::view::{Disassembly, Query};

/// SASS stands in where nothing else matches. The filter on kinds asks for it, or rules it out.
pub struct Code(pub Filters);

/// How the vendors' tools would show the compiled kernels that pass the filters.
pub struct Disassemblies {
    pub filters: Filters,
    pub limit: usize,
}

pub struct Functions<'a> {
    pub coverage: Coverage,
    report: &'a Report,
    inputs: &'a dyn Inputs,
    query: Query,
}

pub struct FunctionCode<'a> {
    pub(super) module: &'a Entry,
    pub(super) listing: &'a Listing,
    pub(super) function: FunctionId,
}

pub struct CodeLine {
    /// For machine code, its address and bytes.
    pub encoding: Option<String>,
    pub segments: Vec<Segment>,
}

impl Question for Code {
    type Answer<'a> = Functions<'a>;

    fn needs(&self) -> Result<Options, Error> {
        let mut options = self.0.needs();
        if options.selection.kinds.is_empty() {
            options.selection.kinds = vec![ObjectKind::Ptx, ObjectKind::Amdgpu, ObjectKind::Cubin];
        }
        Ok(options)
    }

    fn answer(self, Subject { report, inputs, .. }: Subject<'_>) -> Result<Functions<'_>, Error> {
        Ok(Functions { coverage: report.coverage(), report, inputs, query: self.0.query() })
    }
}

impl Question for Disassemblies {
    /// None if no kernel passes.
    type Answer<'a> = Option<Vec<Disassembly>>;

    fn needs(&self) -> Result<Options, Error> {
        Ok(self.filters.needs())
    }

    fn answer(self, Subject { report, .. }: Subject<'_>) -> Result<Self::Answer<'_>, Error> {
        let kernels = self.filters.query().kernels(report);
        let first = kernels.iter().take(self.limit).filter_map(|&kernel| Disassembly::of(report, kernel));
        Ok((!kernels.is_empty()).then(|| first.collect()))
    }
}

/// The images and the functions in them that a query means. Device functions match only if no kernel does.
pub(super) struct Chosen<'a> {
    pub images: Vec<&'a Entry>,
    /// Machine code that is meant too, and that no decoder reads.
    undecoded: Vec<&'a Entry>,
    /// `None` where functions are matched by `patterns`.
    kernels: Option<HashSet<(&'a ObjectId, &'a str)>>,
    patterns: Vec<String>,
}

impl<'a> Chosen<'a> {
    /// With no name and no id, `with_all` takes in device functions too.
    pub fn new(report: &'a Report, query: Query, with_all: bool, is_wanted: impl Fn(&Entry) -> bool) -> Self {
        let kernels =
            if with_all && query.names.is_empty() && query.ids.is_empty() { Vec::new() } else { query.kernels(report) };
        let is_by_kernel = !kernels.is_empty() || !query.ids.is_empty();
        let mut images: Vec<&Entry> = kernels.iter().map(|found| found.entry).collect();
        images.dedup_by_key(|entry| &entry.object.id);
        if !is_by_kernel {
            images = Query { names: Vec::new(), ..query.clone() }.objects(report);
        }
        images.retain(|entry| is_wanted(entry));
        let others = images.extract_if(.., |entry| Language::of(report, entry).is_none());
        // The coverage speaks for those that were not read.
        let undecoded = others.filter(|entry| entry.is_machine_code() && !entry.object.inspection.is_gap()).collect();
        let named = || kernels.iter().map(|found| (&found.entry.object.id, found.kernel.name.stored())).collect();
        Self { images, undecoded, kernels: is_by_kernel.then(named), patterns: query.names }
    }

    pub fn left_out(&self) -> Option<String> {
        let targets: BTreeSet<&str> =
            self.undecoded.iter().filter_map(|entry| entry.object.target.as_deref()).collect();
        let has_cubins = self.undecoded.iter().any(|entry| entry.object.kind == ObjectKind::Cubin);
        (!self.undecoded.is_empty()).then(|| {
            format!(
                "Left out, as fatlens cannot decode {}: {}.{}",
                if targets.is_empty() { "their processors".into() } else { Vec::from_iter(targets).join(", ") },
                counted(self.undecoded.len() as u64, "image"),
                if has_cubins { " It reads SASS from sm_70 to sm_121." } else { "" },
            )
        })
    }

    pub fn has(&self, image: &Entry, name: &Name) -> bool {
        match &self.kernels {
            Some(kernels) => kernels.contains(&(&image.object.id, name.stored())),
            None => passes(&self.patterns, |pattern| name.is_called(pattern)),
        }
    }
}

impl Functions<'_> {
    /// Visits them image by image, and gives the notes on those images.
    pub fn each(&self, visit: &mut dyn FnMut(FunctionCode<'_>)) -> Result<Vec<String>, Error> {
        if let kinds @ [_, ..] = &self.query.selection.kinds[..] {
            return self.each_of(kinds, visit);
        }
        let mut has_any = false;
        let mut notes = self.each_of(&[ObjectKind::Ptx, ObjectKind::Amdgpu], &mut |code| {
            has_any = true;
            visit(code);
        })?;
        if !has_any {
            notes.extend(self.each_of(&[ObjectKind::Cubin], visit)?);
        }
        Ok(notes)
    }

    fn each_of(&self, kinds: &[ObjectKind], visit: &mut dyn FnMut(FunctionCode<'_>)) -> Result<Vec<String>, Error> {
        let (Self { report, inputs, .. }, mut query) = (self, self.query.clone());
        query.selection.kinds = kinds.into();
        let chosen = Chosen::new(report, query, false, |_| true);
        let (mut decoders, mut notes, mut failure) = (Decoders::default(), Vec::from_iter(chosen.left_out()), Ok(()));
        report.each_decoded(&chosen.images, *inputs, &mut |module, bytes| match bytes
            .and_then(|bytes| decoders.listing(report, module, bytes.into()))
        {
            Ok(listing) => {
                let mut wanted = listing.functions().filter(|(_, name, _)| chosen.has(module, name)).peekable();
                let own = wanted.peek().map(|_| listing.notes()).unwrap_or_default();
                notes.extend(own.into_iter().map(|note| format!("Object {}: {note}", module.object.id)));
                wanted.for_each(|(function, ..)| visit(FunctionCode { module, listing: &listing, function }));
            }
            Err(error) => failure = failure.clone().and(Err(error)),
        })?;
        failure.map(|()| notes)
    }
}

impl FunctionCode<'_> {
    /// One line that tells it from the other functions.
    pub fn heading(&self) -> String {
        self.listing.heading(self.module, self.function)
    }

    /// With `is_aligned`, predicate, opcode and operands are in columns, and mangled names are short.
    pub fn lines(&self, is_aligned: bool) -> impl Iterator<Item = CodeLine> {
        let (view, lines) = (View { is_aligned, ..View::default() }, self.listing.function_lines(self.function));
        lines.map(move |line| CodeLine {
            encoding: self.listing.encoding(line),
            segments: self.listing.segments(&view, line, usize::MAX),
        })
    }
}
