//! `fatlens pressure`.

use std::io;

use clap::Args;
use fatlens_core::frontend::query::functions::{AboutFunction, Peaks};
use fatlens_core::frontend::words::listed;
use fatlens_core::frontend::{Cell, Form, LiveValue, Measure, Pressure, Sheet};

use crate::arguments::{CodeFilters, Paging, Reading};
use crate::exit::Done;
use crate::paint::output::{self, Screen};
use crate::paint::{self, style};

pub const EXAMPLES: &str = "Examples:
  fatlens pressure libapp.so --name 'gemm*' --target sm_90
  fatlens pressure kernels.hsaco --csv";

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    filters: CodeFilters,
    #[command(flatten)]
    paging: Paging,
    #[command(flatten)]
    reading: Reading,
}

pub fn run(Arguments { filters, paging, reading }: Arguments) -> Done {
    reading.ask(Peaks { filters: filters.filters(), window: paging.window() }, |answer| {
        match paging.form() {
            Form::Json => return Ok(output::json(answer.json())?),
            Form::Csv => output::text(sheet(&answer.page.rows).csv())?,
            Form::Table => answer.page.rows.iter().try_for_each(print)?,
        }
        if answer.page.total == 0 {
            paint::note("No machine code that fatlens can decode matches. PTX has no physical registers.")?;
        }
        answer.notes.iter().try_for_each(|note| paint::note(note))?;
        Ok(paint::warn_of_gaps(answer.page.coverage)?)
    })
}

fn sheet(rows: &[AboutFunction<Pressure>]) -> Sheet<'_> {
    let cells = rows.iter().map(|AboutFunction { name, target, content: peak, .. }| {
        let counts =
            [peak.live.general, peak.live.accumulator, peak.live.uniform].map(|count| Cell::number(Some(count)));
        let [name, target, address, text] =
            [Some(name), target.as_ref(), peak.address.as_ref(), Some(&peak.text)].map(Cell::text);
        [name, target].into_iter().chain(counts).chain([address, text, Cell::flag(peak.is_complete)]).collect()
    });
    let columns = ["name", "target", "general", "accumulator", "uniform", "address", "text", "is_complete"];
    Sheet { columns: columns.map(|name| (name, Measure::Word)).into(), rows: cells.collect() }
}

fn print(AboutFunction { heading, content: peak, .. }: &AboutFunction<Pressure>) -> io::Result<()> {
    let mut screen = Screen::new();
    screen.paragraph(style::STRONG, "", heading)?;
    let source = peak.source.as_ref().map(|source| format!(" ({})", source.label())).unwrap_or_default();
    let (most, address) = (peak.live.per_thread(), peak.address.as_deref().unwrap_or_default());
    screen.paragraph(
        style::PLAIN,
        "",
        &format!("The peak is {most} live registers, at {address}{source}: {}", peak.text),
    )?;
    if !peak.is_complete {
        screen.paragraph(style::CAUTION, "", Pressure::INCOMPLETE)?;
    }
    let cells = peak.values.iter().map(|LiveValue { registers, written_on, text, .. }| {
        let text = text.as_deref().unwrap_or("set on entry");
        vec![Cell::text(Some(registers)), Cell::text(Some(listed(written_on))), Cell::text(Some(text))]
    });
    let columns = [("registers", Measure::Word), ("written on line", Measure::Word), ("last by", Measure::Name)];
    paint::table(&mut screen, &columns, &cells.collect::<Vec<_>>())?;
    screen.end_line()?;
    screen.finish()
}
