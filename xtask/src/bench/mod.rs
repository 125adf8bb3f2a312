//! Measures fatlens beside its peers. A missed target is a finding, and never a failure.

mod bombs;
mod command;
mod floor;
mod grep;
mod measure;
mod page;
mod scaling;
mod table;

use std::num::NonZeroUsize;
use std::path::{self, PathBuf};
use std::{env, thread};

use anyhow::{Context, Result};
use clap::{Args, ValueEnum};
use xshell::{Shell, cmd};

use crate::{corpus, dist, setup};

#[derive(Args)]
pub struct Options {
    /// Only these
    names: Vec<Benchmark>,
    /// Each figure is the median of this many runs
    #[arg(long, default_value = "5")]
    runs: NonZeroUsize,
    /// Measure this `fatlens` instead of building one
    #[arg(long, value_name = "PATH")]
    command: Option<PathBuf>,
    /// Measure this `index.html` instead of building one
    #[arg(long, value_name = "PATH")]
    page: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Benchmark {
    /// `kernels` on cuBLAS, against cuobjdump
    Cublas,
    /// `kernels` on cuBLASLt, against cuobjdump
    Cublaslt,
    /// `kernels` on NCCL, against cuobjdump
    Nccl,
    /// `kernels` on cuBLAS, cuBLASLt and PyTorch's wheel, against only decoding them
    Floor,
    /// `objects` on cuBLASLt, against cuobjdump
    Inventory,
    /// `size` on cuBLAS, against cubloaty
    Size,
    /// `kernels` on rocSPARSE, against cat
    Rocsparse,
    /// `disasm` on rocRAND's code objects, against llvm-objdump
    Disasm,
    /// `disasm` on sm_90 code of PyTorch and bitsandbytes, against cuobjdump
    Sass,
    /// `grep` over PyTorch's sm_90 code, in the command and in the page
    Grep,
    /// The page on cuBLAS and cuBLASLt, and its code viewer
    Page,
    /// The page on the cuBLAS wheel, with sorting and filtering; implies `page`
    Wheel,
    /// The page on rocSPARSE's largest kernel
    Kernel,
    /// The size of the page
    Download,
    /// Files that ask for too much, under a 2 GB memory cap
    Bombs,
    /// Generated inputs, of one and of ten times the size
    Scaling,
}

#[derive(Clone, Copy)]
struct Library {
    package: &'static str,
    file_name: &'static str,
    title: &'static str,
}

const BITSANDBYTES: Library =
    Library { package: "bitsandbytes-linux", file_name: "libbitsandbytes_cuda130.so", title: "bitsandbytes" };
const CUBLAS: Library = Library { package: "cublas", file_name: "libcublas.so.12", title: "cuBLAS" };
const CUBLASLT: Library = Library { package: "cublas", file_name: "libcublasLt.so.12", title: "cuBLASLt" };
const NCCL: Library = Library { package: "nccl", file_name: "libnccl.so.2", title: "NCCL" };
const ROCSPARSE: Library = Library { package: "rocsparse", file_name: "librocsparse.so.0.1", title: "rocSPARSE" };
const ROCRAND: Library = Library { package: "rocrand", file_name: "librocrand.so.1.1", title: "rocRAND" };

struct Bench<'a> {
    shell: &'a Shell,
    runs: NonZeroUsize,
    fatlens: PathBuf,
}

pub fn run(shell: &Shell, options: &Options) -> Result<()> {
    let wants = |benchmark| options.names.is_empty() || options.names.contains(&benchmark);
    // Everything is built first, so that no compiler empties the cache between runs.
    let fatlens =
        options.command.as_ref().map_or_else(|| setup::release_command(shell), |path| Ok(path::absolute(path)?))?;
    let page = match &options.page {
        _ if ![Benchmark::Grep, Benchmark::Page, Benchmark::Wheel, Benchmark::Kernel, Benchmark::Download]
            .into_iter()
            .any(wants) =>
        {
            None
        }
        Some(path) => Some(path::absolute(path)?),
        None => {
            // Packing it here would raise the least peak memory that a child can be seen to have.
            let xtask = env::current_exe()?;
            cmd!(shell, "{xtask} dist").quiet().run()?;
            Some(dist::page(shell))
        }
    };
    let bench = Bench { shell, runs: options.runs, fatlens };

    println!("Median of {}, warm cache, {} cores.", options.runs, thread::available_parallelism()?);
    if options.names != [Benchmark::Scaling] {
        println!("\n{}", table::HEADING);
    }
    for &benchmark in Benchmark::value_variants().iter().filter(|&&benchmark| wants(benchmark)) {
        let page = || page.as_deref().context("the page was not built");
        let rows = match benchmark {
            Benchmark::Cublas => command::kernels(&bench, CUBLAS, 3.0, Some(0.1))?,
            Benchmark::Cublaslt => command::kernels(&bench, CUBLASLT, 1.5, Some(0.1))?,
            Benchmark::Nccl => command::kernels(&bench, NCCL, 1.5, None)?,
            Benchmark::Floor => floor::run(&bench)?,
            Benchmark::Inventory => command::inventory(&bench)?,
            Benchmark::Size => command::size(&bench)?,
            Benchmark::Rocsparse => command::rocsparse(&bench)?,
            Benchmark::Disasm => command::disasm(&bench)?,
            Benchmark::Sass => command::sass(&bench)?,
            Benchmark::Grep => grep::run(&bench, page()?)?,
            Benchmark::Page if wants(Benchmark::Wheel) => continue,
            Benchmark::Page => page::libraries(&bench, page()?)?,
            Benchmark::Wheel => page::libraries_and_wheel(&bench, page()?)?,
            Benchmark::Kernel => page::machine_code(&bench, page()?)?,
            Benchmark::Download => page::download(page()?)?,
            Benchmark::Bombs => bombs::run(&bench)?,
            Benchmark::Scaling => return scaling::print(&bench),
        };
        rows.iter().for_each(|row| println!("{row}"));
    }
    Ok(())
}

impl Bench<'_> {
    fn fetch(&self, library: Library) -> Result<corpus::Fetched> {
        let packages = corpus::select(&[library.package.into()])?;
        corpus::fetch(self.shell, packages[0])
    }

    fn path(&self, library: Library) -> Result<PathBuf> {
        let files = corpus::files_in(&self.fetch(library)?.unpacked)?;
        let found = files.into_iter().find(|file| file.ends_with(library.file_name));
        measure::cached(found.with_context(|| format!("{} has no {}", library.package, library.file_name))?)
    }

    /// Builds one of the programs in `tests/bench`, which are there to share the tests' browser and builders.
    fn test_program(&self, name: &str) -> Result<PathBuf> {
        cmd!(self.shell, "cargo build --quiet --package fatlens-tests --example {name}").quiet().run()?;
        Ok(setup::target_dir(self.shell).join("debug/examples").join(name))
    }
}
