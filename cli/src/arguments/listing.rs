//! How rows are ordered, cut and printed.

use clap::Args;
use fatlens_core::frontend::query::rows::List;
use fatlens_core::frontend::{Condition, Form, Query, Sort, Window};

#[derive(Args)]
pub struct Listing {
    /// Only rows for which this holds, such as 'spills>0' or 'demangled~gemm'; repeat it for more conditions
    #[arg(long = "where", value_name = "CONDITION", help_heading = "Output")]
    conditions: Vec<Condition>,

    /// A row for each value of these fields, such as template, origin or target, with a count and the extremes of --fields
    #[arg(long, value_name = "FIELDS", value_delimiter = ',', conflicts_with = "expect", help_heading = "Output")]
    pub group_by: Vec<String>,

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

impl Paging {
    pub fn window(&self) -> Window {
        Window { offset: self.offset, limit: self.limit }
    }

    pub fn form(&self) -> Form {
        match (self.json, self.csv) {
            (true, _) => Form::Json,
            (_, true) => Form::Csv,
            _ => Form::Table,
        }
    }
}

impl Listing {
    pub fn of(self, query: Query) -> List {
        let query = Query { sort: self.sort, fields: self.fields, conditions: self.conditions, ..query };
        List { query, window: self.paging.window(), form: self.paging.form() }
    }
}
