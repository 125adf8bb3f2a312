//! The rows on the screen, and the ways to another place.

use alloc::collections::BTreeSet;
use core::ops::Range;

use super::open;
use crate::base::error::Error;
use crate::base::id::ObjectId;
use crate::base::prelude::*;
use crate::code::{Direction, FunctionId, Highlight, Listing, OutlineEntry, Row, SearchHit, View};
use crate::query::{Question, Subject};

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Lines {
    pub module: ObjectId,
    pub view: View,
    pub rows: Range<usize>,
}

#[derive(Serialize, Deserialize)]
pub struct Excerpt {
    pub line_count: usize,
    pub row_count: usize,
    pub has_source_lines: bool,
    pub notes: Vec<String>,
    pub rows: Vec<Row>,
}

/// Finds a place, and opens the folds that hide it.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Go {
    pub module: ObjectId,
    /// Absent for a module that has not been shown yet.
    pub view: Option<View>,
    pub from_row: usize,
    pub to: Destination,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Destination {
    Offset(u64),
    Line(usize),
    /// The first line with the view's search text, from the present one on.
    NearestMatch,
    Match(Direction),
    /// The start of another loop of the present function.
    Loop(Direction),
    /// Another line of `function` that the view's highlight lights.
    Lit {
        function: FunctionId,
        direction: Direction,
    },
}

#[derive(Serialize, Deserialize)]
pub struct Arrival {
    pub folded: BTreeSet<usize>,
    pub is_aligned: bool,
    pub row: usize,
    pub row_count: usize,
    pub from_line: usize,
    pub hit: Option<SearchHit>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Outline {
    pub module: ObjectId,
    pub filter: String,
    pub rows: Range<usize>,
    /// A function whose row is wanted too.
    pub current: Option<FunctionId>,
}

#[derive(Serialize, Deserialize)]
pub struct OutlinePage {
    pub total: usize,
    pub current_row: Option<usize>,
    pub entries: Vec<OutlineEntry>,
}

impl Question for Lines {
    type Answer<'a> = Excerpt;

    fn answer(self, file: Subject<'_>) -> Result<Excerpt, Error> {
        let listing = &open(file, &self.module)?.listing;
        let rows = listing.rows(&self.view, self.rows);
        Ok(Excerpt {
            line_count: listing.line_count(),
            row_count: listing.row_count(&self.view),
            has_source_lines: listing.has_source_lines(),
            notes: listing.notes(),
            rows,
        })
    }
}

impl Question for Go {
    type Answer<'a> = Option<Arrival>;

    fn answer(self, file: Subject<'_>) -> Result<Option<Arrival>, Error> {
        let listing = &open(file, &self.module)?.listing;
        let mut view = self.view.unwrap_or_else(|| listing.first_view());
        let from_line = listing.line_of_row(&view, self.from_row);
        Ok(self.to.find(listing, &view, from_line).map(|(line, hit)| {
            let row = listing.reveal(&mut view, line);
            let row_count = listing.row_count(&view);
            Arrival { row, row_count, folded: view.folded, is_aligned: view.is_aligned, from_line, hit }
        }))
    }
}

impl Destination {
    fn find(self, listing: &Listing, view: &View, from_line: usize) -> Option<(usize, Option<SearchHit>)> {
        let search = |from, direction| listing.search(&view.search, from, direction).map(|hit| (hit.line, Some(hit)));
        match self {
            Self::Offset(offset) => Some((listing.position(offset).line, None)),
            Self::Line(line) => Some((line, None)),
            Self::NearestMatch => search(from_line - 1, Direction::Next),
            Self::Match(direction) => search(from_line, direction),
            Self::Loop(direction) => {
                let loops = listing.loops(listing.function_of_line(from_line)?);
                Some((direction.step(&Vec::from_iter(loops.iter().map(|one| one.line)), from_line)?.line, None))
            }
            Self::Lit { function, direction } => {
                let lit = match view.highlight? {
                    Highlight::Register(register) => listing.register_uses(register).lines,
                    lit => listing.lines_from(function, lit),
                };
                Some((direction.step(&lit, from_line)?.line, None))
            }
        }
    }
}

impl Question for Outline {
    type Answer<'a> = OutlinePage;

    fn answer(self, file: Subject<'_>) -> Result<OutlinePage, Error> {
        let Self { module, filter, rows, current } = self;
        let module = open(file, &module)?;
        let entries = match filter.is_empty() {
            true => module.functions(),
            false => module.filtered.get(&filter, || Ok(module.listing.outline(&filter)))?,
        };
        Ok(OutlinePage {
            total: entries.len(),
            current_row: current.and_then(|current| entries.binary_search_by_key(&current, |one| one.function).ok()),
            entries: entries.iter().skip(rows.start).take(rows.len()).cloned().collect(),
        })
    }
}
