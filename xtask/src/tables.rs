//! Runs the programs that write and check the decoders' tables.

use std::path::PathBuf;

use anyhow::Result;
use rayon::prelude::*;
use xshell::{Shell, cmd};

use crate::corpus::{self, Toolkit};
use crate::setup;

const SASS: &str = "sass";
const SWEPT_TARGETS: [&str; 15] = [
    "sm_70", "sm_72", "sm_75", "sm_80", "sm_86", "sm_87", "sm_88", "sm_89", "sm_90a", "sm_100a", "sm_103a", "sm_107a",
    "sm_110a", "sm_120a", "sm_121a",
];

pub fn write(shell: &Shell, names: &[String]) -> Result<()> {
    match names.split_first() {
        Some((first, options)) if first == SASS => sass(shell, options),
        _ => amdgpu(shell, "amdgpu", names),
    }
}

pub fn sweep(shell: &Shell, targets: &[String]) -> Result<()> {
    amdgpu(shell, "sweep", targets)
}

fn amdgpu(shell: &Shell, command: &str, arguments: &[String]) -> Result<()> {
    corpus::llvm(shell)?;
    Ok(cmd!(shell, "cargo run --quiet --release --package xtask-tables -- {command} {arguments...}").run()?)
}

fn sass(shell: &Shell, options: &[String]) -> Result<()> {
    let (toolkit, fatlens) = (corpus::toolkit(shell)?, setup::release_command(shell)?);
    let mut folders: Vec<PathBuf> =
        corpus::FITTED.iter().map(|package| corpus::cubins(shell, &fatlens, package)).collect::<Result<_>>()?;
    let home = setup::tools_dir(shell).join("sass");
    folders.push(corpus::fill_once(shell, home.join("sweep"), |inside| compile_sweep(&toolkit, inside))?);
    let [current, old] = [75, 70].map(|target| toolkit.program("nvdisasm", target));
    let fit = cmd!(shell, "cargo run --quiet --release --package xtask-sass -- {options...} --rounds-in {home}");
    Ok(fit.arg("--nvdisasm").arg(current).arg("--old-nvdisasm").arg(old).args(folders).run()?)
}

fn compile_sweep(toolkit: &Toolkit, inside: &Shell) -> Result<()> {
    let out = inside.current_dir();
    SWEPT_TARGETS.into_par_iter().try_for_each(|target| {
        let ptxas = toolkit.program("ptxas", target["sm_".len()..].trim_end_matches('a').parse()?);
        xtask_sweep::compile(&ptxas, target, &out.join(target)).map(drop)
    })
}
