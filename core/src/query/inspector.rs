//! Holds a report with the way to read its input again, and answers questions about it.

use super::memo::Memos;
use super::sources::SourceFiles;
use super::{Filters, Question, rows, viewer};
use crate::analysis::diff::{DiffScope, Sides};
use crate::base::error::Error;
use crate::base::prelude::*;
use crate::discover::Session;
use crate::report::Report;
use crate::source::{Input, Inputs};
use crate::view::Query;

/// It can be asked while its read is still going on, and then answers from what has been found so far.
pub struct Inspector<I> {
    session: Session,
    inputs: I,
    other: Option<Other<I>>,
    diff_scope: DiffScope,
    /// For each [`SourceUse`].
    sources: [Option<(Vec<Input>, I)>; 2],
    /// That of the session when `of_rows` was begun.
    revision: u64,
    of_rows: Memos,
    of_bytes: Memos,
    of_sources: Memos,
}

/// What source files are given for. They are no part of the report.
#[derive(Clone, Copy)]
pub enum SourceUse {
    /// To be searched for calls of an API.
    Calls,
    /// To be shown beside the code that was compiled from them.
    Lines,
}

/// A second file to compare with.
struct Other<I> {
    report: Report,
    inputs: I,
    is_newer: bool,
}

/// All that a question may look at.
pub struct Subject<'a> {
    pub(super) report: &'a Report,
    pub(super) inputs: &'a dyn Inputs,
    /// This file and the one that it is compared with, if there is one.
    pub(super) sides: Option<Sides<(&'a Report, &'a dyn Inputs)>>,
    pub(super) diff_scope: &'a DiffScope,
    pub(super) sources: SourceFiles<'a>,
    pub(super) source_files: SourceFiles<'a>,
    /// Forgotten whenever more of the file has been read.
    pub(super) of_rows: &'a mut Memos,
    /// For what comes from bytes alone.
    pub(super) of_bytes: &'a mut Memos,
    pub(super) of_sources: &'a mut Memos,
}

impl Subject<'_> {
    /// For a question that asks another.
    pub(super) fn again(&mut self) -> Subject<'_> {
        Subject { of_rows: self.of_rows, of_bytes: self.of_bytes, of_sources: self.of_sources, ..*self }
    }
}

impl<I: Inputs> Inspector<I> {
    pub fn new(session: Session, inputs: I) -> Self {
        let (diff_scope, of_rows, of_bytes, of_sources) = Default::default();
        Self {
            session,
            inputs,
            other: None,
            diff_scope,
            sources: [None, None],
            revision: 0,
            of_rows,
            of_bytes,
            of_sources,
        }
    }

    pub fn ask<Q: Question>(&mut self, question: Q) -> Result<Q::Answer<'_>, Error> {
        question.answer(self.subject())
    }

    /// For whoever runs the jobs of the read.
    pub fn session(&mut self) -> &mut Session {
        &mut self.session
    }

    /// Makes `report` the old side of comparisons.
    pub fn compare_with(&mut self, report: Report, inputs: I) {
        (self.other, self.of_rows) = (Some(Other { report, inputs, is_newer: false }), Memos::default());
    }

    pub fn compare_only(&mut self, filters: Filters) {
        let Query { selection, names, .. } = filters.query();
        (self.diff_scope, self.of_rows) = (DiffScope { selection, names }, Memos::default());
    }

    pub fn swap_sides(&mut self) {
        self.other.iter_mut().for_each(|other| other.is_newer ^= true);
        self.of_rows = Memos::default();
    }

    pub fn set_sources(&mut self, purpose: SourceUse, list: Vec<Input>, inputs: I) {
        (self.sources[purpose as usize], self.of_sources) = (Some((list, inputs)), Memos::default());
    }

    /// Does step `step` of the work that a search, a sort or the code viewer would else begin with, and says whether there is
    /// another. For a front end with time to spare.
    pub fn prepare(&mut self, step: usize) -> bool {
        match step {
            0 => rows::rehearse(self.session.report()),
            1..=viewer::REHEARSALS => viewer::rehearse(self.subject(), step - 1),
            _ => return rows::prepare_names(self.subject(), step - viewer::REHEARSALS - 1),
        }
        true
    }

    fn subject(&mut self) -> Subject<'_> {
        if self.revision != self.session.revision() {
            (self.revision, self.of_rows) = (self.session.revision(), Memos::default());
        }
        let (report, inputs): (_, &dyn Inputs) = (self.session.report(), &self.inputs);
        let sides = self.other.as_ref().map(|other| {
            let before: (_, &dyn Inputs) = (&other.report, &other.inputs);
            Sides { before, after: (report, inputs) }.swapped_if(other.is_newer)
        });
        let [sources, source_files] = self
            .sources
            .each_ref()
            .map(|given| given.as_ref().map(|(list, inputs)| (&list[..], inputs as &dyn Inputs)));
        let Self { diff_scope, of_rows, of_bytes, of_sources, .. } = self;
        Subject { report, inputs, sides, diff_scope, sources, source_files, of_rows, of_bytes, of_sources }
    }
}
