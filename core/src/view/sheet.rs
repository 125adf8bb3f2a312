//! A table that is whole in memory, and cells as CSV.

use core::iter::once;

use super::json::Chunks;
use super::{Cell, Measure};
use crate::base::prelude::*;
use crate::base::words::inert;

#[derive(Default)]
pub struct Sheet<'a> {
    /// The name of each, and what it holds.
    pub columns: Vec<(&'static str, Measure)>,
    pub rows: Vec<Vec<Cell<'a>>>,
}

impl<'a> Sheet<'a> {
    /// For a person: without the column `known`, which a heading gives, and without those that are empty.
    pub fn without(mut self, known: &str) -> Self {
        for index in (0..self.columns.len()).rev() {
            if self.columns[index].0 == known || self.rows.iter().all(|row| row[index] == Cell::Unknown) {
                self.columns.remove(index);
                self.rows.iter_mut().for_each(|row| drop(row.remove(index)));
            }
        }
        self
    }

    pub fn csv(self) -> Chunks<'a> {
        let header = self.columns.iter().map(|&(field, _)| Cell::word(field)).collect();
        csv(once(header).chain(self.rows))
    }
}

/// Rows of cells as CSV. An unknown value is an empty field.
pub fn csv<'a>(rows: impl Iterator<Item = Vec<Cell<'a>>> + 'a) -> Chunks<'a> {
    let mut lines = CsvLines::default();
    Box::new(rows.map(move |cells| String::from_utf8(lines.line(&cells).to_vec()).unwrap_or_default()))
}

/// Makes the lines of [`csv`] one at a time, in one buffer.
#[derive(Default)]
pub struct CsvLines {
    writer: csv_core::Writer,
    buffer: Vec<u8>,
}

impl CsvLines {
    pub fn line(&mut self, cells: &[Cell<'_>]) -> &[u8] {
        let (Self { writer, buffer }, mut used) = (self, 0);
        for (index, cell) in cells.iter().enumerate() {
            let mut digits = itoa::Buffer::new();
            let text = match cell {
                Cell::Unknown => "".into(),
                Cell::Text(text) => not_a_formula(text),
                Cell::Number(number) | Cell::Size(number) => digits.format(*number).into(),
            };
            // At worst every byte is a doubled quote, with quotes around, a delimiter and the line's end.
            buffer.resize(buffer.len().max(used + 2 * text.len() + 8), 0);
            used += if index == 0 { 0 } else { writer.delimiter(&mut buffer[used..]).1 };
            used += writer.field(text.as_bytes(), &mut buffer[used..]).2;
        }
        used += writer.terminator(&mut buffer[used..]).1;
        &buffer[..used]
    }
}

/// A spreadsheet runs a field that starts like a formula. A leading apostrophe makes it text.
fn not_a_formula(text: &str) -> Cow<'_, str> {
    let text = inert(text);
    if text.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{text}").into() } else { text }
}
