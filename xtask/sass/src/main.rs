//! Fits the SASS decoder's tables to listings of compiled code. `cargo xtask tables sass` gathers the code and runs this.

mod choices;
mod fit;
mod form;
mod holes;
mod listing;
mod places;
mod select;
mod table;
mod text;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::Parser;
use fatlens_sass::fitting::{FAMILIES, Family};
use hashbrown::HashSet;

use crate::listing::{Nvdisasm, Sample, samples};
use crate::select::Kernel;
use crate::table::Decoders;

const TABLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../isa/sass/tables");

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
    /// Where to keep the listing of the kernels that a first fit could not read
    #[arg(long)]
    rest: Option<PathBuf>,
    /// Folders of cubins. What is listed of each is kept beside it
    folders: Vec<PathBuf>,
}

fn main() -> Result<()> {
    let options = Options::parse();
    let (mut known, mut listings) = (HashSet::new(), Vec::new());
    for folder in &options.folders {
        let listing =
            options.listed(&folder.with_extension("listed"), || select::by_patterns(&cubins(folder)?, &known))?;
        known.extend(samples(&listing).flat_map(|sample| select::patterns(sample.target, sample.word)));
        listings.push(listing);
    }
    if let Some(kept) = &options.rest {
        listings.push(options.listed(kept, || unread(&options, &listings))?);
    }

    let tried = if options.trial { listings.split_off(listings.len().saturating_sub(1)) } else { Vec::new() };
    for family in options.families() {
        let (name, fitted) = (format!("sm_{}", family.targets[0]), of_family(family, &listings));
        let table = table::fit(family, &fitted)?;
        let score =
            Decoders::new(family, &table)?.score(if options.trial { of_family(family, &tried) } else { fitted });
        println!("{name}: {}", score.summary());
        if !options.trial {
            fs::write(format!("{TABLES}/{name}.txt"), table)?;
            ensure!(score.different.is_empty(), "the table of {name} misreads words that it was fitted to");
        }
    }
    Ok(())
}

impl Options {
    fn families(&self) -> impl Iterator<Item = &'static Family> {
        FAMILIES.iter().filter(|family| self.family.is_none_or(|target| family.targets.contains(&target)))
    }

    /// The listing that is `kept`, or else that of the kernels which `select` gives.
    fn listed(&self, kept: &Path, select: impl FnOnce() -> Result<Vec<Kernel>>) -> Result<String> {
        if !kept.exists() {
            let kernels = select()?;
            let words: usize = kernels.iter().map(|kernel| select::words(&kernel.code).count()).sum();
            println!("{}: {} kernels with {words} words", kept.display(), kernels.len());
            fs::write(kept, self.nvdisasm.list(&kernels)?)?;
        }
        Ok(fs::read_to_string(kept)?)
    }
}

fn cubins(folder: &Path) -> Result<Vec<PathBuf>> {
    fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect()
}

fn of_family<'a>(family: &Family, listings: &'a [String]) -> Vec<Sample<'a>> {
    let mut seen = HashSet::new();
    let own = listings.iter().flat_map(|listing| samples(listing)).filter(|one| family.targets.contains(&one.target));
    own.filter(|one| seen.insert((one.target, one.word.printed(), one.text))).collect()
}

/// Kernels with words that tables fitted to `listings` do not know.
fn unread(options: &Options, listings: &[String]) -> Result<Vec<Kernel>> {
    let fitted = |family| Decoders::new(family, &table::fit(family, &of_family(family, listings))?);
    let families: Vec<Decoders> = FAMILIES.iter().map(fitted).collect::<Result<_>>()?;
    let all = options.folders.iter().map(|folder| cubins(folder)).collect::<Result<Vec<_>>>()?.concat();
    select::by_unknown_words(&all, |target| families.iter().find_map(|family| family.of(target)))
}
