//! The rows on a screen, with the columns that suit all rows of their query.

use core::ops::Range;

use once_cell::race::OnceBox;

use super::columns::{Column, Row, Shown, columns};
use super::{Cell, Collection, Heading, Measure, Query, RowOrder};
use crate::base::error::Error;
use crate::base::prelude::*;
use crate::report::{Coverage, Report};

/// A page of rows. It carries the report's coverage, so that no filter can hide a gap.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Table {
    /// How many rows passed the filters.
    pub total: usize,
    /// How many relocatable copies `Query::linked_only` can leave out.
    pub left_out: usize,
    pub offset: usize,
    pub coverage: Coverage,
    pub headings: Vec<Heading>,
    pub rows: Vec<TableRow>,
    /// Where no kernel has the name that was asked for, those most like it.
    pub nearest: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct TableRow {
    /// The id of the kernel or object, or the target's name.
    pub key: String,
    /// Whether its image was not read completely.
    pub has_gap: bool,
    pub cells: Vec<Cell<'static>>,
}

/// What holds for each column over all kernels of one report, so that no query pays for it again.
pub struct ColumnFacts(Vec<Facts>);

#[derive(Default)]
struct Facts {
    is_known: OnceBox<bool>,
    largest: OnceBox<Option<u64>>,
}

impl RowOrder {
    pub(super) fn shown_columns(
        &self,
        report: &Report,
        query: &Query,
        facts: &ColumnFacts,
    ) -> Result<Vec<&'static Column>, Error> {
        let is_known = |column: &Column, row| !matches!(column.cell(row), Cell::Unknown);
        let is_shown = |column: &&Column| match column.shown {
            Shown::Always => true,
            _ if column.is_use() && query.mentions(column.field) => true,
            Shown::WithUses => query.shows_uses,
            Shown::IfKnown if query.shows_uses && column.is_of_kernel() => query.mentions(column.field),
            Shown::IfKnown if column.is_of_kernel() => {
                facts.is_known(report, column) && self.rows(report).any(|row| is_known(column, row))
            }
            Shown::IfKnown => self.first_rows(report).any(|row| is_known(column, row)),
            Shown::IfRelocatable => {
                self.first_rows(report).filter_map(Row::entry).any(|entry| entry.object.relocatable)
            }
            Shown::Never | Shown::OnRequest => false,
        };
        let usual = || Ok(columns(query.collection).iter().filter(is_shown).collect());
        if query.fields.is_empty() { usual() } else { query.chosen_columns() }
    }

    pub fn headings(&self, report: &Report, query: &Query, facts: &ColumnFacts) -> Result<Vec<Heading>, Error> {
        let largest = |column: &Column| match column.measure {
            Measure::Number if query.collection == Collection::Kernels => facts.largest(report, column),
            Measure::Number => self.rows(report).filter_map(|row| column.cell(row).as_number()).max(),
            _ => None,
        };
        Ok(self.shown_columns(report, query, facts)?.iter().map(|column| column.heading(largest(column))).collect())
    }

    /// `query` is what the order and the `headings` were made with.
    pub fn table(&self, report: &Report, query: &Query, headings: &[Heading], rows: Range<usize>) -> Table {
        let chosen: Vec<_> = headings.iter().flat_map(|heading| query.column("fields", &heading.field)).collect();
        let table_row = |row| TableRow {
            key: match row {
                Row::Target(target) => target.target.clone(),
                Row::Object(entry) => entry.object.id.to_string(),
                Row::Kernel(kernel) => kernel.id().to_string(),
            },
            has_gap: row.has_gap(),
            cells: chosen.iter().map(|column| column.shown_cell(report, query, row).into_owned()).collect(),
        };
        let copies = report
            .entries
            .iter()
            .filter(|entry| entry.is_relocatable_copy && query.selection.admits_member(entry.object.member.as_deref()));
        let count = |kernels: usize| if query.collection == Collection::Kernels { kernels } else { 1 };
        Table {
            total: self.total(),
            left_out: copies.map(|entry| count(entry.kernels.len())).sum(),
            offset: rows.start,
            coverage: report.coverage(),
            headings: headings.to_vec(),
            rows: self.some_rows(report, rows).map(table_row).collect(),
            nearest: if self.total() == 0 { query.nearest(report) } else { Vec::new() },
        }
    }
}

impl Default for ColumnFacts {
    fn default() -> Self {
        Self(columns(Collection::Kernels).iter().map(|_| Facts::default()).collect())
    }
}

impl ColumnFacts {
    fn of(&self, column: &Column) -> Option<&Facts> {
        self.0.get(columns(Collection::Kernels).iter().position(|other| other.field == column.field)?)
    }

    /// Whether any kernel has a value in `column`.
    fn is_known(&self, report: &Report, column: &Column) -> bool {
        let any = || report.kernels().any(|kernel| !matches!(column.cell(Row::Kernel(kernel)), Cell::Unknown));
        self.of(column).is_some_and(|facts| *facts.is_known.get_or_init(|| Box::new(any())))
    }

    /// Of all kernels, so that bars keep their scale under a filter.
    fn largest(&self, report: &Report, column: &Column) -> Option<u64> {
        let numbers = report.kernels().filter_map(|kernel| column.cell(Row::Kernel(kernel)).as_number());
        *self.of(column)?.largest.get_or_init(|| Box::new(numbers.max()))
    }
}
