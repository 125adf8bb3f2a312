//! How rows are ordered, cut and printed.

use clap::Args;
use fatlens_core::frontend::{Query, Sort};

#[derive(Args)]
pub struct Listing {
    /// Fields to sort by, with commas; -FIELD sorts downwards
    #[arg(long, value_name = "FIELDS", value_delimiter = ',', allow_hyphen_values = true, help_heading = "Output")]
    sort: Vec<Sort>,

    /// Fields to show, with commas; the first line of --csv names them all
    #[arg(long, value_delimiter = ',', help_heading = "Output")]
    fields: Vec<String>,

    #[command(flatten)]
    paging: Paging,
}

#[derive(Args)]
pub struct Paging {
    /// Skip this many rows
    #[arg(long, value_name = "N", default_value_t, allow_negative_numbers = true, help_heading = "Output")]
    offset: usize,

    /// Show at most this many rows
    #[arg(long, value_name = "N", allow_negative_numbers = true, help_heading = "Output")]
    limit: Option<usize>,

    /// Print {total, offset, coverage, rows} as JSON
    #[arg(long, help_heading = "Output")]
    json: bool,

    /// Print comma-separated values
    #[arg(long, conflicts_with = "json", help_heading = "Output")]
    csv: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Layout {
    Table,
    Json,
    Csv,
}

impl Paging {
    pub fn range(&self) -> std::ops::Range<usize> {
        self.offset..self.offset.saturating_add(self.limit.unwrap_or(usize::MAX))
    }

    pub fn layout(&self) -> Layout {
        match (self.json, self.csv) {
            (true, _) => Layout::Json,
            (_, true) => Layout::Csv,
            _ => Layout::Table,
        }
    }
}

impl Listing {
    pub fn layout(&self) -> Layout {
        self.paging.layout()
    }

    pub fn shape(self, query: Query) -> Query {
        Query { sort: self.sort, fields: self.fields, offset: self.paging.offset, limit: self.paging.limit, ..query }
    }
}
