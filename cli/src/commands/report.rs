//! `fatlens report`.

use clap::Args;
use fatlens_core::frontend::query::export::WholeReport;
use fatlens_core::frontend::{Options, Question, Survey};

use crate::arguments::{Depth, ImageFilters, Reading};
use crate::exit::Done;
use crate::paint::output;

pub const EXAMPLES: &str = "Examples:
  fatlens report libcublas.so.12 > cublas.json
  fatlens report app --target sm_90 --ptx-text --strict";

#[derive(Args)]
pub struct Arguments {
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

pub fn run(Arguments { ptx_text, code, filters, depth, reading, .. }: Arguments) -> Done {
    let question = WholeReport { with_ptx_text: ptx_text };
    let survey = Survey { digests: code, uses: code, ..Survey::default() };
    let options = Options { analysis: depth.analysis, selection: filters.selection(), survey, ..question.needs()? };
    reading.ask_with(options, question, |json| Ok(output::json(json)?))
}
