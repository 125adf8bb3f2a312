//! `fatlens targets`, `objects` and `kernels`, which differ only in their collection.

use clap::Args;
use fatlens_core::frontend::{Collection, Options, Query, RowOrder};

use crate::arguments::{Depth, Layout, Listing, Reading, RowFilters};
use crate::exit::Done;
use crate::paint::{self, output};

pub const TARGET_EXAMPLES: &str = "Examples:
  fatlens targets libcublas.so.12 --sort -decoded_bytes
  fatlens targets libcublas.so.12 --analysis inventory --json";

pub const OBJECT_EXAMPLES: &str = "Examples:
  fatlens objects libcublas.so.12 --kind ptx
  fatlens objects libcublas.so.12 --target sm_90 --fields id,decoded_size,sha256 --csv";

pub const KERNEL_EXAMPLES: &str = "Examples:
  fatlens kernels libcublas.so.12 --target sm_90 --sort -registers --limit 10
  fatlens kernels librocblas.so --name '*gemv*' --fields demangled,target,spills --csv";

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    filters: RowFilters,
    #[command(flatten)]
    listing: Listing,
    #[command(flatten)]
    depth: Depth,
    #[command(flatten)]
    reading: Reading,
}

pub fn run(collection: Collection, Arguments { filters, listing, depth, reading }: Arguments) -> Done {
    let layout = listing.layout();
    let query = listing.shape(Query { collection, ..filters.query() });
    if layout == Layout::Json { query.check() } else { query.check_columns() }?;
    let report = reading.read(Options {
        analysis: depth.analysis,
        selection: query.selection.clone(),
        object_digests: query.needs_digests(layout != Layout::Table),
        ..Options::default()
    })?;
    let order = RowOrder::new(report, &query)?;
    let printed = match layout {
        Layout::Json => output::json(order.json(report, &query)),
        Layout::Csv => paint::csv(report, &order, &query, reading.effort.threads()),
        Layout::Table => paint::rows(report, &order, &query, reading.effort.threads()),
    };
    reading.conclude(report, printed)
}
