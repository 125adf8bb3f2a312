//! `fatlens grep`, beside the same expressions run over the vendors' listings.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use regex::Regex;
use serde::Deserialize;

use super::{Agreement, Tools, output_of};
use crate::compare::{amdgpu, sass};

const SASS: [&str; 6] = ["HMMA", r"LDG\.E\.(64|128)", r"^@!?P\d ", r"\bR1\d\b", r"c\[0x0\]\[0x2[0-9a-f]+\]$", "."];
const AMDGPU: [&str; 6] =
    ["v_mfma", "^global_load_dwordx[24]", r"vmcnt\(0\)", r"\bv1\d\b", r"offset:\d+$", r"^s_cbranch\w+ \d"];

#[derive(Deserialize)]
struct Row {
    name: String,
    count: usize,
}

pub fn of_sass(tools: &Tools<'_>, library: &Path) -> Result<Agreement> {
    let listing = output_of(tools.toolkit.cuobjdump(90).args(["-sass", "-arch", "sm_90"]).arg(library))?;
    let texts: Vec<_> = sass::instructions(&listing).map(|(function, _, text)| (function, text)).collect();
    compare(tools, library, &["--kind=cubin", "--target=sm_90"], &SASS, &texts)
}

pub fn of_amdgpu(tools: &Tools<'_>, library: &Path, code_objects: &[PathBuf]) -> Result<Agreement> {
    let listing = output_of(Command::new("llvm-objdump-22").arg("-d").args(code_objects))?;
    let texts: Vec<_> = amdgpu::lines(&listing).map(|line| (line.function, line.text)).collect();
    compare(tools, library, &["--kind=amdgpu", "--target=gfx942"], &AMDGPU, &texts)
}

/// One comparison for each expression and each function that either side finds.
fn compare(
    tools: &Tools<'_>,
    library: &Path,
    filters: &[&str],
    expressions: &[&str],
    texts: &[(&str, &str)],
) -> Result<Agreement> {
    let mut agreement = Agreement::default();
    for &expression in expressions {
        let (regex, rows) =
            (Regex::new(expression)?, tools.rows::<Row>("grep", library, &[&[expression], filters].concat())?);
        let ours = totals(rows.iter().map(|row| (&*row.name, row.count)));
        let theirs = totals(texts.iter().filter(|(_, text)| regex.is_match(text)).map(|&(function, _)| (function, 1)));
        for name in ours.keys().chain(theirs.keys()).collect::<BTreeSet<_>>() {
            agreement.judge(format_args!("`{expression}` in {name:.60}"), ours.get(name), theirs.get(name));
        }
    }
    Ok(agreement)
}

fn totals<'a>(counts: impl Iterator<Item = (&'a str, usize)>) -> BTreeMap<&'a str, usize> {
    let mut totals = BTreeMap::new();
    counts.for_each(|(name, count)| *totals.entry(name).or_default() += count);
    totals
}
