//! Seeds and runs the targets of `fuzz/`.

mod seeds;

use anyhow::{Result, ensure};
use xshell::{Shell, cmd};

use crate::setup;

/// With no unsafe code there is nothing for a sanitizer to find, and without one stable Rust will do.
const BUILD: [&str; 6] = ["--sanitizer", "none", "--release", "--debug-assertions", "--codegen-units", "16"];
const RUN: [&str; 3] = ["-timeout=10", "-rss_limit_mb=2048", "-entropic_scale_per_exec_time=1"];

#[derive(clap::Args)]
pub struct Options {
    /// Names from `fuzz/targets`. Without any, all of them, one after another
    targets: Vec<String>,
    /// How long each target runs
    #[arg(long, default_value_t = 600, value_parser = clap::value_parser!(u32).range(1..))]
    seconds: u32,
}

pub fn run(host: &Shell, Options { targets, seconds }: &Options) -> Result<()> {
    let shell = setup::fuzzer(host)?;
    let listed = cmd!(shell, "cargo fuzz list").quiet().read()?;
    let known: Vec<String> = listed.lines().map(String::from).collect();
    for target in targets {
        ensure!(known.contains(target), "there is no target `{target}`; choose from {}", known.join(", "));
    }
    seeds::write(&shell)?;
    let time = format!("-max_total_time={seconds}");
    for target in if targets.is_empty() { &known } else { targets } {
        ensure!(shell.path_exists(format!("fuzz/corpus/{target}")), "no sample gives `{target}` a seed");
        cmd!(shell, "cargo fuzz run {BUILD...} {target} -- {RUN...} {time}").run()?;
    }
    Ok(())
}
