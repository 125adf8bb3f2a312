//! Compares the release command with NVIDIA's and LLVM's tools, kernel by kernel, on shipped libraries.

mod agreement;
mod amdgpu;
mod code;
mod judge;
mod model;
mod names;
mod occupancy;
mod process;
mod sass;
mod subject;
mod tally;
mod vendor;

use std::time::Instant;

use anyhow::{Context, Result, ensure};
use xshell::{Shell, cmd};

use self::agreement::Agreement;
use self::judge::Judge;
use self::tally::Tally;
use crate::{corpus, setup, tables};

/// Smaller wheels are given to fatlens whole. Inflating a larger one for each view would only add time.
const WHOLE_WHEEL_BYTES: u64 = 100 << 20;

const CODE: &str = "code";
const NAMES: &str = "names";
const OCCUPANCY: &str = "occupancy";
const SASS: &str = "sass";
const SWEEP: &str = "sweep";

pub fn run(shell: &Shell, names: &[String]) -> Result<()> {
    if names == [OCCUPANCY] {
        corpus::llvm(shell)?;
        return occupancy::run(shell);
    }
    if let Some((_, targets)) = names.split_first().filter(|(first, _)| *first == SWEEP) {
        return tables::sweep(shell, targets);
    }
    let target = setup::target_dir(shell);
    // This task hashes and parses gigabytes, so it hands over to an optimised build of itself.
    if cfg!(debug_assertions) {
        cmd!(shell, "cargo build --quiet --release --package fatlens --package xtask").run()?;
        return Ok(cmd!(shell, "{target}/release/xtask compare {names...}").quiet().run()?);
    }
    let fatlens = target.join("release/fatlens");
    if let Some((_, packages)) = names.split_first().filter(|(first, _)| *first == SASS) {
        return sass::run(shell, &fatlens, packages);
    }
    if names == [CODE] {
        return code::run(shell, &fatlens);
    }
    if names == [NAMES] {
        return names::run(shell, &fatlens);
    }
    let packages = corpus::select(names)?;
    let cuobjdump = corpus::cuobjdump(shell)?;
    corpus::llvm(shell)?;

    let (mut tally, mut code) = (Tally::default(), Agreement::default());
    for package in packages {
        let fetched = corpus::fetch(shell, package)?;
        let started = Instant::now();
        let is_small_wheel = fetched.archive.extension().is_some_and(|extension| extension == "whl")
            && fetched.archive.metadata()?.len() < WHOLE_WHEEL_BYTES;
        let files = corpus::files_in(&fetched.unpacked)?;
        let inputs = if is_small_wheel { vec![fetched.archive] } else { files.clone() };
        let scratch = tempfile::tempdir_in(&target)?;
        let (objects, account) =
            rayon::join(|| subject::read(&fatlens, &inputs), || vendor::read(&cuobjdump, &files, scratch.path()));
        let (objects, account) = (objects.context(package.name)?, account.context(package.name)?);
        Judge { package, objects: &objects, account: &account, tally: &mut tally }.run();
        let kernels: usize = objects.iter().map(|object| object.kernels.len()).sum();
        let (images, seconds) = (account.images.len(), started.elapsed().as_secs());
        println!("{:<22}{images:>6} images{kernels:>8} kernels{seconds:>5} s", package.name);
        let own = amdgpu::compare(&fatlens, &account.images).context(package.name)?;
        if own.total() > 0 {
            println!("  instructions: {} equal, {} unknown, {} different", own.equal, own.unknown, own.different);
        }
        code = code.and(own);
    }
    code.examples.iter().for_each(|example| println!("{example}"));
    tally.conclude()?;
    ensure!(code.unknown + code.different == 0, "some instructions are not llvm-objdump's");
    if names.is_empty() {
        occupancy::run(shell)?;
        tables::sweep(shell, &[])?;
        sass::run(shell, &fatlens, &[])?;
        code::run(shell, &fatlens)?;
        names::run(shell, &fatlens)?;
    }
    Ok(())
}
