//! Builds `dist/index.html`: Trunk compiles the parts, and `inline` makes one file of them.

use std::path::PathBuf;

use anyhow::Result;
use xshell::{Shell, cmd};

use crate::{inline, setup};

#[derive(Clone, Copy, PartialEq)]
pub enum Finish {
    Quick,
    /// Passed through wasm-opt.
    Optimised,
}

pub fn page(shell: &Shell) -> PathBuf {
    shell.current_dir().join("dist/index.html")
}

/// Returns the path of the page.
pub fn build(host: &Shell, finish: Finish) -> Result<PathBuf> {
    let shell = setup::page_tools(host)?;
    let parts = shell.create_dir(setup::target_dir(host).join("wasm/parts"))?;
    let release = (finish == Finish::Optimised).then_some("--release");
    // Trunk accepts only `true` or `false` here, where the convention allows anything.
    cmd!(shell, "trunk build --dist {parts} {release...}").env_remove("NO_COLOR").run()?;

    let page = inline::page(&parts, &shell.current_dir().join("www"))?;
    let path = self::page(host);
    shell.write_file(&path, &page)?;
    let gzipped = inline::gzip(page.as_bytes())?;
    eprintln!("{}: {} kB, {} kB gzipped", path.display(), page.len() / 1000, gzipped.len() / 1000);
    Ok(path)
}
