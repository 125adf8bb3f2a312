//! The tool for `fatlens check`.

use std::path::PathBuf;

use fatlens_core::frontend::{Card, CheckResult, Driver, Error, Options, Selection, Verdict, summarise};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::Request;
use super::view::ROWS;
use super::workbench::Workbench;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Check {
    /// A binary, a package, a folder or a saved report.
    path: PathBuf,
    /// Cards or targets, such as "RTX 5090", "h100", "MI300X", "8.6", "sm_90" or "gfx90a:xnack-".
    gpus: Vec<String>,
    /// The NVIDIA driver's version, such as "550". Code that needs a newer one does not count.
    driver: Option<String>,
    /// Only these paths in an archive or folder. `*` is a wildcard.
    #[serde(default)]
    members: Vec<String>,
    /// Results to skip.
    #[serde(default)]
    offset: usize,
    /// 32 results unless given, and at most 1,000.
    limit: Option<usize>,
}

#[derive(Serialize)]
struct Row {
    /// With only the first of the missing kernels.
    #[serde(flatten)]
    result: CheckResult,
    missing_kernel_count: usize,
}

impl Request for Check {
    const NAME: &str = "check_gpu_compatibility";
    const DESCRIPTION: &str = "Says whether the code in a file runs on these GPUs, from which driver on, and why: the \
        answer to \"no kernel image is available\". Gives a verdict for each library and GPU.";

    fn answer(self, workbench: &Workbench) -> Result<Value, Error> {
        let window = ROWS.window(self.offset, self.limit)?;
        let parse = |name: &String| Card::parse(name).map_err(|unknown| unknown.into_error("gpus"));
        let cards: Vec<Card> = self.gpus.iter().map(parse).collect::<Result<_, _>>()?;
        if cards.is_empty() {
            return Err(Error::bad_option("gpus", "name at least one card or target"));
        }
        let driver = self.driver.map(|text| text.parse::<Driver>()).transpose();
        let driver = driver.map_err(|reason| Error::bad_option("driver", reason))?;
        let selection = Selection { members: self.members, ..Selection::default() };
        let report = workbench.read(&workbench.files(&self.path)?, Options { selection, ..Options::default() })?;

        let results: Vec<Vec<CheckResult>> = cards.iter().map(|card| report.check(card, driver)).collect();
        let summary = |(card, results): (&Card, &Vec<CheckResult>)| {
            summarise(card, &results.iter().map(|result| result.verdict).collect::<Vec<_>>())
        };
        let row = |mut result: CheckResult| {
            let missing_kernel_count = result.missing_kernels.len();
            result.missing_kernels.truncate(ROWS.usual);
            Row { result, missing_kernel_count }
        };
        Ok(json!({
            "summary": cards.iter().zip(&results).map(summary).collect::<Vec<_>>(),
            "notes": Vec::from_iter(report.why_none_match(&report.selection)),
            "caveat": Verdict::CAVEAT,
            "coverage": report.coverage(),
            "total": results.iter().map(Vec::len).sum::<usize>(),
            "offset": window.start,
            "results": results.into_iter().flatten().take(window.end).skip(window.start).map(row).collect::<Vec<_>>(),
        }))
    }
}
