//! The rows of a query, gathered by the value of a column: how many each group has, and its extremes.

use hashbrown::HashMap;
use serde_json::{Map, Value};

use super::columns::Column;
use super::json::Chunks;
use super::sheet::csv;
use super::{Cell, Collection, Heading, Measure, Page, Query, RowOrder, Sort, Table, TableRow, Window};
use crate::base::error::Error;
use crate::base::ordering::compare_text;
use crate::base::prelude::*;
use crate::base::words::listed;
use crate::report::Report;

const EXTREMES: [(&str, &str); 2] = [("min", "least"), ("max", "most")];

/// The `fields` of the query are the figures, and its `sort` is by the columns of the groups.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Grouped {
    pub query: Query,
    pub by: Vec<String>,
}

struct Group<'a> {
    keys: Vec<Cell<'a>>,
    count: u64,
    /// The least and the most of each figure.
    extremes: Vec<Option<[u64; 2]>>,
}

impl Grouped {
    /// The rows that are gathered, with every field that has to be known of them.
    pub fn rows(&self) -> Query {
        Query { sort: Vec::new(), fields: [&self.by[..], &self.query.fields].concat(), ..self.query.clone() }
    }

    fn keys(&self) -> Result<Vec<&'static Column>, Error> {
        self.by.iter().map(|field| self.query.column("group_by", field)).collect()
    }

    fn figures(&self) -> Result<Vec<&'static Column>, Error> {
        let usual: &[&str] = match self.query.collection {
            _ if !self.query.fields.is_empty() => &[],
            Collection::Kernels if self.query.shows_uses => {
                &["uses.instructions", "uses.tensor_instructions", "uses.local_in_loops"]
            }
            Collection::Kernels => &["registers", "shared_bytes", "private_bytes", "spills", "code_bytes"],
            Collection::Objects => &["encoded_size", "decoded_size"],
            Collection::Targets => &["decoded_bytes"],
        };
        let figure = |field: &str| match self.query.column("fields", field)? {
            column if column.measure == Measure::Number => Ok(column),
            _ => {
                Err(Error::bad_option("fields", format!("`{field}` is text, and a group has the extremes of numbers")))
            }
        };
        usual.iter().copied().chain(self.query.fields.iter().map(String::as_str)).map(figure).collect()
    }

    /// Fails for an unknown field, with no need of a report.
    pub fn headings(&self) -> Result<Vec<Heading>, Error> {
        let number = |field: String, title: String, help: &str| Heading {
            field: field.into(),
            title: title.into(),
            help: help.to_owned().into(),
            measure: Measure::Number,
            largest: None,
        };
        let mut headings = Vec::from_iter(self.keys()?.iter().map(|key| key.heading(None)));
        headings.push(number("count".into(), "Rows".into(), "Rows in the group"));
        for Heading { field, title, help, .. } in self.figures()?.iter().map(|figure| figure.heading(None)) {
            headings.extend(EXTREMES.map(|(end, word)| {
                number(format!("{field}.{end}"), format!("{title} {end}"), &format!("{help}: the {word}"))
            }));
        }
        self.query.sort.iter().try_for_each(|sort| sort_column(&headings, sort).map(drop))?;
        Ok(headings)
    }

    /// The largest group comes first, unless another order is asked for.
    pub fn table(&self, report: &Report) -> Result<Table, Error> {
        let (keys, figures, headings) = (self.keys()?, self.figures()?, self.headings()?);
        let order = RowOrder::new(report, &self.rows(), None)?;
        let (mut groups, mut places) = (Vec::<Group<'_>>::new(), HashMap::new());
        for row in order.rows(report) {
            let cells = Vec::from_iter(keys.iter().map(|key| key.cell(row)));
            let place = *places.entry(cells).or_insert_with_key(|keys| {
                groups.push(Group { keys: keys.clone(), count: 0, extremes: vec![None; figures.len()] });
                groups.len() - 1
            });
            groups[place].count += 1;
            for (extremes, figure) in groups[place].extremes.iter_mut().zip(&figures) {
                let Some(value) = figure.cell(row).as_number() else { continue };
                *extremes = Some(extremes.map_or([value; 2], |[least, most]| [least.min(value), most.max(value)]));
            }
        }
        groups.order_by(|group| core::cmp::Reverse(group.count));
        let mut rows = Vec::from_iter(groups.into_iter().map(Group::row));
        for sort in self.query.sort.iter().rev() {
            let column = sort_column(&headings, sort)?;
            rows.order_with(|a, b| match (&a.cells[column], &b.cells[column]) {
                (a @ Cell::Unknown, b) | (a, b @ Cell::Unknown) => (*a == Cell::Unknown).cmp(&(*b == Cell::Unknown)),
                (a, b) => {
                    let upwards =
                        a.as_number().cmp(&b.as_number()).then_with(|| compare_text(&a.display(), &b.display()));
                    if sort.descending { upwards.reverse() } else { upwards }
                }
            });
        }
        let (total, coverage) = (rows.len(), report.coverage());
        let nearest = if total == 0 { self.query.nearest(report) } else { Vec::new() };
        Ok(Table { total, left_out: 0, offset: 0, coverage, headings, rows, nearest })
    }
}

/// A figure alone stands for the extreme that it sorts towards.
fn sort_column(headings: &[Heading], Sort { field, descending }: &Sort) -> Result<usize, Error> {
    let extreme = format!("{field}.{}", EXTREMES[usize::from(*descending)].0);
    headings.iter().position(|heading| heading.field == *field || heading.field == extreme).ok_or_else(|| {
        let known = listed(headings.iter().map(|heading| &heading.field));
        Error::bad_option("sort", format!("the groups have no column `{field}`; they have {known}"))
    })
}

impl Group<'_> {
    fn row(self) -> TableRow {
        let plain =
            |cell: &Cell<'_>| cell.as_number().map_or_else(|| cell.display().into(), |number| number.to_string());
        let key = Vec::from_iter(self.keys.iter().map(plain)).join(" ");
        let extremes =
            self.extremes.into_iter().flat_map(|both| [0, 1].map(|end| Cell::number(both.map(|both| both[end]))));
        let cells = self.keys.into_iter().map(Cell::into_owned).chain([Cell::Number(self.count)]).chain(extremes);
        TableRow { key, has_gap: false, cells: cells.collect() }
    }
}

impl Table {
    /// Leaves of all its rows those in `window`.
    pub fn within(&self, window: Window) -> Self {
        let (rows, headings, nearest) =
            (self.rows[window.within(self.total)].to_vec(), self.headings.clone(), self.nearest.clone());
        Self { offset: window.offset, rows, headings, nearest, ..*self }
    }

    /// As JSON has it: each row with its cells under their fields.
    pub fn page(&self) -> Page<Vec<Map<String, Value>>> {
        let value = |cell: &Cell<'_>| match cell {
            Cell::Text(text) => Value::from(&**text),
            _ => cell.as_number().into(),
        };
        let record = |row: &TableRow| {
            self.headings.iter().map(|heading| heading.field.to_string()).zip(row.cells.iter().map(value)).collect()
        };
        Page {
            total: self.total,
            offset: self.offset,
            coverage: self.coverage,
            nearest: self.nearest.clone(),
            rows: self.rows.iter().map(record).collect(),
        }
    }

    pub fn csv(&self) -> Chunks<'_> {
        let header = self.headings.iter().map(|heading| Cell::text(Some(&*heading.field))).collect();
        csv([header].into_iter().chain(self.rows.iter().map(|row| row.cells.clone())))
    }
}
