//! Compares `fatlens disasm` with `cuobjdump -sass`, on packages that the tables were not fitted to.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};
use rayon::prelude::*;
use serde::Deserialize;
use xshell::Shell;

use super::agreement::Agreement;
use super::process::output_of;
use crate::corpus::{self, Toolkit};

const FIRST_TARGET: u16 = 70;
const LEAST_EQUAL_PERCENT: f64 = 99.9;

#[derive(Deserialize)]
struct Listing {
    rows: Vec<Row>,
}

#[derive(Deserialize)]
struct Row {
    function: String,
    address: String,
    text: String,
}

pub fn run(shell: &Shell, fatlens: &Path, names: &[String]) -> Result<()> {
    let (toolkit, mut targets) = (corpus::toolkit(shell)?, BTreeMap::<u16, Agreement>::new());
    println!("| Package | Target | Instructions | Equal | Unknown | Different |\n|---|---|--:|--:|--:|--:|");
    for package in corpus::select_among(corpus::UNSEEN, names)? {
        let cubins_by_target = by_target(&corpus::cubins(shell, fatlens, package)?)?;
        ensure!(!cubins_by_target.is_empty(), "{} has no cubin to compare", package.name);
        for (target, cubins) in cubins_by_target {
            let each = cubins.par_iter().with_max_len(1).map(|cubin| of_cubin(fatlens, &toolkit, target, cubin));
            let own = each.try_reduce(Agreement::default, |a, b| Ok(a.and(b)))?;
            print_row(package.name, target, &own);
            let all = targets.remove(&target).unwrap_or_default();
            targets.insert(target, all.and(own));
        }
    }
    targets.iter().for_each(|(&target, all)| print_row("All", target, all));
    targets.values().flat_map(|all| &all.examples).for_each(|example| println!("{example}"));
    for (target, all) in targets {
        ensure!(all.different == 0, "some instructions of sm_{target} are not cuobjdump's");
        ensure!(all.percent() >= LEAST_EQUAL_PERCENT, "too many instructions of sm_{target} are unknown");
    }
    Ok(())
}

fn print_row(name: &str, target: u16, agreement: &Agreement) {
    let (Agreement { unknown, different, .. }, total) = (agreement, agreement.total());
    println!("| {name} | sm_{target} | {total} | {:.3}% | {unknown} | {different} |", agreement.percent());
}

fn by_target(folder: &Path) -> Result<BTreeMap<u16, Vec<PathBuf>>> {
    let mut cubins = BTreeMap::<_, Vec<_>>::new();
    for path in corpus::distinct(corpus::files_in(folder)?)? {
        cubins.entry(corpus::target_of(&path)?).or_default().push(path);
    }
    Ok(cubins.split_off(&FIRST_TARGET))
}

fn of_cubin(fatlens: &Path, toolkit: &Toolkit, target: u16, cubin: &Path) -> Result<Agreement> {
    let Listing { rows } =
        serde_json::from_str(&output_of(Command::new(fatlens).args(["disasm", "--jobs=1", "--json"]).arg(cubin))?)?;
    let mut ours: HashMap<_, _> = rows.iter().map(|row| ((&*row.function, &*row.address), &*row.text)).collect();
    ensure!(ours.len() == rows.len(), "an instruction of {} is listed twice", cubin.display());

    let theirs = output_of(toolkit.cuobjdump(target).arg("-sass").arg(cubin))?;
    let mut agreement = Agreement::default();
    let place = |function: &str, address: &str| format!("{}, {function:.60} at {address}", cubin.display());
    for (function, address, text) in instructions(&theirs) {
        match ours.remove(&(function, address)).unwrap_or_default() {
            own if own == text => agreement.equal += 1,
            own if own.starts_with(".unknown") => agreement.unknown += 1,
            own => agreement.differ(place(function, address), own, text),
        }
    }
    ours.into_iter().for_each(|((function, address), text)| agreement.differ(place(function, address), text, ""));
    Ok(agreement)
}

/// The function, the address and the text of each line like `/*0010*/ S2R R0, SR_TID.X ; /* 0x0000000000007919 */`.
pub fn instructions(listing: &str) -> impl Iterator<Item = (&str, &str, &str)> {
    let mut function = "";
    listing.lines().map(str::trim_start).filter_map(move |line| {
        function = line.strip_prefix("Function : ").unwrap_or(function);
        let (address, rest) = line.strip_prefix("/*")?.split_once("*/")?;
        Some((function, address, rest.split_once(';')?.0.trim()))
    })
}
