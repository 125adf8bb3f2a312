//! Compiles a sweep of PTX's instructions with ptxas, so that it emits as many forms of SASS as it can.
//!
//! The templates are in `kernels/`, whose README describes their notation.

mod choices;
mod module;
mod operand;
mod template;
mod value;

use anyhow::{Context, Result, ensure};
use module::Module;
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use template::{File, Instance};

const KERNELS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/kernels");
/// Instances in a module. Larger ones cost more to halve, and smaller ones more starts of ptxas and nvdisasm.
const BATCH: usize = 1300;

/// What came of one file of templates on one target.
#[derive(Default)]
pub struct Outcome {
    pub cubins: Vec<PathBuf>,
    /// For each instance that compiled, the line of its template.
    pub accepted: Vec<usize>,
    pub refused: Vec<Refusal>,
}

/// An instance that ptxas refused.
pub struct Refusal {
    /// The line of its template.
    pub line: usize,
    pub text: String,
    pub reason: String,
}

/// Writes the cubins of the whole sweep for a target such as `sm_90a` into `out`, and returns their paths.
pub fn compile(ptxas: &Path, target: &str, out: &Path) -> Result<Vec<PathBuf>> {
    let compiler = Compiler::new(ptxas, target, out)?;
    let mut cubins = Vec::new();
    for name in names()? {
        cubins.extend(compiler.compile(&name)?.cubins);
    }
    ensure!(!cubins.is_empty(), "{} compiled nothing for {target}", ptxas.display());
    Ok(cubins)
}

/// The names of the files of templates, in order and without their extension.
pub fn names() -> Result<Vec<String>> {
    let mut names = Vec::new();
    for entry in fs::read_dir(KERNELS).with_context(|| format!("cannot list {KERNELS}"))? {
        names.extend(entry?.file_name().to_string_lossy().strip_suffix(".txt").map(str::to_owned));
    }
    names.sort();
    Ok(names)
}

fn read(name: &str) -> Result<File> {
    File::parse(&fs::read_to_string(format!("{KERNELS}/{name}.txt"))?)
}

/// A ptxas, set up for one target.
pub struct Compiler<'a> {
    ptxas: &'a Path,
    target: &'a str,
    out: &'a Path,
    architecture: u32,
    header: String,
}

impl<'a> Compiler<'a> {
    pub fn new(ptxas: &'a Path, target: &'a str, out: &'a Path) -> Result<Self> {
        let number = target.strip_prefix("sm_").and_then(|rest| rest.trim_end_matches(['a', 'f']).parse().ok());
        let architecture = number.with_context(|| format!("{target} is not a target such as sm_90a"))?;
        let output = Command::new(ptxas).arg("--list-version").output();
        let versions = String::from_utf8(output.with_context(|| format!("cannot run {}", ptxas.display()))?.stdout)?;
        // CUDA 12.4, which serves the oldest targets, cannot list its versions of PTX.
        let version = versions.split_whitespace().last().unwrap_or("8.4");
        let header = format!(".version {version}\n.target {target}\n.address_size 64");
        fs::create_dir_all(out).with_context(|| format!("cannot create {}", out.display()))?;
        Ok(Self { ptxas, target, out, architecture, header })
    }

    /// Compiles one of the files that [`names`] lists.
    pub fn compile(&self, name: &str) -> Result<Outcome> {
        self.compile_file(name).with_context(|| format!("{name}.txt for {}", self.target))
    }

    fn compile_file(&self, name: &str) -> Result<Outcome> {
        let file = read(name)?;
        let mut outcome = Outcome::default();
        let mut accepted = Vec::new();
        for batch in file.instances(self.architecture)?.chunks(BATCH) {
            accepted.extend(self.build(name, None, &file, batch.to_vec(), &mut outcome)?);
        }
        outcome.accepted = accepted.iter().map(|instance| instance.line).collect();
        for variant in &file.variants {
            let sample = accepted.iter().step_by(variant.stride.max(1)).cloned().collect();
            self.build(name, Some(&variant.option), &file, sample, &mut outcome)?;
        }
        Ok(outcome)
    }

    /// Runs ptxas until it accepts a module, each time without the instances that it refused, and returns the rest.
    fn build(
        &self,
        name: &str,
        option: Option<&str>,
        file: &File,
        mut instances: Vec<Instance>,
        outcome: &mut Outcome,
    ) -> Result<Vec<Instance>> {
        let stem = format!("{name}-{:02}{}", outcome.cubins.len(), option.unwrap_or_default());
        let (ptx, cubin) = (self.out.join(format!("{stem}.ptx")), self.out.join(format!("{stem}.cubin")));
        while !instances.is_empty() {
            let module = Module::new(&self.header, file, &instances)?;
            fs::write(&ptx, module.lines.join("\n") + "\n")?;
            let mut command = Command::new(self.ptxas);
            let output =
                command.args(["-w", "-arch", self.target]).args(option).arg("-o").args([&cubin, &ptx]).output()?;
            let messages = String::from_utf8_lossy(&output.stderr);
            let mut reasons = BTreeMap::new();
            for (line, reason) in messages.lines().filter_map(error) {
                let index =
                    module.instances.get(&line).with_context(|| format!("{}:{line}: {reason}", ptx.display()))?;
                reasons.entry(*index).or_insert(reason);
            }
            fs::remove_file(&ptx)?;
            if output.status.success() {
                outcome.cubins.push(cubin);
                break;
            }

            // An error in generating code names no line, so halve the batch until its cause is alone.
            if reasons.is_empty() && instances.len() > 1 {
                let second = instances.split_off(instances.len() / 2);
                let first = self.build(name, option, file, instances, outcome)?;
                return Ok([first, self.build(name, option, file, second, outcome)?].concat());
            } else if reasons.is_empty() {
                reasons.insert(0, messages.lines().next().unwrap_or("ptxas crashed"));
            }
            for (index, reason) in reasons.into_iter().rev() {
                let Instance { line, text, .. } = instances.remove(index);
                outcome.refused.push(Refusal { line, text, reason: reason.to_owned() });
            }
        }
        Ok(instances)
    }
}

/// The line and the reason in a message such as `ptxas a.ptx, line 7; error   : Unknown modifier`.
fn error(message: &str) -> Option<(usize, &str)> {
    let (line, rest) = message.split_once(", line ")?.1.split_once("; ")?;
    let (severity, reason) = rest.split_once(": ")?;
    matches!(severity.trim(), "error" | "fatal").then_some((line.parse().ok()?, reason))
}

/// The templates that ptxas refused and never accepted, on any of the targets that were added.
#[derive(Default)]
pub struct Tally {
    accepted: BTreeSet<(String, usize)>,
    refused: BTreeMap<(String, usize), String>,
}

impl Tally {
    pub fn add(&mut self, name: &str, outcome: &Outcome) {
        self.accepted.extend(outcome.accepted.iter().map(|&line| (name.to_owned(), line)));
        self.refused.extend(outcome.refused.iter().map(|it| ((name.to_owned(), it.line), it.reason.clone())));
    }

    pub fn never_accepted(&self) -> Vec<String> {
        let never = self.refused.iter().filter(|(template, _)| !self.accepted.contains(template));
        never.map(|((name, line), reason)| format!("{name}.txt:{line}: {reason}")).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_errors_with_a_line_are_refusals() {
        assert_eq!(error("ptxas a.ptx, line 7; error   : Unknown modifier '.x'"), Some((7, "Unknown modifier '.x'")));
        assert_eq!(error("ptxas a.ptx, line 7; warning : Deprecated"), None);
        assert_eq!(error("ptxas fatal   : Ptx assembly aborted due to errors"), None);
    }

    #[test]
    fn every_file_expands_fully_and_the_same_each_time() {
        for name in names().unwrap() {
            let file = read(&name).unwrap();
            for architecture in [70, 90, 103, 120] {
                let lines = || Module::new("", &file, &file.instances(architecture).unwrap()).unwrap().lines;
                let first = lines();
                assert_eq!(first.iter().find(|line| line.contains('$')), None, "{name}");
                assert!(first == lines(), "{name}");
            }
        }
    }
}
