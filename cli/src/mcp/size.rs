//! The tool for `fatlens size`.

use std::path::PathBuf;

use fatlens_core::frontend::{Error, Grouping, SizeQuestion, WhatIf};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::Request;
use super::view::ROWS;
use super::workbench::Workbench;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Size {
    /// A binary, a package, a folder or a saved report.
    path: PathBuf,
    /// What the rows are.
    #[serde(default)]
    by: Grouping,
    /// Only these paths in an archive or folder. `*` is a wildcard.
    #[serde(default)]
    members: Vec<String>,
    /// Also list identical images and kernels.
    #[serde(default)]
    duplicates: bool,
    /// Say what leaving these targets out would save, and which cards would lose native code.
    #[serde(default)]
    drop: Vec<String>,
    /// Estimate what compressing the uncompressed images would save.
    #[serde(default)]
    compress: bool,
    /// Estimate what `drop` saves inside a wheel or a compressed bundle too.
    #[serde(default)]
    estimate: bool,
    /// Rows and duplicates to skip.
    #[serde(default)]
    offset: usize,
    /// 32 of each unless given, and at most 1,000.
    limit: Option<usize>,
}

impl Request for Size {
    const NAME: &str = "measure_gpu_code_size";
    const DESCRIPTION: &str = "Says where a file's bytes go, largest first, and what dropping targets or compressing \
        would save.";

    fn answer(self, workbench: &Workbench) -> Result<Value, Error> {
        let Self { path, by, members, duplicates, drop, compress, estimate, offset, limit } = self;
        let (change, window) = (WhatIf { drop, compress, estimate }, ROWS.window(offset, limit)?);
        let question = SizeQuestion { by, members, duplicates, ledger: false, change, window };
        let files = workbench.files(&path)?;
        let answer = question.answer(&workbench.read(&files, question.options())?, &files)?;
        let mut value = json!(answer);
        (value["summary"], value["offset"]) = (answer.tree.sentence.into(), offset.into());
        Ok(value)
    }
}
