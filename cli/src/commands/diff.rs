//! `fatlens diff`.

use std::path::PathBuf;
use std::slice;

use clap::Args;
use fatlens_core::frontend::query::diff::{AcrossTargets, Changes, DiffLines, NothingCompared, Pair, Regressions};
use fatlens_core::frontend::words::{counted, listed};
use fatlens_core::frontend::{DiffSummary, DiffVerdict, Numbering, Options, Question, Regression, Sides};
use fatlens_native::Opened;

use crate::arguments::{Effort, PairFilters, named, spelled};
use crate::ask::keep;
use crate::exit::{Done, Failure};
use crate::paint::{self, output};

pub const EXAMPLES: &str = "Examples:
  fatlens diff old.whl new.whl
  fatlens diff baseline.json libapp.so --fail-on spills --fail-on target-lost --markdown
  fatlens diff old.so new.so --code 'gemm*' --ignore-registers
  fatlens diff libapp.so --code gemm --targets sm_80,sm_90";

/// Each text decodes its two images again.
const MOST_TEXTS: usize = 32;

#[derive(Args)]
pub struct Arguments {
    /// The baseline: a binary, a package, a folder or a saved report
    old: PathBuf,
    /// What is compared with it
    #[arg(required_unless_present = "two_targets")]
    new: Option<PathBuf>,
    /// Exit with 3 if this grew in any kernel, if its code changed, or if tensor instructions, a target, PTX or a card are lost
    #[arg(long, value_name = "WHAT", value_delimiter = ',', value_parser = named::<Regression>())]
    fail_on: Vec<Regression>,
    /// Let --fail-on pass though it compared nothing
    #[arg(long, requires = "fail_on")]
    allow_empty: bool,
    /// Print Markdown that fits a pull request comment
    #[arg(long, group = "layout")]
    markdown: bool,
    /// Print JSON
    #[arg(long, group = "layout")]
    json: bool,
    /// Print the code of the changed kernels of this name side by side; * is a wildcard
    #[arg(long, value_name = "NAME", groups = ["layout", "texts"])]
    code: Option<String>,
    /// The same with their PTX
    #[arg(long, value_name = "NAME", groups = ["layout", "texts"])]
    ptx: Option<String>,
    /// With --code, compare the kernel for one target with that for another
    #[arg(id = "two_targets", long = "targets", value_name = "OLD,NEW", value_parser = two_targets, requires = "code", conflicts_with_all = ["fail_on", "strict"])]
    targets: Option<Sides<String>>,
    /// Side by side, take instructions that differ only in the numbers of their registers as equal
    #[arg(long, requires = "texts")]
    ignore_registers: bool,
    /// Compare only the figures, which is quicker than decoding all code
    #[arg(long, conflicts_with = "texts", help_heading = "Reading")]
    figures_only: bool,
    /// Exit with 3 if either side could not be read completely
    #[arg(long, help_heading = "Reading")]
    strict: bool,
    #[command(flatten)]
    filters: PairFilters,
    #[command(flatten)]
    effort: Effort,
}

fn two_targets(text: &str) -> Result<Sides<String>, &'static str> {
    let (before, after) = text.split_once(',').ok_or("give two, such as sm_80,sm_90")?;
    Ok(Sides { before, after }.map(|target| target.trim().into()))
}

impl Arguments {
    fn open(&self, options: Options) -> Result<&'static mut Opened, Failure> {
        let reader = self.effort.reader();
        Ok(keep(match &self.new {
            Some(new) => reader.open_pair(self.old.clone(), new.clone(), options)?,
            None => reader.open(slice::from_ref(&self.old), options)?,
        }))
    }

    fn print_texts(&self, files: &mut Opened, pairs: Vec<Pair>, if_none: &str) -> std::io::Result<()> {
        let (count, numbering) =
            (pairs.len(), if self.ignore_registers { Numbering::Ignored } else { Numbering::Counts });
        for pair in pairs.into_iter().take(MOST_TEXTS) {
            match files.ask(DiffLines { pair, numbering, lines: 0..usize::MAX }) {
                Ok(excerpt) => paint::diff::side_by_side(&excerpt.texts)?,
                Err(error) => paint::note(&spelled(error).message)?,
            }
        }
        match count {
            0 => paint::note(if_none),
            1..=MOST_TEXTS => Ok(()),
            all => paint::note(&format!("These are the first {MOST_TEXTS} of {}.", counted(all as u64, "kernel"))),
        }
    }
}

pub fn run(arguments: Arguments) -> Done {
    if let (Some(name), Some(targets)) = (arguments.code.clone(), arguments.targets.clone()) {
        let question = AcrossTargets { name, targets };
        let files = arguments.open(question.needs()?)?;
        let pairs = files.ask(question)?;
        return Ok(arguments.print_texts(files, pairs, "No kernel of that name is there for both targets.")?);
    }
    let gates = Regressions(arguments.fail_on.clone());
    let mut options = Options { file_digest: arguments.json, ..gates.needs()? };
    options.survey.digests |= !arguments.figures_only;
    let files = arguments.open(options)?;
    files.compare_only(arguments.filters.clone().filters());
    let regressions = files.ask(gates)?;
    let empty = files
        .ask(NothingCompared(arguments.fail_on.clone()))?
        .filter(|_| !arguments.fail_on.is_empty() && !arguments.allow_empty);
    let mut changes = files.ask(Changes)?;
    let is_too_partial = arguments.strict && changes.is_partial();
    let others = [empty.clone(), is_too_partial.then(|| "a side was only partly read".into())];
    let failures = Vec::from_iter(regressions.iter().cloned().chain(others.into_iter().flatten()));
    let is_gated = !arguments.fail_on.is_empty() || !failures.is_empty();
    let gated = is_gated.then(|| DiffSummary { verdict: DiffVerdict::of_gates(failures), ..changes.summary.clone() });
    changes.summary = gated.as_ref().unwrap_or(changes.summary);
    let pairs: Option<Vec<Pair>> = match (&arguments.code, &arguments.ptx) {
        (Some(pattern), _) => Some(changes.rows_called(pattern).into_iter().map(Pair::Row).collect()),
        (_, Some(pattern)) => Some(changes.ptx_rows_called(pattern).into_iter().map(Pair::PtxOfRow).collect()),
        _ => None,
    };
    let printed = match pairs {
        Some(pairs) => changes.summary.cautions.iter().try_for_each(|caution| paint::note(caution)).and_then(|()| {
            arguments.print_texts(
                files,
                pairs,
                "No changed kernel has that name. `diff` alone lists them, and * is a wildcard.",
            )
        }),
        None if arguments.json => output::json(changes.json()),
        None if arguments.markdown => output::text([changes.markdown()]),
        None => paint::diff::table(changes),
    };
    // The gates come first, so that a closed pipe does not get past them.
    if !regressions.is_empty() {
        return Err(Failure::Gate(format!("--fail-on found {}.", listed(regressions))));
    }
    if let Some(why) = empty {
        return Err(Failure::Gate(format!("--fail-on compared nothing: {why}. --allow-empty lets that pass.")));
    }
    if is_too_partial {
        return Err(Failure::partial_coverage());
    }
    Ok(printed?)
}
