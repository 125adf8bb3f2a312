//! The code of whole functions, to be printed one after another.

use alloc::collections::BTreeSet;

use hashbrown::HashSet;

use super::sources::SourceFiles;
pub use super::sources::SourceTexts;
use super::{Filters, Question, Subject};
use crate::base::error::Error;
use crate::base::id::ObjectId;
use crate::base::kinds::ObjectKind;
use crate::base::prelude::*;
use crate::base::words::counted;
use crate::code::{Decoders, FunctionId, Gauge, InstructionFacts, Language, Listing, Segment, SourcePosition, View};
use crate::discover::Options;
use crate::report::{Coverage, Entry, Name, NamePattern, Report, passes};
use crate::source::Inputs;
use crate::view::{Disassembly, Query};

/// SASS stands in where no PTX matches. The filter on kinds asks for it, or rules it out.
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
    sources: SourceFiles<'a>,
    query: Query,
}

pub struct FunctionCode<'a> {
    pub(super) module: &'a Entry,
    pub(super) listing: &'a Listing,
    pub(super) function: FunctionId,
}

/// What the lines of a function are wanted with.
#[derive(Clone, Copy, Default)]
pub struct LineOptions {
    /// Predicate, opcode and operands in columns, and mangled names short.
    pub is_aligned: bool,
    pub has_gauges: bool,
    pub has_sources: bool,
}

pub struct CodeLine {
    /// Where it comes from, unless the instruction before it comes from there too.
    pub source: Option<SourcePosition>,
    pub gauge: Option<Gauge>,
    /// For machine code, its address and bytes.
    pub encoding: Option<String>,
    pub segments: Vec<Segment>,
}

impl Question for Code {
    type Answer<'a> = Functions<'a>;

    fn needs(&self) -> Result<Options, Error> {
        Ok(self.0.clone().or_kinds(&[ObjectKind::Ptx, ObjectKind::Amdgpu, ObjectKind::Cubin]).needs())
    }

    fn answer(
        self,
        Subject { report, inputs, source_files: sources, .. }: Subject<'_>,
    ) -> Result<Functions<'_>, Error> {
        Ok(Functions { coverage: report.coverage(), report, inputs, sources, query: self.0.query() })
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
    patterns: Vec<NamePattern>,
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
        let patterns = query.names.iter().map(|name| NamePattern::new(name)).collect();
        Self { images, undecoded, kernels: is_by_kernel.then(named), patterns }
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
            None => passes(&self.patterns, |pattern| pattern.admits(name)),
        }
    }
}

impl Functions<'_> {
    /// Visits them image by image, and gives the notes on those images.
    pub fn each(&self, visit: &mut dyn FnMut(FunctionCode<'_>)) -> Result<Vec<String>, Error> {
        if let kinds @ [_, ..] = &self.query.selection.kinds[..] {
            return self.each_of(kinds, visit);
        }
        let mut has_ptx = false;
        let mut notes = self.each_of(&[ObjectKind::Ptx, ObjectKind::Amdgpu], &mut |code| {
            has_ptx |= code.module.object.kind == ObjectKind::Ptx;
            visit(code);
        })?;
        if !has_ptx {
            notes.extend(self.each_of(&[ObjectKind::Cubin], visit)?);
        }
        Ok(notes)
    }

    /// The text at `position`, if the user gave its file. `read` keeps the files that have been needed.
    pub fn source_text(&self, read: &mut SourceTexts, position: &SourcePosition) -> Result<Option<String>, Error> {
        let lines = read.lines(self.sources, position.file.as_deref().unwrap_or_default())?.unwrap_or_default();
        Ok(lines.get((position.line as usize).wrapping_sub(1)).map(|line| line.trim().into()))
    }

    fn each_of(&self, kinds: &[ObjectKind], visit: &mut dyn FnMut(FunctionCode<'_>)) -> Result<Vec<String>, Error> {
        let (Self { report, inputs, .. }, mut query) = (self, self.query.clone());
        query.selection.kinds = kinds.into();
        let chosen = Chosen::new(report, query, false, |_| true);
        let (mut decoders, mut notes, mut failure) = (Decoders::default(), Vec::from_iter(chosen.left_out()), Ok(()));
        report.each_decoded(&chosen.images, *inputs, &mut |module, bytes| match bytes
            .and_then(|bytes| decoders.listing(&report.limits, module, bytes.into()))
        {
            Ok(listing) => {
                let wanted = listing.functions().filter(|(_, name, _)| chosen.has(module, name));
                let visited = wanted.map(|(function, ..)| visit(FunctionCode { module, listing: &listing, function }));
                let own = if visited.count() > 0 { listing.notes() } else { Vec::new() };
                notes.extend(own.into_iter().map(|note| format!("Object {}: {note}", module.object.id)));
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

    pub fn lines(
        &self,
        LineOptions { is_aligned, has_gauges, has_sources }: LineOptions,
    ) -> impl Iterator<Item = CodeLine> {
        let (view, mut last) = (View { is_aligned, ..View::default() }, None);
        self.listing.function_lines(self.function).map(move |line| CodeLine {
            source: has_sources.then(|| self.listing.source_of_line(line)).flatten().and_then(|source| {
                let lines =
                    |position: &SourcePosition| position.chain().map(SourcePosition::source_line).collect::<Vec<_>>();
                (last.replace(lines(&source)) != Some(lines(&source))).then_some(source)
            }),
            gauge: has_gauges.then(|| self.listing.gauge(line)).flatten(),
            encoding: self.listing.encoding(line),
            segments: self.listing.segments(&view, line, usize::MAX),
        })
    }

    pub fn has_source_lines(&self) -> bool {
        self.listing.has_source_lines()
    }

    pub fn instructions(&self) -> Vec<InstructionFacts> {
        self.listing.instructions(self.function)
    }

    /// Its control flow, for Graphviz.
    pub fn dot(&self) -> String {
        self.listing.dot(self.function, &self.heading())
    }
}
