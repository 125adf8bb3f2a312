//! Which files are read, and how.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::Args;
use fatlens_core::frontend::{Analysis, Digest, Limit, Limits};
use fatlens_native::Reader;
use strum::VariantNames;

#[derive(Args)]
pub struct Reading {
    /// A binary or a saved report; or several files, or a folder. - is standard input
    #[arg(value_name = "FILE", required = true)]
    pub paths: Vec<PathBuf>,

    /// Exit with 3 if anything that was asked for could not be read
    #[arg(long, help_heading = "Reading")]
    pub strict: bool,

    /// Fail unless the file has this digest
    #[arg(long, value_name = "HEX", help_heading = "Reading")]
    pub expected_sha256: Option<Digest>,

    #[command(flatten)]
    pub effort: Effort,
}

// What a read may use.
#[derive(Args)]
pub struct Effort {
    /// Threads to read with [default: one for each core, up to 16]
    #[arg(long, short, value_name = "N", help_heading = "Reading")]
    jobs: Option<NonZeroUsize>,

    #[arg(long = "max", value_name = "LIMIT=VALUE", help = ceiling_help(), help_heading = "Reading")]
    ceilings: Vec<Ceiling>,
}

#[derive(Args)]
pub struct Depth {
    /// Only list the images, or read their kernels too
    #[arg(long, default_value_t, value_parser = super::named::<Analysis>(), help_heading = "Reading")]
    pub analysis: Analysis,
}

#[derive(Clone)]
struct Ceiling {
    limit: Limit,
    value: u64,
}

impl Effort {
    pub fn threads(&self) -> usize {
        Reader::threads_for(self.jobs)
    }

    pub fn reader(&self) -> Reader {
        let mut limits = Limits::default();
        self.ceilings.iter().for_each(|ceiling| *ceiling.limit.slot(&mut limits) = ceiling.value);
        Reader { threads: self.threads(), limits, watch: crate::paint::progress::line }
    }
}

fn ceiling_help() -> String {
    format!("Raise or lower a limit: {}", Limit::VARIANTS.join(", "))
}

impl std::str::FromStr for Ceiling {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (name, value) = text.split_once('=').ok_or("write it as LIMIT=VALUE, such as kernels=5000000")?;
        Ok(Self {
            limit: name.parse().map_err(|_| format!("choose a limit from {}", Limit::VARIANTS.join(", ")))?,
            value: value.parse().map_err(|_| "the value must be a whole number")?,
        })
    }
}
