//! Installs the command in the ways that users do, and runs it away from the checkout.

use std::fs::File;
use std::path::Path;

use anyhow::{Result, ensure};
use flate2::read::GzDecoder;
use xshell::{Shell, cmd};

use crate::dist::Finish;
use crate::{python, setup};

const VERSION: &str = env!("CARGO_PKG_VERSION");
/// The crates of this workspace that the command needs.
const LIBRARIES: [&str; 5] = ["fatlens-isa", "fatlens-amdgpu", "fatlens-sass", "fatlens-core", "fatlens-native"];
const KERNEL: &str = ".version 8.0\n.target sm_80\n.entry scale(.param .f64 by) { ret; }\n";

pub fn check(host: &Shell) -> Result<()> {
    // A new path each time: packaged files all have one date, so cargo would take an earlier build for fresh.
    let (checkout, target, away) = (host.current_dir(), setup::target_dir(host), tempfile::tempdir()?);
    let shell = host.clone();
    shell.change_dir(away.path());
    // As in the checkout, whose dependencies are then not built again.
    shell.set_var("CARGO_TARGET_DIR", &target);
    shell.set_var("CARGO_PROFILE_DEV_DEBUG", "line-tables-only");

    // A repository of the files as they are now, committed or not.
    cmd!(shell, "git init --quiet --bare source").run()?;
    let git = ["--git-dir=source", "-c", "user.name=xtask", "-c", "user.email=", "-c", "commit.gpgsign=false"];
    cmd!(shell, "git {git...} --work-tree={checkout} add --all").run()?;
    cmd!(shell, "git {git...} --work-tree={checkout} commit --quiet --message=Source").run()?;
    let url = format!("file://{}", away.path().join("source").display());
    cmd!(shell, "cargo install --quiet --debug --locked --root from-git --git {url} fatlens").run()?;
    try_out(&shell, "from-git")?;

    let wheel = python::wheel(host, &checkout.join("dist/index.html"), Finish::Quick, away.path())?;
    let programs = python::install_and_test(&shell, &checkout, &wheel.to_string_lossy())?;
    let has_page = "import importlib.resources as r; assert r.files('fatlens').joinpath('index.html').is_file()";
    cmd!(shell, "{programs}/python -c {has_page}").run()?;
    python::install_and_test(&shell, &checkout, &format!("git+{url}"))?;

    let packages = LIBRARIES.into_iter().chain(["fatlens"]);
    let chosen = packages.clone().map(|name| format!("--package={name}"));
    cmd!(host, "cargo package --quiet --locked --allow-dirty --no-verify {chosen...}").run()?;
    for name in packages {
        let package = File::open(target.join(format!("package/{name}-{VERSION}.crate")))?;
        tar::Archive::new(GzDecoder::new(package)).unpack(away.path())?;
    }
    let patches = LIBRARIES.map(|name| format!("--config=patch.crates-io.{name}.path='{name}-{VERSION}'"));
    cmd!(shell, "cargo install --quiet --debug --locked --root from-crates --path fatlens-{VERSION} {patches...}")
        .run()?;
    try_out(&shell, "from-crates")
}

fn try_out(shell: &Shell, root: impl AsRef<Path>) -> Result<()> {
    let fatlens = shell.current_dir().join(root).join("bin/fatlens");
    shell.write_file("scale.ptx", KERNEL)?;
    let listed = cmd!(shell, "{fatlens} kernels scale.ptx --csv --fields name,target,parameter_bytes").read()?;
    ensure!(listed.lines().last() == Some("scale,sm_80,8"), "{} printed {listed}", fatlens.display());
    Ok(())
}
