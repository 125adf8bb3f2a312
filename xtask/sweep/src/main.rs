//! Compiles the sweep for some targets, and tells what ptxas refused.

use anyhow::{Result, bail, ensure};
use std::fs;
use std::path::Path;
use std::time::Instant;
use xtask_sweep::{Compiler, Tally};

const USAGE: &str = "usage: xtask-sweep [--only NAME,...] PTXAS OUT TARGET...

Writes OUT/TARGET/*.cubin for targets such as sm_90a, and what ptxas refused to OUT/TARGET/refused.log.
--only names files of kernels/, such as mma,wgmma.";

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let (names, arguments) = match &arguments[..] {
        [option, names, rest @ ..] if option == "--only" => (names.split(',').map(str::to_owned).collect(), rest),
        all => (xtask_sweep::names()?, all),
    };
    let [ptxas, out, targets @ ..] = arguments else { bail!(USAGE) };
    ensure!(!targets.is_empty(), USAGE);

    let mut tally = Tally::default();
    for target in targets {
        let out = Path::new(out).join(target);
        let compiler = Compiler::new(Path::new(ptxas), target, &out)?;
        let mut log = String::new();
        for name in &names {
            let start = Instant::now();
            let outcome = compiler.compile(name)?;
            let (accepted, refused) = (outcome.accepted.len(), outcome.refused.len());
            println!("{target} {name}: {accepted} compiled, {refused} refused, {:.1?}", start.elapsed());
            for refusal in &outcome.refused {
                log += &format!("{name}.txt:{}\t{}\t{}\n", refusal.line, refusal.reason, refusal.text);
            }
            tally.add(name, &outcome);
        }
        fs::write(out.join("refused.log"), log)?;
    }
    for template in tally.never_accepted() {
        println!("compiled for none of these targets: {template}");
    }
    Ok(())
}
