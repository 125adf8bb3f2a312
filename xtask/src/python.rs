//! The Python package: its wheel, its lints, and its tests once it is installed.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use xshell::{Shell, cmd};

use crate::dist::Finish;
use crate::setup;

const TOOLS: [&str; 3] = ["maturin>=1.9,<2", "mypy==1.18.2", "ruff==0.14.4"];
const PROGRAMS: &str = if cfg!(windows) { "Scripts" } else { "bin" };
const PYTHON: &str = if cfg!(windows) { "python" } else { "python3" };

/// A shell that can run maturin, mypy and ruff.
pub fn tools(host: &Shell) -> Result<Shell> {
    let (shell, environment) = (host.clone(), setup::tools_dir(host).join("python"));
    let programs = environment.join(PROGRAMS);
    setup::prepend_path(&shell, &programs)?;
    if !programs.join("ruff").with_extension(std::env::consts::EXE_EXTENSION).exists() {
        cmd!(host, "{PYTHON} -m venv {environment}").run().context("the Python package needs Python 3.10 or later")?;
        cmd!(host, "{programs}/pip install --quiet {TOOLS...}").run()?;
    }
    Ok(shell)
}

pub fn lint(host: &Shell) -> Result<()> {
    let (shell, cache) = (tools(host)?, setup::target_dir(host).join("mypy"));
    cmd!(shell, "ruff format --no-cache --check").run()?;
    cmd!(shell, "ruff check --no-cache").run()?;
    Ok(cmd!(shell, "mypy --cache-dir {cache}").run()?)
}

pub fn wheel(host: &Shell, page: &Path, finish: Finish, out: &Path) -> Result<PathBuf> {
    let (shell, inside, built) = (tools(host)?, "python/fatlens/index.html", host.create_temp_dir()?);
    let (release, folder) = ((finish == Finish::Optimised).then_some("--release"), built.path());
    shell.copy_file(page, inside)?;
    let outcome = cmd!(shell, "maturin build --quiet {release...} --out {folder}").run();
    shell.remove_path(inside)?;
    outcome?;
    let wheel = shell.read_dir(folder)?.pop().context("maturin made no wheel")?;
    let kept = shell.create_dir(out)?.join(wheel.file_name().unwrap_or_default());
    shell.copy_file(wheel, &kept)?;
    Ok(kept)
}

/// Installs `requirement` in a new environment below the shell's folder, and runs the package's tests there.
pub fn install_and_test(shell: &Shell, checkout: &Path, requirement: &str) -> Result<PathBuf> {
    let environment = shell.current_dir().join("environment");
    let programs = environment.join(PROGRAMS);
    cmd!(shell, "{PYTHON} -m venv --clear {environment}").run()?;
    cmd!(shell, "{programs}/pip install --quiet {requirement}").env("MATURIN_PEP517_ARGS", "--profile dev").run()?;
    cmd!(shell, "{programs}/python -B -m unittest discover --start-directory {checkout}/python/tests").run()?;
    Ok(programs)
}
