//! The tool for `fatlens diff`.

use std::path::PathBuf;

use fatlens_core::frontend::{Diff, Error, Options, Sides};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use super::Request;
use super::view::ROWS;
use super::workbench::Workbench;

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
    /// Rows to skip.
    #[serde(default)]
    offset: usize,
    /// 32 rows unless given, and at most 1,000.
    limit: Option<usize>,
}

impl Request for Compare {
    const NAME: &str = "diff_gpu_code";
    const DESCRIPTION: &str = "Compares two builds: the targets gained and lost, and the kernels that were added, \
        removed or changed, worst first.";

    fn answer(self, workbench: &Workbench) -> Result<Value, Error> {
        let window = ROWS.window(self.offset, self.limit)?;
        let read = |path| workbench.read(&workbench.files(path)?, Options::default());
        let reports = Sides { before: read(&self.old)?, after: read(&self.new)? };
        let diff = Diff::new(reports.as_ref());
        // `image_sets` counts the rows after these.
        let total = diff.listed_count();
        let mut answer = super::joined(diff.json_page(reports.as_ref(), window.start..window.end.min(total)));
        let rows = answer["rows"].as_array_mut().into_iter().flatten().filter_map(Value::as_object_mut);
        for (_, kernel) in rows.flatten().filter(|(side, _)| ["before", "after"].contains(&side.as_str())) {
            kernel
                .as_object_mut()
                .into_iter()
                .for_each(|fields| fields.retain(|field, _| FIGURES.contains(&field.as_str())));
        }
        let summary = diff.summary(reports.as_ref());
        answer["summary"] = [summary.headline].into_iter().chain(summary.details).collect();
        (answer["total"], answer["offset"]) = (total.into(), self.offset.into());
        Ok(answer)
    }
}
