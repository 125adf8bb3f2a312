//! `fatlens code`.

use std::io;

use clap::Args;
use fatlens_core::frontend::query::code::{Code, Disassemblies, FunctionCode};
use fatlens_core::frontend::{Filters, Question};

use crate::arguments::{LanguageFilters, Reading, extraction};
use crate::exit::Done;
use crate::paint::output::Screen;
use crate::paint::{self, style};

pub const EXAMPLES: &str = "Examples:
  fatlens code libcublas.so.12 --name 'axpy_kernel_val<float*' --target sm_120
  fatlens code libbitsandbytes.so --name 'kgemm_4bit*' --target sm_90 --sass
  fatlens code kernels.s --name saxpy --aligned";

/// Kernels with no text whose disassembly is spelled out. One name can have a copy for each of many targets.
const HINTS: usize = 3;
/// An address and two words.
const ENCODING_WIDTH: usize = 31;

#[derive(Args)]
pub struct Arguments {
    /// Put predicate, opcode and operands in columns, and shorten mangled names
    #[arg(long)]
    aligned: bool,
    /// Put the address and the bytes before each instruction of machine code
    #[arg(long)]
    bytes: bool,
    #[command(flatten)]
    filters: LanguageFilters,
    #[command(flatten)]
    reading: Reading,
}

pub fn run(Arguments { aligned, bytes, filters, reading }: Arguments) -> Done {
    let filters = filters.filters();
    reading.ask(Code(filters.clone()), |functions| {
        let (mut screen, mut is_empty, mut printed) = (Screen::new(), true, Ok(()));
        let notes = functions.each(&mut |code| {
            is_empty = false;
            if printed.is_ok() {
                printed = print(&mut screen, &code, aligned, bytes);
            }
        })?;
        if is_empty {
            explain_absence(&reading, filters)?;
        }
        printed.and_then(|()| screen.finish())?;
        notes.iter().try_for_each(|note| paint::note(note))?;
        Ok(paint::warn_of_gaps(functions.coverage)?)
    })
}

fn print(screen: &mut Screen, code: &FunctionCode<'_>, is_aligned: bool, has_bytes: bool) -> io::Result<()> {
    screen.write(style::STRONG, &format!("// {}", code.heading()))?;
    screen.end_line()?;
    for line in code.lines(is_aligned) {
        if let Some(encoding) = line.encoding.filter(|_| has_bytes) {
            screen.write(style::QUIET, &format!("{encoding:<ENCODING_WIDTH$}"))?;
        }
        line.segments
            .iter()
            .try_for_each(|segment| screen.write_code(style::of_syntax(segment.kind), &segment.text))?;
        screen.end_line()?;
    }
    screen.end_line()
}

fn explain_absence(reading: &Reading, filters: Filters) -> Done {
    let question = Disassemblies { filters, limit: HINTS };
    let Some(ways) = reading.open(question.needs()?)?.ask(question)? else {
        return Ok(paint::note(
            "No kernel or function matches. `fatlens kernels` lists the names, and * is a wildcard.",
        )?);
    };
    paint::note(
        "What matches is machine code that fatlens cannot show. Other targets may have PTX. To disassemble it:",
    )?;
    Ok(ways.into_iter().flat_map(extraction).try_for_each(|command| paint::note(&format!("  {command}")))?)
}
