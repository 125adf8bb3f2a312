//! `kernels` beside two threads that only read, inflate and decode what it has to.

use std::cmp::Reverse;
use std::fs::File;
use std::path::Path;

use anyhow::{Context, Result};
use serde_json::Value;
use xshell::cmd;
use xtask_floor::{Compression, Payload};
use zip::{CompressionMethod, ZipArchive};

use super::measure::{self, side_by_side};
use super::table::{Peer, Row, Target};
use super::{Bench, CUBLAS, CUBLASLT};
use crate::{corpus, setup};

pub fn run(bench: &Bench<'_>) -> Result<Vec<Row>> {
    let Bench { shell, fatlens, runs } = bench;
    cmd!(shell, "cargo build --quiet --release --package xtask-floor").quiet().run()?;
    let (floor, scratch) = (setup::target_dir(shell).join("release/xtask-floor"), shell.create_temp_dir()?);
    let plan = &scratch.path().join("plan");
    let row = |title: &str, file: &Path, filter: &[&str], payloads: Vec<Payload>| {
        shell.write_file(plan, xtask_floor::plan(&payloads)?)?;
        let [ours, least] = side_by_side(*runs, || {
            [cmd!(shell, "{fatlens} kernels {file} {filter...} --csv --jobs 2"), cmd!(shell, "{floor} {plan}")]
        })?;
        anyhow::Ok(Row::new(
            format!("`kernels` on {title}"),
            ours.time,
            Target::AtMostTimes(1.25, Peer::new("the floor", least.time)),
        ))
    };
    let mut rows = Vec::new();
    for library in [CUBLAS, CUBLASLT] {
        let (file, filter) = (bench.path(library)?, ["--kind=cubin"]);
        rows.push(row(&format!("the cubins of {}", library.title), &file, &filter, images(bench, &file, &filter)?)?);
    }
    // The images are read from an unpacked copy, so that none waits for its member to be inflated.
    let (wheel, unpacked) =
        (measure::cached(corpus::archive_of(shell, corpus::fitted("torch")?)?)?, scratch.path().join("wheel"));
    cmd!(shell, "unzip -q {wheel} -d {unpacked}").quiet().run()?;
    let mut payloads = deflated_members(&wheel)?;
    payloads.extend(images(bench, &unpacked, &["--kind=cubin", "--kind=ptx"])?);
    rows.push(row("PyTorch's wheel", &wheel, &[], payloads)?);
    Ok(rows)
}

fn images(Bench { shell, fatlens, .. }: &Bench<'_>, path: &Path, filter: &[&str]) -> Result<Vec<Payload>> {
    let listed = cmd!(shell, "{fatlens} objects {path} {filter...} --analysis inventory --json").read()?;
    let payload = |row: &Value| {
        Some(Payload {
            file: row["member"].as_str().map_or(path.into(), |member| path.join(member)),
            offset: row["location"]["offset"].as_u64()?,
            size: row["location"]["size"].as_u64()?,
            compression: serde_json::from_value(row["compression"].clone()).ok()?,
            decoded_size: row["decoded_size"].as_u64()? as usize,
        })
    };
    let listed: Value = serde_json::from_str(&listed)?;
    listed["rows"].as_array().and_then(|rows| rows.iter().map(payload).collect()).context("an image has no plain place")
}

/// The largest first, as it cannot be shared between threads.
fn deflated_members(file: &Path) -> Result<Vec<Payload>> {
    let (mut archive, mut payloads) = (ZipArchive::new(File::open(file)?)?, Vec::new());
    for index in 0..archive.len() {
        let member = archive.by_index_raw(index)?;
        if let (CompressionMethod::Deflated, Some(offset)) = (member.compression(), member.data_start()) {
            let (size, decoded_size) = (member.compressed_size(), member.size() as usize);
            payloads.push(Payload { file: file.into(), offset, size, compression: Compression::Deflate, decoded_size });
        }
    }
    payloads.sort_by_key(|payload| Reverse(payload.size));
    Ok(payloads)
}
