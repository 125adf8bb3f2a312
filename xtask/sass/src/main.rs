//! Fits the SASS decoder's tables to listings of compiled code. `cargo xtask tables sass` gathers the code and runs this.

mod choices;
mod draft;
mod fit;
mod form;
mod habits;
mod holes;
mod listing;
mod order;
mod places;
mod select;
mod table;
#[cfg(test)]
mod tests;
mod text;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::Parser;
use fatlens_sass::fitting::{FAMILIES, Family};
use hashbrown::HashSet;
use walkdir::WalkDir;

use crate::listing::{Nvdisasm, Sample};
use crate::select::Kernel;
use crate::table::Decoders;

const TABLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../isa/sass/tables");
const ROUNDS: usize = 2;

#[derive(Parser)]
struct Options {
    #[command(flatten)]
    nvdisasm: Nvdisasm,
    /// Write nothing: fit to all but the last folder, and tell how the new words of that one are read
    #[arg(long)]
    trial: bool,
    /// Only the family of this target
    #[arg(long)]
    family: Option<u16>,
    /// Where to keep the listings of the kernels that the first fits could not read. Without it there is one fit
    #[arg(long)]
    rounds_in: Option<PathBuf>,
    /// Folders of cubins. What is listed of each is kept beside it
    folders: Vec<PathBuf>,
}

fn main() -> Result<()> {
    let options = Options::parse();
    let (mut known, mut samples, mut tried) = (HashSet::new(), Vec::new(), Vec::new());
    for folder in &options.folders {
        known.extend(tried.iter().flat_map(|sample: &Sample<'_>| select::patterns(sample.target, sample.word)));
        samples.append(&mut tried);
        tried = options.listed(&folder.with_extension("listed"), || select::by_patterns(&cubins(folder)?, &known))?;
    }
    if !options.trial {
        samples.append(&mut tried);
    }
    for folder in options.rounds_in.iter().filter(|_| !options.trial) {
        for round in 1..=ROUNDS {
            samples.extend(options.listed(&folder.join(format!("{round}.listed")), || unread(&options, &samples))?);
        }
    }

    for family in options.families() {
        let (name, fitted) = (format!("sm_{}", family.targets[0]), of_family(family, &samples));
        let table = table::fit(family, &fitted)?;
        let score =
            Decoders::new(family, &table)?.score(if options.trial { of_family(family, &tried) } else { fitted });
        println!("{name}: {}", score.summary());
        if !options.trial {
            ensure!(score.different.is_empty(), "the table of {name} misreads words that it was fitted to");
            fs::write(format!("{TABLES}/{name}.txt"), table)?;
        }
    }
    Ok(())
}

impl Options {
    fn families(&self) -> impl Iterator<Item = &'static Family> {
        FAMILIES.iter().filter(|family| self.family.is_none_or(|target| family.targets.contains(&target)))
    }

    /// The samples that are `kept`, or else those of the kernels which `select` gives.
    fn listed(&self, kept: &Path, select: impl FnOnce() -> Result<Vec<Kernel>>) -> Result<Vec<Sample<'static>>> {
        if !kept.exists() {
            let kernels = select()?;
            let words: usize = kernels.iter().map(|kernel| select::words(&kernel.code).count()).sum();
            println!("{}: {} kernels with {words} words", kept.display(), kernels.len());
            fs::write(kept, self.nvdisasm.list(&kernels)?)?;
        }
        Ok(listing::samples(fs::read_to_string(kept)?.leak()).collect())
    }
}

fn cubins(folder: &Path) -> Result<Vec<PathBuf>> {
    let paths = WalkDir::new(folder).into_iter().map(|entry| Ok(entry?.into_path())).collect::<Result<Vec<_>>>()?;
    Ok(paths.into_iter().filter(|path| path.extension().is_some_and(|extension| extension == "cubin")).collect())
}

fn of_family<'a>(family: &Family, samples: &[Sample<'a>]) -> Vec<Sample<'a>> {
    samples.iter().copied().filter(|sample| family.targets.contains(&sample.target)).collect()
}

/// Kernels with words that tables fitted to `samples` do not know.
fn unread(options: &Options, samples: &[Sample<'_>]) -> Result<Vec<Kernel>> {
    let fitted = |family| Decoders::new(family, &table::fit(family, &of_family(family, samples))?);
    let families: Vec<Decoders> = FAMILIES.iter().map(fitted).collect::<Result<_>>()?;
    let all = options.folders.iter().map(|folder| cubins(folder)).collect::<Result<Vec<_>>>()?.concat();
    select::by_unknown_words(&all, |target| families.iter().find_map(|family| family.of(target)))
}
