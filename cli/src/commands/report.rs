//! `fatlens report`.

use std::path::PathBuf;

use clap::Args;
use fatlens_core::frontend::query::export::WholeReport;
use fatlens_core::frontend::{Options, Question, Survey};

use crate::arguments::{Depth, ImageFilters, Reading};
use crate::exit::Done;
use crate::paint::{output, whole_file};

pub const EXAMPLES: &str = "Examples:
  fatlens report libcublas.so.12 -o cublas.json
  fatlens report app --target sm_90 --ptx-text --strict";

#[derive(Args)]
pub struct Arguments {
    /// Write it to this file, whole or not at all. PowerShell's > would write UTF-16
    #[arg(short, long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Include the text of every PTX image
    #[arg(long)]
    ptx_text: bool,
    /// Include a digest of each kernel's code and what it uses, so that `diff` can compare those
    #[arg(long)]
    code: bool,
    /// A report is always JSON. This is accepted so that a script can pass it to every command.
    #[arg(long = "json", hide = true)]
    _json: bool,
    #[command(flatten)]
    filters: ImageFilters,
    #[command(flatten)]
    depth: Depth,
    #[command(flatten)]
    reading: Reading,
}

pub fn run(Arguments { out, ptx_text, code, filters, depth, reading, .. }: Arguments) -> Done {
    let question = WholeReport { with_ptx_text: ptx_text };
    let survey = Survey { digests: code, uses: code, ..Survey::default() };
    let options = Options { analysis: depth.analysis, selection: filters.selection(), survey, ..question.needs()? };
    reading.ask_with(options, question, |json| match &out {
        Some(path) => Ok(whole_file::replace(path, json.map(output::escape_controls))?),
        None => Ok(output::json(json)?),
    })
}
