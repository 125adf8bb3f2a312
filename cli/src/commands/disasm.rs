//! `fatlens disasm`.

use std::io::{self, Write};

use clap::Args;
use fatlens_core::frontend::json::to_json;
use fatlens_core::frontend::query::disasm::{self, Counts, Disasm, Part};
use fatlens_core::frontend::{Coverage, Form};
use serde::Serialize;

use crate::arguments::{CodeFilters, Reading};
use crate::exit::Done;
use crate::paint::{self, Crew, output};

pub const EXAMPLES: &str = "Examples:
  fatlens disasm librocblas.so --target gfx942 --name '*gemv*'
  fatlens disasm libtorch_cuda.so --target sm_90 | grep HGMMA
  fatlens disasm kernel.hsaco --csv";

#[derive(Args)]
pub struct Arguments {
    /// Print {rows: [{object, function, address, bytes, text}], total, unknown, coverage}
    #[arg(long, help_heading = "Output")]
    json: bool,
    /// Print those rows as comma-separated values
    #[arg(long, conflicts_with = "json", help_heading = "Output")]
    csv: bool,
    #[command(flatten)]
    filters: CodeFilters,
    #[command(flatten)]
    reading: Reading,
}

/// What is known only after the rows.
#[derive(Serialize)]
struct Ending<'a> {
    #[serde(flatten)]
    counts: Counts,
    coverage: Coverage,
    notes: &'a [String],
}

struct Printer {
    form: Form,
    crew: Crew,
    counts: Counts,
    /// Empty, and kept so that each part's text need not grow in new memory.
    buffers: Vec<Vec<u8>>,
}

pub fn run(Arguments { json, csv, filters, reading }: Arguments) -> Done {
    let form = match (json, csv) {
        (true, _) => Form::Json,
        (_, true) => Form::Csv,
        _ => Form::Table,
    };
    reading.ask(Disasm(filters.filters()), |parts| {
        match form {
            Form::Json => output::text([r#"{"rows":["#.into()])?,
            Form::Csv => output::text([Part::csv_header()])?,
            Form::Table => {}
        }
        let crew = Crew::new(reading.effort.threads());
        let mut printer = Printer { form, crew, counts: Counts::default(), buffers: Vec::new() };
        let (mut waiting, mut printed) = (Vec::new(), Ok(()));
        let mut notes = parts.each(&mut |part| {
            if printed.is_ok() {
                waiting.push(part);
            }
            if waiting.len() >= printer.crew.batch() {
                printed = printer.print(std::mem::take(&mut waiting));
            }
        })?;
        printed.and_then(|()| printer.print(waiting))?;
        let counts = printer.counts;
        notes.extend(disasm::note(counts));
        if json {
            let ending = to_json(&Ending { counts, coverage: parts.coverage, notes: &notes });
            return Ok(output::json(["\n],".into(), ending[1..].into(), "\n".into()])?);
        }
        notes.extend((counts.total == 0).then(|| "No machine code that fatlens can decode matches.".into()));
        notes.iter().try_for_each(|note| paint::note(note))?;
        Ok(paint::warn_of_gaps(parts.coverage)?)
    })
}

impl Printer {
    fn print(&mut self, parts: Vec<Part<'_>>) -> io::Result<()> {
        let parts = parts.into_iter().map(|part| (part, self.buffers.pop().unwrap_or_default())).collect();
        let write = |(part, mut text): (Part<'_>, Vec<u8>)| {
            let counts = part.write(self.form, &mut text);
            (text, counts)
        };
        for (mut text, counts) in self.crew.map(parts, write) {
            if self.form == Form::Json {
                text.drain(..usize::from(self.counts.total == 0).min(text.len()));
                text = output::escape_controls(String::from_utf8(text).map_err(io::Error::other)?).into_bytes();
            }
            self.counts.add(counts);
            io::stdout().write_all(&text)?;
            text.clear();
            self.buffers.push(text);
        }
        Ok(())
    }
}
