//! `fatlens gate`.

use std::io;
use std::path::{Path, PathBuf};

use clap::Args;
use fatlens_core::frontend::query::gate::GateAnswer;
use fatlens_native::GateFiles;

use crate::arguments::Reading;
use crate::exit::{Done, Failure};
use crate::paint::output::{self, Screen};
use crate::paint::{self, style, whole_file};

pub const EXAMPLES: &str = "Examples:
  fatlens gate dist/app.whl --update
  fatlens gate dist/app.whl --markdown > gate.md";

#[derive(Args)]
pub struct Arguments {
    /// The rules: cards, budgets, tolerances and exceptions. An empty file gives the usual ones
    #[arg(long, value_name = "FILE", default_value = "fatlens.toml")]
    config: PathBuf,
    /// Accept this build: write its baseline. Cards and budgets still hold
    #[arg(long)]
    update: bool,
    /// Print Markdown that fits a pull request comment
    #[arg(long)]
    markdown: bool,
    /// Print {passed, summary, rows} as JSON
    #[arg(long, conflicts_with = "markdown")]
    json: bool,
    #[command(flatten)]
    reading: Reading,
}

pub fn run(Arguments { config, update, markdown, json, reading }: Arguments) -> Done {
    let GateFiles { gate, baseline_path } = reading.effort.reader().read_gate(&config, !update)?;
    reading.ask(gate, |answer| {
        if let Some(text) = &answer.baseline {
            // If the folder cannot be made, writing says why.
            _ = baseline_path.parent().map(std::fs::create_dir_all);
            whole_file::replace(&baseline_path, [text])?;
        }
        let written = answer.baseline.is_some().then_some(&*baseline_path);
        let printed = match (json, markdown) {
            (true, _) => output::value(&answer),
            (_, true) => output::text([answer.markdown()]),
            _ => print(&answer, written),
        };
        // The gate comes first, so that a closed pipe does not get past it.
        match (answer.passed, update, written) {
            (true, ..) => Ok(printed?),
            (_, true, None) => {
                Err(Failure::Gate("No baseline was written, since it would not hold the whole build.".into()))
            }
            (_, true, _) => Err(Failure::Gate("The gate fails on rules that no baseline changes.".into())),
            _ => Err(Failure::Gate("The gate fails. --update accepts a change, but no gap in coverage, no missing card and nothing past a budget.".into())),
        }
    })
}

fn print(answer: &GateAnswer, written: Option<&Path>) -> io::Result<()> {
    let (mut screen, sheet) = (Screen::new(), answer.sheet());
    screen.paragraph(style::STRONG, "", &answer.summary)?;
    if !sheet.rows.is_empty() {
        screen.end_line()?;
        paint::table(&mut screen, &sheet.columns, &sheet.rows)?;
    }
    let written = written.map(|path| format!("Wrote {}.", path.display()));
    answer.notes.iter().chain(&written).try_for_each(|note| screen.paragraph(style::QUIET, "", note))?;
    screen.finish()
}
