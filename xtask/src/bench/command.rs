//! The command beside cuobjdump, llvm-objdump, cubloaty and cat.

use std::path::PathBuf;

use anyhow::{Context, Result};
use xshell::cmd;

use super::measure::{Cost, side_by_side};
use super::table::{Figure, MEGABYTE, Peer, Row, Target};
use super::{BITSANDBYTES, Bench, CUBLAS, CUBLASLT, Library, ROCRAND, ROCSPARSE};
use crate::corpus;

pub const RESOURCE_USAGE: &str = "`cuobjdump -all -res-usage`";

pub fn kernels(bench: &Bench<'_>, library: Library, speed: f64, memory_share: Option<f64>) -> Result<Vec<Row>> {
    let Bench { shell, fatlens, runs } = bench;
    let (cuobjdump, file) = (corpus::cuobjdump(shell)?.current, bench.path(library)?);
    let [ours, theirs] = side_by_side(*runs, || {
        [cmd!(shell, "{fatlens} kernels {file} --kind cubin --csv"), cmd!(shell, "{cuobjdump} -all -res-usage {file}")]
    })?;
    let their_peak = Peer::new(RESOURCE_USAGE, Figure::Bytes(theirs.peak_bytes));
    Ok(vec![
        Row::new(
            format!("`kernels --kind cubin --csv` on {}", library.title),
            ours.time,
            Target::TimesAsFast(speed, Peer::new(RESOURCE_USAGE, theirs.time)),
        ),
        Row::new(
            "… its peak memory",
            Figure::Bytes(ours.peak_bytes),
            memory_share.map_or(Target::None, |share| Target::AtMostTimes(share, their_peak)),
        ),
    ])
}

pub fn inventory(bench: &Bench<'_>) -> Result<Vec<Row>> {
    let Bench { shell, fatlens, runs } = bench;
    let (cuobjdump, file) = (corpus::cuobjdump(shell)?.current, bench.path(CUBLASLT)?);
    let [ours, theirs] = side_by_side(*runs, || {
        [cmd!(shell, "{fatlens} objects {file} --analysis inventory"), cmd!(shell, "{cuobjdump} -lelf {file}")]
    })?;
    let target = Target::TimesAsFast(5.0, Peer::new("`cuobjdump -lelf`", theirs.time));
    Ok(vec![Row::new("`objects --analysis inventory` on cuBLASLt", ours.time, target)])
}

pub fn size(bench: &Bench<'_>) -> Result<Vec<Row>> {
    let Bench { shell, fatlens, runs } = bench;
    let (peer_shell, file) = (corpus::cubloaty(shell)?, bench.path(CUBLAS)?);
    let ours = (0..runs.get()).map(|_| Cost::of(cmd!(shell, "{fatlens} size {file}"))).collect::<Result<Vec<_>>>()?;
    // It takes seconds, which would add more to the whole run than a median would to this ratio.
    let theirs = Cost::of(cmd!(peer_shell, "cubloaty {file}"))?;
    let target = Target::TimesAsFast(10.0, Peer::new("cubloaty, run once", theirs.time));
    Ok(vec![Row::new("`size` on cuBLAS", Cost::median(&ours).time, target)])
}

pub fn rocsparse(bench: &Bench<'_>) -> Result<Vec<Row>> {
    let Bench { shell, fatlens, runs } = bench;
    let file = bench.path(ROCSPARSE)?;
    let [ours, cat] = side_by_side(*runs, || [cmd!(shell, "{fatlens} kernels {file}"), cmd!(shell, "cat {file}")])?;
    Ok(vec![
        Row::new("`kernels` on rocSPARSE", ours.time, Target::AtMostTimes(5.0, Peer::new("`cat`", cat.time))),
        Row::new("… its peak memory", Figure::Bytes(ours.peak_bytes), Target::Under(Figure::Bytes(200 * MEGABYTE))),
    ])
}

pub fn disasm(bench: &Bench<'_>) -> Result<Vec<Row>> {
    let Bench { shell, fatlens, runs } = bench;
    corpus::llvm(shell)?;
    let (library, scratch) = (bench.path(ROCRAND)?, shell.create_temp_dir()?);
    let folder = scratch.path();
    cmd!(shell, "{fatlens} extract {library} --kind amdgpu --out {folder}").quiet().ignore_stdout().run()?;
    let files = &corpus::files_in(folder)?;
    let [ours, theirs] = side_by_side(*runs, || {
        [cmd!(shell, "{fatlens} disasm --jobs 1 {files...}"), cmd!(shell, "llvm-objdump-22 -d {files...}")]
    })?;
    let target = Target::TimesAsFast(10.0, Peer::new("`llvm-objdump -d`", theirs.time));
    Ok(vec![Row::new("`disasm` on rocRAND's code objects, one thread", ours.time, target)])
}

pub fn sass(bench: &Bench<'_>) -> Result<Vec<Row>> {
    let Bench { shell, fatlens, runs } = bench;
    let programs = corpus::toolkit(shell)?.program("", 90);
    let cubins = corpus::files_in(&corpus::cubins(shell, fatlens, corpus::fitted("torch")?)?)?.into_iter();
    let cubins = cubins.filter(|cubin| cubin.to_string_lossy().ends_with(".sm_90.cubin"));
    let largest =
        cubins.max_by_key(|cubin| cubin.metadata().map_or(0, |about| about.len())).context("it has no sm_90")?;
    let row = |(title, file): (&str, PathBuf)| {
        let [ours, theirs] = side_by_side(*runs, || {
            let theirs = cmd!(shell, "{programs}/cuobjdump -sass -arch sm_90 {file}").env("PATH", &programs);
            [cmd!(shell, "{fatlens} disasm --jobs 1 --target sm_90 {file}"), theirs]
        })?;
        let target = Target::TimesAsFast(100.0, Peer::new("`cuobjdump -sass`", theirs.time));
        Ok(Row::new(format!("`disasm` for sm_90 on {title}, one thread"), ours.time, target))
    };
    [("PyTorch's largest cubin", largest), (BITSANDBYTES.title, bench.path(BITSANDBYTES)?)]
        .into_iter()
        .map(row)
        .collect()
}
