//! Everything that CI checks, quickest first.

use anyhow::Result;
use xshell::{Shell, cmd};

use crate::dist::{self, Finish};
use crate::setup::{self, WASM_TARGET};

pub fn all(shell: &Shell) -> Result<()> {
    let (chromium, firefox) = (setup::browser(shell)?, setup::firefox(shell)?);
    setup::webkit(shell)?;
    lint(shell)?;
    // Alone, so that no other member turns on a dependency's `std` feature.
    let wasm = setup::wasm_compiler(shell)?;
    cmd!(wasm, "cargo build --locked --package fatlens-core --target {WASM_TARGET} --profile wasm").run()?;
    dist::build(shell, Finish::Optimised)?;
    cmd!(shell, "cargo test --locked --workspace")
        .env("FATLENS_CHROMIUM", chromium)
        .env("FATLENS_GECKODRIVER", firefox.driver)
        .envs(firefox.browser.map(|path| ("FATLENS_FIREFOX", path)))
        .run()?;
    crate::installs::check(shell)
}

pub fn lint(shell: &Shell) -> Result<()> {
    cmd!(shell, "cargo fmt --all --check").run()?;
    lint_scripts(shell)?;
    crate::python::lint(shell)?;
    cmd!(shell, "cargo clippy --locked --workspace --all-targets -- -D warnings").run()?;
    lint_fuzz_targets(shell)?;
    cmd!(shell, "cargo doc --locked --no-deps --package fatlens-core").env("RUSTDOCFLAGS", "-D warnings").run()?;
    let wasm = setup::wasm_compiler(shell)?;
    let packages = ["--package", "fatlens-web", "--package", "fatlens-worker", "--package", "fatlens-unpacker"];
    cmd!(wasm, "cargo clippy --locked {packages...} --all-targets --target {WASM_TARGET} -- -D warnings").run()?;
    Ok(())
}

/// Without libFuzzer, which is C++ and is needed only to link them.
fn lint_fuzz_targets(host: &Shell) -> Result<()> {
    let shell = host.clone();
    shell.set_var("CARGO_TARGET_DIR", setup::target_dir(host));
    shell.change_dir("fuzz");
    cmd!(shell, "cargo fmt --check").run()?;
    cmd!(shell, "cargo clippy --no-default-features -- -D warnings").run()?;
    Ok(())
}

fn lint_scripts(host: &Shell) -> Result<()> {
    let shell = setup::script_checkers(host)?;
    cmd!(shell, "oxlint --deny-warnings www cli/src").run()?;
    cmd!(shell, "tsc --project www/jsconfig.json").run()?;
    Ok(())
}
