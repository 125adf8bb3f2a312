mod listing;
mod select;
use anyhow::Result;
use clap::Parser;
use std::{fs, path::PathBuf};
#[derive(Parser)]
struct Options {
    #[command(flatten)]
    nvdisasm: listing::Nvdisasm,
    folders: Vec<PathBuf>,
}
fn main() -> Result<()> {
    let options = Options::parse();
    let mut known = hashbrown::HashSet::new();
    for folder in &options.folders {
        let kept = folder.with_extension("listed");
        if !kept.exists() {
            let cubins: Vec<_> = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<Result<_>>()?;
            let kernels = select::by_patterns(&cubins, &known)?;
            let words: usize = kernels.iter().map(|kernel| kernel.code.len() / 16).sum();
            println!("{}: listing {} kernels, {words} words", folder.display(), kernels.len());
            fs::write(&kept, options.nvdisasm.list(&kernels)?)?;
        }
        known.extend(
            listing::samples(&fs::read_to_string(kept)?).flat_map(|one| select::patterns(one.target, one.word)),
        );
    }
    Ok(())
}
