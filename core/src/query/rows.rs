//! Targets, objects and kernels, filtered and sorted: all at once, or a screen at a time.

use core::ops::Range;

use super::memo::Latest;
use super::{Question, Subject};
use crate::base::error::Error;
use crate::base::id::Id;
use crate::base::prelude::*;
use crate::discover::Options;
use crate::report::{Report, Survey};
use crate::view::{ColumnFacts, Form, Grouped, Heading, Listed, PreparedNames, Query, RowOrder, Sort, Table, Window};

pub struct List {
    pub query: Query,
    pub window: Window,
    pub form: Form,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Rows {
    pub query: Query,
    pub rows: Range<usize>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Groups {
    pub grouped: Grouped,
    pub window: Window,
}

/// If no kernel has a name that this asks for, the names that are most like it.
pub struct Nearest(pub Query);

/// Where among the rows of `query` the one with `id` is.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Position {
    pub query: Query,
    pub id: Option<Id>,
}

#[derive(Default)]
struct Memo {
    order: Latest<Query, RowOrder>,
    headings: Latest<Query, Vec<Heading>>,
    names: Option<PreparedNames>,
    facts: ColumnFacts,
    groups: Latest<Grouped, Table>,
}

impl Memo {
    fn order(&mut self, report: &Report, query: &Query) -> Result<&RowOrder, Error> {
        Ok(self.order.get(query, || RowOrder::new(report, query, self.names.as_ref()))?)
    }
}

impl Question for List {
    type Answer<'a> = Listed<'a>;

    fn needs(&self) -> Result<Options, Error> {
        if self.form == Form::Json { self.query.check() } else { self.query.check_columns() }?;
        let object_digests = self.query.needs_digests(self.form != Form::Table);
        let survey = Survey { uses: self.query.needs_uses(), names: self.query.names.clone(), ..Survey::default() };
        Ok(Options { selection: self.query.selection.clone(), object_digests, survey, ..Options::default() })
    }

    fn answer(self, Subject { report, of_rows, .. }: Subject<'_>) -> Result<Listed<'_>, Error> {
        let order = of_rows.of::<Memo>().order(report, &self.query)?;
        Listed::new(report, order, self.query, self.window, self.form)
    }
}

impl Question for Rows {
    type Answer<'a> = Table;

    fn answer(self, Subject { report, of_rows, .. }: Subject<'_>) -> Result<Table, Error> {
        let (Self { query, rows }, memo) = (self, of_rows.of::<Memo>());
        let order = memo.order.get(&query, || RowOrder::new(report, &query, memo.names.as_ref()))?;
        let headings = memo.headings.get(&query, || order.headings(report, &query, &memo.facts))?;
        Ok(order.table(report, &query, headings, rows))
    }
}

impl Question for Groups {
    type Answer<'a> = Table;

    fn needs(&self) -> Result<Options, Error> {
        self.grouped.headings()?;
        List { query: self.grouped.rows(), window: self.window, form: Form::Table }.needs()
    }

    fn answer(self, Subject { report, of_rows, .. }: Subject<'_>) -> Result<Table, Error> {
        Ok(of_rows.of::<Memo>().groups.get(&self.grouped, || self.grouped.table(report))?.within(self.window))
    }
}

impl Question for Nearest {
    type Answer<'a> = Vec<String>;

    fn answer(self, file: Subject<'_>) -> Result<Vec<String>, Error> {
        Ok(self.0.nearest(file.report))
    }
}

impl Question for Position {
    type Answer<'a> = Option<usize>;

    fn answer(self, Subject { report, of_rows, .. }: Subject<'_>) -> Result<Option<usize>, Error> {
        let Some(id) = self.id else { return Ok(None) };
        Ok(of_rows.of::<Memo>().order(report, &self.query)?.position(report, &id))
    }
}

/// Sorts for nobody, so that a browser has compiled what the first click on a heading needs.
pub(super) fn rehearse(report: &Report) {
    let query = Query { sort: vec![Sort { field: "registers".into(), descending: true }], ..Query::default() };
    drop(core::hint::black_box(RowOrder::new(report, &query, None)));
}

/// A step for each image, and a last one that ranks and indexes all names.
pub(super) fn prepare_names(Subject { report, of_rows, .. }: Subject<'_>, step: usize) -> bool {
    let Some(entry) = report.entries.get(step) else {
        of_rows.of::<Memo>().names.get_or_insert_with(|| PreparedNames::of(report));
        return false;
    };
    for kernel in &entry.kernels {
        kernel.name.demangled();
        report.short_name(&kernel.name);
    }
    true
}
