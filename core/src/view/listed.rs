//! A long list that is written out and not kept: its cells borrow from the report, and threads can share its rows.

use core::iter::once;
use core::ops::Range;

use serde::Serializer;
use serde_json::{Map, Value};

use super::columns::{Column, Row, Shown, columns, kept_fields};
use super::json::Chunks;
use super::report::{kernel_row, mangled_kernel_row};
use super::sheet::csv;
use super::{Cell, Collection, ColumnFacts, Heading, Lazy, Page, Query, RowOrder, Window};
use crate::base::error::Error;
use crate::base::prelude::*;
use crate::report::rows::KernelRow;
use crate::report::{Analysis, Coverage, Object, Report, TargetRow};

named_enum! {
    /// What the rows are made for. A table has the usual columns, and the others have every field.
    pub enum Form { Table, Csv, Json }
}

pub struct Listed<'a> {
    report: &'a Report,
    order: &'a RowOrder,
    query: Query,
    window: Window,
    /// None for JSON.
    columns: Vec<&'static Column>,
}

pub struct Line<'a> {
    /// Whether its image was not read completely.
    pub has_gap: bool,
    pub cells: Vec<Cell<'a>>,
}

#[derive(Serialize)]
#[serde(untagged)]
pub enum Record<'a> {
    Target(&'a TargetRow),
    Object(&'a Object),
    Kernel(Box<KernelRow<'a>>),
    SomeFields(Value),
}

impl<'a> Listed<'a> {
    /// `order` is that of `query`.
    pub fn new(
        report: &'a Report,
        order: &'a RowOrder,
        query: Query,
        window: Window,
        form: Form,
    ) -> Result<Self, Error> {
        let columns = match form {
            Form::Table => order.shown_columns(report, &query, &ColumnFacts::default())?,
            Form::Csv if query.fields.is_empty() => {
                let usual = columns(query.collection).iter().filter(|column| column.shown != Shown::OnRequest);
                usual.filter(|column| !column.is_use() || query.needs_uses()).collect()
            }
            Form::Csv => query.chosen_columns()?,
            Form::Json => Vec::new(),
        };
        Ok(Self { report, order, query, window, columns })
    }

    pub fn query(&self) -> &Query {
        &self.query
    }

    pub fn total(&self) -> usize {
        self.order.total()
    }

    /// How many rows lack a value that a condition needs, and so are left out.
    pub fn undecided(&self) -> usize {
        self.order.undecided
    }

    /// The numbers of the rows in the window.
    pub fn shown(&self) -> Range<usize> {
        self.window.within(self.total())
    }

    pub fn coverage(&self) -> Coverage {
        self.report.coverage()
    }

    pub fn analysis(&self) -> Analysis {
        self.report.analysis
    }

    pub fn headings(&self) -> impl Iterator<Item = Heading> {
        self.columns.iter().map(|column| column.heading(None))
    }

    pub fn lines(&self, rows: Range<usize>) -> impl Iterator<Item = Line<'a>> {
        self.order.some_rows(self.report, rows).map(|row| Line {
            has_gap: row.has_gap(),
            cells: self.columns.iter().map(|column| column.shown_cell(self.report, &self.query, row)).collect(),
        })
    }

    pub fn csv_header(&self) -> Chunks<'a> {
        csv(once(self.columns.iter().map(|column| Cell::word(column.field)).collect()))
    }

    pub fn csv(&self, rows: Range<usize>) -> Chunks<'a> {
        let columns = self.columns.clone();
        csv(self.order.some_rows(self.report, rows).map(move |row| columns.iter().map(|one| one.cell(row)).collect()))
    }

    /// The rows as JSON has them.
    pub fn page(&self) -> Page<Lazy<'a, Record<'a>>> {
        let (report, order, query) = (self.report, self.order, &self.query);
        let spelled = |field: &String| query.column("fields", field).map_or(field.clone(), |one| one.field.into());
        let kept = kept_fields(query.collection).iter().copied().map(String::from);
        let fields =
            (!query.fields.is_empty()).then(|| query.fields.iter().map(spelled).chain(kept).collect::<Vec<_>>());
        let record = move |number: usize| {
            let row = order.some_rows(report, number..number + 1).next()?;
            Some(fields.as_ref().map_or_else(|| whole(row), |fields| Record::SomeFields(project(row, fields))))
        };
        let rows = Lazy::new(self.shown(), record);
        let nearest = if self.total() == 0 { query.nearest(report) } else { Vec::new() };
        Page { total: self.total(), offset: self.window.offset, coverage: self.coverage(), nearest, rows }
    }
}

impl Serialize for Listed<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.page().serialize(serializer)
    }
}

fn whole(row: Row<'_>) -> Record<'_> {
    match row {
        Row::Target(target) => Record::Target(target),
        Row::Object(entry) => Record::Object(&entry.object),
        Row::Kernel(kernel) => Record::Kernel(Box::new(kernel_row(kernel))),
    }
}

/// Keeps `fields` of a row. `outer.inner` keeps one field of a nested object.
fn project(row: Row<'_>, fields: &[String]) -> Value {
    let record = match row {
        Row::Kernel(kernel) if fields.iter().all(|field| field != "demangled") => {
            Record::Kernel(Box::new(mangled_kernel_row(kernel)))
        }
        _ => whole(row),
    };
    let (mut all, mut kept) = (serde_json::to_value(record).unwrap_or_default(), Value::Object(Map::new()));
    if let Row::Object(entry) = row {
        all["kernel_count"] = entry.kernels.len().into();
    }
    let is_asked =
        |column: &&Column| column.shown == Shown::OnRequest && fields.iter().any(|field| field == column.field);
    for column in columns(Collection::Kernels).iter().filter(is_asked) {
        all[column.field] = column.cell(row).display().into();
    }
    for field in fields {
        match field.split_once('.') {
            Some((outer, inner)) => kept[outer][inner] = all[outer][inner].clone(),
            None => kept[field] = all[field].clone(),
        }
    }
    kept
}
