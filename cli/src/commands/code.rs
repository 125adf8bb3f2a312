//! `fatlens code`.

use std::io;
use std::path::PathBuf;

use clap::Args;
use fatlens_core::frontend::query::code::{Code, Disassemblies, FunctionCode, Functions, LineOptions, SourceTexts};
use fatlens_core::frontend::query::functions::Explained;
use fatlens_core::frontend::query::rows::Nearest;
use fatlens_core::frontend::{Filters, Gauge, Question, SourcePosition, Window};

use crate::arguments::{LanguageFilters, Reading, extraction};
use crate::exit::Done;
use crate::paint::output::{self, Screen};
use crate::paint::{self, style};

pub const EXAMPLES: &str = "Examples:
  fatlens code libcublas.so.12 --name 'axpy_kernel_val<float*' --target sm_120
  fatlens code libbitsandbytes.so --name 'kgemm_4bit*' --target sm_90 --sass --live
  fatlens code app.cubin --name gemm --source src/
  fatlens code app.cubin --name gemm --dot | dot -Tsvg > gemm.svg";

/// Kernels with no text whose disassembly is spelled out. One name can have a copy for each of many targets.
const HINTS: usize = 3;
/// An address and two words.
const ENCODING_WIDTH: usize = 31;
const GAUGE_WIDTH: usize = 8;

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    look: Look,
    /// Print the blocks of each function as a graph for Graphviz
    #[arg(long, conflicts_with = "Look")]
    dot: bool,
    /// Print a row for each instruction as JSON, with its block, live registers and source line
    #[arg(long, conflicts_with_all = ["Look", "dot"])]
    json: bool,
    #[command(flatten)]
    filters: LanguageFilters,
    #[command(flatten)]
    reading: Reading,
}

#[derive(Args)]
struct Look {
    /// Put predicate, opcode and operands in columns, and shorten mangled names
    #[arg(long)]
    aligned: bool,
    /// Put the address and the bytes before each instruction of machine code
    #[arg(long)]
    bytes: bool,
    /// Put the count of live registers before each instruction of machine code
    #[arg(long)]
    live: bool,
    /// Say which source line the instructions come from. The code must be built with -lineinfo or -g
    #[arg(long)]
    lines: bool,
    /// The same with the text of those lines, from this file or folder
    #[arg(long, value_name = "PATH")]
    source: Vec<PathBuf>,
}

pub fn run(Arguments { look, dot, json, filters, reading }: Arguments) -> Done {
    let filters = filters.filters();
    if json {
        return reading.ask(Explained { filters, window: Window::default() }, |page| Ok(output::json(page.json())?));
    }
    let question = Code(filters.clone());
    let file = reading.open(question.needs()?)?;
    reading.effort.reader().add_source_lines(file, &look.source)?;
    reading.ask_of(file, question, |functions| {
        let (mut screen, mut texts, mut printed) = (Screen::new(), SourceTexts::default(), Ok(()));
        let (mut is_empty, mut lacks_lines) = (true, false);
        let mut notes = functions.each(&mut |code| {
            (is_empty, lacks_lines) = (false, lacks_lines || (look.has_sources() && !code.has_source_lines()));
            if printed.is_ok() {
                printed = if dot {
                    output::text([code.dot()]).map_err(Into::into)
                } else {
                    look.print(&mut screen, &functions, &code, &mut texts)
                };
            }
        })?;
        if is_empty {
            explain_absence(&reading, filters)?;
        }
        printed?;
        screen.finish()?;
        notes.extend(lacks_lines.then(|| "Some of this has no source lines. Build it with -lineinfo or -g.".into()));
        notes.iter().try_for_each(|note| paint::note(note))?;
        Ok(paint::warn_of_gaps(functions.coverage)?)
    })
}

impl Look {
    fn has_sources(&self) -> bool {
        self.lines || !self.source.is_empty()
    }

    fn print(
        &self,
        screen: &mut Screen,
        all: &Functions<'_>,
        code: &FunctionCode<'_>,
        texts: &mut SourceTexts,
    ) -> Done {
        screen.write(style::STRONG, &format!("// {}", code.heading()))?;
        screen.end_line()?;
        for line in
            code.lines(LineOptions { is_aligned: self.aligned, has_gauges: self.live, has_sources: self.has_sources() })
        {
            if let Some(source) = &line.source {
                print_source(screen, source, all.source_text(texts, source)?)?;
            }
            if let Some(Gauge { live, peak }) = line.gauge {
                let bar = "█".repeat((usize::from(live.per_thread()) * GAUGE_WIDTH).div_ceil(peak.max(1).into()));
                let style = if live.per_thread() == peak { style::CAUTION } else { style::QUIET };
                screen.write(style, &format!("{:>3} {bar:GAUGE_WIDTH$} ", live.per_thread()))?;
            }
            if let Some(encoding) = line.encoding.filter(|_| self.bytes) {
                screen.write(style::QUIET, &format!("{encoding:<ENCODING_WIDTH$}"))?;
            }
            line.segments.iter().try_for_each(|one| screen.write_code(style::of_syntax(one.kind), &one.text))?;
            screen.end_line()?;
        }
        Ok(screen.end_line()?)
    }
}

fn print_source(screen: &mut Screen, source: &SourcePosition, text: Option<String>) -> io::Result<()> {
    let place = |at: &SourcePosition| at.file.as_ref().map_or_else(|| at.label(), |file| format!("{file}:{}", at.line));
    screen
        .write(style::QUIET, &format!("// {}", source.chain().map(place).collect::<Vec<_>>().join(" inlined at ")))?;
    if let Some(text) = text {
        screen.write_code(style::STRONG, &format!("  {text}"))?;
    }
    screen.end_line()
}

fn explain_absence(reading: &Reading, filters: Filters) -> Done {
    let (nearest, question) = (Nearest(filters.clone().query()), Disassemblies { filters, limit: HINTS });
    let file = reading.open(question.needs()?)?;
    let Some(ways) = file.ask(question)? else {
        paint::nearest(&file.ask(nearest)?)?;
        return Ok(paint::note(
            "No kernel or function matches. `fatlens kernels` lists the names, and * is a wildcard.",
        )?);
    };
    paint::note(
        "What matches is machine code that fatlens cannot show. Other targets may have PTX. To disassemble it:",
    )?;
    Ok(ways
        .into_iter()
        .flat_map(|way| extraction(way, &reading.paths))
        .try_for_each(|command| paint::note(&format!("  {command}")))?)
}
