//! Part of a long list, whose rows are made only as they are taken.

use core::ops::Range;

use serde::Serializer;

use super::json::{Chunks, NO_ROWS, with_rows};
use crate::base::prelude::*;
use crate::report::Coverage;

/// Which rows are wanted.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Window {
    pub offset: usize,
    pub limit: Option<usize>,
}

/// It carries the report's coverage, so that no filter can hide a gap.
#[derive(Serialize, Deserialize)]
pub struct Page<Rows> {
    /// Also those outside the window.
    pub total: usize,
    pub offset: usize,
    pub coverage: Coverage,
    /// Where no kernel has the name that was asked for, those most like it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub nearest: Vec<String>,
    pub rows: Rows,
}

/// Rows that would take many times the report's memory if they were all made at once.
pub struct Lazy<'a, T> {
    numbers: Range<usize>,
    make: Box<dyn Fn(usize) -> Option<T> + 'a>,
}

impl Window {
    /// The numbers of the rows that it leaves of `total`.
    pub fn within(self, total: usize) -> Range<usize> {
        let end = self.offset.saturating_add(self.limit.unwrap_or(usize::MAX)).min(total);
        self.offset.min(end)..end
    }

    pub fn cut<T>(self, all: impl IntoIterator<Item = T>) -> Vec<T> {
        all.into_iter().skip(self.offset).take(self.limit.unwrap_or(usize::MAX)).collect()
    }
}

impl<Rows> Page<Rows> {
    pub fn new(total: usize, offset: usize, coverage: Coverage, rows: Rows) -> Self {
        Self { total, offset, coverage, nearest: Vec::new(), rows }
    }

    /// All but the rows, and the rows.
    pub fn split(self) -> (Page<[(); 0]>, Rows) {
        let Self { total, offset, coverage, nearest, rows } = self;
        (Page { total, offset, coverage, nearest, rows: NO_ROWS }, rows)
    }
}

impl<'a, T> Page<Lazy<'a, T>> {
    /// A row for each of `items`.
    pub fn of<I: 'a>(items: Vec<I>, coverage: Coverage, row: impl Fn(&I) -> T + 'a) -> Self {
        let total = items.len();
        let rows = Lazy::new(0..total, move |number| items.get(number).map(&row));
        Self::new(total, 0, coverage, rows)
    }

    /// Leaves of a whole list the rows in `window`.
    pub fn within(mut self, window: Window) -> Self {
        (self.offset, self.rows.numbers) = (window.offset, window.within(self.total));
        self
    }
}

impl<'a, Rows: IntoIterator<Item: Serialize, IntoIter: 'a>> Page<Rows> {
    pub fn json(self) -> Chunks<'a> {
        let (head, rows) = self.split();
        with_rows(&head, rows.into_iter())
    }
}

impl<'a, T> Lazy<'a, T> {
    pub fn new(numbers: Range<usize>, make: impl Fn(usize) -> Option<T> + 'a) -> Self {
        Self { numbers, make: Box::new(make) }
    }
}

impl<'a, T: 'a> IntoIterator for Lazy<'a, T> {
    type Item = T;
    type IntoIter = Box<dyn Iterator<Item = T> + 'a>;

    fn into_iter(self) -> Self::IntoIter {
        Box::new(self.numbers.filter_map(self.make))
    }
}

impl<T: Serialize> Serialize for Lazy<'_, T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.numbers.clone().filter_map(&self.make))
    }
}
