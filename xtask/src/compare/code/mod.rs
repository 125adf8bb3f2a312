//! Compares what is worked out from machine code with the vendors' tools: matches, live registers and source lines.

mod lines;
mod live;
mod matches;

use std::collections::{BTreeSet, HashMap};
use std::fmt::Debug;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use xshell::{Shell, cmd};

use super::agreement::Agreement;
use super::process::output_of;
use crate::corpus::{self, Toolkit};

/// It has source lines, and code that is inlined deeply.
const WITH_LINES: &str = "tokenspeed-flashmla";

struct Tools<'a> {
    fatlens: &'a Path,
    toolkit: Toolkit,
}

#[derive(Deserialize)]
struct Rows<T> {
    rows: Vec<T>,
}

/// A row of `code --json`.
#[derive(Deserialize)]
struct Instruction {
    name: String,
    address: String,
    live: Option<live::Live>,
    source: Option<lines::Source>,
}

/// What a tool says of each instruction, by its function and its address.
type Said<T> = HashMap<(String, String), T>;

pub fn run(shell: &Shell, fatlens: &Path) -> Result<()> {
    corpus::llvm(shell)?;
    let (tools, scratch) = (Tools { fatlens, toolkit: corpus::toolkit(shell)? }, shell.create_temp_dir()?);
    let libraries = corpus::fetch(shell, corpus::select(&["bitsandbytes-linux".into()])?[0])?.unpacked;
    let [cuda, rocm] =
        ["cuda130", "rocm72"].map(|end| libraries.join(format!("bitsandbytes/libbitsandbytes_{end}.so")));
    let with_lines = corpus::cubins(shell, fatlens, corpus::fitted(WITH_LINES)?)?;
    let samples = shell.current_dir().join("tests/samples");
    let extract = |folder: &str, input: &Path, filter: &[&str]| {
        let out = scratch.path().join(folder);
        cmd!(shell, "{fatlens} extract {input} {filter...} --out {out}")
            .quiet()
            .ignore_stdout()
            .ignore_stderr()
            .run()?;
        corpus::distinct(corpus::files_in(&out)?)
    };
    let sample_cubins = extract("samples", &samples.join("nvidia"), &["--kind=cubin"])?;
    let cubins = extract("sm_90", &cuda, &["--kind=cubin", "--target=sm_90"])?;
    let code_objects = extract("gfx942", &rocm, &["--kind=amdgpu", "--target=gfx942"])?;
    let cubins_with_lines = extract("lines", &with_lines, &["--target=sm_90a"])?;

    let amd_with_lines = extract(
        "rocrand",
        &corpus::fetch(shell, corpus::select(&["rocrand".into()])?[0])?.unpacked,
        &["--kind=amdgpu"],
    )?;
    let live = |cubins: &[PathBuf]| each(cubins, |cubin| live::of_cubin(&tools, cubin));
    let amd_lines = |files: &[PathBuf]| each(files, |file| lines::of_code_object(&tools, file));
    let checks = [
        ("grep, bitsandbytes for sm_90", 100.0, matches::of_sass(&tools, &cuda)?),
        ("grep, bitsandbytes for gfx942", 100.0, matches::of_amdgpu(&tools, &rocm, &code_objects)?),
        ("Live registers, the samples, many of which are about calls", 90.0, live(&sample_cubins)?),
        ("Live registers, bitsandbytes for sm_90", 99.0, live(&cubins)?),
        ("Peak within the descriptor, bitsandbytes for AMD", 100.0, live::within_descriptors(&tools, &rocm)?),
        ("Source lines, the NVIDIA samples", 100.0, each(&sample_cubins, |cubin| lines::of_cubin(&tools, cubin))?),
        ("Source lines, FlashMLA", 100.0, each(&cubins_with_lines, |cubin| lines::of_cubin(&tools, cubin))?),
        ("Source lines, the AMD sample", 100.0, amd_lines(&[samples.join("amd/lines-gfx942.hsaco")])?),
        ("Source lines, rocRAND", 100.0, amd_lines(&amd_with_lines)?),
    ];
    println!("| Check | Compared | Equal | Different |\n|---|--:|--:|--:|");
    for (title, _, found) in &checks {
        println!("| {title} | {} | {:.3}% | {} |", found.total(), found.percent(), found.different);
    }
    checks.iter().flat_map(|(.., found)| &found.examples).for_each(|example| println!("{example}"));
    for (title, least, found) in checks {
        ensure!(found.total() > 0 && found.percent() >= least, "{title}: less than {least}% is equal");
    }
    Ok(())
}

fn each(files: &[PathBuf], compare: impl Fn(&Path) -> Result<Agreement> + Sync) -> Result<Agreement> {
    let found = files.par_iter().with_max_len(1).map(|file| compare(file).with_context(|| file.display().to_string()));
    found.try_reduce(Agreement::default, |a, b| Ok(a.and(b)))
}

impl Tools<'_> {
    fn rows<T: DeserializeOwned>(&self, command: &str, file: &Path, options: &[&str]) -> Result<Vec<T>> {
        let json = output_of(Command::new(self.fatlens).arg(command).arg(file).args(options).arg("--json"))?;
        Ok(serde_json::from_str::<Rows<T>>(&json)?.rows)
    }

    /// Holds what `ours` says of each instruction against all that the vendor says.
    fn compare<T: PartialEq + Debug>(
        &self,
        image: &Path,
        theirs: Said<T>,
        ours: impl Fn(Instruction, &T) -> Option<T>,
    ) -> Result<Agreement> {
        let mut agreement = Agreement::default();
        if theirs.is_empty() {
            return Ok(agreement);
        }
        let named = |options: &[&str]| {
            let rows = self.rows::<Instruction>("code", image, options)?.into_iter();
            anyhow::Ok(rows.map(|row| ((row.name.clone(), row.address.clone()), row)).collect::<Said<_>>())
        };
        // A name means a device function only where it matches no kernel.
        let mut rows = named(&["--name=*"])?;
        let others: BTreeSet<_> =
            theirs.keys().filter(|place| !rows.contains_key(place)).map(|place| &place.0).collect();
        for name in others {
            rows.extend(named(&["--name", name])?);
        }
        for (place, theirs) in theirs {
            let ours = rows.remove(&place).and_then(|row| ours(row, &theirs));
            agreement.judge(format_args!("{}, {:.60} at {}", image.display(), place.0, place.1), ours, Some(theirs));
        }
        Ok(agreement)
    }

    /// Calls `visit` with each line of nvdisasm's listing, its function, and its address if it is an instruction.
    fn nvdisasm(&self, cubin: &Path, options: &[&str], mut visit: impl FnMut(&str, &str, Option<&str>)) -> Result<()> {
        // The current release says nothing of live registers in a cubin of the older layout.
        const FIRST_NEW_ABI: u8 = 8;
        let is_old = std::fs::read(cubin)?.get(8).is_some_and(|&abi| abi < FIRST_NEW_ABI);
        let is_known_to_old = corpus::target_of(cubin)? <= 90;
        let program = self.toolkit.program("nvdisasm", if is_old && is_known_to_old { 70 } else { 90 });
        let (listing, mut function) = (output_of(Command::new(program).arg("-c").args(options).arg(cubin))?, "");
        for line in listing.lines().map(str::trim_start) {
            let section = line.strip_prefix(".section").and_then(|rest| rest.trim_start().strip_prefix(".text."));
            function = section.and_then(|rest| rest.split(',').next()).unwrap_or(function);
            visit(line, function, line.strip_prefix("/*").and_then(|rest| Some(rest.split_once("*/")?.0)));
        }
        Ok(())
    }
}
