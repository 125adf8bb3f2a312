//! `fatlens diff`.

use std::io;
use std::path::PathBuf;

use clap::Args;
use fatlens_core::frontend::words::{counted, listed};
use fatlens_core::frontend::{Diff, Error, Inputs, Options, Regression, Sides};

use crate::arguments::{Effort, named};
use crate::exit::{Done, Failure};
use crate::paint::{self, output};
use crate::read::Opened;

pub const EXAMPLES: &str = "Examples:
  fatlens diff old.whl new.whl
  fatlens diff baseline.json libapp.so --fail-on spills --fail-on target-lost --markdown
  fatlens diff old.so new.so --ptx 'gemm*'";

/// Each text decodes its two modules again.
const MOST_TEXTS: usize = 32;

#[derive(Args)]
pub struct Arguments {
    /// The baseline: a binary, a package, a folder or a saved report
    old: PathBuf,
    /// What is compared with it
    new: PathBuf,
    /// Exit with 3 if this grew in any kernel, or if a target is lost
    #[arg(long, value_name = "WHAT", value_delimiter = ',', value_parser = named::<Regression>())]
    fail_on: Vec<Regression>,
    /// Print Markdown that fits a pull request comment
    #[arg(long, group = "layout")]
    markdown: bool,
    /// Print JSON
    #[arg(long, group = "layout")]
    json: bool,
    /// Print the PTX of the changed kernels of this name side by side; * is a wildcard
    #[arg(long, value_name = "NAME", group = "layout")]
    ptx: Option<String>,
    /// Exit with 3 if either side could not be read completely
    #[arg(long, help_heading = "Reading")]
    strict: bool,
    #[command(flatten)]
    effort: Effort,
}

pub fn run(Arguments { old, new, fail_on, markdown, json, ptx, strict, effort }: Arguments) -> Done {
    let open = |path| effort.open(&[path], Options::default());
    let opened = Sides { before: open(old)?, after: open(new)? };
    let reports = opened.as_ref().map(|side| side.report);
    let diff = Diff::new(reports);
    let regressions = fail_on.iter().filter_map(|&gate| diff.regression(reports, gate).transpose());
    let regressions: Vec<String> = regressions.collect::<Result<_, Error>>()?;
    let printed = match ptx {
        Some(pattern) => print_texts(&diff, opened.as_ref(), &pattern),
        None if json => output::json(diff.json(reports)),
        None if markdown => output::text([diff.markdown(reports)]),
        None => paint::diff::table(&diff, reports),
    };
    // The gates come first, so that a closed pipe does not get past them.
    if !regressions.is_empty() {
        return Err(Failure::Gate(format!("--fail-on found {}.", listed(regressions))));
    }
    if strict && (reports.before.coverage().is_partial() || reports.after.coverage().is_partial()) {
        return Err(Failure::partial_coverage());
    }
    Ok(printed?)
}

fn print_texts(diff: &Diff, opened: Sides<&Opened>, pattern: &str) -> io::Result<()> {
    let (reports, inputs) = (opened.map(|side| side.report), opened.map(|side| &side.files as &dyn Inputs));
    diff.summary(reports).cautions.iter().try_for_each(|caution| paint::note(caution))?;
    let rows = diff.changed_rows_called(reports, pattern);
    for &row in rows.iter().take(MOST_TEXTS) {
        match diff.side_by_side(reports, inputs, row) {
            Ok(texts) => paint::diff::side_by_side(&texts)?,
            Err(error) => paint::note(&error.message)?,
        }
    }
    match rows.len() {
        0 => paint::note("No changed kernel has that name. Without --ptx they are listed, and * is a wildcard."),
        1..=MOST_TEXTS => Ok(()),
        all => paint::note(&format!("These are the worst {MOST_TEXTS} of {}.", counted(all as u64, "kernel"))),
    }
}
