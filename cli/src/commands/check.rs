//! `fatlens check`.

use std::io;

use clap::Args;
use fatlens_core::frontend::query::check::{CardResults, Check, Checked};
use fatlens_core::frontend::verdicts;
use fatlens_core::frontend::words::{counted, listed};
use fatlens_core::frontend::{Card, Requirement, Verdict};

use crate::arguments::{self, Reading, named};
use crate::exit::{Done, Failure};
use crate::paint::output::{self, Screen};
use crate::paint::{self, style};

pub const EXAMPLES: &str = "Examples:
  fatlens check torch.whl --gpu 'RTX 5090'
  fatlens check dist/app.whl --gpu h100 --gpu 8.6 --driver 550 --require jit --all";

/// The JSON has all of them.
const KERNELS_NAMED: usize = 8;
/// Without `--verbose`, so many libraries get their reasons, and so many get a line.
const EXPLAINED: usize = 4;
const NAMED: usize = 10;

#[derive(Args)]
pub struct Arguments {
    /// Cards or targets: 'RTX 5090', h100, MI300X, 8.6, sm_90, gfx90a:xnack-
    #[arg(long = "gpu", value_name = "NAME", required = true, value_delimiter = ',')]
    gpus: Vec<String>,
    /// The NVIDIA driver's version. Code that needs a newer one does not count
    #[arg(long, value_name = "N", value_parser = arguments::driver)]
    driver: Option<String>,
    /// Exit with 3 unless each GPU has a library with at least this verdict
    #[arg(long, value_name = "VERDICT", default_value_t, value_parser = named::<Requirement>())]
    require: Requirement,
    /// Every library of the GPU's vendor must reach it
    #[arg(long)]
    all: bool,
    /// Only this path in a folder or an archive; * is a wildcard
    #[arg(long = "member", value_name = "PATH")]
    members: Vec<String>,
    /// Explain every library, and name missing kernels
    #[arg(long, short)]
    verbose: bool,
    /// Print {results: [{member, gpu, verdict, min_driver, reasons, missing_kernels}]}
    #[arg(long)]
    json: bool,
    /// Print Markdown that fits a pull request comment
    #[arg(long, conflicts_with = "json")]
    markdown: bool,
    #[command(flatten)]
    reading: Reading,
}

pub fn run(arguments: Arguments) -> Done {
    let Arguments { mut gpus, driver, require, all, members, verbose, json, markdown, mut reading } = arguments;
    // `FILE --gpu h100 a100` leaves the later names among the paths.
    let is_card =
        |path: &mut std::path::PathBuf| !path.exists() && path.to_str().is_some_and(|name| Card::parse(name).is_ok());
    let first_path = reading.paths.len().min(1);
    gpus.extend(reading.paths.extract_if(first_path.., is_card).map(|name| name.to_string_lossy().into_owned()));
    reading.ask(Check { gpus, driver, members }, |checked| {
        checked.why_none_match.iter().try_for_each(|why| paint::note(why))?;
        let failing: Vec<_> = checked.cards.iter().filter(|card| !require.is_met(&card.verdicts(), all)).collect();
        let who = if all { "Not every library reaches" } else { "No library reaches" };
        let failure = (!failing.is_empty())
            .then(|| format!("{who} `{require}` on {}.", listed(failing.iter().map(|card| &card.gpu))));
        let printed = match (json, markdown) {
            (true, _) => output::json(checked.json()),
            (_, true) => {
                output::text([checked.markdown(failure.as_ref().map(|text| text.replace('`', "\"")).as_deref())])
            }
            _ => print(&checked, verbose),
        };
        failure.map_or_else(|| Ok(printed?), |failure| Err(Failure::Gate(failure)))
    })
}

fn print(checked: &Checked<'_>, is_verbose: bool) -> io::Result<()> {
    let (mut screen, indent, mut has_more) = (Screen::new(), " ".repeat(11), false);
    for card @ CardResults { summary, results, .. } in &checked.cards {
        screen.paragraph(style::STRONG, "", summary)?;
        let worst_first = card.worst_first();
        let named = if is_verbose { results.len() } else { results.len().min(NAMED) };
        for (place, result) in worst_first[..named].iter().enumerate() {
            screen.write(style::of_verdict(result.verdict), &format!("  {:<8} ", result.verdict))?;
            screen.write(style::PLAIN, checked.library_name(result))?;
            screen.end_line()?;
            let is_explained = results.len() == 1 || (place < EXPLAINED && result.verdict != Verdict::Native);
            if is_verbose || is_explained {
                result.reasons.iter().try_for_each(|reason| screen.paragraph(style::QUIET, &indent, reason))?;
            }
            has_more |= !is_verbose && (!is_explained || !result.missing_kernels.is_empty());
            if is_verbose && !result.missing_kernels.is_empty() {
                let names: Vec<&str> = checked.missing_names(result).take(KERNELS_NAMED).collect();
                let more = if names.len() < result.missing_kernels.len() { "; --json has the rest" } else { "" };
                let count = counted(result.missing_kernels.len() as u64, "kernel");
                screen.paragraph(style::QUIET, &indent, &format!("Missing {count}: {}{more}.", names.join("; ")))?;
            }
        }
        let rest = worst_first[named..].chunk_by(|a, b| a.verdict == b.verdict);
        let rest: Vec<String> = rest.map(|equal| format!("{} in {}", equal[0].verdict, equal.len())).collect();
        if !rest.is_empty() {
            screen.paragraph(style::QUIET, "  ", &format!("And {} more.", listed(rest)))?;
        }
        screen.end_line()?;
    }
    let more = if has_more { " --verbose explains every library, and names missing kernels." } else { "" };
    screen.paragraph(style::QUIET, "", &[verdicts::CAVEAT, more].concat())?;
    screen.finish()
}
