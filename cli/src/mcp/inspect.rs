//! The tools that read a file and page its report.

use std::path::PathBuf;
use std::sync::Arc;

use fatlens_core::frontend::{Analysis, Error, Options, Report, Selection, saved};
use rmcp::model::JsonObject;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::Request;
use super::kept::ReportId;
use super::view::{Page, View};
use super::workbench::Workbench;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct InspectFile {
    /// A binary, a package, a folder or a saved report.
    path: PathBuf,
    /// `inventory` lists images and targets. `kernels` also reads each kernel, and keeps the PTX text.
    #[serde(default = "inventory")]
    analysis: Analysis,
    /// Read only the images for these, such as "sm_90" or "gfx942". All if empty.
    #[serde(default)]
    targets: Vec<String>,
    /// A page to return in place of the summary.
    view: Option<View>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct InspectReport {
    /// From an earlier call.
    report_id: Option<ReportId>,
    /// In place of `report_id`: what `fatlens report` printed.
    report: Option<Inline>,
    /// The page to return. The summary if not given.
    view: Option<View>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(untagged, expecting = "a report, as a JSON object or as its text")]
enum Inline {
    Object(JsonObject),
    Text(String),
}

fn inventory() -> Analysis {
    Analysis::Inventory
}

impl Request for InspectFile {
    const NAME: &str = "inspect_gpu_code_objects";
    const DESCRIPTION: &str = "Finds the GPU code in a file: its targets, its images and, with analysis `kernels`, \
        each kernel's registers, memory and parameters. Returns a summary, or the page that `view` asks for, with a \
        `report_id` for inspect_analysis_view.";

    fn answer(self, workbench: &Workbench) -> Result<Value, Error> {
        let page = self.view.unwrap_or_default().check()?;
        let options = Options {
            analysis: self.analysis,
            selection: Selection { targets: self.targets, ..Selection::default() },
            keep_ptx_text: true,
            most_text_bytes: Some(workbench.bound.bytes),
            ..Options::for_report()
        };
        keep_and_show(workbench.read(&workbench.files(&self.path)?, options)?, &page, workbench)
    }
}

impl Request for InspectReport {
    const NAME: &str = "inspect_analysis_view";
    const DESCRIPTION: &str = "Pages the targets, objects, kernels or PTX text of a report, filtered and sorted. It \
        reads no file. Give `report_id` or `report`.";

    fn answer(self, workbench: &Workbench) -> Result<Value, Error> {
        let page = self.view.unwrap_or_default().check()?;
        let text = match (self.report_id, self.report) {
            (Some(id), None) => {
                let report = workbench.kept().get(&id)?;
                return show(&report, id, &page);
            }
            (None, Some(Inline::Object(object))) => Value::Object(object).to_string(),
            (None, Some(Inline::Text(text))) => text,
            _ => return Err(Error::bad_option("report_id", "give either this or `report`")),
        };
        keep_and_show(saved::open(text.as_bytes())?, &page, workbench)
    }
}

fn keep_and_show(report: Report, page: &Page, workbench: &Workbench) -> Result<Value, Error> {
    let report = Arc::new(report);
    let id = workbench.kept().keep(report.clone())?;
    show(&report, id, page)
}

/// A view that fails still gives the id, so that the file need not be read again.
fn show(report: &Report, id: ReportId, page: &Page) -> Result<Value, Error> {
    let mut answer = page.of(report).map_err(|error| error.with("report_id", &id))?;
    answer["report_id"] = json!(id);
    Ok(answer)
}
