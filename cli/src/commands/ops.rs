//! `fatlens ops`.

use std::io;

use clap::Args;
use fatlens_core::frontend::query::ops::{Ops, OpsRow};
use fatlens_core::frontend::words::grouped;
use fatlens_core::frontend::{BlockId, Cell, Form, Measure, OperationKind, Operations, Page, Sheet};

use crate::arguments::{LanguageFilters, Paging, Reading, named};
use crate::exit::Done;
use crate::paint::output::{self, Screen};
use crate::paint::{self, style};

pub const EXAMPLES: &str = "Examples:
  fatlens ops kernels.ptx --name saxpy --kind load --kind store
  fatlens ops libcublas.so.12 --name '*gemv*' --mix --json";

#[derive(Args)]
pub struct Arguments {
    /// Only operations of this kind
    #[arg(long = "kind", value_name = "KIND", value_parser = named::<OperationKind>())]
    kinds: Vec<OperationKind>,
    /// Only operations in the block with this number
    #[arg(long = "block", value_name = "N")]
    blocks: Vec<BlockId>,
    /// Count all instructions by kind of work instead
    #[arg(long, conflicts_with_all = ["kinds", "blocks"])]
    mix: bool,
    #[command(flatten)]
    filters: LanguageFilters,
    #[command(flatten)]
    paging: Paging,
    #[command(flatten)]
    reading: Reading,
}

pub fn run(Arguments { kinds, blocks, mix, filters, paging, reading }: Arguments) -> Done {
    let question = Ops { filters: filters.filters(), kinds, blocks, mix, window: paging.window() };
    let columns = question.columns();
    reading.ask(question, |answer| {
        match paging.form() {
            Form::Json => return Ok(output::json(answer.json())?),
            Form::Csv => print_csv(&answer.page.rows, columns)?,
            Form::Table => print(&answer.page, columns)?,
        }
        answer.notes.iter().try_for_each(|note| paint::note(note))?;
        Ok(paint::warn_of_gaps(answer.page.coverage)?)
    })
}

fn print_csv(rows: &[OpsRow], columns: &[(&'static str, Measure)]) -> io::Result<()> {
    let columns = [&[("name", Measure::Name), ("target", Measure::Word)], columns].concat();
    let rows = rows
        .iter()
        .map(|row| [vec![Cell::text(Some(&row.name)), Cell::text(row.target.as_deref())], row.cells()].concat());
    output::text(Sheet { columns, rows: rows.collect() }.csv())
}

fn print(&Page { total, ref rows, .. }: &Page<Vec<OpsRow>>, columns: &[(&str, Measure)]) -> io::Result<()> {
    let mut screen = Screen::new();
    for function in rows.chunk_by(|a, b| a.heading == b.heading) {
        screen.paragraph(style::STRONG, "", &function[0].heading)?;
        paint::table(&mut screen, columns, &function.iter().map(OpsRow::cells).collect::<Vec<_>>())?;
        screen.end_line()?;
    }
    let footer = match rows.len() {
        _ if total == 0 => "Nothing matches in the code that fatlens can read.".into(),
        kept if kept < total => {
            format!("Found {} and kept {}. {}", grouped(total as u64), grouped(kept as u64), Operations::CAVEAT)
        }
        _ => Operations::CAVEAT.into(),
    };
    screen.paragraph(style::QUIET, "", &footer)?;
    screen.finish()
}
