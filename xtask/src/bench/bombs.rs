//! How long the command takes to refuse each bomb, with the usual limits and a cap on its memory.

use std::time::Duration;

use anyhow::Result;
use xshell::cmd;

use super::Bench;
use super::measure::Cost;
use super::table::{Figure, Row, Target};

const RECORD_BYTES: &str = "320000000";
/// In the 1,024 bytes that `ulimit` counts.
const MEMORY_CAP: u64 = 2_000_000_000 / 1024;
const PATIENCE: Duration = Duration::from_secs(10);

pub fn run(bench: &Bench<'_>) -> Result<Vec<Row>> {
    let Bench { shell, fatlens, .. } = bench;
    let (generate, folder) = (bench.test_program("generate-inputs")?, shell.create_temp_dir()?);
    let folder = folder.path();
    cmd!(shell, "{generate} bombs {RECORD_BYTES} {folder}").quiet().run()?;
    // 1 is a refusal. Running out of memory is a signal.
    let script = format!("ulimit -v {MEMORY_CAP}; \"$0\" \"$1\"; [ $? -le 1 ]");
    let row = |file: std::path::PathBuf| {
        let cost = Cost::of(cmd!(shell, "sh -c {script} {fatlens} {file}"))?;
        let name = file.file_name().unwrap_or_default().display();
        let work = format!("The bomb `{name}`, run once, in {}", Figure::Bytes(cost.peak_bytes));
        Ok(Row::new(work, cost.time, Target::Under(PATIENCE.into())))
    };
    shell.read_dir(folder)?.into_iter().map(row).collect()
}
