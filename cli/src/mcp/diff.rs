//! The tool for `fatlens diff`.

use std::path::PathBuf;

use fatlens_core::frontend::query::diff::Changes;
use fatlens_core::frontend::{ChangeRow, ChangesHead, Filters, KernelRow, Question};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::arguments::Fields;
use super::paging::Paging;
use super::workbench::Workbench;
use super::{Reply, Tool, reply};

/// What a row keeps of its two kernels. Whole, they would fill an assistant's context.
const FIGURES: [&str; 8] =
    ["id", "registers", "shared_bytes", "private_bytes", "spills", "parameter_count", "parameter_bytes", "code_bytes"];

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Compare {
    /// The path of the baseline: a binary, a package, a folder or a saved report.
    old: PathBuf,
    /// The path of what is compared with it.
    new: PathBuf,
    #[serde(default)]
    filters: Filters,
}

#[derive(Serialize)]
struct Painted<'a> {
    summary: Vec<&'a String>,
    #[serde(flatten)]
    head: ChangesHead<'a>,
    /// Without the rows that `image_sets` counts.
    total: usize,
    offset: usize,
    rows: Vec<ChangeRow<'a, Map<String, Value>>>,
}

impl Tool for Compare {
    const NAME: &str = "diff_gpu_code";
    const DESCRIPTION: &str = "Compares two builds: the targets gained and lost, and the kernels that were added, \
        removed or changed, worst first.";
    type Arguments = (Fields<Paging>, Fields<Self>);

    fn call((Fields(paging), Fields(Self { old, new, filters })): Self::Arguments, workbench: &Workbench) -> Reply {
        let (window, options) = (paging.window()?, Changes.needs()?);
        let mut pair = workbench.read(&[old.clone(), new.clone()], |reader| reader.open_pair(old, new, options))?;
        pair.compare_only(filters);
        let changes = pair.ask(Changes)?;
        let total = changes.listed_count();
        reply(Painted {
            summary: [&changes.summary.headline].into_iter().chain(&changes.summary.details).collect(),
            head: changes.head(),
            total,
            offset: window.offset,
            rows: window.within(total).filter_map(|row| Some(changes.row(row)?.keeping(figures))).collect(),
        })
    }
}

fn figures(kernel: KernelRow<'_>) -> Map<String, Value> {
    let mut all = serde_json::to_value(kernel).unwrap_or_default();
    FIGURES.into_iter().map(|field| (field.into(), all[field].take())).collect()
}
