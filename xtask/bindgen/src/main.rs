//! The part of the `wasm-bindgen` command that Trunk calls.
//!
//! It builds in a tenth of the time of the whole command, needs no download beyond crates, and
//! shares `Cargo.lock` with the page, so their versions cannot drift apart.

use std::path::PathBuf;

use clap::Parser;
use wasm_bindgen_cli_support::Bindgen;

#[derive(Parser)]
#[command(name = "wasm-bindgen", version = wasm_bindgen_shared::version().leak() as &str)]
struct Arguments {
    input: PathBuf,
    #[arg(long)]
    out_dir: PathBuf,
    #[arg(long)]
    out_name: String,
    #[arg(long, value_parser = ["no-modules"])]
    target: String,
    #[arg(long)]
    no_typescript: bool,
}

fn main() -> anyhow::Result<()> {
    let arguments = Arguments::parse();
    Bindgen::new()
        .input_path(arguments.input)
        .out_name(&arguments.out_name)
        .no_modules(true)?
        .typescript(!arguments.no_typescript)
        .generate(arguments.out_dir)
}
