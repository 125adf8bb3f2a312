//! Finds the tools that a task needs, and installs the missing ones under `.tools`.

use std::env::{self, consts::EXE_EXTENSION};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use xshell::{Shell, cmd};

pub const WASM_TARGET: &str = "wasm32-unknown-unknown";

const TRUNK_VERSION: &str = "0.21.14";
const CARGO_FUZZ_VERSION: &str = "0.13.2";
/// The wasm library works only with the compiler that built it, so conda-forge supplies both.
const CONDA_RUST: [&str; 2] = ["rust=1.96", "rust-std-wasm32-unknown-unknown=1.96"];
const SCRIPT_CHECKERS: [&str; 2] = ["typescript@5.9.3", "oxlint@1.16.0"];
const BROWSER_NAMES: [&str; 3] = ["chromium", "chromium-browser", "google-chrome"];

pub fn everything(shell: &Shell) -> Result<()> {
    page_tools(shell)?;
    script_checkers(shell)?;
    crate::python::tools(shell)?;
    firefox(shell)?;
    browser(shell).map(drop)
}

/// A shell whose `cargo` can build for wasm, in a target folder of its own.
pub fn wasm_compiler(host: &Shell) -> Result<Shell> {
    let shell = host.clone();
    shell.set_var("CARGO_TARGET_DIR", target_dir(host).join("wasm"));
    let conda_is_installed = tools_dir(host).join("rust/bin/rustc").exists();
    if has_wasm_library(&shell) || (!conda_is_installed && rustup_adds_wasm(&shell)) {
        return Ok(shell);
    }
    conda(&shell, "rust", &CONDA_RUST)
        .with_context(|| format!("install Rust's {WASM_TARGET} target, with rustup or conda"))?;
    // Set by the `cargo run` that started us, and naming the host's toolchain.
    shell.set_var("CARGO", tools_dir(host).join("rust/bin/cargo"));
    shell.set_var("LD_LIBRARY_PATH", "");
    Ok(shell)
}

/// A shell that can run `trunk build`.
pub fn page_tools(host: &Shell) -> Result<Shell> {
    let shell = wasm_compiler(host)?;
    prepend_path(&shell, &tools_dir(host).join("bin"))?;
    if !is_on_path(&shell, "trunk") && conda(&shell, "trunk", &["trunk=0.21", "binaryen"]).is_err() {
        let root = tools_dir(host);
        cmd!(host, "cargo install trunk --locked --version {TRUNK_VERSION} --root {root}").run()?;
    }
    cmd!(host, "cargo build --quiet --package xtask-bindgen").run()?;
    // Renamed afterwards, because rustc mistakes a crate of this name for an outdated wasm-bindgen.
    let programs = shell.create_dir(target_dir(host).join("wasm/bin"))?;
    let built = target_dir(host).join("debug/xtask-bindgen").with_extension(EXE_EXTENSION);
    shell.copy_file(built, programs.join("wasm-bindgen").with_extension(EXE_EXTENSION))?;
    prepend_path(&shell, &programs)?;
    // Trunk downloads wasm-opt where there is none.
    shell.set_var("TRUNK_OFFLINE", is_on_path(&shell, "wasm-opt").to_string());
    Ok(shell)
}

/// A shell that can run `tsc` and `oxlint`.
pub fn script_checkers(host: &Shell) -> Result<Shell> {
    let shell = host.clone();
    if !is_on_path(&shell, "npm") {
        conda(&shell, "node", &["nodejs"]).context("install Node.js, to check the scripts")?;
    }
    let prefix = tools_dir(host).join("npm");
    let programs = prefix.join("node_modules/.bin");
    if !programs.join("oxlint").exists() {
        cmd!(shell, "npm install --no-audit --no-fund --prefix {prefix} {SCRIPT_CHECKERS...}").run()?;
    }
    prepend_path(&shell, &programs)?;
    Ok(shell)
}

/// A shell that can run `cargo fuzz`.
pub fn fuzzer(host: &Shell) -> Result<Shell> {
    let (shell, root) = (host.clone(), tools_dir(host));
    prepend_path(&shell, &root.join("bin"))?;
    if !is_on_path(&shell, "cargo-fuzz") {
        cmd!(shell, "cargo install cargo-fuzz --locked --version {CARGO_FUZZ_VERSION} --root {root}").run()?;
    }
    Ok(shell)
}

/// The path of Chromium, once it and its driver are installed.
pub fn browser(shell: &Shell) -> Result<PathBuf> {
    let find = || {
        which::which("chromedriver").ok()?;
        let chosen = env::var_os("FATLENS_CHROMIUM").map(PathBuf::from);
        chosen.or_else(|| BROWSER_NAMES.iter().find_map(|name| which::which(name).ok()))
    };
    if find().is_none() {
        install_if_root(shell, &["chromium", "chromium-driver"])?;
    }
    find().context(
        "the browser tests need Chromium and chromedriver on PATH \
         (Debian: `sudo apt-get install chromium chromium-driver`); \
         FATLENS_CHROMIUM names a browser installed elsewhere",
    )
}

/// WebKit is tested on Linux only.
pub fn webkit(shell: &Shell) -> Result<()> {
    let is_there =
        || !cfg!(target_os = "linux") || ["WebKitWebDriver", "Xvfb"].iter().all(|name| which::which(name).is_ok());
    if !is_there() {
        install_if_root(shell, &["webkit2gtk-driver", "xvfb"])?;
    }
    is_there().then_some(()).context(
        "the browser tests need WebKitWebDriver and Xvfb (Debian: `sudo apt-get install webkit2gtk-driver xvfb`)",
    )
}

pub fn install_if_root(shell: &Shell, packages: &[&str]) -> Result<()> {
    if is_on_path(shell, "apt-get") && cmd!(shell, "id -u").quiet().read().is_ok_and(|id| id == "0") {
        cmd!(shell, "apt-get update -qq").run()?;
        cmd!(shell, "apt-get install -qq -y --no-install-recommends {packages...}")
            .env("DEBIAN_FRONTEND", "noninteractive")
            .run()?;
    }
    Ok(())
}

pub struct Firefox {
    /// Where the driver would not find it.
    pub browser: Option<PathBuf>,
    pub driver: PathBuf,
}

/// The machine's own, or else conda-forge's.
pub fn firefox(host: &Shell) -> Result<Firefox> {
    if let Ok(driver) = which::which("geckodriver") {
        return Ok(Firefox { browser: env::var_os("FATLENS_FIREFOX").map(PathBuf::from), driver });
    }
    conda(&host.clone(), "firefox", &["firefox", "geckodriver"])
        .context("the privacy tests need Firefox and geckodriver on PATH, or a conda client to install them")?;
    let programs = tools_dir(host).join("firefox/bin");
    Ok(Firefox { browser: Some(programs.join("FirefoxApp/firefox")), driver: programs.join("geckodriver") })
}

pub fn release_command(shell: &Shell) -> Result<PathBuf> {
    cmd!(shell, "cargo build --quiet --release --package fatlens").run()?;
    Ok(target_dir(shell).join("release/fatlens"))
}

pub fn target_dir(shell: &Shell) -> PathBuf {
    shell.current_dir().join(env::var_os("CARGO_TARGET_DIR").unwrap_or_else(|| "target".into()))
}

/// Links are resolved, so that checkouts can share one folder: conda records absolute paths.
pub fn tools_dir(shell: &Shell) -> PathBuf {
    let tools = shell.current_dir().join(".tools");
    tools.read_link().map_or(tools, |target| shell.current_dir().join(target))
}

fn has_wasm_library(shell: &Shell) -> bool {
    let library = cmd!(shell, "rustc --print target-libdir --target {WASM_TARGET}").quiet().read();
    library.is_ok_and(|path| Path::new(&path).exists())
}

fn rustup_adds_wasm(shell: &Shell) -> bool {
    cmd!(shell, "rustup target add {WASM_TARGET}").ignore_stderr().run().is_ok()
}

/// Installs `packages` from conda-forge in `.tools/name` unless they are there, and puts them on PATH.
pub fn conda(shell: &Shell, name: &str, packages: &[&str]) -> Result<()> {
    let prefix = tools_dir(shell).join(name);
    let programs = prefix.join("bin");
    if !programs.exists() {
        let clients = ["micromamba", "mamba", "conda"];
        let Some(client) = clients.into_iter().find(|client| is_on_path(shell, client)) else {
            bail!("none of {} is on PATH", clients.join(", "));
        };
        cmd!(shell, "{client} create -q -y -p {prefix} --override-channels -c conda-forge {packages...}").run()?;
    }
    prepend_path(shell, &programs)
}

pub fn is_on_path(shell: &Shell, program: &str) -> bool {
    which::which_in(program, shell.var_os("PATH"), shell.current_dir()).is_ok()
}

pub fn prepend_path(shell: &Shell, folder: &Path) -> Result<()> {
    let path = shell.var_os("PATH").unwrap_or_default();
    let folders = [folder.to_owned()].into_iter().chain(env::split_paths(&path));
    shell.set_var("PATH", env::join_paths(folders)?);
    Ok(())
}
