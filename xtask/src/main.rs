//! Sets up, builds, serves and tests fatlens. Each task first installs what it lacks.

mod bench;
mod checks;
mod compare;
mod corpus;
mod dist;
mod fuzz;
mod inline;
mod installs;
mod python;
mod serve;
mod setup;
mod tables;

use std::path::Path;

use clap::Parser;
use xshell::Shell;

use crate::dist::Finish;

#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Install what the build and the tests need, under `.tools`
    Setup,
    /// Build the page as one file, `dist/index.html`
    Dist {
        /// Skip wasm-opt: quicker, with a larger page
        #[arg(long)]
        dev: bool,
    },
    /// Build the Python wheel into `dist`, with the command and the page in it
    Wheel {
        /// Skip optimising: quicker, with a slower and larger wheel
        #[arg(long)]
        dev: bool,
    },
    /// Build the page and serve it on localhost
    Serve {
        /// Skip wasm-opt: quicker, with a larger page
        #[arg(long)]
        dev: bool,
        #[arg(long, default_value_t = 8080)]
        port: u16,
    },
    /// Check formatting and lints, for the host, wasm, the scripts and Python
    Lint,
    /// Install the command from git, its packaged crates and its wheel, and try each (after `dist`)
    Installs,
    /// Run everything that CI runs
    Test,
    /// Fuzz the parsers, starting from the samples (needs a C++ compiler)
    Fuzz(fuzz::Options),
    /// Time the command and the page beside cuobjdump and other peers (downloads 1 GB)
    Bench(bench::Options),
    /// Compare every figure with NVIDIA's and LLVM's tools on shipped libraries (downloads 1.3 GB)
    Compare {
        /// Only the packages whose names contain one of these; or only `occupancy` or `code`; or `sweep` and some AMD targets; or
        /// `sass` and some of the packages that its tables were not fitted to
        names: Vec<String>,
    },
    /// Write a decoder's tables again, from what the vendor's tools print
    Tables {
        /// `sass` (downloads 2 GB, and needs 20 GB of disk); or some AMD generations, such as `gfx9`; or none for all of those
        #[arg(allow_hyphen_values = true)]
        names: Vec<String>,
    },
}

fn main() -> anyhow::Result<()> {
    let shell = Shell::new()?;
    shell.change_dir(Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name(""));
    let finish = |dev| if dev { Finish::Quick } else { Finish::Optimised };
    match Task::parse() {
        Task::Setup => setup::everything(&shell),
        Task::Dist { dev } => dist::build(&shell, finish(dev)).map(drop),
        Task::Serve { dev, port } => serve::forever(&dist::build(&shell, finish(dev))?, port),
        Task::Wheel { dev } => {
            python::wheel(&shell, &dist::build(&shell, finish(dev))?, finish(dev), Path::new("dist"))
                .map(|wheel| println!("{}", wheel.display()))
        }
        Task::Lint => checks::lint(&shell),
        Task::Installs => installs::check(&shell),
        Task::Test => checks::all(&shell),
        Task::Fuzz(options) => fuzz::run(&shell, &options),
        Task::Bench(options) => bench::run(&shell, &options),
        Task::Compare { names } => compare::run(&shell, &names),
        Task::Tables { names } => tables::write(&shell, &names),
    }
}
