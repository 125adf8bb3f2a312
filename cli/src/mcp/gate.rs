//! The tool for `fatlens gate`.

use std::path::PathBuf;

use fatlens_core::frontend::Question;
use fatlens_core::frontend::query::gate::GateAnswer;
use schemars::JsonSchema;
use serde::Deserialize;

use super::arguments::Fields;
use super::paging::Paging;
use super::workbench::Workbench;
use super::{Reply, Tool, reply};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RunGate {
    /// The build: a binary, a package, a folder or a saved report.
    path: PathBuf,
    /// The path of its fatlens.toml.
    config: PathBuf,
}

impl Tool for RunGate {
    const NAME: &str = "run_gpu_code_gate";
    const DESCRIPTION: &str = "Holds a build against the cards, budgets and baseline of a project's fatlens.toml, and \
        lists what fails, gravest first. It never writes the baseline.";
    type Arguments = (Fields<Paging>, Fields<Self>);

    fn call((Fields(paging), Fields(Self { path, config })): Self::Arguments, workbench: &Workbench) -> Reply {
        let (window, gate) = (
            paging.window()?,
            workbench.read(std::slice::from_ref(&config), |reader| reader.read_gate(&config, true))?.gate,
        );
        let answer = workbench.open(path, gate.needs()?)?.ask(gate)?;
        let mut page = reply(GateAnswer { rows: window.cut(answer.rows), ..answer })?;
        page["offset"] = window.offset.into();
        Ok(page)
    }
}
