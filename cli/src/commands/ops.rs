//! `fatlens ops`.

use std::io;

use clap::Args;
use fatlens_core::frontend::query::ops::{self, Ops, OpsRow};
use fatlens_core::frontend::words::grouped;
use fatlens_core::frontend::{BlockId, Form, KindTotal, OperationKind, Operations, Page, StateSpace};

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
    /// Only operations from or to this state space
    #[arg(long = "space", value_name = "SPACE", value_parser = named::<StateSpace>())]
    spaces: Vec<StateSpace>,
    /// Only operations in the block with this number
    #[arg(long = "block", value_name = "N")]
    blocks: Vec<BlockId>,
    /// Count all instructions by kind of work instead
    #[arg(long, conflicts_with_all = ["kinds", "spaces", "blocks"])]
    mix: bool,
    #[command(flatten)]
    filters: LanguageFilters,
    #[command(flatten)]
    paging: Paging,
    #[command(flatten)]
    reading: Reading,
}

pub fn run(Arguments { kinds, spaces, blocks, mix, filters, paging, reading }: Arguments) -> Done {
    let question = Ops { filters: filters.filters(), kinds, spaces, blocks, mix, window: paging.window() };
    reading.ask(question, |answer| {
        match paging.form() {
            Form::Json => return Ok(output::json(answer.json())?),
            Form::Csv => {
                let rows = answer.rows.page.rows.iter().map(|row| (&*row.name, row.target.as_deref(), &row.content));
                output::text(ops::csv(rows, mix))?;
            }
            Form::Table => print(&answer.rows.page, &answer.totals, mix)?,
        }
        answer.rows.notes.iter().try_for_each(|note| paint::note(note))?;
        Ok(paint::warn_of_gaps(answer.rows.page.coverage)?)
    })
}

fn print(&Page { total, ref rows, .. }: &Page<Vec<OpsRow>>, totals: &[KindTotal], is_mix: bool) -> io::Result<()> {
    let (mut screen, columns) = (Screen::new(), Ops::columns(is_mix));
    for function in rows.chunk_by(|a, b| a.heading == b.heading) {
        screen.paragraph(style::STRONG, "", &function[0].heading)?;
        paint::table(&mut screen, columns, &function.iter().map(|row| row.content.cells()).collect::<Vec<_>>())?;
        screen.end_line()?;
    }
    if !totals.is_empty() {
        screen.paragraph(style::PLAIN, "", &format!("Operations by kind: {}.", KindTotal::in_words(totals)))?;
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
