//! Whether each name, as a demangler prints it, finds its own kernel.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Result, ensure};
use fatlens_core::frontend::{Likeness, Name, NamePattern};
use rayon::prelude::*;
use xshell::{Shell, cmd};

use crate::corpus;

const DEMANGLERS: [&str; 3] = ["c++filt", "llvm-cxxfilt-22", "cu++filt"];
/// One name in so many is held against all the others too.
const STRIDE: usize = 200;

pub fn run(shell: &Shell, fatlens: &Path) -> Result<()> {
    corpus::llvm(shell)?;
    let wheel = corpus::fetch(shell, corpus::fitted("torch")?)?.archive;
    let csv = cmd!(shell, "{fatlens} kernels {wheel} --target sm_90 --fields name --csv").quiet().read()?;
    let stored = Vec::from_iter(BTreeSet::from_iter(csv.lines().skip(1)));
    let (names, mut lost) = (Vec::from_iter(stored.iter().map(|name| Name::new(name))), 0);
    for demangler in DEMANGLERS {
        let Ok(printed) = cmd!(shell, "{demangler}").stdin(stored.join("\n") + "\n").quiet().read() else {
            ensure!(demangler != DEMANGLERS[0], "{demangler} cannot be run");
            println!("{demangler:<16}not installed");
            continue;
        };
        let pairs = Vec::from_iter(printed.lines().zip(&names));
        let is_found = |(text, name): &&(&str, &Name)| {
            NamePattern::new(text).likeness(name).is_some_and(|it| it <= Likeness::Respelled)
        };
        let missed: Vec<_> = pairs.par_iter().filter(|pair| !is_found(pair)).collect();
        let sample = Vec::from_iter(pairs.iter().step_by(STRIDE));
        let is_alone = |(text, own): &&&(&str, &Name)| {
            let pattern = NamePattern::new(text).among(names.iter());
            names.iter().filter(|name| pattern.admits(name)).eq([*own])
        };
        let alone = sample.par_iter().filter(is_alone).count();
        println!(
            "{demangler:<16}{} of {} find their kernel; {alone} of {} find no other",
            pairs.len() - missed.len(),
            names.len(),
            sample.len()
        );
        missed.iter().take(3).for_each(|(text, name)| println!("  {text}\n  {}", name.demangled()));
        lost += if demangler == DEMANGLERS[0] { missed.len() + names.len() - pairs.len() } else { 0 };
    }
    ensure!(lost == 0, "{lost} names of c++filt do not find their kernel");
    Ok(())
}
