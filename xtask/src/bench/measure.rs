//! The time and peak memory of a process, and the median of several runs.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use wait4::Wait4;
use xshell::Cmd;

#[derive(Clone, Copy)]
pub struct Cost {
    pub time: Duration,
    /// The kernel counts from before `exec`, so this is never below xtask's own few megabytes.
    pub peak_bytes: u64,
}

impl Cost {
    /// Fails if the command does, because a quick failure would read as speed.
    pub fn of(command: Cmd<'_>) -> Result<Self> {
        let line = command.to_string();
        let mut errors = tempfile::tempfile()?;
        let mut command = Command::from(command);
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(errors.try_clone()?);
        let start = Instant::now();
        let used = command.spawn().with_context(|| format!("cannot start `{line}`"))?.wait4()?;
        let time = start.elapsed();
        if !used.status.success() {
            let mut said = String::new();
            errors.rewind()?;
            errors.take(2000).read_to_string(&mut said)?;
            bail!("`{line}` ended with {}: {said}", used.status);
        }
        Ok(Self { time, peak_bytes: used.rusage.maxrss })
    }

    pub fn median(costs: &[Self]) -> Self {
        Self {
            time: median(costs.iter().map(|cost| cost.time)),
            peak_bytes: median(costs.iter().map(|cost| cost.peak_bytes)),
        }
    }
}

/// The commands take turns, so that a busy moment of the machine slows both.
pub fn side_by_side<'a>(runs: NonZeroUsize, commands: impl Fn() -> [Cmd<'a>; 2]) -> Result<[Cost; 2]> {
    let mut costs = [Vec::new(), Vec::new()];
    for _ in 0..runs.get() {
        for (command, costs) in commands().into_iter().zip(&mut costs) {
            costs.push(Cost::of(command)?);
        }
    }
    Ok(costs.map(|costs| Cost::median(&costs)))
}

pub fn median<T: Ord>(values: impl Iterator<Item = T>) -> T {
    let mut values: Vec<T> = values.collect();
    values.sort();
    values.swap_remove(values.len() / 2)
}

/// Reads the file once, so that whoever runs first does not pay for the disk.
pub fn cached(path: PathBuf) -> Result<PathBuf> {
    io::copy(&mut File::open(&path)?, &mut io::sink())?;
    Ok(path)
}
