//! Shipped libraries and the vendors' tools, fetched on demand into `.tools` and never committed.

mod open_source;
mod packages;
mod tools;

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use sha2::{Digest, Sha256};
use xshell::{Shell, cmd};

pub use self::open_source::{FITTED, UNSEEN};
pub use self::packages::Package;
use self::packages::{PACKAGES, Platform, Source};
pub use self::tools::{Cuobjdump, Toolkit, cubloaty, cuobjdump, llvm, toolkit};
use crate::setup;

const LINUX_TAGS: [&str; 5] = ["2014", "_2_24", "_2_27", "_2_28", "_2_34"];

pub struct Fetched {
    /// The wheel or Debian package.
    pub archive: PathBuf,
    pub unpacked: PathBuf,
}

/// The packages whose names contain one of `names`, or all of them.
pub fn select(names: &[String]) -> Result<Vec<&'static Package>> {
    select_among(PACKAGES, names)
}

pub fn select_among(packages: &'static [Package], names: &[String]) -> Result<Vec<&'static Package>> {
    if let Some(name) = names.iter().find(|&name| !packages.iter().any(|package| package.name.contains(name))) {
        let known: Vec<_> = packages.iter().map(|package| package.name).collect();
        bail!("no package is named `{name}`; there are {}", known.join(", "));
    }
    let is_chosen = |package: &&Package| names.is_empty() || names.iter().any(|name| package.name.contains(name));
    Ok(packages.iter().filter(is_chosen).collect())
}

pub fn fitted(name: &str) -> Result<&'static Package> {
    FITTED.iter().find(|package| package.name == name).with_context(|| format!("{name} is not a fitted package"))
}

pub fn archive_of(shell: &Shell, package: &Package) -> Result<PathBuf> {
    archive(shell, package.name, package.source)
}

pub fn fetch(shell: &Shell, package: &Package) -> Result<Fetched> {
    fetch_from(shell, package.name, package.source)
}

/// A folder with each cubin of `package`, as `fatlens` extracts them. Others' libraries that it bundles are left out.
pub fn cubins(shell: &Shell, fatlens: &Path, package: &Package) -> Result<PathBuf> {
    fill_once(shell, home(shell, package.name).join("cubins"), |inside| {
        let (archive, scratch) = (archive_of(shell, package)?, shell.create_temp_dir()?);
        let own = scratch.path();
        cmd!(shell, "unzip -q {archive} -x *.libs/* -d {own}").ignore_stderr().run()?;
        // A few keep their own library among those. For the rest, unzip finds nothing and says so.
        let name = package.name;
        cmd!(shell, "unzip -q {archive} {name}.libs/lib{name}-* -d {own}").ignore_stderr().ignore_status().run()?;
        Ok(cmd!(inside, "{fatlens} extract {own} --kind cubin --out .").ignore_stdout().run()?)
    })
}

fn home(shell: &Shell, name: &str) -> PathBuf {
    setup::tools_dir(shell).join("corpus").join(name)
}

fn archive(shell: &Shell, name: &str, source: Source) -> Result<PathBuf> {
    let download = fill_once(shell, home(shell, name).join("download"), |shell| download(shell, source))?;
    shell.read_dir(&download)?.pop().with_context(|| format!("{} is empty", download.display()))
}

fn fetch_from(shell: &Shell, name: &str, source: Source) -> Result<Fetched> {
    let archive = archive(shell, name, source)?;
    let unpacked = fill_once(shell, home(shell, name).join("unpacked"), |shell| match source {
        Source::Wheel { .. } => Ok(cmd!(shell, "unzip -q {archive}").run()?),
        Source::Debian { .. } => Ok(cmd!(shell, "dpkg-deb --extract {archive} .").run()?),
    })?;
    Ok(Fetched { archive, unpacked })
}

/// The folder that holds NVIDIA's `cuda_occupancy.h`, whose licence lets it be used and not copied.
pub fn occupancy_header(shell: &Shell) -> Result<PathBuf> {
    let source = Source::Wheel { requirement: "nvidia-cuda-runtime==13.5.76", platform: Platform::Linux };
    let files = files_in(&fetch_from(shell, "cuda-runtime", source)?.unpacked)?;
    let header = files.iter().find(|file| file.ends_with("cuda_occupancy.h"));
    Ok(header.and_then(|header| header.parent()).context("the wheel has no cuda_occupancy.h")?.into())
}

/// Every regular file below `folder`, sorted. Links are left out, as they would count a library twice.
pub fn files_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        match entry.file_type()? {
            kind if kind.is_dir() => files.extend(files_in(&entry.path())?),
            kind if kind.is_file() => files.push(entry.path()),
            _ => {}
        }
    }
    files.sort();
    Ok(files)
}

/// The first of each set of files with the same bytes.
pub fn distinct(files: Vec<PathBuf>) -> Result<Vec<PathBuf>> {
    let (mut seen, mut kept) = (HashSet::new(), Vec::new());
    for file in files {
        kept.extend(seen.insert(Sha256::digest(fs::read(&file)?)).then_some(file));
    }
    Ok(kept)
}

/// 90 for an extracted cubin with a name like `0.1.sm_90a.cubin`.
pub fn target_of(cubin: &Path) -> Result<u16> {
    let name = cubin.to_string_lossy();
    let digits = name.rsplit("sm_").next().map(|rest| rest.trim_end_matches(|letter: char| !letter.is_ascii_digit()));
    digits.and_then(|digits| digits.parse().ok()).with_context(|| format!("{name} names no target"))
}

fn download(shell: &Shell, source: Source) -> Result<()> {
    match source {
        Source::Wheel { requirement, platform } => {
            let tags = match platform {
                Platform::Linux | Platform::LinuxPython312 => {
                    LINUX_TAGS.map(|tag| format!("manylinux{tag}_x86_64")).into()
                }
                Platform::Windows => vec!["win_amd64".to_owned()],
            };
            let tags = tags.iter().map(|tag| format!("--platform={tag}"));
            let python = if matches!(platform, Platform::LinuxPython312) { "3.12" } else { "3.11" };
            cmd!(
                shell,
                "pip download -q --no-deps --only-binary=:all: --python-version={python} {tags...} {requirement}"
            )
            .run()?;
        }
        Source::Debian { requirement } => {
            cmd!(shell, "apt-get download -qq {requirement}").run().context("this package is Debian 12's")?;
        }
    }
    Ok(())
}

/// Runs `fill` inside `folder` unless that exists. It gets its name last, so an interrupted run starts again.
pub fn fill_once(shell: &Shell, folder: PathBuf, fill: impl FnOnce(&Shell) -> Result<()>) -> Result<PathBuf> {
    if !folder.exists() {
        let unfinished = folder.with_extension("unfinished");
        shell.remove_path(&unfinished)?;
        let inside = shell.clone();
        inside.change_dir(shell.create_dir(&unfinished)?);
        fill(&inside)?;
        fs::rename(unfinished, &folder)?;
    }
    Ok(folder)
}
