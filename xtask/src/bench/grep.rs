//! One search of all of PyTorch's sm_90 code, in the command and in the page.

use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use xshell::cmd;

use super::measure::{self, side_by_side};
use super::table::{Figure, MEGABYTE, Row, Target};
use super::{Bench, page};
use crate::corpus;

const REGEX: &str = r"HGMMA|LDG\.E\.128";
const TARGET: &str = "sm_90";

pub fn run(bench: &Bench<'_>, page: &Path) -> Result<Vec<Row>> {
    let Bench { shell, fatlens, runs } = bench;
    let wheel = measure::cached(corpus::archive_of(shell, corpus::fitted("torch")?)?)?;
    let search = || cmd!(shell, "{fatlens} grep {wheel} {REGEX} --target {TARGET} --jobs 2");
    let found: serde_json::Value = serde_json::from_str(&search().args(["--json", "--limit=1"]).read()?)?;
    let [ours, unzip] = side_by_side(*runs, || [search(), cmd!(shell, "unzip -t {wheel}")])?;
    let under = |seconds| Target::Under(Figure::Time(Duration::from_secs(seconds)));
    let work = format!("`grep` over the {} {TARGET} instructions of PyTorch's wheel", found["searched_instructions"]);
    Ok(vec![
        Row::new(work, ours.time, under(10)),
        Row::new("… its peak memory", Figure::Bytes(ours.peak_bytes), Target::Under(Figure::Bytes(500 * MEGABYTE))),
        Row::new(
            "… in the page, once the wheel is open",
            page::search(bench, page, wheel.clone(), [REGEX, TARGET])?,
            under(30),
        ),
        Row::new("… `unzip -t` on the wheel, for scale", unzip.time, Target::None),
    ])
}
