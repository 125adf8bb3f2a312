//! `fatlens descriptor`.

use std::io;

use clap::Args;
use fatlens_core::frontend::{DecodedDescriptor, DescriptorField, KernelRef, Options};
use serde::Serialize;

use crate::arguments::{Reading, RowFilters};
use crate::exit::Done;
use crate::paint::output::Screen;
use crate::paint::{self, style};

pub const EXAMPLES: &str = "Examples:
  fatlens descriptor librocrand.so --name '*philox*' --target gfx90a
  fatlens descriptor kernel.hsaco --json";

#[derive(Args)]
pub struct Arguments {
    /// Print every field with its bits, raw value and meaning, as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    filters: RowFilters,
    #[command(flatten)]
    reading: Reading,
}

#[derive(Serialize)]
struct Table {
    fields: Option<Vec<DescriptorField>>,
}

pub fn run(Arguments { json, filters, reading }: Arguments) -> Done {
    let query = filters.query();
    let report = reading.read(Options { selection: query.selection.clone(), ..Options::default() })?;
    let mut kernels = query.kernels(report);
    kernels.retain(|found| found.kernel.descriptor.is_some());
    let printed = match json {
        true => paint::kernel_page(report, &kernels, |found| Table {
            fields: found.decoded_descriptor().map(|decoded| decoded.fields),
        }),
        false => print(&kernels).and_then(|()| paint::warn_of_gaps(report.coverage())),
    };
    reading.conclude(report, printed)
}

fn print(kernels: &[KernelRef<'_>]) -> io::Result<()> {
    if kernels.is_empty() {
        paint::note("No kernel that matches has a descriptor. Only AMDGPU code objects from V3 on have them.")?;
    }
    let mut screen = Screen::new();
    for found in kernels {
        screen.write(style::QUIET, &format!("; {}", found.heading()))?;
        screen.end_line()?;
        let unknown = || vec!["; the descriptor fields of this processor are not known".into()];
        for line in found.decoded_descriptor().map_or_else(unknown, |DecodedDescriptor { block, .. }| block) {
            screen.write_code(if line.starts_with(';') { style::CAUTION } else { style::PLAIN }, &line)?;
            screen.end_line()?;
        }
    }
    screen.finish()
}
